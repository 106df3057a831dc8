"""Appliances put in a home."""

import math
from contextlib import suppress

from groundgym.household.appliances.drawer import drawer_table
from groundgym.household.appliances.microwave import PLATE_SPOT, microwave
from groundgym.household.home.rooms import Home, one_of
from groundgym.household.world.layout import Piece, Place, piece_of
from groundgym.scenes.catalogue import ITEM_COLORS, cabinets
from groundgym.scenes.catalogue.furniture import kitchen_unit
from groundgym.scenes.catalogue.item import PAINTS, WOODS

_UNIT_DEPTH_M, _WORKTOP_M = 0.65, 0.9


def before(front: Place, distance_m: float, y_m: float = 0.0) -> Place:
    """On the floor, facing a fixture from so far along its x and y."""
    return front.at(distance_m, y_m, -front.z_m, math.pi)


def add_worktop(home: Home, name: str, width_m: float) -> Place:
    """A kitchen unit against a wall. Returns the middle of its top's front edge."""
    paint = PAINTS[one_of(home.rng, ITEM_COLORS["counter"])]
    place = home.find_room(_UNIT_DEPTH_M, width_m, off_wall_m=0.005)
    home.add(Piece(name=name, solid=kitchen_unit(width_m, paint), place=place))
    return place.at(_UNIT_DEPTH_M / 2, 0, _WORKTOP_M)


def add_microwave(home: Home) -> Place:
    """The place of the home's microwave, which is added with its plate if need be."""
    with suppress(KeyError):
        return home["microwave"].place
    rng, edge = home.rng, add_worktop(home, "microwave_worktop", 1.0)
    place = edge.at(rng.uniform(-0.22, -0.12), rng.uniform(-0.18, 0.18), 0, rng.uniform(-0.1, 0.1))
    home.add(microwave(PAINTS[one_of(rng, cabinets.ENAMELS)]).at(place))
    home.add(piece_of("footed plate").at(place.at(*PLATE_SPOT).at(0, rng.uniform(-0.03, 0.03))))
    return place


def add_drawer_table(home: Home) -> Place:
    """The place of the home's coffee table with a drawer, which is added if need be."""
    with suppress(KeyError):
        return home["drawer_table"].place
    rng, (depth_m, width_m, _) = home.rng, cabinets.TABLE_SIZE_M
    middle = home.find_room(depth_m, width_m, apron_m=1.7, off_wall_m=rng.uniform(0.1, 0.6))
    place = middle.at(depth_m / 2, 0)
    home.add(drawer_table(PAINTS[one_of(rng, WOODS)]).at(place))
    return place
