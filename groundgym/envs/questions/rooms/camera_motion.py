"""How the camera moved between two views, where only parallax tells a step from a rotation."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np

from groundgym.envs.questions.base import LETTERS, Settings
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Part, Solution
from groundgym.envs.questions.rooms.framing import Shot, first_of, needed, outline
from groundgym.envs.questions.rooms.motions import (
    AHEAD,
    PAIRS,
    SIDEWAYS,
    TILTS,
    TURNS,
    UPRIGHT,
    TwoViews,
    motion_between,
    moved,
)
from groundgym.envs.questions.rooms.scripted import Script, ScriptedQuestion, Staged
from groundgym.envs.questions.rooms.stage import Stage
from groundgym.envs.questions.rooms.still import furnished
from groundgym.envs.questions.rooms.wording import Words
from groundgym.envs.questions.wordings.camera_motion import CAMERA_MOTION
from groundgym.scenes.camera import Camera
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.primitives import Vec3
from groundgym.scenes.rooms import RoomObject
from groundgym.scenes.rooms.footprint import Footprint
from groundgym.scenes.rooms.layout import lookalikes

if TYPE_CHECKING:
    from groundgym.envs.questions.solutions.narrator import Narrator
    from groundgym.renderers import Render

# Easy never sets a step against the rotation that looks like it.
_EASY_CHOICES = (AHEAD + SIDEWAYS, AHEAD + TURNS, AHEAD + UPRIGHT, SIDEWAYS + UPRIGHT)
_CHOICES = (*_EASY_CHOICES, *[SIDEWAYS + TURNS] * 4, *[UPRIGHT + TILTS] * 2)
_NEAR = ("chair", "stool", "trash bin", "basket", "potted plant", "cardboard box", "ball")
_FAR = ("armchair", "office chair", "potted plant", "suitcase")
_FAR_RANGES = (2.2, 3.0)  # As a multiple of the near thing's.
_MIN_SHIFT_RATIO = 1.9  # Of the near thing to the far, in a step.
# By how much more a step shifts the near thing than the far, at 320x240.
_PARALLAX_PX = {"easy": (32, 44), "medium": (24, 42), "hard": (19, 34)}
_CLEARANCE_M = 0.25
_TRIES = 8


@dataclass(frozen=True, kw_only=True)
class MotionQuery:
    """Only the options are said. `near` and `far` name the things that show the parallax."""

    options: Sequence[str]
    near: str
    far: str
    is_reversed: bool = False  # For the audit: whether the second frame came first.

    def solve(self, sight: TwoViews) -> Solution | None:
        near, far = sight.group(self.near), sight.group(self.far)
        motion = motion_between(*sight.cameras[:: -1 if self.is_reversed else 1])
        if not (near and far and motion in self.options):
            return None
        return Solution(LETTERS[self.options.index(motion)], near + far, {"motion": motion})


class Order(Part):
    """Which of the two frames came first."""

    choices = 2

    def variants(self, sight: Any, query: Any, name: str) -> Iterable[Any]:
        return query, replace(query, is_reversed=True)


class CameraMotion(ScriptedQuestion):
    name = "camera_motion"
    answer_type = "choice"
    summary = "how the camera moved between two views of a room"
    modality = "video"
    video_frames = 2
    wordings = CAMERA_MOTION
    parts = MappingProxyType({"order": Order()})

    def sight(self, scene: Any, cameras: Sequence[Camera], views: "Render") -> TwoViews:
        return TwoViews(scene, cameras, views)

    def script(self, dice: Random, level: Difficulty) -> Script:
        options = dice.sample(dice.choice(_CHOICES if level.max_height_m else _EASY_CHOICES), 4)
        answer, near = dice.randrange(len(options)), dice.choice(_NEAR)
        far = dice.choice([name for name in _FAR if name not in lookalikes(near)])
        own = next(pair for pair in PAIRS if options[answer] in pair)
        decoy = dice.choice([motion for motion in options if motion not in own])
        return Script(
            query=MotionQuery(options=options, near=near, far=far),
            answer=LETTERS[answer],
            lead=near,
            cast=(),
            stage=partial(_stage, dice, options[answer], decoy, far),
        )

    def steps(self, query: Any, narrator: "Narrator") -> Iterator[str]:
        motion, centers_m = (
            narrator.question.metadata["motion"],
            [t.center_m for t in narrator.things],
        )
        (before_px, before_m), (after_px, after_m) = (
            c.project(centers_m) for c in narrator.cameras
        )
        yield narrator.say(
            "The {near} is close to the camera, and the {far} is well beyond it.",
            "I compare the {near}, which is near, with the more distant {far}.",
        )
        if motion in AHEAD:
            shares = before_m / after_m - 1
            change = "grows by {}%" if shares[0] > 0 else "shrinks by {}%"
        else:
            axis, camera = int(motion in UPRIGHT + TILTS), narrator.cameras[0]
            shares = (after_px - before_px)[:, axis] / (camera.width, camera.height)[axis]
            way = (("left", "right"), ("up", "down"))[axis][int(shares[0] > 0)]
            change = f"shifts {way} by {{}}% of the {('width', 'height')[axis]}"
        near_percent, far_percent = np.rint(100 * np.abs(shares)).astype(int).tolist()
        yield narrator.say(
            "In the second frame, the {near} {change}, and the {far} by {percent}%.",
            "Between the frames, the {near} {change}, and the {far} by {percent}%.",
            change=change.format(near_percent),
            percent=far_percent,
        )
        if motion in TURNS + TILTS:
            yield narrator.say(
                "Near and far shift about alike, so the camera rotated, against the shift.",
                "There is no parallax, so the camera stayed in place and swung the other way.",
            )
        else:
            yield narrator.say(
                "The near thing changes much more, so the camera changed place, {way}.",
                "That is parallax, so the camera itself travelled, {way}.",
                way="along its line of sight" if motion in AHEAD else "against the shift",
            )


def _stage(
    dice: Random, motion: str, decoy: str, far: str, words: Words, settings: Settings
) -> Staged:
    """The views are two corners of a square of poses, whose sides are the four options.

    The room is staged for its middle, and each corner begins two options and ends the other two.
    """
    shot = Shot(
        px_per_m=dice.uniform(85, 145),
        tilt_deg=(4, 28),
        fov_y_deg=(50, 68),
        aim_m=dice.uniform(0.3, 1.15),
        wall_m=(2.8, 3.8),
    )
    stage = Stage(dice, words, settings, shot)
    parallax_px = dice.uniform(*_PARALLAX_PX[settings.difficulty.name])
    centers_m = [
        needed(first_of(_TRIES, partial(_put, stage, name, ranges, border_px))).center_m
        for name, ranges, border_px in (
            (words.anchor, (0.9, 1.3), parallax_px),
            (far, _FAR_RANGES, parallax_px * 0.75),
        )
    ]
    near_m, far_m = stage.camera.project(centers_m)[1].tolist()
    step_m = parallax_px / stage.rig.focal_px / (1 / near_m - 1 / far_m)
    # A rotation shifts the picture as far as a step does, so the size of the shift does not tell.
    angle_rad = step_m / math.sqrt(near_m * far_m) * dice.uniform(0.8, 1.15)
    reach_m, eye_z_m = step_m / 2 + _CLEARANCE_M, stage.eye_m[2]
    head = Footprint(*stage.eye_m[:2], reach_m, reach_m, stage.gaze_rad)
    has_room = stage.layout.floor.area.holds(head) and eye_z_m + reach_m < stage.layout.size_m[2]
    if far_m < _MIN_SHIFT_RATIO * near_m or not has_room:
        raise NoRoomError
    if {motion, decoy} & set(UPRIGHT):
        _require_upright_parallax(stage.camera, centers_m, step_m)
    stage.layout.reserve(head, eye_z_m - reach_m - _CLEARANCE_M, eye_z_m + reach_m)
    middle = moved(stage.camera, decoy, step_m / 2, angle_rad / 2)
    cameras = tuple(moved(middle, motion, way * step_m, way * angle_rad) for way in (-0.5, 0.5))
    return furnished(stage, settings), cameras


def _require_upright_parallax(camera: Camera, centers_m: list[Vec3], step_m: float) -> None:
    """A thing that is looked down on shifts less than its depth suggests."""
    low_px, high_px = (moved(camera, way, step_m / 2, 0).project(centers_m)[0] for way in UPRIGHT)
    near_px, far_px = np.abs(high_px - low_px)[:, 1]
    if near_px < _MIN_SHIFT_RATIO * far_px:
        raise NoRoomError


def _put(
    stage: Stage, name: str, ranges: tuple[float, float], border_px: float
) -> RoomObject | None:
    """Far enough inside the picture to stay in it through any motion."""
    dice, rig, item = stage.dice, stage.rig, stage.item(name)
    out_m = rig.range_m * dice.uniform(*ranges)
    aside_m = dice.uniform(-1, 1) * rig.half_width_m(out_m - rig.range_m)
    place_m = Footprint(*stage.eye_m[:2], 0, 0, stage.gaze_rad).to_world(out_m, aside_m)
    area = outline(item, dice.uniform(0, math.tau), place_m)
    box = stage.open_box(area, 0, item.size_m[2])
    if not (box and rig.shows(*box[:2], border_px / 2) and rig.shows(*box[2:], border_px / 2)):
        return None
    return stage.stand(item, area, stage.platform, box)
