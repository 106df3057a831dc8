"""Books, toys, plants, luggage and containers."""

import math

from groundgym.scenes.catalogue.item import BRIGHT, PAINTS, Support, entry
from groundgym.scenes.catalogue.parts import (
    BLACK,
    CHARCOAL,
    LAMPSHADE,
    LEAF,
    SILVER,
    WHITE,
    around,
    blob,
    box,
    cylinder,
    fabric,
    open_box,
    rod,
    rods,
    shade,
    staves,
)
from groundgym.scenes.primitives import Part, Pattern, Surface, Vec3

_SOIL = Surface((0.22, 0.15, 0.1))


@entry(BRIGHT, mass_kg=0.5)
def book(color: Vec3) -> list[Part]:
    cover = Surface(color)
    return [
        *(box(0.23, 0.16, z, cover) for z in ((0, 0.004), (0.034, 0.038))),
        box(0.23, (-0.08, -0.075), (0.004, 0.034), cover),
        box(0.224, (-0.075, 0.077), (0.004, 0.034), WHITE),
        box((-0.075, -0.04), 0.1, (0.038, 0.04), LAMPSHADE),
    ]


@entry(BRIGHT, has_front=True, mass_kg=3.0)
def row_of_books(color: Vec3) -> list[Part]:
    covers = [color, PAINTS["beige"], shade(color, 0.6), PAINTS["white"], color[::-1]]
    heights = (0.25, 0.22, 0.27, 0.2, 0.24)
    return [
        box(0.17, around(0.046 * (n - 2), 0.043), (0, height), Surface(cover))
        for n, (cover, height) in enumerate(zip(covers, heights, strict=True))
    ]


@entry(("gray", "blue", "green", "red"), Support((0, 0, 0.012), (0.08, 0.08)), mass_kg=0.9)
def trash_bin(color: Vec3) -> list[Part]:
    return [
        cylinder(0.122, (0, 0.012), CHARCOAL),
        *staves((0.125, 0.155), (0.001, 0.38), 0.008, 10, Surface(color)),
    ]


@entry(("beige", "brown", "white"), Support((0, 0, 0.012), (0.138, 0.198)), mass_kg=0.6)
def basket(color: Vec3) -> list[Part]:
    weave = Surface(color, pattern=Pattern.CHECKER, pattern_size_m=0.03)
    handle: list[Vec3] = [(-0.144, 0, 0.2), (-0.09, 0, 0.36), (0.09, 0, 0.36), (0.144, 0, 0.2)]
    return [
        *open_box((0.3, 0.42, 0.21), 0.012, weave),
        *rods(handle, 0.011, Surface(shade(color, 0.8))),
    ]


def _plant(scale: float, color: Vec3) -> list[Part]:
    rim = 0.1 * scale
    parts = [
        cylinder(0.05 * scale, (0, 0.8 * rim), Surface(color)),
        cylinder(0.058 * scale, (0.8 * rim, rim), Surface(color)),
        cylinder(0.049 * scale, (rim, 1.02 * rim), _SOIL),
    ]
    for n in range(9):
        yaw, lean, length = 2.4 * n, 0.1 + 0.075 * n, (0.1 - 0.004 * n) * scale
        out, up = length * math.sin(lean), length * math.cos(lean)
        center = (out * math.cos(yaw), out * math.sin(yaw), rim + up)
        green = Surface(shade(LEAF.color, 0.9 + 0.2 * (n % 3)))
        parts.append(
            blob(center, (0.008 * scale, 0.024 * scale, length), green, pitch=lean, yaw=yaw)
        )
    return parts


@entry(("orange", "white", "blue"), mass_kg=0.8)
def small_plant(color: Vec3) -> list[Part]:
    return _plant(1.0, color)


@entry(("orange", "white", "blue"), mass_kg=9.0)
def potted_plant(color: Vec3) -> list[Part]:
    return _plant(2.8, color)


