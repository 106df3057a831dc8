"""Raise the difficulty when the model has mastered the present one."""

from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Annotated, Any

from pydantic import Field

from groundgym._config import Count, Number, Section
from groundgym.envs import DIFFICULTIES
from groundgym.training.runs.config import Difficulty


class Curriculum(Section):
    """Move up a level when the mean accuracy of its last `window` steps reaches `promote_at`."""

    start: Difficulty = "easy"
    promote_at: Annotated[Number, Field(ge=0, le=1)] = 0.6
    window: Count = 20

    def levels(self, top: str) -> list[str]:
        """The difficulties from `start` up to `top`."""
        names = list(DIFFICULTIES)
        if levels := names[names.index(self.start) : names.index(top) + 1]:
            return levels
        raise ValueError(f"curriculum.start is {self.start}, harder than the problems' {top}")

    def level(self, history: Iterable[Mapping[str, Any]], top: str) -> str:
        """The difficulty that the training log has earned.

        It depends on the log alone, which all ranks share and checkpoints keep.
        """
        levels = self.levels(top)
        seen: list[float] = []
        for entry in history:
            if (accuracy := entry.get(accuracy_key(levels[0]))) is None or len(levels) == 1:
                continue
            seen.append(accuracy)
            if len(seen) >= self.window and fmean(seen[-self.window :]) >= self.promote_at:
                levels, seen = levels[1:], []
        return levels[0]


def accuracy_key(difficulty: str) -> str:
    """The log's name for the accuracy at one difficulty."""
    return f"curriculum/{difficulty}_accuracy"
