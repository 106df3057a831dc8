"""vf-eval always runs from the example's config, which turns its remote services off."""

import json
import tomllib
from pathlib import Path

import pytest
from verifiers.v1.utils.loaders import resolve_env_config

from tests.integrations.conftest import ROOT
from tests.integrations.exam import TYPES
from tests.integrations.plays import LAMP, lamp_plays

EXAMPLE = ROOT / "examples/integrations/with_verifiers.toml"


@pytest.fixture
def evaluate(run, server):
    def evaluate(*arguments, **taskset):
        config = EXAMPLE
        if taskset:
            settings = tomllib.loads(EXAMPLE.read_text())
            settings["env"]["taskset"] |= taskset
            (config := Path("config.json")).write_text(json.dumps(settings))
        local = "--no-push", "--no-rich", "--client.base-url", server.url
        local += "--env.agent.runtime.type", "subprocess"
        run("vf-eval", "@", config, *local, "--max-concurrent", 4, *arguments)
        (path,) = Path("outputs").glob("*/traces.jsonl")
        episodes = map(json.loads, path.read_text().splitlines())
        return [trace for episode in episodes for trace in episode["traces"]]

    return evaluate


def rewards(traces):
    assert [trace["errors"] for trace in traces if trace.get("errors")] == []
    return {trace["task"]["data"]["id"]: trace["rewards"]["reward"]["score"] for trace in traces}


def test_fifty_replies_score_as_in_eval(evaluate, exam):
    exam = exam(cuts=True)
    assert rewards(evaluate(types=TYPES, limit=50)) == exam.scores


def test_episodes_show_every_picture_and_pay_their_reward(evaluate, plays):
    traces = evaluate(env=plays.env, limit=len(plays.calls), options=plays.options)
    assert rewards(traces) == {str(seed): reward for seed, reward in plays.rewards.items()}
    rows = [trace["task"]["data"] for trace in traces]
    assert {int(row["id"]): row["name"] for row in rows} == plays.tasks


def test_a_turn_limit_keeps_the_reward_so_far(evaluate, server):
    server.plays = lamp_plays()
    assert rewards(evaluate("--env.agent.max-turns", 1, env=LAMP, limit=1, options={})) == {
        "0": 1 / 16
    }


def test_a_simulators_fault_is_an_error(evaluate, server):
    server.plays = lamp_plays()
    (trace,) = evaluate(env=LAMP, limit=1, options={"is_broken": True})
    assert "the simulator is down" in str(trace["errors"])
    assert not any(trace["rewards"].values())


def test_a_failed_request_is_an_error(evaluate, server):
    server.is_down = True
    (trace,) = evaluate(env="count", limit=1)
    assert "the model is down" in str(trace["errors"])
    assert not any(trace["rewards"].values())


def test_the_example(evaluate):
    assert len(rewards(evaluate())) == 8


def test_the_example_needs_no_flag_to_stay_on_this_machine():
    settings = tomllib.loads(EXAMPLE.read_text())
    assert resolve_env_config(settings["env"]).agent.runtime.type == "subprocess"
    assert settings["push"] is False
