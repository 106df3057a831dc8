"""The distance between two objects' centres.

Above easy, objects stand in couples all over a deep stage, and the two are chosen afterwards. So
each has partners near and far, and a far one often shows as close to it as a near one does.
"""

import math
from dataclasses import dataclass
from functools import partial
from random import Random
from types import MappingProxyType

import numpy as np

from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Name, Solution
from groundgym.envs.questions.tabletop.cast import draw_distinct, name_among
from groundgym.envs.questions.tabletop.casting import (
    ASPECTS,
    CastQuestion,
    draw_index,
    dress,
    even_weights,
    fill_the_floor,
    place_stand_in,
)
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Asked, Plan
from groundgym.envs.questions.tabletop.words import Description, Look, draw_cast
from groundgym.envs.questions.wordings.distances import DISTANCE
from groundgym.scenes.layout import Layout, NoRoomError, Spot
from groundgym.scenes.scene import HALF_SIZE_RANGES_M

# Log-uniform over a factor of r, the best constant earns an MRA of 0.58 / ln r: 0.27 for 9.
_RANGE_M = (0.9, 8.0)
_BANDS = 9  # A plan settles which of these parts of the range the answer is in.
_EDGES_M = np.geomspace(*_RANGE_M, _BANDS + 1)
# About what a reply in one band earns when the answer is in another.
_PAYOFFS = (1 - 2 * np.abs(_EDGES_M[1:, None] / _EDGES_M[1:] - 1)).clip(0)
_COUPLES = 6
_COUPLE_APART_M = (0.8, 1.8)
_WIDTH_SHARE = 0.55  # Of the stage. Nothing can hide a distance from side to side.
_APART_BINS_PX = (28, 36, 46, 60, 80, 110)
_OBJECT_STEP, _PICTURE_STEP = 0.7, 1.5
# Large objects cannot be close together, so "large" in a name would hint at the answer.
_ADJECTIVES = ("color", "material")
_LARGE_NEEDS_M = 1.7
_MAY_OVERLAP_BELOW_M = 2.0
_EASY_PX_PER_M = 29.0


@dataclass(frozen=True)
class DistanceQuery:
    first: Description
    second: Description

    def solve(self, sight: Sight) -> Solution | None:
        pair = sight.named(self.first, self.second)
        if not pair:
            return None
        distance_m = math.dist(pair[0].position_m, pair[1].position_m)
        return Solution(f"{distance_m:.2f}", pair, {"a": pair[0].id, "b": pair[1].id})


class Distance(CastQuestion):
    name = "distance"
    answer_type = "numeric"
    summary = "the distance between two objects, in metres"
    wordings = DISTANCE
    revision = 2
    parts = MappingProxyType({"first": Name(), "second": Name()})

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        low_m, high_m = _RANGE_M
        distance_m = round(low_m * (high_m / low_m) ** dice.random(), 2)
        if not level.max_height_m:
            return self._plan_a_pair(dice, level, distance_m)
        looks = draw_distinct(dice, level, self.draw_total(dice, level, at_least=2 * _COUPLES))
        query = DistanceQuery(*(name_among(look, looks) for look in looks[:2]))
        return Plan(
            query,
            f"{distance_m:.2f}",
            partial(_place_couples, looks, query, distance_m),
            extras=(),
            pitch_deg=(19, 25),
            fov_y_deg=(24, 34),
            aspects=ASPECTS,
        )

    def _plan_a_pair(self, dice: Random, level: Difficulty, distance_m: float) -> Plan:
        looks, names = draw_cast(dice, level, 2, self.draw_total(dice, level), _ADJECTIVES)
        for look in looks[:2] if distance_m < _LARGE_NEEDS_M else []:
            look["size"] = "small"
        half_m = HALF_SIZE_RANGES_M[looks[0]["size"]][0] + 0.02

        def arrange(layout: Layout) -> None:
            first = layout.place(looks[0], half_size_m=half_m)
            aim = layout.around(first, (distance_m, distance_m))
            layout.place(looks[1], aim, half_size_m=half_m)

        zoom = level.px_per_m[0] / _EASY_PX_PER_M
        overlap = 0.3 if distance_m < _MAY_OVERLAP_BELOW_M else 0.0
        return Plan(DistanceQuery(*names), f"{distance_m:.2f}", arrange, looks[2:], zoom, overlap)

    def propose(self, dice: Random, sight: Sight) -> DistanceQuery | None:
        names = sight.draw_names(dice, 2, _ADJECTIVES)
        return DistanceQuery(*names) if names else None


def _place_couples(
    looks: list[Look], query: DistanceQuery, about_m: float, layout: Layout
) -> Asked:
    def mid_stage() -> tuple[float, float]:
        x_m, y_m = layout.anywhere()
        return _WIDTH_SHARE * x_m, y_m

    for _ in range(_COUPLES):
        place_stand_in(layout, layout.around(place_stand_in(layout, mid_stage), _COUPLE_APART_M))
    pair = _choose_two(layout.dice, layout.spots, about_m)
    fill_the_floor(layout, len(looks))
    dress(layout, pair, looks)
    return Asked(query, f"{math.dist(*(layout.spots[n].position_m for n in pair)):.2f}")


def _choose_two(dice: Random, spots: list[Spot], about_m: float) -> list[int]:
    """Two objects whose distance is in the same band as `about_m`."""
    places = np.array([(*spot.position_m, spot.u, spot.v) for spot in spots])
    squares = np.square(places - places[:, None])
    apart_m, apart_px = np.sqrt(squares[..., :3].sum(axis=2)), np.sqrt(squares[..., 3:].sum(axis=2))
    in_range = (apart_m > _EDGES_M[0]) & (apart_m < _EDGES_M[-1])
    first, second = np.nonzero(in_range)
    bands = np.digitize(apart_m[in_range], _EDGES_M[1:-1])
    band = np.digitize(about_m, _EDGES_M[1:-1])
    if band not in bands:
        raise NoRoomError
    shown = np.digitize(apart_px[in_range], _APART_BINS_PX)
    clues = [(first, _OBJECT_STEP), (second, _OBJECT_STEP), (shown, _PICTURE_STEP)]
    chosen = draw_index(dice, even_weights(bands, _PAYOFFS, clues) * (bands == band))
    return [int(first[chosen]), int(second[chosen])]
