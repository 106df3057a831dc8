"""How near a rung about a cloth is to being earned."""

import math

import numpy as np

from groundgym.household.world.aims import Aim, Aiming, near
from groundgym.household.world.cloth.predicates import LIFT_M
from groundgym.household.world.cloth.sheet import Sheet
from groundgym.household.world.simulation import World
from groundgym.scenes.primitives import Floats


def to_lift(world: World, sheet: Sheet, table: str) -> Aiming:
    """Bring a fingertip to the cloth, pinch it and raise it off the table."""
    cloth, top_m = world[sheet.name], world[table].center_m[2] + world[table].half_size_m[2]

    def aim() -> Aim:
        at_m, distance_m = _nearest_vertex(world, sheet)
        if not sheet.pinched:
            return Aim(0.4 * near(distance_m), cloth, at_m=at_m)
        rise_m = sheet.vertices_m[list(sheet.pinched.values()), 2].max() - top_m
        return Aim(0.5 + 0.5 * float(np.clip(rise_m / LIFT_M, 0, 1)), cloth, at_m=at_m)

    return aim


def to_lay(world: World, sheet: Sheet, zone: str) -> Aiming:
    """Bring all of the cloth into a zone."""
    cloth, box = world[sheet.name], world[zone]

    def aim() -> Aim:
        local_m = box.to_local(sheet.vertices_m)
        outside_m = np.linalg.norm(
            local_m - local_m.clip(-box.half_size_m, box.half_size_m), axis=1
        )
        gap_m = box.center_m - sheet.vertices_m.mean(axis=0)
        nearness = (near(float(outside_m.mean())) + near(math.hypot(*gap_m))) / 2
        return Aim(nearness, cloth, gap_m, _nearest_vertex(world, sheet)[0])

    return aim


def _nearest_vertex(world: World, sheet: Sheet) -> tuple[Floats, float]:
    tips_m = np.array([tip.center_m for tip in world.fingertips])
    gaps_m = np.linalg.norm(sheet.vertices_m[:, None] - tips_m, axis=2).min(axis=1)
    return sheet.vertices_m[gaps_m.argmin()], float(gaps_m.min())
