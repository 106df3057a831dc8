"""Where one object lies for someone who stands at a second and faces a third.

Above easy, twelve objects stand roughly in two rings, and the three are chosen from them
afterwards. Rings leave more answers open than a scatter does when one of the three is unknown,
though never all four: no object on the edge of a scene has others on every side.
"""

import cmath
import math
from dataclasses import dataclass
from functools import partial
from random import Random
from types import MappingProxyType

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.questions.base import LETTERS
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
from groundgym.envs.questions.tabletop.staging import Plan
from groundgym.envs.questions.tabletop.words import Description, Look, draw_cast
from groundgym.envs.questions.wordings.directions import EGO_DIRECTION
from groundgym.scenes.layout import Layout, NoRoomError, Spot
from groundgym.scenes.relations import QUADRANTS, ego_quadrant

_DIAGONALS_DEG = (45, -45, 135, -135)  # Of each quadrant, anticlockwise from straight ahead.
_AXIS_MARGIN_DEG = 20
_EASY_SPREAD_DEG = 15  # To either side of a diagonal.
_EASY_REACH_M = (1.6, 4.0)
_LEAST_APART_M = 1.1
_RINGS_M = [cmath.rect(radius_m, n * math.tau / 6) for radius_m in (3.6, 2.0) for n in range(6)]
_MIDDLE_Y_M = 0.6
_JITTER_M = 0.45
# Of the dot and cross products of the two directions in the picture.
_AHEAD_BINS_PX2, _LEFT_BINS_PX2 = (-3000, 0, 3000), (-2000, 0, 2000)
_STANDING_STEP, _END_STEP, _PICTURE_STEP = 0.36, 0.25, 0.85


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


class EgoDirection(CastQuestion):
    name = "ego_direction"
    answer_type = "choice"
    summary = "the direction of an object from another's point of view"
    wordings = EGO_DIRECTION
    revision = 2
    parts = MappingProxyType({"standing": Name(), "facing": Name(), "target": Name()})

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        quadrant = dice.randrange(len(QUADRANTS))
        if not level.max_height_m:
            looks, names = draw_cast(dice, level, 3, self.draw_total(dice, level))
            arrange = partial(_place_three, looks, quadrant)
            return Plan(EgoQuery(*names), LETTERS[quadrant], arrange, looks[3:])
        looks = draw_distinct(dice, level, self.draw_total(dice, level, at_least=len(_RINGS_M)))
        return Plan(
            EgoQuery(*(name_among(look, looks) for look in looks[:3])),
            LETTERS[quadrant],
            partial(_place_rings, looks, quadrant),
            extras=(),
            pitch_deg=(20, 27),
            fov_y_deg=(35, 45),
            aspects=ASPECTS,
        )

    def propose(self, dice: Random, sight: Sight) -> EgoQuery | None:
        names = sight.draw_names(dice, 3)
        return EgoQuery(*names) if names else None


def _place_three(looks: list[Look], quadrant: int, layout: Layout) -> None:
    standing = layout.place(looks[0])
    facing = layout.place(looks[1], layout.around(standing, _EASY_REACH_M))
    (x, y, _), (ahead_x, ahead_y, _) = standing.position_m, facing.position_m
    middle_rad = math.atan2(ahead_y - y, ahead_x - x) + math.radians(_DIAGONALS_DEG[quadrant])
    spread_rad = math.radians(_EASY_SPREAD_DEG)
    bearing_rad = middle_rad - spread_rad, middle_rad + spread_rad
    layout.place(looks[2], layout.around(standing, _EASY_REACH_M, bearing_rad))


def _place_rings(looks: list[Look], quadrant: int, layout: Layout) -> None:
    dice = layout.dice
    turn = cmath.rect(1, math.tau * dice.random())

    def near(point_m: complex) -> tuple[float, float]:
        point_m += cmath.rect(_JITTER_M * dice.random(), math.tau * dice.random())
        return point_m.real, point_m.imag + _MIDDLE_Y_M

    spots = [place_stand_in(layout, partial(near, turn * point_m)) for point_m in _RINGS_M]
    fill_the_floor(layout, len(looks))
    dress(layout, _choose_three(dice, spots, quadrant), looks)


def _choose_three(dice: Random, spots: list[Spot], quadrant: int) -> list[int]:
    """Where to stand, what to face, and a target that is then plainly in the quadrant."""
    plan_m, feet_px, shown_px = np.array(
        [(complex(*s.position_m[:2]), s.foot_u - 1j * s.foot_v, s.u - 1j * s.v) for s in spots]
    ).T
    turns, apart = _turns(plan_m), np.abs(plan_m - plan_m[:, None]) > _LEAST_APART_M
    off_axis = np.minimum(np.abs(turns.real), np.abs(turns.imag))
    is_plain = off_axis > math.sin(math.radians(_AXIS_MARGIN_DEG)) * np.abs(turns)
    # Perspective squashes the floor, and must not carry the target over to the other half.
    is_plain &= (_turns(feet_px).real * turns.real > 0) & apart[:, :, None] & apart[:, None, :]
    standing, facing, target = np.nonzero(is_plain)
    turns, seen = turns[is_plain], _turns(shown_px)[is_plain]
    answers, count = 2 * (turns.real < 0) + (turns.imag < 0), len(spots)
    if quadrant not in answers:
        raise NoRoomError
    shown = 4 * np.digitize(seen.real, _AHEAD_BINS_PX2) + np.digitize(seen.imag, _LEFT_BINS_PX2)
    clues = [
        (facing * count + target, _STANDING_STEP),
        (standing * count + target, _END_STEP),
        (standing * count + facing, _END_STEP),
        (shown, _PICTURE_STEP),
    ]
    weights = even_weights(answers, np.eye(len(QUADRANTS)), clues)
    chosen = draw_index(dice, weights * (answers == quadrant))
    return [int(role[chosen]) for role in (standing, facing, target)]


def _turns(points: NDArray[np.complex128]) -> NDArray[np.complex128]:
    """For each [standing, facing, target], a number whose parts point ahead and to the left."""
    offsets = points - points[:, None]
    return offsets[:, None, :] * offsets.conj()[:, :, None]
