"""Workers on this machine. They are spawned, since a fork would have none of JAX's threads."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Mapping, Sequence
from contextlib import closing, suppress
from multiprocessing.connection import Connection, wait

from groundgym._executor.base import WorkerLostError
from groundgym._executor.pool import Pool
from groundgym._executor.runner import Runner

_SPAWN = multiprocessing.get_context("spawn")
_POLL_S = 1.0


class _Process:
    def __init__(self, variables: Mapping[str, str]) -> None:
        self.pipe, far_end = _SPAWN.Pipe()
        # Not a daemon, which a user's model could not start processes from.
        self.process = _SPAWN.Process(target=_serve, args=(far_end, variables))
        with far_end:
            self.process.start()

    def send(self, function: bytes | None, item: bytes | None) -> None:
        with suppress(OSError):
            self.pipe.send((function, item))

    def receive(self) -> bytes:
        with suppress(EOFError, OSError):
            if self.pipe.poll():
                return self.pipe.recv_bytes()
        self.process.join(_POLL_S)
        status = self.process.exitcode or 0
        how = f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"
        raise WorkerLostError(f"process {self.process.pid} {how}")

    def dismiss(self) -> None:
        self.pipe.close()

    def kill(self, grace_s: float) -> None:
        self.process.join(grace_s)
        self.process.kill()
        self.process.join()
        self.pipe.close()


class Processes(Pool[_Process]):
    """A worker for each mapping of environment variables, which its replacement gets too."""

    def __init__(self, variables: Sequence[Mapping[str, str]]) -> None:
        super().__init__(len(variables))
        self._variables = variables

    def start(self, slot: int) -> _Process:
        # OpenMP would start a thread for every core in each worker, and they would all crawl.
        threads = os.environ.get("OMP_NUM_THREADS") or str(max(1, usable_cores() // self.size))
        return _Process({"OMP_NUM_THREADS": threads, **self._variables[slot]})

    def wait(self, workers: Sequence[_Process], timeout_s: float | None) -> list[_Process]:
        # A dead worker's pipe stays open if a child of its own inherited it, so look as well.
        while True:
            ready = wait([w.pipe for w in workers], _POLL_S if timeout_s is None else timeout_s)
            heard = [w for w in workers if w.pipe in ready or not w.process.is_alive()]
            if heard or timeout_s is not None:
                return heard


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def follow_the_driver() -> None:
    """In a worker: leave Ctrl-C to the process that started it, and never outlive that."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_the_driver, daemon=True).start()


def _serve(pipe: Connection, variables: Mapping[str, str]) -> None:
    follow_the_driver()
    with closing(Runner(variables)) as runner, suppress(EOFError, ConnectionError):
        pipe.send_bytes(runner.greet())
        while True:
            pipe.send_bytes(runner.answer(*pipe.recv()))


def _end_with_the_driver() -> None:
    if driver := multiprocessing.parent_process():
        driver.join()
        os._exit(1)
