"""Following two or three references from object to object."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from types import MappingProxyType
from typing import NamedTuple

from groundgym.envs.questions.base import LETTERS
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Name, Solution
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan, TabletopQuestion
from groundgym.envs.questions.tabletop.words import Description, Look, draw_look
from groundgym.envs.questions.wordings.distances import MULTI_HOP
from groundgym.scenes.layout import Layout, NoRoomError
from groundgym.scenes.primitives import Vec3
from groundgym.scenes.relations import CLOSEST_MARGIN_M
from groundgym.scenes.samplers import ATTRIBUTES

_NUM_OPTIONS = 4
_HOP_COUNTS = {"easy": (2,), "medium": (2, 3), "hard": (3,)}
_MAX_SHUFFLES = 3
_DISTANCE_ERROR = 0.15  # A longer distance is harder to judge, and needs a wider lead.


class Hop(NamedTuple):
    group: Description
    farthest: bool


def _pick(start_m: Vec3, group_m: Sequence[Vec3], farthest: bool) -> tuple[int, float]:
    """The closest or farthest member, and its lead over the runner-up beyond the eye's error."""
    ranked = sorted((math.dist(start_m, point_m), n) for n, point_m in enumerate(group_m))
    best, second = ranked[:-3:-1] if farthest else ranked[:2]
    return best[1], abs(best[0] - second[0]) - _DISTANCE_ERROR * min(best[0], second[0])


def follow(
    start_m: Vec3, groups_m: Sequence[Sequence[Vec3]], farthest: Sequence[bool], margin_m: float
) -> list[int] | None:
    """The member reached in each group, or None unless every hop is both clear and needed.

    A hop is needed if the end is different when it is left out, and when it goes to any other
    member of its group.
    """

    def end_from(point_m: Vec3, hop: int) -> int:
        for group_m, far in zip(groups_m[hop:], farthest[hop:], strict=True):
            index, _ = _pick(point_m, group_m, far)
            point_m = group_m[index]
        return index

    path, here_m, end = [], start_m, end_from(start_m, 0)
    for hop, group_m in enumerate(groups_m):
        index, lead_m = _pick(here_m, group_m, farthest[hop])
        strays_m = [here_m, *group_m[:index], *group_m[index + 1 :]]
        is_last = hop == len(groups_m) - 1
        if lead_m < margin_m or (not is_last and end in (end_from(p, hop + 1) for p in strays_m)):
            return None
        path.append(index)
        here_m = group_m[index]
    return path


@dataclass(frozen=True)
class MultiHopQuery:
    start: Description
    hops: list[Hop]
    colors: tuple[str, ...]

    @property
    def options(self) -> tuple[str, ...]:
        return self.colors

    def solve(self, sight: Sight) -> Solution | None:
        start, groups = sight.named(self.start), [sight.group(hop.group) or [] for hop in self.hops]
        if not start or min(map(len, groups)) < 2 or any(start[0] in group for group in groups):
            return None
        groups_m = [[item.position_m for item in group] for group in groups]
        farthest = [hop.farthest for hop in self.hops]
        if not (path := follow(start[0].position_m, groups_m, farthest, CLOSEST_MARGIN_M)):
            return None
        visited = [*start, *(group[n] for group, n in zip(groups, path, strict=True))]
        colors = [item.color for item in groups[-1]]
        if visited[-1].color not in self.colors or colors.count(visited[-1].color) > 1:
            return None
        answer = LETTERS[self.colors.index(visited[-1].color)]
        return Solution(answer, visited, {"hops": len(path)})


class MultiHop(TabletopQuestion):
    name = "multi_hop"
    answer_type = "choice"
    summary = "the object at the end of two or three chained references"
    wordings = MULTI_HOP
    parts = MappingProxyType({"start": Name()})

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        winner, num_hops = dice.randrange(_NUM_OPTIONS), dice.choice(_HOP_COUNTS[level.name])
        first, second, last = dice.sample(ATTRIBUTES["shape"], 3)
        start_color, twin_color, *spare_colors = dice.sample(ATTRIBUTES["color"], 8)
        start = {"color": start_color, "shape": first}
        groups = [{"color": twin_color, "shape": first}, {"shape": second}, {"shape": last}]
        hops = [Hop(group, dice.random() < 0.3) for group in groups[-num_hops:]]
        colors = tuple(dice.sample(ATTRIBUTES["color"], _NUM_OPTIONS))

        sizes = (2, 2) if num_hops == 3 else (2 if level.name == "easy" else 3,)
        cast = [
            [draw_look(dice, level, hop.group) for _ in range(size)]
            for hop, size in zip(hops, sizes, strict=False)
        ]
        # The last group differs only in colour, so that the answer can go to whichever is reached.
        cast.append([draw_look(dice, level, hops[-1].group)] * _NUM_OPTIONS)
        start_look, used = draw_look(dice, level, start), 1 + sum(map(len, cast))
        extras = [
            draw_look(dice, level, {"color": dice.choice(spare_colors), "shape": first})
            for _ in range(dice.randint(*level.objects) - used)
        ]

        def arrange(layout: Layout) -> None:
            end = _lay_out_a_chain(layout, start_look, cast, hops, CLOSEST_MARGIN_M * level.margin)
            others = [color for color in colors if color != colors[winner]]
            others.insert(end, colors[winner])
            for n, color in enumerate(others, len(layout.spots) - _NUM_OPTIONS):
                spot = layout.spots[n]
                spot.look = {**spot.look, "color": color}

        return Plan(MultiHopQuery(start, hops, colors), LETTERS[winner], arrange, extras, zoom=0.95)

    def propose(self, dice: Random, sight: Sight) -> MultiHopQuery | None:
        if not (names := sight.draw_names(dice, 1)):
            return None
        shapes = [shape for shape in ATTRIBUTES["shape"] if shape != names[0]["shape"]]
        hops = [Hop({"shape": shape}, dice.random() < 0.3) for shape in dice.sample(shapes, 2)]
        # The colours in the last group come first, since any other could be ruled out at a glance.
        present = {item.color for item in sight.group(hops[-1].group) or ()}
        ranked = sorted(ATTRIBUTES["color"], key=lambda name: (name not in present, dice.random()))
        return MultiHopQuery(
            names[0], hops, tuple(dice.sample(ranked[:_NUM_OPTIONS], _NUM_OPTIONS))
        )


def _lay_out_a_chain(
    layout: Layout, start: Look, cast: list[list[Look]], hops: list[Hop], margin_m: float
) -> int:
    """Place the start and the groups, and return which of the last group the chain ends at."""
    start_m = layout.place(start).position_m
    farthest, groups_m, here_m = [hop.farthest for hop in hops], [], start_m
    for group, far in zip(cast[:-1], farthest, strict=False):
        groups_m.append([layout.place(look).position_m for look in group])
        index, lead_m = _pick(here_m, groups_m[-1], far)
        if lead_m < margin_m:
            raise NoRoomError
        here_m = groups_m[-1][index]
    num_placed = len(layout.spots)
    for _ in range(_MAX_SHUFFLES):
        del layout.spots[num_placed:]
        last_m = [layout.place(look).position_m for look in cast[-1]]
        if path := follow(start_m, [*groups_m, last_m], farthest, margin_m):
            return path[-1]
    raise NoRoomError
