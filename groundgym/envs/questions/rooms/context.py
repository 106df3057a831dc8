"""Pointing at the vacant space on one side of an object.

Many anchors stand in view, and no point is on the asked side of two of them.
"""

import math
from dataclasses import dataclass, replace
from random import Random
from types import MappingProxyType

import numpy as np

from groundgym.envs.questions.base import Settings
from groundgym.envs.questions.parts import OneOf, Solution
from groundgym.envs.questions.rooms.framing import QUARTER_RAD, Shot, needed, outline
from groundgym.envs.questions.rooms.query import SIDES, Anchor, Facing, RoomQuery, Wall
from groundgym.envs.questions.rooms.stage import Stage
from groundgym.envs.questions.rooms.still import RoomQuestion
from groundgym.envs.questions.rooms.view import FRONT_SHOWS_DEG, View
from groundgym.envs.questions.rooms.wording import Topic, Words
from groundgym.envs.questions.wordings.rooms import CONTEXT
from groundgym.rewards.conventions import CONVENTIONS
from groundgym.rewards.points import encode_truth
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.primitives import Floats
from groundgym.scenes.rooms.layout import Platform, platform_under
from groundgym.scenes.rooms.space import Side

_REACH_M = {False: 0.25, True: 0.5}  # On furniture, and on the floor.
# fmt: off
_ANCHORS = {
    False: (
        "book", "row of books", "plate", "kettle", "teapot", "cooking pot", "toaster", "radio",
        "teddy bear", "small plant", "vase", "table lamp", "coffee machine", "laptop", "frying pan",
        "tray", "toolbox", "egg carton", "gift box", "bowl",
    ),
    True: (
        "chair", "office chair", "stool", "trash bin", "basket", "potted plant", "suitcase",
        "cardboard box", "ball", "cushion", "toolbox", "table lamp",
    ),
}
_FRONTED = {
    False: (
        "radio", "teddy bear", "laptop", "coffee machine", "toy airplane", "toy duck", "toy truck",
        "alarm clock",
    ),
    True: ("chair", "office chair", "laptop", "teddy bear", "toy airplane", "toy truck", "radio"),
}
# Low things that lie about, so that the place just beside an anchor is often taken.
_LITTER = {
    False: ("banana", "chocolate bar", "doughnut", "phone", "newspaper", "game controller"),
    True: ("book", "tray", "keyboard", "newspaper"),
}
# fmt: on
_PX_PER_M = {False: (145, 172), True: (92, 112)}
_FLOOR_SHARE = {"camera": 0.35, "world": 0.25, "object": 0.2}
_CROWD = 12
_LITTERED_SHARE = 0.6
_PLACES = 120
_TRIES = 5
_SAMPLES = 14
_MIN_MASK_SHARE = 0.008
_LEVEL_M = 0.005  # A rug counts as floor, and a table's edge does not count as its top.
_HEADROOM_M = 0.3
_NUM_EXAMPLES = 3


@dataclass(frozen=True, kw_only=True)
class ContextQuery(RoomQuery):
    convention: str = "unit"

    @property
    def reach_m(self) -> float:
        return _REACH_M[self.on_floor]

    def solve(self, sight: View) -> Solution | None:
        """The mask of the vacant space, if enough of it shows."""
        if not (anchor := sight.named(self.anchor)):
            return None
        heading_rad = self.heading_rad(sight, anchor)
        platform = platform_under(sight.room, anchor)
        if heading_rad is None or not platform or (platform.owner is None) != self.on_floor:
            return None
        side = Side(anchor.footprint, heading_rad, self.reach_m)
        inset_m = _vacant_inset_m(sight, platform, side)
        mask = inset_m > 0
        if np.count_nonzero(mask) < _MIN_MASK_SHARE * mask.size * _fill(sight):
            return None
        answer = encode_truth(mask, _examples(inset_m), convention=self.convention)
        return self._solution(answer, anchor, surface=platform.id, reach_m=side.reach_m)


