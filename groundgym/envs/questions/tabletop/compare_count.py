"""Whether one group outnumbers another."""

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
    fits,
    near_miss,
)
from groundgym.envs.questions.wordings.counts import COMPARE_COUNT


@dataclass(frozen=True)
class CompareQuery:
    first: Description
    second: Description

    def solve(self, sight: Sight) -> Solution | None:
        first, second = sight.group(self.first), sight.group(self.second)
        if first is None or second is None or len(first) == len(second):
            return None
        metadata = {"filters": [self.first, self.second], "counts": [len(first), len(second)]}
        return Solution("yes" if len(first) > len(second) else "no", first + second, metadata)


class CompareCount(TabletopQuestion):
    name = "compare_count"
    answer_type = "yesno"
    summary = "whether one group outnumbers another"
    wordings = COMPARE_COUNT
    parts = MappingProxyType({"first": Group(), "second": Group()})

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        answer, total = dice.choice(self.answers(level)), self.draw_total(dice, level)
        query = _draw_query(dice, level)
        more, fewer = query.first, query.second
        if answer == "no":
            more, fewer = fewer, more
        # The counts are close and vary widely, so that neither settles the matter alone.
        lead = dice.randint(1, 2)
        if [len(level.palette[name]) for name in more] == [2]:  # Every object is in one group.
            lead = 2 - total % 2
            low = (total - lead) // 2
        else:
            low = dice.randint(1, (total - lead) // 2)
        looks = [draw_look(dice, level, group) for group in [more] * (low + lead) + [fewer] * low]
        while len(looks) < total:
            look = draw_look(dice, level)
            if not fits(look, more) and not fits(look, fewer):
                looks.append(look)
        dice.shuffle(looks)
        return Plan(query, answer, lambda layout: None, looks)

    def propose(self, dice: Random, sight: Sight) -> CompareQuery:
        return _draw_query(dice, DIFFICULTIES["medium"])


def _draw_query(dice: Random, level: Difficulty) -> CompareQuery:
    first = draw_description(dice, level)
    return CompareQuery(first, near_miss(dice, level, first))
