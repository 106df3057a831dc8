"""The robot as an imitation policy meets it: pictures, a state and one action in each frame.

Recording, evaluating and rolling out all go through here, so that they cannot disagree.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from groundgym._checks import brief, check_choice
from groundgym.envs.household.controls import CONTROLS
from groundgym.envs.household.observations import camera_sizes
from groundgym.robot import HandControl
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.actions import as_chunk, restore_limits
from groundgym.sim_bridge.backend import TaskScore
from groundgym.sim_bridge.robot import (
    ACTION_NAMES,
    BASE,
    CAMERA_SIZES,
    CONTROL_HZ,
    JOINTS,
    LEFT_GRIPPER,
    RIGHT_GRIPPER,
)

FRAME_RATES = tuple(fps for fps in range(1, CONTROL_HZ + 1) if CONTROL_HZ % fps == 0)
_AGENT_POS = (*ACTION_NAMES[JOINTS], "base_x_m", "base_y_m", "base_yaw_rad")
BASE_POSE = slice(JOINTS.stop, len(_AGENT_POS))  # Of a frame's state.
_GRIPPERS = [LEFT_GRIPPER, RIGHT_GRIPPER]


@dataclass(frozen=True, kw_only=True)
class FrameFormat:
    """What a frame holds, and how long it lasts.

    Args:
        control: The form of an action, as in `HouseholdEnv`.
        fps: Frames a second, which divides the robot's 20. Over a frame's rows, an absolute
            action is approached evenly and a relative one is repeated.
        cameras: Any of "head", "left" and "right".
        image_size: A side, (width, height) or "native".
    """

    control: str = "joints"
    fps: int = CONTROL_HZ
    cameras: Sequence[str] = tuple(CAMERA_SIZES)
    image_size: int | Sequence[int] | str = 224

    def __post_init__(self) -> None:
        check_choice("control", self.control, CONTROLS)
        check_choice("fps", self.fps, FRAME_RATES)
        if not self.sizes:
            raise ValueError("a frame needs at least one camera")

    @property
    def sizes(self) -> dict[str, tuple[int, int]]:
        """Each camera's (width, height)."""
        return camera_sizes(self.cameras, self.image_size)

    @property
    def rows_per_frame(self) -> int:
        return int(CONTROL_HZ // self.fps)

    @property
    def action_names(self) -> tuple[str, ...]:
        return self._hands.names if self._hands else ACTION_NAMES

    @property
    def state_names(self) -> tuple[str, ...]:
        if not self._hands:
            return _AGENT_POS
        poses = HandControl(relative=False).names[:18]
        return (*_AGENT_POS, *poses, "left_gripper_target_rad", "right_gripper_target_rad")

    def env_options(self) -> dict[str, Any]:
        """For the `HouseholdEnv` that takes this format's `rows`."""
        with_hands = self._hands is not None
        return {"cameras": self.cameras, "image_size": self.image_size, "with_hands": with_hands}

    def state(self, obs: Mapping[str, Any], last_row: Floats) -> NDArray[np.float32]:
        """Jaws stall on what they hold, so only their targets say whether they squeeze."""
        hands = [obs["hand_poses"], last_row[_GRIPPERS]] if self._hands else []
        return np.concatenate([obs["agent_pos"], *hands], dtype=np.float32)

    def action(self, goal_row: Floats, last_row: Floats) -> NDArray[np.float32]:
        """The action whose frame ends nearest to a row of joint targets."""
        if not (hands := self._hands):
            return goal_row.astype(np.float32)
        action = hands.action(goal_row, last_row)
        if hands.relative:
            action[:-2] /= self.rows_per_frame  # The base's columns are speeds already.
        return action.clip(hands.low, hands.high).astype(np.float32)

    def rows(self, action: ArrayLike, last_row: Floats) -> Floats:
        """One frame's rows of joint targets, which the env has yet to project."""
        if np.ndim(action) != 1:
            raise ValueError(f"a frame takes one action, not shape {np.shape(action)}")
        rows = np.repeat(as_chunk(action, self.action_names), self.rows_per_frame, axis=0)
        rows = self._hands.motion(rows, last_row).rows if self._hands else restore_limits(rows)
        if self.control != "hand_delta":
            ramp = np.linspace(last_row, rows[-1], len(rows) + 1)[1:]
            rows[:, : BASE.start] = ramp[:, : BASE.start]  # Projection ramps the base's speeds.
        return rows

    @cached_property
    def _hands(self) -> HandControl | None:
        is_relative = self.control == "hand_delta"
        return None if self.control == "joints" else HandControl(relative=is_relative)


def task_text(obs: Mapping[str, Any]) -> str:
    """All that a policy is told, since the context can decide what is right."""
    return "\n".join(filter(None, (obs["instruction"], obs["context"])))


def has_reached(score: TaskScore, until: str | None) -> bool:
    """Whether the task is done, or else a stage that the pattern `until` matches is fully paid."""
    if until is None or score.success:
        return score.success
    stages = [each for each in score.stages if each.maximum > 0]
    if not (named := [each for each in stages if fnmatchcase(each.name, until)]):
        names = ", ".join(each.name for each in stages)
        raise ValueError(f"until {brief(until)} matches none of this episode's stages: {names}")
    return any(each.points >= each.maximum for each in named)
