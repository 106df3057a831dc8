"""Hollow things that open: a fridge, a microwave, an air fryer and a table with a drawer.

Each has its origin at the foot of its front face's middle, and faces along +x. Trim is only drawn.
A door's origin is on its hinge, and its leaf runs along +y.
"""

from groundgym.scenes.catalogue.item import Look, entry
from groundgym.scenes.catalogue.parts import (
    BLACK,
    CHARCOAL,
    SILVER,
    WHITE,
    around,
    blob,
    box,
    dial,
    open_box,
    rod,
    shade,
    wood,
)
from groundgym.scenes.primitives import Part, Pattern, Surface, Vec3

ENAMELS = ("white", "gray", "red", "blue", "green", "yellow")
HANDLE_STANDOFF_M = 0.055

FRIDGE_SIZE_M: Vec3 = (0.56, 0.56, 1.68)
FRIDGE_SHELVES_M = (0.88, 1.12)
FRIDGE_DOOR_M = 0.04

MICROWAVE_SIZE_M: Vec3 = (0.36, 0.52, 0.32)
MICROWAVE_CAVITY_M = ((-0.3, 0.0), (-0.24, 0.12), (0.06, 0.3))
MICROWAVE_DOOR_M = 0.025
_MICROWAVE_LEAF_M = 0.385
KNOB_M: Vec3 = (0.0, 0.195, 0.13)

FRYER_FLOOR_M = 0.015
FRYER_LEDGE_M = 0.13
BASKET_SIZE_M: Vec3 = (0.185, 0.19, 0.08)
BASKET_GRIP_M: Vec3 = (0.15, 0.0, 0.075)

TABLE_SIZE_M: Vec3 = (0.6, 1.1, 0.45)
DRAWER_SIZE_M: Vec3 = (0.4, 0.46, 0.085)
DRAWER_FLOOR_M = 0.32
DRAWER_WALL_M = 0.012

_LINER = Surface((0.9, 0.93, 0.95))
_MESH = Surface((0.2, 0.24, 0.28), pattern=Pattern.TILES, pattern_size_m=0.012)


def upright_handle(length_m: float) -> list[Part]:
    """A bar on two posts. The origin is the bar's middle."""
    ends = (-length_m / 2, length_m / 2)
    return [
        rod((0, 0, ends[0]), (0, 0, ends[1]), 0.01, CHARCOAL),
        *(box((-HANDLE_STANDOFF_M, 0), 0.014, around(z, 0.014), CHARCOAL) for z in ends),
    ]


def level_handle(length_m: float) -> list[Part]:
    ends = (-length_m / 2, length_m / 2)
    return [
        rod((0, ends[0], 0), (0, ends[1], 0), 0.008, CHARCOAL),
        *(box((-HANDLE_STANDOFF_M, 0), around(y, 0.012), 0.012, CHARCOAL) for y in ends),
    ]


def fridge(color: Vec3) -> Look:
    """Two shelves over a freezer that does not open."""
    (depth, width, height), paint = FRIDGE_SIZE_M, Surface(color)
    low, high = FRIDGE_SHELVES_M
    y, inside = width / 2, (low - 0.02, height - 0.18)
    solid = [
        box((-depth, 0), width, (0, inside[0]), paint),
        box((-depth, 0), width, (inside[1], height), paint),
        *(box((-depth, 0), (side * y, side * (y - 0.03)), inside, paint) for side in (-1, 1)),
        box((-depth, -0.36), width - 0.06, inside, _LINER),
        *(box((-0.36, -0.005), width - 0.06, (z - 0.02, z), _LINER) for z in (low, high)),
        box((0, FRIDGE_DOOR_M), width, (0.06, low - 0.08), paint),
    ]
    lining = [around(side * (y - 0.03), 0.002) for side in (-1, 1)]
    trim = [
        *(box((-0.36, 0), span, (low, inside[1]), _LINER) for span in lining),
        box((0, 0.002), width - 0.01, (0, low - 0.05), BLACK),
        box((0, FRIDGE_DOOR_M + 0.002), 0.3, (low - 0.13, low - 0.11), CHARCOAL),
    ]
    return Look(solid, trim)


def fridge_door(color: Vec3) -> list[Part]:
    (_, width, height), low = FRIDGE_SIZE_M, FRIDGE_SHELVES_M[0]
    return [box((0.003, FRIDGE_DOOR_M), (0, width), (low - 0.06, height), Surface(color))]