@entry(("blue", "white", "purple", "red"), mass_kg=0.7)
def vase(color: Vec3) -> list[Part]:
    glaze = Surface(color)
    parts = [
        cylinder(0.035, (0, 0.02), glaze),
        blob((0, 0, 0.075), (0.06, 0.06, 0.072), glaze),
        cylinder(0.024, (0.13, 0.19), glaze),
    ]
    blooms = {"pink": (0.04, 0, 0.29), "yellow": (-0.02, 0.04, 0.31), "red": (-0.02, -0.04, 0.27)}
    for paint, top in blooms.items():
        parts.append(rod((0, 0, 0.18), top, 0.004, LEAF))
        parts.append(blob(top, (0.026, 0.026, 0.018), Surface(PAINTS[paint])))
    return parts


@entry(("brown",), mass_kg=2.0)
def cardboard_box(color: Vec3) -> list[Part]:
    return [
        box(0.36, 0.46, (0, 0.32), Surface(shade(color, 1.45))),
        box(0.06, 0.464, (0.22, 0.323), Surface(shade(color, 1.05))),
        *(box(around(x, 0.004), (0.04, 0.17), (0.07, 0.16), WHITE) for x in (-0.18, 0.18)),
    ]


@entry(("red", "blue", "green", "purple"), mass_kg=0.5)
def gift_box(color: Vec3) -> list[Part]:
    ribbon = Surface(PAINTS["yellow"])
    return [
        box(0.17, 0.17, (0, 0.11), Surface(color)),
        box(0.174, 0.024, (0, 0.112), ribbon),
        box(0.024, 0.174, (0, 0.113), ribbon),
        *(blob((x, x, 0.126), (0.03, 0.016, 0.015), ribbon, yaw=0.8) for x in (-0.019, 0.019)),
    ]


@entry(BRIGHT, mass_kg=0.3)
def ball(color: Vec3) -> list[Part]:
    return [
        blob((0, 0, 0.152), 0.15, Surface(color)),
        *(blob((0, 0, 0.152), (0.152, 0.11, 0.152), WHITE, yaw=yaw) for yaw in (0, math.pi / 2)),
    ]


@entry(("brown", "pink", "white"), has_front=True, mass_kg=0.3)
def teddy_bear(color: Vec3) -> list[Part]:
    fur, muzzle = Surface(color), Surface((0.93, 0.82, 0.66))
    parts = [
        blob((-0.02, 0, 0.075), (0.058, 0.064, 0.075), fur),
        blob((-0.015, 0, 0.185), 0.055, fur),
        blob((0.033, 0, 0.173), 0.024, muzzle),
        blob((0.055, 0, 0.179), 0.009, BLACK),
    ]
    for side in (-1, 1):
        parts += [
            blob((-0.02, 0.045 * side, 0.232), (0.012, 0.022, 0.022), fur),
            blob((0.031, 0.022 * side, 0.203), 0.008, BLACK),
            rod((-0.015, 0.055 * side, 0.12), (0.02, 0.085 * side, 0.08), 0.02, fur),
            rod((0, 0.035 * side, 0.025), (0.06, 0.06 * side, 0.025), 0.025, fur),
        ]
    return parts


@entry(("red", "blue", "green", "purple", "orange"), mass_kg=4.0)
def suitcase(color: Vec3) -> list[Part]:
    rib = Surface(shade(color, 0.75))
    handle: list[Vec3] = [(-0.08, y, z) for y, z in ((-0.08, 0.6), (-0.08, 0.85), (0.08, 0.85))]
    return [
        box(0.24, 0.4, (0.05, 0.61), Surface(color)),
        *(box(0.25, around(y, 0.02), (0.09, 0.57), rib) for y in (-0.11, 0, 0.11)),
        box(0.015, 0.406, (0.047, 0.613), BLACK),
        *rods([*handle, (-0.08, 0.08, 0.6)], 0.011, SILVER),
        *(blob((x, y, 0.03), 0.03, BLACK) for x in (-0.085, 0.085) for y in (-0.16, 0.16)),
    ]


@entry((*BRIGHT, "white"), mass_kg=0.4)
def cushion(color: Vec3) -> list[Part]:
    return [
        blob((0, 0, 0.06), (0.19, 0.19, 0.06), fabric(color)),
        blob((0, 0, 0.112), 0.014, WHITE),
    ]


