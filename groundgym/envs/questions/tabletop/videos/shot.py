"""A layout that a moving camera films."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.questions.difficulty import Difficulty
from groundgym.scenes.camera import Camera
from groundgym.scenes.layout import Appearance, Layout, NoRoomError, Spot
from groundgym.scenes.primitives import Floats, Vec3
from groundgym.scenes.rig import Rig, turned
from groundgym.scenes.supports import Support

_MAX_HEIGHT_M = 0.7  # Of a stand. A taller one would lift its object out of the close views.
_REACH = 1.6  # How far from its centre any part of an object may show, in half sizes.
_IN_THE_WAY_M = 3.0  # Objects that are farther apart hide little of each other.
_OFF_THE_GRID_DEG = 20  # Tiles that run with the camera's path are easy to count along.
_LINK_DARTS = 200

Seen = NDArray[np.bool_]  # Which frames show each object, as (objects, frames).


class Pose(NamedTuple):
    """The point of the floor that a camera looks over, and its turn to the left."""

    x_m: float
    y_m: float
    turn_rad: float = 0.0

    def to_own(self, x: Any, y: Any) -> tuple[Any, Any]:
        """A point of the stage, as metres to the right of this pose and ahead of it."""
        x, y = x - self.x_m, y - self.y_m
        cos, sin = math.cos(self.turn_rad), math.sin(self.turn_rad)
        return x * cos + y * sin, y * cos - x * sin

    def to_stage(self, x: Any, y: Any) -> tuple[Any, Any]:
        x, y, _ = turned((x, y, 0.0), self.turn_rad)
        return x + self.x_m, y + self.y_m


class MovingRig(Rig):
    """A rig that is carried to a `pose` on the stage."""

    pose = Pose(0.0, 0.0)

    def to_camera(self, x: Any, y: Any, z: Any) -> tuple[Any, Any, Any]:
        return super().to_camera(*self.pose.to_own(x, y), z)

    def margins_m(self, poses: Sequence[Pose], points_m: Floats) -> Floats:
        """How far inside each pose's window each point is, as (points, poses)."""
        (x_m, y_m, turn_rad), (x, y, z) = np.array(poses).T, points_m.T[..., None]
        flat = (x - x_m + 1j * (y - y_m)) * np.exp(-1j * turn_rad)
        right, down, depth = super().to_camera(flat.real, flat.imag, z)
        across, up = (half / self.focal_px for half in (self.half_width_px, self.half_height_px))
        return np.minimum(across * depth - np.abs(right), up * depth - np.abs(down))

    def edge_y_m(self, v: float, z_m: float = 0.0) -> float:
        """How far ahead of its pose a row of the picture meets a height."""
        return float(self.on_ray(0.0, v, self.depth_at(0.0, v, z_m))[1])

    def camera(self, heading_rad: float, width: int, height: int) -> Camera:
        camera = super().camera(heading_rad + self.pose.turn_rad, width, height)
        shift_m = np.array(turned((self.pose.x_m, self.pose.y_m, 0.0), heading_rad))
        return replace(
            camera, position_m=shift_m + camera.position_m, look_at_m=shift_m + camera.look_at_m
        )


