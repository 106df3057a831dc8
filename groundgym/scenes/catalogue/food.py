"""Food and what it is served on."""

from groundgym.scenes.catalogue.item import BRIGHT, PAINTS, Look, entry
from groundgym.scenes.catalogue.parts import WHITE, blob, box, cylinder
from groundgym.scenes.primitives import Part, Pattern, Surface, Vec3

PLATE_RADIUS_M = 0.1
PLATE_RIM_M = (0.028, 0.036)  # A finger fits under it.
FOOD_BOX_SIZE_M: Vec3 = (0.11, 0.08, 0.06)
PAPER_PLATE_M = 0.008
_PASTRY_M = 0.04

_TOPPINGS = {PAINTS["white"]: (0.98, 0.97, 0.95), PAINTS["yellow"]: (0.98, 0.78, 0.2)}


@entry(("blue",), form="footed", mass_kg=0.2)
def plate() -> Look:
    low, high = PLATE_RIM_M
    rim = cylinder(PLATE_RADIUS_M, PLATE_RIM_M, Surface((0.35, 0.55, 0.85)))
    well = cylinder(PLATE_RADIUS_M - 0.014, (high, high + 0.0004), WHITE)
    return Look([box(0.1, 0.1, (0, low), WHITE), rim], [well])


@entry(BRIGHT, mass_kg=0.2)
def food_box(color: Vec3) -> Look:
    x, y, z = FOOD_BOX_SIZE_M
    food = Surface((0.72, 0.62, 0.5), pattern=Pattern.SPECKLE, pattern_size_m=0.01)
    lid = box(x + 0.004, y + 0.004, (z - 0.018, z + 0.001), Surface(color))
    return Look([box(x, y, (0, z), food)], [lid])


@entry(("blue",), mass_kg=0.01)
def paper_plate() -> list[Part]:
    return [cylinder(0.11, (0, PAPER_PLATE_M), Surface((0.45, 0.68, 0.82)))]


@entry(("white", "yellow"), mass_kg=0.06)
def pastry(color: Vec3) -> Look:
    topping = blob((0, 0, _PASTRY_M), (0.031, 0.031, 0.016), Surface(_TOPPINGS[color]))
    return Look([cylinder(0.028, (0, _PASTRY_M), Surface((0.75, 0.47, 0.2)))], [topping])
