"""A worker's episodes: who may step them, what they refuse, and when they are given up."""

import logging
import math
import secrets
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from groundgym.sim_bridge import simulator_pb2 as pb
from groundgym.sim_bridge import wire
from groundgym.sim_bridge.actions import as_chunk, check_chunk
from groundgym.sim_bridge.backend import (
    Backend,
    Episode,
    EpisodeSpec,
    RefusedError,
    SimulatorError,
    TaskScore,
)
from groundgym.sim_bridge.robot import ACTION_NAMES, BASE
from groundgym.sim_bridge.tasks import CLOTH_TASKS

MAX_REQUEST_ID_LENGTH = 128

_log = logging.getLogger(__name__)


class UnknownEpisodeError(LookupError):
    """No episode has this id."""


class WorkerFullError(RuntimeError):
    """The worker runs as many episodes as it may."""


@contextmanager
def _simulating() -> Iterator[None]:
    """Make a backend's exceptions faults, so that a stray ValueError cannot pass for a refusal."""
    try:
        yield
    except (SimulatorError, RefusedError):
        raise
    except Exception as error:
        raise SimulatorError(f"{type(error).__name__}: {error}") from error


class Session:
    """One episode, and what the protocol remembers about it."""

    def __init__(self, episode: Episode, *, fixed_base: bool) -> None:
        self.lock = threading.Lock()
        self.last_used_s = time.monotonic()
        self.closed = False
        self._episode = episode
        self._fixed_base = fixed_base
        self._rows_executed = 0
        self._base = [0.0, 0.0]
        self._termination_reason = ""
        self._request_ids: set[str] = set()
        self._last: tuple[pb.StepRequest, pb.StepReply] | None = None

    def step(self, request: pb.StepRequest) -> pb.StepReply:
        """Run a chunk, or refuse all of it with a ValueError."""
        if request.request_id in self._request_ids:
            if self._last and request == self._last[0]:
                return self._last[1]
            raise ValueError("this request_id was used before, and only the last step can replay")
        if not 1 <= len(request.request_id) <= MAX_REQUEST_ID_LENGTH:
            raise ValueError(f"request_id must have 1 to {MAX_REQUEST_ID_LENGTH} characters")
        if self._termination_reason:
            raise ValueError(f"the episode has ended ({self._termination_reason})")
        if request.expected_step != self._rows_executed:
            raise ValueError(
                f"expected_step is {request.expected_step}, "
                f"but the episode is at step {self._rows_executed}"
            )
        if len(request.actions) % len(ACTION_NAMES):
            raise ValueError(f"{len(request.actions)} numbers do not make whole rows of 22")
        chunk = as_chunk(np.reshape(request.actions[:], (-1, len(ACTION_NAMES))))
        check_chunk(chunk, self._base, fixed_base=self._fixed_base)

        with _simulating():
            executed = self._episode.step(chunk)
        self._rows_executed += executed
        if executed:
            self._base = chunk[executed - 1, BASE].tolist()
        reply = pb.StepReply(actions_executed=executed)
        self.write_state(reply.state)
        self._request_ids.add(request.request_id)
        self._last = request, reply
        return reply

    def write_state(self, state: pb.State) -> None:
        with _simulating():
            score, observation = self._episode.score(), self._episode.observe()
            if not (math.isfinite(score.total) and np.isfinite(observation.joints).all()):
                raise SimulatorError("its state is no longer finite")
            state.step = self._rows_executed
            state.score.CopyFrom(wire.encode_score(score))
            wire.write_observation(state.observation, observation)
        self._termination_reason = score.termination_reason

    def close(self) -> TaskScore:
        self.closed = True
        with _simulating():
            return self._episode.close()

    def discard(self) -> None:
        """Close an episode whose score nobody awaits."""
        if not self.closed:
            try:
                self.close()
            except SimulatorError as error:
                _log.warning("an abandoned episode did not close cleanly: %s", error)


class Sessions:
    """Up to `max_episodes` episodes, each under an id that cannot be guessed."""

    def __init__(self, backend: Backend, *, max_episodes: int, idle_s: float) -> None:
        self._backend = backend
        self._max_episodes = max_episodes
        self._idle_s = idle_s
        self._places = threading.Semaphore(max_episodes)
        self._sessions: dict[str, Session] = {}

    def start(self, spec: EpisodeSpec) -> str:
        """Start an episode and return its id."""
        backend = self._backend
        if spec.task not in backend.tasks:
            raise ValueError(
                f"the {backend.name} backend does not offer {spec.task}; "
                f"it offers {', '.join(backend.tasks)}"
            )
        self._take_place()
        try:
            with _simulating():
                episode = backend.start(spec)
        except Exception:
            self._places.release()
            raise
        episode_id = secrets.token_hex(16)
        self._sessions[episode_id] = Session(episode, fixed_base=spec.task in CLOTH_TASKS)
        return episode_id

    @contextmanager
    def use(self, episode_id: str) -> Iterator[Session]:
        """Hold an episode for one call. A fault ends it."""
        if session := self._sessions.get(episode_id):
            with session.lock:
                if not session.closed:
                    try:
                        yield session
                    except SimulatorError:
                        session.discard()
                        raise
                    finally:
                        session.last_used_s = time.monotonic()
                        if session.closed:
                            self._forget(episode_id)
                    return
        raise UnknownEpisodeError(
            "no such episode: it was closed or lost, or lay idle while another client waited"
        )

    def discard_idle(self, idle_s: float, *, most: int | None = None) -> None:
        """Close the episodes that no call has used for `idle_s`, the longest idle first."""
        sessions = sorted(self._sessions.copy().items(), key=lambda item: item[1].last_used_s)
        resting = [item for item in sessions if not item[1].lock.locked()]
        for episode_id, session in resting[:most]:
            with session.lock:
                if not session.closed and time.monotonic() - session.last_used_s >= idle_s:
                    session.discard()
                    self._forget(episode_id)

    def _take_place(self) -> None:
        if self._places.acquire(blocking=False):
            return
        # A killed client never closes its episode, so a full worker takes an idle one back.
        self.discard_idle(self._idle_s, most=1)
        if not self._places.acquire(blocking=False):
            raise WorkerFullError(
                f"all {self._max_episodes} of its episodes are in use, "
                f"and none has been idle for {self._idle_s:g} s"
            )

    def _forget(self, episode_id: str) -> None:
        del self._sessions[episode_id]
        self._places.release()
