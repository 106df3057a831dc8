"""Two-handed skills for cloth on a table. The base stays put, and the body leans to reach."""

import math

import numpy as np

from groundgym.household.expert.pilot import Pilot, Script, SetbackError
from groundgym.household.expert.skills import TIP_TO_TOOL, pointing
from groundgym.household.world.cloth.flex import CELLS
from groundgym.robot.links import BACK_M, HIP_M, SIDES
from groundgym.robot.poses import shifted, yaw_rad
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.robot import ACTION_HIGH, LIFT

# Ahead of the base. The posture goes from upright to leaning over these.
_REACHES_M = (0.4, 1.05, 1.24)
_DIPS_RAD, _LEANS_RAD = (1.45, 0.65, 0.3), (0.25, 0.85, 1.35)
_SHOULDER_OVER_WRIST_M = (0.3, 0.15, 0.1)
_WRIST_TO_TIP_M = 0.345
_AJAR = 0.25
_HOVER_M = 0.06
_TOOL_TO_TIP = np.linalg.inv(TIP_TO_TOOL)
_TAUT = 1.025  # A slack cloth sags between the hands, and buckles as it is laid.


def _posture(robot: Pilot, tips_m: Floats) -> tuple[dict[str, Floats], float, float]:
    """Tool poses that put the left and right fingertips at two points, and the lift and lean."""
    base = robot.base_pose()
    ahead_m, _, height_m = (tips_m.mean(axis=0) - base[:3, 3]) @ base[:3, :3]
    dip_rad, lean_rad, over_m = (
        float(np.interp(ahead_m, _REACHES_M, ends))
        for ends in (_DIPS_RAD, _LEANS_RAD, _SHOULDER_OVER_WRIST_M)
    )
    shoulder_m = height_m + _WRIST_TO_TIP_M * math.sin(dip_rad) + over_m
    lift_m = np.clip(shoulder_m - HIP_M[1] - BACK_M * math.cos(lean_rad), 0, ACTION_HIGH[LIFT])
    tools = [pointing(tip_m, yaw_rad(base), dip_rad) @ TIP_TO_TOOL for tip_m in tips_m]
    return dict(zip(SIDES, tools, strict=True)), float(lift_m), lean_rad


def _carry(robot: Pilot, tips_m: Floats, seconds: float) -> Script:
    """Take both hands' fingertips along straight lines."""
    goals, lift_m, lean_rad = _posture(robot, tips_m)
    yield from robot.move_both(goals, seconds, lift_m=lift_m, lean_rad=lean_rad)


def _grip(robot: Pilot, opening: float, seconds: float) -> Script:
    yield from robot.grip("left", opening, seconds=0)
    yield from robot.grip("right", opening, seconds=seconds)


def _above(points_m: Floats, height_m: float) -> Floats:
    return points_m + np.array([0, 0, height_m])


def row_ends_m(robot: Pilot, name: str, row: int) -> Floats:
    """The left and right ends of a row of a cloth that faces the robot. Row 0 is the farthest."""
    ends_m = robot.state[f"vertices/{name}"].reshape(CELLS + 1, CELLS + 1, 3)[row, [0, -1]]
    return ends_m[np.argsort(-ends_m @ robot.base_pose()[:3, 1])]


def move_cloth(
    robot: Pilot, name: str, row: int, spot: Floats, *, length_m: float, drag_m: float = 0.0
) -> Script:
    """Take a cloth by the ends of a row, unless they are in the hands already, and `lay` it."""
    yield from robot.look()
    ends_m = row_ends_m(robot, name, row)
    tips_m = np.array([robot.tool_pose(side)[:3, 3] for side in SIDES])
    if robot.reading(f"hands_on_{name}") < 2 or np.abs(tips_m - ends_m).max() > 0.06:
        if robot.reading(f"hands_on_{name}"):
            yield from _grip(robot, _AJAR, 0.8)
            raise SetbackError(f"the {name} was held in the wrong place")
        yield from pinch(robot, ends_m)
    with robot.expecting(lambda now: now[f"hands_on_{name}"].item() == 2):
        yield from lay(robot, ends_m, spot, length_m=length_m, drag_m=drag_m)
    yield from _grip(robot, _AJAR, 0.2)
    tips_m = np.array([(robot.tool_pose(side) @ _TOOL_TO_TIP)[:3, 3] for side in SIDES])
    yield from _carry(robot, _above(tips_m, 0.1), 0.8)


def pinch(robot: Pilot, points_m: Floats) -> Script:
    """Come down on two points of a cloth, and shut the jaws on them."""
    robot.watch(shifted(*points_m.mean(axis=0)))
    yield from _grip(robot, _AJAR, 0)
    ahead = robot.base_pose() @ shifted(0.6, 0, points_m[0, 2] + 0.2)
    goals, lift_m, lean_rad = _posture(robot, ahead[:3, 3] + np.outer((0.27, -0.27), ahead[:3, 1]))
    yield from robot.swing(goals, lift_m=lift_m, lean_rad=lean_rad)
    yield from _carry(robot, _above(points_m, _HOVER_M), 1.5)
    yield from _carry(robot, _above(points_m, 0.011), 0.7)
    yield from _grip(robot, 0.0, 0.3)


def lay(robot: Pilot, held_m: Floats, spot: Floats, *, length_m: float, drag_m: float) -> Script:
    """Raise a pinched cloth until it hangs, and lay it toward the robot on a spot.

    `length_m` is how far it hangs. The spot faces the robot. The cloth touches down `drag_m` too
    far away, so that it is drawn smooth.
    """
    middle_m = held_m.mean(axis=0)
    taut_m = middle_m + _TAUT * (held_m - middle_m)
    width_m = math.dist(*taut_m)

    def across(x_m: float, z_m: float) -> Floats:
        return np.array([(spot @ (x_m, y_m, z_m, 1))[:3] for y_m in (-width_m / 2, width_m / 2)])

    far_m, clear_m = -length_m / 2 - drag_m, length_m + 0.08
    if (rise_m := spot[2, 3] + clear_m - middle_m[2]) > 0.03:
        yield from _carry(robot, _above(taut_m, 0.02), 0.4)
        yield from _carry(robot, _above(taut_m, rise_m), 2.5)
    robot.watch(spot)
    over_m = across(far_m - 0.01, clear_m)
    yield from _carry(
        robot, over_m, max(2.0, math.dist(over_m.mean(axis=0)[:2], middle_m[:2]) / 0.22)
    )
    yield from robot.wait(0.6)  # For its swinging to die down.
    if drag_m:  # It trails behind the hands as it touches down, so that no hem folds under.
        yield from _carry(robot, across(far_m, length_m + 0.025), 0.6)
        yield from _carry(robot, across(far_m + 0.5 * length_m, 0.72 * length_m), 1.5)
    else:
        yield from _carry(robot, across(far_m + 0.01, length_m), 0.7)
    yield from _carry(robot, across(length_m / 2, 0.025), 2.0 if drag_m else 3.0)
