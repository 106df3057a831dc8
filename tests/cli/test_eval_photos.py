"""`eval --data` on a file of your own photographs."""

import json
import sys
from pathlib import Path

import pytest
from PIL import Image

from tests.cli.test_eval import Scripted, read, run

PHOTOS = Path(__file__).parents[3] / "shared" / "data" / "photos" / "questions.jsonl"
ROWS = [
    {"image": "wide.png", "answer": "A", "options": ["A", "B"], "floor": 10},
    {"image": "wide.png", "answer": "Y", "options": ["X", "Y"], "floor": 9},
    {"image": "tall.png", "answer": "B", "options": ["A", "B"], "floor": 9},
    {"image": "tall.png", "answer": "X", "options": ["X", "Y"]},
]


@pytest.fixture(autouse=True)
def _among_photos(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    Image.new("RGB", (40, 20)).save("wide.png")
    Image.new("RGB", (30, 60)).save("tall.png")
    lines = [json.dumps({"question": "Which is nearer?", "task": "near", **row}) for row in ROWS]
    Path("own.jsonl").write_text("\n".join(lines))


def test_scores_are_sliced_by_a_column(capsys):
    assert run("--data own.jsonl --by floor --out a.jsonl", "A", "Y", "A", "Y") == 0
    assert [p.images[0].shape[:2] for p in Scripted.asked] == [(20, 40)] * 2 + [(60, 30)] * 2
    lines = capsys.readouterr().out.split("\n\n")[1].splitlines()
    assert [line.split()[:3] for line in lines] == [
        ["floor", "n", "score"],
        ["9", "2", "50.0"],
        ["10", "1", "100.0"],
        ["(none)", "1", "0.0"],
    ]
    assert read(Path("a.summary.json"))["near"]["blind"] == 0.5


def test_a_slice_of_several_tasks_has_a_row_for_each(capsys):
    Path("own.jsonl").write_text(Path("own.jsonl").read_text().replace('"near"', '"far"', 2))
    assert run("--data own.jsonl --by floor", "A", "Y", "A", "Y") == 0
    lines = capsys.readouterr().out.split("\n\n")[1].splitlines()
    assert [line.split()[:4] for line in lines[2:4]] == [
        ["9:", "far", "1", "100.0"],
        ["9:", "near", "1", "0.0"],
    ]


def test_a_run_resumes_with_the_columns_as_they_are_now():
    arguments = "--data own.jsonl --batch-size 1 --out a.jsonl --report a.html"
    assert run(arguments, "A", "Y", KeyboardInterrupt) == 130
    Path("own.jsonl").write_text(Path("own.jsonl").read_text().replace("floor", "storey"))
    assert run(arguments, "B") == 0
    rows = read(Path("a.jsonl"))
    assert [row["raw"] for row in rows] == list("AYBB")
    assert [row["columns"].get("storey") for row in rows] == ["10", "9", "9", None]
    assert Path("a.html").read_text().count("<article") == 4


@pytest.mark.parametrize(
    ("flags", "cause"),
    [("--by flor", "'floor', not 'flor'"), ("--difficulty easy", "with photographs")],
)
def test_a_bad_option_is_refused_before_anything_is_asked(capsys, flags, cause):
    assert run(f"--data own.jsonl {flags}", "A") == 1
    assert cause in capsys.readouterr().err
    assert not Scripted.asked


@pytest.mark.skipif(not PHOTOS.exists(), reason=f"no photographs at {PHOTOS}")
def test_nyu_photographs_score_100_with_their_own_answers():
    rows = read(PHOTOS)
    assert run(f"--data {PHOTOS} --out a.jsonl", *(str(row["answer"]) for row in rows)) == 0
    table = read(Path("a.summary.json"))
    assert (table["overall"]["n"], table["overall"]["acc"]) == (len(rows), 1)
    assert table["closer"]["blind"] == pytest.approx(0.5, abs=0.02)
