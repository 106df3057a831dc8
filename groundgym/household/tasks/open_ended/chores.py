"""Do a day's chores, which nobody lists, or only point out the things that they concern."""

import math
from dataclasses import replace
from functools import partial

from groundgym.household.expert import fetching
from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.tasks.base import ending_on_wrong_pick
from groundgym.household.tasks.cloth.wipe_table import Wiping
from groundgym.household.tasks.open_ended.scenario import Day
from groundgym.household.tasks.transfer import Transfer
from groundgym.household.world.simulation import World
from groundgym.household.world.touches import touch_ladder
from groundgym.rewards.ladder import AnyOrder, Ladder, Phase

BUDGET_EXHAUSTED = "touch_budget_exhausted"
_TOUCH = ((0.0, 1.0),)


def _touch_only(phase: Phase) -> Phase:
    """Points for coming near would lead the robot to the targets."""
    return replace(phase, bonuses=[replace(bonus, tiers=_TOUCH) for bonus in phase.bonuses])


def _distance_m(robot: Pilot, name: str) -> float:
    return math.dist(robot.pose(name)[:2, 3], robot.place[:2])


class OpenEnded(Day):
    demand = "Do what the household's habits call for today, and leave everything else where it is."

    def ladder(self, world: World) -> Ladder:
        tracks = [[_touch_only(phase) for phase in chore.phases(world)] for chore in self.chores]
        if self.wiping not in self.chores:
            self.wiping.phases(world)  # This puts the stain on the table.
        ending = ending_on_wrong_pick(world, self.choice)
        return Ladder([AnyOrder(tracks)], timeout_s=120, ending=ending, secret=True)

    def expert(self, robot: Pilot) -> Script:
        yield from robot.look()

        def rank(chore: Transfer | Wiping) -> tuple[bool, float]:
            name = chore.thing.name if isinstance(chore, Transfer) else "brush"
            return not robot.grip_on(name), _distance_m(robot, name)

        left = [*self.chores]
        while left:
            left.sort(key=rank)
            yield from left.pop(0).expert(robot, self.home)


class Discovery(Day):
    demand = (
        "But first show me what the household's habits call for today: touch each thing that you "
        "would have to pick up, with a finger. You have two touches to spare."
    )
    spare = 2

    def ladder(self, world: World) -> Ladder:
        self.wiping.phases(world)  # This puts the stain on the table.
        return touch_ladder(
            world, self.targets, spare=self.spare, ending=BUDGET_EXHAUSTED, timeout_s=180
        )

    def expert(self, robot: Pilot) -> Script:
        yield from robot.look()
        while left := [name for name in self.targets if f"touched/{name}" not in robot.state]:
            name = min(left, key=partial(_distance_m, robot))
            yield from fetching.tap(robot, self.home, self.targets[name], name)
            yield from robot.look()
