"""Draws one tile: what each of its pixels sees, whether the light reaches that, and its colour."""

from collections.abc import Callable
from functools import partial

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from groundgym.renderers import culling, rays, shading
from groundgym.renderers.culling import Sides, ordered
from groundgym.renderers.rays import Vector
from groundgym.renderers.shading import Row
from groundgym.renderers.tables import BOX_WEIGHT, Frame, Solid, View
from groundgym.scenes.primitives import GROUND_ID, SKY_ID, Pattern

TILE_PX = 16
_LANES_PX = np.indices((TILE_PX, TILE_PX), np.float32).reshape(2, -1) + np.float32(0.5)
_SHADOW_BIAS_M = 1e-3
_NO_SOLID = -1
_FINISHES = [(patterned, metal) for metal in (False, True) for patterned in (False, True)]


def draw(frame: Frame, sides: Sides, corner_px: Array) -> tuple[Array, Array, Array]:
    """Packed colour, depth and instance id, for the tile whose top left is at `corner_px`.

    That is (x, y) from the image's centre.
    """
    slope = Row(frame.view).scalar(View.SLOPE_PER_PX)
    # With z = 1, distance along a ray is z-depth.
    ray = (corner_px[0] + _LANES_PX[1]) * slope, (corner_px[1] + _LANES_PX[0]) * slope, jnp.ones(())
    edges = [*(corner_px * slope), *(-(corner_px + TILE_PX) * slope)]
    depth_m, seen = _trace(frame, sides, ray, edges)
    lit = _light(frame, sides, ray, depth_m)
    color, instance = _paint(frame, ray, depth_m, seen, lit)
    return color, depth_m, instance


def _solid(frame: Frame, index: Array) -> Row:
    return Row(
        lax.dynamic_index_in_dim(frame.solids, index, 0, False, allow_negative_indices=False)
    )


def _bits(x: Array) -> Array:
    return lax.bitcast_convert_type(x, jnp.int32)


def _cross(
    solid: Row, path: Callable[[], tuple[Vector, Vector]], verdict: Callable[[Array, Array], Array]
) -> Array:
    """`verdict` on where a path enters and leaves a solid. Boxes are common, and much cheaper."""
    quadric = solid.vector(Solid.QUADRIC, 2)
    return lax.cond(
        quadric[0] == BOX_WEIGHT,
        lambda: verdict(*rays.box_span(*path())),
        lambda: verdict(*rays.span(quadric, *path())),
    )


def _trace(frame: Frame, sides: Sides, ray: Vector, edges: Vector) -> tuple[Array, Array]:
    """Each pixel's depth, and the row of the solid that it sees."""
    view = Row(frame.view)
    descent = -rays.dot(view.matrix(View.TO_WORLD)[2], ray)
    height_m = view.vector(View.EYE)[2]
    on_ground = (descent > 0) & ((view.scalar(View.GROUND) > 0) & (height_m > 0))
    edges = [ordered(edge) for edge in edges]

    def limits(state: tuple[Array, Array]) -> Vector:
        return [*edges, ~state[0].max()]  # The complement is `ordered(-depth)`.

    def entry(enter: Array, leave: Array) -> Array:
        return _bits(jnp.where((enter < leave) & (enter > 0), enter, jnp.inf))

    def keep_nearest(index: Array, state: tuple[Array, Array]) -> tuple[Array, Array]:
        solid, (depth, seen) = _solid(frame, index), state
        here = _cross(
            solid,
            lambda: (solid.vector(Solid.EYE), rays.apply(solid.matrix(Solid.TO_UNIT), ray)),
            entry,
        )
        # Rows only rise. A select would become a masked store, which is slow on some processors.
        return jnp.minimum(depth, here), jnp.maximum(seen, index | ~(here - depth) >> 31)

    # Positive floats sort as their bits do.
    depth = _bits(jnp.where(on_ground, height_m / descent, jnp.inf))
    state = depth, jnp.full_like(depth, _NO_SOLID)
    depth, seen = culling.for_each(sides.camera, sides.count, limits, keep_nearest, state)
    return lax.bitcast_convert_type(depth, jnp.float32), seen


def _light(frame: Frame, sides: Sides, ray: Vector, depth_m: Array) -> Array:
    """1 where the light reaches what a pixel sees, and else 0."""
    view = Row(frame.view)
    x_m, y_m, z_m = (depth_m * slope for slope in rays.apply(view.matrix(View.TO_LIGHT), ray))
    box = [
        ordered(jnp.where(depth_m < jnp.inf, side_m, jnp.inf)).min()
        for side_m in (x_m, y_m, -x_m, -y_m, z_m)
    ]

    def clear(enter: Array, leave: Array) -> Array:
        return jnp.where((enter < leave) & (leave > _SHADOW_BIAS_M), 0, 1)

    def occlude(index: Array, lit: Array) -> Array:
        solid = _solid(frame, index)

        def path() -> tuple[Vector, Vector]:
            direction = rays.apply(solid.matrix(Solid.TO_UNIT), ray)
            point = rays.along(solid.vector(Solid.EYE), direction, depth_m)
            return point, solid.vector(Solid.LIGHT)

        return lit & _cross(solid, path, clear)

    def limits(lit: Array) -> Vector:
        """Nothing can darken a tile that is all in shadow."""
        return [*box[:4], jnp.where(lit.max() > 0, box[4], np.iinfo(np.int32).max)]

    count = jnp.where(view.scalar(View.SHADOWS) > 0, sides.count, 0)
    lit = culling.for_each(sides.light, count, limits, occlude, jnp.ones(depth_m.shape, jnp.int32))
    return lit.astype(jnp.float32)


def _paint(
    frame: Frame, ray: Vector, depth_m: Array, seen: Array, lit: Array
) -> tuple[Array, Array]:
    """Packed colours and instance ids. Each solid in sight shades the tile, and keeps its part."""
    view = Row(frame.view)

    def shade(finish: tuple[bool, bool], solid: Array) -> Array:
        return shading.pack_rgb(shading.surface(Row(solid), view, ray, depth_m, lit, *finish))

    def add(state: tuple[Array, Array, Array]) -> tuple[Array, Array, Array]:
        index, color, instance = state
        solid = _solid(frame, index)
        patterned = solid.scalar(Solid.PATTERN) != int(Pattern.PLAIN)
        finish = patterned + 2 * solid.scalar(Solid.METAL).astype(jnp.int32)
        shaded = lax.switch(finish, [partial(shade, each) for each in _FINISHES], solid.values)
        # Rows only fall, and a mask made by shifting is not turned into a masked store.
        others = (seen - index) >> 31 | (index - seen) >> 31
        return (
            jnp.where(seen < index, seen, _NO_SOLID).max(),
            color & others | shaded & ~others,
            instance & others | solid.scalar(Solid.INSTANCE).astype(jnp.int32) & ~others,
        )

    color = lax.cond(
        seen.min() == _NO_SOLID,
        lambda: shading.pack_rgb(shading.backdrop(view, ray, depth_m, lit)),
        lambda: jnp.zeros_like(seen),
    )
    instance = jnp.where(depth_m < jnp.inf, jnp.int32(GROUND_ID), SKY_ID)
    return lax.while_loop(lambda state: state[0] >= 0, add, (seen.max(), color, instance))[1:]
