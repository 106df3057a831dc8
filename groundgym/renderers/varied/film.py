"""What a camera makes of light: exposure, white balance, a tone curve, blur and noise."""

from functools import reduce

import jax.numpy as jnp
from jax import Array, lax

from groundgym.renderers import xla
from groundgym.renderers.rays import Vector
from groundgym.renderers.shading import Row, pack_rgb
from groundgym.renderers.tables import Solid
from groundgym.renderers.varied.lighting import pixel_offsets
from groundgym.renderers.varied.packing import pack, unpack
from groundgym.renderers.varied.shifts import shifts
from groundgym.renderers.varied.table import Style
from groundgym.renderers.varied.textures import scrambled
from groundgym.renderers.varied.tile import NEIGHBOURS, SEEN_SHIFT, Seen

_BYTE_DEVIATION = 73.9  # Of a random byte.
_MIDDLING_LIGHT = 0.8


def develop(style: Row, radiance: Vector, seen: Seen, solids: Array) -> Array:
    """Displayed colours, as `pack_rgb` gives them. `solids` is the frame's table."""
    color_at, row_at = (
        shifts(_exposed(style, radiance), 1, -1),
        shifts(seen.marks >> SEEN_SHIFT, 1, -2),
    )
    own, probed = unpack(color_at(0, 0), 0, 1), seen.probed()
    # A probe that sees another solid takes its fifth of the pixel from a neighbour that sees it
    # too. A sliver between the pixels' centres has none, and would be drawn as specks.
    found = []
    for n, row in enumerate(probed):
        match = jnp.full_like(row, -1)
        for turn in (2, 1, 3, 0):
            step = NEIGHBOURS[(n + turn) % 4]
            match = jnp.where(row_at(*step) == row, color_at(*step), match)
        found.append(jnp.where(row == row_at(0, 0), color_at(*NEIGHBOURS[n]), match))
    sliver = _paint_of(
        solids,
        [
            jnp.where((match < 0) & (row != row_at(0, 0)), row, -1)
            for match, row in zip(found, probed, strict=True)
        ],
    )
    color = own
    for match, row in zip(found, probed, strict=True):
        is_own = row == row_at(0, 0)
        other = jnp.where((match < 0) & ~is_own, sliver, match)
        share = jnp.where(other < 0, 0, jnp.where(is_own, style.scalar(Style.BLUR), 0.2))
        color = [
            c + share * (b - a) for c, a, b in zip(color, own, unpack(other, 0, 1), strict=True)
        ]
    noise = _noise(style, *seen.marks.shape)
    return pack_rgb([c + n for c, n in zip(color, noise, strict=True)])


def _paint_of(solids: Array, rows: list[Array]) -> Array:
    """The packed paint, in middling light, of the last of each pixel's rows, or -1 for none."""
    paints = pack([_MIDDLING_LIGHT * solids[:, Solid.COLOR + n] for n in range(3)], 0, 1)

    def looked_up(tables: tuple[Array, Array]) -> Array:
        table, row = tables
        return table.at[row + 1].get(mode="promise_in_bounds", wrap_negative_indices=False)

    return xla.in_one_native_call(looked_up, (jnp.append(-1, paints), reduce(jnp.maximum, rows)))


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
