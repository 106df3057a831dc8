"""A rollout worker's job: playing one trial after another, and writing nothing."""

import traceback
from collections.abc import Generator, Mapping
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from typing import Any, Self

from groundgym.envs.household import HouseholdEnv
from groundgym.sim_bridge.actions import as_chunk
from groundgym.sim_bridge.backend import SimulatorError
from groundgym.training.robot.agent import Agent, Helper
from groundgym.training.robot.recording import Recording
from groundgym.training.robot.results import Trial
from groundgym.training.robot.settings import RolloutSettings
from groundgym.training.robot.transcript import Transcript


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

    @classmethod
    def broken(
        cls,
        trial: Trial,
        error: Exception,
        recording: Recording,
        transcript: Transcript | None = None,
        *,
        phase: str = "runtime",
    ) -> Self:
        """A failure in an episode that had begun. What an agent said and spent is kept."""
        source = "simulator" if isinstance(error, SimulatorError) else "policy"
        failed = cls.failed(trial, error, phase=phase, source=source, backend=recording.backend)
        if transcript is None:
            return failed
        return cls(trial, failed.record | transcript.facts(), transcript.files())


@dataclass
class Player:
    """A context manager, which loads the policy. Until then it can be pickled.

    A trial that the simulator refuses is a ValueError, or in a suite a setup error.
    """

    settings: RolloutSettings
    server_metadata: Mapping[str, str] | None

    def __enter__(self) -> Self:
        settings, mover = self.settings, self.settings.mover()
        self._env: HouseholdEnv | None = None
        self._agent = Agent(settings.agent, model) if (model := settings.chat_model()) else None
        self._policy = mover.load_policy(self.server_metadata) if mover else None
        return self

    def __exit__(self, *_: object) -> None:
        with ExitStack() as stack:
            if close := getattr(self._policy, "close", None):
                stack.callback(close)
            if self._env:
                self._env.close()

    def __call__(self, trial: Trial) -> Generator[Attempt, None, Trial]:
        """Yielded, so that it reaches the driver without waiting for earlier trials."""
        yield self._attempt(trial)
        return trial

    def _attempt(self, trial: Trial) -> Attempt:
        env = self._env_for(trial.task)
        try:
            recording = Recording(env, trial, self.settings.video)
        except (SimulatorError, ValueError) as error:
            if isinstance(error, ValueError) and not self.settings.suite:
                raise
            return Attempt.failed(trial, error, phase="setup", source="simulator")
        if self._agent:
            return self._converse(self._agent, recording, trial)
        assert self._policy
        phase = "setup"
        try:
            act = self._policy(env, trial)
            phase, calls = "runtime", 0
            while not recording.has_ended and (actions := act(recording.obs)) is not None:
                recording.step(as_chunk(actions)[: self.settings.replan_every])
                calls += 1
            return Attempt(trial, *recording.finish(calls))
        except Exception as error:  # The user's code may raise anything.
            return Attempt.broken(trial, error, recording, phase=phase)

    def _converse(self, agent: Agent, recording: Recording, trial: Trial) -> Attempt:
        env, delegate = recording.env, None
        if self._policy and (mover := self.settings.mover()):
            helper = Helper(self._policy, mover.env_options(), mover.replan_every)
            delegate = helper.delegate(env, trial)
        with closing(self.settings.agent.episode(env, delegate)) as episode:
            transcript = Transcript(episode, recording)
            try:
                agent.play(episode, transcript)
                return Attempt(trial, *transcript.finish())
            except Exception as error:
                return Attempt.broken(trial, error, recording, transcript)

    def _env_for(self, task: str) -> HouseholdEnv:
        if self._env is None or self._env.task != task:
            if self._env:
                self._env.close()
            self._env = HouseholdEnv(task=task, **self.settings.env_options())
        return self._env
