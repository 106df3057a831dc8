"""Household observations for libraries that take neither nested dicts nor text."""

from collections.abc import Mapping
from typing import Any

import gymnasium as gym

from groundgym.envs.spaces import FreeText
from groundgym.envs.words import word_ids, word_space

MAX_WORDS = 256


class FlatObservation(
    gym.ObservationWrapper[dict[str, Any], Any, dict[str, Any]], gym.utils.RecordConstructorArgs
):
    """Give each camera's values keys of their own, as Stable-Baselines3 needs.

    The pictures are `head`, `left` and `right`, and the rest are named as `head_depth_m` is.
    The text is dropped, since SB3's policies cannot read it, unless one of the options is set.

    Args:
        keep_text: Keep `instruction` and `context` as they are.
        with_words: Give each as 256 word ids, which are those of `DiscreteAnswers`.
    """

    def __init__(
        self,
        env: gym.Env[dict[str, Any], Any],
        *,
        keep_text: bool = False,
        with_words: bool = False,
    ) -> None:
        gym.utils.RecordConstructorArgs.__init__(self, keep_text=keep_text, with_words=with_words)
        gym.ObservationWrapper.__init__(self, env)
        if not isinstance(env.observation_space, gym.spaces.Dict):
            raise ValueError(
                f"expected a household env's observations, not {env.observation_space}"
            )
        if keep_text and with_words:
            raise ValueError("give either keep_text or with_words")
        parts = _lift_cameras(env.observation_space.spaces)
        texts = [key for key in parts if isinstance(parts[key], FreeText)]
        self._worded = texts if with_words else []
        parts |= {key: word_space(MAX_WORDS) for key in self._worded}
        self._keys = [key for key in parts if keep_text or with_words or key not in texts]
        self.observation_space = gym.spaces.Dict({key: parts[key] for key in self._keys})

    def observation(self, observation: dict[str, Any]) -> dict[str, Any]:
        parts = _lift_cameras(observation)
        parts |= {key: word_ids(parts[key], MAX_WORDS) for key in self._worded}
        return {key: parts[key] for key in self._keys}


def _lift_cameras(parts: dict[str, Any]) -> dict[str, Any]:
    flat = dict(parts.get("pixels", {}))
    for key, part in parts.items():
        if not isinstance(part, Mapping):
            flat[key] = part
        elif key != "pixels":
            flat |= {f"{camera}_{key}": value for camera, value in part.items()}
    return flat
