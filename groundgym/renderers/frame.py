"""Draws a frame tile by tile, in the way that suits a CPU or an accelerator."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from groundgym.renderers import culling, tile, xla
from groundgym.renderers.shading import Row
from groundgym.renderers.tables import Frame, Table
from groundgym.renderers.tile import TILE_PX
from groundgym.renderers.varied import film, lighting
from groundgym.renderers.varied import tile as varied_tile
from groundgym.renderers.varied.table import Style

Images = tuple[Array, ...]  # Colour, then depth and instance ids if they are wanted.


class Grid(NamedTuple):
    """An image's size, whether depth and ids are left out, and whether its frames have a look."""

    width: int
    height: int
    rgb_only: bool = False
    varied: bool = False
    frames: int | None = None  # How many an accelerator's program draws at once.

    def corners_px(self) -> Table:
        """Each tile's top left, as (x, y) from the image's centre."""
        sizes = self.width, self.height
        x_px, y_px = np.meshgrid(*(np.arange(0, size, TILE_PX) - size / 2 for size in sizes))
        return np.stack([x_px.ravel(), y_px.ravel()], axis=1).astype(np.float32)

    def untile(self, tiles: Array) -> Array:
        columns = -(-self.width // TILE_PX)
        image = tiles.reshape(-1, columns, TILE_PX, TILE_PX).swapaxes(1, 2)
        return image.reshape(-1, columns * TILE_PX)[: self.height, : self.width]


def draw_in_turn(grid: Grid, frame: Frame) -> Images:
    """The images, from one tile after another, each within the nearest cache."""
    corners_px = grid.corners_px()
    places_px = (corners_px - corners_px[0]).astype(np.int32)[:, ::-1]

    def layers(frame: Frame) -> Images:
        draw = jax.jit(_tile_drawer(grid, frame), inline=True)  # So that it is traced once.

        def add(images: Images, at: tuple[Any, Any]) -> tuple[Images, None]:
            tiles = (each.reshape(TILE_PX, TILE_PX) for each in draw(at[0]))
            paste = partial(lax.dynamic_update_slice, allow_negative_indices=False)
            return tuple(paste(*both, at[1]) for both in zip(images, tiles, strict=True)), None

        shape = (places_px[-1] + TILE_PX).tolist()
        blank = tuple(jnp.zeros(shape, each.dtype) for each in draw.eval_shape(corners_px[0]))
        drawn = lax.scan(add, blank, (corners_px, places_px))[0]
        return tuple(image[: grid.height, : grid.width] for image in drawn)

    return _images(grid, frame, xla.in_one_native_call(layers, frame))


def draw_at_once(grid: Grid, frames: Frame) -> Images:
    """The same for frames along a first axis, with all their tiles in step."""

    def draw(frame: Frame) -> Images:
        tiles = jax.vmap(_tile_drawer(grid, frame))(jnp.asarray(grid.corners_px()))
        return _images(grid, frame, tuple(map(grid.untile, tiles)))

    with xla.for_accelerator():
        return jax.vmap(draw)(frames)


def _tile_drawer(grid: Grid, frame: Frame) -> Callable[[Array], Images]:
    sun_radius_rad = Row(frame.look[0]).scalar(Style.SUN_RADIUS) if grid.varied else None
    sides = culling.sides(frame, sun_radius_rad, at_once=grid.frames is not None)
    if grid.varied:
        return lambda corner_px: varied_tile.draw(frame, sides, corner_px)
    return lambda corner_px: tile.draw(frame, sides, corner_px)[: 1 if grid.rgb_only else 3]


def _developed(frame: Frame, seen: varied_tile.Seen) -> Images:
    style = Row(frame.look[0])
    radiance = lighting.radiance(Row(frame.view), style, seen)
    return film.develop(style, radiance, seen, frame.solids), seen.depth_m, seen.instance


def _images(grid: Grid, frame: Frame, layers: Images) -> Images:
    color, *geometry = _developed(frame, varied_tile.Seen(*layers)) if grid.varied else layers
    rgb = (color[..., None] >> np.array([0, 8, 16], np.int32)).astype(jnp.uint8)
    if grid.rgb_only:
        return (rgb,)
    depth_m, instance = geometry
    return rgb, depth_m, instance.astype(jnp.int16)
