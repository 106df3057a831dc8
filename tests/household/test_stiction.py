import math

import numpy as np
import pytest

from groundgym.robot.poses import seen_from
from groundgym.sim_bridge.robot import BASE, CONTROL_HZ, LIFT
from tests.household.rig import Rig


def slip_m(task, *, seconds, noise_rad, pad_friction=1.0):
    """How far the hand then moves on the first thing that the expert picks up."""
    rig = Rig(task)
    stage = next(name for name in rig.points if name.startswith("grasp_"))
    rig.take_over(until=lambda: rig.points[stage] > 0)
    name, world, rng = stage.removeprefix("grasp_"), rig.world, np.random.default_rng(0)
    tool = f"{rig.robot.grip_on(name).side}_tool"
    world.model.geom_friction[world.model.geom_priority == 1, 0] = pad_friction
    before_m, row = seen_from(rig.pose(name), rig.pose(tool))[:3, 3], np.array(world.last_row)
    row[BASE] = 0
    rows = np.tile(row, (seconds * CONTROL_HZ, 1))
    rows[:, :LIFT] += rng.normal(0, noise_rad, (len(rows), LIFT))
    rig.episode.step(rows)
    return math.dist(before_m, seen_from(rig.pose(name), rig.pose(tool))[:3, 3])


@pytest.mark.parametrize("task", ["failure_recovery_sofa", "failure_recovery_coffee_bag"])
def test_a_held_thing_stays_in_a_hand_that_jitters(task):
    assert slip_m(task, seconds=20, noise_rad=0.03) < 0.006


def test_what_friction_cannot_hold_still_falls():
    # The bag weighs 2 N, and the jaws press with 50 N in all.
    assert slip_m("failure_recovery_coffee_bag", seconds=2, noise_rad=0, pad_friction=0.03) > 0.05
    assert slip_m("failure_recovery_coffee_bag", seconds=2, noise_rad=0, pad_friction=0.2) < 0.003
