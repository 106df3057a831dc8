"""A fixed list of problems, from seeds or from a dataset, that loads a few at a time."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from statistics import fmean
from typing import TypeVar

import numpy as np

from groundgym._checks import check_choice, check_int
from groundgym._executor import Executor
from groundgym.envs import (
    DIFFICULTIES,
    QUESTION_TYPES,
    PhotoDataset,
    Problem,
    ProblemGenerator,
    Question,
    RoboSpatialDataset,
    SceneBenchDataset,
)
from groundgym.envs.interactive import ExploreGenerator, ExploreProblem
from groundgym.envs.interactive.audit import blind_score
from groundgym.envs.interactive.generator import PREFIX
from groundgym.envs.problems.audit import best_constant

T = TypeVar("T")
Fetch = Callable[[Sequence[int]], list[Problem]]
Generated = ProblemGenerator | ExploreGenerator
Source = Generated | SceneBenchDataset | RoboSpatialDataset | PhotoDataset
MAX_PROBLEMS = 1_000_000
_SEEDS_PER_BLOCK = 1 << 32
_CHUNK = 16
_BLIND_SAMPLE = 400
_GREY = 128


@dataclass(frozen=True)
class ProblemSet:
    """The problems that `fetch` gives for `keys`, which are seeds or row numbers.

    `blind` gives the score of a task's best constant reply, over the whole source.
    """

    keys: Sequence[int]
    fetch: Fetch  # Workers get a pickled copy.
    blind: Callable[[str], float]
    is_upstream: bool = False  # Made by Scene Bench's own generator, and so has published scores.
    columns: Sequence[str] = ()  # The names in its problems' own `columns`.
    is_interactive: bool = False  # Its problems are `ExploreProblem`s.

    def __len__(self) -> int:
        return len(self.keys)

    def __iter__(self) -> Iterator[Problem]:
        for keys in self.batches(_CHUNK):
            yield from self.fetch(keys)

    def batches(self, size: int) -> Iterator[Sequence[int]]:
        """The keys, `size` at a time."""
        return (self.keys[start : start + size] for start in range(0, len(self.keys), size))

    def map(self, function: Callable[[Problem], T], executor: Executor) -> Iterator[T]:
        """`function` of each problem, in order. The executor's workers load the problems."""
        for results in executor.map(partial(_apply, function, self.fetch), self.batches(_CHUNK)):
            yield from results

    def with_suffix(self, suffix: str | None, in_block: bool = False) -> "ProblemSet":
        """The same problems, asked as `Problem.asked` words them."""
        if self.is_interactive and (suffix is not None or in_block):
            raise ValueError("an explore prompt is fixed: remove --prompt-suffix and --strict")
        return self._changed(partial(Problem.asked, suffix=suffix, in_block=in_block))

    def blanked(self) -> "ProblemSet":
        """The same problems with plain grey pictures."""
        return self._changed(_blank)

    def _changed(self, change: Callable[[Problem], Problem]) -> "ProblemSet":
        return replace(self, fetch=partial(_apply, change, self.fetch))


def _apply(function: Callable[[Problem], T], fetch: Fetch, keys: Sequence[int]) -> list[T]:
    return list(map(function, fetch(keys)))


def _blank(problem: Problem) -> Problem:
    if isinstance(problem, ExploreProblem):
        problem = replace(problem, is_blank=True)
    return replace(problem, images=np.full_like(problem.images, _GREY))


def first_seed(seed: int) -> int:
    """Where a run's problem seeds start, so that runs with different seeds share no problem."""
    return check_int("seed", seed, 0, (1 << 31) - 1) * _SEEDS_PER_BLOCK


def select_problems(
    source: Source,
    *,
    types: Collection[str] | None = None,
    per_type: int | None = None,
    limit: int | None = None,
    seed: int = 0,
) -> ProblemSet:
    """The source's first problems of the given types: `per_type` of each, `limit` in all."""
    for name, bound in (("per_type", per_type), ("limit", limit)):
        if bound is not None:
            check_int(name, bound, 1)
    stream: Iterable[tuple[int, str]]
    if isinstance(source, Generated):
        if per_type is None and limit is None:
            raise ValueError("generated problems have no end: give per_type or limit")
        tasks = list(source.tasks)
        stream = ((key, source.task_of(key)) for key in itertools.count(first_seed(seed)))
    else:
        tasks = list(dict.fromkeys(source.task_names))
        stream = enumerate(source.task_names)
    unfilled = {check_choice("a type", task, tasks) for task in types or tasks}
    total = min(limit or math.inf, (per_type or math.inf) * len(unfilled))
    if isinstance(source, Generated) and total > MAX_PROBLEMS:
        raise ValueError(
            f"{total:,} problems are more than one run's limit of {MAX_PROBLEMS:,}: "
            "ask for fewer, or make several runs with different seeds"
        )
    keys: list[int] = []
    counts: Counter[str] = Counter()
    for key, task in stream:
        if task in unfilled:
            keys.append(key)
            counts[task] += 1
            if counts[task] == per_type:
                unfilled.remove(task)
        if not unfilled or len(keys) == limit:
            break
    is_upstream = isinstance(source, SceneBenchDataset) and source.is_upstream
    blind = cache(partial(_blind_score, source))
    columns = source.columns if isinstance(source, PhotoDataset) else ()
    is_interactive = isinstance(source, ExploreGenerator)
    return ProblemSet(keys, partial(_fetch, source), blind, is_upstream, columns, is_interactive)


def _fetch(source: Source, keys: Sequence[int]) -> list[Problem]:
    if isinstance(source, ExploreGenerator):
        return [replace(problem, task=PREFIX + problem.task) for problem in source.generate(keys)]
    if isinstance(source, ProblemGenerator):
        return source.generate(keys)
    return [source[key] for key in keys]  # At their own sizes, which an environment would even out.


def _blind_score(source: Source, task: str) -> float:
    # Not taken from the selected problems: on a few, some constant does well by luck.
    questions: Iterable[Question]
    if isinstance(source, ExploreGenerator):
        return blind_score(task.removeprefix(PREFIX), source.difficulty)
    if not isinstance(source, ProblemGenerator):
        questions = [question for question in source.questions if question.task == task]
    elif balanced := QUESTION_TYPES[task].answers(DIFFICULTIES[source.difficulty]):
        return 1 / len(balanced)
    else:
        questions = select_problems(source.plain(), types=[task], limit=_BLIND_SAMPLE)
    # A task may offer A or B in one question, and C or D in the next. Each has its own constant.
    forms: dict[tuple[str, int], list[str]] = defaultdict(list)
    for question in questions:
        forms[question.answer_type, len(question.options)].append(question.answer)
    scores = [best_constant(answers, kind)[1] for (kind, _), answers in forms.items()]
    return fmean(scores, [len(answers) for answers in forms.values()])
