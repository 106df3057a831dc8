"""Tables, seats and storage."""

import math

from groundgym.scenes.catalogue.item import BRIGHT, PAINTS, WOODS, Support, entry
from groundgym.scenes.catalogue.parts import (
    BLACK,
    CHARCOAL,
    SILVER,
    around,
    blob,
    box,
    cylinder,
    fabric,
    legs,
    rod,
    rods,
    shade,
    wood,
)
from groundgym.scenes.primitives import Part, Pattern, Surface, Vec3

_UPHOLSTERY = ("blue", "green", "red", "gray", "yellow", "orange")
CUPBOARDS = ("white", "beige", "gray", "brown")
_WORKTOP = Surface((0.80, 0.79, 0.76), pattern=Pattern.SPECKLE, pattern_size_m=0.008)
_SHELF_HEIGHTS_M = (0.08, 0.48, 0.88, 1.28)


def table_top(depth: float, width: float, z: tuple[float, float], color: Vec3) -> Part:
    # Turned, so that the grain runs along the longer side.
    return box(width, depth, z, wood(color), yaw=math.pi / 2)


def _table(depth: float, width: float, height: float, color: Vec3) -> list[Part]:
    frame = Surface(shade(color, 0.85))
    return [
        table_top(depth, width, (height - 0.035, height), color),
        *legs(depth / 2 - 0.06, width / 2 - 0.06, height - 0.035, 0.055, frame),
    ]


@entry(WOODS, Support((0, 0, 0.75), (0.475, 0.8)))
def dining_table(color: Vec3) -> list[Part]:
    return _table(0.95, 1.6, 0.75, color)


@entry(WOODS, Support((0, 0, 0.74), (0.85, 1.2)))
def work_table(color: Vec3) -> list[Part]:
    return _table(1.7, 2.4, 0.74, color)


@entry(WOODS, Support((0, 0, 0.42), (0.4, 0.65)))
def coffee_table(color: Vec3) -> list[Part]:
    return _table(0.8, 1.3, 0.42, color)


@entry(WOODS, Support((0, 0, 0.55), (0.225, 0.225)))
def side_table(color: Vec3) -> list[Part]:
    return [*_table(0.45, 0.45, 0.55, color), box(0.36, 0.36, (0.16, 0.18), wood(color))]


def drawers(x: float, y: float, width: float, edges: list[float], color: Vec3) -> list[Part]:
    parts = []
    for n in range(len(edges) - 1):
        low, high = edges[n] + 0.008, edges[n + 1] - 0.008
        grip = around(low + 0.65 * (high - low), 0.018)
        parts.append(box((x, x + 0.015), around(y, width), (low, high), Surface(color)))
        parts.append(box((x + 0.015, x + 0.03), around(y, 0.14), grip, CHARCOAL))
    return parts


@entry(WOODS, Support((0, 0, 0.74), (0.4, 0.8)), has_front=True)
def desk(color: Vec3) -> list[Part]:
    frame = Surface(shade(color, 0.75))
    return [
        table_top(0.8, 1.6, (0.705, 0.74), color),
        box(0.72, (-0.77, -0.73), (0, 0.705), frame),
        box((-0.36, 0.34), (0.35, 0.77), (0, 0.705), frame),
        *drawers(0.34, 0.56, 0.39, [0.04, 0.3, 0.5, 0.7], color),
    ]


def cupboard_doors(x: float, width: float, z: tuple[float, float], color: Vec3) -> list[Part]:
    """Pairs of doors on the plane `x`, with a handle beside each pair's meeting edges."""
    count = 2 * round(width / 0.9)
    door, parts = width / count, []
    for n in range(count):
        y = (n + 0.5) * door - width / 2
        grip = around(y + (door / 2 - 0.05) * (-1) ** n, 0.016)
        parts.append(box((x, x + 0.015), around(y, door - 0.016), z, Surface(color)))
        parts.append(box((x + 0.015, x + 0.03), grip, around(sum(z) / 2, 0.14), CHARCOAL))
    return parts


def kitchen_unit(width: float, color: Vec3) -> list[Part]:
    """Cupboards of any width under a worktop that is 0.65 m deep and 0.9 m high."""
    return [
        box((-0.325, 0.23), width, (0, 0.1), CHARCOAL),
        box((-0.325, 0.285), width, (0.1, 0.86), Surface(shade(color, 0.6))),
        *cupboard_doors(0.285, width, (0.11, 0.85), color),
        box(0.65, width, (0.86, 0.9), _WORKTOP),
    ]


@entry(CUPBOARDS, Support((0, 0, 0.9), (0.325, 0.9)), has_front=True)
def counter(color: Vec3) -> list[Part]:
    return kitchen_unit(1.8, color)


@entry(CUPBOARDS, has_front=True)
def sink(color: Vec3) -> list[Part]:
    tap: list[Vec3] = [(-0.25, 0, 0.91), (-0.25, 0, 1.14), (-0.1, 0, 1.17), (-0.06, 0, 1.11)]
    return [
        *kitchen_unit(0.8, color),
        box((-0.2, 0.25), 0.6, (0.9, 0.906), SILVER),
        box((-0.17, 0.22), 0.54, (0.9, 0.909), Surface((0.42, 0.45, 0.49))),
        cylinder(0.03, (0.9, 0.912), BLACK),
        *rods(tap, 0.014, SILVER),
    ]


