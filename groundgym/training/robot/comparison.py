"""The paired differences between rollouts of the same episodes."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from pathlib import Path
from statistics import fmean
from typing import Any, NamedTuple

from groundgym._checks import brief
from groundgym._terminal import aligned, inert
from groundgym.training.evaluation.comparison import PAGE, bar
from groundgym.training.evaluation.pages import html_table
from groundgym.training.evaluation.statistics import Estimate, estimate_change
from groundgym.training.robot.results import Trial, stored

Results = Mapping[Trial, Mapping[str, Any]]

_HEADINGS = ("task", "n", "baseline", "score", "gain", "95% interval", "better", "worse")
_NOTE = """<p>Scores are in percent of each episode's maximum, and every task weighs the same. A bar
is coloured where its interval leaves out 0.</p>
"""


class Gain(NamedTuple):
    """One task's episodes, or all. Scores are shares of the maximum."""

    n: int
    before: float
    after: float
    gain: Estimate
    better: int
    worse: int
    successes: tuple[int, int]  # The baseline's, then the other's.


def compare_rollouts(
    baseline: str | Path,
    *others: str | Path,
    report: str | Path | None = None,
    overwrite: bool = False,
) -> dict[str, dict[str, Gain]]:
    """For each of the other folders, its gain over the baseline by task and `overall`.

    `report` is an HTML page, which replaces another file only with `overwrite`.

    Raises:
        ValueError: the folders differ in their episodes, backends or revisions, or an episode
            lacks a score or a maximum.
    """
    if not others:
        raise ValueError("give a rollout's folder to compare with the baseline")
    if report:
        own = (file for each in (baseline, *others) for file in Path(each).glob("**/*.json*"))
        PAGE.check_path(Path(report), results=own, overwrite=overwrite)
    first, tables = _scored(Path(baseline)), {}
    for other in others:
        _require_paired(first, second := _scored(Path(other)), baseline, other)
        tasks = defaultdict(list)
        for trial in sorted(first, key=lambda trial: trial.name):
            tasks[trial.task].append(trial)
        rows = {task: [own] for task, own in tasks.items()} | {"overall": [*tasks.values()]}
        tables[str(other)] = {name: _gain(own, first, second) for name, own in rows.items()}
    if report:
        PAGE.write(Path(report), f"Gains over {baseline}", _body(baseline, tables))
    return tables


def format_rollouts(baseline: str | Path, tables: Mapping[str, Mapping[str, Gain]]) -> str:
    """The tables in aligned columns, in percent."""
    return "\n\n".join(
        f"{inert(f'{name} against {baseline}')}\n{aligned(_cells(table))}"
        for name, table in tables.items()
    )


def _scored(folder: Path) -> Results:
    if not (folder / "run.json").is_file():
        raise ValueError(f"{folder} is no rollout's folder: it has no run.json")
    results = stored(folder, errors=False)
    for trial in stored(folder, errors=True):
        raise ValueError(f"{folder} has an error in place of {trial.name}: run it again to retry")
    if not results:
        raise ValueError(f"{folder} has no results")
    for trial, result in results.items():
        if not result["max_score"]:
            raise ValueError(f"{trial.name} in {folder} has no maximum to take a share of")
    return results


def _require_paired(first: Results, second: Results, *names: str | Path) -> None:
    for trial in sorted(first.keys() ^ second.keys(), key=lambda trial: trial.name):
        has, lacks = names if trial in first else names[::-1]
        raise ValueError(f"{has} has {trial.name} and {lacks} does not: play the same episodes")
    for trial in first:
        for key, implied in (("backend", None), ("revision", 1), ("episode_bank", None)):
            ours, theirs = (results[trial].get(key, implied) for results in (first, second))
            if ours != theirs and None not in (ours, theirs):
                raise ValueError(
                    f"{trial.name} has {key.replace('_', ' ')} {brief(ours)} in {names[0]} and "
                    f"{brief(theirs)} in {names[1]}, so they are different episodes"
                )


def _gain(tasks: Sequence[Sequence[Trial]], first: Results, second: Results) -> Gain:
    def share(result: Mapping[str, Any]) -> float:
        return min(max(result["score"] / result["max_score"], 0.0), 1.0)

    def mean(results: Results) -> float:
        return fmean(fmean(share(results[trial]) for trial in own) for own in tasks)

    def successes(results: Results) -> int:
        return sum(results[trial]["is_success"] for own in tasks for trial in own)

    changes = [[share(second[trial]) - share(first[trial]) for trial in own] for own in tasks]
    each = [change for own in changes for change in own]
    return Gain(
        n=len(each),
        before=mean(first),
        after=mean(second),
        gain=estimate_change(changes, [[trial.name for trial in own] for own in tasks]),
        better=sum(change > 0 for change in each),
        worse=sum(change < 0 for change in each),
        successes=(successes(first), successes(second)),
    )


def _cells(table: Mapping[str, Gain]) -> list[list[str]]:
    lines = [[*_HEADINGS, "successes"]]
    for name, row in table.items():
        gain, low, high = (f"{100 * share:+z.1f}" for share in row.gain)
        scores = f"{100 * row.before:.1f}", f"{100 * row.after:.1f}", gain, f"{low} to {high}"
        counts = str(row.better), str(row.worse), "{} to {}".format(*row.successes)
        lines.append([name, str(row.n), *scores, *counts])
    return lines


def _body(baseline: str | Path, tables: Mapping[str, Mapping[str, Gain]]) -> Iterator[str]:
    yield _NOTE
    reach = max(abs(end) for table in tables.values() for row in table.values() for end in row.gain)
    for name, table in tables.items():
        bars = ["", *(bar(row.gain, reach or 1.0) for row in table.values())]
        lines = [[*map(escape, cells), own] for cells, own in zip(_cells(table), bars, strict=True)]
        yield f"<h2>{escape(f'{name} against {baseline}')}</h2>\n"
        yield html_table(lines, has_total=True)
