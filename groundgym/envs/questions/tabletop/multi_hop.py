"""Following two or three references from object to object.

Above easy, every group has three members and there are three starts. From each member, the closest
and the farthest of the next group are both plain, and no two members share either. So any other
start, word or member leads to another end.
"""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from random import Random
from types import MappingProxyType
from typing import NamedTuple

from groundgym.envs.questions.base import LETTERS
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Name, Part, Seen, Solution
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan, TabletopQuestion
from groundgym.envs.questions.tabletop.words import Description, Look, draw_look
from groundgym.envs.questions.wordings.distances import MULTI_HOP
from groundgym.scenes.layout import Layout, NoRoomError, Spot
from groundgym.scenes.primitives import Vec3
from groundgym.scenes.relations import CLOSEST_MARGIN_M
from groundgym.scenes.samplers import ATTRIBUTES

_NUM_OPTIONS = 4
_HOP_COUNTS = {"easy": (2,), "medium": (2, 3), "hard": (3,)}
_CHAINS = 3  # Of four, the farthest would lead the runner-up by too little.
_RADII_M = (2.4, 3.4)
_TURN_DEG = 30  # Around the ring, from a member to the closest of the next group.
_JITTER_M = 0.4
_HALF_SIZES_M = (0.24, 0.3)  # Small enough for the ring, and large enough to show their shapes.
_MIDDLE_Y_M = 0.7
_PLAIN_RATIOS = (1.5, 1.33)  # Of the middle distance to the least, and of the greatest to it.
_TELLING_SHARE = 2 / 3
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
    start_m: Vec3, groups_m: Sequence[Sequence[Vec3]], hops: Sequence[Hop], margin_m: float
) -> list[int] | None:
    """The member reached in each group, or None unless every hop is clear."""
    path, here_m = [], start_m
    for group_m, hop in zip(groups_m, hops, strict=True):
        index, lead_m = _pick(here_m, group_m, hop.farthest)
        if lead_m < margin_m:
            return None
        path.append(index)
        here_m = group_m[index]
    return path


def needs_every_hop(start_m: Vec3, groups_m: Sequence[Sequence[Vec3]], hops: Sequence[Hop]) -> bool:
    """Whether the end is different when a hop is left out, or goes to any other of its group."""

    def end_from(point_m: Vec3, first: int) -> int:
        for group_m, hop in zip(groups_m[first:], hops[first:], strict=True):
            index, _ = _pick(point_m, group_m, hop.farthest)
            point_m = group_m[index]
        return index

    here_m, end = start_m, end_from(start_m, 0)
    for n, group_m in enumerate(groups_m[:-1]):
        index, _ = _pick(here_m, group_m, hops[n].farthest)
        strays_m = [here_m, *group_m[:index], *group_m[index + 1 :]]
        if end in (end_from(point_m, n + 1) for point_m in strays_m):
            return False
        here_m = group_m[index]
    return True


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
        if not (path := follow(start[0].position_m, groups_m, self.hops, CLOSEST_MARGIN_M)):
            return None
        visited = [*start, *(group[n] for group, n in zip(groups, path, strict=True))]
        colors = [item.color for item in groups[-1]]
        if visited[-1].color not in self.colors or colors.count(visited[-1].color) > 1:
            return None
        answer = LETTERS[self.colors.index(visited[-1].color)]
        return Solution(answer, visited, {"hops": len(path)})


class _ClosestOrFarthest(Part):
    """The word of one hop."""

    choices = 2

    def __init__(self, index: int) -> None:
        self._index = index

    def variants(self, sight: Seen, query: MultiHopQuery, name: str) -> Iterator[MultiHopQuery]:
        for farthest in (False, True):
            hops = list(query.hops)
            hops[self._index] = hops[self._index]._replace(farthest=farthest)
            yield replace(query, hops=hops)


class MultiHop(TabletopQuestion):
    name = "multi_hop"
    answer_type = "choice"
    summary = "the object at the end of two or three chained references"
    wordings = MULTI_HOP
    revision = 2
    parts = MappingProxyType(
        {"start": Name(), "first_hop": _ClosestOrFarthest(0), "last_hop": _ClosestOrFarthest(-1)}
    )

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        winner, num_hops = dice.randrange(_NUM_OPTIONS), dice.choice(_HOP_COUNTS[level.name])
        first, second, last = dice.sample(ATTRIBUTES["shape"], 3)
        # No more than a split allows one shape, so that every start keeps a colour of its own.
        start_color, twin_color, *spare_colors = dice.sample(ATTRIBUTES["color"], 6)
        start = {"color": start_color, "shape": first}
        groups = [{"color": twin_color, "shape": first}, {"shape": second}, {"shape": last}]
        hops = [Hop(group, dice.random() < 0.5) for group in groups[-num_hops:]]
        colors = tuple(dice.sample(ATTRIBUTES["color"], _NUM_OPTIONS))
        is_easy = not level.max_height_m

        def draw(description: Description) -> Look:
            return draw_look(dice, level, description | ({} if is_easy else {"size": "small"}))

        sizes = (2, _NUM_OPTIONS) if is_easy else [_CHAINS] * num_hops
        cast = [[draw(hop.group) for _ in range(n)] for hop, n in zip(hops, sizes, strict=True)]
        rivals = [] if is_easy else spare_colors[: _CHAINS - 1]
        unused = spare_colors[len(rivals) :]
        starts = [draw(start), *(draw({"color": color, "shape": first}) for color in rivals)]
        extras = [
            draw_look(dice, level, {"color": dice.choice(unused), "shape": first})
            for _ in range(self.draw_total(dice, level) - len(starts) - sum(sizes))
        ]
        lay_out = (
            _lay_out_one_chain if is_easy else partial(_lay_out_a_ring, _draw_ways(dice, hops))
        )

        def arrange(layout: Layout) -> None:
            ends, end = lay_out(layout, [starts, *cast], hops, CLOSEST_MARGIN_M * level.margin)
            others = dice.sample([color for color in colors if color != colors[winner]], k=3)
            others.insert(end, colors[winner])
            for spot, color in zip(ends, others, strict=False):
                spot.look = {**spot.look, "color": color}

        plan = Plan(MultiHopQuery(start, hops, colors), LETTERS[winner], arrange, extras, zoom=0.95)
        if is_easy:
            return plan
        return replace(plan, pitch_deg=(35, 55), fov_y_deg=(35, 48), aspects=(4 / 3, 4 / 3, 3 / 2))

    def propose(self, dice: Random, sight: Sight) -> MultiHopQuery | None:
        if not (names := sight.draw_names(dice, 1)):
            return None
        shapes = [shape for shape in ATTRIBUTES["shape"] if shape != names[0]["shape"]]
        hops = [Hop({"shape": shape}, dice.random() < 0.5) for shape in dice.sample(shapes, 2)]
        start, groups = sight.named(names[0]), [sight.group(hop.group) or [] for hop in hops]
        if not start or min(map(len, groups)) < 2:
            return None
        groups_m = [[item.position_m for item in group] for group in groups]
        if not needs_every_hop(start[0].position_m, groups_m, hops):
            return None
        # The colours in the last group come first, since any other could be ruled out at a glance.
        present = {item.color for item in groups[-1]}
        ranked = sorted(ATTRIBUTES["color"], key=lambda name: (name not in present, dice.random()))
        return MultiHopQuery(
            names[0], hops, tuple(dice.sample(ranked[:_NUM_OPTIONS], _NUM_OPTIONS))
        )


