"""Reading each pixel's neighbours."""

from collections.abc import Callable
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from groundgym.renderers import xla


def shifts(image: Array, reach_px: int, outside: float) -> Callable[[Any, Any], Array]:
    """A function from (x, y), each within the reach, to the pixels that lie that far from each."""

    def framed(image: Array) -> Array:
        side = jnp.full((image.shape[0], reach_px), outside, image.dtype)
        wide = jnp.concatenate([side, image, side], axis=1)
        top = jnp.full((reach_px, wide.shape[1]), outside, image.dtype)
        return jnp.concatenate([top, wide, top])

    # XLA would otherwise fuse the frame with its neighbours, and vectorise none of them.
    padded = xla.in_one_native_call(framed, image)
    return lambda x, y: lax.dynamic_slice(
        padded, (reach_px + y, reach_px + x), image.shape, allow_negative_indices=False
    )
