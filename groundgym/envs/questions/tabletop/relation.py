"""Whether one object is left of, right of, in front of or behind another.

Above easy, the two are neighbours on a ladder of objects, and any two neighbours are as likely. So
one of them says little about the side that the other is on.
"""

from dataclasses import dataclass
from functools import partial
from random import Random
from types import MappingProxyType

from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Name, OneOf, Solution
from groundgym.envs.questions.tabletop.cast import draw_distinct, name_among
from groundgym.envs.questions.tabletop.ladder import (
    SIDEWAYS,
    WIDE_ASPECTS,
    OrderQuestion,
    farness,
    level_half_size_m,
    level_height_m,
    on_side,
    precedes,
    put_in_column,
    rightness,
)
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan
from groundgym.envs.questions.tabletop.words import Description, Look, draw_cast
from groundgym.envs.questions.wordings.directions import RELATION
from groundgym.scenes.layout import Layout
from groundgym.scenes.relations import RELATIONS

_RUNGS = 8  # With one of the two unknown, the best guess is right in 1/2 + 1/(2 * 7).
_STEP = 1.095  # The ratio of successive rungs' distances over the floor.
_EDGE_PX = 26


@dataclass(frozen=True)
class RelationQuery:
    subject: Description
    anchor: Description
    relation: str

    def solve(self, sight: Sight) -> Solution | None:
        pair = sight.named(self.subject, self.anchor)
        if not pair or (holds := sight.holds(self.relation, *pair)) is None:
            return None
        metadata = {"a": pair[0].id, "b": pair[1].id, "relation": self.relation}
        return Solution("yes" if holds else "no", pair, metadata)


class Relation(OrderQuestion):
    name = "relation"
    answer_type = "yesno"
    summary = "whether one object is left of, right of, in front of or behind another"
    wordings = RELATION
    revision = 2
    parts = MappingProxyType({"subject": Name(), "anchor": Name(), "relation": OneOf(*RELATIONS)})

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        answer, relation = dice.choice(self.answers(level)), dice.choice(RELATIONS)
        if level.max_objects < _RUNGS:
            return self._plan_a_pair(dice, level, relation, answer)
        looks = draw_distinct(dice, level, self.draw_total(dice, level, at_least=_RUNGS))
        ladder, extras, rung = looks[:_RUNGS], looks[_RUNGS:], dice.randrange(_RUNGS - 1)
        names = [name_among(look, looks) for look in ladder[rung : rung + 2]]
        if (relation in ("left", "front")) != (answer == "yes"):
            names.reverse()
        query = RelationQuery(names[0], names[1], relation)
        if relation in SIDEWAYS:
            return Plan(query, answer, partial(_line_up_sideways, ladder), extras)
        for n, look in enumerate(ladder):  # So that the nearer of two seems the larger in half.
            look["size"] = "large" if dice.random() < (n - 1) / _RUNGS else "small"
        for look in extras:
            look["size"] = "small"
        arrange = partial(_line_up_in_depth, ladder)
        return Plan(
            query,
            answer,
            arrange,
            extras,
            pitch_deg=(16, 23),
            fov_y_deg=(35, 44),
            aspects=WIDE_ASPECTS,
        )

    def _plan_a_pair(self, dice: Random, level: Difficulty, relation: str, answer: str) -> Plan:
        looks, (subject, anchor) = draw_cast(dice, level, 2, self.draw_total(dice, level))

        def arrange(layout: Layout) -> None:
            spot = layout.place(looks[1])
            layout.place(looks[0], accept=on_side(layout, level, relation, spot, answer == "yes"))

        return Plan(RelationQuery(subject, anchor, relation), answer, arrange, looks[2:])

    def propose(self, dice: Random, sight: Sight) -> RelationQuery | None:
        names = sight.draw_names(dice, 2)
        return RelationQuery(names[0], names[1], dice.choice(RELATIONS)) if names else None


def _line_up_sideways(ladder: list[Look], layout: Layout) -> None:
    dice, rig = layout.dice, layout.rig
    step_px = 2 * (rig.half_width_px - _EDGE_PX) / (_RUNGS - 1)
    last: tuple[float, ...] = ()

    def aim(n: int) -> tuple[float, float, float, float]:
        y_m = layout.anywhere(0.8)[1]
        u = step_px * (n - (_RUNGS - 1) / 2 + dice.uniform(-0.1, 0.1))
        half_m = layout.draw_half_size_m(ladder[n], rig.distance_m + y_m * rig.cos)
        return u, y_m, layout.draw_height_m(), half_m

    for n, look in enumerate(ladder):
        spot = put_in_column(
            layout, look, partial(aim, n), lambda at: not last or precedes(last, rightness(rig, at))
        )
        last = rightness(rig, spot.position_m)


def _line_up_in_depth(ladder: list[Look], layout: Layout) -> None:
    dice, rig = layout.dice, layout.rig
    first_m = (rig.range_m + rig.near_y_m) * dice.uniform(1.04, 1.1)
    rows_y_m = [first_m * _STEP**n - rig.range_m for n in range(_RUNGS)]
    reach_px = rig.half_width_px - _EDGE_PX
    last: tuple[float, ...] = ()

    def aim(n: int) -> tuple[float, float, float, float]:
        return (
            dice.uniform(-reach_px, reach_px),
            rows_y_m[n],
            level_height_m(layout, rows_y_m[n], rows_y_m[-1]),
            level_half_size_m(dice, ladder[n], n / (_RUNGS - 1)),
        )

    for n, look in enumerate(ladder):
        spot = put_in_column(
            layout, look, partial(aim, n), lambda at: not last or precedes(last, farness(rig, at))
        )
        last = farness(rig, spot.position_m)
