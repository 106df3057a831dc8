"""What the coffee ladder pays, and the ways of cheating that it does not."""

import math

import numpy as np
import pytest

from groundgym.household.expert import skills
from groundgym.robot.poses import shifted, turned
from groundgym.scenes.catalogue.coffee import CUP_FLOOR_M
from tests.household.rig import Rig


@pytest.fixture
def rig():
    return Rig()


def tray_spot(rig):
    return rig.pose("under_spout") @ shifted(z_m=-CUP_FLOOR_M)


def hold_cup(rig, **options):
    """Drive up, as the expert does, and pick up the cup."""
    rig.follow_expert(until="reach_cup")
    return rig.run(skills.pick(rig.robot, "cup", height_m=0.04, slack_rad=0.35, **options))


def hand_nearest_cup(rig):
    cup_m = rig.world["cup"].center_m
    return min(("left", "right"), key=lambda s: math.dist(rig.world[f"{s}_tool"].center_m, cup_m))


def brew(rig, seconds):
    rig.run(skills.press(rig.robot, "left", "button", again_after_s=seconds))
    rig.wait(1.5)


def ready_to_brew(rig):
    rig.follow_expert(until="return_bag")
    rig.run(skills.park(rig.robot, lift_m=0.42))
    assert rig.total == 14


def test_the_ladder_is_the_benchmarks(rig):
    rig.run(rig.follow_expert(until="grasp_coffee"))
    rig.wait(1)
    assert list(rig.points.items()) == [
        *{"reach_cup": 1.5, "grasp_cup": 2, "place_cup": 3}.items(),
        *{"reach_bag": 1.5, "grasp_bag": 2, "pour_beans": 3, "return_bag": 1}.items(),
        *{"reach_button": 1.5, "start_brewing": 2, "stop_brewing": 3}.items(),
        *{"grasp_coffee": 2, "take_coffee": 3}.items(),
    ]
    score = rig.episode.score()
    assert (score.total, score.maximum, score.termination_reason) == (25.5, 25.5, "success")


@pytest.mark.parametrize("gap_m", [0.003, -0.001], ids=["above", "touching"])
def test_a_cup_held_over_the_tray_is_not_placed(rig, gap_m):
    rig.follow_expert(until="grasp_cup")
    side = hand_nearest_cup(rig)
    for height_m in (0.015, gap_m):
        rig.run(rig.robot.look())
        shift_m = (tray_spot(rig) - rig.pose("cup"))[:3, 3] + (0, 0, height_m)
        rig.run(rig.robot.move(side, shifted(*shift_m) @ rig.robot.tool_pose(side), speed=0.4))
        rig.wait(3)
    assert (rig.world["drip_tray"].body in rig.world.touching(rig.world["cup"])) == (gap_m < 0)
    assert rig.points["place_cup"] == 0
    rig.run(rig.robot.grip(side, 1.0, seconds=2))
    assert rig.points["place_cup"] == 3


@pytest.fixture
def rig_with_cup_to_place(rig):
    rig.follow_expert(until="grasp_cup")
    rig.put("cup", rig.pose("machine") @ shifted(-0.05, 0.22))
    rig.run(skills.park(rig.robot, lift_m=0.42))
    return rig


def test_a_cup_thrown_through_the_tray_is_not_placed(rig_with_cup_to_place):
    rig = rig_with_cup_to_place
    spot, visits = tray_spot(rig), 0
    for _ in range(25):  # Longer, all told, than it has to be steady for.
        rig.put("cup", spot @ shifted(y_m=-0.02), velocity_m_s=0.5 * spot[:3, 1])
        for _ in range(2):
            rig.wait(0.05)
            visits += math.dist(rig.pose("cup")[:3, 3], spot[:3, 3]) < 0.018
    assert visits > 20
    assert rig.points["place_cup"] == 0


