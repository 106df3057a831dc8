import os
import signal
from contextlib import closing

import gymnasium as gym
import numpy as np
import pytest
from gymnasium.utils.env_checker import data_equivalence

from groundgym.household.backend import MujocoBackend
from groundgym.household.world import cameras
from groundgym.sim_bridge import SimulatorError
from groundgym.sim_bridge.server import serving
from tests.sim_bridge.workers import has_ended, still

ID = "Household-prepare_coffee-v0"


@pytest.mark.parametrize("with_depth", [False, True])
def test_it_gives_what_a_sync_vector_env_does(address, with_depth):
    options = {"address": address, "max_rows": 2, "cameras": ["head", "left"], "image_size": 48}
    options |= {"control": "hand_delta", "reward": "shaped", "with_depth": with_depth}
    actions = np.random.default_rng(0).uniform(-1, 1, (4, 3, 20))
    played = []
    for mode, own in ((None, {"num_workers": 2}), ("sync", {})):
        with closing(gym.make_vec(ID, 3, mode, **options, **own)) as envs:
            steps = [envs.reset(seed=5), envs.step(actions[0])]
            steps.append(envs.reset(options={"reset_mask": np.array([False, True, False])}))
            played.append([*steps, *map(envs.step, actions[1:]), envs.call("task_description")])
            assert steps[0][0] in envs.observation_space
    assert played[0][3][3].tolist() == [True, False, True]
    assert data_equivalence(*played, exact=True)


def test_a_workers_cameras_are_drawn_in_one_batch(monkeypatch):
    batches, start = [], cameras.start_photographs

    def counted(scenes, views, **options):
        batches.append(views)
        return start(scenes, views, **options)

    monkeypatch.setattr(cameras, "start_photographs", counted)
    with serving(MujocoBackend(), "127.0.0.1:0", max_episodes=3, idle_s=600) as address:
        options = {"address": address, "cameras": ["left", "right"], "image_size": 48}
        with closing(gym.make_vec(ID, 3, num_workers=1, **options)) as envs:
            envs.reset(seed=0)
            batches.clear()
            envs.step(still(3))
    assert list(map(len, batches)) == [6]


def test_a_bad_action_moves_no_episode(address):
    with closing(gym.make_vec(ID, 2, address=address, cameras=())) as envs:
        with pytest.raises(gym.error.ResetNeeded):
            envs.step(still(2))
        envs.reset(seed=0)
        with pytest.raises(ValueError, match="is nan"):
            envs.step(still(2) * [[1], [np.nan]])
        envs.step(still(2))
        assert envs.get_attr("rows_executed") == (1, 1)


def test_episodes_share_a_process_which_starts_again_once_it_has_died():
    with closing(gym.make_vec(ID, 3, num_workers=1, cameras=())) as envs:
        envs.reset(seed=0)
        (first,) = set(envs.get_attr("worker_pid"))
        os.kill(first, signal.SIGKILL)
        with pytest.raises(SimulatorError, match="killed by signal 9"):
            envs.step(still(3))
        with pytest.raises(gym.error.ResetNeeded):
            envs.step(still(3))
        envs.reset(seed=0)
        envs.step(still(3))
        (second,) = set(envs.get_attr("worker_pid"))
    assert has_ended(second)
