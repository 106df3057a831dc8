"""Which of four objects is nearest to a fifth.

Above easy, each option has an anchor of its own, and one of the anchors is asked. The four pairs
stand at four depths, on stands that bring them about level in the picture. There each object has
a column to itself, and the option that shows nearest to an anchor is usually another's.
"""

import math
from dataclasses import dataclass
from random import Random
from types import MappingProxyType
from typing import NamedTuple

from groundgym.envs.questions.base import LETTERS
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Name, Options, Solution
from groundgym.envs.questions.tabletop.cast import draw_distinct, name_among
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan, TabletopQuestion
from groundgym.envs.questions.tabletop.stands import height_level_with_m, put_on_stand, tall_stands
from groundgym.envs.questions.tabletop.words import Description, Look, draw_cast
from groundgym.envs.questions.wordings.distances import CLOSEST
from groundgym.scenes.layout import Layout, NoRoomError
from groundgym.scenes.relations import CLOSEST_MARGIN_M

_NUM_OPTIONS = 4
# Of eight. An inner anchor may have any option, and an outer one only the two beside it.
_ANCHOR_COLUMNS = (0, 3, 4, 7)
_ANCHOR_WEIGHTS = (2, 3, 3, 2)
_COLUMN_M = 0.55  # Its width in the middle of the stage.
_MIDDLE_COLUMN = (2.0, 5.0)
_HALF_SIZE_COLUMNS = (0.37, 0.46)
_LEAD = 1.6  # The gap in depth between two pairs, as a multiple of the longer one's length.
_APART_M = 0.9  # On the floor, for a pair in neighbouring columns.
_BACK_Y_M = (4.0, 5.0)
_LIFT_M = 0.7  # The most that an object stands above the common level.
_ZOOM = 0.83
_PITCH_DEG = (16.0, 25.0)
_FOV_Y_DEG = (14.0, 24.0)  # In a wider view, apparent sizes would pair the objects off.


class _Pair(NamedTuple):
    """An anchor and its option."""

    looks: tuple[Look, Look]
    columns: tuple[int, int]


@dataclass(frozen=True)
class ClosestQuery:
    anchor: Description
    candidates: list[Description]

    @property
    def options(self) -> list[Description]:
        return self.candidates

    def solve(self, sight: Sight) -> Solution | None:
        objects = sight.named(self.anchor, *self.candidates)
        if not objects:
            return None
        distances_m = [math.dist(objects[0].position_m, item.position_m) for item in objects[1:]]
        nearest_m, runner_up_m = sorted(distances_m)[:2]
        if runner_up_m - nearest_m < CLOSEST_MARGIN_M:
            return None
        answer = LETTERS[distances_m.index(nearest_m)]
        return Solution(answer, objects, {"ref": objects[0].id})


class Closest(TabletopQuestion):
    name = "closest"
    answer_type = "choice"
    revision = 2
    summary = "which of four objects is nearest to another"
    wordings = CLOSEST
    parts = MappingProxyType({"anchor": Name(), "candidates": Options()})

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        if not level.max_height_m:
            return self._plan_one_anchor(dice, level)
        staged = 2 * _NUM_OPTIONS
        looks = draw_distinct(dice, level, self.draw_total(dice, level, at_least=staged))
        for look in looks[:staged]:
            look["size"] = "small"
        left, right = dice.sample((1, 2), 2), dice.sample((5, 6), 2)
        option_columns = left[0], *dice.sample((left[1], right[1]), 2), right[0]
        pairs = [
            _Pair((looks[2 * n], looks[2 * n + 1]), columns)
            for n, columns in enumerate(zip(_ANCHOR_COLUMNS, option_columns, strict=True))
        ]
        (asked,) = dice.choices(pairs, _ANCHOR_WEIGHTS)
        dice.shuffle(pairs)
        options = [name_among(pair.looks[1], looks) for pair in pairs]
        return Plan(
            ClosestQuery(name_among(asked.looks[0], looks), options),
            LETTERS[pairs.index(asked)],
            lambda layout: _line_up(layout, pairs),
            looks[staged:],
            zoom=_ZOOM,
            pitch_deg=_PITCH_DEG,
            fov_y_deg=_FOV_Y_DEG,
        )

    def _plan_one_anchor(self, dice: Random, level: Difficulty) -> Plan:
        winner, named = dice.randrange(_NUM_OPTIONS), 1 + _NUM_OPTIONS
        looks, names = draw_cast(dice, level, named, self.draw_total(dice, level, at_least=named))
        candidates = looks[1:named]

        def arrange(layout: Layout) -> None:
            nearest_m = dice.uniform(1.3, 2.2)
            others_m = nearest_m + CLOSEST_MARGIN_M * level.margin + 0.2
            anchor = layout.place(looks[0])
            layout.place(candidates[winner], layout.around(anchor, (nearest_m, nearest_m)))
            for look in candidates[:winner] + candidates[winner + 1 :]:
                layout.place(look, layout.around(anchor, (others_m, others_m + 2.0)))

        return Plan(ClosestQuery(names[0], names[1:]), LETTERS[winner], arrange, looks[named:])

    def propose(self, dice: Random, sight: Sight) -> ClosestQuery | None:
        names = sight.draw_names(dice, 1 + _NUM_OPTIONS)
        return ClosestQuery(names[0], names[1:]) if names else None


def _line_up(layout: Layout, pairs: list[_Pair]) -> None:
    """Add the pairs in a random order, from the back of the stage to its front."""
    dice, rig = layout.dice, layout.rig
    column_px = _COLUMN_M * rig.focal_px / rig.distance_m
    middle_column = dice.uniform(*_MIDDLE_COLUMN)
    row_y_m = back_y_m = dice.uniform(*_BACK_Y_M)

    def put(look: Look, column: int, y_m: float, lift_m: float) -> None:
        # A lift shrinks toward the camera, so that it looks the same in every row.
        lift_m *= (y_m + rig.range_m) / (back_y_m + rig.range_m)
        height_m = height_level_with_m(rig, y_m, back_y_m) + lift_m
        depth_m = rig.to_camera(0.0, y_m, height_m)[2]
        x_m = (column - middle_column) * column_px * depth_m / rig.focal_px
        half_px = dice.uniform(*_HALF_SIZE_COLUMNS) * column_px
        if not put_on_stand(layout, look, x_m, y_m, height_m, half_px):
            raise NoRoomError

    last_length_m = 0.0
    with tall_stands(layout):
        for looks, columns in dice.sample(pairs, len(pairs)):
            aside_m = abs(columns[0] - columns[1]) * _COLUMN_M * (1 + row_y_m / rig.range_m)
            nearer_m = math.sqrt(max(0.0, _APART_M**2 - aside_m**2))
            lifts_m = dice.uniform(0, _LIFT_M), dice.uniform(0, _LIFT_M)
            length_m = math.hypot(aside_m, nearer_m, lifts_m[0] - lifts_m[1])
            if last_length_m:
                row_y_m -= _LEAD * max(length_m, last_length_m) * rig.cos
            ys_m = dice.sample((row_y_m, row_y_m - nearer_m), 2)
            for each in zip(looks, columns, ys_m, lifts_m, strict=True):
                put(*each)
            row_y_m, last_length_m = row_y_m - nearer_m, length_m
