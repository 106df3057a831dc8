"""One phase of making coffee, disturbed. Of its reach bonus only the touch is paid."""

from dataclasses import replace

import numpy as np

from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.tasks.prepare_coffee import POURING, PrepareCoffee, brew, pour_beans
from groundgym.household.tasks.robustness import schedules
from groundgym.household.world import predicates as is_
from groundgym.household.world.disturbances import ChangingLight, Shoving
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Ladder, Phase


def _alone(phase: Phase) -> Ladder:
    touches = [replace(bonus, tiers=bonus.tiers[-1:]) for bonus in phase.bonuses]
    return Ladder([replace(phase, bonuses=touches)], timeout_s=schedules.TIMEOUT_S)


class ShovedPouring(PrepareCoffee):
    instruction = POURING

    def __init__(self, rng: np.random.Generator, *, bag: bool, machine: bool) -> None:
        super().__init__(rng, first_phase=2)
        from_bag = self.errand.cup_side
        self._shoves = [schedules.timed(rng, "bag" if bag else "machine", rightward=-from_bag)]
        if bag:
            self._shoves.append(schedules.dodge(rng, "bag", rightward=from_bag))
        self._with_bag_held = (
            [schedules.dodge(rng, "machine", rightward=from_bag)] if machine else []
        )

    def ladder(self, world: World) -> Ladder:
        pouring = self.errand.phases(world)[0]
        for shove in self._shoves:
            world.install(Shoving(world, shove))
        for shove in self._with_bag_held:
            world.install(Shoving(world, shove, is_.held(world, "bag")))
        return _alone(pouring)

    def expert(self, robot: Pilot) -> Script:
        yield from self.go_to_counter(robot)
        yield from pour_beans(robot)


class BrewingInChangingLight(PrepareCoffee):
    instruction = "Press the coffee machine's button to start, and press it again at 25 to 60 ml."

    def __init__(self, rng: np.random.Generator) -> None:
        super().__init__(rng, first_phase=3)
        self._lights = schedules.lights(rng, self.layout.light)

    def ladder(self, world: World) -> Ladder:
        brewing = self.errand.phases(world)[0]
        world.install(ChangingLight(world, self._lights))
        return _alone(brewing)

    def expert(self, robot: Pilot) -> Script:
        yield from self.go_to_counter(robot)
        yield from brew(robot, "right" if self.errand.cup_side > 0 else "left")
