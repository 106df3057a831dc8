"""A camera in a room that is still empty, and which places its picture shows.

The camera comes before the things, so that where one shows says nothing of its part in a question.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from random import Random
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.questions.base import Settings
from groundgym.envs.questions.rooms.wording import Words
from groundgym.scenes.camera import Camera
from groundgym.scenes.catalogue import Item
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.primitives import Floats, Vec3
from groundgym.scenes.rig import Rig, turned
from groundgym.scenes.rooms.footprint import Footprint
from groundgym.scenes.rooms.layout import Furnishing, any_item

QUARTER_RAD = math.pi / 2
_MIN_ROOM_SIDE_M = 4.6
_MAX_EYE_M = 3.3
_FREESTANDING = ("work table", "dining table")
_CAMERA_CLEARANCE_M = 0.15
_TOWARD_A_CORNER_DEG = (31, 59)  # From a named wall.
_TO_NAMED_WALL_PX = (110, 145)  # From the aim, so that both walls reach into the picture.
_BORDER_PX = 2
_OVERHANG_M = 0.3  # What stands this far outside the picture may still reach into it.
_OUTSETS = 80
_CORNER_SHARE = 0.1  # Of a box's width, by which a corner may stick out.
MAX_COVER = 0.2  # Of the smaller of two boxes in the picture, whose corners are mostly empty.

Found = TypeVar("Found")


def needed(found: Found | None) -> Found:
    """Give up the attempt without it."""
    if found is None:
        raise NoRoomError
    return found


def first_of(tries: int, attempt: Callable[[], Found | None]) -> Found | None:
    return next((found for _ in range(tries) if (found := attempt())), None)


def outline(item: Item, yaw_rad: float, place_m: Sequence[float] = (0, 0)) -> Footprint:
    return Footprint(place_m[0], place_m[1], item.size_m[0] / 2, item.size_m[1] / 2, yaw_rad)


def point_at(headings_rad: Sequence[float], distances_m: Sequence[float]) -> tuple[float, float]:
    """The point with these coordinates along two headings at right angles."""
    pairs = list(zip(headings_rad, distances_m, strict=True))
    return sum(m * math.cos(rad) for rad, m in pairs), sum(m * math.sin(rad) for rad, m in pairs)


@dataclass(frozen=True, kw_only=True, slots=True)
class Shot:
    """How a question wants to be seen. Pairs are ranges."""

    px_per_m: float  # Where the camera aims, in a 320x240 picture.
    tilt_deg: tuple[float, float]
    fov_y_deg: tuple[float, float] = (40, 64)
    off_deg: tuple[float, float] = (0, 45)  # From the wall ahead, which a table lies along.
    table: str | None = None  # What the things stand on, or else the floor.
    aim_m: float = 0.08  # Above that.
    wall_m: tuple[float, float] = (0.9, 2.6)  # From the aim to the wall ahead, for what is free.


class Box(NamedTuple):
    """A rectangle in the picture, in a rig's pixels."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def area(self) -> float:
        return (self.right - self.left) * (self.bottom - self.top)

    def covers(self, other: "Box") -> bool:
        across = min(self.right, other.right) - max(self.left, other.left)
        down = min(self.bottom, other.bottom) - max(self.top, other.top)
        return min(across, down) > 0 and across * down > MAX_COVER * min(self.area, other.area)


