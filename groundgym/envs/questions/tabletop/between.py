"""Which of four objects stands between two others.

Above easy, the scene is a lattice with twelve such lines, of which one is asked. Most objects are
on stands, so that the line has to be drawn between their feet.
"""

import math
from dataclasses import dataclass
from random import Random
from statistics import fmean
from types import MappingProxyType
from typing import NamedTuple

from groundgym.envs.questions.base import LETTERS
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Name, Options, Solution
from groundgym.envs.questions.tabletop import lattice
from groundgym.envs.questions.tabletop.cast import draw_lasting, name_among
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan, TabletopQuestion
from groundgym.envs.questions.tabletop.stands import height_level_with_m, put_on_stand, tall_stands
from groundgym.envs.questions.tabletop.words import Description, Look, draw_cast
from groundgym.envs.questions.wordings.directions import BETWEEN
from groundgym.scenes.layout import Layout, NoRoomError
from groundgym.scenes.primitives import Vec3
from groundgym.scenes.rig import ASPECT

_NUM_OPTIONS = 4
_SEATED = len(lattice.OPTION_ROWS) + len(lattice.END_ROWS)
_PX_PER_M = 29.5  # At any level, as the lattice has one size.
_PITCH_DEG = (19.0, 26.0)
_FOV_Y_DEG = (13.0, 19.0)
_HALF_SIZE_PX = (7.0, 8.5)
_DARTS = 12
_ON_THE_LINE_M = 0.3
_OFF_THE_LINE_M = 0.9


class _Heights(NamedTuple):
    """Of a group's stands."""

    levelling: float  # The share of the height that would bring each level with the last.
    lift_m: tuple[float, float]  # For all of them alike.
    scatter_m: float  # For each, to either side.


# Level options do not show which end of their file is the near one.
_OPTION_HEIGHTS = _Heights(1.0, (0.1, 1.1), 0.5)
# These blur the row at which a line crosses it. Level ends would take stands of 5 m.
_END_HEIGHTS = _Heights(0.35, (-0.5, 1.0), 0.6)


def is_between(point_m: Vec3, first_m: Vec3, second_m: Vec3, margin: float = 1.0) -> bool | None:
    """Whether a point is on the ground line between two others, or None if it is just off it."""
    line_x, line_y = second_m[0] - first_m[0], second_m[1] - first_m[1]
    x, y = point_m[0] - first_m[0], point_m[1] - first_m[1]
    length_m = math.hypot(line_x, line_y)
    if length_m < _OFF_THE_LINE_M:
        return None
    along_m, off_m = (x * line_x + y * line_y) / length_m, abs(x * line_y - y * line_x) / length_m
    if not 0 < along_m < length_m or off_m > _OFF_THE_LINE_M * margin:
        return False
    return True if off_m < _ON_THE_LINE_M else None


@dataclass(frozen=True)
class BetweenQuery:
    first: Description
    second: Description
    candidates: list[Description]

    @property
    def options(self) -> list[Description]:
        return self.candidates

    def solve(self, sight: Sight) -> Solution | None:
        objects = sight.named(self.first, self.second, *self.candidates)
        if not objects:
            return None
        first_m, second_m, *others_m = (item.position_m for item in objects)
        verdicts = [is_between(point_m, first_m, second_m) for point_m in others_m]
        if None in verdicts or verdicts.count(True) != 1:
            return None
        metadata = {"a": objects[0].id, "b": objects[1].id}
        return Solution(LETTERS[verdicts.index(True)], objects, metadata)


