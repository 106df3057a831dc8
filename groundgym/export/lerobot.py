"""The expert's demonstrations as a LeRobot dataset.

LeRobot's files are unreadable until it finalises them, so it never writes in the dataset itself.
A finished demonstration waits in a file of its own. LeRobot appends a batch of them to a copy of
the metadata, and then its files are moved in, which a later run can finish.
"""

import logging
import os
import shutil
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from groundgym._executor import IN_PROCESS, Executor
from groundgym._files import read_object, write_json, written_whole
from groundgym._output import Output
from groundgym.sim_bridge.backend import SimulatorError
from groundgym.sim_bridge.tasks import revision_of
from groundgym.training.robot.demonstrations import (
    IMAGE_PREFIX,
    STATE_KEY,
    Demonstration,
    Demonstrator,
    read_frames,
    read_outcome,
)
from groundgym.training.robot.lerobot import import_lerobot
from groundgym.training.robot.results import Trial
from groundgym.training.robot.runner import MAX_ERRORS_IN_A_ROW

FORMAT_VERSION = 1
TRIALS_FILE = "meta/trials.json"
_STATS_FILE, _MEASURED_STATS_FILE = "meta/stats.json", "meta/measured_stats.json"
# In a column's own unit: a centimetre, 0.01 rad, or 1% of a relative action's limit.
LEAST_SPREAD = 0.01
_BATCH_BYTES = 256 << 20  # Of waiting demonstrations.
_LEAST_VIDEO_SIDE = 64

_log = logging.getLogger(__name__)


def record(
    trials: Sequence[Trial],
    demonstrator: Demonstrator,
    out: str | os.PathLike[str],
    *,
    videos: bool = True,
    executor: Executor = IN_PROCESS,
    report: Callable[[Trial, dict[str, Any]], None] = lambda trial, outcome: None,
) -> list[dict[str, Any]]:
    """Add the trials that the dataset has not tried yet, and give the outcome of all it has.

    A trial in which the simulator fails is a SimulatorError, once the others are in the dataset.
    """
    if saved := [trial.name for trial in trials if trial.episode is not None]:
        raise ValueError(f"{saved[0]} is a saved episode, and those are kept for testing")
    sides = [side for size in demonstrator.frames.sizes.values() for side in size]
    if videos and any(side % 2 or side < _LEAST_VIDEO_SIDE for side in sides):
        raise ValueError(
            f"a video's sides must be even and at least {_LEAST_VIDEO_SIDE}: "
            "change --image-size, or pass --images"
        )
    import_lerobot("datasets")  # Before any work that would be in vain.
    with DatasetFolder(Path(out), demonstrator, videos=videos) as folder:
        folder.require_revisions({trial.task for trial in trials})
        wanted = [trial for trial in dict.fromkeys(trials) if trial not in folder.outcomes]
        unplayed = [trial for trial in wanted if not folder.waiting_file(trial).exists()]
        if len(unplayed) < len(trials):
            _log.info("%d of the trials were played before", len(trials) - len(unplayed))
        play: Callable[[Trial], Any] = demonstrator
        batch, size, is_unplayed = [], 0, set(unplayed).__contains__
        faults, in_a_row = [], 0
        turns = executor.map(play, unplayed, on_part=folder.keep, if_lost=lambda _, e: str(e))
        with closing(turns):
            for trial in wanted:  # In order, however many workers and runs it takes.
                if is_unplayed(trial) and (fault := next(turns)):
                    faults.append(f"{trial.name}: {fault}")
                    if (in_a_row := in_a_row + 1) == MAX_ERRORS_IN_A_ROW:
                        break
                    continue
                in_a_row = 0
                report(trial, read_outcome(folder.waiting_file(trial)))
                batch.append(trial)
                if (size := size + folder.waiting_file(trial).stat().st_size) > _BATCH_BYTES:
                    folder.append(batch)
                    batch, size = [], 0
        folder.append(batch)
        if faults:
            raise SimulatorError(
                f"{faults[0]} (faults: {len(faults)}). What was finished is kept: run this again "
                "to retry"
            )
        return list(folder.outcomes.values())