@pytest.mark.parametrize(
    ("offset", "points"),
    [
        (shifted(), 3),
        (shifted(y_m=0.04), 0),
        (shifted(z_m=0.085) @ turned((math.pi, 0, 0)), 0),
    ],
    ids=["under the spout", "beside it", "upside down"],
)
def test_a_cup_has_to_stand_under_the_spout(rig_with_cup_to_place, offset, points):
    rig = rig_with_cup_to_place
    rig.put("cup", tray_spot(rig) @ offset)
    rig.wait(0.9)
    assert rig.points["place_cup"] == 0
    rig.wait(1)
    assert rig.points["place_cup"] == points


def test_a_floating_cup_is_not_placed(rig_with_cup_to_place):
    rig = rig_with_cup_to_place
    rig.hover("cup", tray_spot(rig) @ shifted(z_m=0.004), 2)
    assert rig.points["place_cup"] == 0


def test_a_cup_that_was_never_grasped_is_not_placed(rig):
    rig.put("cup", tray_spot(rig))
    rig.wait(3)
    assert rig.total == 0


def test_dragging_the_cup_is_not_a_grasp(rig):
    cup = hold_cup(rig, lift_m=-0.002)
    start = rig.pose("cup")
    along_and_down = shifted(*(0.12 * rig.pose("machine")[:3, 0] - (0, 0, 0.005)))
    rig.run(rig.robot.move(cup.side, along_and_down @ rig.robot.tool_pose(cup.side), speed=0.3))
    rig.wait(2)
    assert math.dist(rig.pose("cup")[:3, 3], start[:3, 3]) > 0.11
    assert rig.points["grasp_cup"] == 0
    rig.run(rig.robot.move(cup.side, shifted(z_m=0.02) @ rig.robot.tool_pose(cup.side)))
    rig.wait(0.6)
    assert rig.points["grasp_cup"] == 2


def test_a_grasp_has_to_carry(rig):
    hold_cup(rig)
    rig.wait(4)
    assert rig.total == 1.5


def test_repeating_a_stage_earns_nothing(rig):
    rig.follow_expert(until="place_cup")
    for _ in range(2):
        cup = rig.run(skills.pick(rig.robot, "cup", height_m=0.04, slack_rad=0.5, lift_m=0.015))
        rig.run(skills.draw_back(rig.robot, cup, 0.15))
        assert math.dist(rig.pose("cup")[:3, 3], tray_spot(rig)[:3, 3]) > 0.14
        rig.run(skills.place(rig.robot, cup, tray_spot(rig), from_front_m=0.14))
        rig.wait(1.5)
        assert math.dist(rig.pose("cup")[:3, 3], tray_spot(rig)[:3, 3]) < 0.01
    assert rig.total - rig.points["reach_bag"] == 6.5


def test_circling_earns_each_approach_tier_once(rig):
    rig.follow_expert(until="reach_cup")
    cup_m = rig.pose("cup")[:3, 3]
    side = hand_nearest_cup(rig)
    start, tips = rig.robot.tool_pose(side), rig.world.fingers[side]
    inward = shifted(*(cup_m + np.array([0, 0, 0.16]) - start[:3, 3])) @ start
    distances_m, totals = [], []
    for _ in range(3):
        for goal in (inward, shifted(z_m=0.25) @ inward, start):
            rig.run(rig.robot.move(side, goal))
            rig.wait(0.3)
            distances_m.append(min(math.dist(t.center_m, rig.world["cup"].center_m) for t in tips))
            totals.append(rig.total)
    assert min(distances_m[-3:]) < 0.2 < 0.3 < max(distances_m[-3:])
    assert totals == [0.3] * 9


