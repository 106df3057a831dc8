"""The distance between two objects' centres."""

import math
from dataclasses import dataclass
from random import Random
from types import MappingProxyType

from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Name, Solution
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan, TabletopQuestion
from groundgym.envs.questions.tabletop.words import Description, draw_cast
from groundgym.envs.questions.wordings.distances import DISTANCE
from groundgym.scenes.layout import Layout
from groundgym.scenes.scene import HALF_SIZE_RANGES_M

# Log-uniform over a factor of r, the best constant earns an MRA of 0.58 / ln r: 0.25 for 10.
STILL_RANGE_M = (0.8, 8.0)
# Large objects cannot be close together, so "large" in a name would hint at the answer.
_ADJECTIVES = ("color", "material")
_LARGE_NEEDS_M = 1.7
_MAY_OVERLAP_BELOW_M = 2.0
_STILL_PX_PER_M = 29.0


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


class Distance(TabletopQuestion):
    name = "distance"
    answer_type = "numeric"
    summary = "the distance between two objects, in metres"
    wordings = DISTANCE
    parts = MappingProxyType({"first": Name(), "second": Name()})

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        distance_m = round(log_uniform(dice, *STILL_RANGE_M), 2)
        looks, names = draw_cast(dice, level, 2, self.draw_total(dice, level), _ADJECTIVES)
        zoom = max(1, level.px_per_m[0] / _STILL_PX_PER_M)
        cramped = looks[:2] if distance_m < _LARGE_NEEDS_M else []
        for look in cramped:
            look["size"] = "small"
        first_m, second_m = (HALF_SIZE_RANGES_M[look["size"]][0] + 0.02 for look in looks[:2])
        rise_m = first_m - second_m
        ground_m = math.sqrt(distance_m**2 - rise_m**2)

        def arrange(layout: Layout) -> None:
            first = layout.place(looks[0], half_size_m=first_m, height_m=0.0)
            aim = layout.around(first, (ground_m, ground_m))
            layout.place(looks[1], aim, half_size_m=second_m, height_m=0.0)

        overlap = 0.3 if distance_m < _MAY_OVERLAP_BELOW_M else 0.0
        query = DistanceQuery(*names)
        return Plan(query, f"{distance_m:.2f}", arrange, looks[2:], zoom, overlap)

    def propose(self, dice: Random, sight: Sight) -> DistanceQuery | None:
        names = sight.draw_names(dice, 2, _ADJECTIVES)
        return DistanceQuery(*names) if names else None


def log_uniform(dice: Random, low: float, high: float) -> float:
    return low * (high / low) ** dice.random()
