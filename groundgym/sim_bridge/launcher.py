"""A private worker process, which never outlives the process that started it."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
import weakref
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO

from groundgym.sim_bridge.backend import SimulatorError
from groundgym.sim_bridge.security import TOKEN_VARIABLE

_START_TIMEOUT_S = 120.0
_MAX_SOCKET_FOLDER_LENGTH = 64  # A socket's whole path has about 100 bytes.
_LOG_TAIL_BYTES = 600


def last_words(log: IO[bytes]) -> str:
    """The end of a process's log on one line, to follow an error message."""
    size = os.fstat(log.fileno()).st_size
    tail = os.pread(log.fileno(), _LOG_TAIL_BYTES, max(0, size - _LOG_TAIL_BYTES))
    words = " ".join(tail.decode(errors="replace").split())
    return f"; its log ends: {words}" if words else ""


def describe_exit(status: int) -> str:
    return f"was killed by signal {-status}" if status < 0 else f"exited with status {status}"


class WorkerProcess:
    """`groundgym worker` on a socket that only this user can open.

    `grace_s` is the time it gets to clean up when stopped.
    """

    def __init__(self, arguments: Sequence[str], *, grace_s: float) -> None:
        roomy = len(os.fsencode(tempfile.gettempdir())) <= _MAX_SOCKET_FOLDER_LENGTH
        folder = Path(tempfile.mkdtemp(prefix="groundgym-", dir=None if roomy else "/tmp"))
        socket = folder / "socket"
        self.address = f"unix:{socket}"
        self._log = tempfile.TemporaryFile()  # noqa: SIM115 (`_stop` closes it)
        command = [sys.executable, "-P", "-m", "groundgym", "worker", *arguments]
        self._process = subprocess.Popen(
            [*command, "--address", self.address, "--parent", str(os.getpid())],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=self._log,
            env=_environment(),
            process_group=0,  # Ctrl-C is for the parent, which may want to go on.
        )
        self.pid = self._process.pid
        self.stop = weakref.finalize(
            self, _stop, self._process, folder, self._log, grace_s, os.getpid()
        )
        try:
            self._await(socket)
        except BaseException:
            self.stop()
            raise

    def cause_of_death(self, *, wait_s: float = 0.0) -> str:
        """How the process ended, or an empty string if it has not."""
        if not self.stop.alive:
            return "was stopped"
        try:
            return describe_exit(self._process.wait(wait_s)) + last_words(self._log)
        except subprocess.TimeoutExpired:
            return ""

    def _await(self, socket: Path) -> None:
        deadline = time.monotonic() + _START_TIMEOUT_S
        while not socket.exists():
            if cause := self.cause_of_death(wait_s=0.02):
                raise SimulatorError(f"the simulator worker did not start: it {cause}")
            if time.monotonic() > deadline:
                raise SimulatorError(
                    f"the simulator worker did not start in {_START_TIMEOUT_S:g} s"
                )


def _environment() -> dict[str, str]:
    # JAX would otherwise claim most of a GPU's memory, which the policy needs.
    variables = {"XLA_PYTHON_CLIENT_PREALLOCATE": "false", **os.environ}
    variables.pop(TOKEN_VARIABLE, None)
    # The worker must import the very package that this process did.
    variables["PYTHONPATH"] = os.pathsep.join(str(Path(path).absolute()) for path in sys.path)
    return variables


def _stop(
    process: "subprocess.Popen[bytes]", folder: Path, log: IO[bytes], grace_s: float, owner: int
) -> None:
    if os.getpid() != owner:  # A forked copy of this object leaves the worker to its owner.
        return
    try:
        if grace_s:
            process.terminate()
            process.send_signal(signal.SIGCONT)
            with suppress(subprocess.TimeoutExpired):
                process.wait(grace_s)
    finally:
        process.kill()
        process.wait()
        log.close()
        shutil.rmtree(folder, ignore_errors=True)
