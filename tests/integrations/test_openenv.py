import socket
import threading
from contextlib import contextmanager

import pytest
import uvicorn
from openenv.core import GenericEnvClient

from groundgym.integrations.openenv import create_app
from tests.integrations.exam import SELECTION, TYPES
from tests.integrations.plays import LAMP


@contextmanager
def hosting(env, **options):
    host = uvicorn.Server(uvicorn.Config(create_app(env, **options), log_level="error"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=host.run, args=([listener],))
        thread.start()
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            yield lambda: GenericEnvClient(base_url=url).sync()
        finally:
            host.should_exit = True
            thread.join()


def call(name, arguments):
    return {"type": "call_tool", "tool_name": name, "arguments": arguments}


def test_fifty_replies_score_as_in_eval(exam):
    exam, rewards = exam(cuts=True), []
    with hosting("SpatialMix-v0", tasks=TYPES, split="test") as connect, connect() as env:
        for seed in SELECTION.problems("test").keys:
            reply = exam.reply_to(env.reset(seed=seed).observation["messages"])
            step = env.step({"reply": reply, "truncated": getattr(reply, "truncated", False)})
            assert step.done
            rewards.append(step.reward)
    assert rewards == [exam.scores[problem.id] for problem in exam.problems]


def test_episodes_show_every_picture_and_pay_their_reward(plays):
    rewards = dict.fromkeys(plays.calls, 0)
    with hosting(plays.env, **plays.options) as connect, connect() as env:
        for seed in plays.calls:
            step = env.reset(seed=seed)
            messages, tools = step.observation["messages"], step.observation["tools"]
            while not step.done:
                if isinstance(chosen := plays.next_call(messages, tools), str):
                    if plays.env == LAMP:  # OpenEnv's tool actions carry no text.
                        break
                    chosen = "answer", {"answer": chosen}
                step = env.step(call(*chosen))
                messages.append({"role": "tool", "content": step.observation["result"]})
                rewards[seed] += step.reward
    assert rewards == plays.rewards


def test_sessions_are_apart_and_list_their_tools():
    with hosting(LAMP) as connect, connect() as one, connect() as other:
        one.reset(seed=0)
        other.reset(seed=0)
        one.step(call("turn", {"by": 1}))
        assert other.step(call("fly", {})).observation["result"][-1]["text"].endswith("2 left.")
        (tool,) = one.step({"type": "list_tools"}).observation["tools"]
        assert tool["input_schema"]["properties"]["by"]["maximum"] == 9


def test_resets_without_a_seed_differ():
    with hosting("SpatialCount-v0") as connect, connect() as env:
        assert env.reset().observation != env.reset().observation


def test_a_simulators_fault_is_an_error():
    with hosting(LAMP, is_broken=True) as connect, connect() as env:
        env.reset(seed=0)
        with pytest.raises(RuntimeError, match="the simulator is down"):
            env.step(call("turn", {"by": 1}))


@pytest.mark.parametrize(
    ("env", "options", "cause"),
    [
        ("SpatialCount-v0", {"difficulty": "mild"}, "difficulty must be one of"),
        ("CartPole-v1", {}, "not a question environment"),
    ],
)
def test_a_bad_option_fails_before_serving(env, options, cause):
    with pytest.raises(ValueError, match=cause):
        create_app(env, **options)


def test_the_example(run):
    assert "earns" in run("with_openenv.py")
