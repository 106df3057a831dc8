"""Each task's difficulty and share of the problems, from how its own groups have gone.

Both depend on the training log alone, which all ranks share and checkpoints keep.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from random import Random
from statistics import fmean
from typing import Annotated, Any, NamedTuple

from pydantic import Field

from groundgym._config import Count, Number, Section
from groundgym.envs import DIFFICULTIES
from groundgym.training.runs.config import Difficulty

Log = Sequence[Mapping[str, Any]]


class Lesson(NamedTuple):
    task: str
    difficulty: str

    def key(self, figure: str) -> str:
        """The log's name for its `accuracy` or its `signal`."""
        return f"curriculum/{self.task}/{self.difficulty}_{figure}"


class Curriculum(Section):
    """A task moves up when its mean accuracy over its last `window` steps reaches `promote_at`.

    Its weight falls with the share of its groups that give a signal, to `floor` times its own.
    """

    start: Difficulty = "easy"
    promote_at: Annotated[Number, Field(ge=0, le=1)] = 0.6
    window: Count = 20
    floor: Annotated[Number, Field(gt=0, le=1)] = 0.1  # At 0, a task left out could never return.

    def levels(self, top: str) -> list[str]:
        """The difficulties from `start` up to `top`."""
        names = list(DIFFICULTIES)
        if levels := names[names.index(self.start) : names.index(top) + 1]:
            return levels
        raise ValueError(f"curriculum.start is {self.start}, harder than the problems' {top}")

    def plan(self, log: Log, weights: Mapping[str, float], top: str) -> dict[Lesson, float]:
        """Each task at the difficulty that it has earned, with its share of the problems."""
        lessons = [self._lesson(log, task, top) for task in weights]
        plan = {each: weights[each.task] * self._favour(log, each) for each in lessons}
        return {lesson: weight / sum(plan.values()) for lesson, weight in plan.items()}

    def _lesson(self, log: Log, task: str, top: str) -> Lesson:
        *lower, last = (Lesson(task, level) for level in self.levels(top))
        for lesson in lower:
            seen = _logged(log, lesson.key("accuracy"))
            windows = (seen[end - self.window : end] for end in range(self.window, len(seen) + 1))
            if not any(fmean(window) >= self.promote_at for window in windows):
                return lesson
        return last

    def _favour(self, log: Log, lesson: Lesson) -> float:
        # Steps still to come count as full signal, so that one unlucky group does not bury a task.
        signals = [1.0] * self.window + _logged(log, lesson.key("signal"))
        return self.floor + (1 - self.floor) * fmean(signals[-self.window :])


def _logged(log: Log, key: str) -> list[float]:
    return [entry[key] for entry in log if key in entry]


def draw(plan: Mapping[Lesson, float], seed: int) -> Lesson:
    """The lesson of a seed, which is the same on every rank that holds a part of its group."""
    return Random(f"lesson of {seed}").choices(list(plan), list(plan.values()))[0]


def log_groups(
    attempts: Iterable[tuple[Lesson, int, float]], log_metric: Callable[[str, float], None]
) -> None:
    """Log what a plan reads, from the lesson, seed and accuracy of every rank's completions."""
    groups = defaultdict(list)
    for lesson, seed, accuracy in attempts:
        groups[lesson, seed].append(accuracy)
    for (lesson, _), accuracies in groups.items():
        log_metric(f"curriculum/{lesson.difficulty}_accuracy", fmean(accuracies))
        log_metric(lesson.key("accuracy"), fmean(accuracies))
        log_metric(lesson.key("signal"), float(min(accuracies) < max(accuracies)))
