"""Scores by task, and by RobotAgentBench's dimensions."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from groundgym._checks import brief
from groundgym._terminal import aligned
from groundgym.sim_bridge.tasks import SAVED_EPISODES, SUITES

Record = Mapping[str, Any]

# The benchmark's mean leaves out the open-ended and the long tasks.
_IN_THE_MEAN = ("manipulation", "discovery", "reasoning", "recovery", "robustness")
_FIGURES = ("share", "success_rate")
_COUNTS = ("tasks", "max_tasks", "episodes", "unscored")
_COLUMNS = ("dimension", "backend", "score", "success", "tasks", "episodes", "official")


def require_comparable(results: Iterable[Record]) -> None:
    """Refuse results of two revisions of a task, or of two banks of saved episodes."""
    seen: dict[tuple[str, str], Any] = {}
    for result in results:
        for what, owner, value in (
            ("revision", result["task"], result.get("revision", 1)),
            ("episode bank", result["backend"], result.get("episode_bank")),
        ):
            if value is not None and (first := seen.setdefault((what, owner), value)) != value:
                raise ValueError(
                    f"the results have {what} {brief(first)} of {owner}, not {brief(value)}, and "
                    "scores of different episodes are not mixed: choose another --out"
                )


def task_rows(results: Sequence[Record], unscored: Iterable[Record] = ()) -> list[dict[str, Any]]:
    """A row for each task and backend. A task with `unscored` episodes has no means."""
    require_comparable(results)
    missing = Counter(trial["task"] for trial in unscored)
    groups = defaultdict(list)
    for result in results:
        groups[result["task"], result["backend"]].append(result)
    return [
        {
            "task": task,
            "backend": backend,
            "revision": group[0].get("revision", 1),
            "episode_bank": next(filter(None, (each.get("episode_bank") for each in group)), None),
            "official": not missing[task] and all(result["official"] for result in group),
            "episodes": len(group),
            "unscored": missing[task],
            "successes": sum(result["is_success"] for result in group),
            "mean_score": None if missing[task] else fmean(result["score"] for result in group),
            "mean_share": None if missing[task] else _mean([_share(result) for result in group]),
        }
        for (task, backend), group in groups.items()
    ]


def scorecard(results: Iterable[Record], unscored: Iterable[Record] = ()) -> list[dict[str, Any]]:
    """A row for each backend and dimension, from saved episodes. Each task weighs the same."""
    tasks = task_rows([result for result in results if result["episode"] is not None])
    missing = Counter(trial["task"] for trial in unscored if trial["episode"] is not None)
    card = []
    for backend in sorted({row["backend"] for row in tasks}):
        rows = {}
        for name, members in SUITES.items():
            if own := [t for t in tasks if t["backend"] == backend and t["task"] in members]:
                rows[name] = _dimension(own, len(members), sum(missing[t] for t in members))
        if all(name in rows for name in _IN_THE_MEAN):
            five = {name: rows[name] for name in _IN_THE_MEAN}
            rows = five | {"mean": _overall(list(five.values()))} | rows
        card += [{"dimension": name, "backend": backend, **row} for name, row in rows.items()]
    return card


def format_scorecard(card: Iterable[Record]) -> str:
    """The scorecard in aligned columns, in percent."""
    return aligned(scorecard_cells(card))


def scorecard_cells(card: Iterable[Record]) -> list[tuple[str, ...]]:
    lines = [
        (
            row["dimension"],
            row["backend"],
            *("-" if row[key] is None else f"{100 * row[key]:.1f}" for key in _FIGURES),
            f"{row['tasks']}/{row['max_tasks']}",
            f"{row['episodes']}/{row['max_tasks'] * SAVED_EPISODES}",
            "yes" if row["official"] else "no",
        )
        for row in card
    ]
    return [_COLUMNS, *lines]


def _dimension(tasks: Sequence[Record], max_tasks: int, unscored: int) -> dict[str, Any]:
    episodes = sum(task["episodes"] for task in tasks)
    is_whole = episodes == max_tasks * SAVED_EPISODES
    return {
        "share": None if unscored else _mean([task["mean_share"] for task in tasks]),
        "success_rate": None if unscored else fmean(t["successes"] / t["episodes"] for t in tasks),
        "tasks": len(tasks),
        "max_tasks": max_tasks,
        "episodes": episodes,
        "unscored": unscored,
        "official": is_whole and all(task["official"] for task in tasks),
    }


def _overall(rows: Sequence[Record]) -> dict[str, Any]:
    return {
        **{key: _mean([row[key] for row in rows]) for key in _FIGURES},
        **{key: sum(row[key] for row in rows) for key in _COUNTS},
        "official": all(row["official"] for row in rows),
    }


def _share(result: Record) -> float | None:
    return result["score"] / result["max_score"] if result["max_score"] else None


def _mean(shares: Sequence[float | None]) -> float | None:
    """None if any is unknown, since a mean of the others would pass for the whole."""
    known = [share for share in shares if share is not None]
    return fmean(known) if len(known) == len(shares) else None
