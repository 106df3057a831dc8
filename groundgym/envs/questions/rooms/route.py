"""The two turns of a route: from one thing, facing another, by way of a third to a fourth.

The options pair two first turns with two second ones. Above easy, each of the four things has a
rival in the room that would make another option right, so that every name has to be read.
"""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations, product
from random import Random
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.questions.base import LETTERS, VIDEO_FRAMES, Draft, Settings
from groundgym.envs.questions.parts import Name, Sequences, Solution, Thing
from groundgym.envs.questions.rooms.stage import vivid_item
from groundgym.envs.questions.rooms.tour import Tour
from groundgym.envs.questions.rooms.toured import MAX_ROOMS, TourQuestion, draw_kind
from groundgym.envs.questions.rooms.view import in_picture
from groundgym.envs.questions.rooms.walk import (
    MAX_RADIUS_M,
    MIN_RADIUS_M,
    SIDES_M,
    Floor,
    add_extras,
    draw_names,
)
from groundgym.envs.questions.solutions.narrator import Narrator
from groundgym.envs.questions.tabletop.words import Description
from groundgym.envs.questions.wordings.tours import ROUTE
from groundgym.scenes.camera import Camera
from groundgym.scenes.rooms import RoomObject
from groundgym.scenes.rooms.footprint import Footprint
from groundgym.scenes.rooms.layout import Furnishing, lookalikes
from groundgym.scenes.rooms.plans import decorate, furnish
from groundgym.scenes.rooms.views import walk
from groundgym.scenes.samplers import dice_from

_TURNS = {"turn left": 1j, "turn right": -1j, "turn back": -1}
_BACK_DEG = 135
_MARGINS_DEG = {"easy": 28, "medium": 20, "hard": 15}
_MIN_LEG_M = 1.0
_SPOT_RADIUS_M = 0.35
_THINGS = 7  # One of every kind that stands on the floor.
_DARTS = 200
_WALKS = 4
_DEFYING_SHARE, _DEFYING_ROOMS = 0.7, 16


@dataclass(frozen=True)
class RouteQuery:
    start: Description
    facing: Description
    via: Description
    goal: Description
    options: tuple[tuple[str, ...], ...]

    def solve(self, sight: Tour) -> Solution | None:
        if not (things := sight.named(self.start, self.facing, self.via, self.goal)):
            return None
        turns = tuple(_turn(*legs, _MARGINS_DEG["hard"]) for legs in _corners(things))
        if turns not in self.options:
            return None
        return Solution(LETTERS[self.options.index(turns)], things)


class _Plan(NamedTuple):
    firsts: list[str]  # The true turn of each pair comes first.
    seconds: list[str]
    margin_deg: float
    defies_bearings: bool


class VideoRoute(TourQuestion):
    name = "video_route"
    answer_type = "choice"
    summary = "the turns of a route through a room in a video"
    wordings = ROUTE
    parts = MappingProxyType(
        {"start": Name(), "facing": Name(), "via": Name(), "goal": Name(), "options": Sequences()}
    )

    def drafts(self, rng: np.random.Generator, settings: Settings) -> Iterator[Draft]:
        dice, level = dice_from(rng), settings.difficulty
        answer, kind = dice.randrange(4), None
        while not kind:
            names = draw_names(dice, 4 if level.name == "easy" else _THINGS)
            kind = draw_kind(dice, names[0], settings.split)
        # The true turn of each pair comes first.
        firsts, seconds = (dice.sample(list(_TURNS), 2) for _ in range(2))
        true, *others = product(firsts, seconds)
        options = dice.sample(others, 3)
        options.insert(answer, true)
        if level.name == "easy":
            firsts, seconds = firsts[:1], seconds[:1]
        start, facing, via, goal = ({"shape": name} for name in names[:4])
        query = RouteQuery(start, facing, via, goal, tuple(options))
        reserved = {other for name in names for other in lookalikes(name)}
        defies_bearings = level.name != "easy" and dice.random() < _DEFYING_SHARE
        plan, misses = _Plan(firsts, seconds, _MARGINS_DEG[level.name], defies_bearings), 0
        for _ in range(MAX_ROOMS):
            layout = furnish(dice, kind, without=reserved, open_floor=True, sides_m=SIDES_M)
            spots_m = _cast(dice, _spots(layout), plan)
            misses = 0 if spots_m else misses + 1
            if misses == _DEFYING_ROOMS:  # Some pairs of turns hardly ever can.
                plan = plan._replace(defies_bearings=False)
            things = list(filter(None, map(partial(_stand, layout), names, spots_m)))
            if len(things) < len(names):
                continue
            walks = (
                walk(dice, VIDEO_FRAMES, settings.width, settings.height) for _ in range(_WALKS)
            )
            most = 4 if level.name == "easy" else 2  # Or one frame could show a whole turn.
            if cameras := next((w for w in walks if _most_in_a_frame(things[:4], w) <= most), None):
                add_extras(Floor(layout), level)
                room = decorate(layout, settings.scene_id)
                yield self.draft(query, LETTERS[answer], room, cameras, settings)

    def steps(self, query: RouteQuery, narrator: Narrator) -> Iterator[str]:
        names = query.start, query.facing, query.via, query.goal
        yield from map(narrator.locate, names, narrator.things)
        legs = (
            (
                "At the {start}, facing the {facing}",
                "Facing the {facing} from the {start}",
                query.via,
            ),
            (
                "At the {via}, coming from the {start}",
                "Reaching the {via} from the {start}",
                query.goal,
            ),
        )
        turns = query.options[LETTERS.index(narrator.question.answer)]
        for (*poses, ahead), (old, new), turn in zip(
            legs, _corners(narrator.things), turns, strict=True
        ):
            angle_deg = math.degrees(cmath.phase(new / old))
            yield narrator.say(
                "{pose}, the {ahead} is about {angle} degrees to my {side}, so I {turn}.",
                "{pose}, I have the {ahead} some {angle} degrees to the {side}, and {turn}.",
                pose=narrator.say(*poses),
                ahead=ahead,
                angle=10 * round(abs(angle_deg) / 10),
                side="left" if angle_deg > 0 else "right",
                turn=turn,
            )


