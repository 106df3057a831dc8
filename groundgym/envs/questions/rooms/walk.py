"""The shared course of video questions in rooms: things on the floor, seen from a walk."""

import math
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np

from groundgym.envs.questions.base import VIDEO_FRAMES, Draft, Question, Settings
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.rooms.held_out import is_held_out
from groundgym.envs.questions.rooms.stage import vivid_item
from groundgym.envs.questions.rooms.still import CLUTTER_PER_M2
from groundgym.envs.questions.rooms.tour import Tour
from groundgym.envs.questions.rooms.view import in_picture
from groundgym.envs.questions.rooms.wording import FLOOR_THINGS
from groundgym.envs.questions.tabletop.videos.filmed import FilmedQuestion
from groundgym.scenes.camera import Camera
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.rooms import Room, RoomObject
from groundgym.scenes.rooms.footprint import Footprint
from groundgym.scenes.rooms.layout import Furnishing, lookalikes
from groundgym.scenes.rooms.plans import ROOM_KINDS, add_clutter, decorate, furnish
from groundgym.scenes.rooms.views import WALK_RADIUS_M, walk
from groundgym.scenes.samplers import dice_from

if TYPE_CHECKING:
    from groundgym.renderers import Render

SIDES_M = (5.6, 6.4)
MIN_RADIUS_M = WALK_RADIUS_M + 0.65  # Nearer to the middle, a thing is below every frame.
MAX_RADIUS_M = 2.75
_EXTRAS = {"easy": 1, "medium": 3, "hard": 6}
_MAX_ROOMS = 2000
_STAGINGS_PER_ROOM = 20
_DARTS = 30


class Floor:
    """The floor around the walk. `place` raises NoRoomError when it finds nowhere."""

    def __init__(self, layout: Furnishing) -> None:
        self.layout, self.dice = layout, layout.dice

    def place(
        self,
        name: str,
        near: RoomObject | None = None,
        distance_m: tuple[float, float] = (0.0, 0.0),
        bearing_rad: tuple[float, float] = (0.0, math.tau),
        *,
        clear_of: tuple[Collection[RoomObject], float] = ((), 0.0),
    ) -> RoomObject:
        """Stand an item anywhere, or at a range of ground distances and bearings from another.

        `clear_of` is some objects, and the least distance from each of them.
        """
        others, least_m = clear_of
        item = vivid_item(self.layout, name)
        low_m, high_m = distance_m if near else (MIN_RADIUS_M, MAX_RADIUS_M)
        origin = near.footprint if near else self.layout.floor.area
        for _ in range(_DARTS):
            aim = origin._replace(yaw_rad=self.dice.uniform(*bearing_rad))
            place_m = aim.to_world(self.dice.uniform(low_m, high_m), 0)
            if not MIN_RADIUS_M <= math.hypot(*place_m) <= MAX_RADIUS_M:
                continue
            if any(math.dist(place_m, other.center_m[:2]) < least_m for other in others):
                continue
            yaw_rad = self.dice.uniform(0, math.tau)
            if thing := self.layout.stand(item, self.layout.floor, *place_m, yaw_rad):
                self._keep_in_sight(thing)
                return thing
        raise NoRoomError

    def _keep_in_sight(self, thing: RoomObject) -> None:
        """Keep later things from standing between this one and the middle of the room."""
        x_m, y_m, _ = thing.center_m
        lane = Footprint(x_m / 2, y_m / 2, math.hypot(x_m, y_m) / 2, 0.1, math.atan2(y_m, x_m))
        self.layout.reserve(lane, 0, 0.1)


@dataclass(frozen=True, kw_only=True)
class WalkPlan:
    """A question and its answer. `arrange` places and returns the objects that they rest on."""

    query: Any
    answer: str
    names: Sequence[str]
    arrange: Callable[[Floor], list[RoomObject]]
    needs_two_frames: bool = True
    floor: str | None = None  # The floor that the question takes its scale from.


