"""The table that sums up an evaluation."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from statistics import fmean
from typing import Any

from groundgym._checks import check_number
from groundgym._terminal import aligned
from groundgym.envs import DIFFICULTIES
from groundgym.training.evaluation.results import NO_VALUE, Result
from groundgym.training.evaluation.statistics import estimate

Table = dict[str, dict[str, Any]]
_Samples = Sequence[Result]  # Of one problem.


def summarize(results: Iterable[Result], blind: Callable[[str], float]) -> Table:
    """Scene Bench's table: a row for each type, then "overall", the mean over types.

    A row with a failed request has only its counts, since the rest may be the easy problems.
    """
    groups = _by_type(results)
    table = {task: _row([group], blind) | _revision(group) for task, group in groups.items()}
    return {**table, "overall": _row(list(groups.values()), blind)}


def sliced(results: Iterable[Result], column: str) -> Table:
    """For each value in a column, the mean over the types that have it, and then each of those."""
    by_value: dict[str, list[Result]] = defaultdict(list)
    for result in results:
        by_value[result.column(column)].append(result)
    table = {}
    for value in in_order(by_value):
        groups = _by_type(by_value[value])
        table[value] = _row(list(groups.values()))
        if len(groups) > 1:
            table |= {f"{value}: {task}": _row([group]) for task, group in groups.items()}
    return table


def in_order(values: Iterable[str]) -> list[str]:
    """Each value once: numbers by size, then difficulties as they rise, then other text."""

    def place(value: str) -> tuple[int, float, str]:
        with suppress(ValueError):
            return 0, check_number("value", value), value
        return (1, [*DIFFICULTIES].index(value), "") if value in DIFFICULTIES else (2, 0, value)

    return sorted(set(values), key=lambda value: (value == NO_VALUE, place(value)))


def table_cells(table: Table, heading: str = "type") -> list[list[str]]:
    """The table as text, under its headings, with scores in percent."""
    rows = list(table.values())
    samples = max((int(k) for row in rows for k in row.get("pass_at", ())), default=1)

    def percent(key: str) -> list[str]:
        return [_percent(row.get(key)) for row in rows]

    columns = {
        "n": [str(row["n"]) for row in rows],
        "score": percent("acc"),
        "95% interval": [" to ".join(map(_percent, row.get("ci95", [None]))) for row in rows],
    }
    if samples > 1:
        passes = (row.get("pass_at", {}).get(str(samples)) for row in rows)
        columns[f"pass@{samples}"] = list(map(_percent, passes))
    if any("published" in row for row in rows):
        columns["published rule"] = percent("published")
    columns |= {key: percent(key) for key in ("blind", "mra", "unreadable", "truncated")}
    columns["errors"] = [str(row["errors"]) for row in rows]
    return [[heading, *columns], *map(list, zip(table, *columns.values(), strict=True))]


def format_table(table: Table, heading: str = "type") -> str:
    """The table in aligned columns."""
    return aligned(table_cells(table, heading))


def _by_type(results: Iterable[Result]) -> dict[str, list[_Samples]]:
    by_type: dict[str, dict[str, list[Result]]] = defaultdict(lambda: defaultdict(list))
    for result in results:
        by_type[result.type][result.id].append(result)
    return {task: list(by_type[task].values()) for task in sorted(by_type)}


def _revision(problems: Sequence[_Samples]) -> dict[str, int]:
    revisions = sorted({result.revision for samples in problems for result in samples})
    if len(revisions) > 1:
        raise ValueError(
            f"{problems[0][0].type} has problems of revisions {revisions[0]} and {revisions[1]}, "
            "which differ and cannot share a score"
        )
    return {"revision": revisions[0]}


def _row(
    groups: Sequence[Sequence[_Samples]], blind: Callable[[str], float] | None = None
) -> dict[str, Any]:
    problems = [samples for group in groups for samples in group]
    pooled = [result for samples in problems for result in samples]
    row: dict[str, Any] = {
        "n": sum(all(result.error is None for result in samples) for samples in problems),
        "errors": sum(result.error is not None for result in pooled),
    }
    if row["errors"] or not pooled:
        return row

    def by_problem(key: str) -> list[list[float]]:
        return [[fmean(r.scores[key] for r in samples) for samples in group] for group in groups]

    scenes = [[samples[0].scene for samples in group] for group in groups]
    accuracy = estimate(by_problem("acc"), scenes)
    row["acc"], row["ci95"] = accuracy.mean, [accuracy.low, accuracy.high]
    if blind:
        row["blind"] = fmean(blind(group[0][0].type) for group in groups)
    row["unreadable"] = fmean(result.prediction is None for result in pooled)
    row["truncated"] = fmean(result.truncated for result in pooled)
    for key in ("published", "mra") if len(groups) == 1 else ("published",):
        if all(key in result.scores for result in pooled):
            row[key] = fmean(map(fmean, by_problem(key)))
    if (count := len(problems[0])) > 1:
        row["pass_at"] = {
            str(k): fmean(fmean(_pass_at(k, samples) for samples in group) for group in groups)
            for k in (*(2**power for power in range((count - 1).bit_length())), count)
        }
    return row


def _pass_at(k: int, samples: _Samples) -> float:
    """The chance that k of the samples, drawn without replacement, hold a wholly right one."""
    wrong = sum(result.scores["acc"] < 1 for result in samples)
    return 1 - math.comb(wrong, k) / math.comb(len(samples), k)


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"
