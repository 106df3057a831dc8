"""Whether one group outnumbers another.

Above easy, the two are neighbours on a ladder of groups with rising counts, and any two neighbours
are as likely. So the count of one says little about which is the larger. Each attribute takes just
two values in the scene, so that no description is likelier to be the larger for its words.
"""

from dataclasses import dataclass
from functools import cache
from itertools import pairwise
from random import Random
from types import MappingProxyType

import numpy as np

from groundgym.envs.questions.difficulty import DIFFICULTIES, Difficulty
from groundgym.envs.questions.parts import Group, Solution
from groundgym.envs.questions.tabletop.balance import Labels
from groundgym.envs.questions.tabletop.crowd import Census, CrowdQuestion
from groundgym.envs.questions.tabletop.held_out import HELD_OUT
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan
from groundgym.envs.questions.tabletop.words import (
    Description,
    Look,
    draw_description,
    draw_look,
    fits,
    near_miss,
)
from groundgym.envs.questions.wordings.counts import COMPARE_COUNT
from groundgym.scenes.samplers import ATTRIBUTES

_RUNGS = 8  # With one of the two unknown, the best guess is right in 1/2 + 1/(2 * 7).
_FEWEST_OBJECTS = 10
_CROWDS = 2000
_EITHER = dict.fromkeys(ATTRIBUTES, ("0", "1"))  # Stand-ins for the two values of each attribute.
# A held-out pair would be repainted, and its group split.
_COLORS = [c for c in ATTRIBUTES["color"] if not any(c in held for held in HELD_OUT.values())]

Cast = tuple[Description, Description, list[Look]]  # The larger group, the smaller, and everyone.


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


class CompareCount(CrowdQuestion):
    name = "compare_count"
    answer_type = "yesno"
    summary = "whether one group outnumbers another"
    wordings = COMPARE_COUNT
    revision = 2
    parts = MappingProxyType({"first": Group(), "second": Group()})

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        answer = dice.choice(self.answers(level))
        if level.max_objects < _FEWEST_OBJECTS:
            more, fewer, looks = _draw_a_pair(dice, level, self.draw_total(dice, level))
        else:
            total = self.draw_total(dice, level, at_least=_FEWEST_OBJECTS)
            more, fewer, looks = _draw_a_ladder(dice, level, total)
        dice.shuffle(looks)
        query = CompareQuery(more, fewer) if answer == "yes" else CompareQuery(fewer, more)
        return Plan(query, answer, lambda layout: None, looks)

    def propose(self, dice: Random, sight: Sight) -> CompareQuery:
        level = DIFFICULTIES["medium"]
        first = draw_description(dice, level)
        return CompareQuery(first, near_miss(dice, level, first))


def _draw_a_pair(dice: Random, level: Difficulty, total: int) -> Cast:
    """Two groups that share no object."""
    more, lead = draw_description(dice, level), dice.randint(1, 2)
    fewer, low = near_miss(dice, level, more), dice.randint(1, (total - lead) // 2)
    looks = [draw_look(dice, level, group) for group in [more] * (low + lead) + [fewer] * low]
    while len(looks) < total:
        look = draw_look(dice, level)
        if not fits(look, more) and not fits(look, fewer):
            looks.append(look)
    return more, fewer, looks


def _draw_a_ladder(dice: Random, level: Difficulty, total: int) -> Cast:
    """Two groups with successive counts, among those whose descriptions are equally long."""
    census, crowds, tallies = _ladders(total, dice.randint(1, level.max_attributes))
    row = dice.randrange(len(crowds))
    low, high = dice.choice(list(pairwise(np.unique(tallies[row]))))
    spell = census.spelling(dice, {**level.palette, "color": _COLORS})
    more, fewer = (
        spell(census.descriptions[dice.choice(np.flatnonzero(tallies[row] == count).tolist())])
        for count in (high, low)
    )
    return more, fewer, [spell(census.looks[look]) for look in crowds[row].tolist()]


@cache
def _ladders(total: int, length: int) -> tuple[Census, Labels, Labels]:
    """Crowds in which descriptions of a length have enough different counts, and those counts."""
    rng, census = np.random.default_rng([total, length]), Census(_EITHER, [length])
    shares = rng.uniform(0.1, 0.9, (_CROWDS, 1, len(_EITHER)))
    is_second = rng.random((_CROWDS, total, len(_EITHER))) < shares
    crowds = is_second @ 2 ** np.arange(len(_EITHER))
    tallies = census.tally(crowds)
    is_tall = 1 + np.count_nonzero(np.diff(np.sort(tallies)), axis=1) >= _RUNGS
    return census, crowds[is_tall], tallies[is_tall]
