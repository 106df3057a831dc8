"""Ask a model a set of problems, and sum up how it did."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

from tqdm import tqdm

from groundgym._checks import check_int
from groundgym._executor import IN_PROCESS, Executor
from groundgym.envs import Problem
from groundgym.rewards import score as score_reply
from groundgym._terminal import aligned
from groundgym.training.policies import Policy, Prompt, RequestError
from groundgym.training.problem_set import Fetch, ProblemSet, truth_of
from groundgym.training.results import Result, ResultsFile, digest
from groundgym.training.statistics import estimate

MAX_FAILURES_IN_A_ROW = 32
COLUMNS = ("type", "n", "score", "95% interval", "blind", "mra", "unreadable", "errors")


def evaluate(
    policy: Policy | Callable[[], Policy],
    problems: ProblemSet,
    *,
    file: ResultsFile | None = None,
    batch_size: int = 8,
    label: str = "eval",
    executor: Executor = IN_PROCESS,
) -> list[Result]:
    """A result for each problem, in order. Those that `file` already holds are not asked again.

    `policy` may be a function that loads the model, which each worker then calls for itself.
    """
    finished = file.finished if file else {}
    examiner = _Examiner(policy, problems.fetch, frozenset(finished))
    batches = problems.batches(check_int("batch_size", batch_size, 1))
    results: list[Result] = []
    with tqdm(total=len(problems), desc=label, unit="problem", delay=1) as progress:
        for ids, fresh in executor.map(examiner, batches):
            if file and fresh:
                file.append(fresh)
            answers = iter(fresh)
            results += [finished.get(name) or next(answers) for name in ids]
            progress.update(len(ids))
            recent = results[-MAX_FAILURES_IN_A_ROW:]
            if sum(result.error is not None for result in recent) == MAX_FAILURES_IN_A_ROW:
                raise RequestError(
                    f"stopped after {len(recent)} failed requests in a row: {recent[-1].error}"
                )
    if file and all(result.error is None for result in results):
        file.write_summary(summarize(results, problems.blind))
    return results


def summarize(
    results: Iterable[Result], blind: Callable[[str], float]
) -> dict[str, dict[str, Any]]:
    """Scene Bench's table: a row for each type, then "overall", the mean over types.

    Failed requests are counted in "errors" and nowhere else.
    """
    by_type: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        by_type[result.type].append(result)
    table = {task: _row([by_type[task]], blind) for task in sorted(by_type)}
    return {**table, "overall": _row(list(by_type.values()), blind)}


def table_cells(table: Mapping[str, Mapping[str, Any]]) -> list[list[str]]:
    """The summary as text under `COLUMNS`, with scores in percent."""
    return [
        [
            task,
            str(row["n"]),
            _percent(row.get("acc")),
            " to ".join(map(_percent, row.get("ci95", [None]))),
            *(_percent(row.get(key)) for key in ("blind", "mra", "unreadable")),
            str(row["errors"]),
        ]
        for task, row in table.items()
    ]


def format_table(table: Mapping[str, Mapping[str, Any]], heading: str = "type") -> str:
    """The summary in aligned columns."""
    return aligned([[heading, *COLUMNS[1:]], *table_cells(table)])


@dataclass
class _Examiner:
    """A worker's job: load a batch of problems, and ask those that are not finished."""

    model: Policy | Callable[[], Policy]
    fetch: Fetch
    finished: frozenset[str]

    @cached_property
    def _policy(self) -> Policy:
        return self.model if isinstance(self.model, Policy) else self.model()

    def __call__(self, keys: Sequence[int]) -> tuple[list[str], list[Result]]:
        batch = self.fetch(keys)
        asked = [problem for problem in batch if problem.id not in self.finished]
        prompts = [Prompt(problem.prompt, list(problem.images)) for problem in asked]
        replies = self._policy.reply(prompts) if prompts else []
        fresh = [_judge(self._policy, *pair) for pair in zip(asked, replies, strict=True)]
        return [problem.id for problem in batch], fresh


def _judge(policy: Policy, problem: Problem, reply: str | RequestError) -> Result:
    known = problem.id, problem.task, problem.answer
    if isinstance(reply, RequestError):
        return Result(*known, None, None, {}, digest(problem), error=str(reply))
    score = score_reply(reply, **truth_of(problem, policy.seen_size))
    scores = {"acc": score.accuracy} | ({} if score.mra is None else {"mra": score.mra})
    return Result(*known, score.parsed or None, reply, scores, digest(problem))


def _row(groups: Sequence[Sequence[Result]], blind: Callable[[str], float]) -> dict[str, Any]:
    scored = [kept for group in groups if (kept := [r for r in group if r.error is None])]
    pooled = [result for group in scored for result in group]
    row: dict[str, Any] = {"n": len(pooled), "errors": sum(map(len, groups)) - len(pooled)}
    if not pooled:
        return row
    accuracy = estimate([[result.scores["acc"] for result in group] for group in scored])
    row["acc"], row["ci95"] = accuracy.mean, [accuracy.low, accuracy.high]
    row["blind"] = fmean(blind(group[0].type) for group in scored)
    row["unreadable"] = fmean(result.prediction is None for result in pooled)
    if len(groups) == 1 and all("mra" in result.scores for result in pooled):
        row["mra"] = fmean(result.scores["mra"] for result in pooled)
    return row


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"
