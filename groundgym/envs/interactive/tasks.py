"""The five tasks. Each draws its answer first, and then sets things in a home to match."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.interactive.site import Level, Site
from groundgym.envs.questions.base import LETTERS
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.primitives import Floats
from groundgym.scenes.relations import QUADRANTS
from groundgym.scenes.rooms import RoomObject
from groundgym.scenes.rooms.footprint import Footprint

ARRIVED = "here"
REACH_M = 1.0  # From the agent's middle to the outline of what it was sent to.
_STANDING = ("ball", "suitcase", "stool", "trash bin", "basket", "cardboard box", "potted plant")
_LOW = ("ball", "teddy bear", "toy duck", "basket", "cardboard box", "cooking pot")
HOSTS = {
    "dining table": "under",
    "armchair": "behind",
    "bookshelf": "behind",
    "filing cabinet": "behind",
}
_CLOSEST_M, _LEAD_M = (0.9, 1.7), 1.0
_APART_M = (1.3, 5.0)
_DIAGONALS_DEG, _OFF_DIAGONAL_DEG = (45, -45, 135, -135), 22
_BY_HOST_M, _OFF_HOST_M = 0.7, 1.2


class Query(NamedTuple):
    """What a question names: `subjects` in its sentence, and `options` to choose from."""

    subjects: tuple[str, ...]
    options: tuple[str, ...] = ()
    is_spread: bool = False  # Whether its last subject stands in sight of the start.


class Task(ABC):
    """Wordings have a numbered slot for each subject. Only the novel split has the last two."""

    name: str
    summary: str
    wordings: tuple[str, ...]
    answer_type = "choice"
    clear_px = 45  # Of a thing in a 160x120 view, for `solve()` to know what it is.
    revision = 1  # Raise it with any change to what a seed gives.

    def answers(self, level: Level) -> Sequence[str]:
        """Every answer, each as likely as the next."""
        return LETTERS[:4]

    @abstractmethod
    def draw(self, dice: Random) -> Query:
        """What to ask, which says nothing of the answer."""

    @abstractmethod
    def stage(self, dice: Random, level: Level, query: Query, answer: str) -> Site:
        """A home in which the query has this answer, or `NoRoomError`."""

    @abstractmethod
    def deduce(self, query: Query, things: Sequence[RoomObject]) -> str | None:
        """The answer that these things give, or None if they are too few."""


def _one_each(names: Sequence[str], things: Sequence[RoomObject]) -> list[RoomObject]:
    """The thing of each name, or none unless each has exactly one."""
    found = [[thing for thing in things if thing.item.kind == name] for name in names]
    return [own[0] for own in found] if all(len(own) == 1 for own in found) else []


def _others(dice: Random, names: Sequence[str], count: int) -> list[str]:
    return dice.sample([name for name in _STANDING if name not in names], count)


class Count(Task):
    name, answer_type = "count", "count"
    summary = "How many of a thing the whole home holds"
    wordings = (
        "How many {plural} are in this home?",
        "Count the {plural} in the whole home.",
        "What is the total number of {plural} in this home?",
        "Search the place: how many {plural} does it hold?",
        "If you gathered all the {plural} in this home, how many would you have?",
    )

    def answers(self, level: Level) -> Sequence[str]:
        return [str(count) for count in range(1, level.max_count + 1)]

    def draw(self, dice: Random) -> Query:
        return Query((dice.choice(_STANDING),))

    def stage(self, dice: Random, level: Level, query: Query, answer: str) -> Site:
        [name], [rival] = query.subjects, _others(dice, query.subjects, 1)
        site = Site(dice, level, (name, rival))
        for each, count in (name, int(answer)), (rival, dice.randint(1, level.max_count)):
            # Few show from the start and none at first, since their number tells on the total.
            in_sight = min(dice.choice((0, 0, 1, 1, 2)), count - 1, level.rooms)
            for n in range(count):
                if n < in_sight:
                    with suppress(NoRoomError):
                        site.place(each, hidden=False, among=site.aside() | (each == rival))
                        continue
                site.place(each, hidden=True)
        return site

    def deduce(self, query: Query, things: Sequence[RoomObject]) -> str | None:
        return str(sum(thing.item.kind == query.subjects[0] for thing in things))


class Closest(Task):
    name = "closest"
    summary = "Which of four things is closest to another"
    wordings = (
        "Which of these is closest to the {0}?",
        "Which of these is the nearest to the {0}, in a straight line?",
        "Find the {0}. Which of these stands closest to it?",
        "From the {0}, which of these is the shortest distance away?",
        "One of these is less far from the {0} than the rest. Which?",
    )

    def draw(self, dice: Random) -> Query:
        anchor, *options = dice.sample(_STANDING, 5)
        return Query((anchor,), tuple(options))

    def stage(self, dice: Random, level: Level, query: Query, answer: str) -> Site:
        site = Site(dice, level, (*query.subjects, *query.options))
        anchor = site.place(query.subjects[0], hidden=True).footprint
        away_m, rivals = site.distances_m(anchor), list(query.options)
        near = (away_m > _CLOSEST_M[0]) & (away_m < _CLOSEST_M[1])
        near &= ~site.walled_off(anchor, site.spots_m)
        nearest = site.place(rivals.pop(LETTERS.index(answer)), among=near).footprint
        far = away_m > math.dist(anchor[:2], nearest[:2]) + _LEAD_M
        # An option that shows from the start can be ruled out, so few do.
        in_sight = dice.randint(1, 2) if level.rooms == 1 else dice.randint(0, 1)
        for n, name in enumerate(dice.sample(rivals, len(rivals))):
            site.place(name, hidden=n >= in_sight, among=far)
        return site

    def deduce(self, query: Query, things: Sequence[RoomObject]) -> str | None:
        if not (found := _one_each((*query.subjects, *query.options), things)):
            return None
        anchor, *options = (thing.footprint[:2] for thing in found)
        return LETTERS[int(np.argmin([math.dist(anchor, option) for option in options]))]


class Direction(Task):
    name = "direction"
    summary = "Where a thing lies for someone who stands at a second and faces a third"
    wordings = (
        "If you stand at the {0} and face the {1}, where is the {2}?",
        "You are at the {0}, facing the {1}. In which direction is the {2}?",
        "Standing by the {0} and looking toward the {1}, where would the {2} be?",
        "Someone at the {0} has the {1} straight ahead. Where do they have the {2}?",
        "Where does the {2} lie for a person who faces the {1} from the {0}?",
    )

    def draw(self, dice: Random) -> Query:
        return Query(tuple(dice.sample(_STANDING, 3)), QUADRANTS, is_spread=dice.random() < 0.5)

    def stage(self, dice: Random, level: Level, query: Query, answer: str) -> Site:
        others = _others(dice, query.subjects, 2)  # Either might have been named instead.
        site = Site(dice, level, (*query.subjects, *others))
        standing = site.place(query.subjects[0], hidden=True, spare_m=0.3).footprint
        away_m = site.distances_m(standing)
        apart = (away_m > _APART_M[0]) & (away_m < _APART_M[1])
        facing = site.place(query.subjects[1], hidden=True, among=apart).footprint
        turn_deg = _turn_deg(standing, facing, site.spots_m.T)
        inside = abs(turn_deg - _DIAGONALS_DEG[LETTERS.index(answer)]) < _OFF_DIAGONAL_DEG
        site.place(query.subjects[2], hidden=not query.is_spread, among=apart & inside)
        for name in others:
            site.place(name)
        return site

    def deduce(self, query: Query, things: Sequence[RoomObject]) -> str | None:
        if not (found := _one_each(query.subjects, things)):
            return None
        standing, facing, target = (thing.footprint for thing in found)
        turn_deg = _turn_deg(standing, facing, np.array(target))
        return LETTERS[int(abs(turn_deg - np.array(_DIAGONALS_DEG)).argmin())]


def _turn_deg(standing: Footprint, facing: Footprint, to_m: np.ndarray) -> np.ndarray:
    """How far someone must turn left to face points, whose x and y are `to_m[0]` and `to_m[1]`."""
    origin = complex(*standing[:2])
    return np.angle((to_m[0] + 1j * to_m[1] - origin) / (complex(*facing[:2]) - origin), deg=True)


class Hidden(Task):
    name = "hidden"
    clear_px = 65  # Little of its outline may show.
    summary = "What is behind or under a piece of furniture"
    wordings = (
        "What is {where} the {0}?",
        "Which of these is on the floor {where} the {0}?",
        "Something has been left {where} the {0}. What is it?",
        "What would you find if you checked {where} the {0}?",
        "Which of these is tucked away {where} the {0}?",
    )

    def draw(self, dice: Random) -> Query:
        host = dice.choice([*HOSTS, "dining table"])
        return Query((host,), tuple(dice.sample(_LOW, 4)))

    def stage(self, dice: Random, level: Level, query: Query, answer: str) -> Site:
        [asked], options = query.subjects, list(query.options)
        # Other furniture hides other options, so that the question has to be read.
        hosts = dice.sample([name for name in HOSTS if name != asked], min(level.rooms, 2))
        site = Site(dice, level, (asked, *hosts, *options), open_floor=True)
        host, _ = self._hide(site, options.pop(LETTERS.index(answer)), asked, True, True)
        dice.shuffle(options)
        in_sight = dice.randint(1, 2) if level.rooms == 1 else 1

        def is_also_right(points_m: Floats) -> NDArray[np.bool_]:
            """Whether things there would be behind it too, however far back in its room."""
            along_m, across_m = host.to_local(*points_m.T)
            is_behind = (along_m < 0) & (abs(across_m) < host.half_y_m - along_m)
            return is_behind & ~site.walled_off(host, points_m) & (HOSTS[asked] == "behind")

        clear = (host.distance_m(*site.spots_m.T) > _OFF_HOST_M) & ~is_also_right(site.spots_m)
        for n, name in enumerate(options):
            if n < len(hosts):
                other, thing = self._hide(site, name, hosts[n], n >= in_sight, clear)
                if is_also_right(np.array([thing[:2]])).any():
                    raise NoRoomError
                clear &= other.distance_m(*site.spots_m.T) > _OFF_HOST_M
            else:
                site.place(name, hidden=n >= in_sight, among=clear)
        return site

    def _hide(
        self, site: Site, name: str, host_name: str, hidden: bool, among: np.ndarray | bool
    ) -> tuple[Footprint, Footprint]:
        """Place a host and a thing under or behind it, and give where each stands."""
        item, is_under = site.item(name), HOSTS[host_name] == "under"
        host = site.place(host_name, hidden=hidden, among=among, spare_m=0 if is_under else 0.3)
        area, radius_m = host.footprint, math.hypot(*item.size_m[:2]) / 2
        point_m = area.to_world(0 if is_under else -area.half_x_m - radius_m - 0.03, 0)
        if hidden and not site.hidden(np.array([point_m]), radius_m).all():
            raise NoRoomError
        yaw_rad = area.yaw_rad + (site.dice.uniform(0, math.tau) if is_under else math.pi)
        thing = site.put(item, Footprint(*point_m, 0, 0, yaw_rad), under=host if is_under else None)
        return area, thing.footprint

    def deduce(self, query: Query, things: Sequence[RoomObject]) -> str | None:
        by_host = [
            LETTERS[query.options.index(thing.item.kind)]
            for host in _one_each(query.subjects, things)
            for thing in things
            if thing.item.kind in query.options
            and host.footprint.distance_m(*np.array(thing.footprint[:2])) < _BY_HOST_M
        ]
        return by_host[0] if len(by_host) == 1 else None


class GoTo(Task):
    name, answer_type = "goto", "place"
    summary = "Walk to a named thing"
    wordings = (
        "Go to the {0}.",
        "Find the {0} and walk up to it.",
        "Walk over to the {0}.",
        "Make your way to wherever the {0} is.",
        "The {0} is somewhere in this home. Get yourself next to it.",
    )

    def answers(self, level: Level) -> Sequence[str]:
        return (ARRIVED,)

    def draw(self, dice: Random) -> Query:
        return Query((dice.choice(_STANDING),))

    def stage(self, dice: Random, level: Level, query: Query, answer: str) -> Site:
        names = [*query.subjects, *_others(dice, query.subjects, level.rooms + 1)]
        site = Site(dice, level, names)
        for n, name in enumerate(names):  # The others are as well hidden, all but the last.
            site.place(name, hidden=n <= level.rooms)
        return site

    def deduce(self, query: Query, things: Sequence[RoomObject]) -> str | None:
        return ARRIVED if _one_each(query.subjects, things) else None


TASKS = {task.name: task for task in (Count(), Closest(), Direction(), Hidden(), GoTo())}
