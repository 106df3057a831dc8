import math

import pytest

from groundgym.household.world import predicates as is_
from groundgym.robot.links import GRIPPER_COLUMN
from groundgym.sim_bridge.tasks import SUITES
from tests.household.rig import Rig

MAXIMA = {
    "failure_recovery_shelf_drink": 4,
    "failure_recovery_coffee_bag": 6,
    "failure_recovery_table_waste_empty_grasp": 8,
    "failure_recovery_table_waste_tipped_cup": 8,
}


def missed(rig):
    """The shut hand, and the thing that it was to take."""
    joints = rig.world.joints()
    (side,) = (side for side, column in GRIPPER_COLUMN.items() if joints[column] < 0.01)
    return side, next(iter(rig.points)).removeprefix("grasp_")


@pytest.mark.parametrize("task", SUITES["recovery"])
@pytest.mark.parametrize("seed", [0, 1])
def test_a_hand_starts_shut_on_nothing_beside_the_thing_and_carrying_on_earns_nothing(task, seed):
    rig = Rig(task, seed=seed)
    side, name = missed(rig)
    world, before = rig.world, rig.pose(name)
    assert math.dist(world[f"{side}_tool"].center_m, world[name].center_m) < 0.15
    assert not any(world.touching(finger) - world.robot_bodies for finger in world.fingers[side])

    tool = rig.robot.tool_pose(side)
    tool[2, 3] += 0.1
    rig.run(rig.robot.move(side, tool))
    rig.wait(2)
    assert rig.total == 0
    assert rig.pose(name) == pytest.approx(before, abs=1e-4)


@pytest.mark.parametrize(("task", "maximum"), MAXIMA.items())
def test_maxima(task, maximum):
    assert Rig(task).episode.score().maximum == maximum


def test_the_coffee_cup_is_already_in_place():
    world = Rig("failure_recovery_coffee_bag").world
    assert is_.resting_on(world, "cup", "drip_tray")()
    assert is_.inside(world, "cup_floor", "under_spout")()


def test_the_tipped_cup_rolls_when_nudged_and_comes_to_rest():
    rig, name = Rig("failure_recovery_table_waste_tipped_cup"), "tipped_paper_cup"
    start = rig.pose(name)
    rig.put(name, start, velocity_m_s=0.2 * start[:3, 1])
    rig.wait(2)
    assert is_.resting_on(rig.world, name, "dining_table")()
    assert abs(rig.pose(name)[2, 1]) > 0.2  # It has turned about its own axis.
    assert abs(rig.world.data.joint(name).qvel).max() < 0.01
