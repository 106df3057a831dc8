"""Rubbish that can be told apart by sight."""

from groundgym.scenes.catalogue.drinks import GLASS
from groundgym.scenes.catalogue.item import Look, entry
from groundgym.scenes.catalogue.parts import (
    BLACK,
    CHARCOAL,
    SILVER,
    WHITE,
    around,
    blob,
    box,
    cylinder,
    rod,
)
from groundgym.scenes.primitives import Pattern, Surface

_CARD = Surface((0.7, 0.5, 0.28))


@entry(("beige",), mass_kg=0.15)
def fish_bones() -> Look:
    scales, bone = Surface((0.36, 0.48, 0.6)), Surface((0.9, 0.86, 0.72))
    ribs = ((-0.02, 0.032), (0.002, 0.03), (0.024, 0.023))
    return Look(
        [box(0.012, 0.11, (0, 0.012), bone), box(0.03, (-0.075, -0.05), (0, 0.016), scales)],
        [
            blob((0, -0.062, 0.01), (0.029, 0.032, 0.011), scales),
            cylinder(0.006, (0.015, 0.0205), BLACK, x=-0.008, y=-0.07),
            *(box(2 * half, around(y, 0.008), (0.002, 0.011), bone) for y, half in ribs),
            *(
                blob((x, 0.07, 0.007), (0.01, 0.028, 0.006), scales, yaw=-45 * x)
                for x in (-0.014, 0.014)
            ),
        ],
    )


@entry(("green",), mass_kg=0.15)
def food_tin() -> Look:
    """Empty, with its lid bent up."""
    tomato = Surface((0.85, 0.12, 0.1))
    return Look(
        [cylinder(0.04, (0, 0.095), SILVER)],
        [
            cylinder(0.0405, (0.018, 0.075), Surface((0.2, 0.5, 0.25))),
            blob((0.036, 0, 0.046), (0.009, 0.018, 0.017), tomato),
            cylinder(0.036, (0.095, 0.0955), CHARCOAL),
            blob((-0.028, 0, 0.127), (0.002, 0.037, 0.037), SILVER, pitch=0.3),
        ],
    )


@entry(("white",), mass_kg=0.15)
def broken_jar() -> Look:
    """With a jagged rim, and a smear of jam at the bottom."""
    teeth = ((0.028, 0.014, 2.0), (-0.004, -0.031, 0.0), (-0.026, 0.016, 1.0))
    return Look(
        [cylinder(0.04, (0, 0.075), GLASS)],
        [
            cylinder(0.0405, (0.004, 0.014), Surface((0.6, 0.08, 0.18))),
            cylinder(0.035, (0.075, 0.0755), Surface((0.5, 0.64, 0.7))),
            *(
                box(
                    around(x, 0.034),
                    around(y, 0.004),
                    around(0.076, 0.034),
                    GLASS,
                    pitch=0.785,
                    yaw=yaw,
                )
                for x, y, yaw in teeth
            ),
            box((0.05, 0.075), (0.02, 0.05), (0, 0.003), GLASS, yaw=0.5),
        ],
    )


@entry(("white",), mass_kg=0.15)
def newspaper() -> Look:
    sheet = Surface((0.86, 0.85, 0.8))
    print_ = Surface((0.62, 0.62, 0.6), pattern=Pattern.STRIPES, pattern_size_m=0.005)
    top = (0.016, 0.0165)
    return Look(
        [box(0.17, 0.14, (0, 0.016), sheet)],
        [
            box((-0.074, -0.052), 0.12, top, BLACK),
            box((-0.04, 0.015), (-0.06, 0.012), top, Surface((0.3, 0.42, 0.55))),
            box((-0.04, 0.075), (0.02, 0.06), top, print_),
            *(box((0.022, 0.075), around(y, 0.033), top, print_) for y in (-0.043, -0.005)),
        ],
    )


@entry(("brown",), form="open", mass_kg=0.15)
def cardboard_box() -> Look:
    """Empty, with its flaps open."""
    return Look(
        [box(0.09, 0.12, (0, 0.07), _CARD)],
        [
            box(0.082, 0.112, (0.07, 0.0705), Surface((0.32, 0.21, 0.1))),
            *(
                box(around(x, 0.045), 0.118, around(0.083, 0.002), _CARD, pitch=-10 * x)
                for x in (-0.063, 0.063)
            ),
        ],
    )


@entry(("black",), mass_kg=0.15)
def battery() -> Look:
    copper = Surface((0.82, 0.45, 0.18))
    return Look(
        [cylinder(0.024, (0, 0.09), BLACK)],
        [
            cylinder(0.0245, (0.058, 0.0905), copper),
            cylinder(0.009, (0.09, 0.099), SILVER),
            box((0.02, 0.0255), 0.02, around(0.074, 0.005), BLACK),
            box((0.02, 0.0255), 0.005, around(0.074, 0.02), BLACK),
            box((0.02, 0.025), 0.018, around(0.02, 0.005), WHITE),
        ],
    )


@entry(("yellow",), mass_kg=0.15)
def light_bulb() -> Look:
    """On its side."""
    pearl = Surface((1.0, 0.96, 0.7))
    return Look(
        [
            box(0.034, (-0.04, -0.006), (0, 0.055), pearl),
            box(0.014, (-0.006, 0.06), (0.014, 0.03), SILVER),
        ],
        [
            blob((0, -0.023, 0.034), 0.036, pearl),
            rod((0, -0.005, 0.03), (0, 0.02, 0.024), 0.021, pearl),
            *(blob((0, y, 0.02), (0.017, 0.006, 0.017), SILVER) for y in (0.04, 0.049, 0.058)),
            blob((0, 0.063, 0.019), 0.008, BLACK),
        ],
    )
