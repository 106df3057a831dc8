"""More forms of tables, shelves and cabinets. A table's top is about that of its plain form."""

from groundgym.scenes.catalogue.furniture import CUPBOARDS, cupboard_doors, drawers, table_top
from groundgym.scenes.catalogue.item import TIMBERS, Support, entry
from groundgym.scenes.catalogue.parts import (
    BLACK,
    CHARCOAL,
    SILVER,
    around,
    box,
    cylinder,
    legs,
    shade,
    wood,
)
from groundgym.scenes.primitives import Part, Pattern, Surface, Vec3

_GRANITE = Surface((0.33, 0.32, 0.32), pattern=Pattern.SPECKLE, pattern_size_m=0.008)
_TALL_M, _LOW_M, _RACK_M = (0.08, 0.46, 0.84, 1.22, 1.6), (0.06, 0.44), (0.025, 0.385)


@entry(TIMBERS, Support((0, 0, 0.76), (0.475, 0.8)), form="trestle")
def trestle_dining_table(color: Vec3) -> list[Part]:
    frame = Surface(shade(color, 0.8))
    return [
        table_top(0.95, 1.6, (0.71, 0.76), color),
        *(box(0.3, around(y, 0.06), (0.06, 0.71), frame) for y in (-0.55, 0.55)),
        *(box(0.75, around(y, 0.09), (0, 0.06), frame) for y in (-0.55, 0.55)),
        box(0.04, 1.04, (0.25, 0.35), frame),
    ]


@entry(TIMBERS, Support((0, 0, 0.74), (0.475, 0.8)), form="steel")
def steel_dining_table(color: Vec3) -> list[Part]:
    return [
        table_top(0.95, 1.6, (0.715, 0.74), color),
        box(0.85, 1.5, (0.67, 0.715), CHARCOAL),
        *legs(0.41, 0.735, 0.67, 0.03, CHARCOAL),
    ]


@entry(TIMBERS, Support((0, 0, 0.43), (0.4, 0.65)), form="shelved")
def shelved_coffee_table(color: Vec3) -> list[Part]:
    return [
        table_top(0.8, 1.3, (0.38, 0.43), color),
        table_top(0.74, 1.16, (0.1, 0.13), color),
        *(box(0.76, around(y, 0.05), (0, 0.38), Surface(shade(color, 0.8))) for y in (-0.6, 0.6)),
    ]


@entry(TIMBERS, Support((0, 0, 0.56), (0.225, 0.225)), form="closed", has_front=True)
def closed_side_table(color: Vec3) -> list[Part]:
    return [
        table_top(0.45, 0.45, (0.535, 0.56), color),
        box((-0.215, 0.19), 0.42, (0, 0.535), Surface(shade(color, 0.75))),
        *drawers(0.19, 0, 0.4, [0.05, 0.32, 0.53], color),
    ]


@entry(TIMBERS, Support((0, 0, 0.73), (0.4, 0.8)), form="writing", has_front=True)
def writing_desk(color: Vec3) -> list[Part]:
    return [
        table_top(0.8, 1.6, (0.7, 0.73), color),
        box((-0.36, -0.34), 1.46, (0.35, 0.7), Surface(shade(color, 0.8))),
        *legs(0.35, 0.75, 0.7, 0.04, SILVER),
    ]


@entry(TIMBERS, Support((0, 0, 0.75), (0.4, 0.8)), form="pedestal", has_front=True)
def pedestal_desk(color: Vec3) -> list[Part]:
    parts = [table_top(0.8, 1.6, (0.705, 0.75), color)]
    for y in (-0.57, 0.57):
        parts.append(box((-0.37, 0.34), around(y, 0.42), (0, 0.705), Surface(shade(color, 0.75))))
        parts += drawers(0.34, y, 0.39, [0.05, 0.45, 0.7], color)
    return parts


@entry(CUPBOARDS, Support((0, 0, 0.91), (0.325, 0.9)), form="granite", has_front=True)
def granite_counter(color: Vec3) -> list[Part]:
    return [
        box((-0.325, 0.23), 1.8, (0, 0.1), CHARCOAL),
        box((-0.325, 0.285), 1.8, (0.1, 0.87), Surface(shade(color, 0.6))),
        *cupboard_doors(0.285, 1.8, (0.11, 0.68), color),
        *(part for y in (-0.45, 0.45) for part in drawers(0.285, y, 0.885, [0.685, 0.865], color)),
        box(0.65, 1.8, (0.87, 0.91), _GRANITE),
    ]


