"""Which of four objects is nearest to a fifth."""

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
from groundgym.envs.questions.wordings.distances import CLOSEST
from groundgym.scenes.layout import Layout
from groundgym.scenes.relations import CLOSEST_MARGIN_M

_NUM_OPTIONS = 4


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
    summary = "which of four objects is nearest to another"
    wordings = CLOSEST
    parts = MappingProxyType({"anchor": Name(), "candidates": Options()})

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        winner, named = dice.randrange(_NUM_OPTIONS), 1 + _NUM_OPTIONS
        looks, names = draw_cast(dice, level, named, self.draw_total(dice, level, at_least=named))
        candidates = looks[1:named]

        def arrange(layout: Layout) -> None:
            # A distance that is judged across frames gets more room and a wider margin.
            stretch = 1.5 if self.video else 1.0
            nearest_m = dice.uniform(1.3, 2.2) * stretch
            others_m = nearest_m + (CLOSEST_MARGIN_M * level.margin + 0.2) * stretch
            anchor = layout.place(looks[0])
            layout.place(candidates[winner], layout.around(anchor, (nearest_m, nearest_m)))
            for look in candidates[:winner] + candidates[winner + 1 :]:
                layout.place(look, layout.around(anchor, (others_m, others_m + 2.0)))

        return Plan(ClosestQuery(names[0], names[1:]), LETTERS[winner], arrange, looks[named:])

    def propose(self, dice: Random, sight: Sight) -> ClosestQuery | None:
        names = sight.draw_names(dice, 1 + _NUM_OPTIONS)
        return ClosestQuery(names[0], names[1:]) if names else None
