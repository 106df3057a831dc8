"""How many things of one kind a picture of a room shows.

Several kinds are set out, each in a different number, and any of them may be the one asked.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from groundgym.envs.questions.base import Settings
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Group
from groundgym.envs.questions.rooms.framing import Shot, first_of, needed, outline
from groundgym.envs.questions.rooms.scripted import Script, ScriptedQuestion, Staged
from groundgym.envs.questions.rooms.stage import Stage, vivid_item
from groundgym.envs.questions.rooms.still import furnished
from groundgym.envs.questions.rooms.view import View
from groundgym.envs.questions.rooms.wording import Words, one_of_each
from groundgym.envs.questions.tabletop.count import CountQuery
from groundgym.envs.questions.tabletop.words import Description
from groundgym.envs.questions.wordings.counts import COUNT
from groundgym.scenes.camera import Camera
from groundgym.scenes.catalogue import Item, forms_of
from groundgym.scenes.rooms import RoomObject
from groundgym.scenes.rooms.layout import lookalikes

if TYPE_CHECKING:
    from groundgym.renderers import Render

# fmt: off
_ABOUT_THE_ROOM = (
    "chair", "office chair", "stool", "trash bin", "basket", "potted plant", "suitcase",
    "cardboard box", "floor lamp", "picture",
)
_ON_A_TABLE = (
    "mug", "bottle", "bowl", "plate", "book", "vase", "teapot", "table lamp", "teddy bear",
    "gift box", "toy duck", "alarm clock",
)
# fmt: on
# What a person might count too, beyond an item's lookalikes.
_DOUBTFUL = {"picture": ("photo frame", "noticeboard", "whiteboard"), "bowl": ("plate",)}
_CALLED = {"picture": "framed picture"}  # "The picture" is what the camera took.
KIND_OF = {_CALLED.get(kind, kind): kind for kind in (*_ABOUT_THE_ROOM, *_ON_A_TABLE)}
# Forms that mislead: three frames in one, and what may be a side table or an open box.
_UNCOUNTABLE = ("grouped picture", "square stool", "low basket")
_COUNTS = range(6)
_KINDS = {"easy": 3, "medium": 5, "hard": 5}
_TABLE_SHARE = 0.35
_MATCHING_SHARE = 0.5  # Of kinds whose members are all of one form and colour.
_HANGING_M = (0.8, 1.6)  # A lower edge.
_EASY_ZOOM = 1.15
_DARTS, _TRIES = 600, 40


class Inventory(View):
    """A view in which a kind is counted only if all that might be meant is plain to see."""

    def descriptions(self) -> list[Description]:  # type: ignore[override]
        return [{"shape": called} for called in KIND_OF]

    def group(self, name: Any) -> list[RoomObject] | None:
        kind = KIND_OF[name["shape"]]
        alike = [thing for thing in self.room.objects if thing.name in _meant_by(kind)]
        is_plain = all(t.item.name in _forms(kind) and self.shows(t) for t in alike)
        return alike if is_plain else None


@dataclass(frozen=True)
class RoomCountQuery(CountQuery):
    rivals: Sequence[Description]  # What might as well have been asked.


class RoomCount(ScriptedQuestion):
    name = "room_count"
    answer_type = "count"
    summary = "how many of a household object a room shows"
    wordings = COUNT
    parts = MappingProxyType({"group": Group()})

    def answers(self, difficulty: Difficulty) -> tuple[str, ...]:
        return tuple(map(str, _COUNTS))

    def sight(self, scene: Any, cameras: Sequence[Camera], views: "Render") -> Inventory:
        return Inventory(scene, cameras[0], views[0])

    def script(self, dice: Random, level: Difficulty) -> Script:
        pool = _ON_A_TABLE if dice.random() < _TABLE_SHARE else _ABOUT_THE_ROOM
        names = list(_told_apart(one_of_each(dice, pool)))[: _KINDS[level.name]]
        counts = dict(zip(names, dice.sample(_COUNTS, len(names)), strict=True))
        cast = [{"shape": _CALLED.get(name, name)} for name in names]
        return Script(
            query=RoomCountQuery(cast[0], cast[1:]),
            answer=str(counts[names[0]]),
            lead=names[0],
            cast=cast,
            stage=partial(_stage, dice, counts),
        )


def _meant_by(name: str) -> tuple[str, ...]:
    return (*lookalikes(name), *_DOUBTFUL.get(name, ()))


def _forms(name: str) -> list[str]:
    return [form for form in forms_of(name) if form not in _UNCOUNTABLE]


def _told_apart(names: Sequence[str]) -> Iterator[str]:
    for n, name in enumerate(names):
        if not any(name in _meant_by(other) or other in _meant_by(name) for other in names[:n]):
            yield name


def _stage(dice: Random, counts: dict[str, int], words: Words, settings: Settings) -> Staged:
    zoom = 1 if settings.difficulty.max_height_m else _EASY_ZOOM
    if words.anchor in _ON_A_TABLE:
        shot = Shot(px_per_m=zoom * dice.uniform(180, 225), tilt_deg=(22, 48), table="work table")
    else:
        px_per_m = zoom * dice.uniform(52, 80)
        shot = Shot(px_per_m=px_per_m, tilt_deg=(12, 32), aim_m=0.55, wall_m=(0.9, 1.8))
    stage = Stage(dice, words, settings, shot)
    stage.layout.without = {other for name in counts for other in _meant_by(name)}
    items = [item for name, count in counts.items() for item in _members(stage, name, count)]
    for item in sorted(items, key=lambda item: -max(item.size_m)):
        is_hung = item.kind == "picture"
        needed(first_of(_TRIES, partial(_hang, stage, item)) if is_hung else _put(stage, item))
    return furnished(stage, settings), (stage.camera,)


def _members(stage: Stage, name: str, count: int) -> list[Item]:
    forms = [name] if name in _ON_A_TABLE else _forms(name)  # Other forms are for a gripper.
    items = [vivid_item(stage.layout, form) for form in stage.dice.choices(forms, k=count)]
    return items[:1] * count if stage.dice.random() < _MATCHING_SHARE else items


def _put(stage: Stage, item: Item) -> RoomObject | None:
    places_m = stage.open_places_m(item, _DARTS)[:_TRIES].tolist()
    areas = (outline(item, stage.natural_yaw_rad(item.kind), place_m) for place_m in places_m)
    return next(filter(None, map(partial(stage.put, item), areas)), None)


def _hang(stage: Stage, item: Item) -> RoomObject | None:
    """On the wall ahead."""
    layout, z_m = stage.layout, stage.dice.uniform(*_HANGING_M)
    along_m = stage.dice.uniform(-1, 1) * layout.wall_length_m(stage.wall) / 2
    area = layout.place_against(item, stage.wall, along_m)
    if not (box := stage.open_box(area, z_m, z_m + item.size_m[2])):
        return None
    if thing := layout.against(item, stage.wall, along_m, z_m):
        stage.boxes.append(box)
        stage.keep_in_sight(area, z_m)
    return thing
