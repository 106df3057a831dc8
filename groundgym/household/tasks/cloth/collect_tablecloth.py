"""Fold the tablecloth that lies on the table, and stow it in its tray."""

import numpy as np

from groundgym.household.expert import cloth_skills
from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.tasks.cloth import table
from groundgym.household.world.cloth import predicates as is_
from groundgym.household.world.cloth.flex import CELLS
from groundgym.household.world.cloth.sheet import Sheet
from groundgym.household.world.layout import Cloth
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Ladder, Phase, Rung
from groundgym.robot.poses import shifted


def collecting(world: World, sheet: Sheet, tray: str) -> Phase:
    folded, lying = is_.folded(sheet), is_.lying_on(world, sheet, table.TABLE, tray)
    fold = Rung(f"fold_{sheet.name}", 1, is_.steady(world, sheet, lying, folded, seconds=0.25))
    stowed = (is_.lying_on(world, sheet, tray), is_.inside(sheet, world[f"in_{tray}"]), folded)
    return table.cloth_phase(world, sheet, fold, *stowed)


def collect(robot: Pilot, cloth: Cloth, tray: str) -> Script:
    """Lift the cloth by its middle, so that it hangs in half, and lay it in the tray like that."""
    yield from robot.look()
    crease_m = cloth_skills.row_ends_m(robot, cloth.name, CELLS // 2)
    yield from cloth_skills.pinch(robot, crease_m)
    floor = robot.pose(tray) @ shifted(z_m=table.TRAY_FLOOR_M)
    yield from cloth_skills.lay(robot, crease_m, floor, length_m=cloth.size_m[0] / 2)


class CollectTablecloth:
    instruction = (
        "Pinch the tablecloth and lift it, fold it flat in half, lay it folded inside the wicker "
        "tray and let go. Do not drop it on the floor."
    )

    def __init__(self, rng: np.random.Generator) -> None:
        home, edge = table.kitchen_table(rng)
        home.add(table.linen_tray("linen_tray").at(table.near(edge, rng, -0.66)))
        self._cloth = table.tablecloth(rng, table.near(edge, rng, -0.245), folded=False)
        self.layout = table.layout(home, edge, self._cloth)

    def ladder(self, world: World) -> Ladder:
        sheet = world.install(Sheet(world, self._cloth.name))
        return table.cloth_ladder([collecting(world, sheet, "linen_tray")], [sheet])

    def expert(self, robot: Pilot) -> Script:
        yield from collect(robot, self._cloth, "linen_tray")
