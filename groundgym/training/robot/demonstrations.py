"""A recording worker's job: the expert's play of one trial after another, as frames."""

import io
import json
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self
from zipfile import BadZipFile, ZipFile

import numpy as np
from PIL import Image

from groundgym._checks import brief, check_int, check_number
from groundgym.envs.household import HouseholdEnv
from groundgym.envs.household.frames import FrameFormat, has_reached, task_text
from groundgym.sim_bridge.backend import SimulatorError, TaskScore
from groundgym.sim_bridge.robot import (
    ACTION_HIGH,
    ACTION_LOW,
    HEAD_PITCH,
    HEAD_YAW,
    LEFT_ARM,
    RIGHT_ARM,
)
from groundgym.training.robot.results import Trial

STATE_KEY, IMAGE_PREFIX = "observation.state", "observation.images."
_ARMS = slice(LEFT_ARM.start, RIGHT_ARM.stop)
_HEAD = [HEAD_YAW, HEAD_PITCH]
_MAX_NOISE_RAD = 0.5
_MAX_GLANCE_RAD = 0.18  # Much further, and the expert would take it for another policy's doing.


@dataclass(frozen=True)
class Demonstration:
    """A zip file of how a trial went, with its frames if the expert succeeded."""

    trial: Trial
    archive: bytes


@dataclass(kw_only=True)
class Demonstrator:
    """A context manager, which can be pickled until it is entered."""

    frames: FrameFormat
    noise_rad: float = 0.0
    glance_rad: float = 0.0
    until: str | None = None
    max_rows: int | None = None

    def __post_init__(self) -> None:
        for flag, given, most_rad in (
            ("--noise", self.noise_rad, _MAX_NOISE_RAD),
            ("--glance", self.glance_rad, _MAX_GLANCE_RAD),
        ):
            if not 0 <= check_number(flag, given) <= most_rad:
                raise ValueError(f"{flag} must be from 0 to {most_rad} rad, not {brief(given)}")
        if self.max_rows is not None:
            check_int("--max-rows", self.max_rows, 1)

    @property
    def is_noisy(self) -> bool:
        return bool(self.noise_rad or self.glance_rad)

    def __enter__(self) -> Self:
        self._env: HouseholdEnv | None = None
        return self

    def __exit__(self, *_: object) -> None:
        if self._env:
            self._env.close()

    def __call__(self, trial: Trial) -> Generator[Demonstration, None, str | None]:
        """Yielded, so that it reaches the disk without waiting for earlier trials. If the simulator
        fails there is none, and the cause is returned."""
        try:
            with ZipFile(buffer := io.BytesIO(), "w") as archive:
                outcome = self._play(trial, archive)
        except SimulatorError as error:
            return " ".join(str(error).partition("\nTraceback in the worker")[0].split())
        if not outcome["is_success"]:
            buffer = io.BytesIO()
        with ZipFile(buffer, "a") as archive:
            archive.writestr("outcome.json", json.dumps(outcome))
        yield Demonstration(trial, buffer.getvalue())
        return None

    def _play(self, trial: Trial, archive: ZipFile) -> dict[str, Any]:
        from groundgym.household import make_expert  # Late, since it needs MuJoCo.

        env, form = self._env_for(trial.task), self.frames
        obs, info = env.reset(seed=trial.seed)
        expert, rng = make_expert(env), np.random.default_rng(list(trial.name.encode()))
        text, paid, goal = task_text(obs), list[str](), env.last_row
        columns: dict[str, list[Any]] = {STATE_KEY: [], "action": [], "executed_action": []}
        while not (has_reached(env.task_score, self.until) or info["termination_reason"]):
            for camera, pixels in obs["pixels"].items():
                with archive.open(f"{camera}/{len(paid)}.png", "w") as file:
                    Image.fromarray(pixels).save(file, "PNG", compress_level=1)
            last_row, before = env.last_row, env.task_score
            last_goal, goal = goal, expert.predict(obs)[0][-1]
            executed = label = form.action(goal, last_row)
            # Not while the expert holds still, since some stages ask for a steady hand.
            if self.is_noisy and (goal != last_goal).any():
                shaken = goal.copy()
                shaken[_ARMS] += rng.normal(0, self.noise_rad, shaken[_ARMS].shape)
                shaken[_HEAD] += rng.uniform(-self.glance_rad, self.glance_rad, len(_HEAD))
                executed = form.action(shaken.clip(ACTION_LOW, ACTION_HIGH), last_row)
            values = form.state(obs, last_row), label, executed
            for column, value in zip(columns.values(), values, strict=True):
                column.append(value)
            # What runs is the rounded action, so that the dataset's own numbers replay exactly.
            obs, *_, info = env.step(form.rows(executed, last_row))
            paid.append(_stage_paid(before, env.task_score))
        if not self.is_noisy:
            del columns["executed_action"]
        with archive.open("columns.npz", "w") as file:
            np.savez(file, allow_pickle=False, stage=_next_paid(paid), **columns)
        is_success = has_reached(env.task_score, self.until)
        return {
            "task": trial.task,
            "seed": trial.seed,
            "revision": info["revision"],
            "is_success": is_success,
            "termination_reason": info["termination_reason"] or "until",
            "score": info["score"],
            "frames": len(paid),
            "text": text,
        }

    def _env_for(self, task: str) -> HouseholdEnv:
        if self._env and self._env.task == task:
            return self._env
        self.__exit__()
        self._env = HouseholdEnv(
            task=task,
            privileged=True,
            chunk_size=self.frames.rows_per_frame,
            max_rows=self.max_rows,
            **self.frames.env_options(),
        )
        return self._env


def read_outcome(path: Path) -> dict[str, Any]:
    """How the trial in a demonstration's file went."""
    try:
        with ZipFile(path) as archive:
            return dict(json.loads(archive.read("outcome.json")))
    except (BadZipFile, KeyError, ValueError) as error:
        raise ValueError(f"{path} is damaged, so delete it to record it again: {error}") from None


def read_frames(path: Path, cameras: list[str]) -> Iterator[dict[str, Any]]:
    """A successful demonstration's frames, under LeRobot's keys."""
    text = read_outcome(path)["text"]
    with ZipFile(path) as archive:
        columns = dict(np.load(io.BytesIO(archive.read("columns.npz"))))
        for n, stage in enumerate(columns.pop("stage").tolist()):
            frame = {"task": text, "stage": stage} | {key: columns[key][n] for key in columns}
            for camera in cameras:
                picture = Image.open(io.BytesIO(archive.read(f"{camera}/{n}.png")))
                frame[IMAGE_PREFIX + camera] = np.array(picture)
            yield frame


def _stage_paid(before: TaskScore, after: TaskScore) -> str:
    points = {stage.name: stage.points for stage in before.stages}
    return next((s.name for s in after.stages if s.points > points.get(s.name, 0)), "")


def _next_paid(paid: list[str]) -> list[str]:
    """For each frame, the stage that the expert is at: the next to pay, or at the end the last."""
    stage, stages = next(filter(None, reversed(paid)), ""), []
    for name in reversed(paid):
        stages.append(stage := name or stage)
    return stages[::-1]
