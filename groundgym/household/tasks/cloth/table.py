"""What the tablecloth tasks share: the table, its linen tray, the robot's place and the ladder."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from groundgym.household.home.rooms import Home, one_of
from groundgym.household.world.cloth import predicates as is_
from groundgym.household.world.cloth.sheet import Sheet
from groundgym.household.world.layout import Blueprint, Cloth, Piece, Place, Zone
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import AnyOrder, Ladder, Penalty, Phase, Predicate, Rung
from groundgym.scenes.catalogue import ITEM_COLORS
from groundgym.scenes.catalogue.item import BRIGHT, PAINTS
from groundgym.scenes.catalogue.parts import open_box
from groundgym.scenes.primitives import Pattern, Surface

TABLE = "dining_table"
TRAY_FLOOR_M = 0.01
_TRAY_WIDTH_M, _TRAY_HEIGHT_M = 0.7, 0.045
_WICKER = Surface((0.74, 0.56, 0.3), pattern=Pattern.CHECKER, pattern_size_m=0.012)


def kitchen_table(rng: np.random.Generator) -> tuple[Home, Place]:
    """A kitchen with a table before it, and the middle of the table's front edge, on its top."""
    home = Home(rng)
    home.add_kitchen()
    x_m, y_m, yaw_rad = rng.uniform((-0.45, -0.4, -0.45), (-0.25, 0.4, 0.45))
    table = home.center.at(x_m, y_m, yaw_rad=yaw_rad)
    home.furnish("dining table", table)
    color = one_of(rng, ITEM_COLORS["chair"])
    for side in (-1, 1):
        home.furnish("chair", table.at(0, side * 1.05, yaw_rad=-side * math.pi / 2), color=color)
    home.furnish("vase", table.at(-0.32, one_of(rng, (-0.62, 0.62)), 0.75))
    return home, table.at(0.475, 0, 0.75)


def near(edge: Place, rng: np.random.Generator, x_m: float) -> Place:
    """A place on the table, within reach of both hands."""
    dx_m, y_m, yaw_rad = rng.uniform(-1, 1, size=3) * (0.01, 0.08, 0.07)
    return edge.at(x_m + dx_m, y_m, yaw_rad=yaw_rad)


def layout(home: Home, edge: Place, *cloths: Cloth) -> Blueprint:
    """The finished kitchen, with the robot's base just clear of the table."""
    x_m, y_m, yaw_rad = home.rng.uniform((0.33, -0.04, -0.05), (0.35, 0.04, 0.05))
    robot = edge.at(x_m, y_m, -edge.z_m, yaw_rad=math.pi + yaw_rad)
    return replace(home.layout(robot=robot), cloths=cloths)


def linen_tray(name: str, depth_m: float = 0.3) -> Piece:
    width_m, height_m = _TRAY_WIDTH_M, _TRAY_HEIGHT_M
    half_size_m = (depth_m / 2 - TRAY_FLOOR_M, width_m / 2 - TRAY_FLOOR_M, height_m / 2)
    return Piece(
        name=name,
        solid=open_box((depth_m, width_m, height_m), TRAY_FLOOR_M, _WICKER),
        zones={f"in_{name}": Zone((0, 0, TRAY_FLOOR_M + height_m / 2), half_size_m)},
    )


def tablecloth(rng: np.random.Generator, place: Place, *, folded: bool) -> Cloth:
    size_m = (rng.uniform(0.36, 0.4), rng.uniform(0.5, 0.58))
    color = PAINTS[one_of(rng, BRIGHT)]
    return Cloth(name="cloth", size_m=size_m, color=color, place=place, folded=folded)


def cloth_phase(world: World, sheet: Sheet, third: Rung, *placed: Predicate) -> Phase:
    """Touch, lift, the task's own third rung, place and release."""
    at_rest = is_.steady(world, sheet, *placed, seconds=0.25)
    released = is_.steady(world, sheet, is_.untouched(world, sheet), *placed, seconds=1.0)
    return Phase(
        [
            Rung(f"touch_{sheet.name}", 1, is_.touched(world, sheet)),
            Rung(f"lift_{sheet.name}", 1, is_.lifted(sheet, world[TABLE])),
            third,
            Rung(f"place_{sheet.name}", 1, at_rest, revocable=True),
            Rung(f"release_{sheet.name}", 1, released, revocable=True),
        ]
    )


def cloth_ladder(phases: Sequence[Phase | AnyOrder], sheets: Sequence[Sheet]) -> Ladder:
    """The phases, with the longer timeout and the one deduction for a drop."""
    on_floor = [is_.on_floor(sheet) for sheet in sheets]
    dropped = Penalty("drop_on_floor", 1, lambda: any(holds() for holds in on_floor))
    return Ladder(phases, penalties=[dropped], timeout_s=120)
