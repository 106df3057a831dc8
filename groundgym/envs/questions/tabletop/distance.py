"""The distance between two objects' centres.

Above easy, objects stand in couples, in one crowd at the front of a deep stage and one at the back,
and the two are chosen afterwards. So each has partners near and far, which one in the middle would
not, and a far one often shows as close to it as a near one does.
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
from groundgym.scenes.samplers import log_uniform
from groundgym.scenes.scene import HALF_SIZE_RANGES_M

# Log-uniform over a factor of r, the best constant earns an MRA of 0.58 / ln r: 0.27 for 9.
_EASY_RANGE_M = (0.9, 8.0)
# A plan settles which band the answer is in. In a narrower one, few objects would have a partner.
_EDGES_M = np.array([0.9, 1.5, 2.5, 4.15, 6.8, 9.0])
# About what a reply in one band earns when the answer is in another.
_PAYOFFS = (1 - 2 * np.abs(_EDGES_M[1:, None] / _EDGES_M[1:] - 1)).clip(0)
_COUPLES = 6
_COUPLE_APART_M = (0.8, 1.4)
_CROWDS = ((0.02, 0.35), (0.7, 1.0))  # In shares of the stage's depth.
_HALF_WIDTH_M = 2.7  # Nothing can hide a distance from side to side.
_ZOOMS = (0.8, 1.0)  # Only the tiles tell how many pixels make a metre.
_APART_BINS_PX = (35, 45, 58, 75, 100, 140)
_OBJECT_STEP, _PICTURE_STEP = 0.6, 0.9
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
        if not level.max_height_m:
            return self._plan_a_pair(dice, level)
        band = dice.randrange(len(_PAYOFFS))
        looks = draw_distinct(dice, level, self.draw_total(dice, level, at_least=2 * _COUPLES))
        query = DistanceQuery(*(name_among(look, looks) for look in looks[:2]))
        return Plan(
            query,
            f"{math.sqrt(_EDGES_M[band] * _EDGES_M[band + 1]):.2f}",
            partial(_place_couples, looks, query, band),
            extras=(),
            zoom=dice.uniform(*_ZOOMS),
            pitch_deg=(19, 25),
            fov_y_deg=(24, 34),
            aspects=ASPECTS,
        )

    def _plan_a_pair(self, dice: Random, level: Difficulty) -> Plan:
        distance_m = round(log_uniform(dice, *_EASY_RANGE_M), 2)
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


def _place_couples(looks: list[Look], query: DistanceQuery, band: int, layout: Layout) -> Asked:
    dice, rig = layout.dice, layout.rig

    def within(crowd: tuple[float, float]) -> tuple[float, float]:
        y_m = rig.near_y_m + (rig.far_y_m - rig.near_y_m) * dice.uniform(*crowd)
        return min(_HALF_WIDTH_M, 0.9 * rig.half_width_m(y_m)) * dice.uniform(-1, 1), y_m

    for n in range(_COUPLES):
        first = place_stand_in(layout, partial(within, _CROWDS[n % len(_CROWDS)]))
        place_stand_in(layout, layout.around(first, _COUPLE_APART_M))
    pair = _choose_two(dice, layout.spots, band)
    fill_the_floor(layout, len(looks))
    dress(layout, pair, looks)
    return Asked(query, f"{math.dist(*(layout.spots[n].position_m for n in pair)):.2f}")


def _choose_two(dice: Random, spots: list[Spot], band: int) -> list[int]:
    """Two objects whose distance is in a band."""
    places = np.array([(*spot.position_m, spot.u, spot.v) for spot in spots])
    squares = np.square(places - places[:, None])
    apart_m, apart_px = np.sqrt(squares[..., :3].sum(axis=2)), np.sqrt(squares[..., 3:].sum(axis=2))
    in_range = (apart_m > _EDGES_M[0]) & (apart_m < _EDGES_M[-1])
    first, second = np.nonzero(in_range)
    bands = np.digitize(apart_m[in_range], _EDGES_M[1:-1])
    if band not in bands:
        raise NoRoomError
    shown = np.digitize(apart_px[in_range], _APART_BINS_PX)
    clues = [(first, _OBJECT_STEP), (second, _OBJECT_STEP), (shown, _PICTURE_STEP)]
    chosen = draw_index(dice, even_weights(bands, _PAYOFFS, clues) * (bands == band))
    return [int(first[chosen]), int(second[chosen])]