class Context(RoomQuestion):
    name = "context"
    answer_type = "points"
    summary = "points in the vacant space on one side of a household object"
    wordings = CONTEXT
    options = MappingProxyType({**RoomQuestion.options, "convention": tuple(CONVENTIONS)})
    query_type = ContextQuery
    parts = MappingProxyType(
        {"anchor": Anchor(), "relation": OneOf(*SIDES), "wall": Wall(), "facing": Facing()}
    )

    def topic(self, dice: Random, frame: str) -> Topic:
        relation, on_floor = dice.choice(SIDES), dice.random() < _FLOOR_SHARE[frame]
        names = (_FRONTED if frame == "object" else _ANCHORS)[on_floor]
        return Topic(frame=frame, relation=relation, on_floor=on_floor, anchors=names)

    def arrange(self, dice: Random, words: Words, settings: Settings, holds: bool) -> Stage:
        is_easy = not settings.difficulty.max_height_m
        shot = Shot(
            px_per_m=dice.uniform(*_PX_PER_M[words.on_floor]) * (1.3 if is_easy else 1),
            tilt_deg=(42, 58) if words.names_a_wall else (40, 66),
            fov_y_deg=(52, 70) if words.on_floor else (42, 62),
            table=None if words.on_floor else "work table",
        )
        stage = Stage(dice, words, settings, shot)
        names = stage.extras(words.peers)[: 0 if is_easy else _CROWD - 1]
        names.insert(dice.randint(0, len(names)), words.anchor)
        claimed_m, sides = np.zeros((0, 2)), {}
        for name in names:
            if side := _stand_apart(stage, name, claimed_m):
                sides[name], claimed_m = side, np.concatenate([claimed_m, _fan_m(side)])
                if not is_easy and dice.random() < _LITTERED_SHARE:
                    _litter(stage, side)
            if name == words.anchor:
                _require_space(stage, needed(side))
        _require_space(stage, sides[words.anchor])  # Later things may have filled it.
        return stage


def _stand_apart(stage: Stage, name: str, claimed_m: Floats) -> Side | None:
    """Stand an anchor whose asked side shows, and takes in none of the points that are claimed."""
    item, words = stage.item(name), stage.words
    yaw_rad = (
        _draw_facing_rad(stage, name) if words.frame == "object" else stage.natural_yaw_rad(name)
    )
    own_rad = yaw_rad if words.frame == "object" else stage.viewer_rad
    side = Side(outline(item, yaw_rad), own_rad + words.turn_rad, _REACH_M[words.on_floor])
    places_m = stage.places_m(_PLACES)
    shows = stage.shows(places_m, max(item.size_m[:2]) / 2, item.size_m[2])
    places_m = places_m[shows & stage.shows(places_m + side.point(side.reach_m / 2), 0.05, 0)]
    x_m, y_m = (claimed_m[:, None, axis] - places_m[:, axis] for axis in (0, 1))
    for place_m in places_m[(side.inset_m(x_m, y_m) < 0).all(axis=0)][:_TRIES].tolist():
        if thing := stage.put(item, outline(item, yaw_rad, place_m)):
            return replace(side, anchor=thing.footprint)
    return None