class Shot(Layout):
    """Objects that are each plain to see from one of the `poses`, and that link the frames."""

    rig: MovingRig

    def __init__(
        self, dice: Random, level: Difficulty, rig: MovingRig, poses: Sequence[Pose]
    ) -> None:
        super().__init__(
            dice,
            rig,
            overlap=level.overlap,
            max_height_m=min(level.max_height_m, _MAX_HEIGHT_M),
            raised_share=level.raised_share,
        )
        self.poses = poses

    def margins_m(self, points_m: Any) -> Floats:
        """How far inside each frame each point is, as (points, frames)."""
        return self.rig.margins_m(self.poses, np.reshape(points_m, (-1, 3)))

    def glimpses(self) -> Seen:
        """Which frames may show something of each object so far."""
        reach_m = [[_REACH * spot.half_size_m] for spot in self.spots]
        return self.margins_m([spot.position_m for spot in self.spots]) > -np.array(reach_m)

    def anywhere(self, share: float = 1.0) -> tuple[float, float]:
        return self.dice.choice(self.poses).to_stage(*super().anywhere(share))

    def put(
        self, look: Appearance, position_m: Vec3, half_size_m: float, base: Spot | None = None
    ) -> Spot | None:
        self._turn_to(position_m)
        return super().put(look, position_m, half_size_m, base)

    def scatter(self, looks: Iterable[Appearance]) -> list[Spot]:
        """Add objects, first where two successive frames would otherwise share none."""
        waiting, spots = sorted(looks, key=lambda look: look["size"] == "large"), list[Spot]()
        while (frame := self._unlinked_frame()) is not None:
            if not waiting:
                raise NoRoomError
            spots.append(self.link(waiting.pop(0), frame))
        return spots + super().scatter(waiting)

    def link(self, look: Appearance, frame: int, half_size_m: float | None = None) -> Spot:
        """Add an object on the floor that a frame and the next both show, and if possible more."""
        rig, rng = self.rig, np.random.default_rng(self.dice.getrandbits(64))
        half_m = half_size_m or self.draw_half_size_m(look, rig.distance_m)
        ends_m = [rig.edge_y_m(side * rig.half_height_px) for side in (1, -1)]
        y = rng.uniform(ends_m[0], ends_m[1], _LINK_DARTS)
        x, y = self.poses[frame].to_stage(rng.uniform(-1, 1, len(y)) * rig.half_width_m(y), y)
        points_m = np.column_stack([x, y, np.full(len(y), half_m)])
        whole = self.margins_m(points_m)[:, frame:] > half_m
        shared = np.flatnonzero(whole[:, :2].all(axis=1))
        best_first = shared[np.argsort(~whole[shared, :3].all(axis=1), kind="stable")]
        for point_m in points_m[best_first].tolist():
            if spot := self.put(look, tuple(point_m), half_m):
                return spot
        raise NoRoomError

    def draw_heading_rad(self) -> float:
        off_deg = self.dice.uniform(-_OFF_THE_GRID_DEG, _OFF_THE_GRID_DEG)
        return math.radians(90 * self.dice.randrange(4) + off_deg)

    def cameras(self, heading_rad: float, width: int, height: int) -> tuple[Camera, ...]:
        cameras = []
        for pose in self.poses:
            self.rig.pose = pose
            cameras.append(self.rig.camera(heading_rad, width, height))
        return tuple(cameras)

    def _unlinked_frame(self) -> int | None:
        seen = self.margins_m([spot.position_m for spot in self.spots]) > 0
        is_linked = (seen[:, :-1] & seen[:, 1:]).any(axis=0)
        return None if is_linked.all() else int(is_linked.argmin())

    def _turn_to(self, position_m: Vec3) -> None:
        """Take the pose that looks nearest to a point."""
        x, y, _ = position_m
        self.rig.pose = min(self.poses, key=lambda pose: math.hypot(pose[0] - x, pose[1] - y))

    def _is_clear(self, spot: Spot) -> bool:
        """As seen from the present pose, for which only the neighbours need to be projected."""
        for other in self.spots:
            apart_m = math.dist(spot.position_m[:2], other.position_m[:2])
            if other is spot or other is spot.base or apart_m >= _IN_THE_WAY_M:
                continue
            self._project(other)
            if self._hides(*sorted((spot, other), key=lambda each: -each.foot_v)):
                return False
        return True

    def _support(self, spot: Spot, yaw_rad: float, heading_rad: float) -> Support:
        self._turn_to(spot.position_m)
        self._project(spot)
        return super()._support(spot, yaw_rad, heading_rad)
