"""Pointing at a named thing.

The room and the camera know nothing of the name, which is drawn last among many in plain view.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.questions.base import Draft, Question, QuestionType, Settings
from groundgym.envs.questions.parts import Name, Solution
from groundgym.envs.questions.rooms.held_out import is_held_out
from groundgym.envs.questions.rooms.snapshots import snapshot
from groundgym.envs.questions.rooms.stage import vivid_item
from groundgym.envs.questions.rooms.view import FRONT_SHOWS_DEG, View, turn_from_camera_rad
from groundgym.envs.questions.solutions.narrator import Narrator
from groundgym.envs.questions.wordings.locate import LOCATE
from groundgym.rewards.conventions import CONVENTIONS
from groundgym.rewards.points import encode_truth
from groundgym.scenes.camera import Camera
from groundgym.scenes.relations import resolution_scale
from groundgym.scenes.rooms import Room, RoomObject
from groundgym.scenes.rooms.footprint import Footprint
from groundgym.scenes.rooms.layout import Furnishing, lookalikes, platform_under
from groundgym.scenes.rooms.plans import ROOM_KINDS, decorate, furnish
from groundgym.scenes.samplers import dice_from

if TYPE_CHECKING:
    from groundgym.renderers import Render

# fmt: off
_ON_FURNITURE = (
    "mug", "plate", "bowl", "bottle", "cooking pot", "frying pan", "teapot", "apple", "banana",
    "toaster", "microwave", "coffee machine", "radio", "book", "vase", "table lamp", "alarm clock",
    "laptop", "keyboard", "teddy bear", "gift box", "toy duck", "toy truck", "toy airplane",
)
_ON_THE_FLOOR = (
    "basket", "cardboard box", "ball", "suitcase", "trash bin", "potted plant", "stool", "toolbox",
)
_ON_SEATS = ("book", "laptop", "teddy bear", "gift box", "toy duck", "toy truck", "toy airplane")
_FITTED = (
    "fridge", "stove", "sofa", "armchair", "office chair", "bookshelf", "television", "door",
    "window", "floor lamp", "filing cabinet",
)
# fmt: on
_BELONGING = {"floor": _ON_THE_FLOOR, **dict.fromkeys(("sofa", "armchair", "bed"), _ON_SEATS)}
_NAMES = frozenset((*_ON_FURNITURE, *_ON_THE_FLOOR, *_FITTED))
_FACE_SHOWS_DEG = {**FRONT_SHOWS_DEG, "mug": 55, **dict.fromkeys(("fridge", "television"), 70)}
# How many things are set out, and how many the picture must then offer to be named.
_CROWDS = {"easy": (4, 3), "medium": (14, 9), "hard": (16, 10)}
_TABLE_M = (1.3, 2.1)  # From the camera.
_MIN_TOP_M2 = 0.7
_MAX_SHARE = 0.1  # Of the picture. A larger thing could be hit without looking.
_MIN_SPAN_PX = 19  # At 320x240: the root of the area that a thing's box turns to the camera.
_DARTS = 150


class Showing(View):
    """A view that names only what a person would know at a glance."""

    @cached_property
    def nameable(self) -> dict[str, RoomObject]:
        return {
            name: thing
            for name, thing in self._alone_of_their_kind.items()
            if name in _NAMES and self._is_turned_well(thing) and self.shows(thing)
            if np.mean(self.frame.instance == thing.id) < _MAX_SHARE
        }

    def _is_turned_well(self, thing: RoomObject) -> bool:
        turn_deg = math.degrees(turn_from_camera_rad(thing, self.camera))
        return abs(turn_deg) <= _FACE_SHOWS_DEG.get(thing.name, 180)


@dataclass(frozen=True)
class LocateQuery:
    target: str
    convention: str = "unit"

    def solve(self, sight: Showing) -> Solution | None:
        """The mask of all that shows of the thing."""
        if not (thing := sight.nameable.get(self.target)):
            return None
        mask = sight.frame.instance == thing.id
        return Solution(encode_truth(mask, [_heart(mask)], convention=self.convention), [thing])


class Locate(QuestionType):
    name = "locate"
    answer_type = "points"
    summary = "a point on a named household object"
    wordings = LOCATE
    options = MappingProxyType({"convention": tuple(CONVENTIONS)})
    parts = MappingProxyType({"target": Name()})

    def sight(self, scene: Any, cameras: Sequence[Camera], views: "Render") -> Showing:
        return Showing(scene, cameras[0], views[0])

    def drafts(self, rng: np.random.Generator, settings: Settings) -> Iterator[Draft]:
        dice, (count, _) = dice_from(rng), _CROWDS[settings.difficulty.name]
        while True:
            layout = furnish(dice, dice.choice(list(ROOM_KINDS)))
            tops = [
                top.owner
                for top in layout.platforms
                if top.owner and 4 * top.area.half_x_m * top.area.half_y_m > _MIN_TOP_M2
            ]
            camera = snapshot(layout, settings, dice.uniform(*_TABLE_M), tops) if tops else None
            if camera and _set_out(layout, camera, count) >= 0.75 * count:
                # Nothing more may come before the lens, or share a name with what was set out.
                layout.reserve(Footprint(*camera.position_m[:2], 0.6, 0.6), 0, layout.size_m[2])
                layout.without = _names_in(layout)
                room = decorate(layout, settings.scene_id)
                yield Draft(room, (camera,), partial(self._confirm, dice, settings, room, camera))

    def _confirm(
        self, dice: Random, settings: Settings, room: Room, camera: Camera, views: "Render"
    ) -> Question | None:
        view, is_novel = Showing(room, camera, views[0]), settings.split == "novel"
        names = [name for name in view.nameable if is_held_out(name, room.kind) == is_novel]
        if not names or len(view.nameable) < _CROWDS[settings.difficulty.name][1]:
            return None
        query = LocateQuery(dice.choice(names), settings.options["convention"])
        solution = query.solve(view)
        return self.pose(query, solution, convention=query.convention) if solution else None

    def steps(self, query: LocateQuery, narrator: Narrator) -> Iterator[str]:
        (thing,) = narrator.things
        yield narrator.locate(query.target, thing)
        if platform := platform_under(narrator.scene, thing):
            yield narrator.say(
                "It is on the {under}.", "It rests on the {under}.", under=platform.name
            )


def _names_in(layout: Furnishing) -> set[str]:
    """Every name that something in the room could answer to."""
    return {name for thing in layout.objects for name in lookalikes(thing.name)}


def _set_out(layout: Furnishing, camera: Camera, count: int) -> int:
    """Stand up to `count` things of new kinds, apart in the picture. Returns how many."""
    dice, scale = layout.dice, resolution_scale(camera.width, camera.height)
    taken = _names_in(layout)
    rng, size_px = np.random.default_rng(dice.getrandbits(64)), (camera.width, camera.height)
    darts_px = rng.uniform((0.07, 0.12), (0.93, 0.95), (_DARTS, 2)) * size_px
    # Each dart lands on the nearest surface that faces up.
    eye_m, tops = np.array(camera.position_m), [layout.floor, *layout.platforms]
    rays = camera.unproject(darts_px, np.ones(_DARTS)) - eye_m
    depths_m = np.full((len(tops), _DARTS), np.inf)
    for own_m, top in zip(depths_m, tops, strict=True):
        ahead_m = (top.z_m - eye_m[2]) / np.minimum(rays[:, 2], -1e-6)
        x_m, y_m, _ = (eye_m + rays * ahead_m[:, None]).T
        lands = (ahead_m > 0) & (top.area.distance_m(x_m, y_m) < -0.05)
        own_m[lands] = ahead_m[lands]
    discs: list[tuple[float, float, float]] = []
    darts = darts_px, rays, depths_m.argmin(axis=0), depths_m.min(axis=0)
    for (x_px, y_px), ray, row, depth_m in zip(*(each.tolist() for each in darts), strict=True):
        if depth_m == math.inf or len(discs) == count:
            continue
        top = tops[row]
        if not (names := [n for n in _BELONGING.get(top.name, _ON_FURNITURE) if n not in taken]):
            continue
        item, px_per_m = vivid_item(layout, dice.choice(names)), camera.focal_px / depth_m
        span_px = math.sqrt(math.prod(sorted(item.size_m)[1:])) * px_per_m
        disc = x_px, y_px - 0.4 * item.size_m[2] * px_per_m, 0.45 * span_px
        is_covered = any(math.dist(disc[:2], other[:2]) < disc[2] + other[2] for other in discs)
        if is_covered or span_px < _MIN_SPAN_PX * scale:
            continue
        limit_rad = math.radians(_FACE_SHOWS_DEG.get(item.name, 180))
        yaw_rad = math.atan2(-ray[1], -ray[0]) + 0.9 * dice.uniform(-limit_rad, limit_rad)
        x_m, y_m = (camera.position_m[n] + ray[n] * depth_m for n in (0, 1))
        if layout.stand(item, top, x_m, y_m, yaw_rad):
            discs.append(disc)
            taken.update(lookalikes(item.name))
    return len(discs)


def _heart(mask: NDArray[np.bool_]) -> tuple[float, float]:
    """A point deep inside a mask, whose centroid may be in a gap."""
    rows, columns = np.nonzero(mask)
    core = mask[rows.min() : rows.max() + 1, columns.min() : columns.max() + 1]
    while True:
        rim = np.pad(core, 1)
        if not (
            inner := core & rim[2:, 1:-1] & rim[:-2, 1:-1] & rim[1:-1, 2:] & rim[1:-1, :-2]
        ).any():
            break
        core = inner
    deepest = np.argwhere(core) + np.array([rows.min(), columns.min()])
    row, column = deepest[len(deepest) // 2]
    return (column + 0.5) / mask.shape[1], (row + 0.5) / mask.shape[0]