def draw_names(dice: Random, count: int) -> list[str]:
    """Things that stand on the floor, no two of which could be taken for each other."""
    families = sorted({lookalikes(name) for name in FLOOR_THINGS})
    return [
        dice.choice([name for name in family if name in FLOOR_THINGS and name != "armchair"])
        for family in dice.sample(families, count)
    ]


class WalkQuestion(FilmedQuestion):
    """A video question that can also be asked of a walk through a furnished room."""

    options = MappingProxyType({"scene": ("tabletop", "room"), "antialias": (False, True)})

    @abstractmethod
    def plan_walk(self, dice: Random, level: Difficulty) -> WalkPlan:
        """Draw an answer and, independently of it, the words of a question."""

    def sight(self, scene: Any, cameras: Sequence[Camera], views: "Render") -> Any:
        return (Tour if isinstance(scene, Room) else super().sight)(scene, cameras, views)

    def drafts(self, rng: np.random.Generator, settings: Settings) -> Iterator[Draft]:
        source = self._walks if settings.options["scene"] == "room" else super().drafts
        for draft in source(rng, settings):
            yield replace(draft, antialias=settings.options["antialias"])

    def _walks(self, rng: np.random.Generator, settings: Settings) -> Iterator[Draft]:
        dice, level = dice_from(rng), settings.difficulty
        while True:
            plan, kind = self.plan_walk(dice, level), dice.choice(list(ROOM_KINDS))
            if is_held_out(plan.names[0], kind) == (settings.split == "novel"):
                break
        reserved = {other for name in plan.names for other in lookalikes(name)}
        for _ in range(_MAX_ROOMS):
            furnished = furnish(dice, kind, without=reserved, open_floor=True, sides_m=SIDES_M)
            cameras = walk(dice, VIDEO_FRAMES, settings.width, settings.height)
            if floor := _stage(furnished, plan, cameras):
                add_extras(floor, level)
                room = decorate(floor.layout, settings.scene_id)
                if plan.floor:
                    room = replace(room, floor=plan.floor, rug=None)
                yield Draft(room, cameras, partial(self._confirm_walk, plan, room, cameras))

    def _confirm_walk(
        self, plan: WalkPlan, room: Room, cameras: Sequence[Camera], frames: "Render"
    ) -> Question | None:
        tour = Tour(room, cameras, frames)
        solution = plan.query.solve(tour)
        if solution is None or solution.answer != plan.answer:
            return None
        seen, ids = [set(pixels) for pixels in tour.pixels], {t.id for t in solution.objects}
        if plan.needs_two_frames and len(ids) > 1 and any(ids <= frame for frame in seen):
            return None
        if not all(first & second for first, second in pairwise(seen)):
            return None
        return self.pose(plan.query, solution)


def _stage(furnished: Furnishing, plan: WalkPlan, cameras: Sequence[Camera]) -> Floor | None:
    for _ in range(_STAGINGS_PER_ROOM):
        floor = Floor(furnished.copy())
        with suppress(NoRoomError):
            things = plan.arrange(floor)
            if not (plan.needs_two_frames and share_a_frame(things, cameras)):
                return floor
    return None


def share_a_frame(things: list[RoomObject], cameras: Sequence[Camera]) -> bool:
    if len(things) < 2:
        return False
    corners_m = np.array([thing.corners_m() for thing in things])
    return any(
        in_picture(camera, *camera.project(corners_m)).any(axis=1).all() for camera in cameras
    )


def add_extras(floor: Floor, level: Difficulty) -> None:
    layout = floor.layout
    layout.reserve(Footprint(0, 0, WALK_RADIUS_M + 0.2, WALK_RADIUS_M + 0.2), 0, 0.1)
    others = [name for name in FLOOR_THINGS if name not in layout.without]
    for name in floor.dice.sample(others, min(len(others), _EXTRAS[level.name])):
        with suppress(NoRoomError):
            floor.place(name)
    add_clutter(layout, CLUTTER_PER_M2[level.name] / 2)
