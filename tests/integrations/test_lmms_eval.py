import json
import math
from pathlib import Path

import pytest

from groundgym.cli import main
from groundgym.integrations.lmms_eval import write_task
from tests.integrations.exam import ARGUMENTS


@pytest.fixture
def evaluate(run, server, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "cache"))

    def evaluate(*selection):
        assert main(["export", *selection, "--out", "export"]) == 0
        model = f"model_version=test,base_url={server.url},max_retries=1"
        task = "--include_path", write_task("export"), "--tasks", "groundgym"
        out = "--output_path", "out", "--log_samples"
        run("lmms-eval", "--model", "openai", "--model_args", model, *task, *out)
        (results,) = Path("out").rglob("*_results.json")
        (samples,) = Path("out").rglob("*_samples_groundgym.jsonl")
        table = json.loads(results.read_text())["results"]["groundgym"]
        return table, list(map(json.loads, samples.read_text().splitlines()))

    return evaluate


def test_fifty_replies_score_as_in_eval(evaluate, exam):
    exam = exam(cuts=False)
    table, samples = evaluate(*ARGUMENTS)
    scores = {exam.problems[s["doc_id"]].id: s["overall"]["accuracy"] for s in samples}
    assert scores == exam.scores
    assert {name: table[f"{name},none"] for name in exam.table} == pytest.approx(exam.table)


def test_a_failed_request_leaves_no_score(evaluate, server):
    server.is_down = True
    table, _ = evaluate("count", "--limit", "2")
    assert math.isnan(table["overall,none"])


def test_another_folder_is_refused(tmp_path):
    with pytest.raises(FileNotFoundError, match="export --format hf"):
        write_task(tmp_path)


def test_the_example(run, server, tmp_path, monkeypatch):
    monkeypatch.setenv("HF_HOME", str(tmp_path / "cache"))
    assert "overall" in run("with_lmms_eval.py", server.url, "test")
    assert len(server.requests) == 8
