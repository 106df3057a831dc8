"""Colours for the backdrop and for solids. Values are displayed RGB, with no gamma step."""

from dataclasses import dataclass

import jax.numpy as jnp
from jax import Array, lax

from groundgym.renderers import rays
from groundgym.renderers.rays import Matrix, Vector, clip, larger, smaller
from groundgym.renderers.tables import Solid, View
from groundgym.scenes.primitives import Pattern

_SKY = (0.80, 0.86, 0.93)
_GROUND_GREY = 0.70
_GROUND_CONTRAST = 0.055
_HAZE_M = 90.0  # The ground has faded into the sky by this depth.


@dataclass(frozen=True)
class Row:
    """A view, or a row of the table of solids."""

    values: Array

    def scalar(self, column: int) -> Array:
        return self.values[int(column)]

    def vector(self, column: int, size: int = 3) -> Vector:
        return [self.scalar(column + offset) for offset in range(size)]

    def matrix(self, column: int) -> Matrix:
        return [self.vector(column + offset) for offset in (0, 3, 6)]


def _saturate(x: Array) -> Array:
    return clip(x, 0, 1)


def _triangle(x: Array) -> Array:
    """A wave of period 1 that is 1 at the integers and -1 between them."""
    return jnp.abs(4 * (x - jnp.floor(x)) - 2) - 1


def _checker(x: Array, y: Array, sharpness: Array | float) -> Array:
    """Unit squares of -1 and 1, whose edges are 1 / sharpness wide."""
    across_x, across_y = (_triangle(0.5 * value - 0.25) * sharpness for value in (x, y))
    return clip(across_x, -1, 1) * clip(across_y, -1, 1)


def _noise(x: Array, y: Array, z: Array) -> Array:
    """A value from 0 to 1 for each unit cell."""
    i, j, k = (jnp.floor(value).astype(jnp.int32) for value in (x, y, z))
    mixed = i * 374761393 + j * 668265263 + k * 1442695041
    mixed = (mixed ^ (mixed >> 13)) * 1274126177
    return ((mixed >> 16) & 255).astype(jnp.float32) * (1 / 255)


def pack_rgb(color: Vector) -> Array:
    """Red, green and blue as the low three bytes of an int32."""
    # Adding 1.5 * 2^23 rounds a float into its own low bits, in a quarter of a cast's steps.
    rounded = (lax.bitcast_convert_type(c * 255 + 1.5 * 2**23, jnp.int32) for c in color)
    red, green, blue = (jnp.clip(bits - 0x4B400000, 0, 255) for bits in rounded)
    return red | green << 8 | blue << 16


def backdrop(view: Row, ray: Vector, depth_m: Array, lit: Array) -> Vector:
    """The checkered ground, fading into the sky."""
    to_world, eye_m = view.matrix(View.TO_WORLD), view.vector(View.EYE)
    depth_m = smaller(depth_m, _HAZE_M)
    x_m, y_m, _ = rays.along(eye_m, rays.apply(to_world, ray), depth_m)
    # Edges are blurred over a pixel's footprint, or the distant squares would shimmer.
    footprint_m = view.scalar(View.SLOPE_PER_PX) * depth_m * (0.4 + 0.4 * depth_m / eye_m[2])
    grey = _GROUND_GREY + _GROUND_CONTRAST * _checker(x_m, y_m, 1 / footprint_m)
    sun = larger(rays.dot(to_world[2], view.matrix(View.TO_LIGHT)[2]), 0)
    haze = jnp.square(depth_m * (1 / _HAZE_M))
    return [
        grey * (view.scalar(View.AMBIENT) + lit * (sun * direct)) * (1 - haze) + sky * haze
        for direct, sky in zip(view.vector(View.DIRECT), _SKY, strict=True)
    ]


def _texture(kind: Array, cell: Vector, cells_per_px: Array) -> Array:
    """A factor on the colour at a point in pattern cells. Detail under a pixel fades out."""
    x, y, z = cell
    is_wood = kind == int(Pattern.WOOD)
    noise = _noise(jnp.where(is_wood, 0.11 * x + 0.37 * jnp.floor(y + z), x), y + z, z * ~is_wood)
    to_edge = smaller(smaller(_triangle(x), _triangle(y)), _triangle(z)) + 1
    line_width = larger(4 * cells_per_px, 0.1)
    grain = _triangle(3 * (y + z) + 0.3 * _triangle(0.23 * x + noise))
    squares = jnp.floor(x + 0.5) + jnp.floor(y + 0.5) + jnp.floor(z + 0.5)
    darkening = {
        Pattern.CHECKER: 0.15 + 0.15 * _triangle(0.5 * squares),
        Pattern.TILES: 0.3 * _saturate(1 - to_edge / line_width),
        Pattern.WOOD: 0.16 * noise + 0.035 * (grain + 1) * _saturate(1 - 5 * cells_per_px),
        Pattern.STRIPES: 0.25 * _saturate(0.5 + 3 * _triangle(0.5 * x)),
        Pattern.SPECKLE: 0.22 * noise,
    }
    detail = _saturate(2 - 1.5 * cells_per_px)
    factor = jnp.ones_like(x)
    for pattern, dark in darkening.items():
        factor = jnp.where(kind == int(pattern), 0.9 + (0.1 - dark) * detail, factor)
    return factor


