"""Raise the difficulty when the model has mastered the present one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean
from typing import Any

from groundgym._checks import check_choice, check_int
from groundgym.envs import DIFFICULTIES


@dataclass(frozen=True)
class Curriculum:
    """Move up a level when the mean accuracy of its last `window` steps reaches `promote_at`."""

    start: str = "easy"
    promote_at: float = 0.6
    window: int = 20

    def __post_init__(self) -> None:
        check_choice("curriculum.start", self.start, DIFFICULTIES)
        check_int("curriculum.window", self.window, 1)
        if not 0 <= self.promote_at <= 1:
            raise ValueError(f"curriculum.promote_at must be from 0 to 1, not {self.promote_at}")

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
