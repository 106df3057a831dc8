"""A rollout worker's job: playing one trial after another, and writing nothing."""

import io
import time
import traceback
from collections.abc import Generator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.household import HouseholdEnv
from groundgym.sim_bridge.actions import as_chunk
from groundgym.sim_bridge.backend import INCOMPLETE, SimulatorError
from groundgym.sim_bridge.robot import CONTROL_HZ
from groundgym.training.robot.policies import Act, ModelPolicy
from groundgym.training.robot.results import Trial, known
from groundgym.training.robot.settings import RolloutSettings
from groundgym.training.robot.video import Video


@dataclass(frozen=True)
class Attempt:
    """A trial's result or error, and its files by suffix."""

    trial: Trial
    record: dict[str, Any]
    files: Mapping[str, bytes] = field(default_factory=dict)

    @classmethod
    def failed(
        cls, trial: Trial, error: Exception, *, phase: str, source: str, backend: str | None = None
    ) -> Self:
        record = {"backend": backend, "phase": phase, "source": source}
        cause = f"{type(error).__name__}: {error}" if source == "policy" else str(error)
        record["error"] = " ".join(cause.partition("\nTraceback in the worker")[0].split())
        record["traceback"] = "".join(traceback.format_exception(error))
        return cls(trial, record)


@dataclass
class Player:
    """A context manager, which loads the policy. Until then it can be pickled.

    A trial that the simulator refuses is a ValueError, or in a suite a setup error.
    """

    settings: RolloutSettings
    server_metadata: Mapping[str, str] | None

    def __enter__(self) -> Self:
        self._policy = self.settings.load_policy(self.server_metadata)
        self._env: HouseholdEnv | None = None
        return self

    def __exit__(self, *_: object) -> None:
        with ExitStack() as stack:
            if isinstance(self._policy, ModelPolicy):
                stack.callback(self._policy.close)
            if self._env:
                self._env.close()

    def __call__(self, trial: Trial) -> Generator[Attempt, None, Trial]:
        """Yielded, so that it reaches the driver without waiting for earlier trials."""
        yield self._attempt(trial)
        return trial

    def _attempt(self, trial: Trial) -> Attempt:
        env = self._env_for(trial.task)
        try:
            obs, info = env.reset(seed=trial.seed, options={"episode": trial.episode})
        except (SimulatorError, ValueError) as error:
            if isinstance(error, ValueError) and not self.settings.suite:
                raise
            return Attempt.failed(trial, error, phase="setup", source="simulator")

        backend, phase, video_format = info["backend"], "setup", self.settings.video
        video, started_s = Video(backend) if video_format else None, time.monotonic()
        try:
            act = self._policy(env, trial)
            phase = "runtime"
            executed, counts = _play(env, obs, act, video, self.settings.replan_every)
        except Exception as error:  # The user's code may raise anything.
            source = "simulator" if isinstance(error, SimulatorError) else "policy"
            return Attempt.failed(trial, error, phase=phase, source=source, backend=backend)

        np.save(actions := io.BytesIO(), executed)
        files = {".actions.npy": actions.getvalue()}
        if video and video_format:
            files[f".{video_format}"] = video.encode(video_format)
        score = env.task_score
        record = {
            **{key: info[key] for key in ("revision", "episode_bank", "backend")},
            "official": backend == "isaac" and score.termination_reason != INCOMPLETE,
            "score": score.total,
            "max_score": known(score.maximum),
            "is_success": score.success,
            "termination_reason": score.termination_reason,
            "stages": [vars(stage) | {"maximum": known(stage.maximum)} for stage in score.stages],
            "rows_executed": env.rows_executed,
            **counts,
            "simulated_s": env.rows_executed / CONTROL_HZ,
            "wall_s": round(time.monotonic() - started_s, 3),
        }
        return Attempt(trial, record, files)

    def _env_for(self, task: str) -> HouseholdEnv:
        if self._env is None or self._env.task != task:
            if self._env:
                self._env.close()
            self._env = HouseholdEnv(task=task, **self.settings.env_options())
        return self._env


def _play(
    env: HouseholdEnv, obs: dict[str, Any], act: Act, video: Video | None, replan_every: int | None
) -> tuple[NDArray[np.float64], dict[str, Any]]:
    """Take an episode to its end. Returns the rows that ran, and what a result says of them."""
    executed: list[NDArray[np.float64]] = []
    chunk, calls, projected = np.empty(0), 0, False
    while True:
        if video:
            video.add(obs, env.task_score, env.rows_executed)
        if env.task_score.termination_reason:
            return np.concatenate(executed), {"policy_calls": calls, "projected": projected}
        if not len(chunk):
            if (actions := act(obs)) is None:
                env.end_episode()
                continue
            chunk, calls = as_chunk(actions)[:replan_every], calls + 1
        rows = len(chunk)
        if video:  # It may want a frame from within the chunk.
            rows = video.rows_per_frame - env.rows_executed % video.rows_per_frame
        obs, _, _, _, info = env.step(chunk[:rows])
        executed.append(chunk[: info["actions_executed"]])
        projected |= info["projected"]
        chunk = chunk[rows:]
