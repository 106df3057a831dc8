"""Which way a thing faces, among others that each face another way."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from groundgym.envs.questions.base import LETTERS, Settings
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Name, Solution
from groundgym.envs.questions.rooms.framing import QUARTER_RAD, Shot, first_of, needed, outline
from groundgym.envs.questions.rooms.scripted import Script, ScriptedQuestion, Staged
from groundgym.envs.questions.rooms.stage import Stage
from groundgym.envs.questions.rooms.still import furnished
from groundgym.envs.questions.rooms.view import View, turn_from_camera_rad
from groundgym.envs.questions.rooms.wording import Words
from groundgym.envs.questions.tabletop.words import Description
from groundgym.envs.questions.wordings.facing import FACING
from groundgym.scenes.camera import Camera
from groundgym.scenes.catalogue import ITEM_COLORS, make_item
from groundgym.scenes.rooms import RoomObject
from groundgym.scenes.rooms.layout import lookalikes

if TYPE_CHECKING:
    from groundgym.envs.questions.solutions.narrator import Narrator
    from groundgym.renderers import Render

WAYS = ("toward the camera", "right", "away from the camera", "left")  # Anticlockwise.
# Things that are known from every side, each with what marks its front.
_SEATS = dict.fromkeys(("chair", "office chair", "armchair"), "open side")
_ON_TABLES = {
    "laptop": "screen",
    "teddy bear": "face",
    "toy airplane": "nose",
    "toy duck": "beak",
    "toy truck": "cab",
}
_FRONTS = _SEATS | _ON_TABLES
_SEAT_COLORS = ("red", "blue", "green", "yellow")
_SEAT_SHARE = 0.45
# From a way, both as the line of sight has it and as the camera's axis does.
_MAX_ASKEW_DEG = 30
_MIN_SPAN_PX = 56  # Of a thing's longest side, at 320x240.
_EASY_ZOOM = 1.3
_TRIES = 25


class Fronts(View):
    """A view in which seats are told apart by their colours."""

    def names(self) -> list[Any]:
        fronted = (thing for thing in self.room.objects if thing.name in _FRONTS)
        return [name for t in fronted if self.group(name := _name(t.name, t.color))]

    def group(self, name: Any) -> list[RoomObject] | None:
        alike = (thing for thing in self.room.objects if thing.name in lookalikes(name["shape"]))
        found = [thing for thing in alike if thing.color == name.get("color", thing.color)]
        return found if len(found) == 1 and self.shows(found[0]) else None


@dataclass(frozen=True)
class FacingQuery:
    subject: Description
    options: Sequence[str]

    def solve(self, sight: Fronts) -> Solution | None:
        """The way, unless the thing is turned between two."""
        if not (things := sight.group(self.subject)):
            return None
        turn_rad = turn_from_camera_rad(things[0], sight.camera)
        way = round(turn_rad / QUARTER_RAD) % len(WAYS)
        for rad in (turn_rad, things[0].yaw_rad - sight.heading_rad - math.pi):
            if abs(math.remainder(math.degrees(rad) - 90 * way, 360)) > _MAX_ASKEW_DEG:
                return None
        return Solution(LETTERS[self.options.index(WAYS[way])], things)


class Facing(ScriptedQuestion):
    name = "facing"
    answer_type = "choice"
    summary = "which way a household object faces"
    wordings = FACING
    parts = MappingProxyType({"subject": Name()})

    def sight(self, scene: Any, cameras: Sequence[Camera], views: "Render") -> Fronts:
        return Fronts(scene, cameras[0], views[0])

    def script(self, dice: Random, level: Difficulty) -> Script:
        count = len(WAYS) if level.max_height_m else 2
        ways, options = dice.sample(range(len(WAYS)), count), dice.sample(WAYS, len(WAYS))
        if dice.random() < _SEAT_SHARE:
            cast = [_seat(dice, color) for color in dice.sample(_SEAT_COLORS, count)]
        else:
            cast = [{"shape": name} for name in dice.sample(list(_ON_TABLES), count)]
        return Script(
            query=FacingQuery(cast[0], options),
            answer=LETTERS[options.index(WAYS[ways[0]])],
            lead=cast[0]["shape"],
            cast=cast,
            stage=partial(_stage, dice, list(zip(cast, ways, strict=True))),
        )

    def steps(self, query: Any, narrator: "Narrator") -> Iterator[str]:
        (thing,), way = narrator.things, query.options[LETTERS.index(narrator.question.answer)]
        yield narrator.locate(query.subject, thing)
        front, back = {
            "toward the camera": ("on the near side", "on the far side"),
            "away from the camera": ("on the far side", "on the near side"),
            "left": ("to the picture's left", "to the picture's right"),
            "right": ("to the picture's right", "to the picture's left"),
        }[way]
        yield narrator.say(
            "Its back is {back}, and its {part} is {front}.",
            "It has its back {back} and its {part} {front}.",
            part=_FRONTS[thing.name],
            front=front,
            back=back,
        )


def _name(item: str, color: str) -> Description:
    return {"color": color, "shape": item} if item in _SEATS else {"shape": item}


def _seat(dice: Random, color: str) -> Description:
    return _name(dice.choice([item for item in _SEATS if color in ITEM_COLORS[item]]), color)


def _stage(
    dice: Random, cast: list[tuple[Description, int]], words: Words, settings: Settings
) -> Staged:
    zoom = 1 if settings.difficulty.max_height_m else _EASY_ZOOM
    if words.anchor in _SEATS:
        shot = Shot(px_per_m=zoom * dice.uniform(68, 86), tilt_deg=(16, 36), aim_m=0.4)
    else:
        table = dice.choice(("work table", "dining table"))
        shot = Shot(px_per_m=zoom * dice.uniform(205, 260), tilt_deg=(18, 44), table=table)
    stage = Stage(dice, words, settings, shot)
    for name, way in dice.sample(cast, len(cast)):
        needed(first_of(_TRIES, partial(_put, stage, name, way)))
    return furnished(stage, settings), (stage.camera,)


def _put(stage: Stage, name: Description, way: int) -> RoomObject | None:
    color, z_m = name.get("color"), stage.platform.z_m
    item = make_item(name["shape"], color) if color else stage.item(name["shape"])
    area = outline(item, 0, stage.anywhere_m())
    depth_m = stage.rig.project(*stage.to_rig(*area[:2]), z_m)[2]
    if max(item.size_m) * stage.rig.focal_px < _MIN_SPAN_PX * depth_m:
        return None
    aside_rad = math.remainder(stage.toward_eye_rad(area) - stage.gaze_rad - math.pi, math.tau)
    slack_rad = math.radians(_MAX_ASKEW_DEG / stage.level.margin) - abs(aside_rad) / 2
    turn_rad = way * QUARTER_RAD + aside_rad / 2 + stage.dice.uniform(-1, 1) * max(0, slack_rad)
    area = area._replace(yaw_rad=stage.gaze_rad + math.pi + turn_rad)
    box = stage.open_box(area, z_m, z_m + item.size_m[2])
    return box and stage.stand(item, area, stage.platform, box)
