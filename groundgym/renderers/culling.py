"""Finds the solids that can matter to a tile. Every test errs toward keeping one.

A solid is summed up in five sides, and a tile in five limits. The solid can matter only if each
side exceeds its limit.
"""

import itertools
from collections.abc import Callable
from functools import partial, reduce
from typing import NamedTuple, TypeVar

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from groundgym.renderers import rays
from groundgym.renderers.rays import Matrix, Vector, larger
from groundgym.renderers.shading import Row
from groundgym.renderers.tables import Box, Frame, View

_LANES = 32  # Solids tested at a time. An accelerator takes the whole table.
_SLACK_M = 1e-4  # Covers float32 rounding in the bounds.
_NEAR_M = 1e-4
_CORNERS = list(itertools.product((-1, 1), repeat=3))
# A cube's twelve edges, each both ways, as (start or end, axis, edge, 1).
_EDGES = np.array(
    [(a, b) for a, b in itertools.product(_CORNERS, repeat=2) if np.dot(a, b) == 1], np.float32
).transpose(1, 2, 0)[..., None]

T = TypeVar("T")


class Sides(NamedTuple):
    count: Array  # type: ignore[assignment]
    # Both are (5, capacity), with _LANES spare columns unless they are tested at once.
    camera: Array  # Greatest x / z and y / z, then the least negated, then the least z negated
    light: Array  # Greatest x and y, then the least negated, then the greatest z
    at_once: bool


def ordered(x: Array) -> Array:
    """Integers that sort as these floats do. XLA vectorises reductions of integers only."""
    bits = lax.bitcast_convert_type(x, jnp.int32)
    return bits ^ (bits >> 31 & 0x7FFFFFFF)


def _extent(along: Vector, axes: Matrix, center: Vector, is_ellipsoid: Array) -> Vector:
    """How far solids reach along a direction, and against it."""
    parts = rays.apply(axes, along)
    box_m = abs(parts[0]) + abs(parts[1]) + abs(parts[2])
    reach_m = jnp.where(is_ellipsoid, jnp.sqrt(rays.dot(parts, parts)), box_m) + _SLACK_M
    return reach_m + rays.dot(along, center), reach_m - rays.dot(along, center)


def _slopes(axis: int, axes: Matrix, center: Vector, is_ellipsoid: Array) -> Vector:
    """The greatest slope at which the camera sees solids, and the least negated."""
    across, ahead = (rays.transposed(axes)[index] for index in (axis, 2))
    x_m, end_x_m = (center[axis] + rays.dot(signs, across) for signs in map(list, _EDGES))
    z_m, end_z_m = (center[2] + rays.dot(signs, ahead) for signs in map(list, _EDGES))
    # A corner behind the camera slides along each of its edges until it is in front.
    slide = jnp.where(z_m < _NEAR_M, (_NEAR_M - z_m) / (end_z_m - z_m), 0)
    slope = (x_m + slide * (end_x_m - x_m)) / larger(z_m, _NEAR_M)
    in_front = larger(z_m, end_z_m) > _NEAR_M

    # An ellipsoid's tangents solve a quadratic, written about its centre's slope for precision.
    middle = center[axis] / center[2]
    skew = rays.along(across, ahead, -middle)
    a, b = center[2] ** 2 - rays.dot(ahead, ahead), rays.dot(skew, ahead)
    root = jnp.sqrt(b * b + a * rays.dot(skew, skew))
    has_tangents = is_ellipsoid & (center[2] > 0) & (a > 0.01 * center[2] ** 2)
    return [
        jnp.where(
            has_tangents,
            ordered(sign * middle + (root - sign * b) / a),
            ordered(jnp.where(in_front, sign * slope, -jnp.inf)).max(axis=0),
        )
        for sign in (1, -1)
    ]


