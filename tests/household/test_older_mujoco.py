"""What stands in for the features that MuJoCo 3.3 lacks."""

import numpy as np

from groundgym.household.world.robot import model
from groundgym.sim_bridge.robot import ACTION_HIGH, ACTION_LOW, JOINTS
from tests.household.rig import Rig
from tests.sim_bridge.workers import still


def test_the_servos_move_alike_without_the_pid_actuator(monkeypatch):
    rows = still(30)
    moves = np.random.default_rng(0).normal(0, 0.15, (10, 20)).repeat(3, axis=0)
    rows[:, JOINTS] += moves  # Some are reached within a row, and some meet the speed limit.

    def play():
        world = Rig(episode=1).world
        for row in rows.clip(ACTION_LOW, ACTION_HIGH).tolist():
            world.step(row)
            yield world.joints()

    usual = list(play())
    monkeypatch.setattr(model, "_HAS_PID", False)
    np.testing.assert_allclose(list(play()), usual, atol=1e-6)
