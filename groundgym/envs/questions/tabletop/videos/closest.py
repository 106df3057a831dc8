"""Which of four objects is nearest to a fifth, when no frame shows all five.

Above easy, the four are one row, and each has an anchor across from it in the other. Any of those
may be asked.
"""

import math
from random import Random
from types import MappingProxyType

from groundgym.envs.questions.base import LETTERS
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Name, Options
from groundgym.envs.questions.tabletop.cast import name_among
from groundgym.envs.questions.tabletop.closest import ClosestQuery
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.videos.filmed import (
    FilmedQuestion,
    ShotPlan,
    require_two_frames,
)
from groundgym.envs.questions.tabletop.videos.paths import track
from groundgym.envs.questions.tabletop.videos.rows import LANDMARKS, Rows, draw_rows
from groundgym.envs.questions.tabletop.videos.shot import Shot
from groundgym.envs.questions.tabletop.words import Look
from groundgym.envs.questions.wordings.distances import CLOSEST

_OPTIONS = 4
_GAP_M = (1.4, 1.9)
_SPACING = (1.15, 1.5)  # Along a row, in gaps.
_STRAY = 0.3
_LEAD = 1.35  # The runner-up's distance, as a multiple of the winner's.
_FILL = (0.75, 0.9)
_EASY_NEAREST_M = (2.0, 3.0)
_EASY_FARTHER_M = (1.4, 3.4)


class FilmedClosest(FilmedQuestion):
    name = "video_closest"
    answer_type = "choice"
    summary = "which of four objects is nearest to another, across frames"
    wordings = CLOSEST
    parts = MappingProxyType({"anchor": Name(), "candidates": Options()})

    def plan(self, dice: Random, level: Difficulty) -> ShotPlan:
        if level.name == "easy":
            return self._plan_easy(dice, level)
        staged = 2 * _OPTIONS + LANDMARKS
        looks = self.draw_looks(dice, level)
        rows = _draw_pairs(dice, looks)
        anchors, options = dice.sample([looks[:_OPTIONS], looks[_OPTIONS : 2 * _OPTIONS]], 2)
        order, winner = dice.sample(range(_OPTIONS), _OPTIONS), dice.randrange(_OPTIONS)
        return ShotPlan(
            ClosestQuery(
                name_among(anchors[order[winner]], looks),
                [name_among(options[n], looks) for n in order],
            ),
            LETTERS[winner],
            lambda shot: rows.stand(shot, looks[:staged]),
            looks[staged:],
            shoot=lambda: rows.shoot(dice, level, dice.uniform(*_FILL)),
        )

    def _plan_easy(self, dice: Random, level: Difficulty) -> ShotPlan:
        winner, named = dice.randrange(_OPTIONS), 1 + _OPTIONS
        looks = self.draw_looks(dice, level)
        names = [name_among(look, looks) for look in looks[:named]]

        def arrange(shot: Shot) -> None:
            anchor, nearest_m = shot.place(looks[0]), dice.uniform(*_EASY_NEAREST_M)
            for n, look in enumerate(looks[1:named]):
                low_m, high_m = (0.0, 0.0) if n == winner else _EASY_FARTHER_M
                shot.place(look, shot.around(anchor, (nearest_m + low_m, nearest_m + high_m)))
            require_two_frames(shot)

        return ShotPlan(
            ClosestQuery(names[0], names[1:]),
            LETTERS[winner],
            arrange,
            looks[named:],
            shoot=lambda: track(dice, level, level.video_view_m),
        )

    def propose(self, dice: Random, sight: Sight) -> ClosestQuery | None:
        names = sight.draw_names(dice, 1 + _OPTIONS)
        return ClosestQuery(names[0], names[1:]) if names else None


def _draw_pairs(dice: Random, looks: list[Look]) -> Rows:
    """Rows in which every object is plainly nearest to the one across from it."""
    while True:
        places = [0.0]
        while len(places) < _OPTIONS:
            places.append(places[-1] + dice.uniform(*_SPACING))
        places = [place - places[-1] / 2 for place in places]
        rows = draw_rows(dice, looks, dice.uniform(*_GAP_M), places, _STRAY)
        apart_m = [[math.dist(near, far) for far in rows.far] for near in rows.near]
        if all(
            min(apart_m[n][m], apart_m[m][n]) > _LEAD * apart_m[n][n]
            for n in range(_OPTIONS)
            for m in range(_OPTIONS)
            if m != n
        ):
            return rows
