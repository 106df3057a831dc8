"""Forward and inverse kinematics of the arms."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from groundgym._checks import check_choice
from groundgym.robot.arm import METRES_PER_RAD, Arm
from groundgym.robot.links import ARM_COLUMNS, SIDES
from groundgym.robot.poses import turn_between
from groundgym.scenes.primitives import Floats

_REACHED_M, _REACHED_RAD = 1e-3, 1e-3
_RESTARTS = 8


class Reach(NamedTuple):
    """Joints, and how far they leave the hand from its goal."""

    joints: Floats
    residual_m: float
    residual_rad: float

    @property
    def reached(self) -> bool:
        """Whether the hand is within 1 mm and 1 mrad of the goal."""
        return self.residual_m <= _REACHED_M and self.residual_rad <= _REACHED_RAD


class Kinematics:
    """Where the hands are for given joints, and the joints that put a hand somewhere.

    `joints` is an action row (22 numbers), its first 20, an observation's `agent_pos` (23), or all
    34 observed joints. A pose is a 4x4 matrix in the base's frame: metres from the floor under it,
    x forward, y left and z up. A hand's pose is that of its tool centre, with z out of the fingers
    and y along the jaws' travel.
    """

    def __init__(self) -> None:
        self.arms = {side: Arm(side) for side in SIDES}  # The experts also take their small steps.

    def forward(self, joints: ArrayLike, side: str) -> Floats:
        """The pose of the "left" or the "right" hand."""
        return self.arms[check_choice("side", side, SIDES)].pose(_joints(joints))

    def inverse(self, joints: ArrayLike, side: str, goal: ArrayLike) -> Reach:
        """A copy of `joints` in which one arm's seven put its hand at `goal`, within their limits.

        The search starts from `joints`, so a nearby goal changes them little. If that fails it
        starts again from other postures, and returns the nearest miss. Collisions are ignored.
        """
        arm, pose = self.arms[check_choice("side", side, SIDES)], _pose(goal)
        misses, rng = [], np.random.default_rng(0)
        for attempt in range(1 + _RESTARTS):
            found = _joints(joints)
            if attempt == 1:
                arm.reach_from_rest(found, pose)
            elif attempt:
                found[ARM_COLUMNS[side]] = rng.uniform(-2, 2, size=7)
            arm.descend(found, pose)
            hand = arm.pose(found)
            residual_m = math.dist(hand[:3, 3], pose[:3, 3])
            reach = Reach(found, residual_m, math.hypot(*turn_between(hand, pose)))
            if reach.reached:
                return reach
            misses.append(reach)
        return min(misses, key=lambda miss: miss.residual_m + METRES_PER_RAD * miss.residual_rad)


def _numbers(name: str, values: ArrayLike, wanted: str, *shapes: tuple[int, ...]) -> Floats:
    try:
        array = np.array(values, dtype=np.float64)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be {wanted}, not a {type(values).__name__}") from None
    if array.shape not in shapes:
        raise ValueError(f"{name} must be {wanted}, not of shape {array.shape}")
    if not np.isfinite(array).all():
        raise ValueError(f"{name} must be finite")
    return array


def _joints(joints: ArrayLike) -> Floats:
    return _numbers("joints", joints, "20, 22, 23 or 34 numbers", (20,), (22,), (23,), (34,))


def _pose(goal: ArrayLike) -> Floats:
    pose = _numbers("goal", goal, "a 4x4 matrix of numbers", (4, 4))
    rotation = pose[:3, :3]
    square = np.allclose(rotation @ rotation.T, np.eye(3), atol=2e-3)
    if not (square and np.linalg.det(rotation) > 0 and np.allclose(pose[3], (0, 0, 0, 1))):
        raise ValueError("goal must be a rigid pose: a rotation and a position over (0, 0, 0, 1)")
    return pose
