import html
import json
import shutil
from pathlib import Path

import pytest

from groundgym.cli import main
from groundgym.training.evaluation import compare

V1 = Path(__file__).parents[1] / "files" / "v1"


@pytest.fixture(autouse=True)
def _in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def rows(replies, truths, task="count", level="easy", **fields):
    return [
        {
            "id": f"{task}-{level}-test-{n}",
            "type": task,
            "answer": truth,
            "prediction": reply,
            "raw": reply,
            "scores": {"acc": float(reply == truth)},
            "digest": "same",
            "scene_id": f"{task}-{level}-test-{n}",
            "answer_type": "count",
        }
        | fields
        for n, (reply, truth) in enumerate(zip(replies, truths, strict=True))
    ]


def save(name, lines):
    Path(name).write_text("".join(json.dumps(line) + "\n" for line in lines))
    return name


def run(arguments):
    return main(["compare", *arguments.split()])


def test_a_gain_that_is_all_calibration_leaves_nothing_beyond_it(capsys):
    truths = "1234" * 25
    save("base", rows("1345" * 25, truths))
    save("tuned", rows(truths, truths))
    save("worse", rows("9" * 100, truths))
    assert run("base tuned worse") == 0
    tuned, worse = (part.splitlines() for part in capsys.readouterr().out.split("\n\n"))
    assert (tuned[0], worse[0]) == ("tuned against base", "worse against base")
    cells = tuned[2].split()
    assert cells[:5] == ["count/easy", "100", "25.0", "100.0", "+75.0"]
    assert cells[8:12] == ["75", "0", "100.0", "+0.0"]
    assert [worse[-1].split()[n] for n in (0, 4, 9, 11)] == ["overall", "-25.0", "25", "-100.0"]


def test_pairing_finds_a_gain_that_separate_intervals_would_not():
    truths = "1" * 200
    a = save("a", rows("1" * 100 + "0" * 100, truths))
    b = save("b", rows("1" * 112 + "0" * 88, truths)[::-1])
    gain = compare(a, b)[0].table["overall"].gain
    # Bonett and Price's interval for 12 fixed and none broken of 200.
    assert gain == pytest.approx((0.06, 0.024, 0.095), abs=0.004)


def test_questions_about_one_picture_count_as_one():
    def width(copies):
        before, after = (
            [
                row | {"id": f"{row['id']}.{copy}"}
                for row in rows(replies, "1" * 60)
                for copy in range(copies)
            ]
            for replies in ("100" * 20, "011" * 20)
        )
        gain = compare(save("a", before), save("b", after))[0].table["overall"].gain
        return gain.high - gain.low

    assert width(8) == pytest.approx(width(1), rel=0.1)


def test_rows_by_task_and_difficulty_weigh_each_alike():
    def results(easy_counts):
        parts = [("count", "hard", "00"), ("count", "easy", easy_counts)]
        parts += [("sum", "easy", "11"), ("sum", "hard", "10")]
        return [
            row
            for task, level, replies in parts
            for row in rows(replies, "1" * len(replies), task, level, type=f"{task}/{level}")
        ]

    table = compare(save("a", results("0" * 10)), save("b", results("1" * 10)))[0].table
    assert [(name, row.gain.mean) for name, row in table.items()] == [
        *[("count/easy", 1), ("count/hard", 0), ("count/all", 0.5)],
        *[("sum/easy", 0), ("sum/hard", 0), ("sum/all", 0)],
        *[("all/easy", 0.5), ("all/hard", 0), ("overall", 0.25)],
    ]


def test_samples_are_averaged_before_pairing():
    a = save("a", rows("10", "11") + rows("00", "11", sample=1))
    row = compare(a, save("b", rows("10", "11")))[0].table["overall"]
    assert (row.n, row.before, row.after, row.better) == (2, 0.25, 0.5, 1)