def _corners(things: Sequence[Thing]) -> list[tuple[complex, complex]]:
    """The way faced before and after each turn, on the floor plan."""
    start, facing, via, goal = (complex(*thing.center_m[:2]) for thing in things)
    return [(facing - start, via - start), (via - start, goal - via)]


def _turns(old_m: Any, new_m: Any, margin_deg: float) -> dict[str, Any]:
    """For legs or arrays of them, whether they make each turn.

    They make none within the margin of turning back, or twice that of going straight on.
    """
    is_long = np.minimum(abs(old_m), abs(new_m)) >= _MIN_LEG_M
    angle_deg = np.angle(new_m * np.conj(old_m), deg=True)
    size_deg = abs(angle_deg)
    is_aside = is_long & (size_deg >= 2 * margin_deg) & (size_deg <= _BACK_DEG - margin_deg)
    return {
        "turn left": is_aside & (angle_deg > 0),
        "turn right": is_aside & (angle_deg < 0),
        "turn back": is_long & (size_deg >= _BACK_DEG + margin_deg),
    }


def _turn(old_m: complex, new_m: complex, margin_deg: float) -> str | None:
    made = _turns(old_m, new_m, margin_deg)
    return next(filter(made.get, made), None)


def _stand(layout: Furnishing, name: str, spot_m: complex) -> RoomObject | None:
    item, yaw_rad = vivid_item(layout, name), layout.dice.uniform(0, math.tau)
    return layout.stand(item, layout.floor, spot_m.real, spot_m.imag, yaw_rad)


def _most_in_a_frame(things: Sequence[RoomObject], cameras: Sequence[Camera]) -> int:
    corners_m = np.array([thing.corners_m() for thing in things])
    return max(in_picture(c, *c.project(corners_m)).any(axis=1).sum() for c in cameras)


def _spots(layout: Furnishing) -> list[complex]:
    """Free places around the walk, in metres."""
    dice, spots_m = layout.dice, list[complex]()
    for _ in range(_DARTS):
        spot_m = cmath.rect(dice.uniform(MIN_RADIUS_M, MAX_RADIUS_M), dice.uniform(0, math.tau))
        if any(abs(spot_m - other_m) <= _MIN_LEG_M for other_m in spots_m):
            continue
        area = Footprint(spot_m.real, spot_m.imag, _SPOT_RADIUS_M, _SPOT_RADIUS_M)
        if layout.floor.area.holds(area) and layout.is_free(area, 0, 1.1):
            spots_m.append(spot_m)
    return spots_m


def _cast(dice: Random, spots_m: list[complex], plan: _Plan) -> list[complex]:
    """A route's four spots and then three more, or none if no route suits the plan."""
    if len(spots_m) < _THINGS:
        return []
    options = _right_options(spots_m, plan)
    suits, parts = options == 0, range(4) if len(plan.firsts) > 1 else ()
    for part in parts:
        suits &= (options > 0).any(axis=part, keepdims=True)
    routes = np.argwhere(suits).tolist()
    for route in dice.sample(routes, len(routes)):
        route_m = [spots_m[n] for n in route]
        if plan.defies_bearings and _bearings_suffice(route_m, plan):
            continue
        # For each part, the spots that would make another option right in its place.
        rivals = [
            {*np.flatnonzero(np.moveaxis(options, part, -1)[tuple(np.delete(route, part))] > 0)}
            for part in parts
        ]
        rest = [n for n in dice.sample(range(len(spots_m)), len(spots_m)) if n not in route]
        for others in combinations(rest, _THINGS - 4):
            if not any(own.isdisjoint(others) for own in rivals):
                return route_m + [spots_m[n] for n in others]
    return []


def _right_options(spots_m: list[complex], plan: _Plan) -> NDArray[np.int_]:
    """By start, thing faced, stop and goal: 0 for the true turns, more for other offered ones."""
    start, facing, via, goal = np.ix_(spots_m, spots_m, spots_m, spots_m)
    firsts = _turns(facing - start, via - start, plan.margin_deg)
    seconds = _turns(via - start, goal - via, plan.margin_deg)
    options = np.full((len(spots_m),) * 4, -1)
    for number, (first, second) in enumerate(product(plan.firsts, plan.seconds)):
        options[firsts[first] & seconds[second]] = number
    return np.where((goal == start) | (goal == facing), -1, options)


def _bearings_suffice(route_m: list[complex], plan: _Plan) -> bool:
    """Whether the turns follow from the things' order round the room, without their distances."""
    start, facing, via, goal = (spot_m / abs(spot_m) for spot_m in route_m)
    return (
        _nearest((via - start) / (facing - start), plan.firsts) == plan.firsts[0]
        and _nearest((goal - via) / (via - start), plan.seconds) == plan.seconds[0]
    )


def _nearest(change: complex, turns: list[str]) -> str:
    return max(turns, key=lambda turn: (change / _TURNS[turn]).real)
