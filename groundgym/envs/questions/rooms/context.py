"""Pointing at the vacant space on one side of an object."""

import math
from dataclasses import dataclass
from random import Random
from types import MappingProxyType

import numpy as np

from groundgym.envs.questions.base import Settings
from groundgym.envs.questions.parts import OneOf, Solution
from groundgym.envs.questions.rooms.query import SIDES, Anchor, Facing, RoomQuery, Wall
from groundgym.envs.questions.rooms.stage import Stage, work_surface
from groundgym.envs.questions.rooms.still import RoomQuestion, Shot
from groundgym.envs.questions.rooms.view import View
from groundgym.envs.questions.rooms.wording import Words, draw_words
from groundgym.envs.questions.wordings.rooms import CONTEXT
from groundgym.rewards.conventions import CONVENTIONS
from groundgym.rewards.points import encode_truth
from groundgym.scenes.catalogue import make_item
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.primitives import Floats
from groundgym.scenes.rooms.layout import Furnishing, Platform, platform_under
from groundgym.scenes.rooms.space import Side

_REACH_M = {False: 0.25, True: 0.5}  # On furniture, and on the floor.
# From farther off the mask is smaller and may lie anywhere, so no fixed point often hits it.
_BACK_OFF_M = {False: (0.45, 1.3), True: (1.0, 2.4)}
_MIN_DISTANCE = 3.7  # In sides of a square as large as the space.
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

    def words(self, dice: Random, frame: str) -> Words:
        relation = dice.choice(SIDES)
        while True:
            words = draw_words(dice, frame, relation, with_subject=False)
            _, width_m, height_m = make_item(words.anchor).size_m
            reach_m = _REACH_M[words.on_floor]
            hides_its_back = width_m > 0.4 * reach_m and height_m > 0.65 * reach_m
            # A microwave is known by its front, and is too deep to be seen past from there.
            seen_head_on = frame == "camera" or words.anchor == "microwave"
            if not (relation == "behind" and hides_its_back and seen_head_on):
                return words

    def arrange(self, layout: Furnishing, words: Words, settings: Settings, holds: bool) -> Shot:
        platform = work_surface(layout, words.on_floor)
        stage = Stage(layout, words, settings, platform, tilt_deg=(30, 56))
        anchor = stage.stand_anchor(words.relation, 0.6 * _REACH_M[words.on_floor], askew_deg=15)
        heading_rad = stage.heading_rad(anchor.yaw_rad, words.relation)
        side = Side(anchor.footprint, heading_rad, _REACH_M[words.on_floor])
        core = side.strip(0.6 * side.reach_m)
        heights_m = (platform.z_m, platform.z_m + _HEADROOM_M)
        if not (platform.area.holds(core) and layout.is_free(core, *heights_m, platform.id)):
            raise NoRoomError
        layout.reserve(side.strip(0.3 * side.reach_m), *heights_m)
        framed_m = side.strip(0.8 * side.reach_m).grid(2, platform.z_m)
        camera = stage.shoot([anchor], [framed_m], back_off_m=_BACK_OFF_M[words.on_floor])
        middle_m = (core.x_m, core.y_m, platform.z_m)
        if math.dist(camera.position_m, middle_m) < _MIN_DISTANCE * math.sqrt(side.area_m2):
            raise NoRoomError
        return Shot(stage, camera, anchor)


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
