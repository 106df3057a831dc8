import math

import numpy as np
import pytest

from groundgym.household.backend import MujocoEpisode
from groundgym.household.expert import skills
from groundgym.household.world import predicates as is_
from groundgym.robot.links import GRIPPER_COLUMN
from groundgym.sim_bridge.backend import EpisodeSpec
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
    assert math.dist(world[f"{side}_tool"].center_m, world[name].center_m) < 0.25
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


def test_one_recovery_replayed_seldom_takes_another_drink():
    task = "failure_recovery_shelf_drink"
    rig, successes = Rig(task), 0
    assert rig.take_over()
    for seed in range(1, 13):
        episode = MujocoEpisode(EpisodeSpec(task=task, seed=seed))
        episode.step(np.array(rig.rows + rig.rows[-1:] * 10))
        successes += episode.score().success
    assert successes <= 3


def test_the_bag_put_back_full_is_no_success():
    rig = Rig("failure_recovery_coffee_bag")
    spot = rig.pose("bag")
    bag = rig.run(skills.pick(rig.robot, "bag", height_m=0.06, lift_m=0.15))
    rig.wait(1)
    rig.run(skills.place(rig.robot, bag, spot))
    rig.wait(1)
    assert rig.points == {"grasp_bag": 2, "pour_beans": 0, "return_bag": 0}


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
