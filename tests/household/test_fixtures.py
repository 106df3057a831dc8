"""What the tasks with drawers, doors and knobs pay, and what they do not."""

import math

import pytest

from groundgym.household.expert import handles
from groundgym.robot.poses import shifted
from groundgym.sim_bridge.robot import LIFT
from tests.household.rig import Rig


def set_joint(rig, name, position):
    """Move a door, drawer or knob without the robot, as no policy can."""
    joint = rig.world.data.joint(name)
    joint.qpos, joint.qvel = position, 0
    rig.wait(0.1)


def in_hand(rig, name):
    return not rig.world.touching(rig.world[name]).isdisjoint(rig.world.robot_bodies)


def set_down_without_credit(rig, name, support, *, after, award, load=()):
    """Follow the expert as it sets a thing down, and check that this pays nothing while the thing
    is held, in mid-air or moving. Returns the rest of the script, and where the thing lies."""
    script, world = rig.follow_expert(until=after), rig.world
    rig.hold_on(script, down_until=lambda: world[support].body in world.touching(world[name]))
    assert in_hand(rig, name)
    assert rig.points[award] == 0

    rig.run(script, until=lambda: not in_hand(rig, name))
    rig.wait(0.3)
    spot = rig.pose(name)
    for each in {name, *load}:
        rig.put(each, shifted(z_m=0.005) @ rig.pose(each))
    rig.wait_without_weight(1.5)
    assert rig.points[award] == 0
    for row in range(30):
        rig.put(name, spot @ shifted(0.003 * (row % 2)))
        rig.wait(0.05)
    assert rig.points[award] == 0
    assert not in_hand(rig, name)
    return script, spot


def redo(rig, name, spot):
    """Take a thing away, and put it back."""
    rig.put(name, rig.robot.base_pose() @ shifted(-0.6))
    rig.wait(0.1)
    rig.put(name, spot)
    rig.wait(1.3)


@pytest.mark.parametrize(
    ("name", "support", "after", "award", "points"),
    [
        ("pastry", "fryer_basket", "grasp_pastry", "load_pastry", 2),
        ("fryer_basket", "fryer_worktop", "shut_basket", "set_down_basket", 3),
    ],
)
def test_pastry_and_basket_count_once_when_free_and_still(name, support, after, award, points):
    rig = Rig("bake_bread")
    set_down_without_credit(rig, name, support, after=after, award=award, load=["pastry"])
    pastry = rig.pose("pastry")
    rig.wait(1.5)
    assert rig.points[award] == points
    total = rig.total
    redo(rig, "pastry", pastry)
    assert rig.total == total


def test_the_basket_pays_for_its_widest_opening_only():
    rig = Rig("bake_bread")
    shut = rig.pose("fryer_basket")
    for opening_m, points in ((0.05, 0.8), (0, 0.8), (0.05, 0.8), (0.11, 2), (0, 2), (0.11, 2)):
        rig.put("fryer_basket", shut @ shifted(opening_m))
        rig.wait(0.1)
        assert rig.total == pytest.approx(points)


def test_nothing_is_earned_while_the_wrong_pastry_is_in_the_basket():
    rig = Rig("bake_bread")
    script, on_plate = rig.follow_expert(until="grasp_pastry"), rig.pose("other_pastry")
    rig.put("other_pastry", rig.pose("fryer_basket") @ shifted(-0.055, 0.055, 0.008))
    rig.run(script, until=lambda: not in_hand(rig, "pastry"))
    rig.wait(1.5)
    assert rig.points["load_pastry"] == 0
    rig.put("other_pastry", on_plate)
    rig.wait(1.3)
    assert rig.points["load_pastry"] == 2


def test_a_retrieved_thing_counts_only_free_still_and_without_the_other():
    rig = Rig("retrieve_from_drawer")
    transfer = rig.episode.task.errand.transfer
    name, other, target = transfer.thing.name, transfer.unwanted[0].name, transfer.target.name
    in_drawer = rig.pose(other)
    set_down_without_credit(rig, name, target, after=f"grasp_{name}", award=f"place_{name}")
    total = rig.total
    rig.put(other, rig.pose(target) @ shifted(0, 0.105, 0.01))
    rig.wait(1.5)
    assert rig.total == total
    rig.put(other, in_drawer)
    rig.wait(1.3)
    assert (rig.total, rig.episode.score().success) == (pytest.approx(total + 2), True)


