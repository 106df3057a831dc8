"""Where one object lies for someone who stands at a second and faces a third."""

import math
from dataclasses import dataclass
from random import Random
from types import MappingProxyType

from groundgym.envs.questions.base import LETTERS
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Name, Solution
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan, TabletopQuestion
from groundgym.envs.questions.tabletop.words import Description, draw_cast
from groundgym.envs.questions.wordings.directions import EGO_DIRECTION
from groundgym.scenes.layout import Layout
from groundgym.scenes.primitives import Vec3
from groundgym.scenes.relations import QUADRANTS, ego_quadrant

_DIAGONALS_DEG = (45, -45, 135, -135)  # Of each quadrant, anticlockwise from straight ahead.
_AXIS_MARGIN_DEG = 15


@dataclass(frozen=True)
class EgoQuery:
    standing: Description
    facing: Description
    target: Description
    options = QUADRANTS

    def solve(self, sight: Sight) -> Solution | None:
        objects = sight.named(self.standing, self.facing, self.target)
        if not objects or not (quadrant := ego_quadrant(*(item.position_m for item in objects))):
            return None
        metadata = {key: item.id for key, item in zip("abc", objects, strict=True)}
        return Solution(LETTERS[QUADRANTS.index(quadrant)], objects, metadata)


class EgoDirection(TabletopQuestion):
    name = "ego_direction"
    answer_type = "choice"
    summary = "the direction of an object from another's point of view"
    wordings = EGO_DIRECTION
    parts = MappingProxyType({"standing": Name(), "facing": Name(), "target": Name()})

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        quadrant = dice.randrange(len(QUADRANTS))
        looks, names = draw_cast(dice, level, 3, self.draw_total(dice, level))
        reach_m = (1.6, 4.0)

        def arrange(layout: Layout) -> None:
            standing = layout.place(looks[0])
            facing = layout.place(looks[1], layout.around(standing, reach_m))
            bearing_rad = quadrant_bearings_rad(
                standing.position_m, facing.position_m, quadrant, level
            )
            layout.place(looks[2], layout.around(standing, reach_m, bearing_rad))

        return Plan(EgoQuery(*names), LETTERS[quadrant], arrange, looks[3:])

    def propose(self, dice: Random, sight: Sight) -> EgoQuery | None:
        names = sight.draw_names(dice, 3)
        return EgoQuery(*names) if names else None


def quadrant_bearings_rad(
    standing_m: Vec3, facing_m: Vec3, quadrant: int, level: Difficulty
) -> tuple[float, float]:
    """The bearings from `standing_m` that lie well inside one of `QUADRANTS`."""
    middle_rad = math.atan2(facing_m[1] - standing_m[1], facing_m[0] - standing_m[0])
    middle_rad += math.radians(_DIAGONALS_DEG[quadrant])
    spread_rad = math.radians(45 - _AXIS_MARGIN_DEG * level.margin)
    return middle_rad - spread_rad, middle_rad + spread_rad