def microwave(color: Vec3) -> Look:
    (depth, width, height), paint = MICROWAVE_SIZE_M, Surface(color)
    x, y, z = MICROWAVE_CAVITY_M
    solid = [
        box((-depth, 0), width, (0, z[0]), paint),
        box((-depth, 0), width, (z[1], height), paint),
        box((-depth, 0), (-width / 2, y[0]), z, paint),
        box((-depth, 0), (y[1], width / 2), z, paint),
        box((-depth, x[0]), y, z, _LINER),
    ]
    panel = box((0, 0.002), around(KNOB_M[1], 0.11), (0.03, 0.3), BLACK)
    return Look(solid, [box(x, y, (z[0], z[0] + 0.0005), SILVER), panel])


def microwave_door(color: Vec3) -> list[Part]:
    return [box((0.003, MICROWAVE_DOOR_M), (0, _MICROWAVE_LEAF_M), (0.02, 0.32), Surface(color))]


def microwave_window(lit: bool) -> Part:
    """The glow covers the dark mesh."""
    surface, proud = (Surface((1.0, 0.85, 0.35)), 0.002) if lit else (_MESH, 0.001)
    return box((0.01, MICROWAVE_DOOR_M + proud), (0.035, 0.305), (0.075, 0.275), surface)


def knob() -> Look:
    """A disc with a ridge to pinch, in its own frame on the panel."""
    solid = [dial((0.002, 0.014), 0, 0, 0.036, SILVER), box((0.014, 0.045), 0.014, 0.066, WHITE)]
    return Look(solid, [box((0.014, 0.046), 0.015, (0.02, 0.034), Surface((0.9, 0.2, 0.15)))])


def fryer(color: Vec3) -> Look:
    """A bay for the basket, whose floor runs on as a ledge that bears it when open."""
    paint, bay = Surface(color), (FRYER_FLOOR_M, 0.115)
    solid = [
        box((-0.24, FRYER_LEDGE_M), 0.24, (0, FRYER_FLOOR_M), CHARCOAL),
        *(box((-0.24, 0), (side * 0.1, side * 0.12), bay, paint) for side in (-1, 1)),
        box((-0.24, -0.2), 0.2, bay, paint),
        box((-0.24, 0), 0.24, (bay[1], 0.27), paint),
    ]
    trim = [
        blob((-0.12, 0, 0.27), (0.118, 0.118, 0.035), paint),
        box((0, 0.002), 0.18, (0.16, 0.25), BLACK),
        *(dial((0, 0.004), y, 0.205, 0.026, SILVER) for y in (-0.045, 0.045)),
    ]
    return Look(solid, trim)


@entry(ENAMELS, mass_kg=0.35)
def fryer_basket(color: Vec3) -> list[Part]:
    """The origin is under the middle of its floor."""
    front, (x, _, z) = BASKET_SIZE_M[0] / 2, BASKET_GRIP_M
    return [
        *open_box(BASKET_SIZE_M, 0.008, Surface((0.42, 0.43, 0.46))),
        box((front, front + 0.006), 0.24, (0.002, 0.098), Surface(shade(color, 0.85))),
        box((front + 0.006, x + 0.035), 0.024, around(z, 0.032), BLACK),
    ]


def drawer_table(color: Vec3) -> list[Part]:
    """A coffee table on two pedestals, between which the drawer runs."""
    (depth, width, height), frame = TABLE_SIZE_M, Surface(shade(color, 0.8))
    y, under = DRAWER_SIZE_M[1] / 2 + 0.006, (DRAWER_FLOOR_M - 0.015, height - 0.03)
    return [
        box((-depth, 0), width, (under[1], height), wood(color)),
        *(box((-depth, 0), (side * y, side * width / 2), under, frame) for side in (-1, 1)),
        box((-depth, -DRAWER_SIZE_M[0] - 0.01), 2 * y, under, frame),
        *(
            box(
                (-depth + 0.03, -0.03),
                around(side * (width / 2 - 0.04), 0.04),
                (0, under[0]),
                frame,
            )
            for side in (-1, 1)
        ),
    ]


def drawer(color: Vec3) -> list[Part]:
    """The origin is under the middle of its floor."""
    (depth, width, height), front = DRAWER_SIZE_M, Surface(shade(color, 1.15))
    return [
        *open_box(DRAWER_SIZE_M, DRAWER_WALL_M, Surface((0.87, 0.78, 0.62))),
        box((depth / 2, depth / 2 + 0.014), width + 0.03, (-0.01, height + 0.012), front),
    ]
