"""Serving a backend over gRPC."""

import hmac
import logging
import traceback
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import grpc
from grpc_health.v1 import health, health_pb2, health_pb2_grpc

from groundgym._heap import keep_freed_memory
from groundgym.sim_bridge import robot, wire
from groundgym.sim_bridge import simulator_pb2 as pb
from groundgym.sim_bridge.backend import Backend, SimulatorError
from groundgym.sim_bridge.security import TOKEN_VARIABLE, is_local
from groundgym.sim_bridge.sessions import Sessions, UnknownEpisodeError, WorkerFullError
from groundgym.sim_bridge.tasks import revision_of

# gRPC drops a reply whose status and trailing metadata pass 8 KiB together, once escaped.
_MAX_DETAIL_BYTES, _MAX_TRACEBACK_BYTES = 1400, 3500
_SPARE_THREADS = 4  # For health checks and refusals while every episode is busy.

_log = logging.getLogger(__name__)


class _Servicer:
    def __init__(self, backend: Backend, sessions: Sessions, token: str | None) -> None:
        self._backend = backend
        self._sessions = sessions
        self._authorization = f"Bearer {token}".encode() if token else None

    def Describe(self, request: pb.DescribeRequest, _: object) -> pb.Description:
        return pb.Description(
            backend=self._backend.name,
            tasks=list(self._backend.tasks),
            revisions={task: revision_of(task) for task in self._backend.tasks},
            episode_bank=self._backend.episode_bank,
            action_names=robot.ACTION_NAMES,
            action_low=robot.ACTION_LOW.tolist(),
            action_high=robot.ACTION_HIGH.tolist(),
            joint_names=robot.JOINT_NAMES,
            control_hz=robot.CONTROL_HZ,
            max_chunk_rows=robot.MAX_CHUNK_ROWS,
            features=list(self._backend.features),
        )

    def Reset(self, request: pb.ResetRequest, context: grpc.ServicerContext) -> pb.ResetReply:
        episode_id = self._sessions.start(wire.decode_spec(request), request.checkpoint)
        reply = pb.ResetReply(episode_id=episode_id)
        with self._sessions.use(reply.episode_id) as session:
            session.write_state(reply.state)
            if not context.is_active():  # The client gave up, so nobody will learn the id.
                session.discard()
        return reply

    def Step(self, request: pb.StepRequest, _: object) -> pb.StepReply:
        return self._sessions.step(request)

    def Observe(self, request: pb.EpisodeRequest, _: object) -> pb.State:
        with self._sessions.use(request.episode_id) as session:
            if request.checkpoint:
                self._sessions.keep(session, request.checkpoint)
            state = pb.State()
            session.write_state(state)
            return state

    def Close(self, request: pb.EpisodeRequest, _: object) -> pb.Score:
        with self._sessions.use(request.episode_id) as session:
            return wire.encode_score(session.close())

    def answer(self, call: str, request: Any, context: grpc.ServicerContext) -> Any:
        """Check the caller's token, and turn exceptions into the contract's status codes."""
        if self._authorization:
            given = str(dict(context.invocation_metadata()).get("authorization", ""))
            if not hmac.compare_digest(given.encode(), self._authorization):
                context.abort(grpc.StatusCode.UNAUTHENTICATED, "the token is missing or wrong")
        try:
            return getattr(self, call)(request, context)
        except UnknownEpisodeError as error:
            context.abort(grpc.StatusCode.NOT_FOUND, str(error))
        except WorkerFullError as error:
            context.abort(grpc.StatusCode.RESOURCE_EXHAUSTED, str(error))
        except ValueError as error:
            context.abort(grpc.StatusCode.INVALID_ARGUMENT, _detail(error))
        except Exception as error:
            _log.exception("the simulator failed")
            # A SimulatorError without a cause was raised on purpose, and says all that there is.
            if cause := error.__cause__ if isinstance(error, SimulatorError) else error:
                frames = "".join(traceback.format_tb(cause.__traceback__)).encode(errors="replace")
                context.set_trailing_metadata(
                    ((wire.TRACEBACK_KEY, frames[-_MAX_TRACEBACK_BYTES:]),)
                )
            context.abort(grpc.StatusCode.INTERNAL, _detail(error))


def _detail(error: Exception) -> str:
    return str(error).encode(errors="replace")[:_MAX_DETAIL_BYTES].decode(errors="ignore")


@contextmanager
def serving(
    backend: Backend,
    address: str,
    *,
    max_episodes: int,
    idle_s: float,
    token: str | None = None,
    tls_key_and_chain: tuple[bytes, bytes] | None = None,
) -> Iterator[str]:
    """Serve `backend` during the block, and give the address, with a port of 0 resolved."""
    if not is_local(address) and not (token and tls_key_and_chain):
        raise ValueError(
            f"other machines can reach {address}, so it needs a token in {TOKEN_VARIABLE}, "
            "and --tls-cert and --tls-key to keep that secret"
        )
    keep_freed_memory()
    sessions = Sessions(backend, max_episodes=max_episodes, idle_s=idle_s)
    server = grpc.server(
        ThreadPoolExecutor(max_episodes + _SPARE_THREADS),
        # By default a second worker would share the port, and get half of the first one's calls.
        options=[
            ("grpc.so_reuseport", 0),
            ("grpc.max_receive_message_length", wire.MAX_REQUEST_BYTES),
        ],
    )
    server.add_generic_rpc_handlers([wire.handler(_Servicer(backend, sessions, token).answer)])
    status = health.HealthServicer()
    status.set(wire.SERVICE_NAME, health_pb2.HealthCheckResponse.SERVING)
    health_pb2_grpc.add_HealthServicer_to_server(status, server)
    try:
        if tls_key_and_chain:
            port = server.add_secure_port(address, grpc.ssl_server_credentials([tls_key_and_chain]))
        else:
            port = server.add_insecure_port(address)
    except RuntimeError:
        or_tls = ", or the TLS key and certificate are no pair" if tls_key_and_chain else ""
        raise OSError(f"cannot listen on {address}: it is taken or not here{or_tls}") from None
    server.start()
    try:
        yield address if address.startswith("unix:") else f"{address.rpartition(':')[0]}:{port}"
    finally:
        status.enter_graceful_shutdown()
        server.stop(grace=None)
        sessions.discard_idle(0.0)