class Framing:
    """A camera, and the surface that it looks at. Methods may raise NoRoomError.

    The world's and an object's frame each have a rival, `rival_rad` from the one that is asked and
    just as likely: the other wall of the corner in view, or the anchor turned by a quarter.
    """

    def __init__(self, dice: Random, words: Words, settings: Settings, shot: Shot) -> None:
        self.dice, self.words, self.level = dice, words, settings.difficulty
        self.wall, self.rival_rad = dice.randrange(4), dice.choice((-1, 1)) * QUARTER_RAD
        off_deg = _TOWARD_A_CORNER_DEG if words.names_a_wall else shot.off_deg
        off_rad = math.copysign(math.radians(dice.uniform(*off_deg)), self.rival_rad)
        self.gaze_rad = self.wall * QUARTER_RAD + off_rad
        table = any_item(dice, shot.table) if shot.table else None
        self.rig = Rig(
            px_per_m=shot.px_per_m,
            pitch_deg=dice.uniform(*shot.tilt_deg),
            fov_y_deg=dice.uniform(*shot.fov_y_deg),
            roll_deg=dice.triangular(-1, 1) * self.level.max_roll_deg,
            aim_height_m=shot.aim_m + (table.size_m[2] if table else 0),
        )
        self.layout = Furnishing(dice, words.kind, self._draw_room_m(shot), words.reserved)
        table_rad = self.wall * QUARTER_RAD + math.pi
        table_rad += self.rival_rad if words.names_a_wall and dice.random() < 0.5 else 0
        shape = outline(table, table_rad) if table else None
        self.aim_m = needed(first_of(8, lambda: self._draw_aim_m(shot, shape)))
        # The rig's frame, whose x is to the right.
        self._axes = Footprint(*self.aim_m, 0, 0, self.gaze_rad - QUARTER_RAD)
        self.eye_m = (*self._axes.to_world(0, -self.rig.range_m), self.rig.height_m)
        self.platform = self.layout.floor
        if table and shape:
            needed(self.layout.stand(table, self.platform, *self._table_m(shape), table_rad))
            self.platform = self.layout.platforms[-1]
        self._size_px = settings.width, settings.height

    def _draw_room_m(self, shot: Shot) -> Vec3:
        """A size that has room for the camera to stand back."""
        if self.rig.height_m > _MAX_EYE_M:
            raise NoRoomError
        least_m = max(_MIN_ROOM_SIDE_M, self.rig.range_m + shot.wall_m[0] + 0.5)
        x_m, y_m = (least_m + self.dice.random() for _ in "xy")
        return x_m, y_m, max(self.dice.uniform(2.5, 2.8), self.rig.height_m + _CAMERA_CLEARANCE_M)

    def _draw_aim_m(self, shot: Shot, table: Footprint | None) -> tuple[float, float] | None:
        """A place to aim at that leaves the camera inside the room."""
        dice, room, walls_rad = self.dice, self.layout.floor.area, self.walls_rad
        if not self.words.names_a_wall:
            by_a_wall = table and shot.table not in _FREESTANDING
            ahead_m = table.half_x_m + 0.02 if table and by_a_wall else dice.uniform(*shot.wall_m)
            to_walls_m = [ahead_m, dice.uniform(1.2, 2 * room.reach_m(walls_rad[1]) - 1.2)]
        else:
            to_walls_m = [dice.uniform(*_TO_NAMED_WALL_PX) / shot.px_per_m for _ in walls_rad]
        out_m = [room.reach_m(rad) - to_m for rad, to_m in zip(walls_rad, to_walls_m, strict=True)]
        aim_m = point_at(walls_rad, out_m)
        eye_m = Footprint(*aim_m, 0, 0, self.gaze_rad).to_world(-self.rig.range_m, 0)
        head = Footprint(*eye_m, _CAMERA_CLEARANCE_M, _CAMERA_CLEARANCE_M)
        return aim_m if room.holds(head) else None

    def _table_m(self, table: Footprint) -> tuple[float, float]:
        """Under the aim, or else in the corner between the two named walls."""
        if not self.words.names_a_wall:
            return self.aim_m
        room, walls_rad = self.layout.floor.area, self.walls_rad
        out_m = [
            room.reach_m(r) - table.reach_m(r) - self.dice.uniform(0.02, 0.06) for r in walls_rad
        ]
        return point_at(walls_rad, out_m)

    @cached_property
    def camera(self) -> Camera:
        camera = self.rig.camera(self._axes.yaw_rad, *self._size_px)
        return replace(
            camera, position_m=self.eye_m, look_at_m=(*self.aim_m, self.rig.aim_height_m)
        )

    @property
    def walls_rad(self) -> tuple[float, float]:
        """The headings of the wall ahead, and of the one that the camera is turned toward."""
        return self.wall * QUARTER_RAD, self.wall * QUARTER_RAD + self.rival_rad

    @property
    def viewer_rad(self) -> float:
        """The heading of the camera's or the world's frame."""
        return self.wall * QUARTER_RAD if self.words.frame == "world" else self.gaze_rad

    def toward_eye_rad(self, area: Footprint) -> float:
        return math.atan2(self.eye_m[1] - area.y_m, self.eye_m[0] - area.x_m)

    def anywhere_m(self) -> tuple[float, float]:
        """A place on the surface, which may be out of the picture."""
        dice, area, rig = self.dice, self.platform.area, self.rig
        if self.platform.owner:
            return area.to_world(*(dice.uniform(-half_m, half_m) for half_m in area[2:4]))
        half_m = rig.half_width_m(rig.far_y_m)
        return self._axes.to_world(
            dice.uniform(-half_m, half_m), dice.uniform(rig.near_y_m, rig.far_y_m)
        )

    def outset_m(self, heading_rad: float, clear_m: float) -> tuple[float, float]:
        """A place in the picture from which most of the surface lies along a heading."""
        places_m = self.places_m(_OUTSETS)
        inside = self.shows(places_m, clear_m, 2 * clear_m)
        along_m, across_m = Footprint(*self.aim_m, 0, 0, heading_rad).to_local(*places_m.T)
        lost_m = np.where(inside, along_m + np.abs(across_m) / 2, np.inf)
        x_m, y_m = places_m[lost_m.argmin()].tolist()
        return x_m, y_m

    def shows(self, places_m: Floats, radius_m: float, height_m: float) -> NDArray[np.bool_]:
        """At which places (n, 2) an upright cylinder is on the surface and in the picture."""
        z_m, inside = self.platform.z_m, self.platform.area.distance_m(*places_m.T) < -radius_m
        for outward_rad, at_floor_m, per_height in self.picture_edges:
            end_m = at_floor_m + min(per_height * z_m, per_height * (z_m + height_m)) - radius_m
            inside &= places_m @ (math.cos(outward_rad), math.sin(outward_rad)) < end_m
        return inside

    def may_show(self, area: Footprint, z_m: float) -> bool:
        """Whether a level area reaches about into the picture."""
        return all(
            -area.end_m(rad + math.pi) < at_floor_m + per_height * z_m + _OVERHANG_M
            for rad, at_floor_m, per_height in self.picture_edges
        )

    def places_m(self, count: int) -> Floats:
        """Places (count, 2) on the surface, which may be out of the picture."""
        area, rig = self.platform.area, self.rig
        if not self.platform.owner:
            middle_m = self._axes.to_world(0, (rig.near_y_m + rig.far_y_m) / 2)
            halves_m = rig.half_width_m(rig.far_y_m), (rig.far_y_m - rig.near_y_m) / 2
            area = Footprint(*middle_m, *halves_m, self._axes.yaw_rad)
        along_m, across_m = (self.rng.uniform(-1, 1, (count, 2)) * area[2:4]).T
        return np.column_stack(area.to_world(along_m, across_m))

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.dice.getrandbits(64))

    @cached_property
    def picture_edges(self) -> list[tuple[float, float, float]]:
        """Each edge's outward heading, its coordinate on the floor, and its gain with height."""
        rig, edges = self.rig, []
        u, v = rig.half_width_px - _BORDER_PX, rig.half_height_px - _BORDER_PX
        corners = [(-u, -v), (u, -v), (u, v), (-u, v), (-u, -v)]
        rays = [np.subtract(rig.on_ray(*px, 1), rig.on_ray(0, 0, 0)).tolist() for px in corners]
        for (ax, ay, az), (bx, by, bz) in pairwise(rays):
            outward = (by * az - bz * ay, bz * ax - bx * az, bx * ay - by * ax)
            x, y, z = turned(outward, self._axes.yaw_rad)
            at_floor = x * self.eye_m[0] + y * self.eye_m[1] + z * self.eye_m[2]
            edges.append((math.atan2(y, x), at_floor / math.hypot(x, y), -z / math.hypot(x, y)))
        return edges

    def box(self, area: Footprint, low_m: float, high_m: float) -> Box | None:
        """About what the space over an area takes up of the picture, if it is wholly inside.

        Its corners are rounded off, as those of most things are.
        """
        (x_m, y_m), turn_rad = self.to_rig(*area[:2]), area.yaw_rad - self._axes.yaw_rad
        cos, sin = math.cos(turn_rad), math.sin(turn_rad)
        half_x_m = math.hypot(area.half_x_m * cos, area.half_y_m * sin)
        half_y_m = math.hypot(area.half_x_m * sin, area.half_y_m * cos)
        corners = self.corners_px(x_m, y_m, half_x_m, half_y_m, low_m, high_m)
        us, vs, depths_m = zip(*corners, strict=True)
        box = Box(min(us), min(vs), max(us), max(vs))
        border_px = _BORDER_PX + _CORNER_SHARE * (box.right - box.left)
        is_inside = self.rig.shows(*box[:2], border_px) and self.rig.shows(*box[2:], border_px)
        return box if is_inside and min(depths_m) > 0 else None

    def corners_px(
        self, x_m: Any, y_m: Any, half_x_m: float, half_y_m: float, low_m: float, high_m: float
    ) -> list[tuple[Any, Any, Any]]:
        """The near lower and far upper corners of boxes in the rig's frame, with their depths."""
        return [
            self.rig.project(x_m + side * half_x_m, y_m + out_m, z_m)
            for side in (-1, 1)
            for out_m, z_m in ((-half_y_m, low_m), (half_y_m, high_m))
        ]

    def to_rig(self, x_m: Any, y_m: Any) -> tuple[Any, Any]:
        return turned((x_m - self.aim_m[0], y_m - self.aim_m[1], 0), -self._axes.yaw_rad)[:2]