def _lay_out_one_chain(
    layout: Layout, cast: list[list[Look]], hops: list[Hop], margin_m: float
) -> tuple[list[Spot], int]:
    """Place a start and two groups. Return the last group, and where in it the chain ends."""
    (start,), middle, last = cast
    start_m = layout.place(start).position_m
    middle_m = [layout.place(look).position_m for look in middle]
    if not follow(start_m, [middle_m], hops[:1], margin_m):
        raise NoRoomError
    num_placed = len(layout.spots)
    for _ in range(_MAX_SHUFFLES):
        del layout.spots[num_placed:]
        ends = [layout.place(look) for look in last]
        groups_m = [middle_m, [spot.position_m for spot in ends]]
        path = follow(start_m, groups_m, hops, margin_m)
        if path and needs_every_hop(start_m, groups_m, hops):
            return ends, path[-1]
    raise NoRoomError


def _draw_ways(dice: Random, hops: list[Hop]) -> list[int]:
    """For each hop, which way round the ring its group is turned from the one before: 1 or -1.

    Where two hops with the same word turn the same way, or two with different words turn back, the
    group between them decides the end. Otherwise the end can be guessed without it. But if that
    were never so, the ring would give a word away. At 2/3, either shortcut is right in 2/3.
    """
    ways = [dice.choice((-1, 1))]
    for hop, following in pairwise(hops):
        carries_on = (hop.farthest == following.farthest) == (dice.random() < _TELLING_SHARE)
        ways.append(ways[-1] if carries_on else -ways[-1])
    return ways


def _lay_out_a_ring(
    ways: list[int], layout: Layout, cast: list[list[Look]], hops: list[Hop], margin_m: float
) -> tuple[list[Spot], int]:
    """Place the groups from the last back to the starts, each a triangle turned from the next.

    Return the last group, and where in it the chain from the first start ends.
    """
    dice = layout.dice

    def near(corner_m: complex) -> tuple[float, float]:
        point_m = corner_m + cmath.rect(_JITTER_M * dice.random(), math.tau * dice.random())
        return point_m.real, point_m.imag + _MIDDLE_Y_M

    # A group that turns back is in line with the one after next, so they are on different rings.
    even_m, odd_m = (dice.sample(_RADII_M, 2) for _ in range(2))
    radii_m = even_m[0], odd_m[0], even_m[1], odd_m[1]
    turned_rad, groups = dice.uniform(0, math.tau), list[list[Spot]]()
    for looks, way, radius_m in zip(cast[::-1], [0, *ways[::-1]], radii_m, strict=False):
        turned_rad += way * math.radians(_TURN_DEG)
        members = []
        for n, look in enumerate(dice.sample(looks, _CHAINS)):
            corner_m = cmath.rect(radius_m, turned_rad + n * math.tau / _CHAINS)
            ranked = [groups[0][(n + way * rank) % _CHAINS] for rank in range(_CHAINS) if groups]
            accept = partial(_is_plainly_ranked, ranked) if ranked else None
            half_m = dice.uniform(*_HALF_SIZES_M)
            members.append(layout.place(look, partial(near, corner_m), accept, half_size_m=half_m))
        groups.insert(0, members)
    start_m = next(spot.position_m for spot in groups[0] if spot.look is cast[0][0])
    groups_m = [[spot.position_m for spot in group] for group in groups[1:]]
    if not (path := follow(start_m, groups_m, hops, margin_m)):
        raise NoRoomError
    return groups[-1], path[-1]


def _is_plainly_ranked(ranked: list[Spot], point_m: Vec3) -> bool:
    """Whether three objects are plainly ever farther from a point, in space and on the plan."""
    for axes in (2, 3):
        near_m, middle_m, far_m = (math.dist(point_m[:axes], s.position_m[:axes]) for s in ranked)
        if middle_m < _PLAIN_RATIOS[0] * near_m or far_m < _PLAIN_RATIOS[1] * middle_m:
            return False
    return True
