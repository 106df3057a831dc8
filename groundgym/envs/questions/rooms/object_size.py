"""How large a thing is, where neither its name nor its size in the picture tells."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from groundgym.envs.questions.base import Settings
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Name, Solution
from groundgym.envs.questions.rooms.framing import QUARTER_RAD, Shot, first_of, needed, outline
from groundgym.envs.questions.rooms.scripted import Script, ScriptedQuestion, Staged
from groundgym.envs.questions.rooms.stage import Stage
from groundgym.envs.questions.rooms.still import furnished
from groundgym.envs.questions.rooms.view import View
from groundgym.envs.questions.rooms.wording import Words, one_of_each
from groundgym.envs.questions.wordings.object_size import OBJECT_SIZE
from groundgym.scenes.camera import Camera
from groundgym.scenes.catalogue import Item
from groundgym.scenes.catalogue.item import scaled
from groundgym.scenes.relations import REFERENCE_HEIGHT_PX
from groundgym.scenes.rooms import RoomObject
from groundgym.scenes.rooms.footprint import Footprint
from groundgym.scenes.rooms.layout import Platform, any_item
from groundgym.scenes.rooms.room import FLOORS
from groundgym.scenes.samplers import log_uniform

if TYPE_CHECKING:
    from groundgym.envs.questions.solutions.narrator import Narrator
    from groundgym.renderers import Render

# Things that are made in many sizes.
_THINGS = (
    "teddy bear",
    "potted plant",
    "trash bin",
    "cardboard box",
    "ball",
    "toy duck",
    "toy truck",
)
_SIZES_M = (0.2, 1.9)  # Wide enough that no constant earns an MRA of 0.3.
_CAST = 3  # Each is over twice the last, so that one's size earns nothing for another.
_TILED = ("checker", "terracotta")  # The joints of paler tiles fade with distance.
_STANDS = ("stool", "side table", "coffee table")
_MAX_RAISED_RANK = 0.75  # No stand holds a thing of much over a metre.
_SPAN_PX = (42, 74)  # Of the longest side, at 320x240.
_FOOT_PX = (55, 100)  # From the middle of the picture down to the floor under the nearest thing.
_MAX_ASKEW_DEG = 35  # Of a long side, from square to the line of sight.
_FOV_Y_DEG = (52, 74)
_OVERHANG = 0.1  # Of a thing's size, past the edge of its stand.
_TRIES = 8


class _Member(NamedTuple):
    size_m: float
    name: str
    px_per_m: float
    is_raised: bool


class Sizes(View):
    def names(self) -> list[str]:
        return [name for name in _THINGS if self.named(name)]


@dataclass(frozen=True)
class SizeQuery:
    subject: str

    def solve(self, sight: View) -> Solution | None:
        thing = sight.named(self.subject)
        return Solution(f"{max(thing.item.size_m):.2f}", [thing]) if thing else None


class ObjectSize(ScriptedQuestion):
    name = "object_size"
    answer_type = "numeric"
    summary = "the longest dimension of a household object, in meters"
    wordings = OBJECT_SIZE
    parts = MappingProxyType({"subject": Name()})

    def sight(self, scene: Any, cameras: Sequence[Camera], views: "Render") -> Sizes:
        return Sizes(scene, cameras[0], views[0])

    def script(self, dice: Random, level: Difficulty) -> Script:
        count = _CAST if level.max_height_m else 1
        names, rank = one_of_each(dice, _THINGS)[:count], dice.random()
        # Drawn here, where no rejection can tie a size in pixels to one in metres.
        span_px = log_uniform(dice, *_SPAN_PX)
        cast = [
            _draw_member(dice, level, name, (rank + n / count) % 1, span_px)
            for n, name in enumerate(names)
        ]
        return Script(
            query=SizeQuery(names[0]),
            answer=f"{cast[0].size_m:.2f}",
            lead=names[0],
            cast=names,
            stage=partial(_stage, dice, sorted(cast)),
        )

    def steps(self, query: Any, narrator: "Narrator") -> Iterator[str]:
        (thing,), tile_m = narrator.things, FLOORS[narrator.scene.floor].pattern_size_m
        size_m = thing.item.size_m
        yield narrator.locate(query.subject, thing)
        yield narrator.say(
            "Its longest dimension is its {side}.",
            "Its {side} is the largest of its dimensions.",
            side="height" if size_m[2] == max(size_m) else "length",
        )
        yield narrator.say(
            "Against the floor at that distance, this is about {tiles:.1f} tiles of {tile:g} m.",
            "The tiles beneath it are {tile:g} m wide, and it measures about {tiles:.1f} of them.",
            tiles=max(size_m) / tile_m,
            tile=tile_m,
        )


def _draw_member(
    dice: Random, level: Difficulty, name: str, rank: float, span_px: float
) -> _Member:
    """`rank` is its place among all sizes, from 0 to 1."""
    low_m, high_m = _SIZES_M
    size_m = round(low_m * (high_m / low_m) ** rank, 2)
    span_px *= dice.uniform(0.88, 1.12)
    # Small things are near, so on the floor they would all be low in the picture. But if only
    # they were raised, a stand would give the size away.
    can_be_raised = bool(level.max_height_m) and rank < _MAX_RAISED_RANK
    is_raised = can_be_raised and dice.random() < 0.75 - 0.4 * rank
    return _Member(size_m, name, span_px / size_m, is_raised)


def _stage(dice: Random, cast: list[_Member], words: Words, settings: Settings) -> Staged:
    """`cast` is in order of size, so the staging cannot depend on which is asked."""
    nearest, fov_y_deg = cast[0], dice.uniform(*_FOV_Y_DEG)
    focal_px = REFERENCE_HEIGHT_PX / 2 / math.tan(math.radians(fov_y_deg) / 2)
    beyond_m = focal_px / cast[-1].px_per_m - focal_px / nearest.px_per_m + 0.8
    shot = Shot(
        px_per_m=nearest.px_per_m,
        tilt_deg=(7, fov_y_deg / 2),
        fov_y_deg=(fov_y_deg, fov_y_deg),
        off_deg=(0, 35),
        aim_m=dice.uniform(*_FOOT_PX) / nearest.px_per_m,
        wall_m=(beyond_m, beyond_m + 1),
    )
    stage = Stage(dice, words, settings, shot)
    for member in cast:
        item = stage.item(member.name)
        item, stand = scaled(item, member.size_m / max(item.size_m)), None
        if member.is_raised:
            stand = any_item(dice, dice.choice(_STANDS))
            scale = min(1, member.size_m * dice.uniform(1.2, 2.2) / stand.size_m[2])
            stand = scaled(stand, round(scale, 1))
        needed(first_of(_TRIES, partial(_put, stage, item, focal_px / member.px_per_m, stand)))
    room = replace(furnished(stage, settings), floor=dice.choice(_TILED), rug=None)
    return room, (stage.camera,)


def _put(stage: Stage, item: Item, depth_m: float, stand: Item | None) -> RoomObject | None:
    """Anywhere at a depth, on the floor or on a stand whose feet show."""
    dice, rig, layout = stage.dice, stage.rig, stage.layout
    z_m = stand.size_m[2] if stand else 0.0
    out_m = (depth_m - (rig.height_m - z_m - item.size_m[2] / 2) * rig.sin) / rig.cos
    aside_m = dice.uniform(-1, 1) * depth_m * rig.half_width_px / rig.focal_px
    place_m = Footprint(*stage.eye_m[:2], 0, 0, stage.gaze_rad).to_world(out_m, aside_m)
    yaw_rad = stage.toward_eye_rad(outline(item, 0, place_m))
    yaw_rad += math.radians(dice.uniform(-_MAX_ASKEW_DEG, _MAX_ASKEW_DEG))
    if item.size_m[0] == max(item.size_m):
        yaw_rad += dice.choice((-1, 1)) * QUARTER_RAD
    area = outline(item, yaw_rad, place_m)
    base = outline(stand, yaw_rad, place_m) if stand else area
    box = base.grown(_OVERHANG * max(item.size_m)).holds(area) and stage.open_box(
        base, 0, z_m + item.size_m[2]
    )
    if not box:
        return None
    platform = layout.floor
    if stand:
        if not (owner := layout.stand(stand, platform, *place_m, yaw_rad)):
            return None
        stage.keep_in_sight(base, 0)
        platform = Platform(owner, base.grown(1), z_m, math.inf)
    return needed(stage.stand(item, area, platform, box))