def _sides_of(view: Row, box: Row, light_radius_rad: Array | None) -> tuple[Array, Array]:
    solids = box.matrix(Box.AXES), box.vector(Box.CENTER), box.scalar(Box.IS_ELLIPSOID) > 0
    x, y = (_slopes(axis, *solids) for axis in (0, 1))
    z = _extent(list(jnp.array([0.0, 0.0, 1.0])), *solids)
    camera = jnp.stack([x[0], y[0], x[1], y[1], ordered(z[1])])
    x, y, z = (_extent(axis, *solids) for axis in view.matrix(View.TO_LIGHT))
    top_m = jnp.where(box.scalar(Box.CASTS_SHADOW) > 0, z[0], -jnp.inf)
    reaches_m = [x[0], y[0], x[1], y[1]]
    if light_radius_rad is not None:  # By as much as it does on the floor.
        up = view.matrix(View.TO_WORLD)[2]
        height_m = larger(_extent(up, *solids)[0] + view.vector(View.EYE)[2], 0)
        climb = larger(rays.dot(up, view.matrix(View.TO_LIGHT)[2]), 0.2)
        reaches_m = [reach + light_radius_rad * height_m / climb for reach in reaches_m]
    return camera, ordered(jnp.stack([*reaches_m, top_m]))


def sides(frame: Frame, light_radius_rad: Array | None, *, at_once: bool) -> Sides:
    """Every solid's sides, as `ordered` integers. A wide light widens their shadows."""
    view = Row(frame.view)
    count = view.scalar(View.SOLIDS).astype(jnp.int32)
    if at_once:
        return Sides(count, *_sides_of(view, Row(frame.boxes), light_radius_rad), at_once)

    def fill(block: Array, tables: tuple[Array, Array]) -> tuple[Array, Array]:
        box = Row(lax.dynamic_slice_in_dim(frame.boxes, block * _LANES, _LANES, axis=1))
        camera, light = _sides_of(view, box, light_radius_rad)
        return (
            lax.dynamic_update_slice_in_dim(tables[0], camera, block * _LANES, axis=1),
            lax.dynamic_update_slice_in_dim(tables[1], light, block * _LANES, axis=1),
        )

    empty = jnp.zeros((5, frame.boxes.shape[1] + _LANES), jnp.int32)
    camera, light = lax.fori_loop(0, (count + _LANES - 1) // _LANES, fill, (empty, empty))
    return Sides(count, camera, light, at_once)


def _seek_in_turn(sides: Array, count: Array, start: Array, bounds: Vector) -> Array:
    """The first solid from `start` on that passes, or `count` or more."""

    def advance(at: tuple[Array, Array]) -> tuple[Array, Array]:
        rows = (
            lax.dynamic_slice(sides, (side, at[0]), (1, _LANES), allow_negative_indices=False)
            for side in range(5)
        )
        passes = reduce(jnp.logical_and, map(jnp.greater, rows, bounds))[0]
        skipped = jnp.where(passes, jnp.arange(_LANES), _LANES).min()
        return at[0] + skipped, skipped

    def unfound(at: tuple[Array, Array]) -> Array:
        return (at[1] == _LANES) & (at[0] < count)

    return lax.while_loop(unfound, advance, (start, jnp.int32(_LANES)))[0]


def _seek_at_once(sides: Array, count: Array, start: Array, bounds: Vector) -> Array:
    """The same without a loop, each turn of which would have a GPU wait for the host."""
    rows = jnp.arange(sides.shape[1])
    passes = reduce(jnp.logical_and, map(jnp.greater, sides, bounds), rows >= start)
    return jnp.where(passes, rows, count).min()


def for_each(
    sides: Array,
    count: Array,
    limits: Callable[[T], Vector],
    step: Callable[[Array, T], T],
    state: T,
    *,
    at_once: bool,
) -> T:
    """Run `step` for each solid, in order, that passes the limits of the state at that point."""
    seek = partial(_seek_at_once if at_once else _seek_in_turn, sides, count)

    def visit(at: tuple[Array, T]) -> tuple[Array, T]:
        state = step(*at)
        return seek(at[0] + 1, limits(state)), state

    first = seek(jnp.int32(0), limits(state))
    return lax.while_loop(lambda at: at[0] < count, visit, (first, state))[1]
