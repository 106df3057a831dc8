"""Rigid poses as 4x4 matrices."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from groundgym.scenes.primitives import Floats


def as_pose(position_m: ArrayLike, rotation: Floats) -> Floats:
    pose = np.eye(4)
    pose[:3, :3], pose[:3, 3] = rotation.reshape(3, 3), position_m
    return pose


def shifted(x_m: float = 0.0, y_m: float = 0.0, z_m: float = 0.0) -> Floats:
    return as_pose((x_m, y_m, z_m), np.eye(3))


def from_quaternion(position_m: ArrayLike, wxyz: Sequence[float]) -> Floats:
    w, x, y, z = wxyz
    rotation = [
        [w * w + x * x - y * y - z * z, 2 * (x * y - w * z), 2 * (x * z + w * y)],
        [2 * (x * y + w * z), w * w - x * x + y * y - z * z, 2 * (y * z - w * x)],
        [2 * (x * z - w * y), 2 * (y * z + w * x), w * w - x * x - y * y + z * z],
    ]
    return as_pose(position_m, np.array(rotation))


def turned(axis_angle_rad: ArrayLike) -> Floats:
    """A turn about the origin, by a rotation vector."""
    x, y, z = np.asarray(axis_angle_rad).tolist()
    angle_rad = math.hypot(x, y, z)
    axis = [part * (1 / (angle_rad or 1)) * math.sin(angle_rad / 2) for part in (x, y, z)]
    return from_quaternion((0, 0, 0), (math.cos(angle_rad / 2), *axis))


def turn_between(start: Floats, end: Floats) -> Floats:
    """The shortest rotation vector from one pose to another, in the frame they are given in.

    Batches of poses give a batch of vectors.
    """
    turn = end[..., :3, :3] @ start[..., :3, :3].swapaxes(-1, -2)
    vectors = [_rotation_vector(each) for each in turn.reshape(-1, 9).tolist()]
    return np.array(vectors).reshape(turn.shape[:-1])


def _rotation_vector(matrix: list[float]) -> list[float]:
    xx, xy, xz, yx, yy, yz, zx, zy, zz = matrix
    # Each row is a multiple of the quaternion, and the largest keeps its precision at any angle.
    rows = [
        (1 + xx + yy + zz, zy - yz, xz - zx, yx - xy),
        (zy - yz, 1 + xx - yy - zz, xy + yx, xz + zx),
        (xz - zx, xy + yx, 1 - xx + yy - zz, yz + zy),
        (yx - xy, xz + zx, yz + zy, 1 - xx - yy + zz),
    ]
    diagonal = rows[0][0], rows[1][1], rows[2][2], rows[3][3]
    w, x, y, z = rows[diagonal.index(max(diagonal))]
    sine = math.hypot(x, y, z)
    scale = sine and math.remainder(2 * math.atan2(sine, w), math.tau) / sine
    return [x * scale, y * scale, z * scale]


def between(start: Floats, end: Floats, share: float) -> Floats:
    """The pose that is `share` of the way along a straight line and a steady turn."""
    pose = turned(share * turn_between(start, end)) @ start
    pose[:3, 3] = start[:3, 3] + share * (end[:3, 3] - start[:3, 3])
    return pose


def seen_from(frame: Floats, pose: Floats) -> Floats:
    """A pose in another pose's coordinates."""
    rotation = frame[:3, :3].T
    return as_pose(-rotation @ frame[:3, 3], rotation) @ pose


def yaw_rad(pose: Floats) -> float:
    """The heading of a pose's x axis."""
    return math.atan2(pose[1, 0], pose[0, 0])


def upright(position_m: ArrayLike, heading_rad: float) -> Floats:
    return as_pose(position_m, turned((0, 0, heading_rad))[:3, :3])


def pose_to_vector(pose: ArrayLike) -> Floats:
    """A 4x4 pose as nine numbers: its position, its x axis and its z axis.

    Unlike angles or a quaternion, these never jump as a hand turns.
    """
    return np.asarray(pose, np.float64)[:3, [3, 0, 2]].T.ravel()


def vector_to_pose(vector: ArrayLike) -> Floats:
    """The 4x4 pose of nine such numbers. The z axis is scaled to length 1, and x squared to it."""
    position_m, x, z = np.asarray(vector, np.float64).reshape(3, 3)
    y = np.cross(z, x)
    if not (length := math.hypot(*y)) > 1e-9:
        raise ValueError("a pose's x and z axes must be neither zero nor parallel")
    y, z = y / length, z / math.hypot(*z)
    return as_pose(position_m, np.column_stack([np.cross(y, z), y, z]))