def _reflection(view: Row, position_m: Vector, mirrored: Vector, unit_point: Vector) -> Array:
    """How bright a studio is along a mirrored ray: the floor below, and strip lights all round.

    A flat face mirrors almost one direction, so a distant sky would leave it one even colour,
    like rubber. These lights are as near as the solid is large, and streak every face.
    """
    to_floor_m = smaller(position_m[2] / larger(-mirrored[2], 1e-3), 20)
    x_m, y_m, _ = rays.along(position_m, mirrored, to_floor_m)
    contrast = view.scalar(View.GROUND) * _saturate(0.16 - 0.06 * to_floor_m)
    floor = 0.3 + contrast * _checker(x_m, y_m, 8.0)
    surround = jnp.where(mirrored[2] < 0, floor, 0.5)
    sweep = 0.36 * unit_point[0] + 0.25 * unit_point[1] + 0.17 * unit_point[2]
    strips = _triangle(sweep + 0.45 * mirrored[0] + 0.3 * mirrored[1] + 0.2 * mirrored[2])
    return surround + 0.14 * strips + 0.38 * _saturate(3.5 * strips - 1.7)


def _bevel(quadric: Vector, unit_point: Vector) -> Array:
    """1 along a solid's edges, where metal glints. It keeps a streaked cube's outline legible."""
    x, y, z = (component * component for component in unit_point)
    is_box = quadric[0] < 1
    near_two_sides = larger(smaller(larger(x, y), z), smaller(x, y))
    return _saturate(7 * jnp.where(is_box, near_two_sides, smaller(x + y, z)) - 5.4)


def surface(
    solid: Row, view: Row, ray: Vector, depth_m: Array, lit: Array, patterned: bool, metal: bool
) -> Vector:
    """A solid's colour where camera rays meet it. Each pair of the flags is compiled apart."""
    to_unit, to_world = solid.matrix(Solid.TO_UNIT), view.matrix(View.TO_WORLD)
    point = rays.along(solid.vector(Solid.EYE), rays.apply(to_unit, ray), depth_m)
    quadric = solid.vector(Solid.QUADRIC, 2)
    gradient, on_face = rays.outward(quadric, point)
    normal = rays.apply(rays.transposed(to_unit), gradient)
    scale = lax.rsqrt(rays.dot(normal, normal) + 1e-12)
    sight = rays.normalized(ray)
    facing = -rays.dot(normal, sight) * scale
    color = solid.vector(Solid.COLOR)

    if patterned:
        # A flat face may lie on a cell's border, where rounding would pick the cell.
        cell = [
            jnp.where(face, 0, p * cells)
            for face, p, cells in zip(on_face, point, solid.vector(Solid.CELLS), strict=True)
        ]
        pixel_cells = depth_m * (view.scalar(View.SLOPE_PER_PX) / solid.scalar(Solid.CELL_M))
        texture = _texture(solid.scalar(Solid.PATTERN), cell, pixel_cells * (2 - facing))
        color = [channel * texture for channel in color]

    if metal:
        position_m = rays.along(view.vector(View.EYE), rays.apply(to_world, ray), depth_m)
        mirrored = rays.apply(to_world, rays.along(sight, normal, 2 * facing * scale))
        shine = larger(_reflection(view, position_m, mirrored, point), 1.1 * _bevel(quadric, point))
        color = [channel * (0.55 + shine) + 0.6 * _saturate(shine - 0.55) for channel in color]

    # Ambient light leans on the sky and the viewer, so that faces in shade still differ.
    sun = lit * scale * larger(rays.dot(normal, view.matrix(View.TO_LIGHT)[2]), 0)
    sky = rays.dot(normal, to_world[2]) * scale
    fill = view.scalar(View.AMBIENT) * (0.76 + 0.08 * sky + 0.36 * facing)
    return [
        channel * (fill + sun * direct)
        for channel, direct in zip(color, view.vector(View.DIRECT), strict=True)
    ]
