"""One attempt at setting a question's objects before a camera, in a room that is still empty.

The camera comes first, so that where a thing shows says nothing of its part in the question. The
furniture comes last, and goes wherever it leaves the view open.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from random import Random
from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.questions.base import Settings
from groundgym.envs.questions.rooms.view import FRONT_SHOWS_DEG
from groundgym.envs.questions.rooms.wording import Words, one_of_each
from groundgym.scenes.camera import Camera
from groundgym.scenes.catalogue import ITEM_COLORS, Item, make_item
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.primitives import Floats, Vec3
from groundgym.scenes.rig import Rig, turned
from groundgym.scenes.rooms import RoomObject
from groundgym.scenes.rooms.footprint import Footprint
from groundgym.scenes.rooms.layout import Furnishing, Platform, any_item, lookalikes

QUARTER_RAD = math.pi / 2
_MIN_SPAN_PX = 27  # Of a named object's longest side, at 320x240.
_MIN_ROOM_SIDE_M = 4.6
_MAX_EYE_M = 3.3
_DULL = ("white", "beige", "brown", "gray")  # Floors and furniture come in these.
_FACE_SHOWS_DEG = {**FRONT_SHOWS_DEG, "mug": 55, "row of books": 60}  # By a handle, and by spines.
# From more steeply above, these are only a lid.
_STEEPEST_DEG = {
    "microwave": 60,
    "coffee machine": 62,
    "radio": 64,
    "alarm clock": 64,
    "bottle": 64,
}
_FREESTANDING = ("work table", "dining table", "coffee table")
_CAMERA_CLEARANCE_M = 0.15
_BORDER_PX = 2
_OUTSETS = 80
_CORNER_SHARE = 0.1  # Of a box's width, by which a corner may stick out.
_MAX_COVER = 0.2  # Of the smaller of two boxes in the picture, whose corners are mostly empty.
_CORNER_OFF_DEG = 14  # How far from the corner between two named walls the camera may look.
_FACING_SLACK_DEG = 5

_Found = TypeVar("_Found")


def vivid_item(layout: Furnishing, name: str) -> Item:
    """The item in a colour that stands out from what it rests on, where it comes in one."""
    colors = [color for color in ITEM_COLORS[name] if color not in _DULL]
    return make_item(name, layout.dice.choice(colors or ITEM_COLORS[name]))


def needed(found: _Found | None) -> _Found:
    """Give up the attempt without it."""
    if found is None:
        raise NoRoomError
    return found


def first_of(tries: int, attempt: Callable[[], _Found | None]) -> _Found | None:
    return next((found for _ in range(tries) if (found := attempt())), None)


def outline(item: Item, yaw_rad: float, place_m: Sequence[float] = (0, 0)) -> Footprint:
    return Footprint(place_m[0], place_m[1], item.size_m[0] / 2, item.size_m[1] / 2, yaw_rad)


@dataclass(frozen=True, kw_only=True, slots=True)
class Shot:
    """How a question wants to be seen. Pairs are ranges."""

    px_per_m: float  # Where the camera aims, in a 320x240 picture.
    tilt_deg: tuple[float, float]
    fov_y_deg: tuple[float, float] = (40, 64)
    off_deg: tuple[float, float] = (
        0,
        45,
    )  # From the wall ahead, which a table's length lies along.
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
        return min(across, down) > 0 and across * down > _MAX_COVER * min(self.area, other.area)


class Stage:
    """A camera, and the surface that it looks at. Methods may raise NoRoomError.

    The world's and an object's frame each have a rival, `rival_rad` from the one that is asked and
    just as likely: the other wall of the corner in view, or the anchor turned by a quarter.
    """

    def __init__(self, dice: Random, words: Words, settings: Settings, shot: Shot) -> None:
        self.dice, self.words, self.level = dice, words, settings.difficulty
        self.wall, self.rival_rad = dice.randrange(4), dice.choice((-1, 1)) * QUARTER_RAD
        off_deg = (
            (45 - _CORNER_OFF_DEG, 45 + _CORNER_OFF_DEG) if words.names_a_wall else shot.off_deg
        )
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
        self.camera = self._camera(settings.width, settings.height)
        self.boxes: list[Box] = []
        self.cast: list[str] = []  # The things that could have been asked about.
        self._in_sight: list[tuple[Footprint, float]] = []

    def _draw_room_m(self, shot: Shot) -> Vec3:
        """A size that has room for the camera to stand back."""
        if self.rig.height_m > _MAX_EYE_M:
            raise NoRoomError
        least_m = max(_MIN_ROOM_SIDE_M, self.rig.range_m + shot.wall_m[0] + 0.5)
        x_m, y_m = (least_m + self.dice.random() for _ in "xy")
        return x_m, y_m, max(self.dice.uniform(2.5, 2.8), self.rig.height_m + _CAMERA_CLEARANCE_M)

    def _draw_aim_m(self, shot: Shot, table: Footprint | None) -> tuple[float, float] | None:
        """A place to aim at that leaves the camera inside the room."""
        dice, room, ahead_rad = self.dice, self.layout.floor.area, self.wall * QUARTER_RAD
        walls_rad = (ahead_rad, ahead_rad + self.rival_rad)
        if not self.words.names_a_wall:
            by_a_wall = table and shot.table not in _FREESTANDING
            ahead_m = table.half_x_m + 0.02 if table and by_a_wall else dice.uniform(*shot.wall_m)
            to_walls_m = [ahead_m, dice.uniform(1.2, 2 * room.reach_m(walls_rad[1]) - 1.2)]
        else:
            to_walls_m = [dice.uniform(110, 145) / shot.px_per_m for _ in walls_rad]
        out_m = [room.reach_m(rad) - to_m for rad, to_m in zip(walls_rad, to_walls_m, strict=True)]
        aim_m = point_at(walls_rad, out_m)
        back_m = turned((-self.rig.range_m, 0, 0), self.gaze_rad)
        head = Footprint(aim_m[0] + back_m[0], aim_m[1] + back_m[1], 0, 0).grown(
            _CAMERA_CLEARANCE_M
        )
        return aim_m if room.holds(head) else None

    def _table_m(self, table: Footprint) -> tuple[float, float]:
        """Under the aim, or else in the corner between the two named walls."""
        if not self.words.names_a_wall:
            return self.aim_m
        room, walls_rad = (
            self.layout.floor.area,
            (self.viewer_rad, self.viewer_rad + self.rival_rad),
        )
        out_m = [
            room.reach_m(r) - table.reach_m(r) - self.dice.uniform(0.02, 0.06) for r in walls_rad
        ]
        return point_at(walls_rad, out_m)

    def _camera(self, width: int, height: int) -> Camera:
        camera = self.rig.camera(self._axes.yaw_rad, width, height)
        return replace(
            camera, position_m=self.eye_m, look_at_m=(*self.aim_m, self.rig.aim_height_m)
        )

    @property
    def is_easy(self) -> bool:
        return not self.level.max_height_m

    @property
    def viewer_rad(self) -> float:
        """The heading of the camera's or the world's frame."""
        return self.wall * QUARTER_RAD if self.words.frame == "world" else self.gaze_rad

    def draw_front_rad(self, *names: str) -> float:
        """A way to face in which all these show their fronts, as they would in its rival."""
        limit_deg = min(FRONT_SHOWS_DEG[name] for name in names) - 45 - _FACING_SLACK_DEG
        middle_rad = math.radians(self.dice.uniform(-limit_deg, limit_deg))
        return self.gaze_rad + math.pi + middle_rad - self.rival_rad / 2

    def natural_yaw_rad(self, name: str, square_to_rad: float | None = None) -> float:
        """A random turn that leaves the item recognisable, about square to a heading if given."""
        limit_rad = math.radians(_FACE_SHOWS_DEG.get(name, 180))
        if square_to_rad is not None and limit_rad < math.pi:
            limit_rad = max(0, limit_rad - QUARTER_RAD / 2)  # Squaring it may turn it by this much.
        yaw_rad = self.gaze_rad + math.pi + self.dice.uniform(-limit_rad, limit_rad)
        if square_to_rad is None:
            return yaw_rad
        return yaw_rad - math.remainder(yaw_rad - square_to_rad, QUARTER_RAD)

    def item(self, name: str) -> Item:
        if name == "filing cabinet":  # In black, its drawers do not show.
            return make_item(name, "gray")
        return vivid_item(self.layout, name)

    def extras(self, names: Sequence[str]) -> list[str]:
        """Those of the names, shuffled, that no two things would then answer to."""
        return one_of_each(self.dice, [name for name in names if name not in self.layout.without])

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
            -area.end_m(rad + math.pi) < at_floor_m + per_height * z_m + 0.3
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
        us, vs, depths_m = zip(
            *(
                self.rig.project(x_m + side * half_x_m, y_m + out_m, z_m)
                for side in (-1, 1)
                for out_m, z_m in ((-half_y_m, low_m), (half_y_m, high_m))
            ),
            strict=True,
        )
        box = Box(min(us), min(vs), max(us), max(vs))
        border_px = _BORDER_PX + _CORNER_SHARE * (box.right - box.left)
        is_inside = self.rig.shows(*box[:2], border_px) and self.rig.shows(*box[2:], border_px)
        return box if is_inside and min(depths_m) > 0 else None

    def to_rig(self, x_m: float, y_m: float) -> tuple[float, float]:
        return turned((x_m - self.aim_m[0], y_m - self.aim_m[1], 0), -self._axes.yaw_rad)[:2]

    def open_box(self, area: Footprint, low_m: float, high_m: float) -> Box | None:
        """The same, if it neither hides a named thing nor is hidden by one."""
        box = self.box(area, low_m, high_m)
        return box if box and not any(box.covers(other) for other in self.boxes) else None

    def known_between_m(self, item: Item, z_m: float) -> tuple[float, float]:
        """From how near to how far, on the floor plan, an item at a height can be recognised."""
        drop_m = self.eye_m[2] - z_m - item.size_m[2] / 2
        sight_m = max(item.size_m) * self.rig.focal_px / _MIN_SPAN_PX
        nearest_m = drop_m / math.tan(math.radians(_STEEPEST_DEG.get(item.name, 90)))
        return nearest_m, math.sqrt(max(0, sight_m**2 - drop_m**2))

    def can_be_known(self, item: Item, area: Footprint, z_m: float) -> bool:
        """Whether an item there is large enough to name, and turned so that it can be."""
        nearest_m, farthest_m = self.known_between_m(item, z_m)
        turn_rad = math.remainder(self.toward_eye_rad(area) - area.yaw_rad, math.tau)
        is_turned_well = abs(math.degrees(turn_rad)) <= _FACE_SHOWS_DEG.get(item.name, 180)
        return is_turned_well and nearest_m < math.dist(area[:2], self.eye_m[:2]) < farthest_m

    def toward_eye_rad(self, area: Footprint) -> float:
        return math.atan2(self.eye_m[1] - area.y_m, self.eye_m[0] - area.x_m)

    def put(self, item: Item, area: Footprint) -> RoomObject | None:
        """Stand an item on the surface, if a question could then name it."""
        z_m = self.platform.z_m
        if not (self.platform.area.holds(area) and self.can_be_known(item, area, z_m)):
            return None
        box = self.open_box(area, z_m, z_m + item.size_m[2])
        return box and self.stand(item, area, self.platform, box)

    def stand(self, item: Item, area: Footprint, platform: Platform, box: Box) -> RoomObject | None:
        """Stand a named item whose box is known to be open."""
        if thing := self.layout.stand(item, platform, area.x_m, area.y_m, area.yaw_rad):
            self.layout.without = {*self.layout.without, *lookalikes(item.name)}
            self.boxes.append(box)
            self.cast.append(item.name)
            self.keep_in_sight(area, platform.z_m)
        return thing

    def retry(self, tries: int, attempt: Callable[[], _Found]) -> _Found:
        """The first attempt that does not give up. The others leave nothing behind."""
        for _ in range(tries):
            before = self.layout.copy(), [*self.boxes], [*self.cast], [*self._in_sight]
            try:
                return attempt()
            except NoRoomError as e:
                err = e
                self.layout, self.boxes, self.cast, self._in_sight = before
        raise err

    def keep_in_sight(self, area: Footprint, z_m: float) -> None:
        """Have the furniture and the clutter leave an area open to the camera."""
        self._in_sight.append((area, z_m))

    def clear_the_view(self) -> None:
        """Reserve the camera's place, and its lines of sight."""
        eye_m, eye_z_m = self.eye_m[:2], self.eye_m[2]
        self.layout.reserve(Footprint(*eye_m, 0.3, 0.3), eye_z_m - 0.7, eye_z_m + 0.3)
        for area, z_m in self._in_sight:
            toward_rad, length_m = self.toward_eye_rad(area), math.dist(area[:2], eye_m)
            half_m = area.reach_m(toward_rad + QUARTER_RAD)
            axes = area._replace(yaw_rad=toward_rad)
            for start, end in ((-area.reach_m(toward_rad) / length_m, 0.25), (0.25, 0.9)):
                middle_m = axes.to_world((start + end) / 2 * length_m, 0)
                stretch = Footprint(*middle_m, (end - start) / 2 * length_m, half_m, toward_rad)
                low_m = z_m + max(start, 0) * min(eye_z_m - z_m, length_m)
                self.layout.reserve(stretch, low_m, max(eye_z_m, z_m + 0.4))
        if self.words.names_a_wall:
            self._bare_the_corner()

    def _bare_the_corner(self) -> None:
        room, walls_rad = (
            self.layout.floor.area,
            (self.viewer_rad, self.viewer_rad + self.rival_rad),
        )
        corner_m = point_at(walls_rad, [room.reach_m(rad) for rad in walls_rad])
        half_m = math.dist(corner_m, self.aim_m)
        top_m = self.platform.z_m + 0.6
        self.layout.reserve(Footprint(*corner_m, half_m, half_m), top_m - 0.1, top_m)


def point_at(headings_rad: Sequence[float], distances_m: Sequence[float]) -> tuple[float, float]:
    """The point with these coordinates along two headings at right angles."""
    pairs = list(zip(headings_rad, distances_m, strict=True))
    return sum(m * math.cos(rad) for rad, m in pairs), sum(m * math.sin(rad) for rad, m in pairs)
