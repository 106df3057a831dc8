"""One attempt at setting a question's things before a camera, so that each can be named.

The furniture comes afterwards, and goes wherever it leaves the view open.
"""

import math
from collections.abc import Callable, Sequence
from random import Random

import numpy as np

from groundgym.envs.questions.base import Settings
from groundgym.envs.questions.rooms.framing import (
    MAX_COVER,
    QUARTER_RAD,
    Box,
    Found,
    Framing,
    Shot,
    point_at,
)
from groundgym.envs.questions.rooms.view import FRONT_SHOWS_DEG
from groundgym.envs.questions.rooms.wording import Words, one_of_each
from groundgym.scenes.catalogue import ITEM_COLORS, Item, make_item
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.primitives import Floats
from groundgym.scenes.rooms import RoomObject
from groundgym.scenes.rooms.footprint import Footprint
from groundgym.scenes.rooms.layout import Furnishing, Platform, lookalikes

_MIN_SPAN_PX = 27  # Of a named object's longest side, at 320x240.
_DULL = ("white", "beige", "brown", "gray")  # Floors and furniture come in these.
_FACE_SHOWS_DEG = {**FRONT_SHOWS_DEG, "mug": 55, "row of books": 60}  # By a handle, and by spines.
# From more steeply above, little of these shows but a lid.
_STEEPEST_DEG = {
    "microwave": 60,
    "coffee machine": 62,
    "radio": 64,
    "alarm clock": 64,
    "bottle": 64,
}
_FACING_SLACK_DEG = 5


def vivid_item(layout: Furnishing, name: str) -> Item:
    """The item in a colour that stands out from what it rests on, where it comes in one."""
    colors = [color for color in ITEM_COLORS[name] if color not in _DULL]
    return make_item(name, layout.dice.choice(colors or ITEM_COLORS[name]))


class Stage(Framing):
    """A framing, and the named things that stand in it."""

    def __init__(self, dice: Random, words: Words, settings: Settings, shot: Shot) -> None:
        super().__init__(dice, words, settings, shot)
        self.boxes: list[Box] = []
        self.cast: list[str] = []  # The things that could have been asked about.
        self._in_sight: list[tuple[Footprint, float]] = []

    @property
    def is_easy(self) -> bool:
        return not self.level.max_height_m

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

    def open_places_m(self, item: Item, darts: int) -> Floats:
        """Those of some random places (n, 2) at which `put` is likely to take an item."""
        places_m, z_m = self.places_m(darts), self.platform.z_m
        radius_m, height_m = sum(item.size_m[:2]) / 4, item.size_m[2]
        nearest_m, farthest_m = self.known_between_m(item, z_m)
        away_m = np.hypot(*(places_m - self.eye_m[:2]).T)
        is_known = (nearest_m < away_m) & (away_m < farthest_m)
        places_m = places_m[is_known & self.shows(places_m, radius_m, height_m)]
        boxes = np.array(
            self.corners_px(*self.to_rig(*places_m.T), radius_m, radius_m, z_m, z_m + height_m)
        )[:, :2]
        lows, highs = boxes.min(axis=0).T, boxes.max(axis=0).T
        others = np.reshape(self.boxes, (-1, 1, 4))
        shared = (np.minimum(highs, others[..., 2:]) - np.maximum(lows, others[..., :2])).clip(0)
        smaller = np.minimum(
            (highs - lows).prod(axis=1), (others[..., 2:] - others[..., :2]).prod(axis=2)
        )
        return places_m[(shared.prod(axis=2) <= MAX_COVER * smaller).all(axis=0)]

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

    def retry(self, tries: int, attempt: Callable[[], Found]) -> Found:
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
        room, walls_rad = self.layout.floor.area, self.walls_rad
        corner_m = point_at(walls_rad, [room.reach_m(rad) for rad in walls_rad])
        half_m = math.dist(corner_m, self.aim_m)
        top_m = self.platform.z_m + 0.6
        self.layout.reserve(Footprint(*corner_m, half_m, half_m), top_m - 0.1, top_m)