def _shelving(
    depth: float, width: float, heights: tuple[float, ...], top: float, color: Vec3
) -> list[Part]:
    board, x, y = Surface(color), depth / 2, width / 2
    return [
        box((-x, 0.015 - x), width - 0.05, (0, top), Surface(shade(color, 0.7))),
        *(box(depth, (side * y, side * (y - 0.025)), (0, top), board) for side in (-1, 1)),
        *(box((0.015 - x, x), width - 0.05, (z - 0.025, z), board) for z in (*heights, top)),
    ]


@entry(TIMBERS, Support((0, 0, 0.61), (0.24, 0.8)), form="open", has_front=True)
def open_sideboard(color: Vec3) -> list[Part]:
    return [
        *_shelving(0.48, 1.6, (0.06, 0.34), 0.61, color),
        *(box((-0.22, 0.238), around(y, 0.42), (0.06, 0.585), wood(color)) for y in (-0.56, 0.56)),
        box((-0.1, 0.2), 0.42, (0.34, 0.41), BLACK),
        box((-0.1, 0.18), (-0.3, 0.05), (0.06, 0.16), SILVER),
    ]


@entry(
    TIMBERS,
    *(Support((0.01, 0, z), (0.15, 0.42), headroom_m=0.35) for z in _TALL_M),
    form="tall",
    has_front=True,
)
def tall_bookshelf(color: Vec3) -> list[Part]:
    return _shelving(0.32, 0.9, _TALL_M, 1.98, color)


@entry(
    TIMBERS,
    *(Support((0.01, 0, z), (0.15, 0.57), headroom_m=0.35) for z in _LOW_M),
    form="low",
    has_front=True,
)
def low_bookshelf(color: Vec3) -> list[Part]:
    return _shelving(0.32, 1.2, _LOW_M, 0.82, color)


@entry(
    TIMBERS,
    *(Support((0.01, 0, z), (0.11, 0.42), headroom_m=0.33) for z in _RACK_M),
    form="hanging",
    has_front=True,
)
def hanging_bookshelf(color: Vec3) -> list[Part]:
    return _shelving(0.24, 0.9, _RACK_M, 0.745, color)


@entry(TIMBERS, has_front=True)
def wardrobe(color: Vec3) -> list[Part]:
    return [
        box((-0.29, 0.26), 1.4, (0, 1.96), Surface(shade(color, 0.7))),
        *cupboard_doors(0.26, 1.4, (0.42, 1.93), color),
        *(part for y in (-0.35, 0.35) for part in drawers(0.26, y, 0.685, [0.07, 0.41], color)),
        box(0.6, 1.44, (1.96, 2.0), Surface(color)),
    ]


@entry(TIMBERS, Support((0, 0, 0.88), (0.23, 0.55)), has_front=True)
def dresser(color: Vec3) -> list[Part]:
    return [
        box((-0.23, 0.195), 1.06, (0, 0.85), Surface(shade(color, 0.7))),
        *drawers(0.195, 0, 1.02, [0.07, 0.35, 0.61, 0.84], color),
        table_top(0.46, 1.1, (0.85, 0.88), color),
    ]


@entry(("white", "gray", "charcoal"), form="wide", has_front=True)
def wide_fridge(color: Vec3) -> list[Part]:
    return [
        box((-0.35, 0.25), 0.84, (0, 1.8), Surface(shade(color, 0.8))),
        *(box((0.25, 0.31), around(y, 0.41), (0.07, 1.8), Surface(color)) for y in (-0.215, 0.215)),
        *(cylinder(0.012, (0.7, 1.5), SILVER, x=0.325, y=y) for y in (-0.05, 0.05)),
        box((0.31, 0.315), (-0.33, -0.13), (1.0, 1.32), BLACK),
    ]


@entry(("white", "cream", "clay"), Support((0, 0, 1.15), (0.14, 0.7)), has_front=True)
def fireplace(color: Vec3) -> list[Part]:
    bricks = Surface(color, pattern=Pattern.TILES, pattern_size_m=0.14)
    return [
        box((-0.15, -0.12), 0.7, (0, 0.75), BLACK),
        *(box((-0.15, 0.1), around(y, 0.3), (0, 0.75), bricks) for y in (-0.5, 0.5)),
        box((-0.15, 0.1), 1.3, (0.75, 1.09), bricks),
        box(0.3, 1.45, (1.09, 1.15), Surface(shade(color, 0.6))),
        box((-0.12, 0.06), 0.45, (0, 0.14), CHARCOAL),
    ]
