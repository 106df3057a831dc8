"""Lights a whole image, in linear RGB."""

import math

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from groundgym.renderers import rays, xla
from groundgym.renderers.rays import Vector, larger, smaller
from groundgym.renderers.shading import HAZE_M, Row, saturate
from groundgym.renderers.tables import View
from groundgym.renderers.varied.packing import unpack
from groundgym.renderers.varied.shifts import shifts
from groundgym.renderers.varied.surfaces import COLORS, NORMALS
from groundgym.renderers.varied.table import Style
from groundgym.renderers.varied.tile import SEEN_SHIFT, Seen

_CONTACT_TAPS = 24
_CONTACT_REACH = 0.085  # As a share of the image's size.
_GOLDEN_RAD = math.pi * (3 - 5**0.5)
_LEVELS = 63  # Of contact shading, so that a blurred sum of 64 fits twelve bits.


def pixel_offsets(height: int, width: int, step: int = 1) -> tuple[Array, Array]:
    """The x of the pixels' centres as a row and their y as a column, from the image's centre."""
    x, y = (np.arange(0.5, size, step, dtype=np.float32) - size / 2 for size in (width, height))
    return jnp.asarray(x[None]), jnp.asarray(y[:, None])


def _enclosure(view: Row, seen: Seen) -> Array:
    """From 0 to _LEVELS, how much of what lies around each pixel rises above its surface.

    It is smooth, so it is worked out for every second row and column.
    """
    height, width = seen.depth_m.shape
    depth_m = smaller(seen.depth_m[::2, ::2], HAZE_M)
    reach = math.ceil(_CONTACT_REACH * math.sqrt(depth_m.size))
    turns = np.arange(_CONTACT_TAPS)
    radii = 0.8 + (reach - 0.8) * ((turns + 0.5) / _CONTACT_TAPS) ** 1.4
    taps = np.rint(radii * [np.cos(turns * _GOLDEN_RAD), np.sin(turns * _GOLDEN_RAD)])

    slope = view.scalar(View.SLOPE_PER_PX)
    nx, ny, nz = unpack(seen.normal[::2, ::2], *NORMALS)
    x_px, y_px = pixel_offsets(height, width, 2)
    lean = slope * (nx * x_px + ny * y_px) + nz
    depth_at, inverse = shifts(depth_m, reach, math.nan), 1 / depth_m

    def add(total: Array, tap: Array) -> tuple[Array, None]:
        # Lengths are in units of the pixel's own depth.
        ratio, (x, y) = depth_at(*tap) * inverse, 2 * slope * tap.astype(jnp.float32)
        rise, apart = ratio * (lean + nx * x + ny * y) - lean, jnp.sqrt(x * x + y * y)
        # What is far in front adds little, or everything would have a dark halo.
        gap = jnp.square(ratio - 1) * (0.5 / (apart * apart))
        return total + larger((rise * (1 / apart) - 0.08) / (1 + gap + 0.05 * gap * gap), 0), None

    def summed(zeros: Array) -> Array:
        return lax.scan(add, zeros, taps.T.astype(np.int32))[0]

    total = xla.in_one_native_call(summed, jnp.zeros_like(lean))
    levels = (smaller(total * (2.5 / _CONTACT_TAPS), 1) * _LEVELS).astype(jnp.int32)
    return xla.in_one_native_call(lambda i: i.repeat(2, 1).repeat(2, 0)[:height, :width], levels)


def _shadows(view: Row, seen: Seen) -> tuple[Array, Array]:
    """The share of the sun that reaches each pixel, and its enclosure, blurred within solids."""
    solid_at = shifts(seen.marks >> SEEN_SHIFT, 2, -2)
    # Three sums in one word: the weights, the sunlit weights and the enclosures.
    sums = 1 | (seen.marks & 1) << 8 | _enclosure(view, seen) << 16
    for x, y in ((1, 0), (0, 1)):
        sums_at = shifts(sums, 2, 0)
        sums = 2 * sums_at(0, 0)
        for n, weight in ((-2, 1), (-1, 2), (1, 2), (2, 1)):  # The sun's points weigh the same.
            is_same = solid_at(n * x, n * y) == solid_at(0, 0)
            sums += jnp.where(is_same, weight * sums_at(n * x, n * y), 0)
    inverse = 1 / (sums & 255).astype(jnp.float32)
    return (sums >> 8 & 255) * inverse, (sums >> 16) * inverse * (1 / _LEVELS)


def _lamp(style: Row, number: int, point_m: Vector, normal: Vector) -> Array:
    place_m = style.vector(Style.LAMP_PLACES + 3 * number)
    toward_m = [lamp - point for lamp, point in zip(place_m, point_m, strict=True)]
    square, reach = rays.dot(toward_m, toward_m), style.scalar(Style.LAMP_REACH_M) ** 2
    # A wide lamp: it wraps a little round a surface, and has no hot spot.
    cosine = rays.dot(normal, toward_m) * lax.rsqrt(square + 0.1 * reach)
    return larger(0.15 + 0.85 * cosine, 0) * reach / (reach + square)


def radiance(view: Row, style: Row, seen: Seen) -> Vector:
    """The light that reaches the camera from each pixel."""
    slope, up = view.scalar(View.SLOPE_PER_PX), view.matrix(View.TO_WORLD)[2]
    ray = [*(offset * slope for offset in pixel_offsets(*seen.depth_m.shape)), jnp.ones(())]
    depth_m, normal = smaller(seen.depth_m, HAZE_M), unpack(seen.normal, *NORMALS)
    sunlit, enclosure = _shadows(view, seen)
    openness = 1 / (1 + 1.6 * style.scalar(Style.CONTACT) * enclosure)

    sunward = rays.dot(normal, view.matrix(View.TO_LIGHT)[2])
    sun = sunlit * larger(sunward, 0)
    lamps = [_lamp(style, n, [depth_m * c for c in ray], normal) * openness for n in (0, 1)]
    # Ambient light leans to the viewer and the sun, so that faces in shade still differ.
    ambient = (
        openness * (0.45 + view.scalar(View.AMBIENT)) * (0.8 - 0.3 * normal[2] + 0.15 * sunward)
    )
    above = 0.5 + 0.5 * rays.dot(normal, up)
    lights = [
        (Style.SUN, sun * (0.5 + 0.5 * openness)),
        (Style.LAMP_COLORS, lamps[0]),
        (Style.LAMP_COLORS + 3, lamps[1]),
        (Style.SKYLIGHT, ambient * above),
        (Style.BOUNCE, ambient * (1 - above)),
    ]
    haze, altitude = jnp.square(depth_m * (1 / HAZE_M)), saturate(3 * rays.dot(up, ray))
    channels = []
    for n, paint in enumerate(unpack(seen.color, *COLORS)):
        lit = paint * paint * sum(style.scalar(color + n) * share for color, share in lights)
        horizon, sky = style.scalar(Style.HORIZON + n), style.scalar(Style.SKY + n)
        channels.append(lit + haze * (horizon + altitude * (sky - horizon) - lit))
    return channels