def test_brewing_early_earns_nothing_then_or_later(rig):
    rig.follow_expert(until="place_cup")
    rig.run(skills.park(rig.robot, lift_m=0.42))
    brew(rig, 4)
    assert 25 < rig.coffee.in_cup_ml < 35
    assert rig.total - rig.points["reach_bag"] == 6.5

    spot = rig.pose("bag")
    bag = rig.run(skills.pick(rig.robot, "bag", height_m=0.06, lift_m=0.15))
    rig.wait(1)
    rig.run(skills.place(rig.robot, bag, spot))
    rig.wait(1)
    assert (rig.points["return_bag"], rig.points["pour_beans"]) == (1, 0)
    assert rig.points["start_brewing"] == rig.points["stop_brewing"] == 0

    brew(rig, 1.5)  # Tops the early coffee up, to an amount that would otherwise be right.
    assert 40 < rig.coffee.in_cup_ml < 60
    assert rig.points["stop_brewing"] == 0


def test_a_running_machine_blocks_the_earlier_phases(rig):
    script = rig.follow_expert(until="place_cup")
    rig.poke_button()
    rig.run(script, until=lambda: rig.beans.in_hopper > 0)
    assert rig.beans.in_hopper > 0
    assert rig.total == 6.5


@pytest.mark.parametrize(("seconds", "points"), [(2.9, 0), (3.4, 3), (7.3, 3), (7.8, 0)])
def test_a_serving_is_25_to_60_ml(rig, seconds, points):
    ready_to_brew(rig)
    brew(rig, seconds)
    assert rig.coffee.in_cup_ml == pytest.approx(8 * seconds, abs=0.5)
    assert (rig.points["start_brewing"], rig.points["stop_brewing"]) == (2, points)


def test_only_the_robots_own_presses_count(rig):
    ready_to_brew(rig)
    rig.poke_button()
    rig.wait(0.2)
    assert rig.coffee.running
    assert rig.total == 14
    rig.poke_button()
    rig.run(skills.press(rig.robot, "left", "button"))
    rig.wait(1.5)
    rig.poke_button()
    rig.wait(1.5)
    assert 31.5 < rig.coffee.in_cup_ml < 60
    assert (rig.points["start_brewing"], rig.points["stop_brewing"]) == (2, 0)


def test_spilt_coffee_blocks_progress(rig):
    ready_to_brew(rig)
    spot = rig.pose("cup")
    rig.put("cup", spot @ shifted(y_m=0.06))
    rig.poke_button()
    rig.poke_button()
    rig.put("cup", spot)
    brew(rig, 5)
    assert rig.coffee.in_cup_ml == pytest.approx(40, abs=0.5)
    assert rig.coffee.spilt_share() > 0.05
    assert rig.total == 14


@pytest.mark.parametrize("name", ["cup", "bag"])
def test_something_on_the_floor_blocks_progress_until_it_is_back(rig, name):
    script = rig.follow_expert(until="place_cup")
    if name == "bag":
        rig.run(script, until=lambda: rig.points["return_bag"] > 0)
    spot, before = rig.pose(name), rig.total
    rig.put(name, rig.robot.base_pose() @ shifted(-0.6, 0.4))
    rig.run(rig.robot.look())
    if name == "bag":
        rig.run(skills.park(rig.robot, lift_m=0.42))
        brew(rig, 4)
    else:
        rig.run(skills.pick(rig.robot, "bag", height_m=0.06))
    assert rig.total == before
    assert not rig.episode.score().termination_reason
    rig.put(name, spot)
    rig.run(skills.press(rig.robot, "left", "button") if name == "bag" else rig.robot.wait(0.2))
    assert rig.total > before


def test_a_tilted_cup_is_not_taken(rig):
    rig.follow_expert(until="grasp_coffee")
    side = hand_nearest_cup(rig)
    level = shifted(z_m=0.01) @ rig.robot.tool_pose(side)
    grip = skills.Grip(side, "cup", np.eye(4))
    rig.run(rig.robot.move(side, level @ turned((0, 0, 0.35))))
    rig.run(skills.draw_back(rig.robot, grip, 0.1))
    rig.wait(2)
    assert 15 < math.degrees(rig.world["cup"].tilt_rad()) < 25
    assert rig.points["take_coffee"] == 0
    rig.run(rig.robot.move(side, rig.robot.tool_pose(side) @ turned((0, 0, -0.35))))
    rig.wait(1)
    assert rig.episode.score().success
