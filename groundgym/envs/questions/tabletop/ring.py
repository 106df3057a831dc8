"""Chains of hops among five groups of three, which take turns round a ring of 15 seats.

From any seat, the closest and the farthest of any other group are both plain, and no two members of
a group share either. So any other start, word or member leads to another end. Another group may
not: the closest of the closest is never far away. Chains are weighted so that it mostly does.
"""

from functools import cache
from itertools import permutations, product
from random import Random
from typing import NamedTuple

import numpy as np

from groundgym.envs.questions.tabletop.casting import draw_index, even_weights
from groundgym.scenes.primitives import Floats

GROUPS = 5  # Of four, a chain of three hops would leave no group to mistake for another.
SEATS = 3 * GROUPS  # Of four members, the farthest would lead the runner-up by too little.
COLORS = 4  # They take turns too, so that the groups a hop might go to end on different ones.
_GROUP_STEP, _STEP, _ROUNDS = 0.15, 0.05, 60


class Chain(NamedTuple):
    start: int  # A seat.
    groups: tuple[int, ...]
    farthest: tuple[bool, ...]

    @property
    def end(self) -> int:
        seat = self.start
        for group, farthest in zip(self.groups, self.farthest, strict=True):
            seat = _hop(seat, group, farthest)
        return seat


def draw_chain(dice: Random, num_hops: int) -> Chain:
    chains, weights = _weighted_chains(num_hops)
    return chains[draw_index(dice, weights)]


@cache
def _hop(seat: int, group: int, farthest: bool) -> int:
    apart = {n: min((n - seat) % SEATS, (seat - n) % SEATS) for n in range(group, SEATS, GROUPS)}
    return (max if farthest else min)(apart, key=apart.__getitem__)


@cache
def _weighted_chains(num_hops: int) -> tuple[list[Chain], Floats]:
    chains = [
        Chain(start, groups, farthest)
        for start in range(SEATS)
        for groups in permutations((n for n in range(GROUPS) if n != start % GROUPS), num_hops)
        for farthest in product((False, True), repeat=num_hops)
    ]
    table = np.array([(chain.start, *chain.groups, *chain.farthest) for chain in chains])
    clues = []
    for part in range(table.shape[1]):
        _, all_else = np.unique(np.delete(table, part, axis=1), axis=0, return_inverse=True)
        clues.append((all_else.ravel(), _GROUP_STEP if 0 < part < num_hops else _STEP))
    answers = np.array([chain.end % COLORS for chain in chains])
    return chains, even_weights(answers, np.eye(COLORS), clues, _ROUNDS)
