"""A household task, a frame at a time, with the observations and attributes that LeRobot reads."""

import math
from collections.abc import Mapping
from typing import Any

import gymnasium as gym
import numpy as np
from numpy.typing import ArrayLike

from groundgym.envs.household.controls import Controls
from groundgym.envs.household.env import HouseholdEnv, StepResult
from groundgym.envs.household.frames import FrameFormat, has_reached, task_text
from groundgym.sim_bridge.tasks import SAVED_EPISODES


class FrameEnv(gym.Env[dict[str, Any], ArrayLike]):
    """What `lerobot-eval` steps. A recorded episode's actions replay in it exactly.

    Args:
        frames: The options of a `FrameFormat`.
        saved: Have seed 1 start saved episode 1, and so on round, since LeRobot gives only seeds.
            Any 30 in a row then play each once. If False, a seed draws a training episode.
        until: End with a success once a stage that this pattern matches is fully paid.
        options: Those of `HouseholdEnv`.
    """

    def __init__(
        self,
        *,
        frames: Mapping[str, Any],
        saved: bool = True,
        until: str | None = None,
        **options: Any,
    ) -> None:
        self._format = form = FrameFormat(**frames)
        self._saved, self._until, self._episode = saved, until, 0
        # Some tasks' stages are secret otherwise. The policy sees none of this.
        self._env = env = HouseholdEnv(**form.env_options(), privileged=bool(until), **options)
        self.task, self.task_description = env.task, ""
        self.metadata = {"render_modes": [], "render_fps": form.fps}
        self._max_episode_steps = math.ceil(env._max_episode_steps / form.rows_per_frame)
        self.action_space = Controls(form.control, strict=False, task=env.task).space(None)
        parts: Any = env.observation_space
        state = gym.spaces.Box(-np.inf, np.inf, (len(form.state_names),))
        self.observation_space = gym.spaces.Dict({"pixels": parts["pixels"], "agent_pos": state})

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        super().reset(seed=seed)
        self._episode = (self._episode if seed is None else seed - 1) % SAVED_EPISODES + 1
        start = {"episode": self._episode} if self._saved else {}
        obs, info = self._env.reset(seed=seed, options=start | (options or {}))
        self.task_description = task_text(obs)
        return self._observe(obs), info

    def step(self, action: ArrayLike) -> StepResult:
        env = self._env
        obs, reward, terminated, truncated, info = env.step(self._format.rows(action, env.last_row))
        if has_reached(env.task_score, self._until):
            terminated, truncated, info["is_success"] = True, False, True
        info["metrics"] = {"score": info["score"], "revision": info["revision"]}
        if self._saved:
            info["metrics"]["episode"] = self._episode
        return self._observe(obs), reward, terminated, truncated, info

    def close(self) -> None:
        self._env.close()

    def _observe(self, obs: dict[str, Any]) -> dict[str, Any]:
        return {"pixels": obs["pixels"], "agent_pos": self._format.state(obs, self._env.last_row)}
