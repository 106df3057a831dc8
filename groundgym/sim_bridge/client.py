"""One episode at a time on a worker, with a deadline on every call."""

import os
import secrets
import time
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import grpc
import numpy as np
from numpy.typing import NDArray

from groundgym.sim_bridge import simulator_pb2 as pb
from groundgym.sim_bridge import wire
from groundgym.sim_bridge.backend import (
    EpisodeSpec,
    Observation,
    SimulatorError,
    TaskScore,
    require_features,
)
from groundgym.sim_bridge.launcher import WorkerProcess
from groundgym.sim_bridge.robot import ACTION_NAMES, JOINT_NAMES
from groundgym.sim_bridge.security import TOKEN_VARIABLE, is_local
from groundgym.sim_bridge.tasks import revision_of

_TIMEOUT_S = 120.0
_ISAAC_TIMEOUT_S = 2400.0  # A reset is three slow stages, each with ten minutes of its own.
_RECONNECT_S = 3.0
_RETRY_PAUSE_S = 0.05
_MAX_REPLY_BYTES = 128 << 20
_CAUSES = {
    grpc.StatusCode.DEADLINE_EXCEEDED: "did not answer in {s:g} s (raise timeout_s if it is slow)",
    grpc.StatusCode.UNAVAILABLE: "cannot be reached: {details}",
    grpc.StatusCode.UNAUTHENTICATED: f"refused the call: {{details}} (set {TOKEN_VARIABLE})",
    grpc.StatusCode.RESOURCE_EXHAUSTED: "is full: {details}",
    grpc.StatusCode.UNIMPLEMENTED: f"does not serve {wire.SERVICE_NAME}",
}


@dataclass(frozen=True)
class State:
    """An episode after `rows_executed` rows."""

    rows_executed: int
    observation: Observation
    score: TaskScore


