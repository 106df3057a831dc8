"""A worker's episodes: who may step them, what they refuse, and when they are given up."""

import logging
import math
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundgym.sim_bridge import simulator_pb2 as pb
from groundgym.sim_bridge import wire
from groundgym.sim_bridge.actions import as_chunk, check_chunk
from groundgym.sim_bridge.backend import (
    Backend,
    Episode,
    EpisodeSpec,
    Observation,
    RefusedError,
    SimulatorError,
    TaskScore,
    require_features,
)
from groundgym.sim_bridge.robot import ACTION_NAMES, BASE
from groundgym.sim_bridge.tasks import CLOTH_TASKS

MAX_REQUEST_ID_LENGTH = 128
MAX_CHECKPOINTS = 256  # A few megabytes each, with their episodes.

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


class Checkpoint(NamedTuple):
    """An episode, and what takes it back to an earlier state."""

    episode: Episode
    spec: EpisodeSpec
    rewind: Callable[[], None]
    rows_executed: int
    base: list[float]


class Session:
    """One episode, and what the protocol remembers about it."""

    def __init__(self, episode: Episode, spec: EpisodeSpec) -> None:
        self.lock = threading.Lock()
        self.last_used_s = time.monotonic()
        self.closed = False
        self.episode = episode
        self._spec = spec
        self._rows_executed = 0
        self._base = [0.0, 0.0]
        self._termination_reason = ""
        self._request_ids: set[str] = set()
        self.last: tuple[pb.StepRequest, pb.StepReply] | None = None

    def check(self, request: pb.StepRequest) -> NDArray[np.float64]:
        """The request's chunk, or a ValueError that refuses all of it."""
        if request.request_id in self._request_ids:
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
        check_chunk(chunk, self._base, fixed_base=self._spec.task in CLOTH_TASKS)
        return chunk

    def run(self, request_id: str, chunk: NDArray[np.float64]) -> int:
        with _simulating():
            executed = self.episode.step(chunk)
        self._rows_executed += executed
        if executed:
            self._base = chunk[executed - 1, BASE].tolist()
        self._request_ids.add(request_id)
        self.last = None
        return executed

    def write_state(self, state: pb.State, observation: Observation | None = None) -> None:
        with _simulating():
            score, observation = self.episode.score(), observation or self.episode.observe()
            if not (math.isfinite(score.total) and np.isfinite(observation.joints).all()):
                raise SimulatorError("its state is no longer finite")
            state.step = self._rows_executed
            state.score.CopyFrom(wire.encode_score(score))
            wire.write_observation(state.observation, observation)
        self._termination_reason = score.termination_reason

    def checkpoint(self) -> Checkpoint | None:
        with _simulating():
            rewind = self.episode.checkpoint()
        if rewind is None:
            return None
        return Checkpoint(self.episode, self._spec, rewind, self._rows_executed, self._base)

    def rewind(self, checkpoint: Checkpoint) -> None:
        with _simulating():
            checkpoint.rewind()
        self._rows_executed, self._base = checkpoint.rows_executed, checkpoint.base

    def close(self) -> TaskScore:
        self.closed = True
        with _simulating():
            return self.episode.close()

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
        self._checkpoints: dict[str, Checkpoint] = {}  # The longest unused first.
        self._checkpoint_lock = threading.Lock()

    def start(self, spec: EpisodeSpec, checkpoint: str = "") -> str:
        """Start an episode, or go on from a checkpoint that is still kept, and return its id."""
        backend = self._backend
        if spec.task not in backend.tasks:
            raise ValueError(
                f"the {backend.name} backend does not offer {spec.task}; "
                f"it offers {', '.join(backend.tasks)}"
            )
        needed = [*spec.features(), *(["checkpoint"] if checkpoint else [])]
        require_features(backend.name, backend.features, needed)
        self._take_place()
        episode_id = secrets.token_hex(16)
        try:
            if not self._resume(episode_id, spec, checkpoint):
                with _simulating():
                    self._sessions[episode_id] = Session(backend.start(spec), spec)
        except Exception:
            self._places.release()
            raise
        return episode_id

    def step(self, request: pb.StepRequest) -> pb.StepReply:
        """Run a chunk in each of the request's episodes, or refuse them all with a ValueError."""
        requests = [request, *request.others]
        ids = [each.episode_id for each in requests]
        if request.others:
            require_features(self._backend.name, self._backend.features, ["others"])
        if len(set(ids)) < len(ids) or any(other.others for other in request.others):
            raise ValueError("a batch is one flat list of steps, each of a different episode")
        with ExitStack() as held:
            # In one order, so that two batches cannot wait for each other.
            by_id = {name: held.enter_context(self.use(name)) for name in sorted(ids)}
            sessions = [by_id[name] for name in ids]
            if (last := sessions[0].last) and request == last[0]:
                return last[1]
            chunks = list(map(Session.check, sessions, requests))
            executed = list(map(Session.run, sessions, (r.request_id for r in requests), chunks))
            with _simulating():
                observations = self._backend.observe([session.episode for session in sessions])
            reply = pb.StepReply()
            replies = [reply, *(reply.others.add() for _ in request.others)]
            for n, session in enumerate(sessions):
                replies[n].actions_executed = executed[n]
                session.write_state(replies[n].state, observations[n])
            sessions[0].last = request, reply
            return reply

    def keep(self, session: Session, name: str) -> None:
        """Remember a held session's state, in place of the one that has gone unused longest."""
        require_features(self._backend.name, self._backend.features, ["checkpoint"])
        if len(name) > MAX_REQUEST_ID_LENGTH:
            raise ValueError(f"checkpoint must have at most {MAX_REQUEST_ID_LENGTH} characters")
        if checkpoint := session.checkpoint():
            with self._checkpoint_lock:
                self._checkpoints[name] = checkpoint
                if len(self._checkpoints) > MAX_CHECKPOINTS:
                    del self._checkpoints[next(iter(self._checkpoints))]

    def _resume(self, episode_id: str, spec: EpisodeSpec, name: str) -> bool:
        with self._checkpoint_lock:
            kept = self._checkpoints.get(name)
            if kept is None or kept.spec != spec:
                return False
            if any(other.episode is kept.episode for other in self._sessions.copy().values()):
                return False
            self._checkpoints[name] = self._checkpoints.pop(name)
            session = Session(kept.episode, spec)
            session.rewind(kept)
            self._sessions[episode_id] = session
            return True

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
