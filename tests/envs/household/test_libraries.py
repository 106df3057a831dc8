"""The household env under Gymnasium's and Stable-Baselines3's own tools."""

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from stable_baselines3 import PPO
from stable_baselines3.common import env_checker
from stable_baselines3.common.evaluation import evaluate_policy
from stable_baselines3.common.monitor import Monitor

from groundgym.envs.household import FlatObservation
from groundgym.household import make_expert
from tests.sim_bridge.workers import still

SMALL = {"cameras": ("head", "left", "right"), "image_size": 48}

# Actions are in the robot's own units, which both checkers remark on.
pytestmark = pytest.mark.filterwarnings("ignore:.*symmetric and normalized")


@pytest.mark.parametrize(
    ("env_id", "options"),
    [
        ("Household-coffee01-v0", {}),
        ("Household-prepare_coffee-v0", {"chunk_size": 3, "with_map": True, "full_state": True}),
    ],
)
def test_check_env(make, env_id, options):
    check_env(make(env_id, **SMALL, **options))


@pytest.mark.parametrize("context", [None, "fork", "spawn"])
def test_vector_envs_match_single_ones(make, context):
    single = make("Household-prepare_coffee-v0", max_rows=4)
    single.reset(seed=6)  # So that gRPC is running when the vector env forks.
    expected = single.step(still(2))[0]
    envs = gym.make_vec(
        "Household-prepare_coffee-v0",
        num_envs=2,
        vectorization_mode="async" if context else "sync",
        vector_kwargs={"context": context} if context else {},
        cameras=(),
        chunk_size=2,
        max_rows=4,
    )
    try:
        envs.reset(seed=5)
        actions = np.stack([still(2)] * 2)
        obs, *_ = envs.step(actions)
        np.testing.assert_array_equal(obs["agent_pos"][1], expected["agent_pos"])
        assert obs["instruction"][1] == expected["instruction"]
        *_, truncated, info = envs.step(actions)
        assert truncated.all()
        assert list(info["termination_reason"]) == ["max_rows"] * 2
        assert list(envs.step(actions)[4]["actions_executed"]) == [0, 0]  # The automatic reset.
    finally:
        envs.close()
    assert single.step(still(1))[4]["actions_executed"] == 1


def test_evaluate_policy_hands_a_policy_the_images_and_the_text(make):
    seen = []

    class HoldStill:
        def predict(self, obs, state=None, episode_start=None, deterministic=True):
            seen.append(obs)
            return still(5)[None], state

    env = Monitor(FlatObservation(make(max_rows=10, **SMALL), keep_text=True))
    returns, lengths = evaluate_policy(HoldStill(), env, 2, return_episode_rewards=True)
    assert (returns, lengths) == ([0, 0], [2, 2])
    assert seen[0]["head"].shape == (1, 48, 48, 3)
    assert seen[0]["instruction"][0] == env.unwrapped.task_description


def test_evaluate_policy_gives_the_expert_its_final_score(make):
    env = make(privileged=True, chunk_size=50)
    (returned,), _ = evaluate_policy(make_expert(env), Monitor(env), 1, return_episode_rewards=True)
    assert returned > 21


def test_ppo_trains(make):
    env = FlatObservation(make("Household-prepare_coffee-v0", max_rows=12, **SMALL))
    env_checker.check_env(env)
    model = PPO(
        "MultiInputPolicy", env, n_steps=16, batch_size=16, n_epochs=1, seed=0, device="cpu"
    )
    before = model.policy.parameters_to_vector()
    model.learn(32)
    after = model.policy.parameters_to_vector()
    assert np.isfinite(after).all()
    assert (after != before).any()
    assert [episode["l"] for episode in model.ep_info_buffer] == [12, 12]
