"""Take a folded tablecloth from its tray, and spread it over the pad on the table."""

import numpy as np

from groundgym.household.expert import cloth_skills
from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.tasks.cloth import table
from groundgym.household.world.cloth import predicates as is_
from groundgym.household.world.cloth.flex import CELLS
from groundgym.household.world.cloth.sheet import Sheet
from groundgym.household.world.layout import Cloth, Piece, Zone
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Ladder, Phase, Predicate, Rung
from groundgym.scenes.catalogue.parts import CHARCOAL, box, fabric

_OVERLAP_M = 0.025  # Of the cloth, beyond each side of the pad.
_LYING_M = 0.03  # Cloth that is higher above the pad does not cover it.


def pad(cloth: Cloth) -> Piece:
    """The region to cover. It is only drawn."""
    depth_m, width_m = (size_m - 2 * _OVERLAP_M for size_m in cloth.size_m)
    return Piece(
        name="pad",
        trim=[box(depth_m, width_m, (0, 0.0005), fabric(CHARCOAL.color))],
        zones={"on_pad": Zone((0, 0, _LYING_M / 2), (depth_m / 2, width_m / 2, _LYING_M / 2))},
    )


def spreading(world: World, sheet: Sheet, tray: str, *also: Predicate) -> Phase:
    cleared = Rung(f"clear_{tray}", 1, is_.outside(sheet, world[f"in_{tray}"]))
    covering = is_.covers(sheet, world["on_pad"], share=0.9)
    lying = is_.lying_on(world, sheet, table.TABLE)
    return table.cloth_phase(world, sheet, cleared, lying, *also, covering)


def spread(robot: Pilot, cloth: Cloth) -> Script:
    """Lift the cloth by its upper layer's corners, so that it unfolds, and lay it on the pad."""
    yield from robot.look()
    hem_m = cloth_skills.row_ends_m(robot, cloth.name, CELLS)
    yield from cloth_skills.pinch(robot, hem_m)
    yield from cloth_skills.lay(robot, hem_m, robot.pose("pad"), length_m=cloth.size_m[0])


class SpreadTablecloth:
    instruction = (
        "Pinch the folded tablecloth, lift it out of its tray, spread it flat over the dark pad "
        "on the table so that it covers 90% of it, and let go. Do not drop it on the floor."
    )

    def __init__(self, rng: np.random.Generator) -> None:
        home, edge = table.kitchen_table(rng)
        tray = table.near(edge, rng, -0.66)
        home.add(table.linen_tray("linen_tray").at(tray))
        dx_m, dy_m = rng.uniform(-1, 1, size=2) * (0.015, 0.025)
        in_tray = tray.at(dx_m, dy_m, table.TRAY_FLOOR_M)
        self._cloth = table.tablecloth(rng, in_tray, folded=True)
        home.add(pad(self._cloth).at(table.near(edge, rng, -0.245)))
        self.layout = table.layout(home, edge, self._cloth)

    def ladder(self, world: World) -> Ladder:
        sheet = world.install(Sheet(world, self._cloth.name))
        return table.cloth_ladder([spreading(world, sheet, "linen_tray")], [sheet])

    def expert(self, robot: Pilot) -> Script:
        yield from spread(robot, self._cloth)
