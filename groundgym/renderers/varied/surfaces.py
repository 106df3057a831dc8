"""Each surface's normal and unlit colour, packed."""

import jax.numpy as jnp
from jax import Array, lax

from groundgym.renderers import rays, shading
from groundgym.renderers.rays import Matrix, Vector, larger, smaller
from groundgym.renderers.shading import HAZE_M, Finish, Row
from groundgym.renderers.tables import Solid, View
from groundgym.renderers.varied import textures
from groundgym.renderers.varied.packing import pack, unpack
from groundgym.renderers.varied.table import Style
from groundgym.scenes.primitives import Pattern

NORMALS = (-1.0, 1.0)
COLORS = (0.0, 2.0)  # Metal glints above white.
_BEVEL_PX = 1.4
_BEVEL_M = 0.004
_CLOTH_BEVEL_M = 0.04


def _unit_point(solid: Row, ray: Vector, depth_m: Array) -> Vector:
    direction = rays.apply(solid.matrix(Solid.TO_UNIT), ray)
    return rays.along(solid.vector(Solid.EYE), direction, depth_m)


def _pixel_spans(view: Row, axes: Matrix, ray: Vector, depth_m: Array, n: Vector) -> Vector:
    """How far one pixel reaches along each axis, on a plane with the normal `n`."""
    inverse = 1 / smaller(rays.dot(n, ray), -0.02)
    x, y = n[0] * inverse, n[1] * inverse
    pixel_m = 0.7 * view.scalar(View.SLOPE_PER_PX) * depth_m
    return [
        pixel_m * (abs(a[0] - rays.dot(a, ray) * x) + abs(a[1] - rays.dot(a, ray) * y))
        for a in axes
    ]


def ground(view: Row, style: Row, texture: Row, ray: Vector, depth_m: Array) -> tuple[Array, Array]:
    """The normal and colour of the endless floor, whose tiles meet at whole metres."""
    east, north, up = view.matrix(View.TO_WORLD)
    depth_m = smaller(depth_m, HAZE_M)
    eye_m = view.vector(View.EYE)
    place = [eye_m[n] - 0.5 + depth_m * rays.dot(axis, ray) for n, axis in enumerate((east, north))]
    shade = textures.shade(texture, place, _pixel_spans(view, [east, north], ray, depth_m, up))
    color = pack([shade * channel for channel in style.vector(Style.GROUND_COLOR)], *COLORS)
    return jnp.full_like(color, pack(up, *NORMALS)), color


def normal(solid: Row, view: Row, ray: Vector, depth_m: Array) -> Array:
    """A solid's normal, as if its edges were rounded over at least a pixel, which smooths them."""
    point = _unit_point(solid, ray, depth_m)
    flat, tall = solid.vector(Solid.QUADRIC, 2)
    is_round, is_ball, is_sheet = flat == 1, (flat == 1) & (tall == 1), flat == 0
    half_m = [cells * solid.scalar(Solid.CELL_M) for cells in solid.vector(Solid.CELLS)]
    is_cloth = solid.scalar(Solid.PATTERN) == int(Pattern.SPECKLE)
    least_m = jnp.where(is_cloth, smaller(half_m[2], _CLOTH_BEVEL_M), _BEVEL_M)
    bevel_m = larger(_BEVEL_PX * view.scalar(View.SLOPE_PER_PX) * depth_m, least_m)
    steepness = jnp.where(is_ball, 0, 0.5) / bevel_m

    # On each axis, a square that is 1 on the side that ends it, and that side's weight.
    x, y, z = (component * component for component in point)
    squares = x + is_round * y, y + is_round * x, z
    wide_m = jnp.where(is_round, half_m[0], half_m[1])
    weights = half_m[0] * ~is_sheet, wide_m * ~is_sheet, jnp.where(is_ball, wide_m, half_m[2])
    # Rounding toward a flat side that is out of sight would draw a ragged outline.
    is_soft = is_round | is_cloth, is_round | is_cloth, is_ball | is_cloth | is_sheet
    gradient = []
    for n, eye in enumerate(solid.vector(Solid.EYE)):
        nearness = larger(1 - (1 - squares[n]) * half_m[n] * steepness, 0)
        counts = is_soft[n] | (point[n] * eye > abs(point[n]))
        gradient.append(jnp.where(counts, point[n] * weights[n] * nearness, 0))
    outward = rays.apply(rays.transposed(solid.matrix(Solid.TO_UNIT)), gradient)
    scale = lax.rsqrt(rays.dot(outward, outward) + 1e-20)
    return pack([component * scale for component in outward], *NORMALS)


def color(
    finish: Finish, solid: Row, view: Row, texture: Row, ray: Vector, depth_m: Array, normal: Array
) -> Array:
    """A solid's colour with its texture, and what it mirrors if it is metal."""
    point, n = _unit_point(solid, ray, depth_m), unpack(normal, *NORMALS)
    paint = solid.vector(Solid.COLOR)
    if finish.patterned:
        cells = solid.vector(Solid.CELLS)
        axes = [
            [entry * count for entry in row]
            for row, count in zip(solid.matrix(Solid.TO_UNIT), cells, strict=True)
        ]
        x, y, z = map(abs, point)
        on_end, on_top = x > larger(y, z), z > larger(x, y)

        def flattened(v: Vector) -> Vector:
            return jnp.where(on_end, v[1], v[0]), jnp.where(on_top, v[1], v[2])

        place = flattened([p * count for p, count in zip(point, cells, strict=True)])
        shade = textures.shade(texture, place, flattened(_pixel_spans(view, axes, ray, depth_m, n)))
        paint = [channel * shade for channel in paint]
    if finish.metal:
        sight = rays.normalized(ray)
        mirrored = rays.along(sight, n, -2 * rays.dot(n, sight))
        paint = shading.polished(paint, solid, view, ray, depth_m, point, mirrored)
    return jnp.broadcast_to(pack(paint, *COLORS), depth_m.shape)
