"""The two turns of a route: from one thing, facing another, by way of a third to a fourth.

The options pair two first turns with two second ones. Above easy the room has a thing to face for
each first turn and a goal for each second, so that any of four routes could have been asked.
"""

import cmath
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import permutations, product
from random import Random
from types import MappingProxyType

import numpy as np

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
        for _ in range(MAX_ROOMS):
            layout = furnish(dice, kind, without=reserved, open_floor=True, sides_m=SIDES_M)
            spots_m = _cast(dice, _spots(layout), firsts, seconds, _MARGINS_DEG[level.name])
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


def _turn(old_m: complex, new_m: complex, margin_deg: float) -> str | None:
    """None within the margin of turning back, or twice that of going straight on."""
    if min(abs(old_m), abs(new_m)) < _MIN_LEG_M:
        return None
    angle_deg = math.degrees(cmath.phase(new_m / old_m))
    if abs(angle_deg) >= _BACK_DEG + margin_deg:
        return "turn back"
    if 2 * margin_deg <= abs(angle_deg) <= _BACK_DEG - margin_deg:
        return "turn left" if angle_deg > 0 else "turn right"
    return None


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
            if len(spots_m) == _THINGS:
                return spots_m
    return []


def _cast(
    dice: Random, spots_m: list[complex], firsts: list[str], seconds: list[str], margin_deg: float
) -> list[complex]:
    """The spots with the route's four first, or none unless every pair of turns has a route."""
    legs = list(permutations(spots_m, 2))
    for start, via in dice.sample(legs, len(legs)):
        rest, leg = [spot for spot in spots_m if spot not in (start, via)], via - start
        faced = [[m for m in rest if _turn(m - start, leg, margin_deg) == t] for t in firsts]
        if not all(faced):
            continue
        goals = [[m for m in rest if _turn(leg, m - via, margin_deg) == t] for t in seconds]
        if not all(goals):
            continue
        facings, ends = ([dice.choice(each) for each in both] for both in (faced, goals))
        # Whoever starts from the room's middle, where the camera is, must go wrong somewhere.
        guesses = [_nearest(via / m, firsts) for m in facings]
        guesses += [_nearest((m - via) / via, seconds) for m in ends]
        if {*facings}.isdisjoint(ends) and (len(firsts) == 1 or guesses != firsts + seconds):
            route = [start, facings[0], via, ends[0]]
            return route + [spot for spot in spots_m if spot not in route]
    return []


def _nearest(change: complex, turns: list[str]) -> str:
    return max(turns, key=lambda turn: (change / _TURNS[turn]).real)