class WorkerClient:
    """A connection to a worker at an address, or to a private one.

    `close` stops a private worker, unless it is `shared` with other clients.

    A refused request raises ValueError and changes nothing. Anything else that goes wrong raises
    SimulatorError, after which the only use of the client is to `close` it.
    """

    def __init__(
        self,
        worker: str | WorkerProcess,
        *,
        timeout_s: float | None = None,
        token: str | None = None,
        tls: bool | Path = False,
        shared: bool = False,
    ) -> None:
        self.process = None if isinstance(worker, str) else worker
        self._own_process = None if shared else self.process
        self._address = worker if isinstance(worker, str) else worker.address
        if token and not tls and not is_local(self._address):
            raise ValueError(
                f"the token would travel in clear to {self._address}: "
                "give tls (--tls), or reach the worker through an SSH tunnel"
            )
        self._name = "the simulator worker" + ("" if self.process else f" at {self._address}")
        self._timeout_s = timeout_s or _TIMEOUT_S
        self._metadata = (("authorization", f"Bearer {token}"),) if token else None
        self._owner = os.getpid()
        self._episode_id = ""
        self._failed = False
        self._channel = _open_channel(self._address, tls)
        self._stub = wire.stub(self._channel)
        try:
            self._describe()
        except BaseException:
            self.close()
            raise
        if timeout_s is None and self.backend == "isaac":
            self._timeout_s = _ISAAC_TIMEOUT_S

    @property
    def inherited(self) -> bool:
        """Whether this is a copy that a fork made, which must leave the connection alone."""
        return os.getpid() != self._owner

    def reset(self, spec: EpisodeSpec, checkpoint: str = "") -> State:
        """Start an episode, once the last one is closed, or go on from a checkpoint that the
        worker still has."""
        # Asked each time, since a shared worker may have been replaced between episodes.
        description, ours = self._describe(), revision_of(spec.task)
        theirs = description.revisions.get(spec.task)
        if spec.task in description.tasks and theirs != ours:
            raise ValueError(
                f"{self._name} has {f'revision {theirs}' if theirs else 'no revision'} of "
                f"{spec.task}, not revision {ours}: run the same groundgym at both ends"
            )
        self._require([*spec.features(), *(["checkpoint"] if checkpoint else [])])
        request = wire.encode_spec(spec)
        request.checkpoint = checkpoint
        reply = self._call(self._stub.Reset, request)
        self._episode_id = reply.episode_id
        return _read_state(reply.state)

    def step(self, chunk: NDArray[np.float64], rows_executed: int) -> State:
        return self.step_together([(self, chunk, rows_executed)])[0]

    def step_together(
        self, steps: Sequence[tuple["WorkerClient", NDArray[np.float64], int]]
    ) -> list[State]:
        """One `step` for each of several clients of this worker, in one call."""
        request_id = secrets.token_hex(8)  # Each episode keeps its own record of these.
        request, *others = (
            pb.StepRequest(
                episode_id=client._episode_id,
                request_id=request_id,
                expected_step=rows_executed,
                actions=chunk.ravel().tolist(),
            )
            for client, chunk, rows_executed in steps
        )
        if others:
            self._require(["others"])
            request.others.extend(others)
        reply = self._call(self._stub.Step, request, replayable=True)
        return [_read_state(each.state) for each in (reply, *reply.others)]

    def checkpoint(self, name: str) -> None:
        """Ask the worker to keep the present state, under a name that cannot be guessed."""
        self._require(["checkpoint"])
        request = pb.EpisodeRequest(episode_id=self._episode_id, checkpoint=name)
        self._call(self._stub.Observe, request, replayable=True)

    def close_episode(self) -> TaskScore:
        """End the episode and give its final score."""
        request, self._episode_id = pb.EpisodeRequest(episode_id=self._episode_id), ""
        return wire.read_score(self._call(self._stub.Close, request))

    def abandon_episode(self) -> bool:
        """Close the episode, if any, and say whether the connection is fit for another."""
        if self.inherited:
            return False
        if self._episode_id:
            with suppress(SimulatorError):
                self.close_episode()
        return not self._failed and not (self.process and self.process.cause_of_death())

    def close(self) -> None:
        if self.inherited:
            return
        try:
            if not self._own_process:  # A private worker's episodes end with it.
                if self._failed:
                    self._timeout_s = min(self._timeout_s, _RECONNECT_S)
                self.abandon_episode()
        finally:
            self._channel.close()
            if self._own_process:
                self._own_process.stop()

    def _describe(self) -> pb.Description:
        description = self._call(self._stub.Describe, pb.DescribeRequest(), replayable=True)
        robot = (tuple(description.action_names), tuple(description.joint_names))
        if robot != (ACTION_NAMES, JOINT_NAMES):
            raise SimulatorError(f"{self._name} drives another robot")
        self.backend, self.episode_bank = description.backend, description.episode_bank
        self.features = tuple(description.features)
        return description

    def _require(self, features: Collection[str]) -> None:
        require_features(self.backend, self.features, features)

    def _call(self, method: Callable[..., Any], request: Any, *, replayable: bool = False) -> Any:
        try:
            return method(request, timeout=self._timeout_s, metadata=self._metadata)
        except grpc.RpcError as error:
            code, details = error.code(), error.details()
            metadata: Any = error.trailing_metadata() or ()
            if frames := dict(metadata).get(wire.TRACEBACK_KEY):
                text = frames.decode(errors="replace").rstrip()
                details = f"{details}\nTraceback in the worker (most recent call last):\n{text}"
        if code == grpc.StatusCode.INVALID_ARGUMENT:
            raise ValueError(details)
        if code == grpc.StatusCode.UNAVAILABLE:
            if self.process and (cause := self.process.cause_of_death(wait_s=1.0)):
                self._failed = True
                raise SimulatorError(f"{self._name} {cause}")
            if replayable and self._reconnects():
                return self._call(method, request)
        self._failed = True
        cause = _CAUSES.get(code, "failed: {details}").format(details=details, s=self._timeout_s)
        raise SimulatorError(f"{self._name} {cause}")

    def _reconnects(self) -> bool:
        deadline = time.monotonic() + min(self._timeout_s, _RECONNECT_S)
        while (left_s := deadline - time.monotonic()) > 0:
            try:
                self._stub.Describe(pb.DescribeRequest(), timeout=left_s, metadata=self._metadata)
                return True
            except grpc.RpcError:  # The first tries may still go down the broken connection.
                time.sleep(_RETRY_PAUSE_S)
        return False


def _open_channel(address: str, tls: bool | Path) -> grpc.Channel:
    options = [
        ("grpc.max_receive_message_length", _MAX_REPLY_BYTES),
        ("grpc.enable_http_proxy", int(not is_local(address))),
        # A shared connection would hand a new client the back-off of one whose worker died.
        ("grpc.use_local_subchannel_pool", 1),
        ("grpc.initial_reconnect_backoff_ms", 100),
    ]
    if not tls:
        return grpc.insecure_channel(address, options)
    authority = tls.read_bytes() if isinstance(tls, Path) else None
    return grpc.secure_channel(address, grpc.ssl_channel_credentials(authority), options)


def _read_state(state: pb.State) -> State:
    return State(state.step, wire.read_observation(state.observation), wire.read_score(state.score))
