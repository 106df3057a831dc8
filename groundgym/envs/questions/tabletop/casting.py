"""Placing stand-ins first, and choosing afterwards which of them a question names.

No object is staged for its role. The choice is weighted so that a clue, such as one of the named
objects or where they all show in the picture, says as little of the answer as the scene allows.
"""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.tabletop.staging import Plan, TabletopQuestion
from groundgym.envs.questions.tabletop.words import Look
from groundgym.scenes.layout import Aim, Layout, NoRoomError, Spot
from groundgym.scenes.primitives import Floats

Ints = NDArray[np.intp]

ASPECTS = (4 / 3, 4 / 3, 3 / 2)  # A lower window would cut off the feet of the nearest stands.
# A cube takes the most room, so any shape can take its place.
_SMALL, _LARGE = ({"size": size, "shape": "cube"} for size in ("small", "large"))
_HEIGHTS_M = (0.3, 2.6)  # Of a stand.
_FRONT_HEIGHT_M = 3.0  # Where the slope of the heights meets the front of the stage.
_SCATTER_M = 1.0  # Of heights, to either side of that slope.
_LARGE_SHARE = 0.25  # Of the low ones, which are far: so large in the picture does not mean near.
_LOW_M = 1.0
_AIMED_DARTS, _DARTS = 14, 50
_ROUNDS = 10


class CastQuestion(TabletopQuestion):
    """A question whose stands, if the level has any, are tall enough to hide the order in depth."""

    def new_layout(self, dice: Random, level: Difficulty, plan: Plan, zoom: float) -> Layout:
        if level.max_height_m:
            level = replace(level, max_height_m=_HEIGHTS_M[1])
        return super().new_layout(dice, level, plan, zoom)


def place_stand_in(layout: Layout, aim: Aim) -> Spot:
    """Add a stand-in where `aim` lands, or failing that anywhere.

    Nearer ones tend to stand higher, so that low in the picture does not mean near.
    """
    dice, rig, (lowest_m, highest_m) = layout.dice, layout.rig, _HEIGHTS_M
    slope = _FRONT_HEIGHT_M / (rig.far_y_m - rig.near_y_m)
    for dart in range(_DARTS):
        x, y = aim() if dart < _AIMED_DARTS else layout.anywhere()
        height_m = slope * (rig.far_y_m - y) + _SCATTER_M * (2 * dice.random() - 1)
        height_m = 0.0 if height_m < lowest_m else min(height_m, highest_m - 0.2 * dice.random())
        is_large = height_m < _LOW_M and dice.random() < _LARGE_SHARE
        look = _LARGE if is_large else _SMALL
        half_m = layout.draw_half_size_m(look, rig.distance_m + y * rig.cos)
        if spot := layout.put(look, (x, y, height_m + half_m), half_m):
            return spot
    raise NoRoomError


def fill_the_floor(layout: Layout, total: int) -> None:
    """Add small stand-ins without stands, which would hide too much, until there are `total`."""
    while len(layout.spots) < total:
        layout.place(_SMALL, height_m=0.0)


def dress(layout: Layout, named: Sequence[int], looks: Sequence[Look]) -> None:
    """Give the first looks to the named stand-ins, and the rest at random. Each keeps its size."""
    spots = layout.spots
    others = [n for n in range(len(spots)) if n not in named]
    for n, look in zip([*named, *layout.dice.sample(others, len(others))], looks, strict=True):
        spots[n].look = {**look, "size": spots[n].look["size"]}


def even_weights(
    answers: Ints, payoffs: Floats, clues: Sequence[tuple[Ints, float]], rounds: int = _ROUNDS
) -> Floats:
    """Weights for a scene's questions, which sum to 1 for each answer and make clues pay little.

    `payoffs[reply, answer]` is what a reply earns. A clue is a number for each question, and a step
    size. Each round takes weight from the questions that the best replies to their clues get right.
    """
    values, steps = np.array([clue for clue, _ in clues]), np.array([step for _, step in clues])
    width = int(values.max()) + 1
    cells = (answers * len(clues) + np.arange(len(clues))[:, None]) * width + values
    weights = np.ones(cells.shape)  # A copy for each clue, so that one count serves them all.
    for _ in range(rounds):
        mass = np.bincount(cells.ravel(), weights.ravel(), len(payoffs) * len(clues) * width)
        leads = np.square(np.square(payoffs @ mass.reshape(len(payoffs), -1)))
        earned = payoffs.T @ (leads / (leads.sum(axis=0) + 1e-30))
        kept = weights[0] * np.exp(-steps @ earned.take(cells))
        weights[:] = kept / np.bincount(answers, kept)[answers]
    return weights[0]


def draw_index(dice: Random, weights: Floats) -> int:
    """An index, with odds in proportion to the weights."""
    bounds = weights.cumsum()
    return int(bounds.searchsorted(dice.random() * bounds[-1], "right"))