@entry(("red", "blue", "green", "orange"), mass_kg=3.0)
def toolbox(color: Vec3) -> list[Part]:
    handle: list[Vec3] = [(0, -0.06, 0.1), (0, -0.05, 0.12), (0, 0.05, 0.12), (0, 0.06, 0.1)]
    return [
        box(0.15, 0.39, (0, 0.07), Surface(color)),
        box(0.156, 0.396, (0.07, 0.1), Surface(shade(color, 0.8))),
        *(box(0.16, around(y, 0.025), (0.05, 0.102), SILVER) for y in (-0.12, 0.12)),
        *rods(handle, 0.007, BLACK),
    ]


@entry(("gray", "green", "blue"), mass_kg=0.7)
def egg_carton(color: Vec3) -> list[Part]:
    """Open, and with most of its eggs gone."""
    shell, cups = Surface((0.93, 0.78, 0.6)), ((-1, -2), (1, -2), (-1, -1), (1, 0), (-1, 2), (1, 1))
    return [
        box(0.15, 0.32, (0, 0.03), Surface(color)),
        *(blob((0.036 * i, 0.06 * j, 0.03), (0.024, 0.024, 0.03), shell) for i, j in cups),
    ]


@entry(("brown", "black"), mass_kg=1.0)
def chessboard(color: Vec3) -> list[Part]:
    squares = Surface((0.95, 0.9, 0.78), pattern=Pattern.CHECKER, pattern_size_m=0.04)
    return [box(0.36, 0.36, (0, 0.03), Surface(color)), box(0.32, 0.32, (0.03, 0.031), squares)]


@entry(("yellow",), has_front=True, mass_kg=0.2)
def toy_duck(color: Vec3) -> list[Part]:
    skin, wing = Surface(color), Surface(shade(color, 0.85))
    return [
        blob((-0.01, 0, 0.055), (0.1, 0.075, 0.055), skin),
        blob((-0.1, 0, 0.09), (0.04, 0.03, 0.016), skin, pitch=0.8),
        blob((0.045, 0, 0.135), 0.05, skin),
        blob((0.1, 0, 0.128), (0.034, 0.028, 0.011), Surface(PAINTS["orange"])),
        *(blob((0.073, side * 0.03, 0.158), 0.009, BLACK) for side in (-1, 1)),
        *(blob((-0.02, side * 0.062, 0.07), (0.055, 0.018, 0.028), wing) for side in (-1, 1)),
    ]


@entry(("red", "blue", "green", "orange"), has_front=True, mass_kg=0.6)
def toy_truck(color: Vec3) -> list[Part]:
    paint, glass = Surface(color), Surface((0.65, 0.85, 0.95))
    wheels = ((x, y, 0.03) for x in (-0.09, 0.09) for y in (-0.058, 0.058))
    return [
        box(0.29, 0.11, (0.025, 0.04), CHARCOAL),
        box((-0.145, 0.01), 0.125, (0.04, 0.135), WHITE),
        box((0.018, 0.085), 0.11, (0.04, 0.12), paint),
        box((0.085, 0.145), 0.11, (0.04, 0.078), paint),
        box((0.04, 0.087), 0.114, (0.083, 0.112), glass),
        *(blob((0.143, side * 0.036, 0.06), 0.011, LAMPSHADE) for side in (-1, 1)),
        *(blob(hub, (0.03, 0.014, 0.03), BLACK) for hub in wheels),
    ]


@entry(("red", "blue", "green", "orange"), has_front=True, mass_kg=0.3)
def toy_airplane(color: Vec3) -> list[Part]:
    paint, level = Surface(color), (0.028, 0.036)
    return [
        blob((0, 0, 0.032), (0.15, 0.032, 0.032), paint),
        blob((0.08, 0, 0.053), (0.035, 0.018, 0.014), CHARCOAL),
        *(
            box(around(x, chord), around(side * span / 2, span), level, paint, yaw=side * 0.4)
            for x, chord, span in ((0, 0.055, 0.14), (-0.125, 0.03, 0.06))
            for side in (-1, 1)
        ),
        box((-0.145, -0.105), 0.007, (0.035, 0.1), WHITE, pitch=-0.35),
    ]
