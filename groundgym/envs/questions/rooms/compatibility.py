"""Whether one object would fit in the space beside another.

Yes and no are staged alike: things are set across that side of the anchor, leaving a gap that is
wider or narrower than the object. Another side gets the other kind of gap.
"""

import math
from dataclasses import dataclass
from random import Random
from types import MappingProxyType

from groundgym.envs.questions.base import Settings
from groundgym.envs.questions.parts import Name, OneOf, Solution
from groundgym.envs.questions.rooms.query import SIDES, Anchor, Facing, RoomQuery, Wall
from groundgym.envs.questions.rooms.stage import Stage, vivid_item, work_surface
from groundgym.envs.questions.rooms.still import RoomQuestion, Shot
from groundgym.envs.questions.rooms.view import FRONT_SHOWS_DEG, View
from groundgym.envs.questions.rooms.wording import (
    Words,
    draw_words,
    width_m,
)
from groundgym.envs.questions.wordings.rooms import COMPATIBILITY
from groundgym.scenes.catalogue import Item, make_item
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.rooms import RoomObject
from groundgym.scenes.rooms.footprint import Footprint
from groundgym.scenes.rooms.layout import Furnishing, platform_under
from groundgym.scenes.rooms.space import ROOM_TO_SPARE, Side

# Only solid, upright shapes take part: nothing here can overhang or straddle its neighbour.
# fmt: off
_SUBJECTS = (
    "mug", "plate", "book", "cooking pot", "kettle", "toaster", "gift box", "tray", "laptop",
    "coffee machine", "radio", "row of books", "cardboard box", "basket", "trash bin", "suitcase",
)
_ANCHORS = (
    "mug", "plate", "book", "cooking pot", "toaster", "gift box", "laptop", "coffee machine",
    "radio", "alarm clock", "teddy bear", "microwave", "chair", "office chair", "stool",
    "trash bin", "cardboard box", "suitcase", "basket",
)
# fmt: on
# Each pair is for furniture tops, and for the floor.
_BLOCKERS = {
    False: ("book", "gift box", "row of books", "keyboard"),
    True: ("cardboard box", "basket", "suitcase"),
}
_SOLID = {*_SUBJECTS, *_BLOCKERS[False], *_BLOCKERS[True]}
_REACH_M = {False: 0.1, True: 0.2}
_TILT_DEG = {False: (40, 58), True: (40, 56)}
_GAPS = {True: (1.5, 2.1), False: (0.2, 0.6)}  # In widths of the object that is to fit.
# A table's edge or a wall is harder to judge a gap against than a thing set square to it.
_EDGE_GAP = 1.6
_MAX_HIDDEN = 0.4  # The share of that width which the gap's two ends may hide.
_MIN_OPEN_SHARE = 0.7
_BACK_OFF_M = (0.3, 0.9)  # From close up, perspective makes two sizes hard to compare.


@dataclass(frozen=True, kw_only=True)
class CompatibilityQuery(RoomQuery):
    def solve(self, sight: View) -> Solution | None:
        """Yes for a roomy place in plain view, no if what shows leaves nothing near one."""
        anchor, subject = sight.named(self.anchor), sight.named(self.subject)
        if not (anchor and subject and subject.name in _SUBJECTS):
            return None
        heading_rad = self.heading_rad(sight, anchor)
        platform = platform_under(sight.room, anchor)
        if heading_rad is None or not platform or (platform.owner is None) != self.on_floor:
            return None
        side, item = Side(anchor.footprint, heading_rad, _REACH_M[self.on_floor]), subject.item
        near = side.strip(side.reach_m + max(item.size_m), widen_m=max(item.size_m))
        others = [
            thing
            for thing in sight.room.objects
            if thing.id not in (anchor.id, subject.id, platform.id)
            if platform.z_m < thing.top_m and thing.position_m[2] < platform.z_m + item.size_m[2]
            if near.overlaps(thing.footprint)
        ]
        found = {"surface": platform.id, "reach_m": side.reach_m}
        for place in side.roomy_places(item):
            edge_m = (_EDGE_GAP - ROOM_TO_SPARE) * min(item.size_m[:2])
            if (
                platform.area.holds(place.grown(edge_m))
                and not any(place.overlaps(thing.footprint) for thing in others)
                and sight.open_share(place.grown(-0.01).grid(5, platform.z_m)) >= _MIN_OPEN_SHARE
            ):
                pose = [place.x_m, place.y_m, place.yaw_rad]
                return self._solution("yes", anchor, subject, **found, place=pose)
        blockers = [t.footprint for t in others if t.name in _SOLID and sight.shows(t)]
        if side.is_too_tight(item, platform.area, blockers):
            return self._solution("no", anchor, subject, **found)
        return None


