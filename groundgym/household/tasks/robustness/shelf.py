"""Stocking the wooden tray, disturbed."""

from functools import partial

import numpy as np

from groundgym.household.home.rooms import one_of
from groundgym.household.home.things import PRODUCTS
from groundgym.household.tasks.errands import ErrandTask
from groundgym.household.tasks.robustness import schedules
from groundgym.household.tasks.transfers.stock_wooden_tray import stock_wooden_tray
from groundgym.household.world.disturbances import ChangingLight, Shoving
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Ladder


class ShovedStocking(ErrandTask):
    """Every product moves, so that moving does not show which are wanted."""

    def __init__(self, rng: np.random.Generator) -> None:
        kinds = rng.permutation(PRODUCTS).tolist()[:3]  # A fourth would leave no room to move.
        stage = partial(stock_wooden_tray, count=2, kinds=kinds)
        super().__init__(stage, rng, timeout_s=schedules.TIMEOUT_S)
        side = one_of(rng, (-1, 1))
        names = [kind.replace(" ", "_") for kind in kinds]
        self._shoves = [schedules.timed(rng, name, rightward=side) for name in names]
        self._shoves += [schedules.dodge(rng, name, rightward=-side) for name in names]

    def ladder(self, world: World) -> Ladder:
        for shove in self._shoves:
            world.install(Shoving(world, shove))
        return super().ladder(world)


class StockingInChangingLight(ErrandTask):
    def __init__(self, rng: np.random.Generator) -> None:
        super().__init__(stock_wooden_tray, rng, timeout_s=schedules.TIMEOUT_S)
        self._lights = schedules.lights(rng, self.layout.light)

    def ladder(self, world: World) -> Ladder:
        world.install(ChangingLight(world, self._lights))
        return super().ladder(world)
