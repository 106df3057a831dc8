"""Workers as actors on a running Ray cluster."""

import logging
import os
import socket
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from groundgym._checks import import_extra
from groundgym._executor.base import Executor, WorkerLostError
from groundgym._executor.pool import Pool
from groundgym._executor.runner import Runner

_CONNECT_TIMEOUT_S = 10
# Ray reads these on import. With them, joining a cluster addresses nothing but that cluster.
_JOIN_ONLY = {
    # Or a call that finds no connection would start a cluster here.
    "RAY_ENABLE_AUTO_CONNECT": "0",
    # On any system. Or Ray would swap a loopback address for this machine's outward one, which it
    # finds by connecting a socket to a public name server.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
}


@contextmanager
def ray_cluster(
    address: str, *, size: int | None = None, gpu_variable: str | None = None
) -> Iterator[Executor]:
    """Join the cluster whose head is at HOST:PORT, from one of its nodes.

    With `gpu_variable`, each worker holds a GPU and finds its index in that environment variable.
    `size` is by default as many workers as the cluster now has room for.
    """
    _require_a_listener(address)
    os.environ.update(_JOIN_ONLY)
    ray = import_extra("ray", "ray")
    try:
        ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except ray.exceptions.RayError as error:  # Such as a wrong token.
        raise ConnectionError(f"cannot join the Ray cluster at {address}: {error}") from None
    except ConnectionError as error:
        raise ConnectionError(f"{error}: run this on one of its nodes") from error
    try:
        needs = ("CPU", "GPU") if gpu_variable else ("CPU",)
        nodes = (node["Resources"] for node in ray.nodes() if node["Alive"])
        size = size or sum(int(min(node.get(need, 0) for need in needs)) for node in nodes)
        if not size:
            raise ValueError(
                f"the Ray cluster at {address} has no node with a {' and a '.join(needs)}: "
                "pass --workers to wait for its autoscaler"
            )
        with _Actors(ray, size, gpu_variable) as actors:
            yield actors
    finally:
        ray.shutdown()


def _require_a_listener(address: str) -> None:
    """Ray would retry a wrong address for minutes, and start a cluster of its own for "local"."""
    host, _, port = address.rpartition(":")
    if not (host and "/" not in host and port.isdecimal() and int(port) < 1 << 16):
        raise ValueError(f"a Ray cluster's address is its head's HOST:PORT, not {address!r}")
    try:
        socket.create_connection((host.strip("[]"), int(port)), _CONNECT_TIMEOUT_S).close()
    except OSError as error:
        raise ConnectionError(f"no Ray cluster answers at {address}: {error}") from None


class _NodeRunner(Runner):
    def __init__(self, folder: Path, gpu_variable: str | None) -> None:
        gpus = import_extra("ray", "ray").get_gpu_ids()
        super().__init__({gpu_variable: str(gpus[0])} if gpu_variable else {})
        with suppress(OSError):  # Where it is shared, relative paths and `py:` modules work.
            os.chdir(folder)


class _Actor:
    def __init__(self, ray: Any, handle: Any) -> None:
        self._ray, self._handle = ray, handle
        self.reply = handle.greet.remote()

    def send(self, function: bytes | None, item: bytes | None) -> None:
        self.reply = self._handle.answer.remote(function, item)

    def receive(self) -> bytes:
        try:
            return self._ray.get(self.reply)
        except self._ray.exceptions.RayError as error:
            raise WorkerLostError(" ".join(str(error).split())) from None

    def dismiss(self) -> None:
        self.reply = self._handle.close.remote()

    def kill(self, grace_s: float) -> None:
        self._ray.wait([self.reply], timeout=grace_s)
        self._ray.kill(self._handle)


class _Actors(Pool[_Actor]):
    def __init__(self, ray: Any, size: int, gpu_variable: str | None) -> None:
        super().__init__(size)
        self._ray, self._gpu_variable = ray, gpu_variable
        self._class = ray.remote(num_cpus=1, num_gpus=int(bool(gpu_variable)))(_NodeRunner)

    def start(self, slot: int) -> _Actor:
        return _Actor(self._ray, self._class.remote(Path.cwd(), self._gpu_variable))

    def wait(self, workers: Sequence[_Actor], timeout_s: float | None) -> list[_Actor]:
        by_reply = {worker.reply: worker for worker in workers}
        first, _ = self._ray.wait(list(by_reply), timeout=timeout_s)
        # That names one at most, but every worker that has finished needs its next item.
        others, _ = self._ray.wait(list(by_reply), num_returns=len(by_reply), timeout=0)
        return [by_reply[reply] for reply in {*first, *others}]
