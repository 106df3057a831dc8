"""Stow the tablecloth that is on the table, and spread the one from the other tray."""

from dataclasses import replace

import numpy as np

from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.home.rooms import one_of
from groundgym.household.tasks.cloth import tablecloths
from groundgym.household.world.cloth import predicates as is_
from groundgym.household.world.cloth.sheet import Sheet
from groundgym.household.world.layout import Cloth
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import AnyOrder, Ladder
from groundgym.scenes.catalogue.item import BRIGHT, PAINTS

# Shallower than in the short tasks, so that the pad and both trays are within reach.
_SIZES_M = ((0.3, 0.5), (0.33, 0.58))
_TRAY_DEPTH_M = 0.25
_ROWS_M = ((-0.21, -0.53, -0.785), (-0.47, -0.16, -0.785))  # The pad and the trays, from the edge.


class SwapTablecloths:
    def __init__(self, rng: np.random.Generator) -> None:
        # Two of the three rows hold a cloth, so a blind grab finds one unless the height differs.
        home, edge = tablecloths.kitchen_table(rng, lower_by_m=0.33)
        pad_m, *trays_m = one_of(rng, _ROWS_M)
        middle = tablecloths.near(edge, rng, pad_m)
        empty, full = (
            edge.at(x_m, rng.uniform(-0.04, 0.04), yaw_rad=middle.yaw_rad - edge.yaw_rad)
            for x_m in rng.permutation(trays_m)
        )
        home.add(tablecloths.linen_tray("empty_tray", _TRAY_DEPTH_M).at(empty))
        home.add(tablecloths.linen_tray("full_tray", _TRAY_DEPTH_M).at(full))

        (depth_m, width_m), (old, new, *_) = rng.uniform(*_SIZES_M), rng.permutation(BRIGHT)
        self._old = Cloth(
            name="old_cloth", size_m=(depth_m, width_m), color=PAINTS[old], place=middle
        )
        # At the back of its tray: so far out, the fingers come in low over the near rim.
        dx_m, dy_m = rng.uniform((-0.027, -0.025), (-0.018, 0.025))
        in_tray = full.at(dx_m, dy_m, tablecloths.TRAY_FLOOR_M)
        self._new = replace(
            self._old, name="new_cloth", color=PAINTS[new], place=in_tray, folded=True
        )
        home.add(tablecloths.pad(self._new).at(middle))
        self.layout = tablecloths.layout(home, edge, self._old, self._new)
        self.instruction = (
            f"Change the tablecloth. Lift the {old} one, fold it flat in half and leave it in the "
            f"empty wicker tray. Lift the {new} one out of its tray and leave it spread over 90% "
            "of the dark pad that was underneath. Do not drop either on the floor."
        )

    def ladder(self, world: World) -> Ladder:
        old, new = (world.install(Sheet(world, cloth.name)) for cloth in self.layout.cloths)
        stowing = tablecloths.collecting(world, old, "empty_tray")
        off_pad = is_.outside(old, world["on_pad"])
        laying = tablecloths.spreading(world, new, "full_tray")
        # Or a blind grab at the table would be paid for whichever cloth it found.
        laying = replace(laying, blockers=[lambda: not off_pad()])
        ladder = tablecloths.cloth_ladder([AnyOrder([[stowing], [laying]])], [old, new])
        return replace(ladder, secret=True)

    def expert(self, robot: Pilot) -> Script:
        yield from tablecloths.collect(robot, self._old, "empty_tray")
        yield from tablecloths.spread(robot, self._new)
