import pickle
import subprocess
import sys

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

from groundgym.household import make_expert
from groundgym.sim_bridge import TASKS, tasks
from groundgym.sim_bridge.robot import ACTION_HIGH, READY_ACTION
from tests.sim_bridge.workers import still

CAMERAS = ("head", "left", "right")
INFO_TYPES = {
    "score": float,
    "max_score": float,
    "is_success": bool,
    "termination_reason": str,
    "actions_executed": int,
    "projected": bool,
    "backend": str,
    "revision": int,
    "episode_bank": str,
}


def test_every_task_and_coffee_episode_has_an_id():
    for task in TASKS:
        assert gym.make(f"Household-{task}-v0").task == task
    assert gym.spec("Household-coffee30-v0").kwargs == {"task": "prepare_coffee", "episode": 30}


def test_construction_loads_neither_grpc_nor_a_simulator():
    code = """
import sys, gymnasium
env = gymnasium.make("groundgym:Household-coffee01-v0")
assert env.worker_pid is None and not {"grpc", "mujoco", "jax"} & set(sys.modules)
"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"episode": 31}, "episode must be an integer from 1 to 30"),
        ({"chunk_size": 601}, "chunk_size must be"),
        ({"max_rows": 0}, "max_rows must be"),
        ({"cameras": "head"}, "list of names"),
        ({"cameras": ["rear"]}, "each camera must be one of"),
        ({"image_size": "xl"}, "image_size must be"),
        ({"image_size": (64, 4096)}, "image_size must be"),
        ({"strict": "no"}, "strict must be"),
        ({"backend": "bullet"}, "backend must be one of"),
        ({"address": "nowhere"}, "HOST:PORT"),
        ({"tls": True}, "at an address"),
        ({"isaac_config": "isaac.yaml"}, "needs backend='isaac'"),
        ({"timeout_s": float("nan")}, "timeout_s must be"),
        ({"render_mode": "rgb_array", "cameras": ()}, "at least one camera"),
    ],
)
def test_bad_options_are_named(options, words):
    with pytest.raises(ValueError, match=words):
        gym.make("Household-prepare_coffee-v0", **options)


def test_the_default_observation_and_info(make):
    env = make(cameras=CAMERAS)
    obs, reset_info = env.reset()
    assert set(obs) == {"pixels", "agent_pos", "instruction", "context"}
    assert obs in env.observation_space
    assert [image.shape for image in obs["pixels"].values()] == [(224, 224, 3)] * 3
    assert all(image.flags.writeable and image.std() > 5 for image in obs["pixels"].values())
    np.testing.assert_allclose(obs["agent_pos"][:20], READY_ACTION[:20], atol=0.05)
    _, reward, terminated, truncated, info = env.step(still(7))
    assert (reward, terminated, truncated) == (0, False, False)
    assert (info["actions_executed"], info["max_score"], info["backend"]) == (7, 25.5, "mujoco")
    for each in (reset_info, info):
        assert {key: type(value) for key, value in each.items()} == INFO_TYPES


def test_native_images_the_map_and_the_full_state(make):
    env = make(
        cameras=CAMERAS,
        image_size="native",
        with_map=True,
        full_state=True,
        render_mode="rgb_array",
    )
    obs, _ = env.reset()
    assert obs in env.observation_space
    assert [image.shape[:2] for image in obs["pixels"].values()] == [(800, 1280), *[(480, 848)] * 2]
    assert env.render().shape == (800, 1280 + 2 * 848, 3)
    np.testing.assert_allclose(obs["joints"][:20], obs["agent_pos"][:20], atol=1e-6)
    position_m, bounds_m = obs["base_state"][:2], obs["map_bounds_m"]
    assert (bounds_m[:2] < position_m).all()
    assert (position_m < bounds_m[2:]).all()


def test_what_lerobot_reads_is_on_the_outermost_object(make):
    env = make(max_rows=1000)
    obs, _ = env.reset()
    assert "coffee" in env.task_description == obs["instruction"]
    assert (env.action_space.shape, env._max_episode_steps) == ((22,), 1000)
    assert env.metadata["render_fps"] == 20
    assert make(chunk_size=50).action_space.shape == (50, 22)


def test_seeds_draw_training_episodes_and_leave_saved_ones_alone(make):
    def start(env, **arguments):
        return env.reset(**arguments)[0]["agent_pos"].tolist()

    training, saved = make("Household-prepare_coffee-v0"), make("Household-coffee07-v0")
    assert start(training, seed=1) == start(training, seed=1) != start(training)
    assert start(training, seed=1) != start(training, seed=2)
    assert start(saved, seed=1) == start(saved, seed=2) == start(training, options={"episode": 7})
    with pytest.raises(ValueError, match="reset option"):
        training.reset(options={"task": "hang_cap"})


def test_lerobots_reset_option_starts_an_episode_as_usual(make):
    env = make()
    assert data_equivalence(env.reset(options={"lerobot_new_rollout": True}), env.reset())


def test_the_infos_name_the_revision_and_the_bank(make):
    env = make()
    for info in (env.reset()[1], env.step(still(1))[4]):
        assert (info["revision"], info["episode_bank"]) == (2, "embedded-2")


def test_a_worker_with_another_revision_is_refused(make, monkeypatch):
    monkeypatch.setitem(tasks._REVISIONS, "hang_cap", 99)
    with pytest.raises(ValueError, match="has revision 2 of hang_cap, not revision 99"):
        make("Household-hang_cap-v0").reset()
    assert make().reset()[1]["revision"] == 2


def test_illegal_actions_are_projected_and_reported(make):
    env, lawful = make(), make(strict=True)
    env.reset()
    lawful.reset()
    wild, tame = still(3), still(3)
    wild[:, 14], wild[:, 20] = 9.0, -1.0
    tame[:, 14], tame[:, 20] = 0.55, (-0.006, -0.012, -0.018)
    obs, *_, info = env.step(wild)
    lawful_obs, *_, lawful_info = lawful.step(tame)
    assert (info["projected"], lawful_info["projected"]) == (True, False)
    np.testing.assert_allclose(obs["agent_pos"], lawful_obs["agent_pos"], atol=1e-6)
    assert wild[0, 14] == 9.0
    # The base cannot stop dead in the next chunk, but may in the next episode.
    assert env.step(READY_ACTION)[4]["projected"]
    env.reset()
    assert not env.step(READY_ACTION)[4]["projected"]


def test_strict_takes_the_float32_bounds_of_its_own_space(make):
    env = make(strict=True)
    env.reset()
    assert float(env.action_space.high[0]) > ACTION_HIGH[0]
    for bound in (env.action_space.high, env.action_space.low):
        row = bound.copy()
        row[20:] = 0
        assert not env.step(row)[4]["projected"]


def test_a_refused_action_changes_nothing(make):
    env, twin = make(strict=True, full_state=True), make(full_state=True)
    env.reset()
    twin.reset()
    too_fast = still(4)
    too_fast[:, 21] = 0.015, 0.03, 0.045, 0.2
    for action, words in [
        (too_fast, "row 3: base_yaw_rate_rad_s .* acceleration"),
        (np.full(22, np.nan), "row 0: .* nan"),
        (np.zeros(23), "shape"),
    ]:
        with pytest.raises(ValueError, match=words):
            env.step(action)
    assert data_equivalence(env.step(still(2)), twin.step(still(2)), exact=True)


def test_no_progress_truncates_in_mid_chunk_and_then_needs_a_reset(make):
    env = make()
    with pytest.raises(gym.error.ResetNeeded):
        env.step(READY_ACTION)
    env.reset()
    for _ in range(2):
        assert not any(env.step(still(590))[1:4])
    _, reward, terminated, truncated, info = env.step(still(100))
    assert (reward, terminated, truncated) == (0, False, True)
    assert info["termination_reason"] == "no_new_net_progress_timeout"
    assert info["actions_executed"] == 20
    with pytest.raises(gym.error.ResetNeeded):
        env.step(READY_ACTION)


def test_rewards_add_up_to_the_score_and_success_terminates(make):
    env = make(privileged=True, strict=True)
    obs, info = env.reset()
    expert, returned = make_expert(env), 0.0
    while not info["termination_reason"]:
        obs, reward, terminated, truncated, info = env.step(expert.predict(obs)[0])
        returned += reward
        assert returned == pytest.approx(info["score"])
    assert (terminated, truncated, info["is_success"]) == (True, False, True)


def test_max_rows_cuts_a_chunk_and_truncates(make):
    env = make(max_rows=5)
    for _ in range(2):
        env.reset()
        _, _, terminated, truncated, info = env.step(still(9))
        assert (terminated, truncated, info["actions_executed"]) == (False, True, 5)
        assert info["termination_reason"] == env.task_score.termination_reason == "max_rows"


def test_object_state_needs_privileged(make):
    plain, privileged = make(), make(privileged=True)
    assert data_equivalence(plain.reset(), privileged.reset())
    assert privileged.privileged_state
    with pytest.raises(ValueError, match="privileged=True"):
        _ = plain.privileged_state


def test_a_backend_that_the_worker_lacks_is_named(make):
    with pytest.raises(ValueError, match="runs mujoco, not isaac"):
        make(backend="isaac").reset()


def test_a_pickled_env_has_the_options_and_not_the_episode(make):
    env = make(chunk_size=3)
    first, _ = env.reset()
    with pickle.loads(pickle.dumps(env)) as copy:
        with pytest.raises(gym.error.ResetNeeded):
            copy.step(READY_ACTION)
        assert data_equivalence(copy.reset()[0], first, exact=True)
    assert env.step(still(3))[4]["actions_executed"] == 3
