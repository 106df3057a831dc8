"""Conditions on a cloth, measured from its vertices."""

import numpy as np
from numpy.typing import NDArray

from groundgym.household.world.cloth.flex import TRIANGLES
from groundgym.household.world.cloth.sheet import Sheet
from groundgym.household.world.simulation import Box, World
from groundgym.rewards.ladder import Predicate
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.robot import CONTROL_HZ

_FLOOR_M = 0.02
LIFT_M = 0.10
_STEADY_M = 0.003
_FOLDED_HEIGHT_M = 0.04
_FOLDED_LEVEL_SHARE = 0.9  # Of its area, as seen from above with every layer counted.
_FOLDED_OVER_SHARE = 0.3
_FOLDED_OUTLINE_SHARE = 0.7
_GRID = (np.indices((16, 16)).reshape(2, -1).T + 0.5) / 8 - 1  # Over a square from -1 to 1.


def touched(world: World, sheet: Sheet) -> Predicate:
    """A finger is in contact with it, or holds it."""
    cloth, fingers = world[sheet.name], {tip.body for tip in world.fingertips}
    return lambda: bool(sheet.pinched) or not fingers.isdisjoint(world.touching(cloth))


def lifted(sheet: Sheet, table: Box) -> Predicate:
    """A pinched point is 10 cm above the table."""
    height_m = table.center_m[2] + table.half_size_m[2] + LIFT_M
    return lambda: any(sheet.vertices_m[vertex, 2] > height_m for vertex in sheet.pinched.values())


def on_floor(sheet: Sheet) -> Predicate:
    """Any of it is on the floor."""
    return lambda: bool(sheet.vertices_m[:, 2].min() < _FLOOR_M)


def lying_on(world: World, sheet: Sheet, *supports: str) -> Predicate:
    """It touches one of the supports, and no hand pinches it."""
    cloth, bodies = world[sheet.name], {world[support].body for support in supports}
    return lambda: not sheet.pinched and not bodies.isdisjoint(world.touching(cloth))


def untouched(world: World, sheet: Sheet) -> Predicate:
    """No part of the robot is in contact with it."""
    cloth = world[sheet.name]
    return lambda: world.touching(cloth).isdisjoint(world.robot_bodies)


def inside(sheet: Sheet, zone: Box) -> Predicate:
    """All of it is in the zone."""
    return lambda: bool(_in_zone(sheet, zone).all())


def outside(sheet: Sheet, zone: Box) -> Predicate:
    """None of it is in the zone."""
    return lambda: not _in_zone(sheet, zone).any()


def covers(sheet: Sheet, zone: Box, *, share: float) -> Predicate:
    """So much of the zone's floor is under cloth that is no higher than the zone."""
    points_m = _GRID * zone.half_size_m[:2]

    def holds() -> bool:
        corners_m = zone.to_local(sheet.vertices_m)[TRIANGLES]
        low = (np.abs(corners_m[..., 2]) <= zone.half_size_m[2]).all(axis=1)
        return bool(_under(corners_m[low, :, :2], points_m).mean() >= share)

    return holds


def folded(sheet: Sheet) -> Predicate:
    """It lies in level layers, with 30% or more turned over onto the rest. A heap does not."""
    area_m2 = np.linalg.norm(_area_vectors_m2(sheet.vertices_m), axis=1).sum()

    def holds() -> bool:
        vertices_m = sheet.vertices_m
        low_m, high_m = vertices_m.min(axis=0), vertices_m.max(axis=0)
        if high_m[2] - low_m[2] > _FOLDED_HEIGHT_M:
            return False
        shares = _area_vectors_m2(vertices_m)[:, 2] / area_m2
        face_up, face_down = shares[shares > 0].sum(), -shares[shares < 0].sum()
        if min(face_up, face_down) < _FOLDED_OVER_SHARE:
            return False
        middle_m, half_m = (high_m + low_m)[:2] / 2, (high_m - low_m)[:2] / 2
        under = _under(vertices_m[TRIANGLES, :2], middle_m + _GRID * half_m)
        outline = under.mean() * 4 * half_m.prod() / area_m2
        return bool(face_up + face_down >= _FOLDED_LEVEL_SHARE and outline <= _FOLDED_OUTLINE_SHARE)

    return holds


def steady(world: World, sheet: Sheet, *conditions: Predicate, seconds: float) -> Predicate:
    """The conditions have all held for `seconds`, while no vertex moved over 3 mm on any axis."""
    rows = round(seconds * CONTROL_HZ)
    first_row, next_row, start_m = 0, -1, sheet.vertices_m.copy()

    def holds() -> bool:
        nonlocal first_row, next_row, start_m
        if not all(condition() for condition in conditions):
            return False
        if world.rows != next_row or np.abs(sheet.vertices_m - start_m).max() > _STEADY_M:
            first_row, start_m = world.rows, sheet.vertices_m.copy()
        next_row = world.rows + 1
        return world.rows - first_row >= rows

    return holds


def _in_zone(sheet: Sheet, zone: Box) -> NDArray[np.bool_]:
    return np.all(np.abs(zone.to_local(sheet.vertices_m)) <= zone.half_size_m, axis=1)


def _area_vectors_m2(vertices_m: Floats) -> Floats:
    a, b, c = vertices_m[TRIANGLES.T]
    return np.cross(b - a, c - a) / 2


def _under(corners_m: Floats, points_m: Floats) -> NDArray[np.bool_]:
    """Which points (P, 2) are in any of the triangles (T, 3, 2), whichever way up those are."""
    normals_m = (corners_m[:, [1, 2, 0]] - corners_m)[..., ::-1] * (1, -1)
    sides = normals_m @ points_m.T > (normals_m * corners_m).sum(axis=2, keepdims=True)
    return (sides.all(axis=1) | ~sides.any(axis=1)).any(axis=0)
