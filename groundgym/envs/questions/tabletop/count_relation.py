"""How many objects fit a description on one side of another.

Above easy, a scene is a design with its attributes relabelled and its axes mirrored or swapped. One
design is asked about with many groups and anchors, and along both axes.
"""

from dataclasses import dataclass, replace
from functools import partial
from random import Random
from types import MappingProxyType

import numpy as np

from groundgym.envs.questions.difficulty import DIFFICULTIES, Difficulty
from groundgym.envs.questions.parts import Group, Name, OneOf, Solution
from groundgym.envs.questions.tabletop.crowd import WIDE_ASPECTS, CrowdQuestion
from groundgym.envs.questions.tabletop.designs import CENSUS, looks_of, pool
from groundgym.envs.questions.tabletop.grid import FOV_Y_DEG, PITCH_DEG, is_central, place_in_grid
from groundgym.envs.questions.tabletop.ladder import on_side
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan
from groundgym.envs.questions.tabletop.words import (
    Description,
    confusable,
    draw_description,
    draw_look,
    name_of,
    near_miss,
)
from groundgym.envs.questions.wordings.counts import COUNT_RELATION
from groundgym.scenes.layout import Layout
from groundgym.scenes.relations import RELATIONS

TOTALS = {"medium": (12, 13), "hard": (13, 14)}  # Of objects in a design.


@dataclass(frozen=True)
class CountRelationQuery:
    group: Description
    anchor: Description
    relation: str

    def solve(self, sight: Sight) -> Solution | None:
        named, members = sight.named(self.anchor), sight.group(self.group)
        if not named or members is None:
            return None
        anchor = named[0]
        members = [item for item in members if item is not anchor]
        sides = [sight.holds(self.relation, item, anchor) for item in members]
        if None in sides:
            return None
        metadata = {"filter": self.group, "relation": self.relation, "ref": anchor.id}
        return Solution(str(sides.count(True)), [anchor, *members], metadata)


class CountRelation(CrowdQuestion):
    name = "count_relation"
    answer_type = "count"
    summary = "how many objects fit a description on one side of another"
    wordings = COUNT_RELATION
    revision = 2
    parts = MappingProxyType({"group": Group(), "anchor": Name(), "relation": OneOf(*RELATIONS)})

    def answers(self, difficulty: Difficulty) -> tuple[str, ...]:
        return tuple(map(str, range(difficulty.max_subcount)))

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        relation = dice.choice(RELATIONS)
        if level.name in TOTALS:
            return self._plan_a_design(dice, dice.choice(TOTALS[level.name]), relation)
        return self._plan_two_sides(dice, level, relation, dice.randrange(level.max_subcount))

    def new_layout(self, dice: Random, level: Difficulty, plan: Plan, zoom: float) -> Layout:
        # Across the picture, even a little roll would outweigh the rows between two ranks.
        return super().new_layout(dice, replace(level, max_roll_deg=0.0), plan, zoom)

    def _plan_a_design(self, dice: Random, total: int, relation: str) -> Plan:
        designs, questions, chances = pool(total)
        n = np.searchsorted(chances.cumsum(), dice.random() * chances.sum())
        design, anchor = designs[questions.design[n]], int(questions.anchor[n])
        old_axis, old_side = divmod(int(questions.relation[n]), 2)
        axis, side = divmod(RELATIONS.index(relation), 2)
        along, across = design[:, old_axis], design[:, 1 - old_axis]
        along = along if side == old_side else total - 1 - along
        across = across if dice.random() < 0.5 else total - 1 - across
        columns, rows = (each.tolist() for each in ((across, along) if axis else (along, across)))
        spell = CENSUS.spelling(dice, CENSUS.palette)
        looks = [spell(CENSUS.looks[look]) for look in looks_of(design).tolist()]
        # Only every other central column has room for a large object.
        roomy = [n for n in range(dice.randrange(2), total, 2) if is_central(n, total)]
        for look, column, row in zip(looks, columns, rows, strict=True):
            # So that the farther of two often seems the larger.
            is_large = column in roomy and dice.random() < 1.5 * (row - 3) / total
            look["size"] = "large" if is_large else "small"
        name = {key: looks[anchor][key] for key in ("color", "shape")}
        return Plan(
            CountRelationQuery(spell(CENSUS.descriptions[questions.group[n]]), name, relation),
            str(questions.answer[n]),
            partial(place_in_grid, looks, columns, rows, anchor),
            extras=(),
            pitch_deg=PITCH_DEG,
            fov_y_deg=FOV_Y_DEG,
            aspects=WIDE_ASPECTS,
        )

    def _plan_two_sides(self, dice: Random, level: Difficulty, relation: str, count: int) -> Plan:
        group = draw_description(dice, level)
        # The group's size is the same for every answer, so the relation cannot be skipped.
        size = level.max_subcount - dice.randint(0, 1)
        total = self.draw_total(dice, level, at_least=size + 2)
        members = [draw_look(dice, level, group) for _ in range(size)]
        anchor = draw_look(dice, level, near_miss(dice, level, group))
        extras: list[dict[str, str]] = []
        while len(extras) < total - size - 1:
            look = draw_look(dice, level, near_miss(dice, level, group))
            if not confusable(look, anchor):
                extras.append(look)

        def arrange(layout: Layout) -> None:
            spot = layout.place(anchor, partial(layout.anywhere, 0.25))
            for n, look in enumerate(members):
                layout.place(look, accept=on_side(layout, level, relation, spot, n < count))

        query = CountRelationQuery(group, name_of(anchor, members + extras), relation)
        return Plan(query, str(count), arrange, extras, zoom=1.1)

    def propose(self, dice: Random, sight: Sight) -> CountRelationQuery | None:
        names, group = sight.draw_names(dice, 1), draw_description(dice, DIFFICULTIES["medium"])
        return CountRelationQuery(group, names[0], dice.choice(RELATIONS)) if names else None
