"""Scores by task, and by RobotAgentBench's dimensions."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean
from typing import Any

from groundgym.sim_bridge.tasks import SAVED_EPISODES, SUITES
from groundgym._terminal import aligned

Record = Mapping[str, Any]

# The leaderboard's mean leaves out the open-ended and the long tasks.
_IN_THE_MEAN = ("manipulation", "discovery", "reasoning", "recovery", "robustness")
_COLUMNS = ("dimension", "backend", "score", "success", "tasks", "episodes", "official")


def task_rows(results: Iterable[Record]) -> list[dict[str, Any]]:
    """A row for each task and backend."""
    groups = defaultdict(list)
    for result in results:
        groups[result["task"], result["backend"]].append(result)
    return [
        {
            "task": task,
            "backend": backend,
            "official": all(result["official"] for result in group),
            "episodes": len(group),
            "successes": sum(result["is_success"] for result in group),
            "mean_score": fmean(result["score"] for result in group),
            "mean_share": _mean([_share(result) for result in group]),
        }
        for (task, backend), group in groups.items()
    ]


def scorecard(results: Iterable[Record]) -> list[dict[str, Any]]:
    """A row for each backend and dimension, from saved episodes. Each task weighs the same."""
    tasks = task_rows(result for result in results if result["episode"] is not None)
    card = []
    for backend in sorted({row["backend"] for row in tasks}):
        rows = {}
        for name, members in SUITES.items():
            if own := [t for t in tasks if t["backend"] == backend and t["task"] in members]:
                rows[name] = _dimension(own, len(members))
        if all(name in rows for name in _IN_THE_MEAN):
            five = {name: rows[name] for name in _IN_THE_MEAN}
            rows = five | {"mean": _overall(list(five.values()))} | rows
        card += [{"dimension": name, "backend": backend, **row} for name, row in rows.items()]
    return card


def format_scorecard(card: Iterable[Record]) -> str:
    """The scorecard in aligned columns, in percent."""
    lines = [
        (
            row["dimension"],
            row["backend"],
            "-" if row["share"] is None else f"{100 * row['share']:.1f}",
            f"{100 * row['success_rate']:.1f}",
            f"{row['tasks']}/{row['max_tasks']}",
            f"{row['episodes']}/{row['max_tasks'] * SAVED_EPISODES}",
            "yes" if row["official"] else "no",
        )
        for row in card
    ]
    return aligned([_COLUMNS, *lines])


def _dimension(tasks: Sequence[Record], max_tasks: int) -> dict[str, Any]:
    episodes = sum(task["episodes"] for task in tasks)
    is_whole = episodes == max_tasks * SAVED_EPISODES
    return {
        "share": _mean([task["mean_share"] for task in tasks]),
        "success_rate": fmean(task["successes"] / task["episodes"] for task in tasks),
        "tasks": len(tasks),
        "max_tasks": max_tasks,
        "episodes": episodes,
        "official": is_whole and all(task["official"] for task in tasks),
    }


def _overall(rows: Sequence[Record]) -> dict[str, Any]:
    return {
        **{key: _mean([row[key] for row in rows]) for key in ("share", "success_rate")},
        **{key: sum(row[key] for row in rows) for key in ("tasks", "max_tasks", "episodes")},
        "official": all(row["official"] for row in rows),
    }


def _share(result: Record) -> float | None:
    return result["score"] / result["max_score"] if result["max_score"] else None


def _mean(shares: Sequence[float | None]) -> float | None:
    """None if any is unknown, since a mean of the others would pass for the whole."""
    known = [share for share in shares if share is not None]
    return fmean(known) if len(known) == len(shares) else None
