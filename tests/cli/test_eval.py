import html
import json
import re
import shutil
import sys
from collections import Counter

import gymnasium as gym
import pytest
from PIL import Image

from groundgym.cli import main
from groundgym.envs import ProblemGenerator
from groundgym.training import Policy, RequestError

MODEL = "py:tests.cli.test_eval:Scripted"


class Scripted(Policy):
    """Gives `replies` in turn, the last one repeating, and keeps what it was asked."""

    def reply(self, prompts, *, deterministic=True):
        replies = []
        for prompt in prompts:
            replies.append(self.replies[min(len(self.asked), len(self.replies) - 1)])
            if replies[-1] is KeyboardInterrupt:
                raise KeyboardInterrupt
            self.asked.append(prompt)
        return replies


@pytest.fixture(autouse=True)
def in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def run(arguments, *replies):
    Scripted.replies, Scripted.asked = replies, []
    return main(["eval", *arguments.split(), *(["--model", MODEL] if replies else [])])


def read(path):
    text = path.read_text()
    return (
        [json.loads(line) for line in text.splitlines()]
        if path.suffix == ".jsonl"
        else json.loads(text)
    )


def test_the_scene_bench_sample_scores_100_with_its_own_answers(scene_bench_sample, tmp_path):
    truth = read(scene_bench_sample / "questions.jsonl")
    assert run(f"--data {scene_bench_sample} --out a.jsonl", *(row["answer"] for row in truth)) == 0
    summary = read(tmp_path / "a.summary.json")
    assert (len(summary), summary["overall"]["n"], summary["overall"]["acc"]) == (12, 66, 1)
    counts = Counter(row["answer"] for row in truth if row["type"] == "count")
    assert summary["count"]["blind"] == max(counts.values()) / counts.total()
    first = read(tmp_path / "a.jsonl")[0]
    assert list(first)[:6] == ["id", "type", "answer", "prediction", "raw", "scores"]
    assert (first["id"], first["scores"]) == (truth[0]["id"], {"acc": 1, "mra": 1, "published": 1})
    assert {len(prompt.images) for prompt in Scripted.asked} == {1, 4}


def test_scene_benchs_flags_select_and_reword(scene_bench_sample):
    flags = "--types relation video_count --per-type 2 --limit 3 --max-frames 4 --prompt-suffix Go."
    assert run(f"--data {scene_bench_sample} {flags} --device-map cpu", "1") == 0
    assert [len(prompt.images) for prompt in Scripted.asked] == [1, 1, 4]
    assert all(re.fullmatch(r".+\nGo\.", prompt.text) for prompt in Scripted.asked)


def test_an_id_gives_the_test_splits_seeds_and_a_table(tmp_path, capsys):
    env = gym.make("SpatialCount-v0", split="test")
    seen = [(env.reset(seed=seed)[0], env.unwrapped.problem.answer) for seed in range(4)]
    assert (
        run("SpatialCount-v0 --limit 4 --out a.jsonl", seen[0][1], "99", "2 or 3", seen[3][1]) == 0
    )
    for prompt, (observation, _) in zip(Scripted.asked, seen, strict=True):
        assert prompt.text == observation["question"]
        assert (prompt.images[0] == observation["image"]).all()
    row = capsys.readouterr().out.splitlines()[2]
    assert " ".join(row.split()) == "count 4 50.0 15.0 to 85.0 14.3 50.0 25.0 0.0 0"
    assert read(tmp_path / "a.jsonl")[2]["prediction"] is None


def test_a_mix_is_balanced_and_its_overall_is_the_mean_over_types(tmp_path):
    assert run("SpatialMix-v0 --types relation,distance --per-type 30 --out a.jsonl") == 0
    distance, relation, overall = read(tmp_path / "a.summary.json").values()
    assert (distance["n"], relation["n"], relation["blind"]) == (30, 30, 0.5)
    assert 0.15 < distance["blind"] < 0.35
    assert overall["acc"] == pytest.approx((distance["acc"] + relation["acc"]) / 2)


def test_blank_pictures():
    assert run("video_count --limit 1 --blank", "1") == 0
    assert [set(image.ravel()) for image in Scripted.asked[0].images] == [{128}] * 8


