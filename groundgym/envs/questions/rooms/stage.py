"""One attempt at setting a question's objects in a furnished room, and at framing them."""

import math
from collections.abc import Sequence

import numpy as np

from groundgym.envs.questions.base import Settings
from groundgym.envs.questions.rooms.view import FRONT_SHOWS_DEG
from groundgym.envs.questions.rooms.wording import Words
from groundgym.scenes.camera import Camera
from groundgym.scenes.catalogue import ITEM_COLORS, Item, make_item
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.primitives import Floats
from groundgym.scenes.relations import resolution_scale
from groundgym.scenes.rooms import RoomObject
from groundgym.scenes.rooms.footprint import Footprint
from groundgym.scenes.rooms.layout import Furnishing, Platform
from groundgym.scenes.rooms.views import Gaze
from groundgym.scenes.samplers import fitted_fov_y_deg

_TABLES = ("dining table", "coffee table")
_AGAINST_A_WALL = ("counter", "desk", "sideboard")
_DULL = ("white", "beige", "brown", "gray")  # Floors and furniture come in these.
_FACE_SHOWS_DEG = {**FRONT_SHOWS_DEG, "mug": 55}  # A mug is known by its handle.
_MIN_SPAN_PX = 27  # Of a named object's longest side, at 320x240.
_CAMERA_CLEARANCE_M = 0.2
_WALL_SHOWS_M = 0.6
_WALLSIDE_M = 0.7  # The floor this near a wall is mostly under furniture.


def vivid_item(layout: Furnishing, name: str) -> Item:
    """The item in a colour that stands out from what it rests on, where it comes in one."""
    colors = [color for color in ITEM_COLORS[name] if color not in _DULL]
    return make_item(name, layout.dice.choice(colors or ITEM_COLORS[name]))


def stand_named(
    layout: Furnishing, item: Item, platform: Platform, place_m: tuple[float, float], yaw_rad: float
) -> RoomObject:
    """Stand an object that the question needs, or give up the attempt."""
    thing = layout.stand(item, platform, *place_m, yaw_rad)
    if thing is None:
        raise NoRoomError
    return thing


def work_surface(layout: Furnishing, on_floor: bool) -> Platform:
    """The floor, or the top of a piece of furniture with room for a question."""
    if on_floor:
        return layout.floor
    tops = [top for top in layout.platforms if top.name in _TABLES + _AGAINST_A_WALL]
    return layout.dice.choices(tops, [top.area.half_x_m**2 for top in tops])[0]


