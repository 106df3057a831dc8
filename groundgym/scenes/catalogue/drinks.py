"""Drinks that can be told apart by sight."""

from groundgym.scenes.catalogue.item import Look, entry
from groundgym.scenes.catalogue.parts import (
    BLACK,
    LEAF,
    WHITE,
    blob,
    box,
    cylinder,
    dial,
    rod,
    rods,
)
from groundgym.scenes.primitives import Part, Surface

GLASS = Surface((0.76, 0.88, 0.92))
_WATER = Surface((0.5, 0.76, 0.96))
_COLA = Surface((0.2, 0.09, 0.05))
_JUICE = Surface((1.0, 0.6, 0.08))
_WINE = Surface((0.45, 0.04, 0.14))
_RED = Surface((0.85, 0.1, 0.1))
_BLUE = Surface((0.15, 0.35, 0.82))
_CREAM = Surface((0.99, 0.96, 0.86))


def _bottle(drink: Surface, label: Surface, cap: Surface, *marks: Part) -> Look:
    return Look(
        [cylinder(0.034, (0, 0.145), drink), cylinder(0.015, (0.145, 0.19), drink)],
        [
            blob((0, 0, 0.145), (0.034, 0.034, 0.036), drink),
            cylinder(0.017, (0.182, 0.198), cap),
            cylinder(0.0345, (0.05, 0.115), label),
            *marks,
        ],
    )


@entry(("blue",), mass_kg=0.15)
def water_bottle() -> Look:
    drop = blob((0.032, 0, 0.08), (0.006, 0.014, 0.022), _BLUE)
    return _bottle(_WATER, WHITE, _BLUE, drop)


@entry(("brown",), mass_kg=0.15)
def cola_bottle() -> Look:
    return _bottle(_COLA, _RED, _RED, cylinder(0.035, (0.076, 0.088), WHITE))


@entry(("orange",), mass_kg=0.15)
def juice_bottle() -> Look:
    fruit = blob((0.03, 0, 0.078), (0.009, 0.02, 0.02), _JUICE)
    return _bottle(
        _JUICE, WHITE, LEAF, fruit, blob((0.032, 0.008, 0.103), (0.004, 0.012, 0.006), LEAF)
    )


@entry(("green",), mass_kg=0.15)
def wine_bottle() -> Look:
    green = Surface((0.08, 0.26, 0.13))
    return Look(
        [cylinder(0.036, (0, 0.16), green), cylinder(0.013, (0.16, 0.26), green)],
        [
            blob((0, 0, 0.16), (0.036, 0.036, 0.04), green),
            cylinder(0.0145, (0.22, 0.261), _WINE),
            cylinder(0.0365, (0.04, 0.125), _CREAM),
            *(
                blob((0.034, y, z), 0.008, _WINE)
                for y, z in ((-0.008, 0.09), (0.008, 0.09), (0, 0.076))
            ),
        ],
    )


@entry(("white",), mass_kg=0.15)
def milk_carton() -> Look:
    """With a cow's patches."""
    patches = ((-0.014, 0.035, 0.018), (0.018, 0.075, 0.015), (-0.016, 0.11, 0.013))
    return Look(
        [box(0.072, 0.072, (0, 0.15), WHITE), box(0.004, 0.072, (0.15, 0.195), _BLUE)],
        [
            box(0.05, 0.071, (0.125, 0.175), _BLUE, pitch=0.785),
            *(dial(0.073, y, z, radius, BLACK) for y, z, radius in patches),
            *(blob((y, 0, z), (radius, 0.04, radius), BLACK) for y, z, radius in patches),
        ],
    )


def _tumbler(drink: Surface, *garnish: Part) -> Look:
    return Look(
        [cylinder(0.037, (0, 0.12), GLASS)],
        [cylinder(0.0375, (0.012, 0.102), drink), cylinder(0.032, (0.12, 0.1205), drink), *garnish],
    )


def _straw(surface: Surface) -> list[Part]:
    return rods([(0, -0.012, 0.12), (0, -0.022, 0.175), (0, -0.048, 0.19)], 0.004, surface)


