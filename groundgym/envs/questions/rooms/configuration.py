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
from groundgym.envs.questions.rooms.ladders import MIN_GAP_M
from groundgym.envs.questions.rooms.query import OPPOSITES, SIDES, Anchor, Facing, RoomQuery, Wall
from groundgym.envs.questions.rooms.stage import Shot, Stage, first_of, needed, outline, point_at
from groundgym.envs.questions.rooms.still import RoomQuestion
from groundgym.envs.questions.rooms.view import FRONT_SHOWS_DEG, View, picture_agrees
from groundgym.envs.questions.rooms.wording import (
    THINGS,
    Words,
    draw_words,
    fronted,
    span_m,
    spanning,
)
from groundgym.envs.questions.wordings.rooms import CONFIGURATION
from groundgym.scenes.rooms import RoomObject
from groundgym.scenes.rooms.footprint import Footprint

# fmt: off
_ON_SHELVES = (
    "bottle", "kettle", "teapot", "cooking pot", "small plant", "vase", "radio", "teddy bear",
    "row of books", "toaster",
)
_ON_STANDS = (
    "kettle", "teapot", "cooking pot", "small plant", "vase", "radio", "toaster", "laptop",
    "coffee machine", "table lamp", "row of books", "ball", "trash bin",
)
# fmt: on
# Things of a size can be shown together. On furniture, and on the floor.
_SPANS_M = {False: ((0.115, 0.21), (0.155, 0.28), (0.2, 0.37)), True: ((0.25, 0.5), (0.29, 0.9))}
# For an object's frame: things that leave room for two anchors between two subjects.
_FACING_OFF = {
    False: spanning(THINGS[False], 0.155, 0.37),
    True: [
        "chair",
        "office chair",
        "teddy bear",
        "laptop",
        "ball",
        "basket",
        "trash bin",
        "cushion",
    ],
}
_FLOOR_SHARE = {"camera": 0.3, "world": 0.35, "object": 0.35}
_SMALLEST_PX = {False: (31, 37), True: (42, 54)}  # A pair's smaller one, by whether it is easy.
_LARGE_M = 0.38  # For anything larger, the camera would have to leave the room.
_TABLES = ("work table", "dining table", "desk", "counter", "coffee table")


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

    def words(self, dice: Random, frame: str) -> Words:
        relation = dice.choice(list(OPPOSITES) if frame == "world" else SIDES)
        on_floor = dice.random() < _FLOOR_SHARE[frame]
        if relation not in SIDES:
            on_floor, names = False, list(_ON_SHELVES)
        elif _is_about_depth(frame, relation):
            on_floor, names = False, list(_ON_STANDS)
        elif frame == "object":
            names = _FACING_OFF[on_floor]
        else:
            names = spanning(THINGS[on_floor], *dice.choice(_SPANS_M[on_floor]))
        return draw_words(dice, frame, relation, on_floor=on_floor, anchors=names, subjects=names)

    def arrange(self, dice: Random, words: Words, settings: Settings, holds: bool) -> Stage:
        is_easy, way = not settings.difficulty.max_height_m, 1 if holds else -1
        smallest_m = min(span_m(words.anchor), span_m(str(words.subject)))
        px_per_m = dice.uniform(*_SMALLEST_PX[is_easy]) / min(smallest_m, _LARGE_M)
        if words.relation not in SIDES:
            stage = Stage(dice, words, settings, _of_shelves(dice, px_per_m, is_easy))
            ladders.climb(stage, partial(ladders.up_the_wall, stage), way, _ON_SHELVES, 6)
        elif _is_about_depth(words.frame, words.relation) and not is_easy:
            stage = Stage(dice, words, settings, _of_stands(dice))
            ladders.climb(stage, partial(ladders.on_stands, stage), way, _ON_STANDS, 5)
        elif words.frame == "object":
            stage = Stage(dice, words, settings, _of_a_surface(dice, words, px_per_m))
            _face_off(stage, way)
        else:
            stage = Stage(dice, words, settings, _of_a_surface(dice, words, px_per_m))
            extras = spanning(THINGS[words.on_floor], 0.8 * smallest_m, 2.4 * smallest_m)
            min_rungs = 4 if words.names_a_wall else 6 - words.on_floor
            ladders.climb(stage, partial(ladders.along_the_surface, stage), way, extras, min_rungs)
        return stage


def _is_about_depth(frame: str, relation: str) -> bool:
    return frame == "camera" and relation in ("front", "behind")


def _of_shelves(dice: Random, px_per_m: float, is_easy: bool) -> Shot:
    return Shot(
        px_per_m=px_per_m if is_easy else dice.uniform(112, 126),
        tilt_deg=(0, 14),
        fov_y_deg=(34, 52),
        off_deg=(0, 25),
        aim_m=dice.uniform(1.0, 1.25),
        wall_m=(0.2, 0.2),
    )


def _of_stands(dice: Random) -> Shot:
    return Shot(
        px_per_m=dice.uniform(120, 132),
        tilt_deg=(8, 16),
        fov_y_deg=(24, 29),
        aim_m=dice.uniform(0.5, 0.6),
        wall_m=(1.3, 2.1),
    )


def _of_a_surface(dice: Random, words: Words, px_per_m: float) -> Shot:
    runs_in_depth = words.frame != "camera" and words.relation in ("left", "right")
    tables = _TABLES if words.frame == "camera" else _TABLES[:1]
    return Shot(
        px_per_m=px_per_m,
        tilt_deg=(40, 56) if runs_in_depth else (24, 56),
        fov_y_deg=(50, 68) if words.on_floor else (40, 62),
        off_deg=(50, 90) if runs_in_depth else (0, 35),
        table=None if words.on_floor else dice.choice(tables),
    )


def _face_off(stage: Stage, way: int) -> None:
    """Two anchors that face a quarter turn apart, between two subjects.

    Each subject is on the asked side of one anchor, and on the opposite side of the other.
    """
    dice, words = stage.dice, stage.words
    names = _FACING_OFF[words.on_floor]
    rival = stage.extras(fronted(names))[0]
    front_rad = stage.draw_front_rad(words.anchor, rival)
    fronts_rad = [front_rad, front_rad + stage.rival_rad]
    headings_rad = [front_rad + words.turn_rad + turn for turn in (0, -stage.rival_rad)]
    for n, name in enumerate((words.anchor, rival)):
        # A chair may face away instead, which puts the same side where the other frame has it.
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
