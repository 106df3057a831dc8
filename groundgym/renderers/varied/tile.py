"""Finds what each pixel of a tile sees: all that the image needs to be lit and developed."""

from functools import partial
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from groundgym.renderers import rays, tile
from groundgym.renderers.culling import Sides
from groundgym.renderers.rays import Vector
from groundgym.renderers.shading import Finish, Row
from groundgym.renderers.tables import Frame, Solid, View
from groundgym.renderers.tile import LANES_PX, NO_SOLID, Layers
from groundgym.renderers.varied import surfaces
from groundgym.renderers.varied.table import GROUND, Style

# (x, y) of four more rays in each pixel, on a rotated grid, and the neighbour that each leans to.
_PROBES_PX = np.array([(0.4, 0.2), (-0.2, 0.4), (-0.4, -0.2), (0.2, -0.4)], np.float32)
NEIGHBOURS = (1, 0), (0, 1), (-1, 0), (0, -1)
SEEN_SHIFT = 1


def _sun_disc() -> np.ndarray:
    """A point on the unit disc for each lane. Any 4x4 pixels hold the same even sixteen."""
    order = np.array([(0, 8, 2, 10), (12, 4, 14, 6), (3, 11, 1, 9), (15, 7, 13, 5)])
    n = order[tuple(LANES_PX.astype(int) % 4)]
    radius, angle = np.sqrt((n + 0.5) / 16), n * np.pi * (3 - 5**0.5)
    return (radius * np.array([np.cos(angle), np.sin(angle)])).astype(np.float32)


class Seen(NamedTuple):
    """A tile's pixels, or an image's."""

    depth_m: Array
    instance: Array
    normal: Array
    color: Array
    marks: Array  # Whether the sun reaches it, and from SEEN_SHIFT its solid's row.
    # The rows that the first two probes see and the last two, as signed halves of a word.
    early_probes: Array
    late_probes: Array

    def probed(self) -> list[Array]:
        return [
            half for w in (self.early_probes, self.late_probes) for half in (w << 16 >> 16, w >> 16)
        ]


def draw(frame: Frame, sides: Sides, corner_px: Array) -> Seen:
    """The tile whose top left is at (x, y) from the image's centre."""
    ray, edges = tile.camera_rays(frame, corner_px)
    depth_m, seen = tile.trace(frame, sides, ray, edges)
    probes = lax.cond(
        seen.min() < seen.max(),
        lambda: _probes(frame, sides, corner_px),
        lambda: (_word(seen, seen),) * 2,
    )
    marks = _sunlit(frame, sides, ray, edges, depth_m, seen) | seen << SEEN_SHIFT
    instance, normal, color = _paint(frame, ray, depth_m, seen)
    return Seen(depth_m, instance, normal, color, marks, *probes)


def _word(low: Array, high: Array) -> Array:
    return low & 0xFFFF | high << 16


def _probes(frame: Frame, sides: Sides, corner_px: Array) -> tuple[Array, Array]:
    # One flat table of lanes: XLA would not vectorise a sum of two that is then flattened.
    lanes_px = (LANES_PX[:, None] + _PROBES_PX.T[::-1, :, None]).reshape(2, -1)
    probed = tile.trace(frame, sides, *tile.camera_rays(frame, corner_px, lanes_px))[1].reshape(
        4, -1
    )
    return _word(probed[0], probed[1]), _word(probed[2], probed[3])


def _sunlit(
    frame: Frame, sides: Sides, ray: Vector, edges: Vector, depth_m: Array, seen: Array
) -> Array:
    """1 where a pixel's own point of the sun's disc reaches what it sees, and else 0."""
    across, up, ahead = Row(frame.view).matrix(View.TO_LIGHT)
    x, y = _sun_disc() * Row(frame.look[0]).scalar(Style.SUN_RADIUS)
    toward = rays.along(rays.along(ahead, across, x), up, y)

    def aim(index: Array, solid: Row) -> tuple[Vector, Array]:
        # A solid is convex, so its normals alone put its far side in shade.
        return rays.apply(solid.matrix(Solid.TO_UNIT), toward), seen == index

    return tile.light(frame, sides, ray, edges, depth_m, aim)


def _paint(frame: Frame, ray: Vector, depth_m: Array, seen: Array) -> Layers:
    """Instance ids, normals and colours. Each solid in sight does the tile, and keeps its part."""
    view, (style, textures) = Row(frame.view), frame.look

    def color(finish: Finish, solid: Array, normal: Array) -> Array:
        row = Row(solid).scalar(Solid.PATTERN).astype(jnp.int32)
        texture = lax.dynamic_index_in_dim(textures, row, 0, False, allow_negative_indices=False)
        return surfaces.color(finish, Row(solid), view, Row(texture), ray, depth_m, normal)

    def paint(solid: Row) -> tuple[Array, Array]:
        normal = surfaces.normal(solid, view, ray, depth_m)
        finishes = [partial(color, finish) for finish in tile.FINISHES]
        return normal, lax.switch(tile.finish_of(solid), finishes, solid.values, normal)

    backdrop = lax.cond(
        seen.min() == NO_SOLID,
        lambda: surfaces.ground(view, Row(style), Row(textures[GROUND]), ray, depth_m),
        lambda: (jnp.zeros_like(seen), jnp.zeros_like(seen)),
    )
    return tile.paint_solids(frame, depth_m, seen, paint, backdrop)
