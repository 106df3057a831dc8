"""What a camera makes of light: exposure, white balance, a tone curve, blur and noise."""

import jax.numpy as jnp
from jax import Array, lax

from groundgym.renderers.rays import Vector
from groundgym.renderers.shading import Row, pack_rgb
from groundgym.renderers.varied.lighting import pixel_offsets
from groundgym.renderers.varied.packing import pack, unpack
from groundgym.renderers.varied.shifts import shifts
from groundgym.renderers.varied.table import Style
from groundgym.renderers.varied.textures import scrambled
from groundgym.renderers.varied.tile import NEIGHBOURS

_BYTE_DEVIATION = 73.9  # Of a random byte.


def develop(style: Row, radiance: Vector, marks: Array) -> Array:
    """Displayed colours, as `pack_rgb` gives them. `marks` are those of `Seen`."""
    color_at = shifts(_exposed(style, radiance), 1, -1)
    own = unpack(color_at(0, 0), 0, 1)
    color = own
    for bit, step in enumerate(NEIGHBOURS, 1):
        # A probe that sees another solid takes its fifth of the pixel from that neighbour.
        share = jnp.where(marks & 1 << bit, 0.2, style.scalar(Style.BLUR))
        share = jnp.where(color_at(*step) < 0, 0, share)
        others = unpack(color_at(*step), 0, 1)
        color = [c + share * (b - a) for c, a, b in zip(color, own, others, strict=True)]
    noise = _noise(style, *marks.shape)
    return pack_rgb([c + n for c, n in zip(color, noise, strict=True)])


def _exposed(style: Row, radiance: Vector) -> Array:
    height, width = radiance[0].shape
    x, y = pixel_offsets(height, width)
    off_centre = (x * x + y * y) * (4 / (height**2 + width**2))
    lens = 1 - style.scalar(Style.VIGNETTE) * (off_centre - 0.3)
    displayed = []
    for light, gain in zip(radiance, style.vector(Style.GAIN), strict=True):
        exposure = light * (gain * lens)
        # A shoulder that rolls highlights off, a gamma of 2, and then an S.
        tone = jnp.sqrt(exposure * lax.rsqrt(1 + 0.6 * exposure * exposure))
        displayed.append(tone + style.scalar(Style.CONTRAST) * tone * (1 - tone) * (2 * tone - 1))
    return pack(displayed, 0, 1)


def _noise(style: Row, height: int, width: int) -> Vector:
    """Mostly in brightness, and a little in colour."""
    y, x = (lax.broadcasted_iota(jnp.int32, (height, width), axis) for axis in (0, 1))
    key = (y * width + x + style.scalar(Style.NOISE_SEED).astype(jnp.int32)) * 374761393
    bits = scrambled(scrambled(key))
    bits ^= bits >> 16 & 0xFFFF
    shared, *own = ((bits >> shift & 255).astype(jnp.float32) - 127.5 for shift in (24, 16, 8, 0))
    scale = style.scalar(Style.NOISE) / _BYTE_DEVIATION
    return [scale * (0.8 * shared + 0.6 * each) for each in own]
