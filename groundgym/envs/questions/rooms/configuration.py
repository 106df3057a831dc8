"""Whether one object is left of, right of, in front of, behind, above or below another."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from types import MappingProxyType

from groundgym.envs.questions.base import Settings
from groundgym.envs.questions.parts import Name, OneOf, Solution
from groundgym.envs.questions.rooms import ladders
from groundgym.envs.questions.rooms.framing import Shot, first_of, needed, outline, point_at
from groundgym.envs.questions.rooms.ladders import MIN_GAP_M
from groundgym.envs.questions.rooms.query import OPPOSITES, SIDES, Anchor, Facing, RoomQuery, Wall
from groundgym.envs.questions.rooms.stage import Stage
from groundgym.envs.questions.rooms.still import RoomQuestion
from groundgym.envs.questions.rooms.view import FRONT_SHOWS_DEG, View, picture_agrees
from groundgym.envs.questions.rooms.wording import Topic, Words
from groundgym.envs.questions.wordings.rooms import CONFIGURATION
from groundgym.scenes.rooms import RoomObject
from groundgym.scenes.rooms.footprint import Footprint
from groundgym.scenes.rooms.space import Side

# Things of a size, which can be shown together. The longer the ladder, the slimmer they must be.
# fmt: off
_SMALL = ("mug", "can", "alarm clock", "gift box", "bowl", "banana", "chocolate bar")
_MIDDLING = (
    "bottle", "book", "plate", "kettle", "teapot", "cooking pot", "toaster", "radio",
    "teddy bear", "small plant", "vase", "table lamp", "coffee machine", "row of books",
)
_SLIM = (
    "kettle", "teapot", "cooking pot", "small plant", "vase", "radio", "teddy bear", "row of books",
    "toaster", "table lamp", "coffee machine",
)
_ON_SHELVES = (
    "kettle", "teapot", "cooking pot", "small plant", "radio", "teddy bear", "row of books",
    "toaster", "toolbox",
)
_ON_THE_FLOOR = (
    "chair", "stool", "trash bin", "basket", "potted plant", "suitcase", "cardboard box", "ball",
    "cushion", "toolbox",
)
# For an object's frame, on furniture and on the floor.
_FRONTED = {
    False: (
        "radio", "teddy bear", "laptop", "coffee machine", "microwave", "toy airplane", "toy duck",
        "toy truck",
    ),
    True: ("chair", "office chair", "filing cabinet"),
}
_FRONTLESS = {
    False: (
        "book", "plate", "kettle", "teapot", "cooking pot", "toaster", "small plant", "vase",
        "table lamp", "frying pan",
    ),
    True: ("trash bin", "basket", "cardboard box", "cushion"),
}
# fmt: on
_PX_PER_M = {
    _SMALL: (250, 280),
    _MIDDLING: (148, 165),
    _SLIM: (122, 138),
    _ON_SHELVES: (112, 126),
    _ON_THE_FLOOR: (88, 100),
    _FRONTED[False]: (135, 160),
    _FRONTED[True]: (82, 96),
}
_EASY_ZOOM = 1.35
_FLOOR_SHARE = 0.35
_SMALL_SHARE = 0.25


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
        if max(gaps_m) < MIN_GAP_M[False]:
            return None
        holds = gaps_m[0] > 0
        truth = self.relation if holds else OPPOSITES[self.relation]
        centers_m = subject.center_m, anchor.center_m
        if self.frame == "camera" and not picture_agrees(sight.camera, truth, *centers_m):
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

    def topic(self, dice: Random, frame: str) -> Topic:
        relation = dice.choice(list(OPPOSITES) if frame == "world" else SIDES)
        is_flat = relation in SIDES and not _is_about_depth(frame, relation)
        has_room = is_flat and not _runs_in_depth(frame, relation)  # For things as tall as chairs.
        on_floor = has_room and dice.random() < _FLOOR_SHARE
        names: tuple[str, ...]
        if frame == "object":
            names = _FRONTED[on_floor]
        elif on_floor:
            names = _ON_THE_FLOOR
        elif is_flat and frame == "camera":
            names = _SMALL if dice.random() < _SMALL_SHARE else _MIDDLING
        else:
            names = _SLIM if relation in SIDES else _ON_SHELVES
        subjects = _FRONTLESS[on_floor] if frame == "object" else names
        return Topic(
            frame=frame, relation=relation, on_floor=on_floor, anchors=names, subjects=subjects
        )

    def arrange(self, dice: Random, words: Words, settings: Settings, holds: bool) -> Stage:
        is_easy, way = not settings.difficulty.max_height_m, 1 if holds else -1
        px_per_m = dice.uniform(*_PX_PER_M[words.peers]) * (_EASY_ZOOM if is_easy else 1)
        if words.relation not in SIDES:
            stage = Stage(dice, words, settings, _of_shelves(dice, px_per_m))
            ladders.climb(stage, partial(ladders.up_the_wall, stage), way, (6, 7))
        elif _is_about_depth(words.frame, words.relation) and not is_easy:
            stage = Stage(dice, words, settings, _of_stands(dice, px_per_m))
            ladders.climb(stage, partial(ladders.on_stands, stage), way, (5, 6))
        else:
            stage = Stage(dice, words, settings, _of_a_surface(dice, words, px_per_m))
            if words.frame == "object":
                (_face_one_way if is_easy else _face_off)(stage, way)
            else:
                rungs = (5 - words.on_floor, 7) if words.names_a_wall else (6, 8)
                ladders.climb(stage, partial(ladders.along_the_surface, stage), way, rungs)
        return stage


def _is_about_depth(frame: str, relation: str) -> bool:
    return frame == "camera" and relation in ("front", "behind")


def _runs_in_depth(frame: str, relation: str) -> bool:
    """Left in one frame and right in its rival is toward the camera, or away from it."""
    return frame != "camera" and relation in ("left", "right")


def _of_shelves(dice: Random, px_per_m: float) -> Shot:
    return Shot(
        px_per_m=px_per_m,
        tilt_deg=(0, 14),
        fov_y_deg=(34, 52),
        off_deg=(0, 25),
        aim_m=dice.uniform(1.05, 1.25),
        wall_m=(0.2, 0.2),
    )


def _of_stands(dice: Random, px_per_m: float) -> Shot:
    return Shot(
        px_per_m=px_per_m,
        tilt_deg=(11, 17),
        fov_y_deg=(22, 27),
        aim_m=dice.uniform(0.45, 0.65),
        wall_m=(1.7, 2.3),
    )


def _of_a_surface(dice: Random, words: Words, px_per_m: float) -> Shot:
    runs_in_depth = _runs_in_depth(words.frame, words.relation)
    tables = ["work table"]
    if words.peers == _SMALL:
        tables += ["dining table", "desk", "counter"]
    return Shot(
        px_per_m=px_per_m,
        tilt_deg=(48, 62) if runs_in_depth else (24, 56),
        fov_y_deg=(56, 70) if words.on_floor else (48, 62),
        off_deg=(50, 90) if runs_in_depth else (0, 25),
        table=None if words.on_floor else dice.choice(tables),
    )


def _face_one_way(stage: Stage, way: int) -> None:
    """The subject straight out from one side of the anchor, and no rivals."""
    words, item = stage.words, stage.item(stage.words.anchor)
    front_rad = stage.natural_yaw_rad(item.name)
    anchor = needed(stage.put(item, outline(item, front_rad, stage.anywhere_m())))
    heading_rad = front_rad + words.turn_rad + (way < 0) * math.pi
    item = stage.item(str(words.subject))
    shape = outline(item, stage.natural_yaw_rad(item.name, heading_rad))
    out_m = ladders.beyond(stage, [anchor], shape, heading_rad, 0.15)
    out_m -= anchor.footprint.end_m(heading_rad)
    place_m = Side(anchor.footprint, heading_rad, out_m).point(out_m)
    needed(stage.put(item, outline(item, shape.yaw_rad, place_m)))


def _face_off(stage: Stage, way: int) -> None:
    """Two anchors that face a quarter turn apart, between two subjects.

    Each subject is on the asked side of one anchor, and on the opposite side of the other.
    """
    dice, words = stage.dice, stage.words
    names, rival = _FRONTLESS[words.on_floor], stage.extras(words.peers)[0]
    front_rad = stage.draw_front_rad(words.anchor, rival)
    fronts_rad = [front_rad, front_rad + stage.rival_rad]
    headings_rad = [front_rad + words.turn_rad + turn for turn in (0, -stage.rival_rad)]
    for n, name in enumerate((words.anchor, rival)):
        # It may face away instead, which puts the same side where the other frame has it.
        if FRONT_SHOWS_DEG[name] == 180 and dice.random() < 0.5:
            fronts_rad[n] = front_rad + (1 - n) * stage.rival_rad + math.pi
    anchors = stage.retry(6, partial(_put_together, stage, (words.anchor, rival), fronts_rad))
    for name, side in ((str(words.subject), way), (stage.extras(names)[0], -way)):
        turned_rad = [heading_rad + (side < 0) * math.pi for heading_rad in headings_rad]
        needed(first_of(3, partial(_put_beyond, stage, name, anchors, turned_rad)))


def _put_together(stage: Stage, names: Sequence[str], yaws_rad: list[float]) -> list[RoomObject]:
    dice, items = stage.dice, [stage.item(name) for name in names]
    out_m = dice.uniform(0.5, 0.75) * sum(max(item.size_m[:2]) / 2 for item in items)
    x_m, y_m = (middle_m + dice.uniform(-1, 1) * out_m for middle_m in stage.aim_m)
    middle = Footprint(x_m, y_m, 0, 0, dice.uniform(0, math.tau))
    return [
        needed(stage.put(item, outline(item, yaw_rad, middle.to_world(side * out_m, 0))))
        for item, yaw_rad, side in zip(items, yaws_rad, (1, -1), strict=True)
    ]


def _put_beyond(
    stage: Stage, name: str, anchors: list[RoomObject], headings_rad: list[float]
) -> RoomObject | None:
    item = stage.item(name)
    shape = outline(item, stage.natural_yaw_rad(name, headings_rad[0]))
    place_m = [ladders.beyond(stage, anchors, shape, rad, 0.06) for rad in headings_rad]
    return stage.put(item, outline(item, shape.yaw_rad, point_at(headings_rad, place_m)))
