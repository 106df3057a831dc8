"""Small things that a gripper can hold. Each is at most 10 cm wide along y where it is gripped.

Most are one solid, so that they make few contacts.
"""

from groundgym.scenes.catalogue.item import BRIGHT, PAINTS, Look, entry
from groundgym.scenes.catalogue.parts import (
    BLACK,
    CHARCOAL,
    LEAF,
    SILVER,
    WHITE,
    around,
    blob,
    box,
    cylinder,
    dial,
    rod,
    shade,
    staves,
)
from groundgym.scenes.primitives import Part, Pattern, Surface, Vec3

_GOLD = Surface((0.92, 0.75, 0.25))
_CUTLERY_STEEL = Surface((0.6, 0.63, 0.68))
_DREGS = Surface((0.55, 0.42, 0.3))
_PAGES = Surface((0.96, 0.93, 0.82))

CAP_LINING_M = 0.066  # The height of the inside of the crown.


@entry(("brown", "black", "red"), mass_kg=0.09)
def wallet(color: Vec3) -> Look:
    return Look(
        [box(0.11, 0.08, (0, 0.024), Surface(color))],
        [
            box(0.03, (-0.041, 0.005), (0.004, 0.026), Surface(shade(color, 0.6))),
            cylinder(0.007, (0.026, 0.028), _GOLD, y=-0.008),
            box(0.08, (0.03, 0.048), (0.011, 0.013), Surface((0.55, 0.78, 0.55))),
        ],
    )


@entry(BRIGHT, mass_kg=0.08)
def glasses_case(color: Vec3) -> Look:
    shell = Surface(color)
    return Look(
        [box(0.13, 0.056, (0, 0.036), shell)],
        [
            *(cylinder(0.028, (0.001, 0.036), shell, x=x) for x in (-0.06, 0.06)),
            *(cylinder(0.019, (0.036, 0.037), WHITE, x=x) for x in (-0.026, 0.026)),
            *(cylinder(0.014, (0.036, 0.038), BLACK, x=x) for x in (-0.026, 0.026)),
            box(0.02, 0.005, (0.036, 0.037), WHITE),
        ],
    )


@entry(BRIGHT, form="pocket", mass_kg=0.25)
def book(color: Vec3) -> Look:
    return Look(
        [box(0.155, 0.098, (0, 0.034), Surface(color))],
        [
            box(0.156, (-0.043, 0.0495), (0.003, 0.031), _PAGES),
            box((-0.055, -0.025), 0.07, (0.034, 0.0345), WHITE),
            box((0.04, 0.048), 0.05, (0.034, 0.0345), _GOLD),
        ],
    )


@entry(BRIGHT, mass_kg=0.1)
def notebook(color: Vec3) -> Look:
    rings = Surface((0.85, 0.85, 0.88), pattern=Pattern.STRIPES, pattern_size_m=0.006)
    return Look(
        [box(0.14, 0.09, (0, 0.016), Surface(color))],
        [
            box(0.141, (-0.04, 0.0455), (0.002, 0.014), _PAGES),
            rod((-0.06, -0.04, 0.011), (0.06, -0.04, 0.011), 0.008, rings),
            box(0.142, (0.025, 0.031), (0.001, 0.017), BLACK),
        ],
    )


@entry(("black",), mass_kg=0.1)
def remote_control(color: Vec3) -> Look:
    keys = (0.02, 0.022)
    return Look(
        [box(0.17, 0.048, (0, 0.02), Surface(color))],
        [
            cylinder(0.008, keys, Surface((0.9, 0.15, 0.12)), x=-0.068),
            cylinder(0.017, keys, SILVER, x=-0.03),
            *(box(around(x, 0.011), 0.034, keys, WHITE) for x in (0.01, 0.033, 0.056)),
        ],
    )


@entry(BRIGHT, mass_kg=0.22)
def power_bank(color: Vec3) -> Look:
    top = (0.024, 0.0245)
    return Look(
        [box(0.125, 0.066, (0, 0.024), Surface(color))],
        [
            box(0.07, 0.034, top, WHITE),
            box((0.035, 0.042), 0.014, top, WHITE),
            box((-0.031, 0.012), 0.026, (0.024, 0.025), Surface((0.2, 0.85, 0.3))),
            box(0.126, 0.03, around(0.012, 0.007), BLACK),
        ],
    )


@entry(BRIGHT, form="plastic", mass_kg=0.3)
def bottle(color: Vec3) -> Look:
    plastic = Surface((0.68, 0.85, 0.95))
    return Look(
        [cylinder(0.028, (0, 0.125), plastic), cylinder(0.013, (0.145, 0.165), Surface(color))],
        [blob((0, 0, 0.125), 0.028, plastic), cylinder(0.0285, (0.04, 0.09), Surface(color))],
    )


@entry(BRIGHT, form="slim", mass_kg=0.15)
def can(color: Vec3) -> Look:
    return Look(
        [cylinder(0.031, (0, 0.115), Surface(color))],
        [
            cylinder(0.0315, (0.05, 0.068), WHITE),
            cylinder(0.028, (0.115, 0.118), SILVER),
            cylinder(0.008, (0.118, 0.1185), BLACK, x=0.013),
        ],
    )


@entry(("red",), mass_kg=0.15)
def cola_can() -> Look:
    return can(PAINTS["red"])


