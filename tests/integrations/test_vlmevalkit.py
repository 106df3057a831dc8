import sys
from pathlib import Path

import pandas as pd
import pytest

from groundgym.cli import main
from groundgym.training.evaluation import Selection
from tests.integrations.exam import ARGUMENTS


@pytest.fixture(autouse=True)
def picture_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("LMUData", str(tmp_path))


@pytest.fixture
def evaluate(server, monkeypatch):
    # Imported here, where a connection made on import would be seen.
    from vlmeval import run

    from groundgym.integrations.vlmevalkit import register

    def evaluate(selection):
        register(selection)
        options = f"--data groundgym --model test --base-url {server.url} --retry 1 --work-dir out"
        monkeypatch.setattr(sys, "argv", ["run.py", *options.split()])
        run.main()
        scores, table = (next(Path("out").rglob(f"*_{end}.csv")) for end in ("score", "acc"))
        return pd.read_csv(scores), pd.read_csv(table).iloc[0].rename({"Overall": "overall"})

    return evaluate


def test_fifty_replies_score_as_in_eval(evaluate, exam):
    exam = exam(cuts=False)
    exam.tolerance = 6  # Its client sends JPEG.
    assert main(["export", *ARGUMENTS, "--out", "export"]) == 0
    scores, table = evaluate(Selection(data="export"))
    assert dict(zip(scores["id"], scores["accuracy"], strict=True)) == pytest.approx(exam.scores)
    assert dict(table / 100) == pytest.approx(exam.table)


def test_a_failed_request_leaves_no_score(evaluate, server):
    server.is_down = True
    _, table = evaluate(Selection("count", limit=2))
    assert list(table.isna()) == [True, True]


def test_an_episode_of_many_turns_is_refused(evaluate):
    with pytest.raises(ValueError, match="cannot play SpatialExplore-v0"):
        evaluate(Selection("SpatialExplore-v0", limit=2))


def test_the_example(run, server):
    run("with_vlmevalkit.py", "--data", "groundgym", "--model", "test", "--base-url", server.url)
    assert len(server.requests) == 8
    assert "Overall" in next(Path().rglob("*_acc.csv")).read_text()
