"""An output that one run at a time writes, and that only the same run may go on with."""

import json
import os
import signal
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout

from groundgym._checks import brief
from groundgym._files import read_object, write_json

_OTHER_REVISION = (
    "a task has changed since, and revisions are not mixed. Finish it with the groundgym that "
    "began it, or choose another --out"
)


class Terminated(KeyboardInterrupt):
    """SIGTERM, which unwinds as Ctrl-C does, so that what has arrived is kept."""


@contextmanager
def unwinding_on_sigterm() -> Iterator[None]:
    """Raise `Terminated` on SIGTERM, unless the program has a handler of its own."""
    if (
        threading.current_thread() is not threading.main_thread()
        or signal.getsignal(signal.SIGTERM) is not signal.SIG_DFL
    ):
        yield
        return

    def stop(*_: object) -> None:
        raise Terminated

    signal.signal(signal.SIGTERM, stop)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)


class Output(ExitStack):
    """A run's hold on `path`, for the length of a `with` block.

    `settings` has a `format_version` and everything that decides a result. `record` is the JSON
    file that keeps them: inside `path` if that is a folder, and otherwise beside it.
    """

    def __init__(self, path: Path, record: Path, settings: Mapping[str, Any]) -> None:
        super().__init__()
        self.path, self.record = path, record
        self.settings: dict[str, Any] = json.loads(json.dumps(settings, default=str))
        self._lock_path = record.with_name(f".{record.name}.lock")
        self._is_recorded = False

    def __enter__(self) -> Self:
        with ExitStack() as held:
            held.enter_context(unwinding_on_sigterm())
            held.enter_context(_folder_kept_if_used(self.record.parent))
            try:
                held.enter_context(FileLock(self._lock_path, blocking=False))
            except Timeout:
                raise RuntimeError(f"another run is writing to {self.path}") from None
            held.callback(self._remove_lock_file)
            self._remove_scratch_files()
            self._take_over()
            self.enter_context(held.pop_all())
        return self

    @property
    def is_empty(self) -> bool:
        """Whether the folder holds nothing of anyone's."""
        return all(file == self._lock_path for file in self.path.iterdir())

    def require_same_run(
        self,
        earlier: Mapping[str, Any] | None = None,
        *,
        implied: Mapping[str, Any] | None = None,
        advice: str = "repeat its options, or choose another --out",
    ) -> None:
        """Refuse, naming each change, unless the `earlier` settings are this run's.

        They are by default the record's. A setting that an older format did not keep has its
        `implied` value, and with none it cannot be checked.
        """
        if earlier is None:
            if not self.record.exists():
                raise ValueError(f"{self.path} has no {self.record.name} to say whose it is")
            earlier = read_object(self.record)
        version, ours = earlier.get("format_version"), self.settings["format_version"]
        if version not in range(1, ours + 1):
            raise ValueError(
                f"{self.path} has format version {brief(version)}, and this groundgym reads "
                f"1 to {ours}"
            )
        if version != ours:
            earlier = {**self.settings, **(implied or {}), **earlier, "format_version": ours}
        if changes := list(_changes(earlier, self.settings)):
            if any(change.startswith("revision") for change in changes):  # No option restores it.
                advice = _OTHER_REVISION
            raise ValueError(f"{self.path} holds a run with {'; '.join(changes)}: {advice}")

    def record_settings(self) -> None:
        """Call before each result is written. Settings that gave none may still be corrected."""
        if not self._is_recorded:
            write_json(self.record, self.settings)
            self._is_recorded = True

    def _take_over(self) -> None:
        """Once the lock is held, read or refuse what an earlier run left."""

    def _remove_lock_file(self) -> None:
        # While it is held: a run that opened it meanwhile sees that it is gone, and makes another.
        with suppress(OSError):
            self._lock_path.unlink()

    def _remove_scratch_files(self) -> None:
        """Those of `written_whole` that a killed run left."""
        if self.record.parent == self.path:
            left = [*self.path.glob(".*.partial"), *self.path.glob("*/.*.partial")]
        else:
            own = f".{self.path.name}.", f".{self.record.name}."
            left = [f for f in self.path.parent.glob(".*.partial") if f.name.startswith(own)]
        for file in left:
            file.unlink()


def _changes(earlier: Mapping[str, Any], now: Mapping[str, Any], prefix: str = "") -> Iterator[str]:
    for key in dict.fromkeys([*now, *(earlier if prefix else ())]):
        old, new = earlier.get(key), now.get(key)
        if isinstance(old, dict) and isinstance(new, dict):
            yield from _changes(old, new, f"{prefix}{key}.")
        elif old != new:
            yield f"{prefix}{key} {brief(old)}, not {brief(new)}"


@contextmanager
def _folder_kept_if_used(folder: Path) -> Iterator[None]:
    made = [each for each in (folder, *folder.parents) if not each.exists()]
    folder.mkdir(parents=True, exist_ok=True)
    try:
        yield
    finally:
        with suppress(OSError):
            for each in made:
                each.rmdir()


def append_lines(path: Path, entries: Iterable[Any]) -> None:
    """Add to a JSON Lines log. A write that fails leaves the log as it was."""
    data = "".join(f"{json.dumps(entry)}\n" for entry in entries).encode()
    size = path.stat().st_size if path.exists() else 0
    try:
        with path.open("ab") as file:
            file.write(data)
    except OSError:
        with suppress(OSError):
            os.truncate(path, size)
        raise


def drop_torn_line(path: Path) -> None:
    """Cut off the half line that a kill may have left at the end of a log."""
    whole, last = 0, b""
    with path.open("rb") as file:
        for line in file:
            whole, last = whole + len(last), line
    if last.startswith((b"{", b"[")) and not last.endswith(b"\n"):
        try:
            json.loads(last)
        except ValueError:
            os.truncate(path, whole)
        else:
            with path.open("ab") as file:
                file.write(b"\n")