class Compatibility(RoomQuestion):
    name = "compatibility"
    answer_type = "yesno"
    summary = "whether one household object would fit beside another"
    wordings = COMPATIBILITY
    query_type = CompatibilityQuery
    parts = MappingProxyType(
        {
            "subject": Name(),
            "anchor": Anchor(),
            "relation": OneOf(*SIDES),
            "wall": Wall(),
            "facing": Facing(),
        }
    )

    def words(self, dice: Random, frame: str) -> Words:
        relation = dice.choice(SIDES)
        while True:
            words = draw_words(dice, frame, relation, anchors=_ANCHORS, subjects=_SUBJECTS)
            if _can_be_shown(words):
                return words

    def arrange(self, layout: Furnishing, words: Words, settings: Settings, holds: bool) -> Shot:
        platform = work_surface(layout, words.on_floor)
        stage = Stage(layout, words, settings, platform, _TILT_DEG[words.on_floor])
        item = vivid_item(layout, str(words.subject))
        clear_m = _EDGE_GAP * width_m(item.name) if holds else 0.0
        anchor = stage.stand_anchor(words.relation, clear_m, askew_deg=3)
        side = _side(stage, anchor, words.relation)
        gap_m, blockers = _block(stage, side, item, fits=holds)
        if _hidden_m(stage, side, anchor, blockers) > _MAX_HIDDEN * width_m(item.name):
            raise NoRoomError
        if holds:
            space = _free_place(stage, side, item)
        elif side.is_too_tight(item, platform.area, [thing.footprint for thing in blockers]):
            space = side.strip(gap_m)
        else:
            raise NoRoomError
        # The same stretch is kept clear and in the picture, whichever the answer is.
        stretch = side.strip(_GAPS[True][0] * width_m(item.name))
        for area in (space, stretch):
            layout.reserve(area.grown(0.02), platform.z_m, platform.z_m + 0.1)
        other = stage.dice.choice([name for name in SIDES if name != words.relation])
        _block(stage, _side(stage, anchor, other), item, fits=not holds)
        subject = _stand_nearby(stage, anchor, item)

        framed = [area.grid(2, platform.z_m) for area in (space, stretch)]
        framed += [thing.corners_m() for thing in blockers]
        camera = stage.shoot([anchor, subject], framed, back_off_m=_BACK_OFF_M)
        for area in (space, *(thing.footprint for thing in blockers)):
            stage.keep_in_sight(area, platform.z_m, camera)
        return Shot(stage, camera, anchor)


def _can_be_shown(words: Words) -> bool:
    """Whether some camera that the frame allows can see into the gap, and judge its width."""
    subject_m, anchor = width_m(str(words.subject)), make_item(words.anchor)
    lowest_m = min(make_item(name).size_m[2] for name in _blockers(words))
    nearer_m = {"behind": anchor.size_m[2], "front": lowest_m}
    height_m = nearer_m.get(words.relation, min(anchor.size_m[2], lowest_m))
    # How nearly the best camera looks along the gap, from 0 (across it) to 1.
    if words.frame == "world":
        along = 0.35 if words.on_floor or words.relation not in nearer_m else 0.5
    elif words.relation not in nearer_m:
        along = 0.0
    elif words.frame == "camera":
        along = 1.0
    else:
        along = max(0.0, math.cos(math.radians(FRONT_SHOWS_DEG[words.anchor] - 25)))
    comparable = 0.7 < max(anchor.size_m) / subject_m < 3.2
    return comparable and 0.9 * along * height_m < _MAX_HIDDEN * subject_m


