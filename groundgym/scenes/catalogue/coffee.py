"""A working bean-to-cup machine, a cup and a bag of beans, with the sizes that flows depend on."""

from groundgym.scenes.catalogue.item import BRIGHT, Look, entry
from groundgym.scenes.catalogue.parts import (
    BLACK,
    CHARCOAL,
    SILVER,
    WHITE,
    blob,
    box,
    cylinder,
    dial,
    rods,
    shade,
    staves,
)
from groundgym.scenes.primitives import Part, Pattern, Surface, Vec3

BEANS = Surface((0.36, 0.19, 0.09), pattern=Pattern.SPECKLE, pattern_size_m=0.007)
COFFEE = Surface((0.42, 0.22, 0.08))
_KRAFT = Surface((0.78, 0.6, 0.38))

# The cup has a thick foot, as a double-walled one does, so that a short coffee can be seen.
CUP_HEIGHT_M = 0.085
CUP_FLOOR_M = 0.055
CUP_INNER_RADIUS_M = 0.031

BAG_MOUTH_M: Vec3 = (0.0, 0.0, 0.15)
BAG_HALF_SIZE_M = (0.04, 0.03)

TRAY_TOP_M = 0.025
SPOUT_M: Vec3 = (0.085, 0.0, 0.16)
HOPPER_FLOOR_M: Vec3 = (0.02, 0.0, 0.325)
HOPPER_DEPTH_M = 0.04
HOPPER_RADIUS_M = 0.07
PANEL_X_M = 0.11
BUTTON_M: Vec3 = (PANEL_X_M, 0.0, 0.25)
BUTTON_TRAVEL_M = 0.008
GAUGE_HALF_WIDTH_M = 0.08
GAUGE_Z_M = (0.289, 0.305)


@entry(BRIGHT, mass_kg=0.18)
def coffee_cup(color: Vec3) -> Look:
    glaze, radius = Surface(color), CUP_INNER_RADIUS_M + 0.004
    handle: list[Vec3] = [
        (-0.037, 0, 0.07),
        (-0.056, 0, 0.064),
        (-0.054, 0, 0.036),
        (-0.037, 0, 0.028),
    ]
    solid = [
        cylinder(radius + 0.0015, (0, CUP_FLOOR_M), glaze),
        *staves((radius, radius), (CUP_FLOOR_M, CUP_HEIGHT_M), 0.004, 12, WHITE),
        *rods(handle, 0.005, glaze),
    ]
    floor = cylinder(CUP_INNER_RADIUS_M + 0.002, (CUP_FLOOR_M, CUP_FLOOR_M + 0.0005), WHITE)
    return Look(solid, [floor])


@entry(BRIGHT, mass_kg=0.2)
def bean_bag(color: Vec3) -> Look:
    (x, y), top = BAG_HALF_SIZE_M, BAG_MOUTH_M[2]
    rim, paper = (top - 0.02, top), Surface(shade(_KRAFT.color, 1.12))
    trim = [
        box(2 * x + 0.001, 2 * y + 0.001, (0.035, 0.105), Surface(color)),
        dial(2 * x + 0.002, 0, 0.07, 0.022, WHITE),
        *(blob((side * x, 0, 0.07), (0.003, 0.011, 0.016), BEANS) for side in (-1, 1)),
        *(box((side * x, side * (x + 0.002)), 2 * y, rim, paper) for side in (-1, 1)),
        *(box(2 * x, (side * y, side * (y + 0.002)), rim, paper) for side in (-1, 1)),
    ]
    return Look([box(2 * x, 2 * y, (0, top - 0.012), _KRAFT)], trim)


def machine(color: Vec3) -> Look:
    paint = Surface(color)
    solid = [
        box((-0.14, 0.01), 0.22, (0, 0.21), paint),
        box((-0.14, PANEL_X_M), 0.22, (0.21, 0.32), paint),
        cylinder(0.024, (0.182, 0.21), SILVER, x=SPOUT_M[0]),
        cylinder(0.008, (SPOUT_M[2], 0.182), CHARCOAL, x=SPOUT_M[0]),
    ]
    trim = [
        box((0.01, 0.012), 0.19, (TRAY_TOP_M, 0.21), SILVER),
        box((PANEL_X_M, PANEL_X_M + 0.002), 0.18, (0.224, 0.313), BLACK),
    ]
    return Look(solid, trim)


def drip_tray() -> Look:
    stripes = Surface((0.72, 0.73, 0.76), pattern=Pattern.STRIPES, pattern_size_m=0.008)
    grille = box((0.02, 0.15), 0.19, (TRAY_TOP_M, TRAY_TOP_M + 0.0003), stripes)
    return Look([box((0.01, 0.16), 0.22, (0, TRAY_TOP_M), CHARCOAL)], [grille])


def hopper() -> list[Part]:
    """In its own frame, whose origin is the middle of its floor."""
    plastic, radius = Surface((0.8, 0.86, 0.9)), HOPPER_RADIUS_M + 0.003
    return [
        cylinder(radius - 0.012, (-0.005, 0), SILVER),
        *staves((radius - 0.012, radius), (-0.003, HOPPER_DEPTH_M), 0.003, 14, plastic),
    ]


def brew_button() -> list[Part]:
    """In its own frame, whose origin is on the panel."""
    return [dial((-0.005, 0.014), 0, 0, 0.02, Surface((0.2, 0.8, 0.35)))]
