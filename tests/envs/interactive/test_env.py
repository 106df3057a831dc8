import json
import pickle

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env

from groundgym.envs.interactive import ExploreEpisode, problem

ID = "SpatialExplore-v0"
OPTIONS = {"tasks": "count", "difficulty": "easy", "look": "plain", "width": 160, "height": 120}


@pytest.fixture
def env():
    env = gym.make(ID, **OPTIONS, max_moves=8).unwrapped
    env.reset(seed=1)
    return env


def test_it_follows_gymnasiums_api_and_pickles(env):
    copy = pickle.loads(pickle.dumps(env))
    assert np.array_equal(copy.step("forward 1")[0]["image"], env.step("forward 1")[0]["image"])
    check_env(env, skip_render_check=True)


def test_only_the_right_answer_is_paid(env):
    *moves, answer = env.solve()
    for move in moves:
        _, reward, terminated, truncated, info = env.step(move)
        assert (reward, terminated, truncated, "answer" in info) == (0, False, False, False)
    _, reward, terminated, truncated, info = env.step(answer)
    assert (reward, terminated, truncated, info["is_success"]) == (1, True, False, True)
    with pytest.raises(ResetNeeded):
        env.step("forward 1")
    truth = int(info["answer"])
    for reply, paid in [
        (f"There are {truth}.", 1),
        (f"I had to turn left 45. The answer is {truth}", 1),
        (f"<answer>{truth} or {truth + 1}</answer>", 0),
    ]:
        env.reset(seed=1)
        assert env.step(reply)[1:3] == (paid, True)


def test_unreadable_actions_get_a_hint_until_the_moves_run_out(env):
    first = env.problem.images[0]
    for left, text in zip(range(7, 0, -1), ["", "go left 2", "I see 2 so far"] * 3, strict=False):
        obs, reward, terminated, truncated, _ = env.step(text)
        assert "turn left 45" in obs["feedback"]
        assert f"Moves left: {left}." in obs["feedback"]
        assert np.array_equal(obs["image"], first)
        assert (reward, terminated, truncated) == (0, False, False)
    assert env.step("turn left 5")[1:4] == (0, False, True)


def test_each_move_goes_the_way_that_it_says(env):
    start = env.visit.pose
    for action in ("turn left 100", "turn right 10, forward 0.3", "look up 25"):
        info = env.step(action)[-1]
    heading = np.radians(start.heading_deg + 90)
    ahead_m = start[:2] + 0.3 * np.array([np.cos(heading), np.sin(heading)])
    assert env.visit.pose == pytest.approx((*ahead_m, np.degrees(heading) % 360, 5))
    assert not info["blocked"]
    env.step("forward 5")
    obs, *_, info = env.step("forward 5")
    assert info["blocked"]
    assert obs["feedback"].startswith("Blocked after")
    assert env.step("look up 90")[0]["feedback"].startswith("You cannot look further up")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"tasks": ["cuont"]}, "not 'cuont'"),
        ({"max_moves": 8, "difficulty": "hard"}, "max_moves on hard must be an integer from 12"),
        ({"moves": 12}, "an option must be one of"),
        ({"split": "val"}, "split must be"),
    ],
)
def test_a_bad_option_is_named(options, message):
    with pytest.raises(ValueError, match=message):
        gym.make(ID, **options)


def test_a_batch_plays_as_single_envs_do_in_one_render_a_step(env, monkeypatch):
    envs = gym.make_vec(ID, 2, **OPTIONS, max_moves=8)
    envs.reset(seed=0)
    assert envs.solve()[1] == env.solve()
    sizes, render = [], problem.render_batch
    monkeypatch.setattr(
        problem, "render_batch", lambda *a, **k: sizes.append(len(a[0])) or render(*a, **k)
    )
    obs, *_ = envs.step(["look up 5", "turn left 30"])
    assert obs in envs.observation_space
    obs, rewards, terminated, _, infos = envs.step([envs.solve()[0][-1], "forward 0.3"])
    assert sizes == [2, 3]
    assert (rewards.tolist(), terminated.tolist()) == ([1, 0], [True, False])
    assert infos["final_obs"][0]["feedback"] == "You have answered."
    assert (infos["final_info"]["is_success"][0], infos["moves"].tolist()) == (True, [0, 2])
    env.step("turn left 30")
    assert np.array_equal(obs["image"][1], env.step("forward 0.3")[0]["image"])
    assert [envs.step(["hm"] * 2)[3].tolist() for _ in range(6)][-1] == [False, True]


def test_tools_give_what_text_gives(env):
    episode = ExploreEpisode(**OPTIONS, max_moves=8)
    [message] = episode.start(1)
    assert env.problem.question in message["content"][-1]["text"]
    for (name, arguments), text in zip(episode.solve(), env.solve(), strict=True):
        result, obs = episode.call(name, json.dumps(arguments)), env.step(text)[0]
        assert result.text == obs["feedback"]
        assert episode.is_over or np.array_equal(*result.images, obs["image"])
    assert (episode.is_over, episode.reward) == (True, 1)
    assert episode.say("0").text == "The episode is over."
    episode.start(1)
    episode.say(f"I count {episode.problem.answer}.")
    assert (episode.is_over, episode.reward) == (True, 1)
    episode.start(1)
    episode.call("answer", {"answer": int(episode.problem.answer)})
    assert episode.reward == 1


def test_a_bad_call_costs_a_move():
    episode = ExploreEpisode(**OPTIONS, max_moves=8)
    episode.start(1)
    calls = [("fly", {}), ("move", "{"), ("move", {"meters": 99}), ("turn", '{"direction": 1}')]
    texts = [episode.call(*call).text for call in calls * 2]
    assert "Bad 'meters' for move" in texts[2]
    assert (texts[-1], episode.is_over, episode.reward) == ("You are out of moves.", True, 0)
    names = [tool.schema()["function"]["name"] for tool in episode.tools]
    assert names == ["move", "turn", "look", "answer"]
