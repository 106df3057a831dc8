"""How many objects fit a description on one side of another.

Above easy, three groups of six stand on a ladder of eight, each a rung after the last. The anchor
is any member of the group, so a group allows every answer, and most anchors allow two or three.
"""

from dataclasses import dataclass
from functools import partial
from random import Random
from types import MappingProxyType

from groundgym.envs.questions.difficulty import DIFFICULTIES, Difficulty
from groundgym.envs.questions.parts import Group, Name, OneOf, Solution
from groundgym.envs.questions.tabletop.held_out import HELD_OUT
from groundgym.envs.questions.tabletop.ladder import (
    RUNGS,
    TO_THE_FIRST,
    OrderQuestion,
    on_side,
    plan_a_ladder,
)
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan
from groundgym.envs.questions.tabletop.words import (
    Description,
    Look,
    confusable,
    draw_description,
    draw_look,
    name_of,
    near_miss,
)
from groundgym.envs.questions.wordings.counts import COUNT_RELATION
from groundgym.scenes.layout import Layout
from groundgym.scenes.relations import RELATIONS

_GROUPED_BY = ("size", "material", "shape")  # Colour is left to name the members.
_MOST_OBJECTS = 14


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


class CountRelation(OrderQuestion):
    name = "count_relation"
    answer_type = "count"
    summary = "how many objects fit a description on one side of another"
    wordings = COUNT_RELATION
    revision = 2
    parts = MappingProxyType({"group": Group(), "anchor": Name(), "relation": OneOf(*RELATIONS)})

    def answers(self, difficulty: Difficulty) -> tuple[str, ...]:
        return tuple(map(str, range(difficulty.max_subcount)))

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        count, relation = dice.randrange(level.max_subcount), dice.choice(RELATIONS)
        if level.max_objects < RUNGS:
            return self._plan_two_sides(dice, level, relation, count)
        total = min(self.draw_total(dice, level, at_least=RUNGS), _MOST_OBJECTS)
        groups = [{name: dice.choice(level.palette[name])} for name in dice.sample(_GROUPED_BY, 3)]
        looks, first = _draw_stairs(dice, level, groups, total), dice.randrange(len(groups))
        members = looks[first : first + level.max_subcount]
        anchor = members[count if relation in TO_THE_FIRST else -1 - count]
        # Always in full, as a shape that is a name by itself would be at an end of the ladder.
        name = {"color": anchor["color"], "shape": anchor["shape"]}
        query = CountRelationQuery(groups[first], name, relation)
        return plan_a_ladder(query, str(count), looks[:RUNGS], looks[RUNGS:])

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


def _draw_stairs(
    dice: Random, level: Difficulty, groups: list[Description], total: int
) -> list[Look]:
    """Objects with names of their own, of which group n has a run that starts at the nth."""
    colors = {
        shape: [color for color in level.palette["color"] if color not in held]
        for shape, held in HELD_OUT.items()
    }
    looks: list[Look] = []
    while len(looks) < total:
        look: Look = {}
        for first, group in enumerate(groups):
            is_member = first <= len(looks) < first + level.max_subcount
            look |= group if is_member else near_miss(dice, level, group)
        if spare := colors[look["shape"]]:
            looks.append(look | {"color": spare.pop(dice.randrange(len(spare)))})
    return looks
