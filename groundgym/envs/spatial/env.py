"""The spatial question environment: one problem, one reply."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.envs.registration import load_env_creator
from gymnasium.error import ResetNeeded
from numpy.typing import NDArray

from groundgym._checks import check_choice, check_int
from groundgym.envs.problems.generator import ProblemGenerator
from groundgym.envs.problems.problem import Problem, ProblemSource
from groundgym.envs.questions.difficulty import DIFFICULTIES
from groundgym.envs.spaces import FreeText
from groundgym.envs.spatial import hosts
from groundgym.envs.spatial.observations import (
    MAX_REPLY_LENGTH,
    observation_space,
    observe_batch,
    unbatch,
)
from groundgym.envs.spatial.row_order import RowOrder, Seat
from groundgym.envs.spatial.rules import Rules

SEED_RANGE = 2**63  # Too wide for drawn seeds to repeat.
# LeRobot's evaluation passes its flag to any environment. Here every reset is a new rollout.
RESET_OPTIONS = ("difficulty", "lerobot_new_rollout")


class SpatialEnv(gym.Env[dict[str, Any], str]):
    """Answer one question about a picture or a video.

    Observation: `question`, the whole prompt, and `image`, uint8 (H, W, 3), or `frames`, uint8
    (T, H, W, 3). Where problems differ in length, black frames follow the first `num_frames`.

    Action: the reply, as free text.

    Reward: 1 for the right answer, or Mean Relative Accuracy for a distance, plus `format_weight`
    if the reply ends in an `<answer>` block that holds a readable answer.

    Episode: one step. Its info has `answer`, `parsed`, `is_success`, `task`, `revision`,
    `accuracy` and `format`. A second step raises `ResetNeeded`.

    Arguments: `format_weight`, `strict`, `prompt_suffix`, `render_mode`, and those of the source
    (`ProblemGenerator`). `reset(options={"difficulty": ...})` holds until it is given again.
    """

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 1}  # noqa: RUF012

    def __init__(
        self,
        *,
        source: str | None = None,
        format_weight: float = 0.0,
        strict: bool = False,
        prompt_suffix: str | None = None,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        self.source = open_source(source, options)
        self.rules = Rules(format_weight=format_weight, strict=strict, prompt_suffix=prompt_suffix)
        self.render_mode = check_choice("render_mode", render_mode, (None, "rgb_array"))
        self._pictures = self.source.picture_format
        text = hosts.SeatingText if source else FreeText
        self.observation_space = observation_space(
            self._pictures, text(self.rules.max_prompt_length)
        )
        self.action_space = text(MAX_REPLY_LENGTH)
        # A vector environment reads the first and sets the second, to share out a frozen set.
        self.frozen_set = repr((source, sorted(options.items()))) if source else None
        self.seat: Seat | None = None
        self._rows = RowOrder()
        self._problem: Problem | None = None
        self._answered = False
        hosts.default_to_same_step()
        if self.frozen_set:
            hosts.ask_for_seats()

    @property
    def problem(self) -> Problem:
        """The current problem, with its ground truth. It is for tools, not for policies."""
        if self._problem is None:
            raise ResetNeeded("call reset() first")
        return self._problem

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        seed = seed if seed is None else check_int("seed", seed, 0)
        apply_reset_options(self.source, options)
        super().reset(seed=seed)
        if self.frozen_set:
            seed = self._next_row(seed)
        elif seed is None:
            seed = int(self.np_random.integers(SEED_RANGE))
        self._problem = self.rules.ask(*self.source.generate([seed]))
        self._answered = False
        return self._observe(), {"task": self._problem.task}

    def step(self, action: str) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        if self._answered:
            raise ResetNeeded("this question has been answered: call reset() for the next")
        reward, info = self.rules.judge(self.problem, action)
        self._answered = True
        return self._observe(), reward, True, False, info

    def render(self) -> Any:
        """The problem's pictures side by side, in the "rgb_array" mode."""
        return side_by_side(self.problem) if self.render_mode else None

    def _next_row(self, seed: int | None) -> int:
        if self.seat is None:
            hosts.ask_for_seats()
            if seed is None and hosts.in_later_worker():
                raise RuntimeError(
                    "these workers cannot share out a frozen set, as wrappers hide it from their "
                    "vector environment; use DummyVecEnv or SyncVectorEnv"
                )
        return self._rows.next(seed, self.seat, answered=self._answered)

    def _observe(self) -> dict[str, Any]:
        return unbatch(observe_batch([self.problem], self._pictures), 0)


def open_source(entry_point: str | None, options: dict[str, Any]) -> ProblemSource:
    """The source that an id registers as "module:class", or else a generator."""
    create: Any = load_env_creator(entry_point) if entry_point else ProblemGenerator
    return create(**options)


def apply_reset_options(
    source: ProblemSource, options: dict[str, Any] | None, known: tuple[str, ...] = RESET_OPTIONS
) -> None:
    """Check the names, and set the difficulty. It lasts, since an autoreset passes no options."""
    for name in options or ():
        check_choice("an option of reset", name, known)
    if options and "difficulty" in options:
        if not isinstance(source, ProblemGenerator):
            raise ValueError("a frozen set has no difficulty to change")
        source.difficulty = check_choice("difficulty", options["difficulty"], DIFFICULTIES)


def side_by_side(problem: Problem) -> NDArray[np.uint8]:
    return np.concatenate(problem.images, axis=1)
