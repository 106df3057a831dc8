"""Do a day's chores, which nobody lists, or only point out the things that they concern."""

from dataclasses import replace

from groundgym.household.expert import fetching
from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.tasks.open_ended.scenario import Day
from groundgym.household.world.simulation import World
from groundgym.household.world.touches import touch_ladder
from groundgym.rewards.ladder import AnyOrder, Ladder, Phase

BUDGET_EXHAUSTED = "touch_budget_exhausted"
_TOUCH = ((0.0, 1.0),)


def _touch_only(phase: Phase) -> Phase:
    """Points for coming near would lead the robot to the targets."""
    return replace(phase, bonuses=[replace(bonus, tiers=_TOUCH) for bonus in phase.bonuses])


class OpenEnded(Day):
    demand = "Do what the household's habits call for today, and leave everything else where it is."

    def ladder(self, world: World) -> Ladder:
        tracks = [[_touch_only(phase) for phase in chore.phases(world)] for chore in self.chores]
        return Ladder([AnyOrder(tracks)], timeout_s=120, secret=True)

    def expert(self, robot: Pilot) -> Script:
        yield from fetching.get_ready(robot)
        for chore in self.chores:
            yield from chore.expert(robot, self.home)


class Discovery(Day):
    demand = (
        "But first show me what the household's habits call for today: touch each thing that you "
        "would have to pick up, with a finger. You have two touches to spare."
    )

    def ladder(self, world: World) -> Ladder:
        if self.wiping:
            self.wiping.phases(world)  # This puts the stain on the table.
        return touch_ladder(world, self.targets, spare=2, ending=BUDGET_EXHAUSTED, timeout_s=180)

    def expert(self, robot: Pilot) -> Script:
        yield from fetching.get_ready(robot)
        for name, at in sorted(self.targets.items(), key=lambda item: item[1].name):
            yield from fetching.tap(robot, self.home, at, name)
