"""Which of four objects stands between two others."""

import math
from dataclasses import dataclass
from random import Random
from types import MappingProxyType

from groundgym.envs.questions.base import LETTERS
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Name, Options, Solution
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan, TabletopQuestion
from groundgym.envs.questions.tabletop.words import Description, draw_cast
from groundgym.envs.questions.wordings.directions import BETWEEN
from groundgym.scenes.layout import Layout, NoRoomError
from groundgym.scenes.primitives import Vec3

_NUM_OPTIONS = 4
_ON_THE_LINE_M = 0.3
_OFF_THE_LINE_M = 0.9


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
    summary = "which of four objects stands between two others"
    wordings = BETWEEN
    parts = MappingProxyType({"first": Name(), "second": Name(), "candidates": Options()})

    def plan(self, dice: Random, level: Difficulty) -> Plan:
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
