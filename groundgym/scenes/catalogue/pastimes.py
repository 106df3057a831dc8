"""Toys, gadgets and things to wear, as left on a sofa."""

import math

from groundgym.scenes.catalogue.item import BRIGHT, Look, entry
from groundgym.scenes.catalogue.parts import (
    BLACK,
    CHARCOAL,
    SCREEN,
    SILVER,
    WHITE,
    around,
    blob,
    box,
    cylinder,
    fabric,
    rod,
    rods,
)
from groundgym.scenes.primitives import Pattern, Surface, Vec3

_BUTTONS = [Surface(color) for color in ((0.9, 0.15, 0.1), (0.2, 0.75, 0.3), (1.0, 0.85, 0.1))]


@entry(BRIGHT, form="small", mass_kg=0.15)
def teddy_bear(color: Vec3) -> Look:
    fur, pale = fabric(color), Surface((0.97, 0.9, 0.76))
    pairs = [
        part
        for side in (-1, 1)
        for part in (
            blob((0, 0.032 * side, 0.148), 0.015, fur),
            blob((0.032, 0.014 * side, 0.13), 0.005, BLACK),
            blob((0.015, 0.046 * side, 0.062), (0.026, 0.016, 0.016), fur),
            blob((0.042, 0.032 * side, 0.018), (0.034, 0.018, 0.018), fur),
        )
    ]
    return Look(
        [cylinder(0.03, (0, 0.085), fur), cylinder(0.022, (0.085, 0.147), fur)],
        [
            blob((0, 0, 0.046), (0.04, 0.042, 0.048), fur),
            blob((0, 0, 0.118), 0.037, fur),
            blob((0.032, 0, 0.112), 0.015, pale),
            blob((0.046, 0, 0.116), 0.005, BLACK),
            *pairs,
        ],
    )


@entry(BRIGHT, mass_kg=0.15)
def toy_car(color: Vec3) -> Look:
    paint = Surface(color)
    return Look(
        [box(0.06, 0.14, (0, 0.04), paint), box(0.054, (-0.04, 0.03), (0.04, 0.07), paint)],
        [
            box(0.055, (-0.034, 0.024), (0.044, 0.064), SCREEN),
            box(0.046, (-0.041, 0.031), (0.044, 0.064), SCREEN),
            *(
                blob((x, y, 0.018), (0.008, 0.018, 0.018), BLACK)
                for x in (-0.031, 0.031)
                for y in (-0.042, 0.042)
            ),
        ],
    )


@entry(BRIGHT, mass_kg=0.15)
def game_controller(color: Vec3) -> Look:
    shell, top = Surface(color), (0.028, 0.032)
    spots = ((-0.014, 0.042), (0.002, 0.03), (0.002, 0.054))
    return Look(
        [box(0.06, 0.125, (0, 0.028), shell)],
        [
            *(
                rod((-0.012, y, 0.015), (0.055, 1.2 * y, 0.015), 0.018, shell)
                for y in (-0.055, 0.055)
            ),
            box(around(-0.004, 0.032), around(-0.04, 0.01), top, SILVER),
            box(around(-0.004, 0.01), around(-0.04, 0.032), top, SILVER),
            *(
                cylinder(0.007, (0.028, 0.035), key, x=x, y=y)
                for key, (x, y) in zip(_BUTTONS, spots, strict=True)
            ),
        ],
    )


@entry(BRIGHT, mass_kg=0.15)
def headphones(color: Vec3) -> Look:
    shell = Surface(color)
    band = [
        (-0.085 * math.sin(n * math.pi / 5), 0.068 * math.cos(n * math.pi / 5), 0.02)
        for n in range(6)
    ]
    return Look(
        [
            *(box((-0.005, 0.045), around(y, 0.02), (0, 0.05), shell) for y in (-0.06, 0.06)),
            box(around(-0.078, 0.012), 0.06, (0, 0.026), shell),
        ],
        [
            *rods(band, 0.009, shell),
            *(blob((0.02, y, 0.03), (0.04, 0.018, 0.033), shell) for y in (-0.064, 0.064)),
            *(blob((0.02, y, 0.03), (0.037, 0.013, 0.031), BLACK) for y in (-0.044, 0.044)),
        ],
    )


@entry(BRIGHT, mass_kg=0.15)
def phone(color: Vec3) -> Look:
    icons = [
        box(around(x, 0.015), around(y, 0.015), (0.014, 0.015), [*_BUTTONS, WHITE][(3 * i + j) % 4])
        for i, x in enumerate((-0.045, -0.02, 0.05))
        for j, y in enumerate((-0.021, 0, 0.021))
    ]
    return Look(
        [box(0.155, 0.078, (0, 0.014), Surface(color))],
        [box(0.14, 0.068, (0.014, 0.0145), SCREEN), *icons],
    )


@entry(BRIGHT, mass_kg=0.15)
def sunglasses(color: Vec3) -> Look:
    frame = Surface(color)
    return Look(
        [
            box((0.046, 0.052), 0.14, (0.03, 0.04), frame),
            *(box((-0.06, 0.05), around(y, 0.007), (0, 0.03), frame) for y in (-0.07, 0.07)),
        ],
        [
            *(
                blob((0.05, y, 0.027), (0.005, 0.035, 0.029), frame, pitch=-0.5)
                for y in (-0.037, 0.037)
            ),
            *(
                blob((0.053, y, 0.028), (0.005, 0.03, 0.024), BLACK, pitch=-0.5)
                for y in (-0.037, 0.037)
            ),
        ],
    )


@entry(BRIGHT, mass_kg=0.15)
def woolly_hat(color: Vec3) -> Look:
    knit = Surface(color, pattern=Pattern.STRIPES, pattern_size_m=0.008)
    wool = fabric((0.95, 0.95, 0.92))
    return Look(
        [
            cylinder(0.072, (0, 0.035), wool),
            cylinder(0.045, (0.035, 0.09), knit),
            cylinder(0.012, (0.09, 0.14), wool),
        ],
        [blob((0, 0, 0.045), (0.069, 0.069, 0.062), knit), blob((0, 0, 0.122), 0.023, wool)],
    )


@entry(BRIGHT, mass_kg=0.15)
def keys(color: Vec3) -> Look:
    """Two, on a ring with a tag."""
    brass = Surface((0.9, 0.72, 0.22))
    solid = [box(0.04, (-0.08, -0.025), (0, 0.014), Surface(color))]
    trim = [cylinder(0.019, (0.001, 0.004), CHARCOAL, y=-0.015)]
    for x, metal in ((-0.02, brass), (0.02, SILVER)):
        solid.append(box(around(x, 0.008), (0, 0.085), (0.002, 0.006), metal))
        trim.append(cylinder(0.017, (0.002, 0.007), metal, x=x, y=0.01))
        trim += [
            box((x, x + 0.015), around(y, 0.008), (0.002, 0.006), metal) for y in (0.064, 0.08)
        ]
    return Look(solid, trim)
