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
        play = _Play(env, obs, Video(backend) if video_format else None)
        try:
            act = self._policy(env, trial)
            phase = "runtime"
            play.run(act, self.settings.replan_every)
        except Exception as error:  # The user's code may raise anything.
            source = "simulator" if isinstance(error, SimulatorError) else "policy"
            return Attempt.failed(trial, error, phase=phase, source=source, backend=backend)

        np.save(actions := io.BytesIO(), np.concatenate(play.executed))
        files = {".actions.npy": actions.getvalue()}
        if play.video and video_format:
            files[f".{video_format}"] = play.video.encode(video_format)
        origin = {key: info[key] for key in ("revision", "episode_bank")}
        return Attempt(trial, origin | play.result(backend), files)

    def _env_for(self, task: str) -> HouseholdEnv:
        if self._env is None or self._env.task != task:
            if self._env:
                self._env.close()
            self._env = HouseholdEnv(task=task, **self.settings.env_options())
        return self._env


class _Play:
    """One episode, from its reset to its end."""

    def __init__(self, env: HouseholdEnv, obs: dict[str, Any], video: Video | None) -> None:
        self.video = video
        self.executed: list[NDArray[np.float64]] = []
        self._env, self._obs = env, obs
        self._policy_calls = 0
        self._projected = False
        self._started_s = time.monotonic()
        self._film()

    def run(self, act: Act, replan_every: int | None) -> None:
        while not self._env.task_score.termination_reason:
            actions = act(self._obs)
            if actions is None:
                self._env.end_episode()
                self._film()
            else:
                self._policy_calls += 1
                self._execute(as_chunk(actions)[:replan_every])

    def result(self, backend: str) -> dict[str, Any]:
        score = self._env.task_score
        return {
            "backend": backend,
            "official": backend == "isaac" and score.termination_reason != INCOMPLETE,
            "score": score.total,
            "max_score": known(score.maximum),
            "is_success": score.success,
            "termination_reason": score.termination_reason,
            "stages": [
                {"name": stage.name, "points": stage.points, "maximum": known(stage.maximum)}
                for stage in score.stages
            ],
            "rows_executed": self._env.rows_executed,
            "policy_calls": self._policy_calls,
            "projected": self._projected,
            "simulated_s": self._env.rows_executed / CONTROL_HZ,
            "wall_s": round(time.monotonic() - self._started_s, 3),
        }

    def _execute(self, chunk: NDArray[np.float64]) -> None:
        """Run a chunk, in pieces if the video wants frames from within it."""
        while len(chunk) and not self._env.task_score.termination_reason:
            rows = len(chunk)
            if self.video:
                stride = self.video.rows_per_frame
                rows = stride - self._env.rows_executed % stride
            self._obs, _, _, _, info = self._env.step(chunk[:rows])
            self.executed.append(chunk[: info["actions_executed"]])
            self._projected |= info["projected"]
            chunk = chunk[rows:]
            self._film()

    def _film(self) -> None:
        if self.video:
            self.video.add(self._obs, self._env.task_score, self._env.rows_executed)
