"""Doors that swing, and what is asked of them."""

import math

from groundgym.household.world import aims
from groundgym.household.world.layout import Joint, Piece, Place, Zone
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Predicate
from groundgym.scenes.catalogue import cabinets
from groundgym.scenes.primitives import Part

SHUT_RAD = math.radians(2)
_OPEN_RAD = math.radians(60)


def door(
    of: str, leaf: list[Part], *, hinge_y_m: float, handle: Place, mass_kg: float, trim: list[Part]
) -> Piece:
    """`<of>_door`, hinged on the left as one faces it, with `<of>_handle` and its `<of>_grip`."""
    return Piece(
        name=f"{of}_door",
        solid=leaf,
        trim=trim,
        place=Place(y_m=hinge_y_m),
        mass_kg=mass_kg,
        zones={f"{of}_hinge": Zone((0, 0, 0))},
        hinge=Joint(
            axis=(0, 0, -1),
            travel=math.radians(110),
            damping=0.2 * mass_kg,
            friction=0.15 * mass_kg,
        ),
        children=[
            Piece(
                name=f"{of}_handle",
                solid=cabinets.upright_handle(0.22),
                place=handle.at(cabinets.HANDLE_STANDOFF_M, 0),
                zones={f"{of}_grip": Zone((0, 0, 0))},
            )
        ],
    )


def to_open(world: World, of: str) -> aims.Aiming:
    return aims.to_move(world, f"{of}_handle", f"{of}_door", to=_OPEN_RAD)


def to_shut(world: World, of: str) -> aims.Aiming:
    return aims.to_move(world, f"{of}_handle", f"{of}_door", to=0.0)


def door_shut(world: World, of: str) -> Predicate:
    angle_rad = world.data.joint(f"{of}_door").qpos
    return lambda: angle_rad.item() <= SHUT_RAD


def door_open(world: World, of: str) -> Predicate:
    angle_rad = world.data.joint(f"{of}_door").qpos
    return lambda: angle_rad.item() >= _OPEN_RAD
