"""Where the agent stands, what it sees from there, and what stops it."""

import math
from typing import NamedTuple

import numpy as np

from groundgym.envs.interactive.actions import Look, Move, Turn
from groundgym.scenes.camera import Camera
from groundgym.scenes.rooms.home import Home

EYE_M = 1.5
RADIUS_M = 0.2
START_PITCH_DEG = -20.0
MAX_PITCH_DEG = 75.0
_HEAD_M = 1.7
_STRIDE_M = 0.05


class Pose(NamedTuple):
    """In the home's frame. The heading runs anticlockwise from +x, and the pitch upward."""

    x_m: float
    y_m: float
    heading_deg: float
    pitch_deg: float = START_PITCH_DEG

    def camera(self, width: int, height: int) -> Camera:
        """A picture of any shape holds the 4:3 view that is 90 degrees wide."""
        heading, pitch = math.radians(self.heading_deg), math.radians(self.pitch_deg)
        ahead_m = self.x_m + math.cos(heading), self.y_m + math.sin(heading)
        return Camera(
            position_m=(self.x_m, self.y_m, EYE_M),
            look_at_m=(*ahead_m, EYE_M + math.tan(pitch)),
            width=width,
            height=height,
            fov_y_deg=2 * math.degrees(math.atan(max(3 / 4, height / width))),
        )


class Body:
    """Moves in one home, as an upright cylinder."""

    def __init__(self, home: Home) -> None:
        areas = [thing.footprint for thing in home.objects if thing.position_m[2] < _HEAD_M]
        columns = np.array([*areas, *home.wall_footprints()]).T
        # Complex numbers, so that one product turns a point into each obstacle's frame.
        self._middles_m, self._turns = columns[0] + 1j * columns[1], np.exp(-1j * columns[4])
        self._half_x_m, self._half_y_m = columns[2:4]
        self._floor = home.floor.grown(-RADIUS_M)

    def after(self, pose: Pose, action: Move | Turn | Look) -> tuple[Pose, str]:
        """The pose after an action, and what stopped it short, if anything did."""
        degrees = action.degrees if action.direction in ("left", "up") else -action.degrees
        if isinstance(action, Look):
            wanted_deg = pose.pitch_deg + degrees
            pitch_deg = min(max(wanted_deg, -MAX_PITCH_DEG), MAX_PITCH_DEG)
            note = "" if pitch_deg == wanted_deg else f"You cannot look further {action.direction}."
            return pose._replace(pitch_deg=pitch_deg), note
        pose = pose._replace(heading_deg=(pose.heading_deg + degrees) % 360)
        return self._walk(pose, action.meters) if isinstance(action, Move) else (pose, "")

    def _walk(self, pose: Pose, meters: float) -> tuple[Pose, str]:
        along_m = np.linspace(0, meters, math.ceil(abs(meters) / _STRIDE_M) + 1)
        path_m = pose.x_m + 1j * pose.y_m + along_m * np.exp(1j * math.radians(pose.heading_deg))
        local_m = (path_m[:, None] - self._middles_m) * self._turns
        out_x_m = np.maximum(abs(local_m.real) - self._half_x_m, 0)
        out_y_m = np.maximum(abs(local_m.imag) - self._half_y_m, 0)
        hits = (out_x_m**2 + out_y_m**2 < RADIUS_M**2).any(axis=1)
        hits |= abs(path_m.real) > self._floor.half_x_m
        hits |= abs(path_m.imag) > self._floor.half_y_m
        last = max(int(hits.argmax()) - 1, 0) if hits.any() else -1
        note = "" if last < 0 else f"Blocked after {abs(along_m[last]):.1f} m."
        return pose._replace(x_m=float(path_m[last].real), y_m=float(path_m[last].imag)), note
