"""Draws one tile: what each of its pixels sees, whether the light reaches that, and its colour."""

from collections.abc import Callable
from functools import partial

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from groundgym.renderers import culling, rays, shading
from groundgym.renderers.culling import Sides, ordered
from groundgym.renderers.rays import Vector, smaller
from groundgym.renderers.shading import Finish, Row
from groundgym.renderers.tables import BOX_WEIGHT, Frame, Solid, Table, View
from groundgym.scenes.primitives import GROUND_ID, SKY_ID, Pattern

TILE_PX = 16
LANES_PX = np.indices((TILE_PX, TILE_PX), np.float32).reshape(2, -1) + np.float32(0.5)
_SHADOW_BIAS_M = 1e-3
NO_SOLID = -1
FINISHES = [Finish(patterned, metal) for metal in (False, True) for patterned in (False, True)]

Layers = tuple[Array, ...]  # Of int32, a value for each pixel.


def draw(frame: Frame, sides: Sides, corner_px: Array) -> tuple[Array, Array, Array]:
    """Packed colour, depth and instance id, for the tile whose top left is at `corner_px`.

    That is (x, y) from the image's centre.
    """
    ray, edges = camera_rays(frame, corner_px)
    depth_m, seen = trace(frame, sides, ray, edges)
    lit = light(
        frame, sides, ray, edges, depth_m, lambda _, solid: (solid.vector(Solid.LIGHT), False)
    )
    instance, color = _paint(frame, ray, depth_m, seen, lit.astype(jnp.float32))
    return color, depth_m, instance


def camera_rays(
    frame: Frame, corner_px: Array, lanes_px: Table = LANES_PX
) -> tuple[Vector, Vector]:
    """The ray through each (y, x) in the tile, and the tile's limits for culling."""
    slope = Row(frame.view).scalar(View.SLOPE_PER_PX)
    # With z = 1, distance along a ray is z-depth.
    ray = (corner_px[0] + lanes_px[1]) * slope, (corner_px[1] + lanes_px[0]) * slope, jnp.ones(())
    return ray, [*(corner_px * slope), *(-(corner_px + TILE_PX) * slope)]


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


def trace(frame: Frame, sides: Sides, ray: Vector, edges: Vector) -> tuple[Array, Array]:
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
    state = depth, jnp.full_like(depth, NO_SOLID)
    depth, seen = culling.for_each(
        sides.camera, sides.count, limits, keep_nearest, state, at_once=sides.at_once
    )
    return lax.bitcast_convert_type(depth, jnp.float32), seen


def _box_in_the_light(view: Row, edges: Vector, depth_m: Array) -> Vector:
    """The limits, in the light's frame, of the tile's frustum between the depths that it sees.

    Those of the pixels themselves are tighter, but cost more than they save.
    """
    near_m, far_m = (
        lax.bitcast_convert_type(bits, jnp.float32)
        for bits in (_bits(depth_m).min(), _bits(jnp.where(depth_m < jnp.inf, depth_m, 0)).max())
    )
    left, top, right, bottom = edges[0], edges[1], -edges[2], -edges[3]

    def least(axis: Vector) -> Array:
        x, y, z = axis
        slope = smaller(x * left, x * right) + smaller(y * top, y * bottom) + z
        return ordered(jnp.where(near_m < jnp.inf, smaller(slope * near_m, slope * far_m), jnp.inf))

    across, up, ahead = view.matrix(View.TO_LIGHT)
    return list(map(least, (across, up, [-c for c in across], [-c for c in up], ahead)))


def light(
    frame: Frame,
    sides: Sides,
    ray: Vector,
    edges: Vector,
    depth_m: Array,
    aim: Callable[[Array, Row], tuple[Vector, Array | bool]],
) -> Array:
    """1 where the light reaches what a pixel sees, and else 0.

    `aim` gives the way to the light in a solid's unit frame, and the pixels that it cannot shade.
    """
    view = Row(frame.view)
    box = _box_in_the_light(view, edges, depth_m)

    def occlude(index: Array, lit: Array) -> Array:
        solid = _solid(frame, index)

        def path() -> tuple[Vector, Vector]:
            direction = rays.apply(solid.matrix(Solid.TO_UNIT), ray)
            point = rays.along(solid.vector(Solid.EYE), direction, depth_m)
            return point, aim(index, solid)[0]

        def clear(enter: Array, leave: Array) -> Array:
            is_blocked = (enter < leave) & (leave > _SHADOW_BIAS_M)
            return jnp.where(is_blocked, aim(index, solid)[1], True).astype(jnp.int32)

        return lit & _cross(solid, path, clear)

    def limits(lit: Array) -> Vector:
        """Nothing can darken a tile that is all in shadow."""
        return [*box[:4], jnp.where(lit.max() > 0, box[4], np.iinfo(np.int32).max)]

    count = jnp.where(view.scalar(View.SHADOWS) > 0, sides.count, 0)
    lit = jnp.ones(depth_m.shape, jnp.int32)
    return culling.for_each(sides.light, count, limits, occlude, lit, at_once=sides.at_once)


def finish_of(solid: Row) -> Array:
    """Its index in FINISHES."""
    patterned = solid.scalar(Solid.PATTERN) != int(Pattern.PLAIN)
    return patterned + 2 * solid.scalar(Solid.METAL).astype(jnp.int32)


def paint_solids(
    frame: Frame, depth_m: Array, seen: Array, paint: Callable[[Row], Layers], backdrop: Layers
) -> Layers:
    """Instance ids, then the layers. Each solid in sight paints the tile, and keeps its part."""

    def add(state: Layers) -> Layers:
        index, *layers = state
        solid = _solid(frame, index)
        own = solid.scalar(Solid.INSTANCE).astype(jnp.int32), *paint(solid)
        # Rows only fall, and a mask made by shifting is not turned into a masked store.
        others = (seen - index) >> 31 | (index - seen) >> 31
        return (
            jnp.where(seen < index, seen, NO_SOLID).max(),
            *(old & others | new & ~others for old, new in zip(layers, own, strict=True)),
        )

    instance = jnp.where(depth_m < jnp.inf, jnp.int32(GROUND_ID), SKY_ID)
    return lax.while_loop(lambda state: state[0] >= 0, add, (seen.max(), instance, *backdrop))[1:]


def _paint(frame: Frame, ray: Vector, depth_m: Array, seen: Array, lit: Array) -> Layers:
    """Instance ids and packed colours."""
    view = Row(frame.view)

    def shade(finish: Finish, solid: Array) -> Array:
        return shading.pack_rgb(shading.surface(finish, Row(solid), view, ray, depth_m, lit))

    def paint(solid: Row) -> Layers:
        finishes = [partial(shade, finish) for finish in FINISHES]
        return (lax.switch(finish_of(solid), finishes, solid.values),)

    backdrop = lax.cond(
        seen.min() == NO_SOLID,
        lambda: shading.pack_rgb(shading.backdrop(view, ray, depth_m, lit)),
        lambda: jnp.zeros_like(seen),
    )
    return paint_solids(frame, depth_m, seen, paint, (backdrop,))
