"""Snacks that can be told apart by sight."""

import math

from groundgym.scenes.catalogue.item import Look, entry
from groundgym.scenes.catalogue.parts import LEAF, WHITE, around, blob, box, cylinder, rod, rods
from groundgym.scenes.primitives import Part, Pattern, Surface, Vec3

_RED = Surface((0.82, 0.1, 0.1))
_YELLOW = Surface((0.98, 0.83, 0.18))
_ORANGE = Surface((0.98, 0.5, 0.06))
_CRUST = Surface((0.84, 0.58, 0.27))
_COCOA = Surface((0.3, 0.15, 0.07))
_PINK = Surface((0.98, 0.5, 0.7))


def _core(depth: float, width: float, height: float, surface: Surface) -> list[Part]:
    """A block within a rounded thing, which keeps it from rolling."""
    return [box(depth, width, (0, height), surface)]


@entry(("red",), form="small", mass_kg=0.15)
def apple() -> Look:
    return Look(
        [cylinder(0.02, (0, 0.068), _RED), cylinder(0.036, (0.024, 0.05), _RED)],
        [
            blob((0, 0, 0.037), (0.04, 0.04, 0.038), _RED),
            cylinder(0.003, (0.07, 0.094), _COCOA),
            blob((0, 0.017, 0.086), (0.009, 0.017, 0.003), LEAF),
        ],
    )


@entry(("yellow",), form="ripe", mass_kg=0.15)
def banana() -> Look:
    bend: list[Vec3] = [
        (-0.03, -0.07, 0.018),
        (0, -0.03, 0.018),
        (0, 0.03, 0.018),
        (-0.03, 0.07, 0.018),
    ]
    tips = [
        rod((-0.036, y, 0.018), (-0.05, 1.16 * y, 0.02), 0.006, _COCOA) for y in (-0.078, 0.078)
    ]
    ends = [
        box(around(-0.018, 0.016), around(y, 0.05), (0.008, 0.028), _YELLOW, yaw=12 * y)
        for y in (-0.054, 0.054)
    ]
    return Look([*_core(0.024, 0.06, 0.032, _YELLOW), *ends], [*rods(bend, 0.018, _YELLOW), *tips])


@entry(("purple",), mass_kg=0.15)
def grapes() -> Look:
    skin = Surface((0.45, 0.17, 0.55))
    spots = [
        (0.024 * (n - (row - 1) / 2), 0.022 * row - 0.055)
        for row in range(1, 5)
        for n in range(row)
    ]
    return Look(
        _core(0.03, 0.06, 0.03, skin),
        [
            *(blob((x, y, 0.014), 0.014, skin) for x, y in spots),
            *(blob((x, y + 0.015, 0.034), 0.014, skin) for x, y in spots[:6]),
            rod((0, 0.04, 0.02), (0, 0.075, 0.025), 0.004, LEAF),
        ],
    )


@entry(("orange",), mass_kg=0.15)
def carrot() -> Look:
    leaves = [rod((0, 0.045, 0.018), (x, 0.095, 0.025), 0.005, LEAF) for x in (-0.018, 0, 0.018)]
    return Look(
        [*_core(0.02, 0.06, 0.028, _ORANGE), box(0.008, (-0.08, 0.045), (0.012, 0.02), _ORANGE)],
        [
            rod((0, -0.01, 0.018), (0, 0.032, 0.018), 0.018, _ORANGE),
            blob((0, -0.02, 0.016), (0.017, 0.075, 0.016), _ORANGE),
            *leaves,
        ],
    )


@entry(("pink",), mass_kg=0.15)
def doughnut() -> Look:
    def ring(z: float) -> list[Vec3]:
        return [
            (0.036 * math.cos(n * math.pi / 4), 0.036 * math.sin(n * math.pi / 4), z)
            for n in range(9)
        ]

    return Look(
        [
            *(box(around(x, 0.018), 0.04, (0, 0.03), _CRUST) for x in (-0.034, 0.034)),
            *(box(0.04, around(y, 0.018), (0.004, 0.029), _CRUST) for y in (-0.034, 0.034)),
        ],
        [*rods(ring(0.022), 0.017, _PINK), *rods(ring(0.017), 0.018, _CRUST)],
    )


@entry(("pink",), mass_kg=0.15)
def cupcake() -> Look:
    paper = Surface((0.3, 0.6, 0.9), pattern=Pattern.STRIPES, pattern_size_m=0.006)
    swirls = ((0.056, 0.034), (0.07, 0.024))
    return Look(
        [cylinder(0.033, (0, 0.04), paper), cylinder(0.018, (0.04, 0.08), _PINK)],
        [
            blob((0, 0, 0.042), (0.041, 0.041, 0.014), _CRUST),
            *(blob((0, 0, z), (radius, radius, 0.014), _PINK) for z, radius in swirls),
            blob((0, 0, 0.09), 0.009, _RED),
        ],
    )