def test_a_killed_run_resumes_even_from_half_a_line(tmp_path):
    arguments = "count --limit 6 --batch-size 2 --out a.jsonl"
    assert run(arguments, "0", "1", "2", "3", KeyboardInterrupt) == 130
    assert not (tmp_path / "a.summary.json").exists()
    (tmp_path / "a.jsonl").write_bytes((tmp_path / "a.jsonl").read_bytes()[:-20])
    assert run(arguments, "7") == 0
    assert len(Scripted.asked) == 3
    assert [row["raw"] for row in read(tmp_path / "a.jsonl")] == list("012777")
    assert read(tmp_path / "a.summary.json")["overall"]["n"] == 6


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (f"count --model {MODEL}", "with model 'random', not"),
        ("count --seed 1", "with seed 0, not 1"),
        ("count --prompt-suffix Go.", "another picture, prompt or answer"),
        ("count --blank", "another picture, prompt or answer"),
        ("relation", "not in this run"),
    ],
)
def test_another_model_or_dataset_is_not_mixed_in(tmp_path, capsys, other, cause):
    run("count --limit 2 --out a.jsonl")
    files = {path: path.read_bytes() for path in tmp_path.iterdir()}
    Scripted.replies, Scripted.asked = ["1"], []
    assert main(["eval", *f"{other} --limit 3 --out a.jsonl".split()]) == 1
    assert cause in capsys.readouterr().err
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == files
    assert main(["eval", *f"{other} --limit 3 --out a.jsonl --overwrite".split()]) == 0
    assert len(read(tmp_path / "a.jsonl")) == 3


def test_a_dataset_that_changed_in_place_is_noticed(scene_bench_sample, tmp_path, capsys):
    shutil.copytree(scene_bench_sample, tmp_path / "data", copy_function=shutil.copyfile)
    assert run("--data data --limit 1 --out a.jsonl") == 0
    Image.new("RGB", (320, 240)).save(tmp_path / "data/images/scene00000_v0.png")
    assert run("--data data --limit 2 --out a.jsonl") == 1
    assert "another picture" in capsys.readouterr().err


@pytest.mark.parametrize("flag", ["--out", "--report"])
def test_a_file_of_the_users_is_left_alone(tmp_path, flag):
    (tmp_path / "notes").write_text('{"mine": 1}\n{')
    assert run(f"count --limit 1 {flag} notes") == 1
    assert (tmp_path / "notes").read_text() == '{"mine": 1}\n{'


def test_a_failed_request_is_no_score_and_is_asked_again(tmp_path, capsys):
    arguments = "count --limit 3 --out a.jsonl"
    assert run(arguments, "99", RequestError("overloaded"), "99") == 1
    out, err = capsys.readouterr()
    assert out.splitlines()[-1].split() == ["overall", "2", *"------", "1"]
    assert "1 of 3 requests failed" in err
    assert not (tmp_path / "a.summary.json").exists()
    assert run(arguments, "98") == 0
    assert [row["raw"] for row in read(tmp_path / "a.jsonl")] == ["99", "98", "99"]


def test_a_dead_model_stops_the_run_early(capsys):
    assert run("count", RequestError("bad key")) == 1
    assert "32 failed requests in a row: bad key" in capsys.readouterr().err
    assert len(Scripted.asked) == 32


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("", "either an environment id or --data"),
        ("SpatialCuont-v0", "did you mean SpatialCount-v0"),
        ("--data ./nothing", "no such file"),
        ("--data . --difficulty easy", "--difficulty cannot be used"),
        ("count --types distance", "must be one of 'count'"),
        ("count --limit 0", "limit must be"),
        ("count --batch-size 0", "batch_size must be"),
        ("count --out .", "is a folder"),
        ("video_count --limit 1 --max-frames 2", "needs all 8 of its frames"),
        ("SpatialMix-v0 --limit 1 --max-frames 7", "needs all 8 of its frames"),
        ("count --per-type 10000000", "10,000,000 problems are more than"),
        ("count --limit 1 --out a --report ./a", "holds the results"),
        ("count --limit 1 --out a.jsonl --report a.summary.json --overwrite", "holds the results"),
        ("count --temperature 1", "for hf: and openai: models"),
        ("count --model openai:x --samples 2 --temperature 0", "temperature above 0"),
    ],
)
def test_bad_arguments_get_one_line(capsys, arguments, cause):
    assert run(arguments) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line


