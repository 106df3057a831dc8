"""Whether one object would fit in the space beside another.

The answer would be the other one for another subject that stands by, for the next side of the
anchor, and for the same side of a second anchor.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from types import MappingProxyType

from groundgym.envs.questions.base import Settings
from groundgym.envs.questions.parts import Name, OneOf, Solution
from groundgym.envs.questions.rooms.gaps import BLOCKERS, GRADES, REACH_M, Gaps, beside_edges
from groundgym.envs.questions.rooms.query import SIDES, Anchor, Facing, RoomQuery, Wall
from groundgym.envs.questions.rooms.stage import (
    QUARTER_RAD,
    Shot,
    Stage,
    first_of,
    needed,
    outline,
)
from groundgym.envs.questions.rooms.still import RoomQuestion
from groundgym.envs.questions.rooms.view import View
from groundgym.envs.questions.rooms.wording import Words, draw_words, fronted
from groundgym.envs.questions.wordings.rooms import COMPATIBILITY
from groundgym.scenes.catalogue import Item
from groundgym.scenes.rooms import RoomObject
from groundgym.scenes.rooms.layout import lookalikes, platform_under
from groundgym.scenes.rooms.space import Side

# Narrow, middling and wide. None can overhang or straddle its neighbour.
_SUBJECTS = (
    ("bottle", "chocolate bar", "alarm clock"),
    ("book", "toaster", "kettle", "gift box", "row of books"),
    ("microwave", "cardboard box", "cushion"),
)
_FLAT = ("book", "plate", "tray", "laptop", "bowl")  # The camera sees past these.
_ANCHORS = (*_FLAT, "cooking pot", "toaster", "gift box", "coffee machine", "radio", "teddy bear")
_SOLID = {
    *_ANCHORS,
    *BLOCKERS[False],
    *BLOCKERS[True],
    *(name for s in _SUBJECTS for name in s),
} - {
    "bowl",
    "teddy bear",
}
_FLOOR_SHARE = 0.25
_MIN_OPEN_SHARE = 0.7


@dataclass(frozen=True, kw_only=True)
class CompatibilityQuery(RoomQuery):
    def solve(self, sight: View) -> Solution | None:
        """Yes for a roomy place in plain view, no if what shows leaves nothing near one."""
        anchor, subject = sight.named(self.anchor), sight.named(self.subject)
        if not (anchor and subject and subject.name in _SOLID):
            return None
        heading_rad = self.heading_rad(sight, anchor)
        platform = platform_under(sight.room, anchor)
        if heading_rad is None or not platform or (platform.owner is None) != self.on_floor:
            return None
        side, item = Side(anchor.footprint, heading_rad, REACH_M[self.on_floor]), subject.item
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
            if (
                platform.area.holds(beside_edges(place, item))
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
        relation, on_floor = dice.choice(SIDES), dice.random() < _FLOOR_SHARE
        anchors, subjects = _anchors(frame, relation), dice.choice(_SUBJECTS)
        return draw_words(
            dice, frame, relation, on_floor=on_floor, anchors=anchors, subjects=subjects
        )

    def arrange(self, dice: Random, words: Words, settings: Settings, holds: bool) -> Stage:
        is_easy = not settings.difficulty.max_height_m
        shot = Shot(
            px_per_m=dice.uniform(*(200, 240) if is_easy else (165, 195)),
            tilt_deg=(46, 60) if words.names_a_wall else (48, 70),
            fov_y_deg=(40, 60),
            off_deg=(0, 30),
            table=None if words.on_floor else "work table",
        )
        stage, subject = Stage(dice, words, settings, shot), str(words.subject)
        if is_easy:
            gaps = Gaps(stage, [stage.item(subject)])
            anchor, _ = _hem_in(gaps, words.anchor, [int(holds)])
            needed(_stand_by(stage, gaps.subjects[0], anchor))
            return stage
        names = [subject if subject in group else _cast(stage, group) for group in _SUBJECTS]
        gaps, rank = Gaps(stage, [stage.item(name) for name in names]), names.index(subject)
        grades = [rank + holds, rank + (not holds)]
        other = _cast(stage, _anchors(words.frame, words.relation))
        rings = [
            stage.retry(6, partial(_hem_in, gaps, *ring))
            for ring in ((words.anchor, grades), (other, grades[1:]))
        ]
        for item in gaps.subjects[::-1]:
            needed(_stand_by(stage, item, rings[0][0]))
        for (anchor, heading_rad), done in zip(rings, (grades, grades[1:]), strict=True):
            rest = [grade for grade in dice.sample(GRADES, len(GRADES)) if grade not in done]
            for turns, grade in enumerate(rest, len(done)):
                gaps.close(
                    gaps.side(anchor.footprint, heading_rad + turns * stage.rival_rad), grade, 0
                )
        return stage


def _anchors(frame: str, relation: str) -> list[str]:
    """Those that leave this side open to the camera, and its rival too."""
    if frame == "object":
        return fronted(_ANCHORS) if relation == "front" else ["laptop", "teddy bear"]
    is_open = relation == "front" or (frame == "camera" and relation != "behind")
    return list(_ANCHORS if is_open else _FLAT)


def _cast(stage: Stage, names: Sequence[str]) -> str:
    name = needed(next(iter(stage.extras(names)), None))
    stage.layout.without = {*stage.layout.without, *lookalikes(name)}
    return name


def _hem_in(gaps: Gaps, name: str, grades: list[int]) -> tuple[RoomObject, float]:
    """Stand an anchor with gaps on the asked side and on its rival. Also that side's heading."""
    stage, item = gaps.stage, gaps.stage.item(name)
    anchor, sides = needed(first_of(20, partial(_stand_anchor, gaps, item, grades)))
    for side, grade in zip(sides, grades, strict=True):
        gaps.keep_open(side, grade)
    for side, grade, away in zip(sides, grades, (-1, 1), strict=False):
        gaps.shut(side, grade, away * round(stage.rival_rad / QUARTER_RAD))
    return anchor, sides[0].heading_rad


def _stand_anchor(
    gaps: Gaps, item: Item, grades: list[int]
) -> tuple[RoomObject, list[Side]] | None:
    stage = gaps.stage
    if stage.words.frame == "object":
        own_rad = yaw_rad = stage.draw_front_rad(item.name)
    else:
        own_rad, yaw_rad = stage.viewer_rad, stage.natural_yaw_rad(item.name, stage.viewer_rad)
    area, heading_rad = outline(item, yaw_rad, stage.anywhere_m()), own_rad + stage.words.turn_rad
    sides = [gaps.side(area, heading_rad + n * stage.rival_rad) for n in range(len(grades))]
    if not all(gaps.can_be_seen(item, *pair) for pair in zip(sides, grades, strict=True)):
        return None
    anchor = stage.put(item, area)
    return (anchor, sides) if anchor else None


def _stand_by(stage: Stage, item: Item, anchor: RoomObject) -> RoomObject | None:
    """Stand a subject square to the gaps, so that its width can be compared with them."""

    def attempt() -> RoomObject | None:
        yaw_rad = stage.natural_yaw_rad(item.name, anchor.yaw_rad)
        return stage.put(item, outline(item, yaw_rad, stage.anywhere_m()))

    return first_of(30, attempt)
