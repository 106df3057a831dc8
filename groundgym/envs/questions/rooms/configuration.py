"""Whether one object is left of, right of, in front of, behind, above or below another."""

import math
from dataclasses import dataclass, replace
from random import Random
from types import MappingProxyType

from groundgym.envs.questions.base import Settings
from groundgym.envs.questions.parts import Name, OneOf, Solution
from groundgym.envs.questions.rooms.query import OPPOSITES, SIDES, Anchor, Facing, RoomQuery, Wall
from groundgym.envs.questions.rooms.stage import Stage, stand_named, vivid_item, work_surface
from groundgym.envs.questions.rooms.still import RoomQuestion, Shot
from groundgym.envs.questions.rooms.view import View
from groundgym.envs.questions.rooms.wording import Words, draw_words
from groundgym.envs.questions.wordings.rooms import CONFIGURATION
from groundgym.scenes.camera import Camera
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.relations import SIDEWAYS_MARGIN_PX, relation_holds, resolution_scale
from groundgym.scenes.rooms import RoomObject
from groundgym.scenes.rooms.layout import Furnishing, Platform

# fmt: off
_FIT_ON_A_SHELF = (
    "mug", "bottle", "can", "kettle", "teapot", "cooking pot", "bowl", "small plant",
    "vase", "radio", "alarm clock", "teddy bear", "gift box", "row of books", "toaster",
)
# fmt: on
_MIN_GAP_M = {False: 0.03, True: 0.1}  # On furniture, and on the floor.
_MAX_OFF_AXIS_RAD = math.radians(55)


@dataclass(frozen=True, kw_only=True)
class ConfigurationQuery(RoomQuery):
    def solve(self, sight: View) -> Solution | None:
        """Yes or no only where the two objects' ranges along the direction are apart."""
        anchor, subject = sight.named(self.anchor), sight.named(self.subject)
        if not (anchor and subject):
            return None
        if self.relation not in SIDES:
            gaps_m = [subject.position_m[2] - anchor.top_m, anchor.position_m[2] - subject.top_m]
            gaps_m = gaps_m if self.relation == "above" else gaps_m[::-1]
        elif (heading_rad := self.heading_rad(sight, anchor)) is None:
            return None
        else:
            gaps_m = [
                anchor.footprint.gap_m(subject.footprint, heading_rad + turn_rad)
                for turn_rad in (0, math.pi)
            ]
        if max(gaps_m) < _MIN_GAP_M[False]:
            return None
        holds = gaps_m[0] > 0
        truth = self.relation if holds else OPPOSITES[self.relation]
        if self.frame == "camera" and not _picture_agrees(sight.camera, truth, subject, anchor):
            return None
        return self._solution("yes" if holds else "no", anchor, subject)


class Configuration(RoomQuestion):
    name = "configuration"
    answer_type = "yesno"
    summary = "whether one household object is on a given side of another"
    wordings = CONFIGURATION
    query_type = ConfigurationQuery
    parts = MappingProxyType(
        {
            "subject": Name(),
            "anchor": Anchor(),
            "relation": OneOf(*OPPOSITES),
            "wall": Wall(),
            "facing": Facing(),
        }
    )

    def words(self, dice: Random, frame: str) -> Words:
        relation = dice.choice(list(OPPOSITES) if frame == "world" else SIDES)
        names = None if relation in SIDES else _FIT_ON_A_SHELF
        return draw_words(dice, frame, relation, anchors=names, subjects=names)

    def arrange(self, layout: Furnishing, words: Words, settings: Settings, holds: bool) -> Shot:
        truth = words.relation if holds else OPPOSITES[words.relation]
        place = _side_by_side if truth in SIDES else _one_over_the_other
        stage, anchor, subject = place(layout, words, settings, truth)
        camera = stage.shoot([anchor, subject])
        if words.frame == "camera" and not _picture_agrees(camera, truth, subject, anchor):
            raise NoRoomError
        return Shot(stage, camera, anchor)


def _side_by_side(
    layout: Furnishing, words: Words, settings: Settings, truth: str
) -> tuple[Stage, RoomObject, RoomObject]:
    dice, platform = layout.dice, work_surface(layout, words.on_floor)
    stage = Stage(layout, words, settings, platform, tilt_deg=(22, 40))
    item = vivid_item(layout, str(words.subject))
    anchor = stage.stand_anchor(truth, clear_m=max(item.size_m[:2]))
    heading = stage.heading_rad(anchor.yaw_rad, truth)
    min_gap_m = _MIN_GAP_M[words.on_floor] * stage.margin
    distance_m = anchor.footprint.reach_m(heading) + max(item.size_m[:2]) / 2
    distance_m += min_gap_m + dice.uniform(0, 0.8 if words.on_floor else 0.3)
    bearing = heading + dice.uniform(-1, 1) * _MAX_OFF_AXIS_RAD
    place_m = anchor.footprint._replace(yaw_rad=bearing).to_world(distance_m, 0)
    subject = stand_named(layout, item, platform, place_m, stage.natural_yaw_rad(item.name))
    if anchor.footprint.gap_m(subject.footprint, heading) < min_gap_m:
        raise NoRoomError
    return stage, anchor, subject


def _one_over_the_other(
    layout: Furnishing, words: Words, settings: Settings, truth: str
) -> tuple[Stage, RoomObject, RoomObject]:
    dice = layout.dice
    pairs = [
        (lower, upper)
        for upper in layout.platforms
        if upper.name in ("bookshelf", "wall shelf")
        for lower in layout.platforms
        if 0.3 < upper.z_m - lower.z_m < 0.85 and lower.z_m > 0.3
        if lower.name != "sofa" and lower.area.overlaps(upper.area)
    ]
    if not pairs:
        raise NoRoomError
    lower, upper = dice.choice(pairs)
    stage = Stage(layout, words, settings, upper, tilt_deg=(5, 20))
    across_m = dice.uniform(-0.25, 0.25)

    def stand(name: str, platform: Platform) -> RoomObject:
        level = replace(platform, headroom_m=min(platform.headroom_m, upper.z_m - lower.z_m - 0.03))
        out_m = dice.uniform(0, platform.area.half_x_m - 0.12)
        place_m = platform.area.to_world(out_m, across_m + dice.uniform(-0.1, 0.1))
        yaw_rad = stage.natural_yaw_rad(name)
        return stand_named(layout, vivid_item(layout, name), level, place_m, yaw_rad)

    subject_on, anchor_on = (upper, lower) if truth == "above" else (lower, upper)
    return stage, stand(words.anchor, anchor_on), stand(str(words.subject), subject_on)


def _picture_agrees(camera: Camera, truth: str, subject: RoomObject, anchor: RoomObject) -> bool:
    """Whether the picture's own left, or distance from the lens, reads as the floor plan does."""
    pose = camera.cam_to_world
    subject_m, anchor_m = (
        tuple(((thing.center_m - pose[:3, 3]) @ pose[:3, :3]).tolist())
        for thing in (subject, anchor)
    )
    margin_px = SIDEWAYS_MARGIN_PX * resolution_scale(camera.width, camera.height)
    return bool(
        relation_holds(
            truth, subject_m, anchor_m, focal_px=camera.focal_px, margin_px=margin_px, margin_m=0.05
        )
    )
