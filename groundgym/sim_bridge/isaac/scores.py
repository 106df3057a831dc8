"""Scores from upstream's files while an episode runs, and from its result once it has closed."""

import json
import logging
import math
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from groundgym.sim_bridge.backend import (
    CLIENT_CLOSED,
    INCOMPLETE,
    SUCCESS,
    SimulatorError,
    Stage,
    TaskScore,
)
from groundgym.sim_bridge.tasks import TASKS

_ROOM_FAMILIES = ("long", "open_ended", "discovery")
# A short task has one of these for each thing that it scores, in a folder under scoring/.
_TRACES = ("facts.jsonl", "selected_facts.jsonl", "selected_scores.jsonl")
_NAME_KEYS = ("name", "task_id", "instance_id", "key")
_POINTS_KEYS = ("points_awarded", "points", "process_points", "score")
_MAXIMUM_KEYS = ("maximum_score", "maximum_points", "maximum")
_TAIL_BYTES = 4 << 20

_log = logging.getLogger(__name__)


def running_score(task: str, output: Path, before: TaskScore) -> TaskScore:
    """The part of the score that upstream's files show so far."""
    scoring = output / "scoring"
    try:
        if TASKS[task] in _ROOM_FAMILIES:
            line = _last_record(scoring / "controls.jsonl")
            total = line["outcome"]["total_score"] if line else 0.0
        else:
            lines = (_last_record(path) for name in _TRACES for path in scoring.glob(f"*/{name}"))
            total = sum(_earned(line["score"]) for line in lines if line)
            total += _document(scoring / "interaction_progress.json").get("points", 0.0)
        maximum = _document(output / "native_report.json").get("maximum")
        return TaskScore(total=float(total), maximum=_number(maximum))
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        # The closing result settles the score, so this only delays a reward.
        _log.warning("cannot read the running score in %s: %r", output, error)
        return before


def final_score(
    result: dict[str, Any], output: Path, running: TaskScore, *, finished: bool
) -> TaskScore:
    """The benchmark's score in a closing result. `finished` is whether upstream ended it."""
    status = result.get("status")
    # Short tasks, rooms and the special launchers each have a shape of their own.
    scores, outcome = result.get("scores") or {}, result.get("native_outcome") or {}
    evaluation = result.get("source_evaluation") or result.get("evaluation") or {}
    chores = _chores(outcome or (result.get("last_native_frame") or {}).get("outcome"), output)
    maximum = _number(
        scores.get("maximum"),
        result.get("maximum_score"),
        evaluation.get("maximum_score"),
        sum(chore.maximum for chore in chores) if chores else None,
        running.maximum,
    )
    if status == INCOMPLETE and not finished:
        return replace(running, maximum=maximum, termination_reason=INCOMPLETE, stages=chores)
    total = _number(scores.get("total"), outcome.get("total_score"), result.get("score"))
    valid = status in ("finished", "completed") and result.get("evaluation_valid", True)
    if not valid or math.isnan(total):
        cause = f": {result['error']}" if result.get("error") else ""
        raise SimulatorError(f"Isaac Sim gave no valid score (status {status!r}){cause}")
    success = result.get("success") is True
    plain_reason = SUCCESS if success else "finished" if finished else CLIENT_CLOSED
    return TaskScore(
        total=total,
        maximum=maximum,
        success=success,
        termination_reason=str(
            result.get("termination_reason") or evaluation.get("reason") or plain_reason
        ),
        stages=chores or _stages(result.get("stages") or []),
    )


def _earned(score: Any) -> float:
    """The points in a trace's line: before penalties where it tells them, as in the result."""
    if not isinstance(score, dict):
        return float(score)
    if "scores" in score:
        return float(score["scores"]["process"] + score["scores"].get("current_final", 0))
    if "phase_results" in score:
        return float(sum(phase["points_awarded"] for phase in score["phase_results"]))
    return float(score["score"])


def _chores(outcome: dict[str, Any] | None, output: Path) -> tuple[Stage, ...]:
    """A room's scoreboard. Until the room ends, a chore that was not begun has no maximum in it."""
    at_start = _document(output / "scoring/contact_initial.json").get("scoreboard", {})
    board = (outcome or {}).get("scoreboard", at_start)
    return _stages([at_start.get(name, {}) | row | {"name": name} for name, row in board.items()])


def _stages(rows: list[Any]) -> tuple[Stage, ...]:
    """The stages that carry points. Upstream's tasks do not agree on the keys."""
    stages = (
        Stage(
            name=str(next(filter(None, map(row.get, _NAME_KEYS)), f"stage_{number}")),
            points=_number(*map(row.get, _POINTS_KEYS)),
            maximum=_number(*map(row.get, _MAXIMUM_KEYS)),
        )
        for number, row in enumerate(rows, 1)
        if isinstance(row, dict)
    )
    return tuple(stage for stage in stages if not math.isnan(stage.points))


def _number(*candidates: Any) -> float:
    """The first finite number, or NaN."""
    numbers = (value for value in candidates if type(value) in (int, float))
    return next((float(value) for value in numbers if math.isfinite(value)), math.nan)


def _document(path: Path) -> Any:
    return json.loads(path.read_bytes()) if path.exists() else {}


def _last_record(path: Path) -> Any:
    """The last whole line of a growing JSON Lines file, or None."""
    if not path.exists():
        return None
    with path.open("rb") as file:
        file.seek(max(0, file.seek(0, os.SEEK_END) - _TAIL_BYTES))
        lines = file.read().rsplit(b"\n", 2)[:-1]
    return json.loads(lines[-1]) if lines else None
