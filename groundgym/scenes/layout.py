"""Placing objects in front of a known camera, so that few scenes fail once rendered.

Points are in the stage's frame: see `rig`. Single placements are in plain floats, as they run for
every problem and a NumPy call costs more than a dart.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from random import Random

from groundgym.scenes.camera import Camera
from groundgym.scenes.primitives import Vec3
from groundgym.scenes.rig import Rig, turned
from groundgym.scenes.samplers import MIN_GAP_M, sample_light
from groundgym.scenes.scene import HALF_SIZE_RANGES_M, Scene, SceneObject
from groundgym.scenes.supports import POST_M, SUPPORT_SPANS, Support

Aim = Callable[[], tuple[float, ...]]  # Gives (x, y), or a centre (x, y, z).
Appearance = Mapping[str, str]
OUTLINES = {"sphere": 1.05, "cylinder": 1.3, "cube": 1.45}  # Radii in a picture, in half sizes.
MIN_HALF_SIZE_PX = 5.5  # Of anything smaller, the shape and the material cannot be told.
_AT_THE_EDGE = 1.12  # Perspective stretches an outline there.
_DARTS = 40
_LOWEST_M = 0.25  # Of a support whose height is drawn here.
_FOOT_PX = 3.0  # Of floor that shows around the point under an object.
_MAY_HIDE_FOOT_M = 0.6  # Above this height, an object must not hide its own support's foot.
_ON_THE_FLOOR_M = 1e-6
_STACKED_SHARE = 0.5  # Of the small extras that could stand on another.
_FURNITURE_SHARE = 0.7  # Of stands, which give way to wider furniture if there is room.
_HIGHEST_M = {"steps": 0.8, "table": 1.5, "shelf": math.inf}


class NoRoomError(Exception):
    """An object found no place. The caller starts a new layout."""


@dataclass(slots=True, eq=False)
class Spot:
    """A placed object. Its look's colour and material may be changed until the scene is built."""

    look: Appearance
    position_m: Vec3
    half_size_m: float
    footprint_m: float  # The radius of floor that it and its support take.
    base: "Spot | None" = None  # The object that it stands on.
    u: float = 0.0
    v: float = 0.0
    depth_m: float = 0.0
    radius_px: float = 0.0
    foot_u: float = 0.0  # The pixel of the floor under it.
    foot_v: float = 0.0
    post_px: float = 0.0  # Half the width of its support in the picture, or 0 without one.
    span_px: float = 0.0  # How far to the side of its centre it, or the floor under it, may reach.

    @property
    def height_m(self) -> float:
        """Of its underside above the floor."""
        return self.position_m[2] - self.half_size_m


