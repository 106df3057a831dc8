"""Things that the robot has to recognise, on top of those that the short tasks move about."""

from collections.abc import Callable
from functools import partial

import numpy as np

from groundgym.household.home.rooms import one_of
from groundgym.household.home.things import KINDS, Hold, Thing, make_thing
from groundgym.household.world.layout import Piece
from groundgym.scenes.catalogue import drinks, loose, pastimes, snacks, waste
from groundgym.scenes.catalogue.item import BRIGHT, PAINTS
from groundgym.scenes.primitives import Shape, Vec3

_MASS_KG = 0.15


def _by_name(*looks: Callable[..., loose.Look]) -> dict[str, Callable[..., loose.Look]]:
    return {look.__name__.replace("_", " "): look for look in looks}


# These are known by their colours, which therefore never change.
_PLAIN: dict[str, Callable[[], loose.Look]] = {
    "cola can": partial(loose.can, PAINTS["red"]),
    **_by_name(drinks.water_bottle, drinks.cola_bottle, drinks.juice_bottle, drinks.wine_bottle),
    **_by_name(drinks.water_glass, drinks.juice_glass, drinks.wine_glass, drinks.milkshake),
    **_by_name(drinks.milk_carton, drinks.beer_mug, drinks.coffee_mug, drinks.teacup),
    **_by_name(snacks.apple, snacks.banana, snacks.grapes, snacks.carrot, snacks.cheese_wedge),
    **_by_name(snacks.doughnut, snacks.cupcake, snacks.cookie, snacks.chocolate_bar),
    **_by_name(snacks.fries, snacks.hot_dog, snacks.burger, snacks.drumstick),
    **_by_name(waste.fish_bones, waste.food_tin, waste.broken_jar, waste.newspaper),
    **_by_name(waste.cardboard_box, waste.battery, waste.light_bulb),
}
_PAINTED: dict[str, Callable[[Vec3], loose.Look]] = {
    **_by_name(pastimes.teddy_bear, pastimes.toy_car, pastimes.game_controller, pastimes.phone),
    **_by_name(pastimes.headphones, pastimes.sunglasses, pastimes.woolly_hat, pastimes.keys),
}


def make_prop(rng: np.random.Generator, kind: str, *, against: str = "") -> Thing:
    """One of these or of `KINDS`, at the origin, and if it can be not in the colour `against`."""
    colors = KINDS[kind].colors if kind in KINDS else BRIGHT
    color = one_of(rng, [color for color in colors if color != against] or colors)
    if kind in KINDS:
        return make_thing(rng, kind, color=color)
    solid, trim = _PLAIN[kind]() if kind in _PLAIN else _PAINTED[kind](PAINTS[color])
    piece = Piece(name=kind.replace(" ", "_"), solid=solid, trim=trim, mass_kg=_MASS_KG)
    widest = max(solid, key=lambda part: part.half_size_m[1])
    hold = Hold(widest.center_m, 2 * widest.half_size_m[1], round=widest.shape == Shape.CYLINDER)
    return Thing(kind, color if kind in _PAINTED else "", piece, hold)
