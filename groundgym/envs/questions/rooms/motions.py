"""The plain motions of a camera, and two views of a room that one of them joins."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from groundgym.envs.questions.rooms.view import View
from groundgym.scenes.camera import Camera, finite_vec3
from groundgym.scenes.primitives import Floats, rotation_from_rpy
from groundgym.scenes.rooms import Room, RoomObject

if TYPE_CHECKING:
    from groundgym.renderers import Render

# Each pair is one coordinate of a pose, rising and then falling.
AHEAD = "moved forward", "moved backward"
SIDEWAYS = "moved left", "moved right"
UPRIGHT = "moved up", "moved down"
TILTS = "tilted down", "tilted up"
TURNS = "turned left", "turned right"
PAIRS = AHEAD, SIDEWAYS, UPRIGHT, TILTS, TURNS
MOTIONS = tuple(motion for pair in PAIRS for motion in pair)


def moved(camera: Camera, motion: str, step_m: float, angle_rad: float) -> Camera:
    """The camera after a step or a rotation, whichever the motion is. Steps ahead are level."""
    coordinate, is_falling = divmod(MOTIONS.index(motion), 2)
    change = np.eye(5)[coordinate] * (-1 if is_falling else 1)
    level = _level_axes(camera)
    turn = level @ rotation_from_rpy((0, *(angle_rad * change[3:]))) @ level.T
    position_m = camera.position_m + level @ (step_m * change[:3])
    up = finite_vec3("up", turn @ camera.up)
    gaze_m = turn @ np.subtract(camera.look_at_m, camera.position_m)
    return replace(camera, position_m=position_m, look_at_m=position_m + gaze_m, up=up)


def motion_between(first: Camera, second: Camera) -> str:
    """The greatest change of pose, in metres or radians."""
    level = _level_axes(first)
    before, after = (camera.cam_to_world[:3, 2] @ level for camera in (first, second))
    change = [
        *np.subtract(second.position_m, first.position_m) @ level,
        math.asin(before[2]) - math.asin(after[2]),
        math.atan2(after[1], after[0]),
    ]
    return MOTIONS[np.outer(change, (1, -1)).argmax()]


def _level_axes(camera: Camera) -> Floats:
    """Ahead, left and up, as columns."""
    x, y, _ = camera.cam_to_world[:3, 2]
    return rotation_from_rpy((0, 0, math.atan2(y, x)))


class TwoViews:
    """A room before and after a motion. A name fits only what both views show plainly."""

    def __init__(self, room: Room, cameras: Sequence[Camera], frames: "Render") -> None:
        self.cameras = cameras
        self._views = [View(room, camera, frames[n]) for n, camera in enumerate(cameras)]

    def group(self, name: str) -> list[RoomObject] | None:
        before, after = self._views
        return before.group(name) and after.group(name)

    def names(self) -> list[str]:
        return [name for name in self._views[0].names() if self.group(name)]

    descriptions = names
