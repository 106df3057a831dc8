"""Following two or three references from object to object.

Above easy, the objects stand in a ring that holds more groups than a chain names: see `ring`.
"""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from types import MappingProxyType
from typing import Any, NamedTuple

from groundgym.envs.questions.base import LETTERS
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Group, Name, Part, Seen, Solution, Thing
from groundgym.envs.questions.tabletop.ring import COLORS, GROUPS, SEATS, Chain, draw_chain
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan, TabletopQuestion
from groundgym.envs.questions.tabletop.words import Description, Look, draw_look
from groundgym.envs.questions.wordings.distances import MULTI_HOP
from groundgym.scenes.layout import Layout, NoRoomError, Spot
from groundgym.scenes.primitives import Vec3
from groundgym.scenes.relations import CLOSEST_MARGIN_M
from groundgym.scenes.samplers import ATTRIBUTES

_NUM_OPTIONS = 4
_HOP_COUNTS = {"medium": (2, 3), "hard": (3,)}
_RADII_M = (3.2, 3.5)
_JITTER_M = 0.1  # More of this, or higher stands, would blur which member is the farthest.
_MAX_HEIGHT_M = 1.0
_HALF_SIZES_M = {"small": (0.22, 0.26), "large": (0.43, 0.47)}  # Plainly unlike at any depth.
_MIDDLE_Y_M = 0.7
_DARTS = 12  # A seat leaves little to try.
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

    @property
    def first_group(self) -> Description:
        return self.hops[0].group

    @property
    def middle_group(self) -> Description | None:
        return self.hops[1].group if len(self.hops) > 2 else None

    @property
    def last_group(self) -> Description:
        return self.hops[-1].group

    def with_hop(self, index: int, **changes: Any) -> "MultiHopQuery":
        hops = list(self.hops)
        hops[index] = hops[index]._replace(**changes)
        return replace(self, hops=hops)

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
        return (query.with_hop(self._index, farthest=farthest) for farthest in (False, True))


class _GroupOfHop(Group):
    """The group of one hop. A chain of two has no middle one."""

    def __init__(self, index: int) -> None:
        self._index = index

    def variants(self, sight: Seen, query: MultiHopQuery, name: str) -> Iterator[MultiHopQuery]:
        groups = self.values(sight) if getattr(query, name) else ()
        return (query.with_hop(self._index, group=group) for group in groups)

    def things(self, sight: Seen, query: MultiHopQuery, name: str) -> Sequence[Thing]:
        return super().things(sight, query, name) if getattr(query, name) else ()


class MultiHop(TabletopQuestion):
    name = "multi_hop"
    answer_type = "choice"
    summary = "the object at the end of two or three chained references"
    wordings = MULTI_HOP
    revision = 2
    parts = MappingProxyType(
        {
            "start": Name(),
            "first_hop": _ClosestOrFarthest(0),
            "last_hop": _ClosestOrFarthest(-1),
            "first_group": _GroupOfHop(0),
            "middle_group": _GroupOfHop(1),
            "last_group": _GroupOfHop(-1),
        }
    )

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        if not level.max_height_m:
            return self._plan_one_chain(dice, level)
        chain = draw_chain(dice, dice.choice(_HOP_COUNTS[level.name]))
        groups, palette = _draw_groups(dice), dice.sample(ATTRIBUTES["color"], COLORS)
        colors = [palette[seat % COLORS] for seat in range(SEATS)]
        # Out of turn, or the start's colour would hint at the end's.
        colors[chain.start % GROUPS :: GROUPS] = dice.sample(palette, SEATS // GROUPS)
        described = [{"color": color} | groups[seat % GROUPS] for seat, color in enumerate(colors)]
        looks = [draw_look(dice, level, {"size": "small"} | each) for each in described]
        hops = list(map(Hop, (groups[n] for n in chain.groups), chain.farthest))
        options = tuple(dice.sample(palette, COLORS))
        return Plan(
            MultiHopQuery(described[chain.start], hops, options),
            LETTERS[options.index(colors[chain.end])],
            partial(_lay_out_a_ring, looks, chain, hops, CLOSEST_MARGIN_M * level.margin),
            extras=(),
            pitch_deg=(42, 60),
            fov_y_deg=(30, 45),
            aspects=(4 / 3, 4 / 3, 3 / 2),
        )

    def _plan_one_chain(self, dice: Random, level: Difficulty) -> Plan:
        winner = dice.randrange(_NUM_OPTIONS)
        first, *shapes = dice.sample(ATTRIBUTES["shape"], 3)
        start = {"color": dice.choice(ATTRIBUTES["color"]), "shape": first}
        hops = [Hop({"shape": shape}, dice.random() < 0.5) for shape in shapes]
        colors = tuple(dice.sample(ATTRIBUTES["color"], _NUM_OPTIONS))
        cast = [
            [draw_look(dice, level, group) for _ in range(size)]
            for group, size in ((start, 1), (hops[0].group, 2), (hops[1].group, _NUM_OPTIONS))
        ]

        def arrange(layout: Layout) -> None:
            ends, end = _lay_out_one_chain(layout, cast, hops, CLOSEST_MARGIN_M * level.margin)
            others = dice.sample([color for color in colors if color != colors[winner]], k=3)
            others.insert(end, colors[winner])
            for spot, color in zip(ends, others, strict=True):
                spot.look = {**spot.look, "color": color}

        query = MultiHopQuery(start, hops, colors)
        return Plan(query, LETTERS[winner], arrange, extras=(), zoom=0.95)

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


def _draw_groups(dice: Random) -> list[Description]:
    """The ring's groups in their order, in which no two large ones are side by side."""
    whole, *split = dice.sample(ATTRIBUTES["shape"], 3)
    small = [{"shape": whole}, *({"size": "small", "shape": shape} for shape in split)]
    large = [{"size": "large", "shape": shape} for shape in split]
    dice.shuffle(small)
    return [small[0], large[0], small[1], large[1], small[2]]


def _lay_out_a_ring(
    looks: list[Look], chain: Chain, hops: list[Hop], margin_m: float, layout: Layout
) -> None:
    dice, layout.max_height_m = layout.dice, _MAX_HEIGHT_M
    first_m = cmath.rect(dice.uniform(*_RADII_M), dice.uniform(0, math.tau))
    step_rad = dice.choice((-1, 1)) * math.tau / SEATS

    def near(seat: int) -> tuple[float, float]:
        point_m = first_m * cmath.rect(1, seat * step_rad)
        point_m += cmath.rect(_JITTER_M * dice.random(), math.tau * dice.random())
        return point_m.real, point_m.imag + _MIDDLE_Y_M

    for seat, look in enumerate(looks):
        half_m = dice.uniform(*_HALF_SIZES_M[look["size"]])
        layout.place(look, partial(near, seat), half_size_m=half_m, darts=_DARTS)
    seats_m = [spot.position_m for spot in layout.spots]
    groups_m = [seats_m[group::GROUPS] for group in chain.groups]
    if not follow(seats_m[chain.start], groups_m, hops, margin_m):
        raise NoRoomError
