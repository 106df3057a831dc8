"""Ask a model a set of problems."""

import logging
from collections.abc import Callable, Generator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from tqdm import tqdm

from groundgym._checks import check_int
from groundgym._executor import IN_PROCESS, Executor
from groundgym.envs.interactive import ExploreProblem
from groundgym.training.evaluation.playing import play
from groundgym.training.evaluation.problem_set import Fetch, ProblemSet
from groundgym.training.evaluation.results import Marking, Result, ResultsFile
from groundgym.training.evaluation.summary import summarize
from groundgym.training.policies import Policy, Prompt, RequestError

MAX_FAILURES_IN_A_ROW = 32
MAX_SAMPLES = 1024

_log = logging.getLogger(__name__)


def examine(
    policy: Policy | Callable[[], Policy],
    problems: ProblemSet,
    *,
    file: ResultsFile | None = None,
    samples: int = 1,
    strict: bool = False,
    batch_size: int = 8,
    label: str = "eval",
    executor: Executor = IN_PROCESS,
) -> list[Result]:
    """`samples` results for each problem, in order. Those that `file` holds are not asked again.

    `policy` may be a function that loads the model, which each worker then calls for itself.
    """
    check_int("samples", samples, 1, MAX_SAMPLES)
    batches = problems.batches(max(1, check_int("batch_size", batch_size, 1) // samples))
    marking = Marking(strict=strict, published=problems.is_upstream)
    with file or nullcontext():
        total = len(problems) * samples
        if file and file.finished:
            file.match(problems, samples, marking)
            _log.info("Resuming: %d of %d are done", len(file.finished), total)
        done = dict(file.finished) if file else {}
        examiner = _Examiner(policy, problems.fetch, frozenset(done), samples, marking)
        with tqdm(total=total, initial=len(done), desc=label, unit="reply", delay=1) as progress:
            inbox = _Inbox(done, file, progress)
            asked: Any = executor.map(examiner, batches, on_part=inbox.receive)
            results = [done[name, n] for ids in asked for name in ids for n in range(samples)]
        if file:
            is_complete = all(result.error is None for result in results)
            file.finish(results, summarize(results, problems.blind) if is_complete else None)
    return results


class _Inbox:
    """Keeps each result as it arrives, and stops a run that has gone wrong."""

    def __init__(
        self, done: dict[tuple[str, int], Result], file: ResultsFile | None, progress: Any
    ) -> None:
        self._done, self._file, self._progress = done, file, progress
        self._model = next((result.model for result in done.values() if result.model), None)
        self._failures = 0

    def receive(self, result: Result) -> None:
        if result.key in self._done:  # A lost worker's share is done again.
            return
        self._model = self._model or result.model
        if result.model not in (None, self._model):
            raise ValueError(
                f"the server now answers as {result.model!r}, but the earlier replies are from "
                f"{self._model!r}: choose another --out, or pass --overwrite"
            )
        if self._file:
            self._file.append(result)
        self._done[result.key] = result
        self._progress.update()
        self._failures = 0 if result.error is None else self._failures + 1
        if self._failures == MAX_FAILURES_IN_A_ROW:
            raise RequestError(
                f"stopped after {self._failures} failed requests in a row: {result.error}"
            )


@dataclass
class _Examiner:
    """A worker's job: load a batch of problems, and yield the results that are still wanted."""

    model: Policy | Callable[[], Policy]
    fetch: Fetch
    finished: frozenset[tuple[str, int]]
    samples: int
    marking: Marking

    @cached_property
    def _policy(self) -> Policy:
        return self.model if isinstance(self.model, Policy) else self.model()

    def __call__(self, keys: Sequence[int]) -> Generator[Result, None, list[str]]:
        batch = self.fetch(keys)
        asked = [
            (problem, sample)
            for problem in batch
            for sample in range(self.samples)
            if (problem.id, sample) not in self.finished
        ]
        if explored := [(p, sample) for p, sample in asked if isinstance(p, ExploreProblem)]:
            yield from play(self._policy, explored, self.marking, deterministic=self.samples == 1)
            return [problem.id for problem in batch]
        prompts = [Prompt(problem.prompt, list(problem.images), sample=n) for problem, n in asked]
        replies = self._policy.stream(prompts, deterministic=self.samples == 1) if asked else ()
        for index, reply in replies:
            problem, sample = asked[index]
            size = problem.images.shape[2], problem.images.shape[1]
            seen = list(self._policy.seen_size(size)) if problem.convention == "pixel" else None
            yield self.marking.result(problem, reply, sample, seen)
        return [problem.id for problem in batch]
