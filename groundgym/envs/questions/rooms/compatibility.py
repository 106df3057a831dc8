"""Whether one object would fit in the space beside another.

The answer would be the other one for another subject that stands by, for the next side of the
anchor, and for the same side of a second anchor.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from types import MappingProxyType

from groundgym.envs.questions.base import Settings
from groundgym.envs.questions.parts import Name, OneOf, Solution
from groundgym.envs.questions.rooms.framing import Shot, needed, outline
from groundgym.envs.questions.rooms.gaps import BLOCKERS, REACH_M, Gaps, beside_edges
from groundgym.envs.questions.rooms.packing import Cluster, pack
from groundgym.envs.questions.rooms.query import SIDES, Anchor, Facing, RoomQuery, Wall
from groundgym.envs.questions.rooms.stage import Stage
from groundgym.envs.questions.rooms.still import RoomQuestion
from groundgym.envs.questions.rooms.view import View
from groundgym.envs.questions.rooms.wording import Topic, Words
from groundgym.envs.questions.wordings.rooms import COMPATIBILITY
from groundgym.scenes.catalogue import Item
from groundgym.scenes.rooms.footprint import Footprint
from groundgym.scenes.rooms.layout import lookalikes, platform_under
from groundgym.scenes.rooms.space import Side

# Narrow, middling and wide. None can overhang or straddle its neighbour.
_SUBJECTS = (
    ("bottle", "chocolate bar", "alarm clock"),
    ("book", "toaster", "kettle", "gift box", "row of books"),
    ("chessboard", "cardboard box", "cushion"),
)
_FLAT = ("book", "plate", "bowl", "egg carton")  # The camera sees past these.
_TOYS = ("toy duck", "toy truck")  # Even from behind, these show which way they face.
# From facing the camera, to halfway between an anchor's front and its rival's.
_FACINGS_DEG = {"front": (-30, 30), "left": (-60, -35), "right": (35, 60), "behind": (150, 210)}
_SOLID = {*BLOCKERS, *(name for group in _SUBJECTS for name in group)}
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
        blockers = [t.footprint for t in others if t.item.name in _SOLID and sight.shows(t)]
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

    def topic(self, dice: Random, frame: str) -> Topic:
        relation = dice.choice(SIDES)
        on_floor = frame != "object" and dice.random() < _FLOOR_SHARE
        anchors, subjects = _anchors(frame, relation), dice.choice(_SUBJECTS)
        return Topic(
            frame=frame, relation=relation, on_floor=on_floor, anchors=anchors, subjects=subjects
        )

    def arrange(self, dice: Random, words: Words, settings: Settings, holds: bool) -> Stage:
        is_easy = not settings.difficulty.max_height_m
        px_per_m = (145, 160) if words.names_a_wall else (155, 180)
        shot = Shot(
            px_per_m=dice.uniform(*px_per_m) * (1.35 if is_easy else 1),
            tilt_deg=(52, 64) if words.names_a_wall else (54, 70),
            fov_y_deg=(32, 44),  # From close up, two sizes are hard to compare.
            off_deg=(0, 20),
            table=None if words.on_floor else "work table",
        )
        stage, subject = Stage(dice, words, settings, shot), str(words.subject)
        groups = [group for group in _SUBJECTS if subject in group or not is_easy]
        names = [subject if subject in group else _cast(stage, group) for group in groups]
        gaps, rank = Gaps(stage, [stage.item(name) for name in names]), names.index(subject)
        own_rad = _draw_own_rad(stage)
        if is_easy:
            anchor, area = _anchor(stage, words.anchor, own_rad)
            clusters = [gaps.single(anchor, area, own_rad + words.turn_rad, holds)]
        else:
            other = _cast(stage, words.peers)
            # The second may face as the first would in the rival frame.
            is_turned = words.frame == "object" and dice.random() < 0.5
            turns_rad = stage.rival_rad, -stage.rival_rad if is_turned else stage.rival_rad
            other_rad = own_rad + is_turned * stage.rival_rad
            clusters = [
                _ring(gaps, words.anchor, own_rad, turns_rad[0], rank, holds),
                _ring(gaps, other, other_rad, turns_rad[1], rank, not holds),
            ]
        # Square to the gaps, so that their widths can be compared.
        for item in gaps.subjects[::-1]:
            yaw_rad = stage.natural_yaw_rad(item.name, own_rad)
            clusters.append(Cluster.of(item, outline(item, yaw_rad)))
        pack(stage, clusters)
        return stage


def _cast(stage: Stage, names: Sequence[str]) -> str:
    name = needed(next(iter(stage.extras(names)), None))
    stage.layout.without = {*stage.layout.without, *lookalikes(name)}
    return name


def _anchors(frame: str, relation: str) -> Sequence[str]:
    if frame != "object":
        return _FLAT
    return _TOYS if relation == "behind" else (*_TOYS, "laptop", "teddy bear")


def _draw_own_rad(stage: Stage) -> float:
    """The frame's heading. An anchor turns neither the asked side nor its rival far away."""
    if stage.words.frame != "object":
        return stage.viewer_rad
    middle_rad = math.radians(stage.dice.uniform(*_FACINGS_DEG[stage.words.relation]))
    return stage.gaze_rad + math.pi + middle_rad - stage.rival_rad / 2


def _anchor(stage: Stage, name: str, own_rad: float) -> tuple[Item, Footprint]:
    item, is_own = stage.item(name), stage.words.frame == "object"
    return item, outline(item, own_rad if is_own else stage.natural_yaw_rad(name, own_rad))


def _ring(
    gaps: Gaps, name: str, own_rad: float, rival_rad: float, rank: int, fits: bool
) -> Cluster:
    """A ring in which a subject fits either on the asked side, or else a turn from it."""
    turn_rad = -rival_rad if fits else rival_rad
    first_rad = own_rad + gaps.stage.words.turn_rad - (rank + fits) * turn_rad
    return gaps.ring(*_anchor(gaps.stage, name, own_rad), first_rad, turn_rad, (rank, rank + 1))
