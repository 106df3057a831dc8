"""Rigid poses as 4x4 matrices."""

import math

import mujoco
import numpy as np
from numpy.typing import ArrayLike

from groundgym.scenes.primitives import Floats


def as_pose(position_m: ArrayLike, rotation: Floats) -> Floats:
    pose = np.eye(4)
    pose[:3, :3], pose[:3, 3] = rotation.reshape(3, 3), position_m
    return pose


def shifted(x_m: float = 0.0, y_m: float = 0.0, z_m: float = 0.0) -> Floats:
    return as_pose((x_m, y_m, z_m), np.eye(3))


def turned(axis_angle_rad: ArrayLike) -> Floats:
    """A turn about the origin, by a rotation vector."""
    quat, rotation = np.array([1.0, 0.0, 0.0, 0.0]), np.empty(9)
    mujoco.mju_quatIntegrate(quat, np.asarray(axis_angle_rad, dtype=np.float64), 1.0)
    mujoco.mju_quat2Mat(rotation, quat)
    return as_pose((0, 0, 0), rotation)


def turn_between(start: Floats, end: Floats) -> Floats:
    """The shortest rotation vector from one pose to another, in the frame they are given in."""
    quat, axis_angle_rad = np.empty(4), np.empty(3)
    mujoco.mju_mat2Quat(quat, (end[:3, :3] @ start[:3, :3].T).ravel())
    mujoco.mju_quat2Vel(axis_angle_rad, quat, 1.0)
    return axis_angle_rad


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
