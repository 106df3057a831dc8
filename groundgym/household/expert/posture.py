"""Where the shoulders are, and the lift and the lean that bring a pose within an arm's reach."""

import math

import numpy as np

from groundgym.household.expert.pilot import Pilot
from groundgym.robot.links import BACK_M, HIP_M
from groundgym.robot.poses import seen_from, shifted
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.robot import ACTION_HIGH, LEAN, LIFT

LEFTWARD = {"left": 1, "right": -1}
_WRIST_TO_TOOL_M = 0.324
WORKING_LEAN_RAD = 0.5
TOP_M = float(ACTION_HIGH[LIFT])
_SHOULDER_M = np.array([0.277, 0.21, 0.916])  # The left one at that lean, with the lift down.
_MOST_LEAN_RAD = 1.0
_LONGEST_M = 0.475  # From the shoulder to the wrist, with the elbow still bent.
_WRIST_DROP_M = 0.2  # Below the shoulder, where the arm has room to move every way.
_FAR_M = 0.45  # So far out, the arm is too short for all of that drop.
_DART_M = 0.1  # A trembling hand will dart on, faster than the lift can follow.


def by_shoulder(side: str, offset_m: tuple[float, ...], lift_m: float) -> Floats:
    """A point ahead of, outside and above a shoulder at the working lean, in the base's frame."""
    return (_SHOULDER_M + offset_m + (0, 0, lift_m)) * (1, LEFTWARD[side], 1)


def bowed_m(lean_rad: float) -> Floats:
    """How far a lean moves the shoulders from where the working one has them."""
    return _shoulder_m("left", lean_rad) - _shoulder_m("left", WORKING_LEAN_RAD)


def comfortable(robot: Pilot, side: str, tool: Floats) -> tuple[float, float]:
    """The lift and the lean that leave an arm room to move every way."""
    wrist_m, lean_rad, drop_m = _wrist_m(robot, tool), WORKING_LEAN_RAD, _WRIST_DROP_M
    if tool[2, 2] < -0.9:  # What is reached for from the side has a shelf over it.
        lean_rad = _lean_rad(side, wrist_m, lean_rad)
    if math.dist(wrist_m[:2], by_shoulder(side, (0, 0, 0), 0)[:2]) > _FAR_M:
        drop_m /= 2
    if robot.trembles and tool[2, 2] < -0.8:
        drop_m -= _DART_M
    lift_m = wrist_m[2] + drop_m - _SHOULDER_M[2] - bowed_m(lean_rad)[2]
    return float(np.clip(lift_m, 0, TOP_M)), lean_rad


def sufficient(robot: Pilot, side: str, tool: Floats) -> tuple[float, float]:
    """The lift and the lean as they are, or lower and farther if the arm would be too short."""
    wrist_m = _wrist_m(robot, tool)
    lean_rad = _lean_rad(side, wrist_m, robot.action[LEAN])
    at_m = _shoulder_m(side, lean_rad)
    drop_m = math.sqrt(max(_LONGEST_M**2 - math.dist(wrist_m[:2], at_m[:2]) ** 2, 0.01))
    drop_m -= _DART_M * robot.trembles
    return min(robot.action[LIFT], max(wrist_m[2] + drop_m - at_m[2], 0.0)), lean_rad


def _shoulder_m(side: str, lean_rad: float) -> Floats:
    ahead_m, up_m = BACK_M * math.sin(lean_rad), BACK_M * math.cos(lean_rad)
    return np.array([HIP_M[0] + ahead_m, 0.21 * LEFTWARD[side], HIP_M[1] + up_m])


def _wrist_m(robot: Pilot, tool: Floats) -> Floats:
    return (seen_from(robot.base_pose(), tool) @ shifted(z_m=-_WRIST_TO_TOOL_M))[:3, 3]


def _lean_rad(side: str, wrist_m: Floats, least_rad: float) -> float:
    """More than the least only for a thing that has strayed, and then with some to spare."""
    lean_rad = least_rad
    while lean_rad < _MOST_LEAN_RAD:
        if math.dist(wrist_m[:2], _shoulder_m(side, lean_rad)[:2]) < _LONGEST_M:
            break
        lean_rad += 0.1
    return lean_rad + 0.1 * (lean_rad > least_rad)
