"""Which of two objects is nearer to an anchor."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from random import Random
from types import MappingProxyType

from groundgym.envs.questions.tabletop import (
    Description,
    Difficulty,
    Layout,
    Name,
    Narrator,
    Options,
    Plan,
    Sight,
    Solution,
    TabletopQuestion,
    Wordings,
    draw_cast,
)

_MARGIN_M = 0.7


@dataclass(frozen=True)
class NearerQuery:
    anchor: Description
    options: list[Description]

    def solve(self, sight: Sight) -> Solution | None:
        if not (objects := sight.named(self.anchor, *self.options)):  # Hidden, or has a twin.
            return None
        anchor, first, second = (item.position_m for item in objects)
        lead_m = math.dist(anchor, second) - math.dist(anchor, first)
        return Solution("A" if lead_m > 0 else "B", objects) if abs(lead_m) > _MARGIN_M else None


class Nearer(TabletopQuestion):
    name = "nearer"
    answer_type = "choice"
    summary = "which of two objects is nearer to an anchor"
    revision = 1  # Raise it with any change to what a seed gives.
    parts = MappingProxyType({"anchor": Name(), "options": Options()})
    wordings = Wordings(
        familiar=["Which is nearer to the {anchor}?", "Pick the one closer to the {anchor}."],
        novel=["Which of the two is less distant from the {anchor}?"],
    )

    def answers(self, difficulty: Difficulty) -> tuple[str, ...]:
        return "A", "B"

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        looks, names = draw_cast(dice, level, 4, self.draw_total(dice, level, at_least=4))

        # Each option gets an anchor of its own, so the answer cannot be had without the anchor.
        def arrange(layout: Layout) -> None:
            for option, anchor in zip(looks[:2], looks[2:4], strict=True):
                layout.place(anchor, layout.around(layout.place(option), (1.3, 2.0)))

        winner = dice.randrange(2)
        return Plan(NearerQuery(names[2 + winner], names[:2]), "AB"[winner], arrange, looks[4:])

    def steps(self, query: NearerQuery, narrator: Narrator) -> Iterator[str]:
        yield from map(narrator.locate, [query.anchor, *query.options], narrator.things)
        winner = query.options["AB".index(narrator.question.answer)]
        yield narrator.say("The {winner} is nearer to the {anchor}.", winner=winner)

    def propose(self, dice: Random, sight: Sight) -> NearerQuery | None:
        names = sight.draw_names(dice, 3)
        return NearerQuery(names[0], names[1:]) if names else None
