"""A Python process for a model's code, in Bubblewrap's namespaces and under a seccomp filter.

The namespaces hold no network, no process and no files but Python's and the system's programs.
Once its imports are done, the guest also gives up every system call but a few, so it cannot open
even those. Nothing that it sends is trusted.
"""

import json
import logging
import os
import pickle
import queue
import shutil
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

_PACKAGE = Path(__file__).parents[3]
# All that the kinematics import. The tasks' own code would give their answers away.
_SHARED = (
    "_checks.py",
    "robot",
    "scenes/primitives.py",
    "sim_bridge/actions.py",
    "sim_bridge/robot.py",
)
_SYSTEM = "/usr", "/bin", "/lib", "/lib64", "/etc/ld.so.cache", "/nix/store"
_START_S = 60.0
_MAX_MESSAGE_BYTES = 1 << 20  # Three times the longest chunk.


class SandboxError(RuntimeError):
    """The sandbox did not start, and no code has run."""


@dataclass(frozen=True)
class Limits:
    time_s: float = 60.0  # For one call, less the time that the robot takes to move.
    memory_bytes: int = 1 << 30
    characters: int = 8000  # Of one call's output.


class Outcome(NamedTuple):
    output: str
    error: str = ""


class Answer(NamedTuple):
    """What a tool gives the code that called it."""

    value: Any
    is_free: bool = False  # Its time was the simulator's.
    is_last: bool = False  # The code is to stop.


class Sandbox:
    """It starts on first use, keeps its variables, and starts afresh after it has been stopped.

    `given` is sent to the guest as it starts.
    """

    def __init__(self, given: Any, limits: Limits) -> None:
        self._given, self._limits = given, limits
        self._guest: _Guest | None = None

    def run(self, code: str, serve: Callable[[str, str], Answer]) -> Outcome:
        """Run code, whose calls `serve` gets as a name and JSON. Its exceptions pass through."""
        guest = self._guest or _Guest(self._given, self._limits)
        self._guest = None
        printed: list[str] = []
        try:
            error = self._converse(guest, code, serve, printed)
        except _StoppedError as stop:
            error = str(stop) and f"The code was stopped: {stop}. Its variables are lost."
        else:
            guest.signal(signal.SIGSTOP)  # It may only have said that it has finished.
            self._guest = guest
        finally:
            if self._guest is None:
                guest.close()
        output, most = "".join(printed), self._limits.characters
        if len(output) > most:
            output = f"{output[:most]}\n(cut off at {most:,} characters)"
        return Outcome(output, error)

    def close(self) -> None:
        guest, self._guest = self._guest, None
        if guest:
            guest.close()

    def _converse(
        self, guest: "_Guest", code: str, serve: Callable[[str, str], Answer], printed: list[str]
    ) -> str:
        guest.signal(signal.SIGCONT)
        guest.allow(self._limits.time_s)
        guest.send(code)
        room = self._limits.characters + 1
        while True:
            match guest.receive():
                case ["print", str(text)]:
                    if text := text[:room]:
                        printed.append(text)
                        room -= len(text)
                case ["call", str(name), str(arguments)]:
                    started_s = time.monotonic()
                    answer = serve(name, arguments)
                    if answer.is_last:
                        raise _StoppedError
                    guest.deadline_s += answer.is_free * (time.monotonic() - started_s)
                    guest.send(answer.value)
                case ["end", str(error)]:
                    return error[-self._limits.characters :]
                case ["memory"]:
                    megabytes = self._limits.memory_bytes >> 20
                    raise _StoppedError(f"it needed more than {megabytes} MiB of memory")
                case _:
                    raise _StoppedError("it wrote to the sandbox's own channel")


@cache
def why_unavailable() -> str:
    """Why no sandbox starts on this machine, or nothing if one does. It is logged once."""
    try:
        with closing(_Guest(None, Limits())):
            return ""
    except SandboxError as error:
        logging.getLogger(__name__).warning("execute_python is not offered: %s", error)
        return str(error)


class _StoppedError(Exception):
    """The guest is to be killed, for the cause that the model is told."""


