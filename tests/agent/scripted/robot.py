"""The robot as the model knows it, from the briefing and the latest result."""

import json
import math

import numpy as np
from scipy.spatial.transform import Rotation

from tests.agent.scripted import sight


def depth_m(picture):
    """The briefing's scale, from red at 0.05 m to blue at 5 m."""
    r, g, b = np.moveaxis(picture.astype(float), -1, 0)
    steps = np.select([r == 255, b == 0, g == 255], [g, 510 - r, 510 + b], 1020 - g)
    return np.where(picture.any(axis=-1), 0.05 * 100 ** (steps / 1020), np.nan)


def rotation(heading_rad, dip_rad, spin_rad=0.0):
    """A hand's axes: its camera's side, the jaws' travel and the fingers."""
    ahead = np.array([[0, 0, 1], [0, -1, 0], [1, 0, 0]])
    return Rotation.from_euler("ZYX", [heading_rad, dip_rad, spin_rad]).as_matrix() @ ahead


class Robot:
    """Its methods are generators of calls, to be resumed once `see` has had the result."""

    def __init__(self, text, pictures):
        self.task = text.partition("\n")[0]
        self.see(text, pictures)
        self.initial = {side: self.axes(side) for side in self.state["hands"]}

    def see(self, text, pictures):
        first, state, names = text.split("\n")
        self.told = json.loads(first) if first.startswith("{") else {}
        self.state = json.loads(state)
        names = names.removeprefix("The pictures: ").rstrip(".").split(", ")
        self.pictures = dict(zip(names, pictures, strict=True))

    def position(self, side):
        return np.array([self.state["hands"][side][axis] for axis in "xyz"])

    def axes(self, side):
        jaws, fingers = (self.state["hands"][side][name] for name in ("jaws", "fingers"))
        return np.column_stack([np.cross(jaws, fingers), jaws, fingers])

    def heading_rad(self, side):
        x, y, _ = self.state["hands"][side]["fingers"]
        return math.atan2(y, x)

    def shut_hand(self):
        return min(self.state["hands"], key=lambda side: self.state["hands"][side]["gripper"])

    def points(self, *cameras):
        clouds = []
        for camera in cameras:
            depth = depth_m(self.pictures[f"{camera} depth"])
            rows, columns = np.indices(depth.shape) + 0.5
            pose = np.array(self.state["camera_to_base"][camera])
            rays = np.dstack([columns, rows, np.ones_like(rows)])
            rays = rays @ np.linalg.inv(self.state["intrinsics"][camera]).T @ pose[:3, :3].T
            clouds.append((pose[:3, 3] + rays * depth[..., None]).reshape(-1, 3))
        return sight.without_hands(np.concatenate(clouds), self.state["hands"])

    def move(self, side, position=None, axes=None, **targets):
        if position is not None:
            targets |= dict(zip("xyz", position.tolist(), strict=True))
        if axes is not None:
            turn = Rotation.from_matrix(axes @ self.initial[side].T)
            yaw, down, roll = turn.as_euler("ZYX").tolist()
            targets |= {"yaw": yaw, "pitch": -down, "roll": roll}
        yield "move_to", {"side": side, "targets": targets}

    def drive(self, distance_m):
        yield "move_base", {"distance_m": float(distance_m), "speed_m_s": 0.18}

    def turn(self, angle_rad):
        yield "turn_base", {"angle_rad": float(angle_rad), "speed_rad_s": 0.25}

    def look(self, yaw_rad, pitch_rad):
        yield "look", {"yaw_rad": float(yaw_rad), "pitch_rad": pitch_rad, "duration_s": 0.5}

    def wait(self, seconds):
        yield "wait", {"duration_s": seconds}
