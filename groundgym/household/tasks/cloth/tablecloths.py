"""Fold a tablecloth and stow it in its tray, or take one out and spread it over the pad."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from groundgym.household.expert import cloth_skills
from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.home.rooms import Home, one_of
from groundgym.household.world.cloth import aims
from groundgym.household.world.cloth import predicates as is_
from groundgym.household.world.cloth.flex import CELLS
from groundgym.household.world.cloth.sheet import Sheet
from groundgym.household.world.layout import Blueprint, Cloth, Piece, Place, Zone
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import AnyOrder, Ladder, Penalty, Phase, Predicate, Rung
from groundgym.robot.poses import shifted
from groundgym.scenes.catalogue import ITEM_COLORS
from groundgym.scenes.catalogue.item import BRIGHT, PAINTS
from groundgym.scenes.catalogue.parts import CHARCOAL, box, fabric, open_box
from groundgym.scenes.primitives import Pattern, Surface

_TABLE = "dining_table"
TRAY_FLOOR_M = 0.01
_TRAY_WIDTH_M, _TRAY_HEIGHT_M = 0.7, 0.045
_WICKER = Surface((0.74, 0.56, 0.3), pattern=Pattern.CHECKER, pattern_size_m=0.012)
_OVERLAP_M = 0.025  # Of the cloth, beyond each side of the pad.
_CLOTH_AND_TRAY_M = ((-0.245, -0.66), (-0.59, -0.19))  # From the edge: either may be the nearer.
_PAD_AND_TRAY_M = ((-0.245, -0.66, 0.3), (-0.535, -0.165, 0.27))  # And the depth of the tray.
_LYING_M = 0.03  # Cloth that is higher above the pad does not cover it.


def kitchen_table(rng: np.random.Generator, *, lower_by_m: float = 0.17) -> tuple[Home, Place]:
    """A kitchen with a table before it, and the middle of the table's front edge, on its top.

    The base may not move, so it is the table's height and the order of what is on it that keep one
    motion from serving many episodes.
    """
    home = Home(rng)
    home.add_kitchen()
    x_m, y_m, yaw_rad = rng.uniform((-0.45, -0.4, -0.45), (-0.25, 0.4, 0.45))
    table = home.center.at(x_m, y_m, yaw_rad=yaw_rad)
    sunk_m = rng.uniform(0, lower_by_m)  # Its legs are that much shorter.
    home.furnish("dining table", table.at(0, 0, -sunk_m))
    color = one_of(rng, ITEM_COLORS["chair"])
    for side in (-1, 1):
        home.furnish("chair", table.at(0, side * 1.05, yaw_rad=-side * math.pi / 2), color=color)
    home.furnish("vase", table.at(-0.32, one_of(rng, (-0.65, 0.65)), 0.75 - sunk_m))
    return home, table.at(0.475, 0, 0.75 - sunk_m)


def near(edge: Place, rng: np.random.Generator, x_m: float) -> Place:
    """A place on the table, within reach of both hands."""
    dx_m, y_m, yaw_rad = rng.uniform(-1, 1, size=3) * (0.01, 0.11, 0.07)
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


def _tablecloth(rng: np.random.Generator, place: Place, *, folded: bool) -> Cloth:
    size_m = (rng.uniform(0.36, 0.4), rng.uniform(0.5, 0.58))
    color = PAINTS[one_of(rng, BRIGHT)]
    return Cloth(name="cloth", size_m=size_m, color=color, place=place, folded=folded)


def _cloth_phase(world: World, sheet: Sheet, third: Rung, zone: str, *placed: Predicate) -> Phase:
    """Touch, lift, the task's own third rung, place and release."""
    at_rest = is_.steady(world, sheet, *placed, seconds=0.25)
    released = is_.steady(world, sheet, is_.untouched(world, sheet), *placed, seconds=1.0)
    lifting, laying = aims.to_lift(world, sheet, _TABLE), aims.to_lay(world, sheet, zone)
    return Phase(
        [
            Rung(f"touch_{sheet.name}", 1, is_.touched(world, sheet), aim=lifting),
            Rung(f"lift_{sheet.name}", 1, is_.lifted(sheet, world[_TABLE]), aim=lifting),
            replace(third, aim=laying),
            Rung(f"place_{sheet.name}", 1, at_rest, revocable=True, aim=laying),
            Rung(f"release_{sheet.name}", 1, released, revocable=True, aim=laying),
        ]
    )


def cloth_ladder(phases: Sequence[Phase | AnyOrder], sheets: Sequence[Sheet]) -> Ladder:
    """The phases, with the longer timeout and the one deduction for a drop."""
    on_floor = [is_.on_floor(sheet) for sheet in sheets]
    dropped = Penalty("drop_on_floor", 1, lambda: any(holds() for holds in on_floor))
    return Ladder(phases, penalties=[dropped], timeout_s=120)