def test_a_column_slices_the_table_and_stays_text(capsys):
    markup = "<script>\x1b[2J"
    for name, replies in (("a", "00"), ("b", "10")):
        first, second = rows(replies, "11")
        save(name, [first | {"columns": {"room": markup}}, second])
    assert run("a b --by room --report a.html") == 0
    lines = capsys.readouterr().out.split("\n\n")[1].splitlines()
    assert [[line.split()[n] for n in (0, 4)] for line in lines] == [
        ["room", "gain"],
        [r"<script>\x1b[2J", "+100.0"],
        ["(none)", "+0.0"],
    ]
    page = Path("a.html").read_text()
    assert f"<td>{html.escape(markup)}</td><td>1</td><td>0.0</td><td>100.0</td>" in page
    assert "<script" not in page


def test_a_bar_is_coloured_only_where_its_interval_leaves_out_0():
    compare(save("a", rows("0" * 40, "1" * 40)), save("b", rows("1" * 40, "1" * 40)), report="p")
    page = Path("p").read_text()
    assert [page.count(f'<svg class="{tone}"') for tone in ("up", "level", "down")] == [2, 2, 0]


GOOD = rows("10", "11")


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        ([], "b holds no results"),
        ([{"id": "x"}], "b, line 1: not a result"),
        (GOOD[:1], "b lacks 1 of the problems in a, such as 'count-easy-test-1'"),
        (rows("100", "111"), "a lacks 1 of the problems in b"),
        (rows("10", "11", level="hard"), "b lacks 2 of the problems in a"),
        (rows("10", "11", revision=2), "a has revision 1 of count and b has revision 2"),
        (rows("10", "12"), "count-easy-test-1 has another task or answer"),
        (rows("10", "11", digest="other"), "another picture or prompt"),
        ([GOOD[0], GOOD[1] | {"error": "down", "scores": {}}], "no score for 1 of its 2"),
        (GOOD * 2, "2 times"),
        ([*GOOD, GOOD[0] | {"sample": 1}], "lacks some of the 2 samples of count-easy-test-1"),
    ],
)
def test_runs_that_cannot_be_paired_are_refused_with_the_cause(capsys, other, cause):
    assert run(f"{save('a', GOOD)} {save('b', other)} --report p.html") == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert cause in line
    assert not Path("p.html").exists()


def test_another_prompt_is_compared_on_request_but_not_another_answer():
    save("a", GOOD)
    assert run(f"a {save('b', rows('10', '11', digest='other'))} --asked-differently") == 0
    assert run(f"a {save('b', rows('10', '12', digest='other'))} --asked-differently") == 1


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--by room", "--by must be one of"),
        ("--report b --overwrite", "holds the results"),
        ("--report notes", "is not a comparison"),
    ],
)
def test_bad_options_change_nothing(capsys, flags, cause):
    before = {name: Path(save(name, GOOD)).read_text() for name in ("a", "b", "notes")}
    assert run(f"a b {flags}") == 1
    assert cause in capsys.readouterr().err
    assert {path.name: path.read_text() for path in Path().iterdir()} == before


def test_version_1_results_pair_with_each_other_and_with_new_ones(caplog):
    old = V1 / "eval" / "random.jsonl"
    stored = json.loads((V1 / "eval" / "random.summary.json").read_text())
    table = compare(old, old)[0].table
    assert {name: row.before for name, row in table.items()} == pytest.approx(
        {name: row["acc"] for name, row in stored.items()}
    )
    assert table["overall"].gain == (0, -1, 1)  # Its questions are all about one scene.

    shutil.copytree(V1 / "dataset", "dataset")
    assert main(["eval", "--data", "dataset", "--seed", "1", "--out", "new.jsonl"]) == 0
    new = json.loads(Path("new.summary.json").read_text())["overall"]["acc"]
    gain = compare(old, "new.jsonl")[0].table["overall"].gain.mean
    assert gain == pytest.approx(new - stored["overall"]["acc"])
    assert "random.jsonl was scored by an earlier reader" in caplog.text