class _Guest:
    def __init__(self, given: Any, limits: Limits) -> None:
        command = _command()
        self._channel, theirs = socket.socketpair()
        self._unread = b""
        try:
            with theirs:
                self._process = _spawn(command, theirs)
        except OSError as error:
            self._channel.close()
            raise SandboxError(f"cannot run {command[0]}: {error}") from None
        try:
            self.allow(_START_S)
            self.send((given, limits.memory_bytes, limits.characters))
            self.receive()  # It is confined, and ready.
        except _StoppedError as stop:
            self.signal(signal.SIGKILL)
            said = self._process.communicate()[1].decode(errors="replace").strip()
            self.close()
            cause = said.rpartition("\n")[2] or stop
            raise SandboxError(f"the sandbox does not start here: {cause}") from None

    def allow(self, seconds: float) -> None:
        self._allowed_s, self.deadline_s = seconds, time.monotonic() + seconds

    def send(self, value: Any) -> None:
        self._in_time(self._channel.sendall, pickle.dumps(value))  # Only this way is pickle safe.

    def receive(self) -> Any:
        while b"\n" not in self._unread:
            if len(self._unread) > _MAX_MESSAGE_BYTES:
                raise _StoppedError("it gave a tool more than 1 MiB of arguments")
            if not (more := self._in_time(self._channel.recv, 1 << 16)):
                raise _StoppedError("its process ended")
            self._unread += more
        line, _, self._unread = self._unread.partition(b"\n")
        with suppress(ValueError, RecursionError):
            return json.loads(line)

    def signal(self, number: int) -> None:
        if self._process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self._process.pid, number)

    def close(self) -> None:
        self.signal(signal.SIGKILL)
        with self._process:  # Which waits for it.
            self._channel.close()

    def _in_time(self, action: Callable[[Any], Any], argument: Any) -> Any:
        try:
            if (left_s := self.deadline_s - time.monotonic()) <= 0:
                raise TimeoutError
            self._channel.settimeout(left_s)
            return action(argument)
        except TimeoutError:
            raise _StoppedError(f"it ran for more than {self._allowed_s:g} s") from None
        except ConnectionError:
            raise _StoppedError("its process ended") from None


def _spawn(command: list[str], channel: socket.socket) -> "subprocess.Popen[bytes]":
    """From a thread that outlasts it, since --die-with-parent follows the thread that starts it."""
    started: queue.SimpleQueue[Any] = queue.SimpleQueue()

    def keep() -> None:
        try:
            process = subprocess.Popen(
                command,
                stdin=channel.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.PIPE,
                env={},
                start_new_session=True,  # No terminal, and a group that signals reach.
            )
        except OSError as error:
            started.put(error)
        else:
            started.put(process)
            process.wait()

    threading.Thread(target=keep, daemon=True).start()
    if isinstance(process := started.get(), OSError):
        raise process
    return process


def _command() -> list[str]:
    if sys.platform != "linux":
        raise SandboxError("its sandbox, Bubblewrap, needs Linux")
    if (bwrap := shutil.which("bwrap")) is None:
        raise SandboxError("its sandbox is not installed: run apt install bubblewrap, or the like")
    python = str(Path(sys.executable).resolve())
    return [
        *(bwrap, "--unshare-all", "--unshare-user", "--cap-drop", "ALL", "--die-with-parent"),
        *(word for mount in _mounts(python) for word in ("--ro-bind-try", *map(str, mount))),
        *("--remount-ro", "/", "--chdir", "/"),
        # With no /proc, a program cannot find the libraries that lie beside it.
        *("--setenv", "LD_LIBRARY_PATH", f"{sys.base_prefix}/lib"),
        *(python, "-I", "-S", "-B", "/guest/main.py"),
    ]


def _mounts(python: str) -> Iterator[tuple[Path | str, Path | str]]:
    """Each file or folder that the guest needs, and where it finds it."""
    numpy = Path(np.__file__).parent
    for path in dict.fromkeys([*_SYSTEM, f"{sys.base_prefix}/lib", python]):
        yield path, path
    yield Path(__file__).with_name("guest.py"), "/guest/main.py"
    for name in ("numpy", "numpy.libs"):
        yield numpy.with_name(name), f"/guest/{name}"
    for name in _SHARED:
        yield _PACKAGE / name, f"/guest/groundgym/{name}"