def _blockers(words: Words) -> list[str]:
    reserved = words.reserved
    return [name for name in _BLOCKERS[words.on_floor] if name not in reserved]


def _side(stage: Stage, anchor: RoomObject, relation: str) -> Side:
    heading_rad = stage.heading_rad(anchor.yaw_rad, relation)
    return Side(anchor.footprint, heading_rad, _REACH_M[stage.words.on_floor])


def _block(stage: Stage, side: Side, item: Item, *, fits: bool) -> tuple[float, list[RoomObject]]:
    """Set a row of things across a side, leaving a gap. Any that find no room are left out."""
    dice, subject_m = stage.dice, width_m(item.name)
    gap_m = dice.uniform(*_GAPS[fits]) * subject_m
    row: list[tuple[Item, Footprint]] = []
    length_m = 0.0
    while length_m < 2 * side.half_width_m + 0.2 * subject_m:
        blocker = vivid_item(stage.layout, dice.choice(_blockers(stage.words)))
        turn = dice.choice((0, math.pi) if blocker.size_m[0] < 0.15 else (0, math.pi / 2, math.pi))
        yaw_rad = side.heading_rad + turn + dice.uniform(-0.06, 0.06)
        shape = Footprint(0, 0, blocker.size_m[0] / 2, blocker.size_m[1] / 2, yaw_rad)
        row.append((blocker, shape))
        length_m += 2 * shape.reach_m(side.heading_rad + math.pi / 2) + 0.015
    placed, across_m = [], -length_m / 2
    for blocker, shape in row:
        half_m = shape.reach_m(side.heading_rad + math.pi / 2) + 0.0075
        place_m = side.point(gap_m + shape.reach_m(side.heading_rad), across_m + half_m)
        if thing := stage.layout.stand(blocker, stage.platform, *place_m, shape.yaw_rad):
            placed.append(thing)
        across_m += 2 * half_m
    return gap_m, placed


def _hidden_m(stage: Stage, side: Side, anchor: RoomObject, blockers: list[RoomObject]) -> float:
    """About how much of the gap lies out of sight, behind whichever end is nearer the camera."""
    away = math.cos(side.heading_rad - stage.gaze.heading_rad)
    nearer = [anchor] if away > 0 else blockers
    height_m = max((thing.item.size_m[2] for thing in nearer), default=0.0)
    return abs(away) * height_m / math.tan(stage.gaze.tilt_rad)


def _free_place(stage: Stage, side: Side, item: Item) -> Footprint:
    platform = stage.platform
    heights_m = (platform.z_m, platform.z_m + 1.1 * item.size_m[2])
    for place in side.roomy_places(item):
        inside = platform.area.holds(place.grown((_EDGE_GAP - ROOM_TO_SPARE) * width_m(item.name)))
        if inside and stage.layout.is_free(place, *heights_m, platform.id):
            return place
    raise NoRoomError


def _stand_nearby(stage: Stage, anchor: RoomObject, item: Item) -> RoomObject:
    """Stand the object close by, where its size can be compared with the gap."""
    dice = stage.dice
    touching_m = (max(anchor.item.size_m[:2]) + max(item.size_m[:2])) / 2
    for _ in range(8):
        around = anchor.footprint._replace(yaw_rad=dice.uniform(0, math.tau))
        place_m = around.to_world(touching_m * dice.uniform(1.2, 2.0), 0)
        yaw_rad = stage.natural_yaw_rad(item.name)
        if thing := stage.layout.stand(item, stage.platform, *place_m, yaw_rad):
            return thing
    raise NoRoomError
