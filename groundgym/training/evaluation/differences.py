"""The paired differences between two runs, and their table."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import NamedTuple, TypeVar

from groundgym._terminal import aligned
from groundgym.training.evaluation.pairing import Run
from groundgym.training.evaluation.relabelling import relabelled_scores
from groundgym.training.evaluation.results import NO_VALUE, Result
from groundgym.training.evaluation.statistics import Estimate, estimate_change
from groundgym.training.evaluation.summary import in_order

T = TypeVar("T")


@dataclass(frozen=True)
class Difference:
    """One row of a comparison. Scores are fractions, and means over tasks and difficulties.

    Attributes:
        n: the number of problems.
        before: the baseline's score.
        after: the other run's score.
        gain: `after` less `before`, as `mean`, `low` and `high`.
        better: the number of problems whose score rose.
        worse: the number of problems whose score fell.
        relabelled: the baseline's score after the best relabelling of its answers.
        beyond: `after` less `relabelled`.
    """

    n: int
    before: float
    after: float
    gain: Estimate
    better: int
    worse: int
    relabelled: float
    beyond: Estimate


@dataclass(frozen=True)
class Comparison:
    """The run `name` against `baseline`: the rows by task and difficulty, and by each column."""

    baseline: str
    name: str
    table: dict[str, Difference]
    slices: dict[str, dict[str, Difference]]

    @property
    def title(self) -> str:
        """Which run is compared with which."""
        return f"{self.name} against {self.baseline}"

    def tables(self) -> list[tuple[str, dict[str, Difference]]]:
        """Every table, after its heading."""
        return [("task", self.table), *self.slices.items()]


class _Pair(NamedTuple):
    problem: Result
    before: float
    relabelled: float
    after: float


def differences(
    baseline: Run, other: Run, by: Iterable[str]
) -> tuple[dict[str, Difference], dict[str, dict[str, Difference]]]:
    """The table and the slices of a `Comparison`."""
    pairs = []
    for problems in _grouped(baseline.values(), lambda samples: _stratum(samples[0])).values():
        relabelled = iter(relabelled_scores([result for each in problems for result in each]))
        for samples in problems:
            best = fmean([next(relabelled) for _ in samples])
            pairs.append(_Pair(samples[0], _score(samples), best, _score(other[samples[0].id])))
    return _table(pairs), {column: _sliced(pairs, column) for column in by}


def difference_cells(table: Mapping[str, Difference], heading: str) -> list[list[str]]:
    """A table as text, under its headings, with scores in percent."""
    headings = [heading, "n", "baseline", "score", "gain", "95% interval", "better", "worse"]
    return [
        [*headings, "relabelled", "gain beyond", "95% interval"],
        *([name, *_cells(row)] for name, row in table.items()),
    ]


def format_comparison(comparison: Comparison) -> str:
    """Its tables in aligned columns."""
    return "\n\n".join(
        aligned(difference_cells(table, heading)) for heading, table in comparison.tables()
    )


def _cells(row: Difference) -> list[str]:
    def change(estimate: Estimate) -> list[str]:
        mean, low, high = (f"{100 * share:+z.1f}" for share in estimate)
        return [mean, f"{low} to {high}"]

    before, after, best = (f"{100 * s:.1f}" for s in (row.before, row.after, row.relabelled))
    counts = str(row.better), str(row.worse)
    return [str(row.n), before, after, *change(row.gain), *counts, best, *change(row.beyond)]


def _score(samples: Sequence[Result]) -> float:
    return fmean(result.scores["acc"] for result in samples)


def _stratum(result: Result) -> str:
    task, difficulty = result.column("task"), result.column("difficulty")
    return task if difficulty == NO_VALUE else f"{task}/{difficulty}"


def _grouped(items: Iterable[T], key: Callable[[T], str]) -> dict[str, list[T]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return {name: groups[name] for name in in_order(groups)}


def _by(pairs: Iterable[_Pair], column: str) -> dict[str, list[_Pair]]:
    return _grouped(pairs, lambda pair: pair.problem.column(column))


def _table(pairs: Sequence[_Pair]) -> dict[str, Difference]:
    tasks, levels = _by(pairs, "task"), _by(pairs, "difficulty")
    rows: dict[str, list[_Pair]] = {}
    for task, own in tasks.items():
        strata = _by(own, "difficulty").values()
        rows |= {_stratum(stratum[0].problem): stratum for stratum in strata}
        if len(strata) > 1 and len(tasks) > 1:
            rows[f"{task}/all"] = own
    if len(levels) > 1 and len(tasks) > 1:
        rows |= {f"all/{level}": own for level, own in levels.items()}
    return {name: _row(own) for name, own in {**rows, "overall": pairs}.items()}


def _sliced(pairs: Sequence[_Pair], column: str) -> dict[str, Difference]:
    table = {}
    for value, own in _by(pairs, column).items():
        table[value] = _row(own)
        if len(tasks := _by(own, "task")) > 1:
            table |= {f"{value}: {task}": _row(part) for task, part in tasks.items()}
    return table


def _row(pairs: Sequence[_Pair]) -> Difference:
    strata = _grouped(pairs, lambda pair: _stratum(pair.problem)).values()
    scenes = [[pair.problem.scene for pair in stratum] for stratum in strata]

    def mean(score: Callable[[_Pair], float]) -> float:
        return fmean(fmean(map(score, stratum)) for stratum in strata)

    def gain_over(score: Callable[[_Pair], float]) -> Estimate:
        changes = [[pair.after - score(pair) for pair in stratum] for stratum in strata]
        return estimate_change(changes, scenes)

    return Difference(
        n=len(pairs),
        before=mean(lambda pair: pair.before),
        after=mean(lambda pair: pair.after),
        gain=gain_over(lambda pair: pair.before),
        better=sum(pair.after > pair.before for pair in pairs),
        worse=sum(pair.after < pair.before for pair in pairs),
        relabelled=mean(lambda pair: pair.relabelled),
        beyond=gain_over(lambda pair: pair.relabelled),
    )