def test_shutting_the_drawer_counts_only_with_the_thing_inside():
    rig = Rig("sofa_to_drawer")
    name = rig.episode.task.errand.transfer.thing.name
    script, spot = set_down_without_credit(
        rig, name, "drawer", after=f"grasp_{name}", award=f"place_{name}"
    )
    rig.wait(1.3)
    total = rig.total
    assert rig.points[f"place_{name}"] > 0
    redo(rig, name, spot)
    assert rig.total == total

    rig.run(script, until=lambda: rig.world.joints()[LIFT] > 0.54)  # The hand is out of the way.
    rig.put(name, rig.robot.base_pose() @ shifted(-0.6))
    set_joint(rig, "drawer", 0)
    rig.wait(1.5)
    assert rig.points["shut_drawer"] == 0
    set_joint(rig, "drawer", 0.04)
    rig.put(name, rig.pose("drawer") @ shifted(0, 0, 0.012))
    rig.wait(1.5)
    assert rig.points["shut_drawer"] == 0
    set_joint(rig, "drawer", 0.02)
    rig.wait(1.3)
    assert rig.episode.score().success


def test_working_the_fridges_door_pays_once():
    rig = Rig("fridge_to_heated_box")
    for angle_deg, points in ((55, 0), (65, 2), (0, 2), (65, 2), (0, 2)):
        set_joint(rig, "fridge_door", math.radians(angle_deg))
        assert (rig.points["open_fridge"], rig.points["shut_fridge"]) == (points, 0)


def test_the_box_counts_free_still_and_alone_and_success_needs_both_doors_shut():
    rig = Rig("fridge_to_heated_box")
    script, spot = set_down_without_credit(
        rig, "food_box", "plate", after="open_microwave", award="place_food_box"
    )
    in_fridge = rig.pose("other_food_box_1")
    rig.put("other_food_box_1", rig.pose("in_microwave") @ shifted(-0.09, 0, 0.05))
    rig.wait(1.5)
    assert rig.points["place_food_box"] == 0
    rig.put("other_food_box_1", in_fridge)
    redo(rig, "food_box", spot)
    assert rig.points["place_food_box"] == 4
    total = rig.total
    redo(rig, "food_box", spot)
    assert rig.total == total

    set_joint(rig, "fridge_door", 0.1)
    rig.run(script)
    assert rig.points["shut_microwave"] == 0
    set_joint(rig, "fridge_door", 0)
    rig.wait(1.3)
    assert rig.episode.score().success


def test_only_the_robot_starts_the_microwave():
    rig = Rig("microwave_heat_take")
    set_joint(rig, "knob", 1.2)
    assert not rig.world.mechanisms[0].running
    rig.wait(8)
    assert rig.total == 0


@pytest.mark.parametrize("mishap", [None, "door opened", "no food"])
def test_food_is_hot_after_a_whole_cycle_inside(mishap):
    rig = Rig("microwave_heat_take")
    (heating,) = rig.world.mechanisms
    if mishap == "no food":
        rig.put("food_box", rig.pose("microwave") @ shifted(-0.15, 0, 0.32))
    script = rig.episode.task.expert(rig.robot)
    rig.run(script, until=lambda: heating.running)
    rig.run(script, until=lambda: not in_hand(rig, "knob"))
    rig.run(handles.let_go(rig.robot, "right"))
    assert heating.running
    assert heating.decals()
    if mishap == "door opened":
        set_joint(rig, "microwave_door", 0.1)
        set_joint(rig, "microwave_door", 0)
    rig.wait(8)
    assert not heating.decals()
    assert rig.points["heat_food"] == (0 if mishap else 2)


def test_the_plate_has_to_be_held_for_five_seconds_with_the_food_on_it():
    rig = Rig("microwave_heat_take")
    rig.follow_expert(until="shut_microwave")
    rig.wait(4)
    on_plate = rig.pose("food_box")
    for _ in range(2):
        assert (rig.total, rig.episode.score().success) == (14, False)
        rig.put("food_box", rig.robot.base_pose() @ shifted(-0.6))
        rig.wait(0.1)
        rig.put("food_box", on_plate)
        rig.wait(4)
    rig.wait(6)
    assert (rig.total, rig.episode.score().success) == (14, True)