@entry(("blue",), mass_kg=0.15)
def water_glass() -> Look:
    cubes = ((0.01, 0.012, 0.3), (-0.013, 0.002, 0.9), (0.009, -0.014, 1.3))
    ice = [
        box((x - 0.009, x + 0.009), (y - 0.009, y + 0.009), (0.115, 0.128), WHITE, yaw=yaw)
        for x, y, yaw in cubes
    ]
    return _tumbler(_WATER, *ice)


@entry(("orange",), mass_kg=0.15)
def juice_glass() -> Look:
    rind, pulp = Surface((0.95, 0.42, 0.03)), Surface((1.0, 0.8, 0.35))
    slice_ = [dial(0.006, 0.036, 0.124, 0.028, rind), dial(0.007, 0.036, 0.124, 0.022, pulp)]
    return _tumbler(_JUICE, *slice_, *_straw(LEAF))


@entry(("pink",), mass_kg=0.15)
def milkshake() -> Look:
    cream = [blob((0, 0, 0.12), (0.034, 0.034, 0.02), _CREAM), blob((0, 0, 0.14), 0.019, _CREAM)]
    cherry = blob((0, 0, 0.165), 0.01, _RED)
    return _tumbler(Surface((0.98, 0.62, 0.72)), *cream, cherry, *_straw(_RED))


@entry(("red",), mass_kg=0.15)
def wine_glass() -> Look:
    return Look(
        [
            cylinder(0.036, (0, 0.005), GLASS),
            cylinder(0.005, (0.005, 0.1), GLASS),
            cylinder(0.038, (0.11, 0.145), GLASS),
        ],
        [
            blob((0, 0, 0.11), (0.0385, 0.0385, 0.034), _WINE),
            cylinder(0.0385, (0.11, 0.126), _WINE),
            cylinder(0.033, (0.145, 0.1455), _WINE),
        ],
    )


def _handle(radius: float, z: tuple[float, float], surface: Surface) -> list[Part]:
    (low, high), out = z, radius + 0.026
    return rods(
        [(0, radius, low), (0, out, low + 0.01), (0, out, high), (0, radius, high)], 0.006, surface
    )


def _steam(z: float) -> list[Part]:
    return [
        part
        for y in (-0.014, 0.014)
        for part in rods(
            [(0, y, z + 0.01), (0, y + 0.008, z + 0.035), (0, y, z + 0.06)], 0.003, WHITE
        )
    ]


@entry(("yellow",), mass_kg=0.15)
def beer_mug() -> Look:
    froth = [
        blob((x, y, 0.14), 0.022, _CREAM)
        for x, y in ((0.024, 0.01), (-0.01, -0.022), (-0.012, 0.02))
    ]
    return Look(
        [
            cylinder(0.044, (0, 0.125), Surface((0.93, 0.68, 0.1))),
            cylinder(0.045, (0.125, 0.15), _CREAM),
        ],
        [cylinder(0.045, (0, 0.014), GLASS), *_handle(0.044, (0.03, 0.105), GLASS), *froth],
    )


@entry(("green",), mass_kg=0.15)
def coffee_mug() -> Look:
    glaze = Surface((0.2, 0.55, 0.58))
    return Look(
        [cylinder(0.043, (0, 0.095), glaze)],
        [
            cylinder(0.037, (0.095, 0.0955), _COLA),
            *_handle(0.043, (0.022, 0.076), glaze),
            *_steam(0.095),
        ],
    )


@entry(("white",), mass_kg=0.15)
def teacup() -> Look:
    """On a saucer, with the bag's tag hanging out."""
    return Look(
        [cylinder(0.068, (0, 0.008), _BLUE), cylinder(0.043, (0.008, 0.066), WHITE)],
        [
            cylinder(0.038, (0.066, 0.0665), Surface((0.72, 0.36, 0.1))),
            rod((0.015, 0, 0.068), (0.045, 0, 0.067), 0.0015, WHITE),
            box((0.043, 0.046), 0.022, (0.028, 0.056), Surface((0.95, 0.8, 0.1))),
            *_handle(0.043, (0.018, 0.055), WHITE),
            *_steam(0.066),
        ],
    )