@entry(WOODS, Support((0, 0, 0.6), (0.24, 0.8)), has_front=True)
def sideboard(color: Vec3) -> list[Part]:
    return [
        *legs(0.17, 0.72, 0.12, 0.04, CHARCOAL),
        box((-0.24, 0.205), 1.58, (0.12, 0.57), Surface(shade(color, 0.6))),
        *cupboard_doors(0.205, 1.58, (0.13, 0.56), color),
        table_top(0.48, 1.6, (0.57, 0.6), color),
    ]


@entry(("gray", "white", "black"), Support((-0.015, 0, 1.0), (0.26, 0.22)), has_front=True)
def filing_cabinet(color: Vec3) -> list[Part]:
    return [
        box((-0.275, 0.245), 0.44, (0, 1.0), Surface(shade(color, 0.75))),
        *drawers(0.245, 0, 0.4, [0.04, 0.35, 0.66, 0.97], color),
    ]


@entry(
    WOODS,
    *(Support((0.01, 0, z), (0.17, 0.47), headroom_m=0.37) for z in _SHELF_HEIGHTS_M),
    has_front=True,
)
def bookshelf(color: Vec3) -> list[Part]:
    board = Surface(color)
    return [
        box((-0.18, -0.16), 0.94, (0, 1.68), Surface(shade(color, 0.85))),
        *(box(0.36, around(y, 0.03), (0, 1.68), board) for y in (-0.485, 0.485)),
        *(box((-0.16, 0.18), 0.94, (z - 0.03, z), board) for z in (*_SHELF_HEIGHTS_M, 1.68)),
    ]


def _couch(seats: int, color: Vec3) -> list[Part]:
    half, frame, soft = 0.3 * seats, fabric(shade(color, 0.85)), fabric(color)
    parts = [
        *legs(0.36, half + 0.08, 0.08, 0.05, CHARCOAL),
        box((-0.43, 0.4), 2 * half, (0.08, 0.3), frame),
        box((-0.43, -0.27), 2 * half, (0.3, 0.78), frame),
    ]
    for y in (-half - 0.08, half + 0.08):
        parts.append(box(0.86, around(y, 0.16), (0.08, 0.54), frame))
        parts.append(rod((-0.35, y, 0.54), (0.35, y, 0.54), 0.08, soft))
    for y in (0.6 * n + 0.3 - half for n in range(seats)):
        parts.append(box((-0.27, 0.43), around(y, 0.58), (0.3, 0.44), soft))
        parts.append(box((-0.3, -0.16), around(y, 0.57), (0.44, 0.85), soft, pitch=-0.2))
    return parts


@entry(_UPHOLSTERY, Support((0.16, 0, 0.44), (0.27, 0.88)), has_front=True)
def sofa(color: Vec3) -> list[Part]:
    return _couch(3, color)


@entry(_UPHOLSTERY, Support((0.16, 0, 0.44), (0.27, 0.28)), has_front=True)
def armchair(color: Vec3) -> list[Part]:
    return _couch(1, color)


@entry(("brown", "white", "red", "blue", "green", "yellow"), has_front=True, mass_kg=4.5)
def chair(color: Vec3) -> list[Part]:
    paint = Surface(color)
    return [
        *legs(0.19, 0.19, 0.42, 0.04, Surface(shade(color, 0.85))),
        box(0.44, 0.44, (0.42, 0.46), paint),
        *(box((-0.21, -0.17), around(y, 0.04), (0.46, 0.9), paint) for y in (-0.19, 0.19)),
        *(box((-0.2, -0.18), 0.34, z, paint) for z in ((0.6, 0.68), (0.76, 0.89))),
    ]


@entry(("black", "blue", "red", "green"), has_front=True, mass_kg=12.0)
def office_chair(color: Vec3) -> list[Part]:
    parts = [
        cylinder(0.028, (0.09, 0.44), SILVER),
        box(0.48, 0.48, (0.43, 0.51), fabric(color)),
        box((-0.28, -0.22), 0.44, (0.6, 1.04), fabric(color), pitch=-0.1),
        box((-0.29, -0.25), 0.07, (0.44, 0.75), CHARCOAL),
    ]
    for y in (-0.26, 0.26):
        parts += rods([(0.1, y, 0.47), (0.1, y, 0.67), (-0.22, y, 0.67)], 0.018, CHARCOAL)
    for turn in (math.tau * n / 5 for n in range(5)):
        x, y = 0.27 * math.cos(turn), 0.27 * math.sin(turn)
        parts += [rod((0, 0, 0.11), (x, y, 0.07), 0.02, CHARCOAL), blob((x, y, 0.03), 0.03, BLACK)]
    return parts


@entry(BRIGHT, mass_kg=2.5)
def stool(color: Vec3) -> list[Part]:
    leg = Surface(PAINTS["beige"])
    return [
        cylinder(0.18, (0.42, 0.47), Surface(color)),
        *(
            rod((0.15 * i, 0.15 * j, 0.02), (0.09 * i, 0.09 * j, 0.42), 0.02, leg)
            for i in (-1, 1)
            for j in (-1, 1)
        ),
    ]
