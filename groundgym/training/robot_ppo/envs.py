"""Household episodes as Stable-Baselines3's own kind of vector environment."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium import spaces

from groundgym._stopwatch import Stopwatch
from groundgym.envs.household import HouseholdVectorEnv
from groundgym.robot.control import DELTA_PARTS
from groundgym.training.ppo.envs import Batch


class BatchedStates(Batch):
    """The state vector in, and out the `hand_delta` columns of some parts, held for some rows.

    `moves` gives each part's top speed, as a share of the control's own.
    """

    def __init__(
        self, envs: HouseholdVectorEnv, moves: Mapping[str, float], stopwatch: Stopwatch
    ) -> None:
        self._envs, self._stopwatch = envs, stopwatch
        self._columns = [column for part in moves for column in DELTA_PARTS[part]]
        self._scales = np.array([moves[part] for part in moves for _ in DELTA_PARTS[part]])
        states: Any = envs.single_observation_space
        super().__init__(envs.num_envs, states["state"], spaces.Box(-1, 1, self._scales.shape))

    def reset(self) -> Any:
        with self._stopwatch:
            observations, _ = self._envs.reset(seed=self._seeds)
        self._reset_seeds()
        return observations["state"]

    def step_async(self, actions: Any) -> None:
        self._chunks = np.zeros(self._envs.action_space.shape)
        self._chunks[:, :, self._columns] = (actions * self._scales)[:, None]

    def step_wait(self) -> tuple[Any, Any, Any, list[dict[str, Any]]]:
        with self._stopwatch:
            observations, rewards, terminated, truncated, info = self._envs.step(self._chunks)
            ended = terminated | truncated
            infos: list[dict[str, Any]] = [{} for _ in rewards]
            for n in np.flatnonzero(ended):
                infos[n] = {
                    "terminal_observation": observations["state"][n],
                    "TimeLimit.truncated": truncated[n],
                    "is_success": bool(info["is_success"][n]),
                    "score": float(info["score"][n]),
                }
            if ended.any():
                observations, _ = self._envs.reset(options={"reset_mask": ended})
        return observations["state"], rewards, ended, infos