class DatasetFolder(Output):
    """A new folder, or one begun with the same settings."""

    def __init__(self, path: Path, demonstrator: Demonstrator, *, videos: bool) -> None:
        self._format, self._is_noisy = demonstrator.frames, demonstrator.is_noisy
        settings = {"format_version": FORMAT_VERSION, **asdict(demonstrator), "videos": videos}
        del settings["frames"]
        settings |= {"control": self._format.control, "fps": self._format.fps}
        super().__init__(path, path / "recording.json", settings | {"cameras": self._format.sizes})
        self._videos = videos
        self._waiting, self._draft, self._ready = (
            path / name for name in (".waiting", ".draft", ".ready")
        )

    def _take_over(self) -> None:
        if self.record.exists():
            self.require_same_run()
        elif not self.is_empty:
            raise ValueError(f"{self.path} holds other files: choose a new or empty folder")
        self._move_in()

    def require_revisions(self, tasks: set[str]) -> None:
        """Refuse to add to a task's demonstrations once that task has changed."""
        outcomes = [*self.outcomes.values(), *map(read_outcome, self._waiting.glob("*.zip"))]
        for each in outcomes:
            if each["task"] in tasks and each["revision"] != (now := revision_of(each["task"])):
                raise ValueError(
                    f"{self.path} holds revision {each['revision']} of {each['task']}, not {now}, "
                    "and revisions are not mixed: choose another --out"
                )

    def waiting_file(self, trial: Trial) -> Path:
        return self._waiting / f"{trial.task}.{trial.seed}.zip"

    def keep(self, demonstration: Demonstration) -> None:
        self.record_settings()
        with written_whole(self.waiting_file(demonstration.trial)) as scratch:
            scratch.write_bytes(demonstration.archive)

    def append(self, trials: Sequence[Trial]) -> None:
        """Put waiting trials into the dataset, all or none."""
        if not trials:
            return
        outcomes, draft = list(self.outcomes.values()), self._draft
        index = sum(each["is_success"] for each in outcomes)
        shutil.rmtree(draft, ignore_errors=True)
        dataset, is_new = None, index == 0
        try:
            for file in map(self.waiting_file, trials):
                outcomes.append(outcome := read_outcome(file) | {"episode_index": None})
                del outcome["text"]
                if outcome["is_success"]:
                    dataset = self._open_draft(is_new=is_new) if dataset is None else dataset
                    for frame in read_frames(file, list(self._format.sizes)):
                        dataset.add_frame(frame)
                    dataset.save_episode()
                    outcome["episode_index"], index = index, index + 1
        finally:
            if dataset is not None:
                dataset.finalize()
        if dataset is not None:
            (draft / _STATS_FILE).replace(draft / _MEASURED_STATS_FILE)
            write_json(draft / _STATS_FILE, widened(read_object(draft / _MEASURED_STATS_FILE)))
        write_json(draft / TRIALS_FILE, {"trials": outcomes})
        draft.rename(self._ready)
        self._move_in()

    def _open_draft(self, *, is_new: bool) -> Any:
        kind = import_lerobot("datasets").LeRobotDataset
        options = {"repo_id": "groundgym/demonstrations", "root": self._draft}
        # Its default drops frames to keep up with a real robot.
        options |= {"streaming_encoding": self._videos, "encoder_drop_on_full": False}
        options["video_backend"] = "pyav"  # Nothing is decoded, so seek no faster decoder.
        if is_new:
            form = {"fps": self._format.fps, "features": self._features()}
            return kind.create(**options, **form, robot_type="agibot_g1", use_videos=self._videos)
        shutil.copytree(self.path / "meta", self._draft / "meta")
        (self._draft / _MEASURED_STATS_FILE).replace(self._draft / _STATS_FILE)
        return kind.resume(**options)

    def _features(self) -> dict[str, Any]:
        form = self._format
        columns = {STATE_KEY: form.state_names, "action": form.action_names}
        if self._is_noisy:
            columns["executed_action"] = form.action_names
        features: dict[str, Any] = {
            key: {"dtype": "float32", "shape": (len(names),), "names": list(names)}
            for key, names in columns.items()
        }
        for camera, (width, height) in form.sizes.items():
            features[IMAGE_PREFIX + camera] = {
                "dtype": "video" if self._videos else "image",
                "shape": (height, width, 3),
                "names": ["height", "width", "channels"],
            }
        return features | {"stage": {"dtype": "string", "shape": (1,), "names": None}}

    def _move_in(self) -> None:
        """Finish adding a batch, from wherever a kill may have stopped that."""
        files = [file for file in self._ready.rglob("*") if file.is_file()]
        for file in sorted(files, key=lambda file: file.is_relative_to(self._ready / "meta")):
            (target := self.path / file.relative_to(self._ready)).parent.mkdir(
                parents=True, exist_ok=True
            )
            file.replace(target)
        shutil.rmtree(self._ready, ignore_errors=True)
        self.outcomes = _read_trials(self.path / TRIALS_FILE)
        for file in set(self._waiting.glob("*.zip")) & set(map(self.waiting_file, self.outcomes)):
            file.unlink()
        with suppress(OSError):
            self._waiting.rmdir()


def widened(stats: Mapping[str, Any]) -> dict[str, Any]:
    """Statistics by which no column is magnified more than a hundredfold.

    LeRobot divides by a column's spread, so one that never moved would turn the least nudge into
    thousands.
    """
    result = dict(stats)
    for key in (STATE_KEY, "action"):
        values = {name: np.array(value) for name, value in stats[key].items()}
        values["std"] = values["std"].clip(min=LEAST_SPREAD)
        for low, high in (("min", "max"), ("q01", "q99"), ("q10", "q90")):
            short = (LEAST_SPREAD - (values[high] - values[low]) / 2).clip(min=0)
            values[low], values[high] = values[low] - short, values[high] + short
        result[key] = {name: value.tolist() for name, value in values.items()}
    return result


def _read_trials(path: Path) -> dict[Trial, dict[str, Any]]:
    if not path.exists():
        if path.with_name("info.json").exists():  # Its episodes would be written over.
            raise ValueError(f"{path} is missing, so nothing can be added to this dataset")
        return {}
    kinds = {"task": str, "seed": int, "revision": int, "is_success": bool, "frames": int}
    trials = read_object(path).get("trials")
    if not isinstance(trials, list) or not all(
        isinstance(each, dict) and all(isinstance(each.get(key), kinds[key]) for key in kinds)
        for each in trials
    ):
        raise ValueError(f"{path} is not as `groundgym record` writes it")
    return {Trial(each["task"], seed=each["seed"]): each for each in trials}
