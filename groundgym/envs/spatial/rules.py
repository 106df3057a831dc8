"""How the spatial environments ask a question and reward the reply."""

import math
from dataclasses import dataclass
from numbers import Real
from typing import Any

from groundgym._checks import brief, check_choice
from groundgym.envs.problems.problem import Problem
from groundgym.envs.spatial.observations import MAX_PROMPT_LENGTH
from groundgym.rewards import FORMAT_INSTRUCTION


@dataclass(frozen=True, kw_only=True)
class Rules:
    """The options of those names. A format that counts in the reward is always asked for."""

    format_weight: float
    strict: bool
    prompt_suffix: str | None

    def __post_init__(self) -> None:
        if not (isinstance(self.format_weight, Real) and 0 <= self.format_weight < math.inf):
            raise ValueError(
                f"format_weight must be a number of at least 0, not {brief(self.format_weight)}"
            )
        check_choice("strict", self.strict, (False, True))
        if not isinstance(self.prompt_suffix, str | None):
            raise ValueError(f"prompt_suffix must be text, not {brief(self.prompt_suffix)}")

    @property
    def max_prompt_length(self) -> int:
        added = (self.prompt_suffix, FORMAT_INSTRUCTION if self._in_block else None)
        return MAX_PROMPT_LENGTH + sum(1 + len(line) for line in added if line)

    @property
    def _in_block(self) -> bool:
        return self.strict or self.format_weight > 0

    def ask(self, problem: Problem) -> Problem:
        return problem.asked(suffix=self.prompt_suffix, in_block=self._in_block)

    def judge(self, problem: Problem, reply: str) -> tuple[float, dict[str, Any]]:
        """The reward and the info for a reply."""
        if not isinstance(reply, str):
            raise TypeError(f"an action is the reply as a str, not {type(reply).__name__}")
        result = problem.score(reply, format_weight=float(self.format_weight), strict=self.strict)
        return float(result.reward), {
            "answer": problem.answer,
            "parsed": result.parsed,
            "is_success": bool(result.is_success),
            "task": problem.task,
            "revision": problem.revision,
            "accuracy": float(result.accuracy),
            "format": float(result.format),
        }