@entry(BRIGHT, mass_kg=0.3)
def carton(color: Vec3) -> Look:
    return Look(
        [box(0.06, 0.06, (0, 0.135), WHITE)],
        [
            box(0.042, 0.059, around(0.135, 0.042), Surface(color), pitch=0.785),
            box(0.061, 0.061, (0.015, 0.1), Surface(color)),
            dial(0.062, 0, 0.058, 0.02, WHITE),
        ],
    )


@entry(BRIGHT, mass_kg=0.15)
def cereal_box(color: Vec3) -> Look:
    return Look(
        [box(0.05, 0.085, (0, 0.15), Surface(color))],
        [
            box(0.051, 0.065, (0.11, 0.135), WHITE),
            dial(0.051, 0, 0.055, 0.032, WHITE),
            dial(0.052, 0, 0.055, 0.023, Surface(_GOLD.color, pattern=Pattern.SPECKLE)),
        ],
    )


@entry(BRIGHT, mass_kg=0.03)
def paper_cup(color: Vec3) -> Look:
    return Look(
        [cylinder(0.032, (0, 0.09), WHITE)],
        [
            cylinder(0.0328, (0.028, 0.062), Surface(color)),
            cylinder(0.036, (0.086, 0.091), WHITE),
            cylinder(0.03, (0.091, 0.0915), _DREGS),
        ],
    )


@entry(BRIGHT, mass_kg=0.03)
def tipped_paper_cup(color: Vec3) -> Look:
    """The same on its side, with its mouth toward +x."""
    return Look(
        [dial(0.09, 0, 0.032, 0.032, WHITE)],
        [
            dial((-0.017, 0.017), 0, 0.032, 0.0328, Surface(color)),
            dial((0.041, 0.046), 0, 0.032, 0.036, WHITE),
            dial((0.046, 0.0465), 0, 0.032, 0.03, _DREGS),
        ],
    )


@entry(("red", "green"), mass_kg=0.04)
def apple_core(color: Vec3) -> Look:
    flesh = Surface((0.95, 0.88, 0.62))
    return Look(
        [box(0.05, 0.05, (0, 0.006), Surface(color)), box(0.03, 0.03, (0.006, 0.07), flesh)],
        [
            *(blob((0, 0, z), (0.033, 0.033, 0.008), flesh) for z in (0.016, 0.066)),
            *(blob((0, 0, z), (0.028, 0.028, 0.012), Surface(color)) for z in (0.011, 0.071)),
            cylinder(0.003, (0.08, 0.098), CHARCOAL),
            blob((0.012, 0, 0.092), (0.013, 0.007, 0.002), LEAF),
        ],
    )


@entry(("yellow",), mass_kg=0.04)
def banana_peel(color: Vec3) -> Look:
    skin = Surface(color)
    flaps = [(0.05, 0.0, 0.0), (-0.04, 0.025, -0.6), (-0.04, -0.025, 0.6)]
    return Look(
        [box(0.05, 0.034, (0, 0.03), skin)],
        [
            *(blob((x, y, 0.012), (0.045, 0.016, 0.011), skin, yaw=yaw) for x, y, yaw in flaps),
            blob((0, 0, 0.028), (0.027, 0.02, 0.026), skin),
            cylinder(0.006, (0.05, 0.066), Surface((0.3, 0.2, 0.1))),
        ],
    )


def _handle(color: Vec3) -> Part:
    return box((-0.02, 0.09), 0.018, (0, 0.014), Surface(color))


@entry(BRIGHT, mass_kg=0.05)
def knife(color: Vec3) -> Look:
    blade = box((-0.08, -0.02), (-0.009, 0.015), (0.004, 0.007), _CUTLERY_STEEL)
    tip = blob((-0.078, 0.003, 0.0055), (0.022, 0.012, 0.0015), _CUTLERY_STEEL)
    return Look([_handle(color), blade], [tip])


@entry(BRIGHT, mass_kg=0.04)
def fork(color: Vec3) -> Look:
    z = (0.004, 0.007)
    return Look(
        [_handle(color), box((-0.095, -0.02), 0.006, z, _CUTLERY_STEEL)],
        [
            box((-0.058, -0.044), 0.034, z, _CUTLERY_STEEL),
            *(box((-0.095, -0.058), around(y, 0.006), z, _CUTLERY_STEEL) for y in (-0.014, 0.014)),
        ],
    )


@entry(BRIGHT, mass_kg=0.04)
def spoon(color: Vec3) -> Look:
    return Look(
        [_handle(color), box((-0.085, -0.02), 0.007, (0.004, 0.007), _CUTLERY_STEEL)],
        [blob((-0.068, 0, 0.006), (0.029, 0.021, 0.005), _CUTLERY_STEEL)],
    )


@entry(BRIGHT, mass_kg=0.07)
def cap(color: Vec3) -> Look:
    """Stiff and hollow, with its peak toward +x."""
    cloth, peak = Surface(color), Surface(shade(color, 0.7))
    return Look(
        [
            *staves((0.066, 0.045), (0.001, CAP_LINING_M), 0.004, 8, cloth),
            cylinder(0.043, (CAP_LINING_M, CAP_LINING_M + 0.008), cloth),
            box((0.064, 0.105), 0.08, (0, 0.002), peak),
        ],
        [
            blob((0, 0, CAP_LINING_M), (0.05, 0.05, 0.022), cloth),
            blob((0, 0, CAP_LINING_M + 0.022), 0.007, WHITE),
            blob((0.058, 0, 0.003), (0.066, 0.06, 0.003), peak),
            blob((0.054, 0, 0.038), (0.005, 0.016, 0.016), WHITE, pitch=-0.3),
        ],
    )
