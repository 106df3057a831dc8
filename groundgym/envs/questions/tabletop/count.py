"""How many objects fit a description.

A question comes from a pool of crowds, each of which is asked about in ways that have many
different answers. So the scene says little about the answer, and the words say nothing.
"""

from collections import Counter
from dataclasses import dataclass
from functools import cache, partial
from random import Random
from types import MappingProxyType

import numpy as np

from groundgym.envs.questions.difficulty import DIFFICULTIES, Difficulty
from groundgym.envs.questions.parts import Group, Solution
from groundgym.envs.questions.tabletop.balance import Labels, balance
from groundgym.envs.questions.tabletop.crowd import Census, CrowdQuestion
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan
from groundgym.envs.questions.tabletop.words import Description, Look, draw_description
from groundgym.envs.questions.wordings.counts import COUNT
from groundgym.scenes.layout import Layout

_CROWDS_PER_COUNT = 80
_IDLE_WEIGHT = 0.02  # Of a description that has the same count without one of its attributes.
_EASY_ZOOMS, _EASY_HALF_SIZES_M = (0.72, 1.12), (0.4, 0.72)


@dataclass(frozen=True)
class CountQuery:
    group: Description

    def solve(self, sight: Sight) -> Solution | None:
        members = sight.group(self.group)
        if members is None:
            return None
        return Solution(str(len(members)), members, {"filter": self.group})


class Count(CrowdQuestion):
    name = "count"
    answer_type = "count"
    summary = "how many objects fit a description"
    wordings = COUNT
    revision = 2
    parts = MappingProxyType({"group": Group()})

    def answers(self, difficulty: Difficulty) -> tuple[str, ...]:
        return tuple(map(str, range(difficulty.max_count + 1)))

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        total = self.draw_total(dice, level, at_least=level.max_count + level.max_attributes)
        group, count, looks = _pool(level.name, total).draw(dice)
        if len(level.palette["size"]) > 1:
            return Plan(CountQuery(group), str(count), lambda layout: None, looks)
        arrange = partial(_place_by_kind, looks, list(group))
        return Plan(CountQuery(group), str(count), arrange, (), dice.uniform(*_EASY_ZOOMS))

    def propose(self, dice: Random, sight: Sight) -> CountQuery:
        return CountQuery(draw_description(dice, DIFFICULTIES["medium"]))


class _Pool:
    """Crowds of one size, and the chance of asking each description of each."""

    def __init__(self, difficulty: str, total: int) -> None:
        level, rng = DIFFICULTIES[difficulty], np.random.default_rng(total)
        self.census = census = Census(level.palette, range(1, level.max_attributes + 1))
        self.crowds = _draw_crowds(rng, census, total, level.max_count)
        counts = census.tally(self.crowds)
        self.rows, self.columns = asked = np.nonzero(counts <= level.max_count)
        self.counts = counts[asked]
        prior = np.float_power(_IDLE_WEIGHT, _idle_attributes(census, counts)[asked])
        chances = balance(prior, self.counts, census.form_of[self.columns], [self.rows])
        self.bounds = chances.cumsum()

    def draw(self, dice: Random) -> tuple[Description, int, list[Look]]:
        """A description, its count and a crowd, with each attribute's values shuffled."""
        census, n = self.census, self.bounds.searchsorted(dice.random() * self.bounds[-1])
        spell = census.spelling(dice, census.palette)
        looks = [spell(census.looks[look]) for look in self.crowds[self.rows[n]].tolist()]
        dice.shuffle(looks)
        return spell(census.descriptions[self.columns[n]]), int(self.counts[n]), looks


_pool = cache(_Pool)


def _draw_crowds(rng: np.random.Generator, census: Census, total: int, most: int) -> Labels:
    """Crowds in which up to `most` objects are made to fit a description, and others nearly do."""
    size = _CROWDS_PER_COUNT * (most + 1)
    is_member = np.arange(total) < rng.integers(most + 1, size=(size, 1))
    forms, crowds = rng.integers(len(census.forms), size=size), np.zeros((size, total), np.int64)
    for name, values in census.palette.items():
        is_said = np.array([name in form for form in census.forms])[forms, None]
        is_first = is_member & is_said | (rng.random((size, total)) < rng.random((size, 1)))
        crowds = crowds * len(values) + ~is_first * rng.integers(len(values), size=(size, total))
    return crowds


def _idle_attributes(census: Census, counts: Labels) -> Labels:
    """How many of each description's attributes could be dropped at no change to its count."""
    idle = np.zeros_like(counts)
    column_of = {tuple(each.items()): n for n, each in enumerate(census.descriptions)}
    for items, column in column_of.items():
        for n in range(len(items)):
            if shorter := items[:n] + items[n + 1 :]:
                idle[:, column] += counts[:, column] == counts[:, column_of[shorter]]
    return idle


def _place_by_kind(looks: list[Look], attributes: list[str], layout: Layout) -> None:
    """Each group has a size of its own, likelier small if it is many. So area says little."""
    kinds = [tuple(look[name] for name in attributes) for look in looks]
    low, high = _EASY_HALF_SIZES_M
    halves_m = {
        kind: low + (high - low) * layout.dice.betavariate(0.7, 0.12 * count**2)
        for kind, count in Counter(kinds).items()
    }
    for look, kind in zip(looks, kinds, strict=True):
        layout.place(look, half_size_m=halves_m[kind])