def collecting(world: World, sheet: Sheet, tray: str) -> Phase:
    folded, lying = is_.folded(sheet), is_.lying_on(world, sheet, _TABLE, tray)
    fold = Rung(f"fold_{sheet.name}", 1, is_.steady(world, sheet, lying, folded, seconds=0.25))
    stowed = (is_.lying_on(world, sheet, tray), is_.inside(sheet, world[f"in_{tray}"]), folded)
    return _cloth_phase(world, sheet, fold, f"in_{tray}", *stowed)


def collect(robot: Pilot, cloth: Cloth, tray: str) -> Script:
    """Lift the cloth by its middle, so that it hangs in half, and lay it in the tray like that."""
    yield from robot.look()
    if robot.is_due(f"release_{cloth.name}"):
        floor, length_m = robot.pose(tray) @ shifted(z_m=TRAY_FLOOR_M), cloth.size_m[0] / 2
        yield from cloth_skills.move_cloth(robot, cloth.name, CELLS // 2, floor, length_m=length_m)


class CollectTablecloth:
    instruction = (
        "Pinch the tablecloth and lift it, fold it flat in half, lay it folded inside the wicker "
        "tray and let go. Do not drop it on the floor."
    )

    def __init__(self, rng: np.random.Generator) -> None:
        home, edge = kitchen_table(rng)
        cloth_m, tray_m = one_of(rng, _CLOTH_AND_TRAY_M)
        home.add(linen_tray("linen_tray").at(near(edge, rng, tray_m)))
        self._cloth = _tablecloth(rng, near(edge, rng, cloth_m), folded=False)
        self.layout = layout(home, edge, self._cloth)

    def ladder(self, world: World) -> Ladder:
        sheet = world.install(Sheet(world, self._cloth.name))
        return cloth_ladder([collecting(world, sheet, "linen_tray")], [sheet])

    def expert(self, robot: Pilot) -> Script:
        yield from collect(robot, self._cloth, "linen_tray")


def pad(cloth: Cloth) -> Piece:
    """The region to cover. It is only drawn."""
    depth_m, width_m = (size_m - 2 * _OVERLAP_M for size_m in cloth.size_m)
    return Piece(
        name="pad",
        trim=[box(depth_m, width_m, (0, 0.0005), fabric(CHARCOAL.color))],
        zones={"on_pad": Zone((0, 0, _LYING_M / 2), (depth_m / 2, width_m / 2, _LYING_M / 2))},
    )


def spreading(world: World, sheet: Sheet, tray: str) -> Phase:
    cleared = Rung(f"clear_{tray}", 1, is_.outside(sheet, world[f"in_{tray}"]))
    covering = is_.covers(sheet, world["on_pad"], share=0.9)
    lying = is_.lying_on(world, sheet, _TABLE)
    return _cloth_phase(world, sheet, cleared, "on_pad", lying, covering)


def spread(robot: Pilot, cloth: Cloth) -> Script:
    """Lift the cloth by its upper layer's corners, so that it unfolds, and lay it on the pad."""
    yield from robot.look()
    if robot.is_due(f"release_{cloth.name}"):
        spot, length_m = robot.pose("pad"), cloth.size_m[0]
        yield from cloth_skills.move_cloth(
            robot, cloth.name, CELLS, spot, length_m=length_m, drag_m=0.03
        )


class SpreadTablecloth:
    instruction = (
        "Pinch the folded tablecloth, lift it out of its tray, spread it flat over the dark pad "
        "on the table so that it covers 90% of it, and let go. Do not drop it on the floor."
    )

    def __init__(self, rng: np.random.Generator) -> None:
        home, edge = kitchen_table(rng)
        pad_m, tray_m, depth_m = one_of(rng, _PAD_AND_TRAY_M)
        tray = near(edge, rng, tray_m)
        home.add(linen_tray("linen_tray", depth_m).at(tray))
        dx_m, dy_m = rng.uniform(-1, 1, size=2) * (0.015, 0.025)
        in_tray = tray.at(dx_m, dy_m, TRAY_FLOOR_M)
        self._cloth = _tablecloth(rng, in_tray, folded=True)
        home.add(pad(self._cloth).at(near(edge, rng, pad_m)))
        self.layout = layout(home, edge, self._cloth)

    def ladder(self, world: World) -> Ladder:
        sheet = world.install(Sheet(world, self._cloth.name))
        return cloth_ladder([spreading(world, sheet, "linen_tray")], [sheet])

    def expert(self, robot: Pilot) -> Script:
        yield from spread(robot, self._cloth)
