"""Tasks in which things are moved, or the light changes, while the robot works."""

import math
from dataclasses import replace
from functools import partial

import numpy as np

from groundgym.household.home.rooms import one_of
from groundgym.household.home.things import PRODUCTS
from groundgym.household.tasks.errands import ErrandTask
from groundgym.household.tasks.prepare_coffee import POURING, PrepareCoffee
from groundgym.household.tasks.transfers.stock_wooden_tray import stock_wooden_tray
from groundgym.household.world.disturbances import ChangingLight, Shove, Shoving
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Ladder, Phase
from groundgym.scenes.primitives import Light

_TIMEOUT_S = 120.0

# Colour, direct light and ambient light. In the dimmest the scene can still be made out.
_MOODS = (
    ((0.8, 0.85, 1.0), 0.16, 0.26),  # Dusk.
    ((1.0, 0.72, 0.45), 0.45, 0.4),  # A warm lamp.
    ((1.0, 1.0, 0.95), 0.95, 0.85),  # Glare.
    ((0.6, 0.78, 1.0), 0.55, 0.5),  # A cold lamp.
    ((1.0, 0.95, 0.85), 0.85, 0.22),  # Deep shadows.
)


def _timed(rng: np.random.Generator, name: str, *, rightward: int) -> Shove:
    """To one side, while the robot drives up."""
    return Shove(name=name, right_m=rightward * rng.uniform(0.04, 0.06), after_s=rng.uniform(2, 6))


def _dodge(rng: np.random.Generator, name: str, *, rightward: int) -> Shove:
    """Back and to one side as a hand closes in, so that waiting does not avoid it."""
    back_m, aside_m = rng.uniform(0.04, 0.06, size=2).tolist()
    return Shove(
        name=name, back_m=back_m, right_m=rightward * aside_m, within_m=rng.uniform(0.25, 0.29)
    )


def _lights(rng: np.random.Generator, usual: Light) -> list[tuple[Light, float]]:
    """The usual light and then every mood, each from a new direction, for 2 to 5 s."""
    schedule = [usual]
    x, y, z = usual.direction
    for index in rng.permutation(len(_MOODS)):
        color, intensity, ambient = _MOODS[index]
        azimuth, level = math.atan2(y, x) + rng.uniform(-0.6, 0.6), math.hypot(x, y)
        direction = (level * math.cos(azimuth), level * math.sin(azimuth), z)
        schedule.append(Light(direction, intensity, ambient, color))
    return [(light, rng.uniform(2, 5)) for light in schedule]


def _alone(phase: Phase) -> Ladder:
    """One phase of making coffee. Of its reach bonus only the touch is paid."""
    touches = [replace(bonus, tiers=bonus.tiers[-1:]) for bonus in phase.bonuses]
    return Ladder([replace(phase, bonuses=touches)], timeout_s=_TIMEOUT_S)


class ShovedPouring(PrepareCoffee):
    instruction = POURING

    def __init__(self, rng: np.random.Generator, *, bag: bool, machine: bool) -> None:
        super().__init__(rng, first_phase=2)
        from_bag = self.errand.cup_side
        self._shoves = [_timed(rng, "bag" if bag else "machine", rightward=-from_bag)]
        if bag:
            self._shoves.append(_dodge(rng, "bag", rightward=from_bag))
        if machine:
            dodge = _dodge(rng, "machine", rightward=from_bag)
            self._shoves.append(replace(dodge, while_held="bag"))

    def ladder(self, world: World) -> Ladder:
        pouring = self.errand.phases(world)[0]
        for shove in self._shoves:
            world.install(Shoving(world, shove))
        return _alone(pouring)


class BrewingInChangingLight(PrepareCoffee):
    instruction = "Press the coffee machine's button to start, and press it again at 25 to 60 ml."

    def __init__(self, rng: np.random.Generator) -> None:
        super().__init__(rng, first_phase=3)
        self._lights = _lights(rng, self.layout.light)

    def ladder(self, world: World) -> Ladder:
        brewing = self.errand.phases(world)[0]
        world.install(ChangingLight(world, self._lights))
        return _alone(brewing)


class ShovedStocking(ErrandTask):
    """Every product moves, so that moving does not show which are wanted."""

    def __init__(self, rng: np.random.Generator) -> None:
        kinds = rng.permutation(PRODUCTS).tolist()[:3]  # A fourth would leave no room to move.
        stage = partial(stock_wooden_tray, count=2, kinds=kinds)
        super().__init__(stage, rng, timeout_s=_TIMEOUT_S)
        side = one_of(rng, (-1, 1))
        names = [kind.replace(" ", "_") for kind in kinds]
        self._shoves = [_timed(rng, name, rightward=side) for name in names]
        self._shoves += [_dodge(rng, name, rightward=-side) for name in names]

    def ladder(self, world: World) -> Ladder:
        for shove in self._shoves:
            world.install(Shoving(world, shove))
        return super().ladder(world)


class StockingInChangingLight(ErrandTask):
    def __init__(self, rng: np.random.Generator) -> None:
        super().__init__(stock_wooden_tray, rng, timeout_s=_TIMEOUT_S)
        self._lights = _lights(rng, self.layout.light)

    def ladder(self, world: World) -> Ladder:
        world.install(ChangingLight(world, self._lights))
        return super().ladder(world)
