"""The spatial question environment: one problem, one reply."""

import math
from numbers import Real
from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.envs.registration import load_env_creator
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from groundgym._checks import check_choice, check_int
from groundgym.envs.generator import ProblemGenerator
from groundgym.envs.observations import MAX_REPLY_LENGTH, observation_space, observe_batch, unbatch
from groundgym.envs.problem import Problem, ProblemSource
from groundgym.envs.spaces import FreeText


class SpatialEnv(gym.Env[dict[str, Any], str]):
    """Answer one question about a picture or a video.

    Observation: `question`, the whole prompt, and `image`, uint8 (H, W, 3), or `frames`, uint8
    (T, H, W, 3). Where problems differ in length, black frames follow the first `num_frames`.

    Action: the reply, as free text.

    Reward: 1 for the right answer, or Mean Relative Accuracy for a distance, plus `format_weight`
    if the reply ends in an `<answer>` block.

    Episode: one step. Its info has `answer`, `parsed`, `is_success`, `task`, `accuracy` and
    `format`. A second step raises `ResetNeeded`.

    Arguments: `format_weight`, `render_mode`, and those of the source (`ProblemGenerator`).

    Versions: v0 is the first.
    """

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        *,
        source: str | None = None,
        format_weight: float = 0.0,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.source = open_source(source, options)
        self.format_weight = check_format_weight(format_weight)
        self.render_mode = check_choice("render_mode", render_mode, (None, "rgb_array"))
        self._pictures = self.source.picture_format
        self.observation_space = observation_space(self._pictures)
        self.action_space = FreeText(MAX_REPLY_LENGTH)
        self._seeds: list[int] = []
        self._problem: Problem | None = None
        self._answered = False

    @property
    def problem(self) -> Problem:
        """The current problem, with its ground truth. It is for tools, not for policies."""
        if self._problem is None:
            raise ResetNeeded("call reset() first")
        return self._problem

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        check_no_options(options)
        seed = seed if seed is None else check_int("seed", seed, 0)
        super().reset(seed=seed)
        self._seeds = (
            self.source.next_seeds(self.np_random, self._seeds, 1) if seed is None else [seed]
        )
        (self._problem,) = self.source.generate(self._seeds)
        self._answered = False
        return self._observe(), {"task": self._problem.task}

    def step(self, action: str) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        if self._answered:
            raise ResetNeeded("this question has been answered: call reset() for the next")
        reward, info = judge(self.problem, action, self.format_weight)
        self._answered = True
        return self._observe(), reward, True, False, info

    def render(self) -> Any:
        """The problem's pictures side by side, in the "rgb_array" mode."""
        return side_by_side(self.problem) if self.render_mode else None

    def _observe(self) -> dict[str, Any]:
        return unbatch(observe_batch([self.problem], self._pictures), 0)


def open_source(entry_point: str | None, options: dict[str, Any]) -> ProblemSource:
    """The source that an id registers as "module:class", or else a generator."""
    create: Any = load_env_creator(entry_point) if entry_point else ProblemGenerator
    return create(**options)


def judge(problem: Problem, reply: str, format_weight: float) -> tuple[float, dict[str, Any]]:
    """The reward and the info for a reply."""
    if not isinstance(reply, str):
        raise TypeError(f"an action is the reply as a str, not {type(reply).__name__}")
    result = problem.score(reply, format_weight=format_weight)
    return float(result.reward), {
        "answer": problem.answer,
        "parsed": result.parsed,
        "is_success": bool(result.is_success),
        "task": problem.task,
        "revision": problem.revision,
        "accuracy": float(result.accuracy),
        "format": float(result.format),
    }


def side_by_side(problem: Problem) -> NDArray[np.uint8]:
    return np.concatenate(problem.images, axis=1)


def check_format_weight(value: float) -> float:
    if not (isinstance(value, Real) and 0 <= value < math.inf):
        raise ValueError(f"format_weight must be a number of at least 0, not {value!r}")
    return float(value)


def check_no_options(options: dict[str, Any] | None) -> None:
    if options:
        raise ValueError(f"reset takes no options, but got {', '.join(map(str, options))}")
