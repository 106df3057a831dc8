"""Reading results files that hold scores for the same problems."""

import logging
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from groundgym._checks import brief
from groundgym.training.evaluation.results import Result, read_results

Run = dict[str, list[Result]]  # Each problem's samples, by its id.

_log = logging.getLogger(__name__)


def read_paired(paths: Sequence[Path], *, asked_differently: bool) -> list[Run]:
    """Each file's results. Those of the first also say all that any file knows of a problem."""
    runs = [_read_run(path) for path in paths]
    _require_one_revision(paths, runs)
    for path, run in zip(paths[1:], runs[1:], strict=True):
        _require_same_problems(paths[0], runs[0], path, run, asked_differently)
    # Version 1 kept no scene.
    is_new = [any(samples[0].scene_id for samples in run.values()) for run in runs]
    if any(is_new) and not all(is_new):
        _log.warning(
            "%s was scored by an earlier reader: repeat its eval command to score it again",
            paths[is_new.index(False)],
        )
    newest = runs[max(range(len(runs)), key=lambda index: (is_new[index], index))]
    runs[0] = {
        name: [_described(result, newest[name][0]) for result in runs[0][name]]
        for name in sorted(newest)
    }
    return runs


def _described(result: Result, newer: Result) -> Result:
    return replace(
        result,
        scene_id=newer.scene_id,
        answer_type=result.answer_type or newer.answer_type,
        options=result.options or newer.options,
        columns=result.columns | newer.columns,
    )


def _read_run(path: Path) -> Run:
    results = read_results(path)
    if not results:
        raise ValueError(f"{path} holds no results")
    if failed := [result for result in results if result.error is not None]:
        raise ValueError(
            f"{path} has no score for {len(failed)} of its {len(results)} requests, such as "
            f"{failed[0].id}: repeat its eval command to retry them"
        )
    (name, _), count = Counter(result.key for result in results).most_common(1)[0]
    if count > 1:
        raise ValueError(f"{path} holds {name} {count} times: give each run as its own file")
    run: Run = {}
    for result in results:
        run.setdefault(result.id, []).append(result)
    samples = max(map(len, run.values()))
    if short := [name for name in run if len(run[name]) < samples]:
        raise ValueError(
            f"{path} lacks some of the {samples} samples of {short[0]}: repeat its eval command "
            "to finish it"
        )
    return run


def _require_one_revision(paths: Sequence[Path], runs: Sequence[Run]) -> None:
    first: dict[str, tuple[int, Path]] = {}
    for path, run in zip(paths, runs, strict=True):
        for result, *_ in run.values():
            task = result.column("task")
            revision, source = first.setdefault(task, (result.revision, path))
            if result.revision != revision:
                raise ValueError(
                    f"{source} has revision {revision} of {task} and {path} has revision "
                    f"{result.revision}, whose problems differ: score both models on one revision"
                )


def _require_same_problems(
    first_path: Path, first: Run, path: Path, run: Run, asked_differently: bool
) -> None:
    for has, lacks, extra in (
        (first_path, path, first.keys() - run.keys()),
        (path, first_path, run.keys() - first.keys()),
    ):
        if extra:
            raise ValueError(
                f"{lacks} lacks {len(extra)} of the problems in {has}, such as "
                f"{brief(min(extra))}: finish it, or repeat it with the same choice of problems"
            )
    for name, (old, *_) in first.items():
        new = run[name][0]
        if _truth(old) != _truth(new):
            raise ValueError(f"{name} has another task or answer in {path} than in {first_path}")
        if old.digest != new.digest and not asked_differently:
            raise ValueError(
                f"{name} has another picture or prompt in {path} than in {first_path}: "
                "pass --asked-differently if that is what you mean to compare"
            )


def _truth(result: Result) -> tuple[str, str]:
    # Before its mask, a pointing answer has examples in the run's own convention.
    return result.column("task"), result.answer.rpartition("<mask ")[2]
