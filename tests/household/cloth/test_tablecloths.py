"""The pinch, and what the two ladders with real cloth pay and do not."""

import numpy as np
import pytest

from groundgym.household.expert import cloth_skills
from groundgym.household.tasks.cloth.tablecloths import TRAY_FLOOR_M
from groundgym.household.world.cameras import draw
from groundgym.household.world.cloth import predicates as is_
from groundgym.household.world.cloth.flex import TRIANGLES
from groundgym.robot.poses import shifted, upright
from groundgym.scenes.primitives import Shape
from tests.household.cloth.rig import ClothRig


def sheet_of(rig):
    return rig.world.mechanisms[0]


def open_hands(rig):
    rig.run(rig.robot.grip("left", 0.3, seconds=0))
    rig.run(rig.robot.grip("right", 0.3, seconds=0.3))


def placed(rig):
    return rig.points["place_cloth"], rig.points["release_cloth"]


def slide(rig, seconds):
    """Keep the cloth going to and fro by about a centimetre."""
    for row in range(round(seconds * 20)):
        rig.world.data.qpos[-sheet_of(rig).vertices_m.size :: 3] += 0.002 * (-1) ** (row // 5)
        rig.wait(0.05)


def test_only_jaws_that_shut_at_the_cloth_hold_it():
    rig = ClothRig("collect_tablecloth")
    sheet, robot = sheet_of(rig), rig.robot
    # Between two vertices, where a coarse mesh has nothing to tie.
    points_m = sum(cloth_skills.row_ends_m(robot, "cloth", row) for row in (3, 4)) / 2

    def lower(height_m):
        rig.run(robot.move("left", shifted(z_m=-height_m) @ robot.tool_pose("left")))
        rig.wait(0.1)

    rig.run(cloth_skills.pinch(robot, points_m + np.array([0, 0, 0.03])))
    assert (sheet.pinched, rig.total) == ({}, 0)
    lower(0.034)
    assert (sheet.pinched, rig.total) == ({}, 1)  # Shut jaws touch it, and do not stick.
    rig.run(robot.grip("left", 0.3))
    assert sheet.pinched == {}
    rig.run(robot.grip("left", 0.0))
    assert list(sheet.pinched) == ["left"]

    lower(-0.07)
    assert rig.points["lift_cloth"] == 0
    lower(-0.1)
    assert rig.points["lift_cloth"] == 1
    held_m = sheet.vertices_m[sheet.pinched["left"]]
    high_m = held_m[2]
    open_hands(rig)
    rig.wait(0.3)
    assert sheet.pinched == {}
    assert held_m[2] < high_m - 0.05


def test_a_pinch_slips_when_the_cloth_is_pulled_apart():
    rig = ClothRig("collect_tablecloth")
    rig.follow_expert(until="lift_cloth")
    assert len(sheet_of(rig).pinched) == 2
    aside = shifted(*(0.4 * rig.robot.base_pose()[:3, 1]))
    rig.run(rig.robot.move("left", aside @ rig.robot.tool_pose("left"), speed=2))
    assert len(sheet_of(rig).pinched) < 2


def test_a_spread_cloth_counts_only_when_it_lies_free_and_still_over_the_pad():
    rig = ClothRig("spread_tablecloth")
    sheet, pad = sheet_of(rig), rig.pose("pad")
    covers = is_.covers(sheet, rig.world["on_pad"], share=0.9)
    rig.run(rig.episode.task.expert(rig.robot), until=covers)
    rig.wait(1.5)
    assert covers()
    assert sheet.pinched
    assert rig.total == 3

    open_hands(rig)
    for side in ("left", "right"):
        rig.lay(pad @ shifted(y_m=0.1))
        rig.run(rig.robot.move(side, shifted(z_m=0.1) @ rig.robot.tool_pose(side)))
    rig.wait(0.5)
    assert placed(rig) == (0, 0)  # It leaves 15% bare.
    rig.lay(pad @ shifted(z_m=0.01))
    rig.wait_without_weight(0.5)
    assert covers()
    assert placed(rig) == (0, 0)
    rig.lay(pad)
    slide(rig, 0.8)
    assert covers()
    assert placed(rig) == (0, 0)

    for _ in range(2):
        rig.lay(pad)
        rig.wait(0.5)
        assert rig.total == 4
        rig.lay(pad, folded=True)
        rig.wait(0.5)
        assert rig.total == 3
    rig.lay(pad)
    rig.wait(1.6)
    assert (rig.total, rig.episode.score().success) == (5, True)


def test_a_collected_cloth_has_to_lie_folded_free_and_still_in_the_tray():
    rig = ClothRig("collect_tablecloth")
    start = rig.world.layout.cloths[0].place
    table = upright(start[:3], start.yaw_rad)
    tray = rig.pose("linen_tray") @ shifted(z_m=TRAY_FLOOR_M)
    rig.follow_expert(until="lift_cloth")
    open_hands(rig)
    rig.lay(table)
    rig.wait(0.5)
    assert rig.total == 2
    rig.lay(table, folded=True)
    rig.wait(0.8)
    assert (rig.points["fold_cloth"], placed(rig)) == (1, (0, 0))

    rig.lay(tray @ shifted(z_m=0.01), folded=True)
    rig.wait_without_weight(0.5)
    assert placed(rig) == (0, 0)
    rig.lay(tray, folded=True)
    slide(rig, 0.8)
    assert placed(rig) == (0, 0)
    for _ in range(2):
        rig.lay(tray, folded=True)
        rig.wait(0.5)
        assert rig.total == 4
        rig.lay(table, folded=True)
        rig.wait(0.1)
        assert rig.total == 3
    rig.lay(tray, folded=True)
    rig.wait(1.6)
    assert (rig.total, rig.episode.score().success) == (5, True)


def test_a_cloth_that_is_still_pinched_is_not_stowed():
    rig = ClothRig("collect_tablecloth")
    sheet = sheet_of(rig)
    in_tray, folded = is_.inside(sheet, rig.world["in_linen_tray"]), is_.folded(sheet)
    rig.hold_on(rig.follow_expert(until="lift_cloth"), down_until=lambda: in_tray() and folded())
    assert sheet.pinched
    assert rig.total == 2


def test_a_cloth_dropped_in_a_heap_is_not_folded():
    rig = ClothRig("collect_tablecloth")
    rig.follow_expert(until="lift_cloth")
    rig.run(rig.robot.grip("right", 0.3, seconds=0))
    inward = shifted(*(-0.2 * rig.robot.base_pose()[:3, 1] + (0, 0, 0.3)))
    rig.run(rig.robot.move("left", inward @ rig.robot.tool_pose("left")))
    open_hands(rig)
    rig.wait(1.5)
    assert is_.lying_on(rig.world, sheet_of(rig), "dining_table")()
    assert rig.total == 2


def test_the_floor_costs_one_point_once_and_the_episode_goes_on():
    rig = ClothRig("collect_tablecloth")
    start = rig.world.layout.cloths[0].place
    for _ in range(2):
        rig.lay(rig.robot.base_pose() @ shifted(-0.7))
        rig.wait(0.1)
        rig.lay(upright(start[:3], start.yaw_rad))
        rig.wait(0.1)
        score = rig.episode.score()
        assert (score.total, score.maximum, score.termination_reason) == (-1, 5, "")


def test_the_drawn_triangles_follow_the_cloth():
    rig = ClothRig("collect_tablecloth")
    rig.lay(rig.pose("linen_tray") @ shifted(z_m=TRAY_FLOOR_M), folded=True)
    rig.wait(0.05)
    drawn = draw(rig.world).primitives
    corners_m = rig.episode.observe().privileged["vertices/cloth"][TRIANGLES]
    centers_m = drawn.center_m[drawn.shape == Shape.TRIANGLE]
    assert centers_m == pytest.approx(corners_m[:, 1:].mean(axis=1))
    assert is_.inside(sheet_of(rig), rig.world["in_linen_tray"])()