class Between(TabletopQuestion):
    name = "between"
    answer_type = "choice"
    revision = 2
    summary = "which of four objects stands between two others"
    wordings = BETWEEN
    parts = MappingProxyType({"first": Name(), "second": Name(), "candidates": Options()})

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        if not level.max_height_m:
            return self._plan_one_line(dice, level)
        # An end with a twin could not have been asked about, which would narrow a guess.
        looks = draw_lasting(dice, level, self.draw_total(dice, level, at_least=_SEATED))
        for look in looks[:_SEATED]:
            look["size"] = "small"
        options, ends = looks[:_NUM_OPTIONS], looks[_NUM_OPTIONS:_SEATED]
        *asked, middle = dice.choice(lattice.CROSSINGS)
        first, second = (name_among(ends[n], looks) for n in dice.sample(asked, 2))
        order = dice.sample(range(_NUM_OPTIONS), _NUM_OPTIONS)
        return Plan(
            BetweenQuery(first, second, [name_among(options[n], looks) for n in order]),
            LETTERS[order.index(middle)],
            lambda layout: _seat(layout, options, ends),
            looks[_SEATED:],
            zoom=fmean(level.px_per_m) / _PX_PER_M,
            pitch_deg=_PITCH_DEG,
            fov_y_deg=_FOV_Y_DEG,
            aspects=(ASPECT,),
        )

    def _plan_one_line(self, dice: Random, level: Difficulty) -> Plan:
        winner, named = dice.randrange(_NUM_OPTIONS), 2 + _NUM_OPTIONS
        looks, names = draw_cast(dice, level, named, self.draw_total(dice, level, at_least=named))

        def arrange(layout: Layout) -> None:
            # All four are drawn from the middle of the stage, where the right one has to be.
            spots = [layout.place(look, lambda: layout.anywhere(0.7)) for look in looks[2:named]]
            middle = spots.pop(winner)
            first = layout.place(looks[0], layout.around(middle, (1.1, 2.8)))
            (x, y, _), (first_x, first_y, _) = middle.position_m, first.position_m
            onward_rad = math.atan2(y - first_y, x - first_x)
            bearing_rad = (onward_rad - 0.1, onward_rad + 0.1)
            second = layout.place(looks[1], layout.around(middle, (1.1, 2.8), bearing_rad))
            ends_m, margin = (first.position_m, second.position_m), math.sqrt(level.margin)
            if any(is_between(spot.position_m, *ends_m, margin) is not False for spot in spots):
                raise NoRoomError

        query = BetweenQuery(names[0], names[1], names[2:])
        return Plan(query, LETTERS[winner], arrange, looks[named:], zoom=1.1)

    def propose(self, dice: Random, sight: Sight) -> BetweenQuery | None:
        names = sight.draw_names(dice, 2 + _NUM_OPTIONS)
        return BetweenQuery(names[0], names[1], names[2:]) if names else None


def _seat(layout: Layout, options: list[Look], ends: list[Look]) -> None:
    options_m, ends_m = lattice.draw_lattice(layout.dice, layout.rig)
    # Every line must be fit to ask about, or those that are would give the question away.
    for first, second, middle in lattice.CROSSINGS:
        for n, point_m in enumerate(options_m):
            if is_between(point_m, ends_m[first], ends_m[second]) is not (n == middle):
                raise NoRoomError
    with tall_stands(layout):
        _put_group(layout, ends, ends_m, _END_HEIGHTS)
        _put_group(layout, options, options_m, _OPTION_HEIGHTS)


def _put_group(layout: Layout, looks: list[Look], floor_m: list[Vec3], heights: _Heights) -> None:
    """From the back, so that each can find a height at which it hides none before it."""
    dice, back_y_m = layout.dice, max(y for _, y, _ in floor_m)
    lift_m = dice.uniform(*heights.lift_m)
    for look, (x, y, _) in sorted(zip(looks, floor_m, strict=True), key=lambda each: -each[1][1]):
        mean_m = lift_m + heights.levelling * height_level_with_m(layout.rig, y, back_y_m)
        tries_m = (mean_m + heights.scatter_m * dice.uniform(-1, 1) for _ in range(_DARTS))
        half_px = dice.uniform(*_HALF_SIZE_PX)
        if not any(put_on_stand(layout, look, x, y, height_m, half_px) for height_m in tries_m):
            raise NoRoomError
