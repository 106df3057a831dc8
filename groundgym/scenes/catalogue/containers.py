"""Things that hold other things."""

from groundgym.scenes.catalogue.item import BRIGHT, Look, entry
from groundgym.scenes.catalogue.parts import (
    CHARCOAL,
    WHITE,
    around,
    box,
    cylinder,
    fabric,
    open_box,
    rod,
    rods,
    shade,
    wood,
)
from groundgym.scenes.primitives import Pattern, Surface, Vec3

WALL_M = 0.01
TOTE_M: Vec3 = (0.25, 0.32, 0.19)
BASKET_M: Vec3 = (0.27, 0.36, 0.13)
WOODEN_TRAY_M: Vec3 = (0.26, 0.42, 0.04)
MEAL_TRAY_M: Vec3 = (0.26, 0.34, 0.035)
BIN_M: Vec3 = (0.28, 0.3, 0.32)

PEG_TOPS_M: tuple[Vec3, ...] = ((0.16, -0.17, 0.97), (0.16, 0.17, 0.97))


@entry(BRIGHT, mass_kg=0.3)
def tote(color: Vec3) -> Look:
    """A canvas bag that stands open."""
    depth, _, top = TOTE_M
    straps = []
    for x in (WALL_M / 2 - depth / 2, depth / 2 - WALL_M / 2):
        loop = [(x, -0.07, top - 0.05), (x, -0.05, top + 0.06), (x, 0.05, top + 0.06)]
        straps += rods([*loop, (x, 0.07, top - 0.05)], 0.008, WHITE)
    return Look([*open_box(TOTE_M, WALL_M, fabric(color)), *straps])


@entry(("beige", "brown"), form="low", mass_kg=0.5)
def basket(color: Vec3) -> Look:
    depth, width, top = BASKET_M
    wicker = Surface(color, pattern=Pattern.TILES, pattern_size_m=0.022)
    rim, z = Surface(shade(color, 0.65)), around(top, 0.016)
    return Look(
        open_box(BASKET_M, WALL_M, wicker),
        [
            *(box(around(side * (depth - WALL_M) / 2, 0.016), width, z, rim) for side in (-1, 1)),
            *(box(depth, around(side * (width - WALL_M) / 2, 0.016), z, rim) for side in (-1, 1)),
        ],
    )


@entry(("beige", "brown"), mass_kg=0.6)
def wooden_tray(color: Vec3) -> Look:
    liner = box(0.24, 0.4, (WALL_M, WALL_M + 0.0003), wood(color))
    return Look(open_box(WOODEN_TRAY_M, WALL_M, wood(shade(color, 0.7))), [liner])


@entry(BRIGHT, mass_kg=0.18)
def meal_tray(color: Vec3) -> Look:
    liner = box(0.22, 0.3, (WALL_M, WALL_M + 0.0003), Surface(shade(color, 1.3)))
    return Look(open_box(MEAL_TRAY_M, WALL_M, Surface(color)), [liner])


@entry(("green", "blue", "gray", "red", "yellow", "black"), mass_kg=1.2)
def waste_bin(color: Vec3) -> Look:
    front = BIN_M[0] / 2
    label = box((front, front + 0.001), 0.16, (0.17, 0.27), WHITE)
    return Look(open_box(BIN_M, WALL_M, Surface(color)), [label])


@entry(("brown", "black", "beige"))
def cap_rack(color: Vec3) -> Look:
    """A stand with two arms, each of which ends in an upright peg with a flat knob."""
    timber = Surface(color)
    parts = [cylinder(0.16, (0, 0.03), CHARCOAL), cylinder(0.02, (0.03, 0.7), timber)]
    for x, y, z in PEG_TOPS_M:
        parts.append(rod((0, 0, z - 0.3), (x, y, z - 0.15), 0.012, timber))
        parts.append(cylinder(0.012, (z - 0.15, z - 0.015), timber, x=x, y=y))
        parts.append(cylinder(0.028, (z - 0.015, z), WHITE, x=x, y=y))
    return Look(parts)
