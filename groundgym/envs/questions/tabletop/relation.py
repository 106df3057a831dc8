"""Whether one object is left of, right of, in front of or behind another.

Above easy, the two are neighbours on a ladder of objects, and any two neighbours are as likely. So
one of them says little about the side that the other is on: with 8 rungs, a guess gets 4 in 7.
"""

from dataclasses import dataclass
from random import Random
from types import MappingProxyType

from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Name, OneOf, Solution
from groundgym.envs.questions.tabletop.cast import draw_lasting, name_among
from groundgym.envs.questions.tabletop.ladder import (
    RUNGS,
    SIDEWAYS,
    TO_THE_FIRST,
    OrderQuestion,
    on_side,
    plan_a_ladder,
)
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan
from groundgym.envs.questions.tabletop.words import Description, draw_cast
from groundgym.envs.questions.wordings.directions import RELATION
from groundgym.scenes.layout import Layout
from groundgym.scenes.relations import RELATIONS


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
        if level.max_objects < RUNGS:
            return self._plan_a_pair(dice, level, relation, answer)
        looks = draw_lasting(dice, level, self.draw_total(dice, level, at_least=RUNGS))
        ladder, extras, rung = looks[:RUNGS], looks[RUNGS:], dice.randrange(RUNGS - 1)
        names = [name_among(look, looks) for look in ladder[rung : rung + 2]]
        if (relation in TO_THE_FIRST) != (answer == "yes"):
            names.reverse()
        if relation not in SIDEWAYS:
            for n, look in enumerate(ladder):  # So that the farther of two often seems the larger.
                look["size"] = "large" if dice.random() < (n - 1) / RUNGS else "small"
        for look in extras:
            look["size"] = "small"
        return plan_a_ladder(RelationQuery(names[0], names[1], relation), answer, ladder, extras)

    def _plan_a_pair(self, dice: Random, level: Difficulty, relation: str, answer: str) -> Plan:
        looks, (subject, anchor) = draw_cast(dice, level, 2, self.draw_total(dice, level))

        def arrange(layout: Layout) -> None:
            spot = layout.place(looks[1])
            layout.place(looks[0], accept=on_side(layout, level, relation, spot, answer == "yes"))

        return Plan(RelationQuery(subject, anchor, relation), answer, arrange, looks[2:])

    def propose(self, dice: Random, sight: Sight) -> RelationQuery | None:
        names = sight.draw_names(dice, 2)
        return RelationQuery(names[0], names[1], dice.choice(RELATIONS)) if names else None