class Layout:
    """Objects that are apart, whole in the window, large enough, and that hide little.

    The floor under each shows too. `overlap` is the share of an outline's width that a nearer one
    may cover. `raised_share` of the heights that are drawn here are off the floor.
    """

    def __init__(
        self,
        dice: Random,
        rig: Rig,
        *,
        overlap: float,
        max_height_m: float,
        raised_share: float,
    ) -> None:
        self.dice, self.rig, self.spots = dice, rig, list[Spot]()
        self.max_height_m, self.raised_share = max_height_m, raised_share
        self._uncovered = 1 - 2 * overlap

    def anywhere(self, share: float = 1.0) -> tuple[float, float]:
        """A point on the floor in view, or on its middle `share`."""
        random, rig = self.dice.random, self.rig
        y = rig.near_y_m + (rig.far_y_m - rig.near_y_m) * (0.5 + share * (random() - 0.5))
        return (2 * random() - 1) * 0.92 * share * rig.half_width_m(y), y

    def around(
        self,
        spot: Spot,
        distance_m: tuple[float, float],
        bearing_rad: tuple[float, float] = (0.0, math.tau),
    ) -> Aim:
        """An aim at a range of ground distances and bearings from a spot."""
        x, y, _ = spot.position_m

        def aim() -> tuple[float, float]:
            radius, angle = self.dice.uniform(*distance_m), self.dice.uniform(*bearing_rad)
            return x + radius * math.cos(angle), y + radius * math.sin(angle)

        return aim

    def draw_half_size_m(self, look: Appearance, depth_m: float = 0.0) -> float:
        """A half size of the look's class, if possible one that is large enough at a depth."""
        low, high = HALF_SIZE_RANGES_M[look["size"]]
        low = min(high, max(low, 1.001 * MIN_HALF_SIZE_PX * depth_m / self.rig.focal_px))
        return low + (high - low) * self.dice.random()

    def draw_height_m(self) -> float:
        """A height for an object's underside."""
        if self.max_height_m <= _LOWEST_M or self.dice.random() >= self.raised_share:
            return 0.0
        return _LOWEST_M + (self.max_height_m - _LOWEST_M) * self.dice.random()

    def place(
        self,
        look: Appearance,
        aim: Aim | None = None,
        accept: Callable[[Vec3], bool] | None = None,
        *,
        half_size_m: float | None = None,
        height_m: float | None = None,
        darts: int = _DARTS,
    ) -> Spot:
        """Add an object where `aim` lands and `accept` takes its centre, or raise NoRoomError.

        Its size, and its underside's height, are drawn for each dart unless they are given.
        """
        aim, rig = aim or self.anywhere, self.rig
        for _ in range(darts):
            point = aim()
            x, y = point[0], point[1]
            half = half_size_m or self.draw_half_size_m(look, rig.distance_m + y * rig.cos)
            if len(point) > 2:
                z = point[2]
            else:
                z = half + (self.draw_height_m() if height_m is None else height_m)
            if (not accept or accept((x, y, z))) and (spot := self.put(look, (x, y, z), half)):
                return spot
        raise NoRoomError

    def put(
        self, look: Appearance, position_m: Vec3, half_size_m: float, base: Spot | None = None
    ) -> Spot | None:
        """Add an object with its centre at a point, and what holds it there, if there is room."""
        if not -_ON_THE_FLOOR_M < position_m[2] - half_size_m <= self.max_height_m:
            return None
        spot = Spot(look, position_m, half_size_m, _footprint_m(look, half_size_m), base)
        if not self._has_floor(spot):
            return None
        self._project(spot)
        if not (self._shows(spot) and self._is_clear(spot)):
            return None
        self.spots.append(spot)
        return spot

    def stack(self, look: Appearance, base: Spot) -> Spot | None:
        """Stand a small object on a large cube or cylinder that is bare, if there is room."""
        if look["size"] != "small" or not _can_carry(base):
            return None
        if any(spot.base is base for spot in self.spots):
            return None
        (x, y, z), half = base.position_m, self.draw_half_size_m(look, base.depth_m)
        return self.put(look, (x, y, z + base.half_size_m + half), half, base)

    def scatter(self, looks: Iterable[Appearance]) -> list[Spot]:
        """Add objects anywhere, some of them on each other. Large ones go first."""
        spots: list[Spot] = []
        bases: list[Spot] = []
        for look in sorted(looks, key=lambda look: look["size"] != "large"):
            spot = None
            if bases and look["size"] == "small" and self.dice.random() < _STACKED_SHARE:
                spot = self.stack(look, bases.pop())
            spots.append(spot or self.place(look))
            if _can_carry(spots[-1]) and self.dice.random() < self.raised_share:
                bases.append(spots[-1])
        return spots

    def _project(self, spot: Spot) -> None:
        rig, (x, y, z) = self.rig, spot.position_m
        spot.u, spot.v, spot.depth_m = rig.project(x, y, z)
        spot.foot_u, spot.foot_v, _ = rig.project(x, y, 0.0)
        px_per_m = rig.focal_px / spot.depth_m
        spot.radius_px = spot.half_size_m * OUTLINES[spot.look["shape"]] * px_per_m
        spot.span_px = spot.radius_px + abs(spot.foot_u - spot.u) + _FOOT_PX
        if z - spot.half_size_m > _ON_THE_FLOOR_M and not (spot.base or spot.post_px):
            spot.post_px = POST_M * px_per_m

    def _shows(self, spot: Spot) -> bool:
        rig = self.rig
        return bool(
            0 < MIN_HALF_SIZE_PX * spot.depth_m <= spot.half_size_m * rig.focal_px
            and rig.shows(spot.u, spot.v, _AT_THE_EDGE * spot.radius_px)
            and rig.shows(spot.foot_u, spot.foot_v, _FOOT_PX + 2 * spot.post_px)
            and (
                not spot.post_px
                or spot.height_m < _MAY_HIDE_FOOT_M
                or math.hypot(spot.u - spot.foot_u, spot.v - spot.foot_v) > spot.radius_px
            )
        )

    def _has_floor(self, spot: Spot) -> bool:
        hypot, (x, y, _), reach_m = math.hypot, spot.position_m, spot.footprint_m + MIN_GAP_M
        for other in reversed(self.spots):  # A dart is often aimed beside the latest.
            other_x, other_y, _ = other.position_m
            is_near = hypot(x - other_x, y - other_y) < reach_m + other.footprint_m
            if is_near and other is not spot and other is not spot.base:
                return False
        return True

    def _is_clear(self, spot: Spot) -> bool:
        """Whether it neither hides another nor is hidden."""
        u, span_px = spot.u, spot.span_px + spot.post_px
        for other in reversed(self.spots):
            # Most pairs are nowhere near each other's column of the picture.
            if abs(u - other.u) > span_px + other.span_px + other.post_px:
                continue
            near, far = (spot, other) if spot.position_m[1] < other.position_m[1] else (other, spot)
            if other is not spot and other is not spot.base and self._hides(near, far):
                return False
        return True

    def _hides(self, near: Spot, far: Spot) -> bool:
        """Whether one object or its support covers too much of a farther one, or of its foot."""
        front, back = (near, far) if near.depth_m < far.depth_m else (far, near)
        apart_px = math.hypot(near.u - far.u, near.v - far.v)
        if apart_px < front.radius_px + self._uncovered * back.radius_px:
            return True
        foot_px = _FOOT_PX + far.post_px if far.post_px else 0.0
        if math.hypot(near.u - far.foot_u, near.v - far.foot_v) < near.radius_px + foot_px:
            return True
        return bool(near.post_px) and (
            _from_post_px(near, far.u, far.v) < near.post_px + 0.7 * far.radius_px
            or _from_post_px(near, far.foot_u, far.foot_v) < near.post_px + foot_px
        )

    def _support(self, spot: Spot, yaw_rad: float, heading_rad: float) -> Support:
        """A stand, or wider furniture where that is in the way of nothing."""
        dice, (x, y, _), height_m = self.dice, spot.position_m, spot.height_m
        half_m = spot.half_size_m * (0.8 if spot.look["shape"] == "sphere" else 1.08)
        kind = "stand"
        if dice.random() < _FURNITURE_SHARE:
            wider = dice.choice([name for name, most in _HIGHEST_M.items() if height_m < most])
            before = spot.footprint_m, spot.post_px
            spot.footprint_m = half_m * math.hypot(*SUPPORT_SPANS[wider])
            spot.post_px = 0.85 * spot.footprint_m * self.rig.focal_px / spot.depth_m
            shows = self.rig.shows(spot.foot_u, spot.foot_v, spot.post_px)
            if shows and self._has_floor(spot) and self._is_clear(spot):
                kind = wider
            else:
                spot.footprint_m, spot.post_px = before
        top_m = turned((x, y, height_m), heading_rad)
        return Support(kind=kind, top_m=top_m, half_size_m=half_m, yaw_rad=yaw_rad)

    def draw_heading_rad(self) -> float:
        """How far the stage is turned against the floor's tiles."""
        return self.dice.uniform(0, math.tau)

    def cameras(self, heading_rad: float, width: int, height: int) -> tuple[Camera, ...]:
        return (self.rig.camera(heading_rad, width, height),)

    def build(self, scene_id: str, width: int, height: int) -> tuple[Scene, tuple[Camera, ...]]:
        """The scene and its cameras, turned to a random heading and with ids in random order."""
        dice, objects, supports = self.dice, [], []
        heading_rad = self.draw_heading_rad()
        for number, spot in enumerate(sorted(self.spots, key=lambda _: dice.random())):
            yaw_rad = dice.random() * math.pi
            objects.append(
                SceneObject(
                    id=number,
                    position_m=turned(spot.position_m, heading_rad),
                    yaw_rad=yaw_rad % (math.pi / 2),
                    width_m=2 * spot.half_size_m,
                    **spot.look,
                )
            )
            if spot.post_px:
                supports.append(self._support(spot, yaw_rad, heading_rad))
        # From the camera's side, so that the faces in view show their colours.
        light_dir = sample_light(dice, heading_rad - dice.uniform(0, math.pi))
        scene = Scene(
            id=scene_id, objects=tuple(objects), supports=tuple(supports), light_dir=light_dir
        )
        return scene, self.cameras(heading_rad, width, height)


def _footprint_m(look: Appearance, half_size_m: float) -> float:
    return half_size_m * (1.42 if look["shape"] == "cube" else 1.1)


def _can_carry(spot: Spot) -> bool:
    return spot.look["size"] == "large" and spot.look["shape"] != "sphere"


def _from_post_px(spot: Spot, u: float, v: float) -> float:
    """A pixel's distance from the line that joins an object to its foot."""
    du, dv, u, v = spot.foot_u - spot.u, spot.foot_v - spot.v, u - spot.u, v - spot.v
    along = min(1.0, max(0.0, (u * du + v * dv) / (du * du + dv * dv + 1e-9)))
    return math.hypot(u - along * du, v - along * dv)
