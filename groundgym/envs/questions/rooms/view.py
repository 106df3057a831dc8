"""One rendered view of a room: what can be made out in it."""

import math
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from groundgym.scenes.camera import Camera
from groundgym.scenes.primitives import GROUND_ID, Floats, Vec3
from groundgym.scenes.relations import SIDEWAYS_MARGIN_PX, relation_holds, resolution_scale
from groundgym.scenes.rooms import Room, RoomObject
from groundgym.scenes.rooms.layout import lookalikes
from groundgym.scenes.rooms.room import ACCENT_WALLS

if TYPE_CHECKING:
    from groundgym.renderers import Render

# At 320x240, and scaled with the resolution.
MIN_NAMED_PX = 220
_MIN_OPEN_SHARE = 0.85
_DEPTH_SLACK_M = 0.02
_WALL_SAMPLES = 24
_MIN_WALL_SHARE = 0.04
FACINGS = ("toward", "rightward", "away", "leftward")  # As the camera sees a front, anticlockwise.
# How far each front may be turned from the camera and still be plain to see.
FRONT_SHOWS_DEG = {
    "chair": 180,
    "office chair": 180,
    "armchair": 180,
    "toy airplane": 180,
    "toy duck": 180,
    "toy truck": 180,
    "laptop": 140,
    "teddy bear": 115,
    "coffee machine": 70,
    "filing cabinet": 70,
    "microwave": 65,
    "radio": 65,
    "alarm clock": 60,
}


@dataclass(frozen=True)
class View:
    """What a room's queries are solved on."""

    room: Room
    camera: Camera
    frame: "Render"

    @property
    def scale(self) -> float:
        return resolution_scale(self.camera.width, self.camera.height)

    @property
    def heading_rad(self) -> float:
        """The way that the camera looks, on the floor plan."""
        x, y, _ = self.camera.cam_to_world[:3, 2]
        return math.atan2(y, x)

    @cached_property
    def _alone_of_their_kind(self) -> dict[str, RoomObject]:
        counts = Counter(lookalikes(thing.name) for thing in self.room.objects)
        return {t.name: t for t in self.room.objects if counts[lookalikes(t.name)] == 1}

    def named(self, name: str | None) -> RoomObject | None:
        """The object, if it is plain to see and nothing else in the room could be meant."""
        thing = self._alone_of_their_kind.get(str(name))
        return thing if thing and self.shows(thing) else None

    @cached_property
    def nameable(self) -> dict[str, RoomObject]:
        return {name: t for name, t in self._alone_of_their_kind.items() if self.shows(t)}

    def names(self) -> list[str]:
        return list(self.nameable)

    descriptions = names

    def group(self, name: str | None) -> list[RoomObject] | None:
        return [thing] if (thing := self.named(name)) else None

    @cached_property
    def walls(self) -> dict[str, int]:
        """The walls that can be named, by their paint."""
        return {
            paint: wall
            for wall, paint in enumerate(self.room.walls)
            if paint in ACCENT_WALLS and self.room.walls.count(paint) == 1
            if self.wall_share(wall) >= _MIN_WALL_SHARE
        }

    def facing(self, thing: RoomObject) -> str | None:
        """Which of FACINGS an object has, or None if its front cannot be made out."""
        turn_rad = turn_from_camera_rad(thing, self.camera)
        if abs(math.degrees(turn_rad)) > FRONT_SHOWS_DEG.get(thing.name, -1):
            return None
        return FACINGS[round(turn_rad / (math.pi / 2)) % 4]

    def open_share(self, points_m: Floats, own_id: int | None = None) -> float:
        """The share of points that are in the picture with nothing but `own_id` before them."""
        pixels, depth_m = self.camera.project(points_m)
        inside = in_picture(self.camera, pixels, depth_m)
        columns, rows = pixels[inside].astype(int).T
        # A pixel spans more depth when it is larger.
        slack_m = _DEPTH_SLACK_M / min(1, self.scale)
        clear = self.frame.depth[rows, columns] > depth_m[inside] - slack_m
        clear |= self.frame.instance[rows, columns] == own_id
        return np.count_nonzero(clear) / len(points_m)

    def shows(self, thing: RoomObject) -> bool:
        """Whether an object is large enough and open enough to be recognised and placed."""
        if np.count_nonzero(self.frame.instance == thing.id) < MIN_NAMED_PX * self.scale**2:
            return False
        core = thing.footprint.grown(-0.25 * min(thing.item.size_m[:2]))
        low_m, sixth_m = thing.position_m[2], (thing.top_m - thing.position_m[2]) / 6
        points_m = core.grid(3, *(low_m + n * sixth_m for n in (1, 3, 5)))
        return self.open_share(points_m, thing.id) >= _MIN_OPEN_SHARE

    def surface_points(self, rows: slice, columns: slice) -> Floats:
        """The world point (rows, columns, 3) that each pixel of a window shows."""
        y_px, x_px = np.arange(self.camera.height)[rows], np.arange(self.camera.width)[columns]
        centers_px = np.stack(np.meshgrid(x_px, y_px), axis=-1) + 0.5
        return self.camera.unproject(centers_px, self.frame.depth[rows, columns])

    def wall_share(self, wall: int) -> float:
        """The share of the picture that is one bare wall."""
        sparse = slice(0, None, max(1, self.camera.height // _WALL_SAMPLES))
        heading = wall * math.pi / 2
        out_m = self.surface_points(sparse, sparse) @ (math.cos(heading), math.sin(heading), 0)
        on_wall = out_m > self.room.size_m[wall % 2] / 2 - 0.002
        return float(np.mean(on_wall & (self.frame.instance[sparse, sparse] == GROUND_ID)))


def turn_from_camera_rad(thing: RoomObject, camera: Camera) -> float:
    """How far an object's front is turned from facing the camera, anticlockwise."""
    (x_m, y_m, _), (camera_x_m, camera_y_m, _) = thing.center_m, camera.position_m
    return math.remainder(thing.yaw_rad - math.atan2(camera_y_m - y_m, camera_x_m - x_m), math.tau)


def in_picture(camera: Camera, pixels: Floats, depth_m: Floats) -> NDArray[np.bool_]:
    """Which projected points fall inside the picture."""
    x_px, y_px = pixels[..., 0], pixels[..., 1]
    return (
        (depth_m > 0) & (x_px >= 0) & (x_px < camera.width) & (y_px >= 0) & (y_px < camera.height)
    )


def picture_agrees(camera: Camera, relation: str, subject_m: Vec3, anchor_m: Vec3) -> bool:
    """Whether a relation holds by the picture's own left, or by distance from the lens."""
    pose = camera.cam_to_world
    subject, anchor = (((subject_m, anchor_m) - pose[:3, 3]) @ pose[:3, :3]).tolist()
    margin_px = SIDEWAYS_MARGIN_PX * resolution_scale(camera.width, camera.height)
    return bool(
        relation_holds(
            relation, subject, anchor, focal_px=camera.focal_px, margin_px=margin_px, margin_m=0.05
        )
    )