def _draw_facing_rad(stage: Stage, name: str) -> float:
    """One of as many ways to face, a quarter turn apart, as leave its front in sight."""
    dice, limit_deg = stage.dice, FRONT_SHOWS_DEG[name]
    quarters = min(3, 2 * limit_deg // 90)
    turn_deg = 90 * (dice.randint(0, quarters) - quarters / 2)
    turn_deg += dice.uniform(-1, 1) * (limit_deg - 45 * quarters)
    return stage.gaze_rad + math.pi + math.radians(turn_deg)


def _fan_m(side: Side) -> Floats:
    """Points (n, 2) that reach to the ends of a side."""
    reach_m, half_m = side.reach_m, side.half_width_m
    rows = ((0, half_m), (0.7 * reach_m, half_m + 0.7 * reach_m), (reach_m, half_m))
    return np.array([side.point(out_m, n * to_m / 2) for out_m, to_m in rows for n in range(-2, 3)])


def _litter(stage: Stage, side: Side) -> None:
    """Drop something low about the middle of a side, if there is room."""
    dice, z_m = stage.dice, stage.platform.z_m
    item = stage.item(dice.choice(_LITTER[stage.words.on_floor]))
    place_m = side.point(
        dice.uniform(0.35, 0.55) * side.reach_m, dice.uniform(-0.2, 0.2) * side.reach_m
    )
    yaw_rad = side.heading_rad + (item.size_m[0] > item.size_m[1]) * QUARTER_RAD
    if thing := stage.layout.stand(
        item, stage.platform, *place_m, yaw_rad + dice.uniform(-0.5, 0.5)
    ):
        stage.boxes += filter(None, [stage.box(thing.footprint, z_m, thing.top_m)])


def _require_space(stage: Stage, side: Side) -> None:
    """Give up unless enough of a side looks set to show. Only the render can tell for sure."""
    z_m, bounds = stage.platform.z_m, side.strip(side.reach_m, widen_m=0.7 * side.reach_m)
    points_m = bounds.grid(_SAMPLES, z_m)
    x_m, y_m, _ = points_m.T
    u, v, depth_m = stage.rig.project(*stage.to_rig(x_m, y_m), z_m)
    vacant = (side.inset_m(x_m, y_m) > 0) & (stage.platform.area.distance_m(x_m, y_m) < 0)
    vacant &= stage.rig.shows(u, v)
    for box in stage.boxes:
        across, down = (
            (2 * w - box[n] - box[n + 2]) / (box[n + 2] - box[n]) for n, w in enumerate((u, v))
        )
        vacant &= np.hypot(across, down) > 1
    cell_m2 = 4 * bounds.half_x_m * bounds.half_y_m / (_SAMPLES - 1) ** 2
    px_per_m2 = stage.rig.focal_px**2 * (stage.eye_m[2] - z_m) / depth_m[vacant] ** 3
    if cell_m2 * px_per_m2.sum() < 1.15 * _MIN_MASK_SHARE * 320 * 240:
        raise NoRoomError


def _fill(view: View) -> float:
    """The share of the picture that its largest 4:3 part takes up."""
    width, height = view.camera.width, view.camera.height
    return min(3 * width / (4 * height), 4 * height / (3 * width))


def _vacant_inset_m(view: View, platform: Platform, side: Side) -> Floats:
    """For each pixel, how deep in the vacant space its surface lies. Not above 0 elsewhere."""
    bounds = side.strip(side.reach_m, widen_m=side.reach_m)
    corners_px, depth_m = view.camera.project(bounds.grid(2, platform.z_m))
    rows = columns = slice(None)
    if depth_m.min() > 0:
        (left, top), (right, bottom) = corners_px.min(0).clip(0), corners_px.max(0).clip(0)
        rows, columns = slice(int(top), int(bottom) + 1), slice(int(left), int(right) + 1)
    points_m = view.surface_points(rows, columns)
    bare = view.frame.instance[rows, columns] == platform.id
    bare &= np.abs(points_m[..., 2] - platform.z_m) < _LEVEL_M
    x_m, y_m, _ = points_m[bare].T
    inset_m = np.minimum(side.inset_m(x_m, y_m), -platform.area.distance_m(x_m, y_m))
    for thing in view.room.objects:
        level = platform.z_m - _LEVEL_M < thing.position_m[2] < platform.z_m + _HEADROOM_M
        if level and thing.footprint.overlaps(bounds):
            inset_m = np.minimum(inset_m, thing.footprint.distance_m(x_m, y_m))
    image = np.zeros(view.frame.depth.shape)
    image[rows, columns][bare] = inset_m
    return image


def _examples(inset_m: Floats) -> list[tuple[float, float]]:
    """Points well inside the mask, both on the ground and in the picture."""
    height, width = inset_m.shape
    rows, columns = np.nonzero(inset_m > 0)
    padded = np.pad(inset_m > 0, 2)
    # Something nearer may cover the deepest ground, right up to a pixel of it.
    around = np.sum([padded[rows + i, columns + j] for i in (0, 2, 4) for j in (0, 2, 4)], axis=0)
    order = np.lexsort((-inset_m[rows, columns], -around))
    best = np.sort(order[: max(_NUM_EXAMPLES, len(order) // 6)])
    chosen = best[np.linspace(0, len(best) - 1, _NUM_EXAMPLES).astype(int)]
    return [((columns[n] + 0.5) / width, (rows[n] + 0.5) / height) for n in chosen]
