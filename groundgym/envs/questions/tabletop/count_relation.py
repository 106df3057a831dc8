"""Left, right, in front and behind: whether one holds, and for how many objects."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from random import Random
from types import MappingProxyType

from groundgym.envs.questions.difficulty import DIFFICULTIES, Difficulty
from groundgym.envs.questions.parts import Group, Name, OneOf, Solution
from groundgym.envs.questions.tabletop.ladder import on_side
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan, TabletopQuestion
from groundgym.envs.questions.tabletop.words import (
    Description,
    confusable,
    draw_cast,
    draw_description,
    draw_look,
    name_of,
    near_miss,
)
from groundgym.envs.questions.wordings.counts import COUNT_RELATION
from groundgym.envs.questions.wordings.directions import RELATION
from groundgym.scenes.layout import Layout, Spot
from groundgym.scenes.primitives import Vec3
from groundgym.scenes.relations import (
    DEPTH_MARGIN_M,
    RELATIONS,
    SIDEWAYS_MARGIN_PX,
    relation_holds,
)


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


class CountRelation(TabletopQuestion):
    name = "count_relation"
    answer_type = "count"
    summary = "how many objects fit a description on one side of another"
    wordings = COUNT_RELATION
    parts = MappingProxyType({"group": Group(), "anchor": Name(), "relation": OneOf(*RELATIONS)})

    def answers(self, difficulty: Difficulty) -> tuple[str, ...]:
        return tuple(map(str, range(difficulty.max_subcount)))

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        count, relation = dice.randrange(level.max_subcount), dice.choice(RELATIONS)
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


