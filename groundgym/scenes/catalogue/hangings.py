"""More of what walls and ceilings carry. Each has its back, at -x, against the wall."""

import math
from random import Random

from groundgym.scenes.catalogue.item import CLOTHS, PAINTS, TIMBERS, entry
from groundgym.scenes.catalogue.parts import (
    BLACK,
    CHARCOAL,
    SILVER,
    WHITE,
    Span,
    around,
    blob,
    box,
    cylinder,
    dial,
    fabric,
    shade,
    wood,
)
from groundgym.scenes.primitives import Part, Pattern, Shape, Surface, Vec3

_DAYLIGHT = Surface((1.55, 1.62, 1.7))  # Above white, so that it seems to shine.
_PAPER = Surface((0.96, 0.95, 0.9))


def _sheet(layer: int, y: Span, z: Span, surface: Surface) -> Part:
    """A flat shape, which covers those of lower layers."""
    return box((-0.015, 0.002 * layer), y, z, surface)


def _ribbed(x: Span, y: float, width: float, z: Span, color: Vec3, rib_m: float) -> Part:
    """A slab with upright ribs. Stripes run across a part's own x, so it is turned."""
    ribs = Surface(color, pattern=Pattern.STRIPES, pattern_size_m=rib_m)
    slab = box(x, around(y, width), z, ribs)
    deep, wide, high = slab.half_size_m
    return Part(Shape.BOX, slab.center_m, (wide, deep, high), ribs, (0.0, 0.0, math.pi / 2))


def _glazing(width: float, z: tuple[float, float], panes: int) -> list[Part]:
    low, high = z
    bars = (width * (n / panes - 0.5) for n in range(1, panes))
    return [
        box((-0.04, -0.02), width + 0.12, (low - 0.06, high + 0.06), WHITE),
        box((-0.04, -0.015), width, z, _DAYLIGHT),
        box((-0.04, -0.013), width, (low, low + 0.3), _painted((1.0, 1.15, 0.95))),
        *(box((-0.04, 0.0), around(y, 0.05), z, WHITE) for y in bars),
    ]


@entry(("white", "cream", "gray", "oak"), form="slatted", has_front=True)
def slatted_window(color: Vec3) -> list[Part]:
    slats = Surface(color, pattern=Pattern.STRIPES, pattern_size_m=0.03)
    return [
        *_glazing(1.3, (0.06, 1.2), 2),
        box((-0.04, 0.07), 1.5, (0, 0.035), WHITE),
        Part(Shape.BOX, (0.015, 0, 0.87), (0.35, 0.66, 0.008), slats, (0.0, math.pi / 2, 0.0)),
        box((-0.04, 0.04), 1.36, (1.22, 1.28), Surface(color)),
    ]


@entry(CLOTHS, form="draped", has_front=True)
def draped_window(color: Vec3) -> list[Part]:
    folds = (side * (0.52 + 0.095 * n) for side in (-1, 1) for n in range(4))
    return [
        *_glazing(1.2, (0.85, 2.05), 2),
        *(cylinder(0.05, (0, 2.24), fabric(color), x=0.04, y=y) for y in folds),
        box((0.025, 0.055), 1.8, (2.24, 2.27), CHARCOAL),
    ]


@entry(("white", "cream", "gray"), form="wide", has_front=True)
def wide_window(color: Vec3) -> list[Part]:
    return [
        *_glazing(1.8, (0.06, 1.2), 3),
        _ribbed((0.005, 0.02), -0.55, 0.8, (0.02, 1.26), color, 0.08),
        box((-0.04, 0.04), 1.96, (1.26, 1.31), Surface(color)),
    ]


@entry(TIMBERS, form="flush", has_front=True)
def flush_door(color: Vec3) -> list[Part]:
    leaf = Part(Shape.BOX, (-0.025, 0, 1.02), (1.01, 0.42, 0.012), wood(color), (0, math.pi / 2, 0))
    return [
        box((-0.04, -0.02), 1.0, (0, 2.11), Surface(shade(color, 0.75))),
        leaf,
        box((-0.02, -0.01), 0.8, (0.02, 0.2), SILVER),
        blob((0.012, -0.35, 1.0), 0.03, SILVER),
    ]


def _framed(
    y: float, z: float, width: float, height: float, color: Vec3, dice: Random
) -> list[Part]:
    """A print of a few patches, with its lower edge at z."""
    mount = 0.16 * min(width, height)
    wide, high = width - 2 * mount, height - 2 * mount
    frame = dice.choice((BLACK, Surface(PAINTS["walnut"]), Surface(PAINTS["oak"])))
    middle = z + height / 2
    parts = [
        _sheet(0, around(y, width), around(middle, height), frame),
        _sheet(1, around(y, width - 0.05), around(middle, height - 0.05), _PAPER),
        _sheet(2, around(y, wide), around(middle, high), _painted(color)),
    ]
    for layer in range(3, 3 + int(5 * max(width, height))):
        across, up = dice.uniform(0.2, 0.7), dice.uniform(0.2, 0.6)
        at_y = y + dice.uniform(-1, 1) * wide * (1 - across) / 2
        at_z = middle + dice.uniform(-1, 1) * high * (1 - up) / 2
        paint = _painted(shade(PAINTS[dice.choice(CLOTHS)], 1.3))
        parts.append(_sheet(layer, around(at_y, across * wide), around(at_z, up * high), paint))
    return parts


