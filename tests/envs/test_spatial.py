import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.error import ResetNeeded

from groundgym.envs import QUESTION_TYPES, ProblemGenerator
from tests.envs.test_contract import SIZE


def test_import_and_construction_load_nothing_heavy():
    code = """
import sys, gymnasium as gym
gym.make("groundgym:SpatialCount-v0"), gym.make_vec("SpatialMix-v0", num_envs=2)
print([name for name in ("jax", "mujoco", "grpc", "torch", "sklearn") if name in sys.modules])
"""
    result = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert result.stdout.strip() == "[]", result.stderr


@pytest.mark.parametrize("maker", [gym.make, gym.make_vec])
@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"difficulty": "brutal"}, "'easy', 'medium', 'hard'"),
        ({"split": "val"}, "'train', 'test'"),
        ({"width": 0}, "from 48 to 2048"),
        ({"height": 240.0}, "from 48 to 2048"),
        ({"tasks": "cuont"}, "'count', 'count_relation'"),
        ({"tasks": 3}, "'count', 'count_relation'"),
        ({"tasks": {"count": -1}}, "weight of count"),
        ({"tasks": {"count": float("nan")}}, "weight of count"),
        ({"tasks": {"count": 0}}, "positive weight"),
        ({"tasks": []}, "positive weight"),
        ({"format_weight": "1"}, "format_weight"),
        ({"strict": "yes"}, "strict must be"),
        ({"prompt_suffix": 3}, "prompt_suffix must be text"),
        ({"dificulty": "easy"}, "'difficulty', 'width'"),
    ],
)
def test_a_bad_option_is_named_with_its_choices(maker, options, message):
    with pytest.raises(ValueError, match=message):
        maker("SpatialMix-v0", **options)


def test_stepping_needs_a_reset_and_a_str():
    env = gym.make("SpatialCount-v0", **SIZE).unwrapped
    with pytest.raises(ResetNeeded):
        env.step("3")
    env.reset(seed=np.int64(1))
    with pytest.raises(TypeError, match="str, not int"):
        env.step(3)
    assert env.step(env.problem.answer)[1] == 1


def test_the_format_reward_is_a_separate_term():
    env = gym.make("SpatialCount-v0", format_weight=0.25, **SIZE)
    env.reset(seed=0)
    _, reward, _, _, info = env.step("<answer>99</answer>")
    assert (reward, info["accuracy"], info["format"], info["is_success"]) == (0.25, 0, 1, False)


def test_a_problem_knows_its_origin_and_is_a_chat_message():
    env = gym.make("SpatialVideoCount-v0", split="test", **SIZE)
    obs, _ = env.reset(seed=0)
    problem = env.unwrapped.problem
    assert (problem.split, problem.revision, env.step("")[4]["revision"]) == ("test", 2, 2)
    (message,) = problem.messages()
    *pictures, text = message["content"]
    assert (message["role"], text) == ("user", {"type": "text", "text": obs["question"]})
    assert np.array_equal([picture["image"] for picture in pictures], obs["frames"])


def test_a_raised_revision_keeps_the_id_and_reaches_the_info(monkeypatch):
    monkeypatch.setattr(QUESTION_TYPES["count"], "revision", 2)
    env = gym.make(QUESTION_TYPES["count"].env_id, **SIZE)
    env.reset(seed=0)
    assert (env.spec.id, env.step("")[4]["revision"]) == ("SpatialCount-v0", 2)


@pytest.mark.parametrize("rule", [{"format_weight": 0.1}, {"strict": True}])
def test_a_format_that_counts_is_asked_for_once(rule):
    def prompt(**options):
        return gym.make("SpatialCount-v0", **SIZE, **options).reset(seed=0)[0]["question"]

    assert "<answer>" not in prompt()
    assert "<answer>" in prompt(**rule)
    assert prompt(**rule).startswith(prompt())
    assert prompt(prompt_suffix="Use <answer> tags.", **rule).endswith("?\nUse <answer> tags.")


@pytest.mark.parametrize("maker", [gym.make, gym.make_vec])
def test_the_difficulty_of_a_reset_lasts(maker):
    env = maker("SpatialCount-v0", **SIZE)
    (hard,) = ProblemGenerator("count", difficulty="hard", **SIZE).generate([3])
    for options in ({"difficulty": "hard"}, None, {"lerobot_new_rollout": True}):
        obs, _ = env.reset(seed=3, options=options)
        assert np.array_equal(obs["image"].squeeze(), hard.images[0])
    with pytest.raises(ValueError, match=r"'difficulty', .* not 'dificulty'"):
        env.reset(options={"dificulty": "easy"})
    with pytest.raises(ValueError, match="'easy', 'medium', 'hard'"):
        env.reset(options={"difficulty": "brutal"})


def test_lerobots_flag_is_taken():
    env = gym.make("SpatialCount-v0", **SIZE)
    assert env.reset(options={"lerobot_new_rollout": True})[1] == {"task": "count"}


def test_a_mix_with_video_pads_single_images_with_black():
    env = gym.make("SpatialMix-v0", tasks=["count", "video_count"], **SIZE)
    lengths = set()
    for seed in range(6):
        obs, _ = env.reset(seed=seed)
        lengths.add(length := int(obs["num_frames"]))
        assert np.array_equal(obs["frames"][:length], env.unwrapped.problem.images)
        assert not obs["frames"][length:].any()
    assert lengths == {1, 8}
    assert (
        "image"
        in gym.make("SpatialMix-v0", tasks={"count": 2, "distance": 1}).observation_space.spaces
    )


def test_changing_an_observation_leaves_the_problem_alone():
    env = gym.make("SpatialCount-v0", **SIZE)
    obs, _ = env.reset(seed=0)
    obs["image"][:] = 0
    assert env.step("")[0]["image"].any()
