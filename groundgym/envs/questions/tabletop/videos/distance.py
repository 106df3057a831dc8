"""The distance between two objects that no frame shows together.

Above easy, they are in opposite rows. Each object has partners at about one, two and four or more
times the gap, so neither it, the zoom nor the frames that show the pair fix the answer.
"""

import math
from random import Random
from types import MappingProxyType

from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Name
from groundgym.envs.questions.tabletop.cast import name_among
from groundgym.envs.questions.tabletop.distance import DistanceQuery
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.videos.filmed import (
    FilmedQuestion,
    ShotPlan,
    require_two_frames,
)
from groundgym.envs.questions.tabletop.videos.paths import track
from groundgym.envs.questions.tabletop.videos.rows import LANDMARKS, draw_rows
from groundgym.envs.questions.tabletop.videos.shot import Shot
from groundgym.envs.questions.wordings.distances import DISTANCE
from groundgym.scenes.samplers import log_uniform
from groundgym.scenes.scene import HALF_SIZE_RANGES_M

_GAP_M = (1.3, 2.6)  # An octave, which fills in between the partners' distances.
_PLACES = (-3.0, -1.1, 1.1, 3.0)
# How often each near object is paired with each far one, for distances even on a log scale.
_ODDS = ((5, 5, 4, 4), (5, 5, 0, 4), (4, 0, 5, 5), (4, 4, 5, 5))
_STRAY = 0.1
_FILL = (0.88, 0.94)
_EASY_RANGE_M = (4.5, 24.0)
_EASY_VIEW_M = (3.4, 11.0)
_EASY_VIEWS_APART = (1.35, 2.2)  # Too far for one frame, and near enough for the whole shot.
_LARGE_NEEDS_VIEW_M = 4.8


class FilmedDistance(FilmedQuestion):
    name = "video_distance"
    answer_type = "numeric"
    summary = "the distance between two objects, in metres, across frames"
    wordings = DISTANCE
    parts = MappingProxyType({"first": Name(), "second": Name()})

    def plan(self, dice: Random, level: Difficulty) -> ShotPlan:
        if level.name == "easy":
            return self._plan_easy(dice, level)
        staged = 2 * len(_PLACES) + LANDMARKS
        looks = self.draw_looks(dice, level)
        rows = draw_rows(dice, looks, log_uniform(dice, *_GAP_M), _PLACES, _STRAY)
        odds = {(n, m): own for n, row in enumerate(_ODDS) for m, own in enumerate(row)}
        ((near, far),) = dice.choices(list(odds), list(odds.values()))
        pair = dice.sample([looks[near], looks[len(_PLACES) + far]], 2)
        return ShotPlan(
            DistanceQuery(*(name_among(look, looks) for look in pair)),
            f"{math.dist(rows.near[near], rows.far[far]):.2f}",
            lambda shot: rows.stand(shot, looks[:staged]),
            looks[staged:],
            shoot=lambda: rows.shoot(dice, level, dice.uniform(*_FILL)),
        )

    def _plan_easy(self, dice: Random, level: Difficulty) -> ShotPlan:
        distance_m = round(log_uniform(dice, *_EASY_RANGE_M), 2)
        looks = self.draw_looks(dice, level)
        least_m, most_m = _EASY_VIEW_M
        view_m = log_uniform(
            dice, *(min(most_m, max(least_m, distance_m / n)) for n in _EASY_VIEWS_APART)
        )
        for look in looks if view_m < _LARGE_NEEDS_VIEW_M else []:
            look["size"] = "small"
        half_m = HALF_SIZE_RANGES_M[looks[0]["size"]][0]

        def arrange(shot: Shot) -> None:
            first = shot.place(looks[0], half_size_m=half_m)
            shot.place(looks[1], shot.around(first, (distance_m, distance_m)), half_size_m=half_m)
            require_two_frames(shot)

        return ShotPlan(
            DistanceQuery(*(name_among(look, looks) for look in looks[:2])),
            f"{distance_m:.2f}",
            arrange,
            looks[2:],
            shoot=lambda: track(dice, level, view_m),
        )

    def propose(self, dice: Random, sight: Sight) -> DistanceQuery | None:
        names = sight.draw_names(dice, 2, ("color", "material"))
        return DistanceQuery(*names) if names else None
