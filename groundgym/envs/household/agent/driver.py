"""The motion tools: each runs rows, watches the robot follow them, and says what came of it."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from groundgym.envs.household.agent import arguments as asks
from groundgym.envs.household.env import HouseholdEnv
from groundgym.robot import Kinematics, motions
from groundgym.robot.links import ARM_COLUMNS, GRIPPER_COLUMN, LINKS, SIDES, TOOL_OFFSET_M
from groundgym.robot.poses import shifted
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.actions import as_chunk, check_chunk
from groundgym.sim_bridge.robot import (
    ACTION_HIGH,
    ACTION_LOW,
    BASE,
    CONTROL_HZ,
    HEAD_PITCH,
    HEAD_YAW,
    MAX_CHUNK_ROWS,
)
from groundgym.sim_bridge.tasks import CLOTH_TASKS

Obs = dict[str, Any]
Feedback = dict[str, Any]
Step = Callable[[Floats], Obs]  # Runs rows in the episode.
# For an instruction, what gives a trained policy's next rows.
Delegate = Callable[[str], Callable[[Obs], ArrayLike]]

POSE_NAMES = ("x", "y", "z", "yaw", "pitch", "roll")
WRIST_TO_TOOL_M = TOOL_OFFSET_M - LINKS["left_link7"].offset_m[1]
_SETTLING_ROWS = 5
_GRIPPING_S = 0.5
# Each check costs a set of pictures, and between two the robot pushes on.
_ROWS_PER_ARM_CHECK, _ROWS_PER_BASE_CHECK = 5, 20
# Metres and radians. A moving hand lags by about half of the first pair.
_BLOCKED_MOVING, _BLOCKED_STILL, _ARRIVED = (0.04, 0.3), (0.015, 0.1), (0.004, 0.03)
_BASE_BLOCKED, _BASE_ARRIVED = (0.05, 0.1), (0.01, 0.02)
_HEAD = [HEAD_YAW, HEAD_PITCH]
_ROUNDING = 1e-3  # The state shows targets rounded, which may put them just past a limit.


class RejectedError(ValueError):
    """A tool did nothing, for a `reason` that a program can match."""

    def __init__(self, reason: str, detail: str) -> None:
        super().__init__(detail)
        self.reason = reason


class Driver:
    """One running episode of an env with `full_state`. A tool's call has 600 rows to spend."""

    def __init__(self, env: HouseholdEnv, obs: Obs, step: Step) -> None:
        self.env, self.obs, self._step = env, obs, step
        self._kinematics = Kinematics()
        self.initial = {side: self.hand(side) for side in SIDES}
        self._goals: dict[str, tuple[Floats, float | None]] = {}
        self._angles = dict.fromkeys(SIDES, (0.0, 0.0, 0.0))  # As the model last gave them.
        self.begin_call()

    def begin_call(self) -> None:
        self._last_row_allowed = self.env.rows_executed + MAX_CHUNK_ROWS

    @property
    def has_ended(self) -> bool:
        return bool(self.env.task_score.termination_reason)

    def hand(self, side: str) -> Floats:
        """A hand's measured pose."""
        return self._kinematics.forward(self.obs["joints"], side)

    def shoulder_m(self, side: str) -> Floats:
        return self._kinematics.arms[side].shoulder_m(self.obs["joints"])

    def numbers(self, side: str, pose: Floats) -> dict[str, float]:
        """A pose as `move_to` takes it. Of the angles that give it, the model's own are chosen."""
        angles = self._angles[side]
        if motions.miss(motions.rotation_of(*angles) @ self.initial[side], pose)[1] > 0.005:
            angles = motions.angles_of(pose, self.initial[side])
        return dict(zip(POSE_NAMES, [*pose[:3, 3].tolist(), *angles], strict=True))

    def opening(self, side: str) -> float:
        column = GRIPPER_COLUMN[side]
        return float(np.clip(self.obs["joints"][column] / ACTION_HIGH[column], 0, 1))

    def perform(self, tool: Callable[["Driver", Any], Feedback], ask: Any) -> Feedback:
        """Run one of the tools below."""
        before = self.env.rows_executed
        try:
            feedback = tool(self, ask)
        except RejectedError as error:
            feedback = {"status": "rejected", "reason": error.reason, "detail": str(error)}
        return feedback | {"actions_executed": self.env.rows_executed - before}

    def move_to(self, ask: asks.MoveTo) -> Feedback:
        side, arm = ask.side, self._kinematics.arms[ask.side]
        goal, opening = self._goals[side] = self._goal(ask)
        rows = self._line(side, goal, opening)

        def is_blocked(limits: tuple[float, float] = _BLOCKED_MOVING) -> bool:
            return _exceeds(motions.miss(self.hand(side), arm.pose(self.env.last_row)), limits)

        self._brake()
        cause = self._run(_settled(rows), _ROWS_PER_ARM_CHECK, is_blocked)
        if cause == "blocked" or (not cause and is_blocked(_BLOCKED_STILL)):
            cause, row = "blocked", self._held()
            row[ARM_COLUMNS[side]] = self.obs["joints"][ARM_COLUMNS[side]]  # So it stops pushing.
            self._run(_settled(row.clip(ACTION_LOW, ACTION_HIGH)[None]))
        off_m, off_rad = off = motions.miss(self.hand(side), goal)
        feedback = _outcome(cause, has_arrived=not _exceeds(off, _ARRIVED))
        feedback |= {"position": self.hand(side)[:3, 3], "remaining_position_m": off_m}
        feedback |= {"remaining_angle_rad": off_rad, "gripper": self.opening(side)}
        if opening is not None:
            feedback["gripper_target_reached"] = abs(self.opening(side) - opening) <= 0.02
        return feedback

    def move_base(self, ask: asks.MoveBase) -> Feedback:
        feedback, moved_m = self._drive(0, ask.distance_m, ask.speed_m_s)
        return feedback | {"moved_m": moved_m, "remaining_m": ask.distance_m - moved_m}

    def turn_base(self, ask: asks.TurnBase) -> Feedback:
        feedback, turned_rad = self._drive(1, ask.angle_rad, ask.speed_rad_s)
        return feedback | {"turned_rad": turned_rad, "remaining_rad": ask.angle_rad - turned_rad}

    def look(self, ask: asks.Look) -> Feedback:
        self._brake()
        goal = self._held()
        goal[_HEAD] = np.clip((ask.yaw_rad, ask.pitch_rad), ACTION_LOW[_HEAD], ACTION_HIGH[_HEAD])
        cause = self._run(_settled(motions.ramp(self._held(), goal, ask.duration_s)))
        yaw_rad, pitch_rad = head = self.obs["joints"][_HEAD]
        feedback = _outcome(cause, has_arrived=np.abs(head - goal[_HEAD]).max() <= _ARRIVED[1])
        return feedback | {"yaw_rad": yaw_rad, "pitch_rad": pitch_rad}

    def wait(self, ask: asks.Wait) -> Feedback:
        self._brake()
        return _outcome(self._run(motions.ramp(self._held(), self._held(), ask.duration_s)))

    def execute_actions(self, ask: asks.ExecuteActions) -> Feedback:
        rows = as_chunk(ask.actions)
        clipped = rows.clip(ACTION_LOW, ACTION_HIGH)
        rows = np.where(np.abs(rows - clipped) <= _ROUNDING, clipped, rows)
        try:
            check_chunk(rows, self.env.last_row[BASE].tolist(), fixed_base=self._is_base_fixed)
        except ValueError as error:
            raise RejectedError("illegal_action", str(error)) from None
        self._goals.clear()
        return _outcome(self._run(rows))

    def run_policy(self, ask: asks.RunPolicy, delegate: Delegate) -> Feedback:
        """The policy's own faults are errors, and none of the model's doing."""
        self._goals.clear()
        act = delegate(ask.instruction)
        end = self.env.rows_executed + max(1, round(ask.duration_s * CONTROL_HZ))
        while not self.has_ended and (left := end - self.env.rows_executed):
            self.obs = self._step(as_chunk(act(self.obs))[:left])
        cause = "episode_over" if self.has_ended else ""
        self._brake()
        return _outcome(cause)

    def _goal(self, ask: asks.MoveTo) -> tuple[Floats, float | None]:
        side, given = ask.side, ask.targets.model_dump(exclude_none=True)
        if ask.mode == "continue":
            if given or side not in self._goals:
                detail = "continue takes empty targets, and needs a move_to of that hand before it"
                raise RejectedError("nothing_to_continue", f"{detail}, with the base still since")
            return self._goals[side]
        # From the targets in force, since a hand would sag a little with each measured pose.
        goal = self._kinematics.forward(self.env.last_row, side)
        now = self.numbers(side, goal)
        x, y, z, yaw, pitch, roll = (given.get(name, now[name]) for name in POSE_NAMES)
        if given.keys() & POSE_NAMES[3:]:
            self._angles[side] = yaw, pitch, roll
            goal = motions.rotation_of(yaw, pitch, roll) @ self.initial[side]
        goal[:3, 3] = x, y, z
        return goal, given.get("gripper")

    def _line(self, side: str, goal: Floats, opening: float | None) -> Floats:
        row, arm = self._held(), self._kinematics.arms[side]
        rows = motions.ramp(row, row, _GRIPPING_S)
        if max(motions.miss(arm.pose(row), goal)) > 1e-6:
            rows, share = motions.line(arm, row, goal)
            if share < 1:
                raise self._why_not(side, goal, arm.pose(rows[-1] if len(rows) else row))
        if opening is not None:
            column = GRIPPER_COLUMN[side]
            rows[:, column] = np.linspace(row[column], opening * ACTION_HIGH[column], len(rows))
        return rows

    def _why_not(self, side: str, goal: Floats, furthest: Floats) -> RejectedError:
        x_m, y_m, z_m = furthest[:3, 3]
        detail = f"the arm could follow the line only to x {x_m:.3f}, y {y_m:.3f}, z {z_m:.3f}"
        if self._kinematics.inverse(self._held(), side, goal).reached:
            advice = "go by way of another pose, or turn the hand otherwise"
            return RejectedError("no_straight_path", f"{detail}: {advice}")
        span_m = math.dist((goal @ shifted(z_m=-WRIST_TO_TOOL_M))[:3, 3], self.shoulder_m(side))
        advice = "Move the base, lift or lean, or point the fingers away from the shoulder"
        return RejectedError(
            "unreachable",
            f"{detail}. The wrist would be {span_m:.2f} m from the shoulder. {advice}",
        )

    def _drive(self, axis: int, amount: float, top_speed: float) -> tuple[Feedback, float]:
        if self._is_base_fixed:
            raise RejectedError("fixed_base", "the base may not move in this task")
        self._brake()
        speeds = motions.base_speeds(axis, amount, top_speed)
        if speeds is None or len(speeds) > self._rows_left:
            detail = f"it needs more than the {self._rows_left} rows that this call has left"
            raise RejectedError("too_long", f"{detail}: go faster, or less far")
        self._goals.clear()
        rows = np.tile(self._held(), (len(speeds), 1))
        rows[:, BASE.start + axis] = speeds
        first_row, (*start_m, start_rad) = self.env.rows_executed, self._base()

        def moved() -> float:
            *at_m, yaw_rad = self._base()
            ahead_m = np.subtract(at_m, start_m) @ (math.cos(start_rad), math.sin(start_rad))
            return (float(ahead_m), yaw_rad - start_rad)[axis]

        def is_blocked() -> bool:
            due = speeds[: self.env.rows_executed - first_row].sum() / CONTROL_HZ
            return abs(due - moved()) > _BASE_BLOCKED[axis]

        cause = self._run(_settled(rows), _ROWS_PER_BASE_CHECK, is_blocked)
        self._brake()
        return _outcome(cause, has_arrived=abs(amount - moved()) <= _BASE_ARRIVED[axis]), moved()

    def _run(
        self, rows: Floats, every: int = MAX_CHUNK_ROWS, is_blocked: Callable[[], bool] = bool
    ) -> str:
        """Run the rows, and give the cause if they were cut short."""
        allowed = rows[: self._rows_left]
        for start in range(0, len(allowed), every):
            if self.has_ended:
                break
            try:
                self.obs = self._step(allowed[start : start + every])
            except ValueError as error:  # Isaac Sim has rules of its own.
                raise RejectedError("refused_by_simulator", str(error)) from None
            if not self.has_ended and is_blocked():
                return "blocked"
        if self.has_ended:
            return "episode_over"
        return "step_budget_exhausted" if len(allowed) < len(rows) else ""

    def _brake(self) -> None:
        speeds = motions.braking(self.env.last_row[BASE])
        rows = np.tile(self._held(), (len(speeds), 1))
        rows[:, BASE] = speeds
        self._run(rows)

    def _held(self) -> Floats:
        """The targets in force, with the base at rest."""
        row = self.env.last_row
        row[BASE] = 0.0
        return row

    def _base(self) -> list[float]:
        return self.obs["agent_pos"][-3:].tolist()

    @property
    def _rows_left(self) -> int:
        return max(0, self._last_row_allowed - self.env.rows_executed)

    @property
    def _is_base_fixed(self) -> bool:
        return self.env.task in CLOTH_TASKS


def _outcome(cause: str, *, has_arrived: bool = True) -> Feedback:
    if has_arrived and not cause:
        return {"status": "finish"}
    return {"status": "partial", "reason": cause or "stopped_short"}


def _exceeds(values: tuple[float, float], limits: tuple[float, float]) -> bool:
    return bool(np.greater(values, limits).any())


def _settled(rows: Floats) -> Floats:
    """The rows, and a moment for the servos to catch up, if one call has room for it."""
    count = np.clip(MAX_CHUNK_ROWS - len(rows), 0, _SETTLING_ROWS)
    return np.concatenate([rows, np.tile(rows[-1], (count, 1))])
