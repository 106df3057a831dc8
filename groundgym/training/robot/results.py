"""A rollout's folder: its settings, a result or an error for each trial, and their summary."""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from groundgym._files import read_object, write_json, written_whole
from groundgym._output import Output
from groundgym.sim_bridge.tasks import revision_of
from groundgym.training.robot.scorecard import require_comparable, scorecard, task_rows

FORMAT_VERSION = 2
_NUMBER, _NONE = (int, float), type(None)
_TRIAL_KEYS = {"task": str, "episode": (int, _NONE), "seed": (int, _NONE)}
_ERROR_KEYS = _TRIAL_KEYS | dict.fromkeys(("phase", "source", "error"), str)
_RESULT_KEYS = _TRIAL_KEYS | {
    **dict.fromkeys(("backend", "termination_reason"), str),
    **dict.fromkeys(("official", "is_success"), bool),
    **dict.fromkeys(("score", "simulated_s"), _NUMBER),
    "max_score": (*_NUMBER, _NONE),
}


@dataclass(frozen=True)
class Trial:
    """A saved episode of a task, or the training episode that a seed draws."""

    task: str
    episode: int | None = None
    seed: int | None = None

    @property
    def name(self) -> str:
        start = f"seed-{self.seed}" if self.episode is None else f"episode-{self.episode:02}"
        return f"{self.task}/{start}"

    def path(self, folder: Path, suffix: str) -> Path:
        return folder / f"{self.name}{suffix}"


class RolloutFolder(Output):
    """A new folder, or one begun with the same settings, whose finished trials are kept."""

    def __init__(self, path: Path, settings: Mapping[str, Any]) -> None:
        super().__init__(path, path / "run.json", {"format_version": FORMAT_VERSION, **settings})
        self._outdated: list[Trial] = []

    def _take_over(self) -> None:
        self.results, self.errors = stored(self.path, errors=False), stored(self.path, errors=True)

    def resume(self, pending: Collection[Trial]) -> None:
        """Refuse a folder that the `pending` trials cannot be added to."""
        if self.record.exists():
            self._require_same_settings()
        elif not self.is_empty:
            raise ValueError(f"{self.path} holds other files: choose a new or empty folder")
        if pending:
            for trial, kept in self.results.items():
                revision = revision_of(trial.task, kept["backend"])
                require_comparable([kept, kept | {"revision": revision}])
            (self.path / "summary.json").unlink(missing_ok=True)

    def write(self, trial: Trial, fields: dict[str, Any], files: Mapping[str, bytes]) -> None:
        """Keep a result or an error, and the files that go with it, by suffix."""
        record = {"format_version": FORMAT_VERSION, **vars(trial)}
        record |= {"policy": self.settings["policy"], **fields}
        if not (is_error := "error" in record):  # Only a worker knows what it runs.
            require_comparable([*self.results.values(), record])
        while self._outdated:
            self._forget_error(self._outdated.pop())
        self.record_settings()
        for suffix, data in files.items():
            with written_whole(trial.path(self.path, suffix)) as scratch:
                scratch.write_bytes(data)
        self._forget_error(trial)
        # Last, since it marks the trial as finished.
        write_json(trial.path(self.path, ".error.json" if is_error else ".json"), record)
        (self.errors if is_error else self.results)[trial] = record

    def write_summary(self, asked: Iterable[Trial]) -> dict[str, Any]:
        """Summarise the whole folder. No mean is given where a trial lacks its score."""
        results, errors = (
            [records[trial] for trial in sorted(records, key=lambda trial: trial.name)]
            for records in (self.results, self.errors)
        )
        not_run = [t for t in asked if t not in self.results and t not in self.errors]
        unscored = [*errors, *map(vars, not_run)]
        summary = {
            "format_version": FORMAT_VERSION,
            "scorecard": scorecard(results, unscored),
            "tasks": task_rows(results, unscored),
            "errors": errors,
            "not_run": [trial.name for trial in not_run],
        }
        write_json(self.path / "summary.json", summary)
        return summary

    def _require_same_settings(self) -> None:
        earlier = _read(self.record, {})
        # A folder of recordings may change where it has given no result yet.
        finished = {trial.name for trial in self.results}
        used = {
            name: own for name, own in earlier.get("recordings", {}).items() if name in finished
        }
        try:
            self.require_same_run(
                earlier | {"recordings": self.settings["recordings"] | used},
                implied={"framing": self.settings["framing"] and "cropped view"},
            )
        except ValueError:
            if self.results:
                raise
            self._outdated = list(self.errors)  # Settings that gave only errors may be corrected.

    def _forget_error(self, trial: Trial) -> None:
        if self.errors.pop(trial, None):
            trial.path(self.path, ".error.json").unlink()


def stored(folder: Path, *, errors: bool) -> dict[Trial, dict[str, Any]]:
    """A folder's results, or its errors."""
    records = (
        _read(path, _ERROR_KEYS if errors else _RESULT_KEYS)
        for path in folder.glob("*/*.json")
        if path.name.startswith(("episode-", "seed-")) and (".error." in path.name) == errors
    )
    return {Trial(each["task"], each["episode"], each["seed"]): each for each in records}


def outcome(record: Mapping[str, Any]) -> str:
    """A result or an error in a few words."""
    if "error" in record:
        return f"{record['phase']} error in the {record['source']}: {record['error']}"
    out_of = "" if record["max_score"] is None else f" of {record['max_score']:g}"
    ending = f"{record['termination_reason']} after {record['simulated_s']:g} s"
    return f"{record['score']:.2f}{out_of}, {ending}"


def known(number: float) -> float | None:
    """None for NaN, which JSON cannot hold."""
    return None if math.isnan(number) else number


def _read(path: Path, kinds: Mapping[str, Any]) -> dict[str, Any]:
    record = read_object(path)
    if record.get("format_version") not in range(1, FORMAT_VERSION + 1):
        raise ValueError(f"{path}: not a rollout's file of format version 1 to {FORMAT_VERSION}")
    for key, kind in kinds.items():
        value = record.get(key, ...)
        if not isinstance(value, kind) or (type(value) is float and not math.isfinite(value)):
            raise ValueError(f"{path}: {key!r} is missing, or not as a rollout writes it")
    return record
