"""Packs a look into the float32 tables that the compiled program reads."""

import zlib
from enum import IntEnum

import numpy as np

from groundgym.renderers.tables import Box, Frame, Solid, View
from groundgym.scenes.looks import Look, Texture
from groundgym.scenes.primitives import GROUND_ID, Pattern

WALL, GROUND = len(Pattern), len(Pattern) + 1  # Rows of the textures, after one for each pattern.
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


def dressed(frame: Frame, look: Look) -> Frame:
    """The frame with a look's tables. Its bare walls and stands are given textures, in place."""
    count = int(frame.view[View.SOLIDS])
    _texture_scenery(frame.solids[:count], frame.boxes[Box.CASTS_SHADOW, :count] > 0)
    style = [
        *look.sun,
        *look.skylight,
        *look.bounce,
        *look.ground_color,
        *(channel**2 for channel in look.horizon_color + look.sky_color),
        *look.gain,
        *(channel for lamp in look.lamps for channel in lamp.color),
        *_lamp_places(frame, look, count),
        look.sun_radius_rad,
        look.contact,
        look.contrast,
        look.vignette,
        look.blur,
        look.noise,
        # Each frame of a video has its own noise.
        zlib.crc32(frame.view[: View.TO_LIGHT].tobytes(), look.noise_seed) >> 8,
    ]
    textures = [*(look.patterns.get(each, look.wall) for each in Pattern), look.wall, look.ground]
    tables = style, [_row(texture) for texture in textures]
    return frame._replace(look=tuple(np.array(table, np.float32) for table in tables))


def _row(t: Texture) -> tuple[float, ...]:
    pieces = *t.piece, t.stagger, t.alternation, t.unevenness
    return *pieces, t.joint_depth, t.joint_width, *t.grain, *t.blotches


def _texture_scenery(solids: np.ndarray, casts_shadow: np.ndarray) -> None:
    is_bare = (solids[:, Solid.INSTANCE] == GROUND_ID) & (solids[:, Solid.PATTERN] == 0)
    rows = np.flatnonzero(is_bare)
    half_size_m = solids[rows, Solid.CELLS : Solid.CELLS + 3] * solids[rows, Solid.CELL_M, None]
    is_stand, is_tall = casts_shadow[rows], half_size_m[:, 2] > 0.5
    cell_m = np.where(is_stand, _PLANK_M, 1.0)
    solids[rows, Solid.PATTERN] = np.where(is_stand, int(Pattern.WOOD), is_tall * WALL)
    solids[rows, Solid.CELL_M] = cell_m
    solids[rows, Solid.CELLS : Solid.CELLS + 3] = half_size_m / cell_m[:, None]


def _lamp_places(frame: Frame, look: Look, count: int) -> list[float]:
    """Each lamp's position, and then how far they reach. They stay put as the camera moves."""
    to_world = frame.view[: View.EYE].reshape(3, 3)
    centers_m = to_world @ frame.boxes[Box.CENTER : Box.CENTER + 3, :count]
    if not count:
        centers_m = -frame.view[View.EYE : View.EYE + 3, None]
    (x0, y0, _), (x1, y1, top_m) = centers_m.min(axis=1).tolist(), centers_m.max(axis=1).tolist()
    span_m = max(x1 - x0, y1 - y0, 2.0)
    z_m = top_m + (0.4 * span_m if frame.view[View.GROUND] else -_LAMP_DROP_M)
    places_m = [
        ((x0 + x1 + x * (x1 - x0)) / 2, (y0 + y1 + y * (y1 - y0)) / 2, z_m)
        for (x, y), _ in look.lamps
    ]
    return [*(places_m @ to_world).ravel().tolist(), 0.45 * span_m]
