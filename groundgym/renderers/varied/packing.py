"""Three values in one int32. XLA would otherwise repeat their shared work for each."""

import jax.numpy as jnp
from jax import Array, lax

from groundgym.renderers.rays import Vector

_LEVELS = 1023


def pack(vector: Vector, low: float, high: float) -> Array:
    """Ten bits for each component, which is clipped to the range."""
    scale = _LEVELS / (high - low)
    # As in `pack_rgb`, adding 1.5 * 2^23 rounds a float into its own low bits.
    rounded = (
        lax.bitcast_convert_type(c * scale + (1.5 * 2**23 - round(low * scale)), jnp.int32)
        for c in vector
    )
    x, y, z = (jnp.clip(bits - 0x4B400000, 0, _LEVELS) for bits in rounded)
    return x | y << 10 | z << 20


def unpack(packed: Array, low: float, high: float) -> Vector:
    scale = _LEVELS / (high - low)
    return [
        (packed >> shift & _LEVELS).astype(jnp.float32) * (1 / scale) + round(low * scale) / scale
        for shift in (0, 10, 20)
    ]