@entry(("beige",), mass_kg=0.15)
def cookie() -> Look:
    chips = (
        (0, 0.004),
        (0.028, 0.012),
        (-0.024, 0.02),
        (0.016, -0.026),
        (-0.02, -0.02),
        (0.004, 0.034),
    )
    return Look(
        [cylinder(0.05, (0, 0.016), _CRUST)],
        [blob((x, y, 0.016), (0.007, 0.007, 0.003), _COCOA) for x, y in chips],
    )


@entry(("brown",), mass_kg=0.15)
def chocolate_bar() -> Look:
    """Half unwrapped."""
    milk, foil = Surface((0.42, 0.23, 0.11)), Surface((0.88, 0.88, 0.9))
    squares = [
        box(around(x, 0.026), around(y, 0.022), (0.014, 0.019), milk)
        for x in (-0.017, 0.017)
        for y in (-0.065, -0.038, -0.011)
    ]
    return Look(
        [box(0.07, 0.16, (0, 0.016), _COCOA)],
        [
            *squares,
            box(0.073, (0.003, 0.02), (0, 0.02), foil),
            box(0.074, (0.018, 0.082), (0, 0.021), Surface((0.45, 0.2, 0.65))),
        ],
    )


@entry(("yellow",), mass_kg=0.15)
def cheese_wedge() -> Look:
    holes = ((0.0, 0.035, 0.011), (0.004, -0.005, 0.008), (-0.014, 0.015, 0.006))
    hole = Surface((0.8, 0.58, 0.08))
    return Look(
        [box(around(x, 0.03), 0.115, (0, 0.05), _YELLOW, yaw=-14 * x) for x in (-0.014, 0.014)],
        [
            box(0.05, (0.02, 0.056), (0, 0.0499), _YELLOW),
            *(cylinder(radius, (0.05, 0.0505), hole, x=x, y=y) for x, y, radius in holes),
            *(
                blob((0.026 + 0.2 * y, y, z), (0.006, 0.01, 0.01), hole)
                for y, z in ((-0.025, 0.018), (0.02, 0.03))
            ),
        ],
    )


@entry(("red",), mass_kg=0.15)
def fries() -> Look:
    sticks = [
        box(around(0.012 * (-1) ** n, 0.009), around(0.011 * (n - 3), 0.009), (0.07, top), _YELLOW)
        for n, top in enumerate((0.105, 0.125, 0.115, 0.135, 0.112, 0.128, 0.1))
    ]
    return Look(
        [box(0.045, 0.084, (0, 0.075), _RED), box(0.014, 0.05, (0.075, 0.105), _YELLOW)], sticks
    )


@entry(("beige",), mass_kg=0.15)
def hot_dog() -> Look:
    sausage = Surface((0.68, 0.22, 0.14))
    mustard = [(0.005 * (-1) ** n, 0.025 * (n - 2), 0.046) for n in range(5)]
    return Look(
        _core(0.045, 0.11, 0.034, _CRUST),
        [
            *(rod((x, -0.052, 0.019), (x, 0.052, 0.019), 0.019, _CRUST) for x in (-0.018, 0.018)),
            rod((0, -0.072, 0.033), (0, 0.072, 0.033), 0.013, sausage),
            *rods(mustard, 0.003, _YELLOW),
        ],
    )


@entry(("beige",), mass_kg=0.15)
def burger() -> Look:
    seeds = [
        blob((x, y, 0.079), (0.004, 0.003, 0.002), WHITE)
        for x, y in ((0.018, 0), (-0.008, 0.016), (-0.006, -0.017))
    ]
    return Look(
        [cylinder(0.048, (0, 0.018), _CRUST), cylinder(0.03, (0.018, 0.075), _CRUST)],
        [
            cylinder(0.054, (0.018, 0.034), _COCOA),
            box(0.082, 0.082, (0.034, 0.038), _YELLOW, yaw=0.8),
            cylinder(0.053, (0.038, 0.045), Surface((0.35, 0.72, 0.2))),
            blob((0, 0, 0.052), (0.049, 0.049, 0.029), _CRUST),
            *seeds,
        ],
    )


@entry(("brown",), mass_kg=0.15)
def drumstick() -> Look:
    roast = Surface((0.62, 0.3, 0.1), pattern=Pattern.SPECKLE, pattern_size_m=0.006)
    return Look(
        [
            box(0.036, (-0.05, 0.005), (0, 0.044), roast),
            box(0.006, (0.005, 0.08), (0.017, 0.022), WHITE),
        ],
        [
            blob((0, -0.025, 0.026), (0.034, 0.05, 0.027), roast),
            rod((0, 0, 0.022), (0, 0.025, 0.02), 0.017, roast),
            rod((0, 0.02, 0.02), (0, 0.07, 0.018), 0.007, WHITE),
            *(blob((x, 0.076, 0.018), 0.011, WHITE) for x in (-0.008, 0.008)),
        ],
    )
