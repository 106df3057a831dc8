"""The environment in which an agent looks around a home, and then answers."""

from typing import Any

import gymnasium as gym
import numpy as np
from gymnasium.error import ResetNeeded

from groundgym._checks import check_choice, check_int
from groundgym.envs.interactive.generator import ExploreGenerator
from groundgym.envs.interactive.problem import ExploreProblem, Visit, views
from groundgym.envs.spaces import FreeText, Pixels
from groundgym.envs.spatial.env import RESET_OPTIONS, SEED_RANGE
from groundgym.envs.spatial.observations import MAX_PROMPT_LENGTH, MAX_REPLY_LENGTH


class ExploreEnv(gym.Env[dict[str, Any], str]):
    """Answer a question about a home that the first view cannot answer.

    Observation: `image`, uint8 (H, W, 3); `question`, the whole prompt; and `feedback`, which
    says how many moves are left, and whether the last was blocked or not understood.

    Action: text that ends in a move, such as "turn left 45", or in an answer.

    Reward: 1 for the right answer, and 0 for anything else.

    Episode: an answer terminates it, and any other `max_moves`th step truncates it. Each info has
    `task`, `revision`, `moves` and `blocked`, and the last adds `answer`, `parsed`, `is_success`
    and `accuracy`.

    Arguments: `render_mode`, and those of `ExploreGenerator`.
    `reset(options={"difficulty": ...})` holds until it is given again.
    """

    metadata: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": 1}  # noqa: RUF012

    def __init__(self, *, render_mode: str | None = None, **options: Any) -> None:
        self.source = ExploreGenerator(**options)
        self.render_mode = check_choice("render_mode", render_mode, (None, "rgb_array"))
        self.observation_space = gym.spaces.Dict(
            image=Pixels(255, (self.source.height, self.source.width, 3), np.uint8),
            question=FreeText(MAX_PROMPT_LENGTH),
            feedback=FreeText(MAX_PROMPT_LENGTH),
        )
        self.action_space = FreeText(MAX_REPLY_LENGTH)
        self._visit: Visit | None = None

    @property
    def visit(self) -> Visit:
        """The episode so far, with the agent's `pose`. It is for tools, not for policies."""
        if self._visit is None:
            raise ResetNeeded("call reset() first")
        return self._visit

    @property
    def problem(self) -> ExploreProblem:
        """The current problem, with its ground truth."""
        return self.visit.problem

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, Any]]:
        seed = seed if seed is None else check_int("seed", seed, 0)
        apply_reset_options(self.source, options)
        super().reset(seed=seed)
        seed = int(self.np_random.integers(SEED_RANGE)) if seed is None else seed
        self._visit = Visit(*self.source.generate([seed]))
        return self._observe(), info_of(self._visit)

    def step(self, action: str) -> tuple[dict[str, Any], float, bool, bool, dict[str, Any]]:
        if (visit := self.visit).is_over:
            raise ResetNeeded("this episode is over: call reset() for the next")
        visit.say(action)
        answered = visit.verdict is not None
        truncated = visit.is_over and not answered
        return self._observe(), visit.reward, answered, truncated, info_of(visit)

    def solve(self) -> list[str]:
        """From the start: actions that show the evidence, and then the answer."""
        return [str(action) for action in self.problem.route]

    def render(self) -> Any:
        """The agent's view, in the "rgb_array" mode."""
        return views([self.visit])[0] if self.render_mode else None

    def _observe(self) -> dict[str, Any]:
        image = views([self.visit])[0]
        return {"image": image, "question": self.problem.prompt, "feedback": self.visit.feedback}


def apply_reset_options(
    source: ExploreGenerator, options: dict[str, Any] | None, known: tuple[str, ...] = RESET_OPTIONS
) -> None:
    for name, value in (options or {}).items():
        if check_choice("an option of reset", name, known) == "difficulty":
            source.difficulty = value


def info_of(visit: Visit) -> dict[str, Any]:
    problem = visit.problem
    info = {"task": problem.task, "revision": problem.revision}
    info |= {"moves": visit.moves, "blocked": visit.is_blocked}
    if visit.is_over:
        info |= {"answer": problem.answer, "parsed": visit.verdict.parsed if visit.verdict else ""}
        info |= {"is_success": visit.reward == 1, "accuracy": visit.reward}
    return info
