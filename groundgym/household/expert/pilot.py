"""Basic motions, as generators of action rows."""

import math
from collections.abc import Callable, Generator, Iterator, Mapping
from functools import partial

import numpy as np

from groundgym.household.world.privileged import State
from groundgym.robot import Kinematics
from groundgym.robot.links import GRIPPER_COLUMN
from groundgym.robot.poses import between, seen_from, turn_between, upright
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.robot import (
    ACTION_HIGH,
    ACTION_LOW,
    BASE,
    BASE_MAX_CHANGE_PER_ROW,
    BASE_MAX_SPEED,
    CONTROL_HZ,
    HEAD_PITCH,
    HEAD_YAW,
    LEAN,
    LIFT,
)

# A script yields rows. It yields None to wait until they have all run and `Pilot.state` is fresh.
Script = Generator[Floats | None, None, None]

_HAND_M_S, _HAND_RAD_S = 0.25, 1.0
_JOINT_RAD_S, _LIFT_M_S, _LEAN_RAD_S, _HEAD_RAD_S = 1.4, 0.15, 0.4, 0.6
_BRIEFEST_S = 0.4
_LIMBS = slice(0, LEAN + 1)
_HEAD = slice(HEAD_YAW, HEAD_PITCH + 1)
_NECK_ABOVE_LIFT_M, _NECK_AHEAD_M = 1.17, 0.33  # Near enough, at the usual lean.


class Pilot:
    """The row last commanded and the state last seen. Poses are in the world's frame."""

    def __init__(self, state: State) -> None:
        self.state = state
        self.action = np.append(state["joints"], (0, 0)).clip(ACTION_LOW, ACTION_HIGH)
        self._arms = Kinematics().arms
        self._gaze = self.action[_HEAD].copy()

    def pose(self, name: str) -> Floats:
        """A piece's or a zone's pose, as of the last `look`."""
        return self.state[f"pose/{name}"]

    def base_pose(self) -> Floats:
        x_m, y_m, yaw_rad = self.state["base"]
        return upright((x_m, y_m, 0), yaw_rad)

    def tool_pose(self, side: str) -> Floats:
        """Where a hand has been told to be."""
        return self.base_pose() @ self._arms[side].pose(self.action)

    def watch(self, pose: Floats) -> None:
        """Turn the head toward a pose during the motions that follow."""
        x_m, y_m, z_m, _ = seen_from(self.base_pose(), pose)[:, 3]
        x_m, z_m = x_m - _NECK_AHEAD_M, z_m - _NECK_ABOVE_LIFT_M - self.action[LIFT]
        pitch_rad = math.atan2(-z_m, math.hypot(x_m, y_m)) - self.action[LEAN]
        gaze = (0.7 * math.atan2(y_m, x_m), pitch_rad)  # Part of the way keeps the context in view.
        self._gaze = np.clip(gaze, ACTION_LOW[_HEAD], ACTION_HIGH[_HEAD])

    def look(self) -> Script:
        yield None

    def wait(self, seconds: float) -> Script:
        for _ in range(round(seconds * CONTROL_HZ)):
            yield self._row()

    def grip(self, side: str, opening: float, *, seconds: float = 0.5) -> Script:
        """Open a gripper to a share of its full width."""
        self.action[GRIPPER_COLUMN[side]] = opening * ACTION_HIGH[GRIPPER_COLUMN[side]]
        yield from self.wait(seconds)

    def swing(
        self,
        goals: Mapping[str, Floats],
        *,
        lift_m: float | None = None,
        lean_rad: float | None = None,
    ) -> Script:
        """Take the hands quickly through free space, and the body with them. An arm with no goal
        keeps its joints."""
        goal = self.action.copy()
        if lift_m is not None:
            goal[LIFT] = lift_m
        if lean_rad is not None:
            goal[LEAN] = lean_rad
        for side, pose in goals.items():
            self._arms[side].reach_from_rest(goal, seen_from(self.base_pose(), pose))
        start, change = self.action[_LIMBS].copy(), goal[_LIMBS] - self.action[_LIMBS]
        seconds = max(np.abs(change).max() / _JOINT_RAD_S, abs(change[LIFT]) / _LIFT_M_S)
        for share in _eased(max(seconds, abs(change[LEAN]) / _LEAN_RAD_S)):
            self.action[_LIMBS] = start + share * change
            yield self._row()

    def move(
        self, side: str, goal: Floats, *, speed: float = 1.0, lift_m: float | None = None
    ) -> Script:
        """Take a hand along a straight line, and the lift to `lift_m` meanwhile."""
        start = self.tool_pose(side)
        shift_s = math.dist(start[:3, 3], goal[:3, 3]) / _HAND_M_S
        turn_s = math.hypot(*turn_between(start, goal)) / _HAND_RAD_S
        path, seconds = partial(between, start, goal), max(shift_s, turn_s) / speed
        yield from self.follow(side, path, seconds, lift_m=lift_m)

    def follow(
        self,
        side: str,
        path: Callable[[float], Floats],
        seconds: float,
        *,
        lift_m: float | None = None,
    ) -> Script:
        """Take a hand along a path, which gives a pose for each share from 0 to 1."""
        base, start_m = self.base_pose(), self.action[LIFT]
        rise_m = 0.0 if lift_m is None else lift_m - start_m
        for share in _eased(max(seconds, abs(rise_m) / _LIFT_M_S)):
            self.action[LIFT] = start_m + share * rise_m
            self._arms[side].track(self.action, seen_from(base, path(share)))
            yield self._row()

    def move_both(
        self, goals: Mapping[str, Floats], seconds: float, *, lift_m: float, lean_rad: float
    ) -> Script:
        """Take the hands along straight lines together, while the body moves under them."""
        base, starts = self.base_pose(), {side: self.tool_pose(side) for side in goals}
        body = self.action[[LIFT, LEAN]]
        for share in _eased(seconds):
            self.action[[LIFT, LEAN]] = body + share * ((lift_m, lean_rad) - body)
            for side, goal in goals.items():
                pose = between(starts[side], goal, share)
                self._arms[side].track(self.action, seen_from(base, pose))
            yield self._row()

    def drive(self, distance_m: float) -> Script:
        yield from self._ramp(0, distance_m)

    def turn(self, angle_rad: float) -> Script:
        yield from self._ramp(1, math.remainder(angle_rad, math.tau))

    def _ramp(self, axis: int, amount: float) -> Script:
        """Move the base by `amount` on the quickest trapezium that its limits allow, and stop."""
        speeds = np.zeros(0)
        while speeds.sum() < abs(amount) * CONTROL_HZ:
            rising = np.arange(1, len(speeds) + 2) * BASE_MAX_CHANGE_PER_ROW[axis]
            speeds = np.minimum(np.minimum(rising, rising[::-1]), BASE_MAX_SPEED[axis])
        for speed in speeds:
            self.action[BASE][axis] = speed * amount * CONTROL_HZ / speeds.sum()
            yield self._row()
        self.action[BASE] = 0
        yield from self.wait(0.15)

    def _row(self) -> Floats:
        most_rad = _HEAD_RAD_S / CONTROL_HZ
        self.action[_HEAD] += np.clip(0.2 * (self._gaze - self.action[_HEAD]), -most_rad, most_rad)
        return self.action.copy()


def _eased(seconds: float) -> Iterator[float]:
    rows = math.ceil(max(seconds, _BRIEFEST_S) * CONTROL_HZ)
    return (0.5 - 0.5 * math.cos(math.pi * row / rows) for row in range(1, rows + 1))
