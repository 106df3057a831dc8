"""From an action in any of the control modes to rows that keep the robot's rules."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from gymnasium import spaces
from numpy.typing import ArrayLike, NDArray

from groundgym._checks import check_choice, check_int
from groundgym.robot.control import HandControl, Motion
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge import robot
from groundgym.sim_bridge.actions import as_chunk, check_chunk, project_chunk, restore_limits
from groundgym.sim_bridge.tasks import CLOTH_TASKS

CONTROLS = ("joints", "hand", "hand_delta")
_ROUNDING = 1e-6  # A hand action that float32 has put just past a limit is at that limit.


class Plan(NamedTuple):
    rows: Floats  # (n, 22)
    residuals: Floats  # (n, 4), as in a Motion.
    projected: NDArray[np.bool_]  # (n,)


class Controls:
    """HouseholdEnv's options `control` and `strict`."""

    def __init__(self, control: str, *, strict: bool, task: str) -> None:
        self._strict = check_choice("strict", strict, (False, True))
        self._fixed_base = task in CLOTH_TASKS
        self._hands: HandControl | None = None
        self.names: tuple[str, ...] = robot.ACTION_NAMES
        self._low, self._high = robot.ACTION_LOW, robot.ACTION_HIGH
        if check_choice("control", control, CONTROLS) != "joints":
            self._hands = hands = HandControl(relative=control == "hand_delta")
            self.names, self._low, self._high = hands.names, hands.low, hands.high

    def space(self, chunk_size: int | None) -> spaces.Box:
        low, high = self._low.astype(np.float32), self._high.astype(np.float32)
        if chunk_size is not None:
            rows = check_int("chunk_size", chunk_size, 1, robot.MAX_CHUNK_ROWS)
            low, high = np.tile(low, (rows, 1)), np.tile(high, (rows, 1))
        return spaces.Box(low, high)

    def plans(self, actions: Sequence[ArrayLike], last_rows: Sequence[Floats]) -> list[Plan]:
        """A plan for each of several robots, whose hands are worked out together."""
        chunks = [as_chunk(action, self.names) for action in actions]
        if self._hands:
            clipped = list(map(self._is_clipped, chunks))
            motions = self._hands.motions(chunks, last_rows)
        else:
            clipped = [np.zeros(len(chunk), np.bool_) for chunk in chunks]
            motions = [Motion(restore_limits(c), np.zeros((len(c), 4))) for c in chunks]
        return list(map(self._within_rules, motions, clipped, last_rows))

    def _is_clipped(self, chunk: Floats) -> NDArray[np.bool_]:
        outside = np.maximum(self._low - chunk, chunk - self._high) > _ROUNDING
        if self._strict and outside.any():
            row, column = np.argwhere(outside)[0]
            raise ValueError(
                f"action row {row}: {self.names[column]} is {chunk[row, column]}, outside "
                f"its limits of {self._low[column]} to {self._high[column]}"
            )
        return np.any(outside, axis=1)

    def _within_rules(self, asked: Motion, clipped: NDArray[np.bool_], last_row: Floats) -> Plan:
        rows, base = asked.rows, last_row[robot.BASE].tolist()
        if self._strict:
            check_chunk(rows, base, fixed_base=self._fixed_base)
        else:
            rows = project_chunk(rows, base, fixed_base=self._fixed_base)
        return Plan(rows, asked.residuals, clipped | (rows != asked.rows).any(axis=1))
