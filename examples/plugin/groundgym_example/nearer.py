"""Whether one object is nearer to an anchor than another is."""

import math
from dataclasses import dataclass
from random import Random

from groundgym.envs.questions.tabletop import (
    Description,
    Difficulty,
    Layout,
    Plan,
    Sight,
    Solution,
    TabletopQuestion,
    draw_cast,
    singular,
)

_MARGIN_M = 0.5


@dataclass(frozen=True)
class NearerQuery:
    names: list[Description]

    @property
    def text(self) -> str:
        anchor, first, second = map(singular, self.names)
        return f"Is the {first} nearer to the {anchor} than the {second} is?"

    def solve(self, sight: Sight) -> Solution | None:
        if not (objects := sight.named(*self.names)):  # One is hidden, or has a twin.
            return None
        anchor, first, second = (item.position_m for item in objects)
        lead_m = math.dist(anchor, second) - math.dist(anchor, first)
        return Solution("yes" if lead_m > 0 else "no", objects) if abs(lead_m) > _MARGIN_M else None


class Nearer(TabletopQuestion):
    name = "nearer"
    answer_type = "yesno"
    summary = "whether one object is nearer to an anchor than another is"
    revision = 1  # Raise it with any change to what a seed gives.

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        answer = dice.choice(self.answers(level))
        looks, names = draw_cast(dice, level, 3, self.draw_total(dice, level, at_least=3))
        near, far = (looks[1], looks[2]) if answer == "yes" else (looks[2], looks[1])

        def arrange(layout: Layout) -> None:
            anchor = layout.place(looks[0])
            layout.place(near, layout.around(anchor, (1.3, 2.0)))
            layout.place(far, layout.around(anchor, (2.7, 4.0)))

        return Plan(NearerQuery(names), answer, arrange, extras=looks[3:])

    def propose(self, dice: Random, sight: Sight) -> NearerQuery | None:
        names = sight.draw_names(dice, 3)
        return NearerQuery(names) if names else None
