"""Rows that take a hand along a line, joints to their targets, or the base over a distance."""

import math
from typing import NamedTuple

import numpy as np

from groundgym.robot.arm import Arm
from groundgym.robot.poses import between, turn_between, turned
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.robot import BASE_MAX_CHANGE_PER_ROW, CONTROL_HZ, MAX_CHUNK_ROWS

HAND_M_S, HAND_RAD_S = 0.15, 0.9  # The means over a move, which eases in and out.
_BRIEFEST_S = 0.5
_JOINT_RAD_PER_ROW = 0.06  # Servos that are asked for more lag, and bend the line.
_ON_LINE_M, _ON_LINE_RAD = 0.003, 0.03
_ROUNDS = 12  # Of the search for each point of a line.
_FINGERS_FORWARD = turned((0, -math.pi / 2, 0)) @ turned((math.pi, 0, 0))


class Line(NamedTuple):
    rows: Floats  # (n, 22)
    share: float  # How much of the way they go: 1, unless the arm cannot follow the rest.


def miss(pose: Floats, goal: Floats) -> tuple[float, float]:
    """The metres and the radians between two poses."""
    return math.dist(pose[:3, 3], goal[:3, 3]), math.hypot(*turn_between(pose, goal))


def rotation_of(yaw_rad: float, pitch_rad: float, roll_rad: float) -> Floats:
    """The benchmark's angles as a 4x4 turn: Rz(yaw) Ry(-pitch) Rx(roll)."""
    return turned((0, 0, yaw_rad)) @ turned((0, -pitch_rad, 0)) @ turned((roll_rad, 0, 0))


def angles_of(pose: Floats, initial: Floats) -> tuple[float, float, float]:
    """The yaw, pitch and roll that turn a hand from `initial` to `pose`."""
    turn = pose[:3, :3] @ initial[:3, :3].T
    level = math.hypot(turn[0, 0], turn[1, 0])
    pitch_rad = math.atan2(turn[2, 0], level)
    if level < 1e-9:  # Yaw and roll are then about one axis.
        return math.atan2(-turn[0, 1], turn[1, 1]), pitch_rad, 0.0
    return math.atan2(turn[1, 0], turn[0, 0]), pitch_rad, math.atan2(turn[2, 1], turn[2, 2])


def pointing(heading_rad: float, dip_rad: float, spin_rad: float = 0.0) -> Floats:
    """A hand whose fingers point left of ahead and below level. With no spin about them, which
    is clockwise from behind, its jaws are level and its camera is on top."""
    return rotation_of(heading_rad, -dip_rad, spin_rad) @ _FINGERS_FORWARD


def ramp(row: Floats, goal: Floats, seconds: float) -> Floats:
    """Rows that ease from one to another."""
    return row + _eased(seconds)[:, None] * (goal - row)


def line(arm: Arm, row: Floats, goal: Floats) -> Line:
    """Rows after `row` that take a hand straight to a pose, and turn it the shorter way."""
    start, joints, rows = arm.pose(row), row.copy(), [row]
    distance_m, angle_rad = miss(start, goal)
    done = 0.0
    for share in _eased(max(distance_m / HAND_M_S, angle_rad / HAND_RAD_S, _BRIEFEST_S)).tolist():
        if not _settle(arm, joints, between(start, goal, share)):
            break
        count = math.ceil(np.abs(joints - rows[-1]).max() / _JOINT_RAD_PER_ROW) or 1
        rows += list(np.linspace(rows[-1], joints, count + 1)[1:])
        done = share
    return Line(np.array(rows)[1:], done)


def swing(arm: Arm, row: Floats, goal: Floats) -> Floats | None:
    """Rows that take a hand along a curve to a pose in reach, and leave no joint wound up."""
    end = row.copy()
    arm.reach_from_rest(end, goal)
    if not _settle(arm, end, goal):
        return None
    seconds = math.pi / 2 * np.abs(end - row).max() / (_JOINT_RAD_PER_ROW * CONTROL_HZ)
    return ramp(row, end, seconds)


def base_speeds(axis: int, amount: float, top_speed: float) -> Floats | None:
    """The speeds that drive (axis 0) or turn (1) by `amount`, from rest to rest, if they fit in
    one chunk."""
    for count in range(1, MAX_CHUNK_ROWS):
        rising = np.arange(1, count + 1) * BASE_MAX_CHANGE_PER_ROW[axis]
        speeds = np.minimum(np.minimum(rising, rising[::-1]), top_speed)
        if speeds.sum() >= abs(amount) * CONTROL_HZ:
            return np.append(speeds * (amount * CONTROL_HZ / speeds.sum()), 0.0)
    return None


def braking(speeds: Floats) -> Floats:
    """The (n, 2) speeds that bring the base to rest soonest. There are none if it is at rest."""
    count = math.ceil((np.abs(speeds) / BASE_MAX_CHANGE_PER_ROW).max())
    return np.linspace(speeds, np.zeros(2), count + 1)[1:]


def _settle(arm: Arm, joints: Floats, goal: Floats) -> bool:
    for _ in range(_ROUNDS):
        arm.track(joints, goal)
        off_m, off_rad = miss(arm.pose(joints), goal)
        if off_m <= _ON_LINE_M and off_rad <= _ON_LINE_RAD:
            return True
    return False


def _eased(seconds: float) -> Floats:
    count = max(1, round(seconds * CONTROL_HZ))
    return 0.5 - 0.5 * np.cos(np.pi * np.arange(1, count + 1) / count)
