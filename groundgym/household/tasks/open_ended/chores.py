"""Do a day's chores, which nobody lists."""

from dataclasses import replace

import numpy as np

from groundgym.household.expert import fetching
from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.tasks.open_ended.scenario import Day, Scenario
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import AnyOrder, Ladder, Phase

_TOUCH = ((0.0, 1.0),)


def _touch_only(phase: Phase) -> Phase:
    """Points for coming near would lead the robot to the targets."""
    return replace(phase, bonuses=[replace(bonus, tiers=_TOUCH) for bonus in phase.bonuses])


class OpenEnded:
    def __init__(self, scenario: Scenario, case: int, rng: np.random.Generator) -> None:
        self.day = day = Day(scenario, case, rng)
        self.instruction = (
            f"{scenario.request} Do what the household's habits call for today, and leave "
            "everything else where it is."
        )
        self.context, self.layout = day.context, day.layout
        self.chores = [chore for chore in (*day.transfers, day.wiping) if chore]

    def ladder(self, world: World) -> Ladder:
        tracks = [[_touch_only(phase) for phase in chore.phases(world)] for chore in self.chores]
        return Ladder([AnyOrder(tracks)], timeout_s=120, secret=True)

    def expert(self, robot: Pilot) -> Script:
        yield from fetching.get_ready(robot)
        for chore in self.chores:
            yield from chore.expert(robot, self.day.home)
