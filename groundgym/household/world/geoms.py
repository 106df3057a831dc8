"""Catalogue parts as MuJoCo geoms, and those geoms as primitives for the ray tracer."""

from collections.abc import Iterable
from dataclasses import replace
from enum import IntFlag

import mujoco
import numpy as np

from groundgym.renderers.tables import without_capsules
from groundgym.scenes.primitives import Floats, Part, Primitives, Shape, Vec3

SOLID_ONLY = np.array([1, 0, 0, 0, 0, 0], dtype=np.uint8)  # A mask of geom groups, for rays.


class Group(IntFlag):
    """Collision groups. Two geoms collide when their groups differ, or when both are MOVING."""

    TRIM = 0  # Drawn, but touches nothing.
    FIXED = 1
    MOVING = 2
    TRUNK = 4
    LEFT_ARM = 8
    RIGHT_ARM = 16


def quaternion(rpy_rad: Vec3) -> Floats:
    """The wxyz quaternion for turns about the fixed x, y and z axes."""
    quat = np.empty(4)
    mujoco.mju_euler2Quat(quat, np.array(rpy_rad, dtype=np.float64), "XYZ")
    return quat


def _type_and_size(part: Part) -> tuple[mujoco.mjtGeom, Vec3]:
    x, y, z = part.half_size_m
    if part.shape == Shape.BOX:
        return mujoco.mjtGeom.mjGEOM_BOX, (x, y, z)
    if part.shape == Shape.CYLINDER:
        return mujoco.mjtGeom.mjGEOM_CYLINDER, (min(x, y), z, 0)
    if part.shape == Shape.CAPSULE and z > x:
        return mujoco.mjtGeom.mjGEOM_CAPSULE, (x, z - x, 0)
    if x == y == z:
        return mujoco.mjtGeom.mjGEOM_SPHERE, (x, 0, 0)
    return mujoco.mjtGeom.mjGEOM_ELLIPSOID, (x, y, z)


def _shadow_shows(part: Part, group: Group) -> bool:
    """A shadow costs as much as a solid, and that of a panel or of small trim is hardly seen."""
    return min(part.half_size_m) >= {Group.TRIM: 0.02, Group.FIXED: 0.008}.get(group, 0.0)


class Geoms:
    """Adds parts to a model, and remembers how each one looks."""

    def __init__(self) -> None:
        self._geoms: list[mujoco.MjsGeom] = []
        self._parts: list[Part] = []
        self._casts_shadow: list[bool] = []

    def add(
        self,
        body: mujoco.MjsBody,
        parts: Iterable[Part],
        group: Group,
        *,
        casts_shadow: bool = True,
    ) -> list[mujoco.MjsGeom]:
        """Give `body` one geom for each part."""
        collides_with = ~group | (group & Group.MOVING) if group else group
        start = len(self._geoms)
        for part in parts:
            kind, size = _type_and_size(part)
            geom = body.add_geom(
                type=kind,
                size=size,
                pos=part.center_m,
                quat=quaternion(part.rpy_rad),
                rgba=(*part.surface.color, 1),
                contype=int(group),
                conaffinity=int(collides_with),
                group=0 if group else 1,
                density=0,
            )
            self._geoms.append(geom)
            self._parts.append(part)
            self._casts_shadow.append(casts_shadow and _shadow_shows(part, group))
        return self._geoms[start:]

    def appearance(self) -> Primitives:
        """The parts in their geoms' frames, whose ids are the `instance`s, once compiled."""
        in_geom_frames = replace(
            Primitives.from_parts(self._parts, instance=[geom.id for geom in self._geoms]),
            center_m=np.zeros((len(self._parts), 3)),
            rotation=np.tile(np.eye(3), (len(self._parts), 1, 1)),
            casts_shadow=np.array(self._casts_shadow),
        )
        return without_capsules(in_geom_frames)
