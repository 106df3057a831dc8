"""Basic motions, as generators of action rows."""

import math
from collections.abc import Callable, Collection, Generator, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from groundgym.household.world.layout import Place
from groundgym.household.world.privileged import State, episode_and_seed
from groundgym.robot import Kinematics
from groundgym.robot.links import ARM_COLUMNS, GRIPPER_COLUMN, HIP_M, SIDES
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
Check = Callable[[State], bool]

# Mean speeds. At their peaks they stay within what one relative hand action can ask for.
_HAND_M_S, _HAND_RAD_S = 0.25, 1.0
_JOINT_RAD_S, _LIFT_M_S, _LEAN_RAD_S, _HEAD_RAD_S = 1.4, 0.15, 0.4, 0.9
_JAW_RAD_PER_ROW = 0.099
_BRIEFEST_S = 0.4
_NECK_M = 0.53  # From the hip to the eyes.
_SLIP_M = 0.05
_TREMBLING_M = 0.008  # From here on, a hand that lingers by a thing knocks it about.


class SetbackError(Exception):
    """A step has not worked. The expert starts its script again, from the state as it is now."""


class Grip(NamedTuple):
    """An object in a hand."""

    side: str
    name: str
    tool_in_object: Floats


class Pilot:
    """The row last commanded and the state last seen. Poses are in the world's frame.

    It starts from the joints as they are, unless it is given the `action` to go on from.
    """

    def __init__(self, state: State, action: Floats | None = None) -> None:
        self.state, self.place = state, _place_of(state)
        self.shake_m = 0.0  # How far the hands stray, if the rows are run with noise.
        if action is None:
            action = np.append(state["joints"], state["last_row"][BASE])
            for side in SIDES:
                if self.holding(side) or self.gripping(side):
                    action[GRIPPER_COLUMN[side]] = 0
        self.action = action.clip(ACTION_LOW, ACTION_HIGH)
        episode, seed = episode_and_seed(state)
        self.rng = np.random.default_rng([episode or 0, 0 if episode else seed])
        # What has to stay true while the rows run. If one fails, the script starts again.
        self.checks: dict[object, Check] = {}
        self._arms = Kinematics().arms
        self._gaze_m: list[float] | None = None
        self._jaw_goals: dict[int, float] = {}

    def see(self, state: State) -> None:
        """Take in the state that the rows so far have led to.

        `place` is the base's, and is reckoned from the rows until the next look.
        """
        self.state, self.place = state, _place_of(state)

    @property
    def trembles(self) -> bool:
        """Whether the hands shake so much that things have to be handled in another way."""
        return self.shake_m > _TREMBLING_M

    def pose(self, name: str) -> Floats:
        """A piece's or a zone's pose, as of the last `look`."""
        return self.state[f"pose/{name}"]

    def reading(self, name: str) -> float:
        """One of a mechanism's, as of the last `look`."""
        return self.state[name].item()

    def is_due(self, *stages: str) -> bool:
        """Whether any of these is a stage of the task that is not earned, or no longer holds."""
        return any(f"due/{stage}" in self.state for stage in stages)

    def holding(self, side: str) -> str | None:
        """The loose piece between a hand's jaws."""
        return self._between_jaws(side, "held/")

    def gripping(self, side: str) -> str | None:
        """The handle or other fixture between a hand's jaws."""
        return self._between_jaws(side, "gripped/")

    def _between_jaws(self, side: str, prefix: str) -> str | None:
        for key, value in self.state.items():
            if key.startswith(prefix) and SIDES[int(value.item())] == side:
                return key.removeprefix(prefix)
        return None

    def grip_on(self, name: str) -> Grip | None:
        """How a hand holds a piece, if one does. It is then expected to, until the hand opens."""
        if (index := self.state.get(f"held/{name}")) is None:
            return None
        side = SIDES[int(index.item())]

        def in_hand(state: State) -> Floats:
            return seen_from(state[f"pose/{name}"], state[f"pose/{side}_tool"])

        at_m = in_hand(self.state)[:3, 3]
        self.checks[side] = lambda state: math.dist(in_hand(state)[:3, 3], at_m) < _SLIP_M
        return Grip(side, name, in_hand(self.state))

    @contextmanager
    def expecting(self, check: Check) -> Iterator[None]:
        """Start the script again if the check fails while the block's rows run."""
        self.checks[check] = check
        try:
            yield
        finally:
            self.checks.pop(check, None)

    def base_pose(self) -> Floats:
        return upright(self.place[:3], self.place.yaw_rad)

    def tool_pose(self, side: str) -> Floats:
        """Where a hand has been told to be."""
        return self.base_pose() @ self._arms[side].pose(self.action)

    def is_at(self, side: str, goal: Floats, within_m: float, within_rad: float) -> bool:
        tool = self.tool_pose(side)
        is_near = math.dist(tool[:3, 3], goal[:3, 3]) <= within_m
        return is_near and math.hypot(*turn_between(tool, goal)) <= within_rad

    def opening(self, side: str) -> float:
        """The share of its full width to which a gripper has been told to open."""
        return self.action[GRIPPER_COLUMN[side]] / ACTION_HIGH[GRIPPER_COLUMN[side]]

    def watch(self, pose: Floats) -> None:
        """Keep the head toward a pose during the motions that follow."""
        self._gaze_m = pose[:3, 3].tolist()

    def look(self) -> Script:
        yield None

    def wait(self, seconds: float) -> Script:
        for _ in range(round(seconds * CONTROL_HZ)):
            yield self._row()

    def grip(self, side: str, opening: float, *, seconds: float | None = None) -> Script:
        """Open a gripper to a share of its full width, and by default wait until it has.

        With `seconds=0` it moves during the motions that follow.
        """
        column = GRIPPER_COLUMN[side]
        self._jaw_goals[column] = opening * ACTION_HIGH[column]
        if opening:
            self.checks.pop(side, None)
        if seconds is not None:
            yield from self.wait(seconds)
        while seconds is None and column in self._jaw_goals:
            yield self._row()

    def swing(
        self,
        goals: Mapping[str, Floats],
        *,
        lift_m: float | None = None,
        lean_rad: float | None = None,
        steady: Collection[str] = (),
    ) -> Script:
        """Take the hands quickly through free space, and the body with them. A `steady` hand stays
        where it is, and any other arm with no goal keeps its joints."""
        base, goal = self.base_pose(), self.action.copy()
        if lift_m is not None:
            goal[LIFT] = lift_m
        if lean_rad is not None:
            goal[LEAN] = lean_rad
        seconds, columns = 0.0, [LIFT, LEAN]
        for side, pose in goals.items():
            self._arms[side].reach_from_rest(goal, seen_from(base, pose))
            seconds = max(seconds, _seconds_between(self.tool_pose(side), pose))
            columns += range(LIFT)[ARM_COLUMNS[side]]
        start, change = self.action[columns], (goal - self.action)[columns]
        seconds = max(seconds, np.abs(change).max() / _JOINT_RAD_S, _body_seconds(*change[:2]))
        # Each joint leads or trails a little, so that no two swings take one path.
        lead = change * self.rng.uniform(-0.06, 0.06, len(change))
        kept = {side: self._arms[side].pose(self.action) for side in steady}
        for share in self._eased(seconds):
            self.action[columns] = start + share * change + 4 * share * (1 - share) * lead
            for side, pose in kept.items():
                self._arms[side].track(self.action, pose)
            yield self._row()

    def move(
        self,
        side: str,
        goal: Floats,
        *,
        speed: float = 1.0,
        lift_m: float | None = None,
        lean_rad: float | None = None,
        roam: bool = False,
    ) -> Script:
        """Take a hand along a straight line, and the body to `lift_m` and `lean_rad` meanwhile.

        If there is room to `roam`, the line bows upward and aside by a random amount.
        """
        start, bow_m = self.tool_pose(side), np.zeros(3)
        if roam:
            length_m = min(math.dist(start[:3, 3], goal[:3, 3]), 0.4)
            bow_m = length_m * self.rng.uniform((-0.06, -0.06, 0), (0.06, 0.06, 0.12))

        def path(share: float) -> Floats:
            pose = between(start, goal, share)
            pose[:3, 3] += 4 * share * (1 - share) * bow_m
            return pose

        seconds = _seconds_between(start, goal) / speed
        yield from self.follow(side, path, seconds, lift_m=lift_m, lean_rad=lean_rad)

    def follow(
        self,
        side: str,
        path: Callable[[float], Floats],
        seconds: float,
        *,
        lift_m: float | None = None,
        lean_rad: float | None = None,
    ) -> Script:
        """Take a hand along a path, which gives a pose for each share from 0 to 1."""
        to_base, body = seen_from(self.base_pose(), np.eye(4)), self.action[[LIFT, LEAN]]
        rise_m = 0.0 if lift_m is None else lift_m - body[0]
        bow_rad = 0.0 if lean_rad is None else lean_rad - body[1]
        for share in self._eased(max(seconds, _body_seconds(rise_m, bow_rad))):
            self.action[[LIFT, LEAN]] = body + share * np.array([rise_m, bow_rad])
            self._arms[side].track(self.action, to_base @ path(share))
            yield self._row()

    def dart(self, side: str, goal: Floats, rows: int, *, shut_within_m: float = -1) -> Script:
        """Take a hand a short way at one high speed. Its jaws may start to shut on the way."""
        start, to_base = self.tool_pose(side), seen_from(self.base_pose(), np.eye(4))
        for row in range(1, 2 * rows + 1):  # An outstretched arm falls behind.
            pose = between(start, goal, min(row / rows, 1.0))
            self._arms[side].track(self.action, to_base @ pose)
            if self.is_at(side, goal, shut_within_m, math.pi):
                yield from self.grip(side, 0.0, seconds=0)
            yield self._row()
            if self.is_at(side, goal, 0.003, math.pi):
                return

    def move_both(
        self, goals: Mapping[str, Floats], seconds: float, *, lift_m: float, lean_rad: float
    ) -> Script:
        """Take the hands along straight lines together, while the body moves under them."""
        base, starts = self.base_pose(), {side: self.tool_pose(side) for side in goals}
        body = self.action[[LIFT, LEAN]]
        for share in self._eased(seconds):
            self.action[[LIFT, LEAN]] = body + share * ((lift_m, lean_rad) - body)
            for side, goal in goals.items():
                pose = between(starts[side], goal, share)
                self._arms[side].track(self.action, seen_from(base, pose))
            yield self._row()

    def drive(self, distance_m: float) -> Script:
        yield from self._ramp(0, distance_m)

    def turn(self, angle_rad: float) -> Script:
        yield from self._ramp(1, math.remainder(angle_rad, math.tau))

    def stop(self) -> Script:
        """Brake the base, if it is moving."""
        most = np.array(BASE_MAX_CHANGE_PER_ROW)
        while self.action[BASE].any():
            self.action[BASE] -= self.action[BASE].clip(-most, most)
            yield self._row()

    def _ramp(self, axis: int, amount: float) -> Script:
        """Move the base by `amount` on the quickest trapezium that its limits allow, and stop."""
        speeds = np.zeros(0)
        while speeds.sum() < abs(amount) * CONTROL_HZ:
            rising = np.arange(1, len(speeds) + 2) * BASE_MAX_CHANGE_PER_ROW[axis]
            speeds = np.minimum(np.minimum(rising, rising[::-1]), BASE_MAX_SPEED[axis])
        for speed in speeds * (amount * CONTROL_HZ / (speeds.sum() or 1)):
            self.action[BASE][axis] = speed
            yield self._row()
        if len(speeds):
            self.action[BASE] = 0
            yield self._row()

    def _eased(self, seconds: float) -> Iterator[float]:
        rows = math.ceil(max(seconds, _BRIEFEST_S) * self.rng.uniform(1.0, 1.15) * CONTROL_HZ)
        return (0.5 - 0.5 * math.cos(math.pi * row / rows) for row in range(1, rows + 1))

    def _row(self) -> Floats:
        """The next row, in which the head and the jaws go on toward their own goals."""
        action = self.action
        forward_m_s, yaw_rad_s = action[BASE].tolist()
        if forward_m_s or yaw_rad_s:
            x_m, y_m, _, _ = self.place.at(forward_m_s / CONTROL_HZ, 0)
            self.place = Place(x_m, y_m, 0.0, self.place.yaw_rad + yaw_rad_s / CONTROL_HZ)
        for column, goal in list(self._jaw_goals.items()):
            action[column] += _within(goal - action[column], _JAW_RAD_PER_ROW)
            if abs(goal - action[column]) < 1e-9:
                action[column] = self._jaw_goals.pop(column)
        if self._gaze_m:
            for column, goal in zip((HEAD_YAW, HEAD_PITCH), self._gaze(*self._gaze_m), strict=True):
                goal = min(max(goal, ACTION_LOW[column]), ACTION_HIGH[column])
                action[column] += _within(0.25 * (goal - action[column]), _HEAD_RAD_S / CONTROL_HZ)
        return action.copy()

    def _gaze(self, x_m: float, y_m: float, z_m: float) -> tuple[float, float]:
        """The head's yaw and pitch for a point."""
        here, lean_rad = self.place, self.action[LEAN]
        x_m, y_m, _, _ = Place(yaw_rad=-here.yaw_rad).at(x_m - here.x_m, y_m - here.y_m)
        x_m, z_m = x_m - HIP_M[0], z_m - HIP_M[1] - self.action[LIFT]
        cos, sin = math.cos(lean_rad), math.sin(lean_rad)
        ahead_m, up_m = cos * x_m - sin * z_m, sin * x_m + cos * z_m - _NECK_M
        # Part of the way round keeps the context in view.
        return 0.8 * math.atan2(y_m, ahead_m), math.atan2(-up_m, math.hypot(ahead_m, y_m))


def _place_of(state: State) -> Place:
    x_m, y_m, yaw_rad = state["base"].tolist()
    return Place(x_m, y_m, 0.0, yaw_rad)


def _seconds_between(start: Floats, goal: Floats) -> float:
    shift_s = math.dist(start[:3, 3], goal[:3, 3]) / _HAND_M_S
    return max(shift_s, math.hypot(*turn_between(start, goal)) / _HAND_RAD_S)


def _body_seconds(rise_m: float, lean_rad: float) -> float:
    return max(abs(rise_m) / _LIFT_M_S, abs(lean_rad) / _LEAN_RAD_S)


def _within(value: float, most: float) -> float:
    return min(max(value, -most), most)
