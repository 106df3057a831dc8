"""How many objects fit a description."""

from dataclasses import dataclass
from random import Random
from types import MappingProxyType

from groundgym.envs.questions.difficulty import DIFFICULTIES, Difficulty
from groundgym.envs.questions.parts import Group, Solution
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan, TabletopQuestion
from groundgym.envs.questions.tabletop.words import (
    Description,
    draw_description,
    draw_look,
    near_miss,
)
from groundgym.envs.questions.wordings.counts import COUNT


@dataclass(frozen=True)
class CountQuery:
    group: Description

    def solve(self, sight: Sight) -> Solution | None:
        members = sight.group(self.group)
        if members is None:
            return None
        return Solution(str(len(members)), members, {"filter": self.group})


class Count(TabletopQuestion):
    name = "count"
    answer_type = "count"
    summary = "how many objects fit a description"
    wordings = COUNT
    revision = 2
    parts = MappingProxyType({"group": Group()})

    def answers(self, difficulty: Difficulty) -> tuple[str, ...]:
        return tuple(map(str, range(difficulty.max_count + 1)))

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        most = len(self.answers(level)) - 1
        count = dice.randint(0, most)
        group, total = draw_description(dice, level), self.draw_total(dice, level, at_least=most)
        members = [draw_look(dice, level, group) for _ in range(count)]
        # A rival group, so that the largest set of like objects is not the answer.
        rival, rivals = near_miss(dice, level, group), dice.randint(0, most)
        extras = [
            draw_look(dice, level, rival if n < rivals else near_miss(dice, level, group))
            for n in range(total - count)
        ]
        query = CountQuery(group)
        return Plan(query, str(count), lambda layout: list(map(layout.place, members)), extras)

    def propose(self, dice: Random, sight: Sight) -> CountQuery:
        return CountQuery(draw_description(dice, DIFFICULTIES["medium"]))