class Stage:
    """A platform and the way that a camera looks at it. Methods raise NoRoomError on failure.

    `wall` is the one that the world frame is named after. The camera never faces it squarely, so
    that the world's directions differ from the camera's.
    """

    def __init__(
        self,
        layout: Furnishing,
        words: Words,
        settings: Settings,
        platform: Platform,
        tilt_deg: tuple[float, float],
    ) -> None:
        dice = self.dice = layout.dice
        self.layout, self.words, self.platform = layout, words, platform
        self.margin = settings.difficulty.margin
        if words.on_floor or platform.name in _TABLES:
            self.wall, widest_deg = dice.randrange(4), 78
        else:
            self.wall, widest_deg = round(platform.area.yaw_rad / (math.pi / 2) + 2) % 4, 50
        off_deg = dice.choice((-1, 1)) * dice.uniform(12 if words.names_a_wall else 0, widest_deg)
        fov_y_deg = dice.uniform(54, 62) if words.names_a_wall else dice.uniform(46, 56)
        self.gaze = Gaze(
            heading_rad=self.wall * math.pi / 2 + math.radians(off_deg),
            tilt_rad=math.radians(dice.uniform(*tilt_deg)),
            fov_y_deg=fitted_fov_y_deg(fov_y_deg, settings.width, settings.height),
            width=settings.width,
            height=settings.height,
        )

    def heading_rad(self, anchor_yaw_rad: float, relation: str) -> float:
        """The direction that a relation means in the question's frame."""
        own = self.words.frame == "object"
        return (anchor_yaw_rad if own else self._viewer_rad()) + self.words.turn_rad(relation)

    def _viewer_rad(self) -> float:
        return self.gaze.heading_rad if self.words.frame == "camera" else self.wall * math.pi / 2

    def natural_yaw_rad(self, name: str) -> float:
        """A random turn that leaves the item recognisable."""
        limit_rad = math.radians(_FACE_SHOWS_DEG.get(name, 180))
        return self.gaze.heading_rad + math.pi + self.dice.uniform(-limit_rad, limit_rad)

    def stand_anchor(self, side: str, clear_m: float, askew_deg: float | None = None) -> RoomObject:
        """Stand the anchor anywhere that leaves `clear_m` of the platform on one side of it.

        With `askew_deg` it stands that nearly square to the frame's axes.
        """
        item, area = vivid_item(self.layout, self.words.anchor), self.platform.area
        yaw_rad = self.natural_yaw_rad(item.name)
        if askew_deg is not None and self.words.frame != "object":
            yaw_rad -= math.remainder(yaw_rad - self._viewer_rad(), math.pi / 2)
            yaw_rad += math.radians(self.dice.uniform(-askew_deg, askew_deg))
        shape = Footprint(0, 0, item.size_m[0] / 2, item.size_m[1] / 2, yaw_rad)
        heading_rad, offsets_m = self.heading_rad(yaw_rad, side), []
        for axis_rad in (area.yaw_rad, area.yaw_rad + math.pi / 2):
            free_m = area.reach_m(axis_rad) - shape.reach_m(axis_rad)
            free_m -= _WALLSIDE_M if self.words.on_floor else 0
            needed_m = clear_m * math.cos(heading_rad - axis_rad)
            if abs(needed_m) > 2 * free_m:
                raise NoRoomError
            offsets_m.append(
                self.dice.uniform(-free_m - min(needed_m, 0), free_m - max(needed_m, 0))
            )
        return stand_named(self.layout, item, self.platform, area.to_world(*offsets_m), yaw_rad)

    def shoot(
        self,
        named: Sequence[RoomObject],
        points_m: Sequence[Floats] = (),
        *,
        back_off_m: tuple[float, float] | None = None,
    ) -> Camera:
        """A camera that sees the objects and points, with a range of distance to spare."""
        framed_m = np.concatenate([*(thing.corners_m() for thing in named), *points_m])
        spare_m = self.dice.uniform(*back_off_m or (0.1, 1.3 if self.words.on_floor else 0.8))
        camera = self.gaze.framing(self.dice, framed_m, spare_m)
        x_m, y_m, z_m = camera.position_m
        head = Footprint(x_m, y_m, _CAMERA_CLEARANCE_M, _CAMERA_CLEARANCE_M)
        heights_m = (z_m - _CAMERA_CLEARANCE_M, z_m + _CAMERA_CLEARANCE_M)
        if not (
            self.layout.floor.area.holds(head)
            and heights_m[1] < self.layout.size_m[2]
            and self.layout.is_free(head, *heights_m)
            and all(_looks_large(thing, camera) for thing in named)
            and (not self.words.names_a_wall or self._wall_is_ahead(camera))
            and all(_shows_its_face(thing, camera) for thing in named)
        ):
            raise NoRoomError
        self.layout.reserve(head.grown(0.15), z_m - 0.7, z_m)
        for thing in named:
            self.keep_in_sight(thing.footprint, thing.position_m[2], camera)
        return camera

    def _wall_is_ahead(self, camera: Camera) -> bool:
        """Whether the picture's top edge meets the wall well above the furniture's feet."""
        heading = self.wall * math.pi / 2
        outward = np.array([math.cos(heading), math.sin(heading), 0])
        top_px = [(0.2 * camera.width, 0), (0.8 * camera.width, 0)]
        rays = camera.unproject(top_px, (1, 1)) - camera.position_m
        ray = rays[(rays @ outward).argmax()]
        to_wall_m = self.layout.size_m[self.wall % 2] / 2 - outward @ camera.position_m
        return bool(camera.position_m[2] + ray[2] * to_wall_m / (ray @ outward) > _WALL_SHOWS_M)

    def keep_in_sight(self, area: Footprint, z_m: float, camera: Camera) -> None:
        """Keep clutter off an area, and off the ground between it and the camera."""
        toward = math.atan2(camera.position_m[1] - area.y_m, camera.position_m[0] - area.x_m)
        length_m = 0.6 if self.words.on_floor else 0.2
        center_m = area._replace(yaw_rad=toward).to_world(length_m / 2, 0)
        halves_m = (area.reach_m(toward) + length_m / 2, area.reach_m(toward + math.pi / 2))
        self.layout.reserve(Footprint(*center_m, *halves_m, toward), z_m, z_m + 0.1)


def _looks_large(thing: RoomObject, camera: Camera) -> bool:
    span_px = (
        max(thing.item.size_m) * camera.focal_px / math.dist(thing.center_m, camera.position_m)
    )
    return span_px >= _MIN_SPAN_PX * resolution_scale(camera.width, camera.height)


def _shows_its_face(thing: RoomObject, camera: Camera) -> bool:
    (x_m, y_m, _), (camera_x_m, camera_y_m, _) = thing.center_m, camera.position_m
    turn_rad = math.remainder(
        math.atan2(camera_y_m - y_m, camera_x_m - x_m) - thing.yaw_rad, math.tau
    )
    return abs(math.degrees(turn_rad)) <= _FACE_SHOWS_DEG.get(thing.name, 180)
