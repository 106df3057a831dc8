"""What gathers on the shelves and tables of a room that is lived in. Each has few parts."""

import math
from functools import reduce
from operator import add
from random import Random

from groundgym.scenes.catalogue.item import BRIGHT, CLOTHS, PAINTS, entry
from groundgym.scenes.catalogue.parts import (
    BLACK,
    CHARCOAL,
    LAMPSHADE,
    SILVER,
    WHITE,
    around,
    blob,
    box,
    cylinder,
    fabric,
    shade,
)
from groundgym.scenes.primitives import Part, Pattern, Shape, Surface, Vec3

_FOLIAGE = Surface((0.24, 0.4, 0.2), pattern=Pattern.SPECKLE, pattern_size_m=0.04)
_PRINT = Surface((0.8, 0.8, 0.8), pattern=Pattern.STRIPES, pattern_size_m=0.012)
_POTS = ("clay", "cream", "charcoal")


def _volumes(widths_m: tuple[float, ...], color: Vec3) -> list[Part]:
    """Sets of books, each one block whose stripes are the spines. Each paint has its own sets."""
    # Not `sum`, whose rounding changed in Python 3.12.
    dice, y_m, parts = Random(str(color)), -reduce(add, widths_m) / 2, list[Part]()
    heights_m = dice.sample((0.19, 0.21, 0.23, 0.25, 0.26, 0.28), 5)
    heights_m.insert(dice.randrange(len(widths_m)), 0.29)
    for width_m, height_m in zip(dice.sample(widths_m, len(widths_m)), heights_m, strict=False):
        paint = shade(PAINTS[dice.choice((*CLOTHS, "white", "red"))], 1.1) if parts else color
        spines = Surface(paint, pattern=Pattern.STRIPES, pattern_size_m=dice.uniform(0.02, 0.035))
        center_m, half_m = (0, y_m + width_m / 2, height_m / 2), (width_m / 2, 0.09, height_m / 2)
        parts.append(Part(Shape.BOX, center_m, half_m, spines, (0.0, 0.0, math.pi / 2)))
        y_m += width_m
    return parts


@entry(CLOTHS, form="long", has_front=True, mass_kg=12.0)
def long_row_of_books(color: Vec3) -> list[Part]:
    return _volumes((0.16, 0.06, 0.13, 0.09, 0.18, 0.1), color)


@entry(CLOTHS, form="mixed", has_front=True, mass_kg=7.0)
def mixed_row_of_books(color: Vec3) -> list[Part]:
    return _volumes((0.14, 0.05, 0.11, 0.12), color)


@entry(("black", "navy", "white", "wine"), has_front=True, mass_kg=3.0)
def row_of_binders(color: Vec3) -> list[Part]:
    return [
        *(box(0.2, around(y, 0.066), (0, 0.31), Surface(color)) for y in (-0.07, 0, 0.07)),
        box((0.09, 0.101), 0.19, (0.16, 0.26), WHITE),
    ]


@entry(("white", "cream"), mass_kg=0.05)
def sheet_of_paper(color: Vec3) -> list[Part]:
    return [
        box(0.297, 0.21, (0, 0.002), Surface(shade(color, 1.12))),
        box(0.22, 0.15, (0.002, 0.003), _PRINT),
    ]


@entry(CLOTHS, mass_kg=1.0)
def pile_of_papers(color: Vec3) -> list[Part]:
    return [
        box(0.3, 0.22, (0, 0.025), WHITE),
        box(0.31, 0.23, (0.025, 0.035), Surface(color), yaw=0.15),
        box(0.29, 0.21, (0.035, 0.05), WHITE, yaw=-0.1),
        box(0.2, 0.14, (0.05, 0.051), _PRINT, yaw=-0.1),
    ]


@entry(CLOTHS, has_front=True, mass_kg=0.3)
def photo_frame(color: Vec3) -> list[Part]:
    return [
        box((-0.05, 0), 0.04, (0, 0.1), CHARCOAL),
        box((0, 0.012), 0.16, (0, 0.21), BLACK),
        box((0, 0.014), 0.13, (0.015, 0.195), WHITE),
        box((0, 0.016), 0.09, (0.04, 0.17), fabric(color)),
    ]


@entry(("cream", "tan", "clay", "white"), mass_kg=0.6)
def jar(color: Vec3) -> list[Part]:
    return [cylinder(0.055, (0, 0.15), Surface(color)), cylinder(0.058, (0.15, 0.175), SILVER)]


@entry(("cream", "wine", "white"), mass_kg=0.3)
def candlestick(color: Vec3) -> list[Part]:
    brass = Surface((0.7, 0.58, 0.3))
    return [
        cylinder(0.04, (0, 0.015), brass),
        cylinder(0.008, (0.015, 0.12), brass),
        cylinder(0.013, (0.12, 0.28), Surface(color)),
    ]


@entry(CLOTHS, has_front=True, mass_kg=1.0)
def storage_box(color: Vec3) -> list[Part]:
    return [
        box(0.2, 0.28, (0, 0.15), Surface(color)),
        box(0.21, 0.29, (0.15, 0.18), Surface(shade(color, 0.85))),
        box((0.1, 0.102), 0.08, (0.06, 0.1), WHITE),
    ]


@entry(CLOTHS, mass_kg=0.6)
def pile_of_linen(color: Vec3) -> list[Part]:
    return [
        box(0.26, 0.32, (0, 0.05), fabric(color)),
        box(0.25, 0.3, (0.05, 0.09), fabric(PAINTS["white"]), yaw=0.1),
        box(0.22, 0.28, (0.09, 0.13), fabric(shade(color, 1.25)), yaw=-0.08),
    ]


@entry(BRIGHT, has_front=True, mass_kg=0.5)
def packet(color: Vec3) -> list[Part]:
    return [
        box(0.06, 0.18, (0, 0.26), Surface(shade(color, 0.85))),
        box(0.062, 0.14, (0.17, 0.22), WHITE),
        box(0.062, 0.1, (0.04, 0.13), fabric(PAINTS["beige"])),
    ]


@entry(("white", "charcoal"), has_front=True, mass_kg=6.0)
def printer(color: Vec3) -> list[Part]:
    return [
        box(0.34, 0.42, (0, 0.18), Surface(color)),
        box((0.1, 0.172), 0.28, (0.04, 0.09), BLACK),
        box((0.1, 0.24), 0.21, (0.04, 0.048), WHITE),
        box((-0.16, -0.15), 0.21, (0.17, 0.31), WHITE, pitch=-0.2),
    ]


@entry(_POTS, form="bushy", mass_kg=9.0)
def bushy_potted_plant(color: Vec3) -> list[Part]:
    parts = [
        cylinder(0.15, (0, 0.3), Surface(color)),
        cylinder(0.015, (0.3, 0.9), Surface(PAINTS["walnut"])),
    ]
    for n in range(13):
        yaw, out_m = 2.4 * n, 0.14 - 0.006 * n
        center_m = out_m * math.cos(yaw), out_m * math.sin(yaw), 0.55 + 0.05 * n
        parts.append(blob(center_m, (0.15, 0.08, 0.025), _FOLIAGE, pitch=0.6 - 0.13 * n, yaw=yaw))
    return parts


@entry(("cream", "charcoal", "tan"), form="drum", mass_kg=5.0)
def drum_floor_lamp(color: Vec3) -> list[Part]:
    return [
        box(0.28, 0.28, (0, 0.03), Surface(color)),
        box(0.04, 0.04, (0.03, 1.3), Surface(color)),
        cylinder(0.22, (1.3, 1.52), fabric(LAMPSHADE.color)),
    ]
