"""Packs a look into the float32 tables that the compiled program reads."""

import zlib
from collections.abc import Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from groundgym.renderers.tables import Box, Frame, Solid, Table, View
from groundgym.scenes.looks import Look, Texture
from groundgym.scenes.primitives import GROUND_ID, Pattern

WALL, GROUND = len(Pattern), len(Pattern) + 1  # Rows of the textures, after one for each pattern.
_PATTERNS = tuple(Pattern)
_PLANK_M = 0.14
_LAMP_DROP_M = 0.7  # Below a ceiling.


class Style(IntEnum):
    """The first column of each field in a look. Colours are linear, and places the camera's."""

    SUN = 0
    SKYLIGHT = 3
    BOUNCE = 6
    GROUND_COLOR = 9  # As displayed, like a solid's.
    HORIZON = 12
    SKY = 15
    GAIN = 18
    LAMP_COLORS = 21
    LAMP_PLACES = 27
    LAMP_REACH_M = 33
    SUN_RADIUS = 34
    CONTACT = 35
    CONTRAST = 36
    VIGNETTE = 37
    BLUR = 38
    NOISE = 39
    NOISE_SEED = 40
    WIDTH = 41


class Weave(IntEnum):
    """The first column of each field of a `Texture`."""

    PIECE = 0
    STAGGER = 2
    ALTERNATION = 3
    UNEVENNESS = 4
    JOINT_DEPTH = 5
    JOINT_WIDTH = 6
    GRAIN = 7
    BLOTCHES = 10
    WIDTH = 13


LOOK_SHAPES = (int(Style.WIDTH),), (GROUND + 1, int(Weave.WIDTH))


def dressed(frames: Frame, looks: Sequence[Look]) -> Frame:
    """Stacked frames with their looks' tables. Bare walls and stands get textures, in place."""
    counts = frames.view[:, View.SOLIDS, None]
    filled = np.arange(max(int(counts.max()), 1)) < counts
    _texture_scenery(frames, filled)
    styles = map(_style, frames.view, looks, _extents_m(frames, filled).tolist())
    weaves = (
        [*(look.patterns.get(each, look.wall) for each in _PATTERNS), look.wall, look.ground]
        for look in looks
    )
    tables = list(styles), [list(map(_row, textures)) for textures in weaves]
    return frames._replace(look=tuple(np.array(table, np.float32) for table in tables))


def _style(view: Table, look: Look, extent_m: list[list[float]]) -> list[float]:
    return [
        *look.sun,
        *look.skylight,
        *look.bounce,
        *look.ground_color,
        *(channel**2 for channel in look.horizon_color + look.sky_color),
        *look.gain,
        *(channel for lamp in look.lamps for channel in lamp.color),
        *_lamp_places(view.tolist(), look, extent_m),
        look.sun_radius_rad,
        look.contact,
        look.contrast,
        look.vignette,
        look.blur,
        look.noise,
        # Each frame of a video has its own noise.
        zlib.crc32(view[: View.TO_LIGHT].tobytes(), look.noise_seed) >> 8,
    ]


def _row(t: Texture) -> tuple[float, ...]:
    pieces = *t.piece, t.stagger, t.alternation, t.unevenness
    return *pieces, t.joint_depth, t.joint_width, *t.grain, *t.blotches


def _texture_scenery(frames: Frame, filled: NDArray[np.bool_]) -> None:
    solids = frames.solids[:, : filled.shape[1]]
    is_bare = (solids[..., Solid.INSTANCE] == GROUND_ID) & (solids[..., Solid.PATTERN] == 0)
    frame, row = np.nonzero(is_bare & filled)
    bare, cells = solids[frame, row], slice(Solid.CELLS, Solid.CELLS + 3)
    half_size_m = bare[:, cells] * bare[:, Solid.CELL_M, None]
    is_stand, is_tall = frames.boxes[frame, Box.CASTS_SHADOW, row] > 0, half_size_m[:, 2] > 0.5
    cell_m = np.where(is_stand, _PLANK_M, 1.0)
    bare[:, Solid.PATTERN] = np.where(is_stand, int(Pattern.WOOD), is_tall * WALL)
    bare[:, Solid.CELL_M], bare[:, cells] = cell_m, half_size_m / cell_m[:, None]
    solids[frame, row] = bare


def _extents_m(frames: Frame, filled: NDArray[np.bool_]) -> Table:
    """The least and greatest of the solids' centres (frames, 2, 3), from the eye on world axes."""
    to_world = frames.view[:, : View.EYE].reshape(-1, 3, 3, 1)
    centers_m = frames.boxes[:, None, Box.CENTER : Box.CENTER + 3, : filled.shape[1]]
    # A matrix product's rounding could depend on the batch.
    centers_m = (to_world * np.where(filled[:, None, None], centers_m, np.nan)).sum(axis=2)
    extents_m = np.stack([np.fmin.reduce(centers_m, 2), np.fmax.reduce(centers_m, 2)], axis=1)
    origin_m = -frames.view[:, None, View.EYE : View.EYE + 3]
    return np.where(filled[:, :1, None], extents_m, origin_m)


def _lamp_places(view: list[float], look: Look, extent_m: list[list[float]]) -> list[float]:
    """Each lamp's position, and then how far they reach. They stay put as the camera moves."""
    (x0, y0, _), (x1, y1, top_m) = extent_m
    span_m = max(x1 - x0, y1 - y0, 2.0)
    z_m = top_m + (0.4 * span_m if view[View.GROUND] else -_LAMP_DROP_M)
    places_m = []
    for (x, y), _ in look.lamps:
        x_m, y_m = (x0 + x1 + x * (x1 - x0)) / 2, (y0 + y1 + y * (y1 - y0)) / 2
        places_m += [x_m * view[n] + y_m * view[n + 3] + z_m * view[n + 6] for n in range(3)]
    return [*places_m, 0.45 * span_m]
