"""The agent of the embedded simulator, on the double, whose episodes last eight rows."""

import json
import os

import pytest

from groundgym.cli import main
from tests.agent.conftest import with_sandbox  # noqa: F401
from tests.agent.server import serving
from tests.agent.test_rollout import Saying

PATH = os.environ["PATH"]
CODE = "print(observe()['pixels']['head'][0, 0]); move_base(0.5, 0.1)"


@pytest.fixture
def rollout(host, request, monkeypatch, tmp_path):
    monkeypatch.setenv("PATH", f"{os.environ['PATH']}{os.pathsep}{PATH}")
    request.getfixturevalue("with_sandbox")

    def rollout(*calls, options=""):
        words = f"prepare_coffee --episodes 1 --backend isaac --policy agent:openai:test {options}"
        with serving(Saying(*calls)):
            main(["rollout", *words.split(), "--out", str(tmp_path / "out")])
        return tmp_path / "out/prepare_coffee"

    return rollout


def test_the_agent_plays_to_the_benchmarks_own_score(rollout):
    folder = rollout(
        ("look", {"yaw_rad": 1.2, "pitch_rad": 0, "duration_s": 0.1}),  # The double's limit is 1.
        ("wait", {"duration_s": 0.1}),
        ("execute_python", {"code": CODE}),
    )
    result = json.loads((folder / "episode-01.json").read_text())
    assert (result["score"], result["official"], result["rows_executed"]) == (8.5, True, 8)
    lines = map(json.loads, (folder / "episode-01.transcript.jsonl").read_text().splitlines())
    told = [json.loads(x["text"].partition("\n")[0]) for x in lines if x["role"] == "result"]
    assert [each["status"] for each in told] == ["rejected", "finish", "finish"]
    assert (told[2]["output"], told[2]["episode_over"]) == ("[200   0   0]\n", True)


def test_a_spent_budget_is_not_official(rollout):
    folder = rollout(
        ("move_to", {"side": "left", "targets": {"x": 2}}), options="--max-responses 1"
    )
    result = json.loads((folder / "episode-01.json").read_text())
    assert (result["termination_reason"], result["official"]) == ("max_responses", False)