def test_the_report_is_self_contained_and_replies_stay_text(tmp_path):
    markup = '</pre><script>alert("hi")</script><b class=x>&amp;'
    replies = [markup, "99", RequestError("<down>"), "\ud800"]
    assert run("count --limit 4 --out a.jsonl --report a.html", *replies) == 1
    page = (tmp_path / "a.html").read_text()
    shown = [html.unescape(text) for text in re.findall(r"<pre>\n(.*?)</pre>", page)]
    assert shown == [markup, "99", "<down>", "?"]
    outcomes = re.findall(r'data-task="count" data-outcome="(\w+)"', page)
    assert outcomes == ["unreadable", "wrong", "error", "unreadable"]
    assert page.count("<script") == 1
    assert re.findall(r'(?:src|href)="(\w+)', page) == ["data"] * 4


def test_scene_benchs_own_rule_stands_beside_ours(scene_bench_sample, capsys):
    truth = read(scene_bench_sample / "questions.jsonl")[0]["answer"]
    assert run(f"--data {scene_bench_sample} --limit 1", f"{truth} or 99") == 0
    _, headings, row, _ = (re.split(r"\s\s+", x) for x in capsys.readouterr().out.splitlines())
    cells = dict(zip(headings, row, strict=True))
    assert (cells["score"], cells["published rule"]) == ("0.0", "100.0")


@pytest.mark.parametrize("reply", [3, None, b"3", ["3"]])
def test_a_reply_that_is_not_text_is_an_error_that_names_its_type(capsys, reply):
    assert run("count --limit 1", reply) == 1
    assert f"must be a str, not {type(reply).__name__}" in capsys.readouterr().err


def test_escape_codes_do_not_reach_the_terminal(scene_bench_sample, tmp_path, capsys):
    shutil.copytree(scene_bench_sample, tmp_path / "data", copy_function=shutil.copyfile)
    questions = tmp_path / "data/questions.jsonl"
    questions.write_text(questions.read_text().replace('"type": "', '"type": "\\u001b[2J'))
    assert run("--data data --limit 1", RequestError("\x1b]0;title\x07")) == 1
    out, err = capsys.readouterr()
    assert r"\x1b[2Jcount" in out
    assert r"\x1b]0;title\x07" in err
    assert "\x1b" not in out + err


def test_samples_give_a_mean_and_pass_at_k(tmp_path, capsys):
    first, second = (p.answer for p in ProblemGenerator("count", split="test").generate([0, 1]))
    replies = [first, "99", "99", "99", second, second, "99", "99", "99"]
    assert run("count --limit 3 --samples 4 --out a.jsonl --report a.html", *replies) == 0
    row = read(tmp_path / "a.summary.json")["overall"]
    assert (row["n"], row["acc"]) == (3, pytest.approx(3 / 12))
    assert row["pass_at"] == pytest.approx({"1": 3 / 12, "2": (1 / 2 + 5 / 6) / 3, "4": 2 / 3})
    assert "pass@4" in capsys.readouterr().out
    assert (tmp_path / "a.html").read_text().count("<article") == 12


def test_strict_asks_for_a_block_and_reads_only_that(tmp_path):
    assert run("count --limit 2 --strict --system Hi --out a.jsonl", "3", "<answer>3</answer>") == 0
    assert all("<answer>" in p.text and p.system == "Hi" for p in Scripted.asked)
    assert [row["prediction"] for row in read(tmp_path / "a.jsonl")] == [None, "3"]


def test_training_problems_are_tested_on_only_by_request(tmp_path, capsys):
    assert (
        main(["generate", "--staged", "--split", "train", "--num-scenes", "1", "--out", "data"])
        == 0
    )
    assert run("--data data") == 1
    assert "pass --split train" in capsys.readouterr().err
    assert run("--data data --split train") == 0
