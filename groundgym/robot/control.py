"""Actions that move the hands, turned into rows of joint targets for either backend."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from groundgym.robot.kinematics import Kinematics
from groundgym.robot.links import SIDES
from groundgym.robot.poses import pose_to_vector, turn_between, turned, vector_to_pose
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.actions import as_chunk
from groundgym.sim_bridge.robot import (
    ACTION_HIGH,
    ACTION_LOW,
    ACTION_NAMES,
    BASE,
    BASE_MAX_SPEED,
    LIFT,
)

# What 1 in a relative action stands for. The body's are its servos' top speeds, for a row.
STEP_M, STEP_RAD = 0.02, 0.1
_BODY_STEPS = np.array([0.015, 0.04, 0.1, 0.1, 0.1, 0.1])
# The columns of a relative action, by what they move.
DELTA_PARTS = {
    "shift": (0, 1, 2, 6, 7, 8),
    "turn": (3, 4, 5, 9, 10, 11),
    "lift": (12,),
    "lean": (13,),
    "head": (14, 15),
    "grippers": (16, 17),
    "base": (18, 19),
}

_MOST_RAD = 0.15  # What an arm's servos follow in one row.
_REST = slice(LIFT, None)  # Of a row: the lift, lean, head, grippers and base.
_BODY = slice(LIFT, BASE.start)
_POSE_COLUMNS = ("x_m", "y_m", "z_m", *(f"{axis}_axis_{part}" for axis in "xz" for part in "xyz"))
_DELTA_COLUMNS = tuple(f"{kind}_{axis}" for kind in ("shift", "turn") for axis in "xyz")
_POSE_HIGH = np.array([2.0, 2.0, 3.0, *[1.0] * 6])  # Well beyond the arms' reach.


class Motion(NamedTuple):
    """Rows of 22, and how far each leaves the hands from where they were asked to be."""

    rows: Floats  # (n, 22)
    residuals: Floats  # (n, 4): metres and radians for the left hand, then for the right.


class HandControl:
    """Turns hand actions into rows. It keeps no state, so chunking changes nothing.

    An action has the left hand's columns, the right hand's, and then a row's last eight: lift,
    lean, head, grippers and base. Frames are those of `Kinematics`. An arm's joints move by at
    most 0.15 rad a row, so a distant pose takes several rows. Collisions are ignored.

    Args:
        relative: False for 26 columns, in which a hand is a pose as `pose_to_vector` gives it.
            True for 20 from -1 to 1, in which a hand is a shift and a rotation vector along the
            base's axes. These and the body's columns add to the last targets, and the base's are
            shares of its top speeds, so zeros hold still and keep a grip.
    """

    def __init__(self, *, relative: bool) -> None:
        self.relative = relative
        self._arms = Kinematics().arms
        columns = _DELTA_COLUMNS if relative else _POSE_COLUMNS
        self.names = (*(f"{s}_{name}" for s in SIDES for name in columns), *ACTION_NAMES[_REST])
        self.low = np.concatenate([-_POSE_HIGH, -_POSE_HIGH, ACTION_LOW[_REST]])
        self.high = np.concatenate([_POSE_HIGH, _POSE_HIGH, ACTION_HIGH[_REST]])
        if relative:
            self.low, self.high = -np.ones(len(self.names)), np.ones(len(self.names))

    def motion(self, actions: ArrayLike, last_row: ArrayLike) -> Motion:
        """The rows for one action or several, clipped to their limits, to follow `last_row`."""
        return self.motions([actions], [last_row])[0]

    def motions(self, actions: Sequence[ArrayLike], last_rows: Sequence[ArrayLike]) -> list[Motion]:
        """The `motion` of each of several robots, for little more than the cost of one."""
        chunks = [as_chunk(each, self.names).clip(self.low, self.high) for each in actions]
        now = np.array([as_chunk(row)[-1] for row in last_rows])
        lengths = np.array([len(chunk) for chunk in chunks])
        padded = np.zeros((lengths.max(), len(chunks), len(self.names)))
        for robot, chunk in enumerate(chunks):
            padded[: len(chunk), robot] = chunk
        rows = np.empty((len(padded), *now.shape))
        residuals = np.zeros((len(padded), len(chunks), len(SIDES), 2))
        for n, action in enumerate(padded):
            hands, rest = action[:, :-8].reshape(len(chunks), len(SIDES), -1), action[:, -8:]
            if self.relative:
                now[:, _BODY] += rest[:, :-2] * _BODY_STEPS
                now[:, BASE] = rest[:, -2:] * BASE_MAX_SPEED
            else:
                now[:, _REST] = rest
            now = now.clip(ACTION_LOW, ACTION_HIGH)
            for index, side in enumerate(SIDES):
                moves = hands[:, index].any(axis=1) if self.relative else n < lengths
                if moves.any():
                    moved = self._moved(now[moves], side, hands[moves, index])
                    now[moves], residuals[n, moves, index] = moved
            rows[n] = now
        return [
            Motion(rows[:length, robot].copy(), residuals[:length, robot].reshape(length, -1))
            for robot, length in enumerate(lengths)
        ]

    def action(self, row: ArrayLike, last_row: ArrayLike) -> Floats:
        """The action that puts the hands where `row` does. A relative one may pass its limits."""
        row, before = as_chunk(row)[-1], as_chunk(last_row)[-1]
        goals = [arm.pose(row) for arm in self._arms.values()]
        if not self.relative:
            return np.concatenate([*map(pose_to_vector, goals), row[_REST]])
        rest = [(row - before)[_BODY] / _BODY_STEPS, row[BASE] / BASE_MAX_SPEED]
        before[_BODY] = row[_BODY]  # The lift and the lean carry the hands along.
        hands = []
        for arm, goal in zip(self._arms.values(), goals, strict=True):
            start = arm.pose(before)
            hands += [(goal - start)[:3, 3] / STEP_M, turn_between(start, goal) / STEP_RAD]
        return np.concatenate([*hands, *rest])

    def _moved(self, before: Floats, side: str, hands: Floats) -> tuple[Floats, Floats]:
        """A batch of rows once one hand has moved, and its residuals."""
        arm, rows = self._arms[side], before.copy()
        goals = arm.pose(rows)
        if self.relative:
            turns = np.array([turned(turn)[:3, :3] for turn in hands[:, 3:] * STEP_RAD])
            goals[:, :3, :3] = turns @ goals[:, :3, :3]
            goals[:, :3, 3] += hands[:, :3] * STEP_M
        else:
            goals[:, :3, 3] = hands[:, :3]
            for goal, hand in zip(goals, hands, strict=True):
                with suppress(ValueError):  # Axes that name no rotation leave the hand's as it is.
                    goal[:] = vector_to_pose(hand)
        arm.track(rows, goals)  # Which would bend a straight elbow at once.
        rows = rows.clip(before - _MOST_RAD, before + _MOST_RAD)
        reached = arm.pose(rows)
        misses = np.stack([(goals - reached)[:, :3, 3], turn_between(reached, goals)], axis=1)
        return rows, np.linalg.norm(misses, axis=2)
