"""The native vector environment as Stable-Baselines3's own kind, with discrete answers."""

from typing import Any

import gymnasium as gym
import numpy as np
from stable_baselines3.common.vec_env import VecEnv

from groundgym._stopwatch import Stopwatch
from groundgym.envs.spatial.vector import SpatialVectorEnv
from groundgym.envs.wrappers import DiscreteAnswers


class Batch(VecEnv):
    """A Gymnasium vector environment, `_envs`, with no separate environments to reach into."""

    _envs: Any

    def close(self) -> None:
        self._envs.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        return [getattr(self._envs, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        setattr(self._envs, attr_name, value)

    def env_method(self, method_name: str, *args: Any, indices: Any = None, **kwargs: Any) -> Any:
        raise NotImplementedError("the batch has no separate environments")

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]


class BatchedAnswers(Batch):
    """Like many `DiscreteAnswers` environments, with one render for all of them."""

    def __init__(self, num_envs: int, options: dict[str, Any], stopwatch: Stopwatch) -> None:
        self.single = DiscreteAnswers(gym.make("SpatialMix-v0", **options))
        self._envs = SpatialVectorEnv(num_envs=num_envs, **options)
        self._stopwatch = stopwatch
        super().__init__(num_envs, self.single.observation_space, self.single.action_space)

    def reset(self) -> dict[str, Any]:
        with self._stopwatch:
            self._envs.reset(seed=self._seeds[0])
            self._reset_seeds()
            return self._observe()

    def step_async(self, actions: Any) -> None:
        self._replies = [self.single.reply(action) for action in actions]

    def step_wait(self) -> tuple[dict[str, Any], Any, Any, list[dict[str, Any]]]:
        with self._stopwatch:
            _, rewards, ended, _, _ = self._envs.step(self._replies)
            return self._observe(), rewards, ended, [{} for _ in rewards]

    def _observe(self) -> dict[str, Any]:
        return stacked([self.single.encode(p.prompt, list(p.images)) for p in self._envs.problems])


def stacked(observations: list[dict[str, Any]]) -> dict[str, Any]:
    """Observations as a batch."""
    return {key: np.stack([each[key] for each in observations]) for key in observations[0]}