def _painted(color: Vec3) -> Surface:
    return Surface(color, pattern=Pattern.SPECKLE, pattern_size_m=0.05)


# Each paint has a print of its own, which is always the same.
@entry(CLOTHS, form="wide", has_front=True)
def wide_picture(color: Vec3) -> list[Part]:
    return _framed(0, 0, 1.1, 0.72, color, Random(str(color)))


@entry(CLOTHS, form="tall", has_front=True)
def tall_picture(color: Vec3) -> list[Part]:
    return _framed(0, 0, 0.5, 0.7, color, Random(str(color)))


@entry(CLOTHS, form="grouped", has_front=True)
def grouped_picture(color: Vec3) -> list[Part]:
    dice, frames = Random(str(color)), ((-0.36, 0.1, 0.28), (0, 0, 0.3), (0.36, 0.18, 0.28))
    return [part for y, z, wide in frames for part in _framed(y, z, wide, 0.38, color, dice)]


@entry(("tan", "navy", "olive"), has_front=True)
def noticeboard(color: Vec3) -> list[Part]:
    dice = Random(str(color))
    parts = [_sheet(0, 1.0, (0, 0.7), SILVER), _sheet(1, 0.96, (0.02, 0.68), fabric(color))]
    for n in range(6):
        y, z = 0.14 * n - 0.35, dice.uniform(0.18, 0.52)
        note = dice.choice((_PAPER, _PAPER, Surface((0.95, 0.9, 0.55)), Surface((0.7, 0.83, 0.92))))
        size = dice.uniform(0.09, 0.2)
        parts.append(_sheet(2 + n, around(y, size), around(z, 1.35 * size), note))
    return parts


@entry(("blue", "black", "green"), has_front=True)
def whiteboard(color: Vec3) -> list[Part]:
    ink = Surface(color, pattern=Pattern.SPECKLE, pattern_size_m=0.02)
    lines = ((-0.65, 0.1), (-0.6, -0.15), (-0.6, 0.0), (0.2, 0.6))
    return [
        _sheet(0, 1.5, (0, 1.0), SILVER),
        _sheet(1, 1.45, (0.025, 0.975), WHITE),
        *(_sheet(2, y, around(0.82 - 0.13 * n, 0.018), ink) for n, y in enumerate(lines)),
        box((-0.015, 0.05), 0.6, (0, 0.02), SILVER),
    ]


@entry(("white", "cream", "gray"), has_front=True)
def radiator(color: Vec3) -> list[Part]:
    return [
        _ribbed((-0.03, 0.05), 0, 0.95, (0.14, 0.7), shade(color, 1.1), 0.03),
        *(box((-0.05, 0), around(y, 0.025), (0, 0.2), SILVER) for y in (-0.49, 0.49)),
    ]


@entry(CLOTHS, has_front=True)
def coat_rail(color: Vec3) -> list[Part]:
    parts = [box((-0.07, -0.05), 0.8, (0.85, 0.95), Surface(PAINTS["oak"]))]
    for y, low, paint in ((-0.2, 0.0, color), (0.19, 0.2, shade(color[::-1], 0.7))):
        parts.append(box((-0.05, 0.04), around(y, 0.3), (low, 0.7), fabric(paint)))
        parts.append(blob((0, y, 0.66), (0.07, 0.19, 0.25), fabric(paint)))
    return parts


@entry(("white", "gray"), has_front=True)
def light_switch(color: Vec3) -> list[Part]:
    plate = Surface(shade(color, 1.12))
    return [_sheet(0, 0.085, (0, 0.12), plate), _sheet(2, 0.03, (0.04, 0.08), SILVER)]


@entry(("white", "gray"), has_front=True)
def air_vent(color: Vec3) -> list[Part]:
    return [
        _sheet(0, 0.42, (0, 0.2), Surface(color)),
        _ribbed((0, 0.003), 0, 0.37, (0.025, 0.175), shade(color, 0.55), 0.015),
    ]


@entry(("white", "cream", "gray", "clay"), has_front=True)
def splashback(color: Vec3) -> list[Part]:
    tiles = Surface(shade(color, 1.1), pattern=Pattern.TILES, pattern_size_m=0.1)
    return [box(0.008, 1.78, (0, 0.42), tiles)]


@entry(("gray", "white", "black"), has_front=True)
def cooker_hood(color: Vec3) -> list[Part]:
    return [
        box(0.46, 0.58, (0, 0.09), Surface(color)),
        box((-0.23, 0.02), 0.26, (0.09, 0.75), Surface(color)),
        dial((0.23, 0.235), 0.2, 0.045, 0.015, SILVER),
    ]


@entry(("white", "gray"))
def ceiling_light(color: Vec3) -> list[Part]:
    return [
        blob((0, 0, 0.07), (0.2, 0.2, 0.07), _DAYLIGHT),
        cylinder(0.22, (0.07, 0.14), Surface(color)),
    ]


@entry(("white", "gray"), form="long")
def long_ceiling_light(color: Vec3) -> list[Part]:
    return [box(0.24, 1.14, (0, 0.03), _DAYLIGHT), box(0.3, 1.2, (0.02, 0.07), Surface(color))]
