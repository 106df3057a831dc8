"""The robot's links and camera mounts, from which its kinematics and its MuJoCo model are built."""

import math
from collections.abc import Iterator
from typing import NamedTuple

from groundgym.scenes.primitives import Vec3
from groundgym.sim_bridge import robot

Quat = tuple[float, float, float, float]  # wxyz

SIDES = ("left", "right")
ARM_COLUMNS = {"left": robot.LEFT_ARM, "right": robot.RIGHT_ARM}
GRIPPER_COLUMN = {"left": robot.LEFT_GRIPPER, "right": robot.RIGHT_GRIPPER}
TOOL_OFFSET_M = 0.14308  # Along a hand's z, to its tool centre.

_S, _H = math.sqrt(0.5), 0.5
SAME: Quat = (1, 0, 0, 0)
Z_TO_UP: Quat = (_S, _S, 0, 0)
_Z_TO_LEFT: Quat = (_S, -_S, 0, 0)
_Z_TO_RIGHT: Quat = (0, 0, _S, -_S)


class Link(NamedTuple):
    """A frame in its parent's. An action's `column` turns it about its z, or slides the lift."""

    parent: str
    offset_m: Vec3
    quat: Quat
    mass_kg: float
    column: int | None = None


class CameraMount(NamedTuple):
    """A camera of the embedded backend, and its picture's axes, in a link's frame."""

    link: str
    offset_m: Vec3
    right: Vec3
    up: Vec3
    fov_y_deg: float = 70.0


_SHOULDERS: dict[str, tuple[Vec3, Quat]] = {
    "left": ((0, 0.025 + 0.1859, 0), _Z_TO_LEFT),
    "right": ((0, -0.025 - 0.188, 0), _Z_TO_RIGHT),
}
# Each link's length from the one before, its left and right turns, and its mass.
_ARM: tuple[tuple[float, Quat, Quat, float], ...] = (
    (0, SAME, SAME, 1.0),
    (0, (_H, -_H, -_H, _H), (_H, -_H, _H, -_H), 1.5),
    (0.305, (_H, _H, _H, -_H), (_H, _H, -_H, _H), 1.0),
    (0, _Z_TO_RIGHT, _Z_TO_RIGHT, 0.8),
    (0.1975, _Z_TO_RIGHT, _Z_TO_RIGHT, 0.6),
    (0, _Z_TO_LEFT, _Z_TO_LEFT, 0.5),
    (0.1805, Z_TO_UP, Z_TO_UP, 0.2),
)


def _arm(side: str) -> Iterator[tuple[str, Link]]:
    parent = f"{side}_shoulder"
    yield parent, Link("chest", *_SHOULDERS[side], 0.5)
    for n, (length_m, left, right, mass_kg) in enumerate(_ARM):
        name, quat = f"{side}_link{n + 1}", left if side == "left" else right
        yield name, Link(parent, (0, -length_m, 0), quat, mass_kg, ARM_COLUMNS[side].start + n)
        parent = name
    yield f"{side}_hand", Link(parent, (0, 0, 0), (_S, 0, 0, -_S), 0.5)


# Parents come first. The root, "base", is on the floor with x forward and z up.
LINKS = {
    "lift": Link("base", (0, 0, 0.6485), SAME, 6.0, robot.LIFT),
    "torso": Link("lift", (0.131, 0, 0), _Z_TO_LEFT, 10.0, robot.LEAN),
    "neck": Link("torso", (0, -0.441, 0), Z_TO_UP, 0.4, robot.HEAD_YAW),
    "head": Link("neck", (0.050238, 0, 0.060065), _Z_TO_LEFT, 1.0, robot.HEAD_PITCH),
    "chest": Link("torso", (0, -0.305, 0), Z_TO_UP, 2.0),
    **{name: link for side in SIDES for name, link in _arm(side)},
}
HIP_M = LINKS["torso"].offset_m[0], LINKS["lift"].offset_m[2]  # Ahead and up, with the lift down.
BACK_M = -LINKS["chest"].offset_m[1]  # From the hip to the shoulders.

_WRIST_UP = (math.cos(0.3), 0, math.sin(0.3))  # It dips toward the fingers.
CAMERA_MOUNTS = {
    "head": CameraMount("head", (0.095, -0.055, 0), right=(0, 0, -1), up=(0, -1, 0)),
    **{side: CameraMount(f"{side}_hand", (0.06, 0, 0.05), (0, 1, 0), _WRIST_UP) for side in SIDES},
}
