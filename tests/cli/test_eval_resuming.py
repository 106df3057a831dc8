"""What `eval --out` keeps, and what it refuses to mix."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from groundgym.cli import main
from groundgym.envs import QUESTION_TYPES, ProblemGenerator
from tests.openai_server import serving
from tests.sim_bridge.workers import eventually

ASK = "eval count --model openai:test --retries 0 --out a.jsonl --limit"
MODULE = """
from helper import REPLY

class Model:
    def predict(self, observation, **_):
        return [REPLY], None
"""


@pytest.fixture(autouse=True)
def _in_tmp_path(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


@pytest.fixture
def server(monkeypatch):
    with serving(monkeypatch) as server:
        server.script = "3"
        yield server


def run(command):
    return main(command.split())


def rows(name="a.jsonl"):
    return [json.loads(line) for line in Path(name).read_text().splitlines()]


def files():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


def assert_refused(command, cause, capsys):
    before = files()
    assert run(command) == 1
    assert cause in capsys.readouterr().err
    assert files() == before


@pytest.mark.parametrize(("changed", "cause"), [("root", "weights-1"), ("model", "test-1")])
def test_another_model_behind_the_name_is_refused(server, capsys, changed, cause):
    assert run(f"{ASK} 1") == 0
    setattr(server, changed, "other")
    assert_refused(f"{ASK} 2", cause, capsys)


@pytest.mark.usefixtures("server")
@pytest.mark.parametrize(
    "option", ["system Hi", "temperature 1", "samples 2", 'extra-body {"top_k":1}']
)
def test_another_way_of_asking_is_refused(capsys, option):
    assert run(f"{ASK} 1") == 0
    assert_refused(f"{ASK} 2 --{option}", option.split()[0].replace("-", "_"), capsys)


@pytest.mark.usefixtures("server")
def test_another_server_is_refused(monkeypatch, capsys):
    assert run(f"{ASK} 1") == 0
    with serving(monkeypatch):
        assert_refused(f"{ASK} 2", "base_url", capsys)


@pytest.mark.parametrize("edited", ["resumed_model.py", "helper.py"])
def test_other_code_is_refused(monkeypatch, capsys, edited):
    Path("resumed_model.py").write_text(MODULE)
    Path("helper.py").write_text("REPLY = '3'\n")
    command = "eval count --model py:resumed_model:Model --out a.jsonl --limit"
    try:
        assert run(f"{command} 1") == run(f"{command} 2") == 0
        Path(edited).write_text(Path(edited).read_text() + "REPLY = '4'\n")
        assert_refused(f"{command} 3", "with code", capsys)
    finally:
        del sys.modules["resumed_model"], sys.modules["helper"]


def test_another_revision_is_refused(monkeypatch, capsys):
    assert run("eval count --limit 1 --out a.jsonl") == 0
    revision = QUESTION_TYPES["count"].revision
    assert rows()[0]["revision"] == revision
    monkeypatch.setattr(type(QUESTION_TYPES["count"]), "revision", revision + 1)
    assert_refused("eval count --limit 2 --out a.jsonl", f"revision {revision} of count", capsys)


def test_names_with_dots_keep_their_own_side_files(capsys):
    for seed, name in enumerate(["qwen2.5-3b", "qwen2.5-7b"]):
        assert run(f"eval count --limit 1 --seed {seed} --out {name}") == 0
        assert json.loads(Path(f"{name}.run.json").read_text())["seed"] == seed
    assert len(files()) == 6
    assert_refused("eval count --limit 1 --out qwen2.5-3b.jsonl", "share the side files", capsys)


def test_a_cut_reply_scores_0_and_is_counted(server):
    problems = ProblemGenerator("count", split="test").generate(range(40))
    count = next(n for n, problem in enumerate(problems, 1) if problem.answer == "3")
    server.script = "spent cut"
    assert run(f"{ASK} {count + 1} --batch-size 1") == 0
    overall = json.loads(Path("a.summary.json").read_text())["overall"]
    assert (overall["n"], overall["acc"], overall["truncated"]) == (count + 1, 0, 1)
    assert (rows()[0]["raw"], rows()[0]["reasoning"]) == ("", "So far 3")


def test_stored_replies_are_read_as_new_ones_are():
    assert run("eval count --limit 2 --out a.jsonl") == 0
    whole = files()
    stale = rows()[0] | {"prediction": "77", "scores": {"acc": 0.5}}
    Path("a.jsonl").write_text(json.dumps(stale) + "\n")
    assert run("eval count --limit 2 --out a.jsonl") == 0
    assert files() == whole


@pytest.mark.parametrize("workers", [1, 2])
def test_a_second_run_is_refused_and_sigterm_keeps_what_had_arrived(server, capsys, workers):
    server.script = "3 3 3 stall"
    command = [sys.executable, "-m", "groundgym", *f"{ASK} 5 --workers {workers}".split()]
    with subprocess.Popen(command) as first:
        try:
            eventually(lambda: len(server.requests[server.script]) == 5, timeout_s=120)
            assert eventually(lambda: Path("a.jsonl").exists() and len(rows()) == 3)
            assert run(f"{ASK} 5 --timeout 1") == 1
            assert "another run is writing to a.jsonl" in capsys.readouterr().err
        finally:
            first.send_signal(signal.SIGTERM)
    assert (first.returncode, sorted(files())) == (143, ["a.jsonl", "a.run.json"])

    server.script = "3"
    assert run(f"{ASK} 5") == 0
    assert len(server.requests["3"]) == 2
    assert run(f"{ASK} 5".replace("a.jsonl", "b.jsonl")) == 0
    assert rows() == rows("b.jsonl")
