"""Touch the things that a day's chores would have the robot pick up."""

import numpy as np

from groundgym.household.expert import fetching
from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.expert.touching import tap
from groundgym.household.tasks.open_ended.scenario import Day, Scenario
from groundgym.household.world.simulation import World
from groundgym.household.world.touches import touch_ladder
from groundgym.rewards.ladder import Ladder

BUDGET_EXHAUSTED = "touch_budget_exhausted"


class Discovery:
    def __init__(self, scenario: Scenario, case: int, rng: np.random.Generator) -> None:
        self.day = day = Day(scenario, case, rng)
        self.instruction = (
            f"{scenario.request} But first show me what the household's habits call for today: "
            "touch each thing that you would have to pick up, with a finger. You have two touches "
            "to spare."
        )
        self.context, self.layout = day.context, day.layout

    def ladder(self, world: World) -> Ladder:
        if self.day.wiping:
            self.day.wiping.phases(world)  # This puts the stain on the table.
        targets = self.day.targets
        return touch_ladder(world, targets, spare=2, ending=BUDGET_EXHAUSTED, timeout_s=180)

    def expert(self, robot: Pilot) -> Script:
        yield from fetching.get_ready(robot)
        for name, at in sorted(self.day.targets.items(), key=lambda item: item[1].name):
            yield from tap(robot, self.day.home, at, name)
