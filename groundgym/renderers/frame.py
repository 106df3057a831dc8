"""Draws a frame tile by tile, in the way that suits a CPU or an accelerator."""

from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from groundgym.renderers import culling, tile, xla
from groundgym.renderers.tables import Frame, Table
from groundgym.renderers.tile import TILE_PX

Images = tuple[Array, ...]  # Colour, then depth and instance ids if they are wanted.


class Grid(NamedTuple):
    """An image's size, and whether depth and ids are left out."""

    width: int
    height: int
    rgb_only: bool = False

    def corners_px(self) -> Table:
        """Each tile's top left, as (x, y) from the image's centre."""
        sizes = self.width, self.height
        x_px, y_px = np.meshgrid(*(np.arange(0, size, TILE_PX) - size / 2 for size in sizes))
        return np.stack([x_px.ravel(), y_px.ravel()], axis=1).astype(np.float32)

    def untile(self, tiles: Array) -> Array:
        columns = -(-self.width // TILE_PX)
        image = tiles.reshape(-1, columns, TILE_PX, TILE_PX).swapaxes(1, 2)
        return image.reshape(-1, columns * TILE_PX)[: self.height, : self.width]


def draw(grid: Grid, frame: Frame, *, in_turn: bool) -> Images:
    """The images, from tiles all in step, or `in_turn` so that each is within the nearest cache."""

    def tiles(frame: Frame) -> Images:
        sides, corners_px = culling.sides(frame), grid.corners_px()

        def one(corner_px: Array) -> Images:
            return tile.draw(frame, sides, corner_px)[: 1 if grid.rgb_only else 3]

        return lax.map(one, corners_px) if in_turn else jax.vmap(one)(jnp.asarray(corners_px))

    color, *geometry = xla.in_one_native_call(tiles, frame) if in_turn else tiles(frame)
    rgb = (grid.untile(color)[..., None] >> np.array([0, 8, 16], np.int32)).astype(jnp.uint8)
    if grid.rgb_only:
        return (rgb,)
    depth_m, instance = map(grid.untile, geometry)
    return rgb, depth_m, instance.astype(jnp.int16)
