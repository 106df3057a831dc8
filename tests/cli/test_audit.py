import json
from collections import Counter

import pytest
from tqdm import tqdm

from groundgym.cli import main
from groundgym.envs import ProblemGenerator
from tests.envs.test_hosts import write_set

SMALL = ["--width", "160", "--height", "120"]


def test_reports_the_best_constant_of_the_generated_problems(capsys):
    assert main(["audit", "SpatialCount-v0", "-n", "40", "--json", *SMALL]) == 0
    result = json.loads(capsys.readouterr().out)
    problems = ProblemGenerator("count", width=160, height=120).generate(range(40))
    answers = Counter(problem.answer for problem in problems)
    assert (
        result["constant_score"] == answers[result["constant"]] / 40 == max(answers.values()) / 40
    )
    assert 0 <= result["learner_score"] < 0.5


def test_the_table_gives_each_part_and_the_worst_of_them(capsys):
    assert main(["audit", "relation", "-n", "30", *SMALL]) == 0
    _, row, *details = capsys.readouterr().out.splitlines()
    (without,) = (line.removeprefix("  without: ") for line in details if "without" in line)
    scores = dict(each.split() for each in without.split(", "))
    assert list(scores) == ["subject", "anchor", "relation"]
    assert row.split()[4] == max(scores.values(), key=float)


def test_audits_a_dataset_as_a_table(tmp_path, capsys):
    flags = ["--staged", "--types", "relation", "video_count", "--num-scenes", "8", *SMALL]
    assert main(["generate", "--out", str(tmp_path), *flags]) == 0
    capsys.readouterr()
    assert main(["audit", "--data", str(tmp_path)]) == 0
    lines = capsys.readouterr().out.splitlines()
    header, relation, video = (line.split() for line in lines if not line.startswith(" "))
    assert (header[0], relation[:2], relation[4:]) == ("task", ["relation", "4"], ["-"] * 4)
    assert (video[0], video[-1]) == ("video_count", "0.0")


@pytest.mark.parametrize("flags", [[], ["--json"]])
def test_a_datasets_text_does_not_act_on_the_terminal(tmp_path, capsys, flags):
    write_set(tmp_path, 2, type="a\x1b]0;title\x07\x9b2J\nb")
    assert main(["audit", "--data", str(tmp_path), *flags]) == 0
    lines = capsys.readouterr().out.splitlines()
    assert len(lines) == (1 if flags else 3)
    assert "title" in lines[0 if flags else 1]
    assert all(line.isprintable() for line in lines)


def test_a_datasets_text_is_inert_in_the_errors_of_show(tmp_path, capsys):
    write_set(tmp_path, 2, id="\x1b[2J", images=["questions.jsonl"])
    (tmp_path / "questions.jsonl").rename(moved := tmp_path / "\x1b[2J.jsonl")
    flags = ["--data", str(moved), "--out", str(tmp_path / "a.png")]
    assert main(["show", "SpatialSceneBench-v0", *flags]) == 1
    assert capsys.readouterr().err.strip().isprintable()


def test_an_absurd_count_is_refused_by_its_flag(capsys):
    assert main(["audit", "-n", "10000000"]) == 1
    assert "--num-problems must be an integer from 1 to 100000" in capsys.readouterr().err


def test_the_estimate_is_for_the_whole_run(monkeypatch):
    bars = []

    class Bar(tqdm):
        def __enter__(self):
            bars.append(self)
            return super().__enter__()

    monkeypatch.setattr("groundgym.cli.audit.tqdm", Bar)
    assert main(["audit", "count", "video_count", "-n", "2", *SMALL]) == 0
    assert [(bar.n, bar.total) for bar in bars] == [(2 + 2 * 8, 2 + 2 * 8)]


def test_a_frozen_id_is_sent_to_data(capsys):
    assert main(["audit", "SpatialSceneBench-v0"]) == 1
    assert "--data" in capsys.readouterr().err
