"""Tasks from other packages, which name them in entry points.

Only the names are read at first. A plugin's code is imported when its task is first used, so it
may import groundgym, and can neither slow nor break `import groundgym`.
"""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any, TypeVar

from groundgym._checks import brief
from groundgym._terminal import inert

T = TypeVar("T")
_NAME = re.compile(r"[a-z][a-z0-9]*(_[a-z0-9]+)*")  # It goes into ids and file names.
_entry_points = cache(entry_points)  # Each call reads every installed package.


class Registry(Mapping[str, T]):
    """Our `own` tasks by name, then the plugins of an entry-point group.

    `accept` turns a name and what its entry point loads into a task, or raises. Looking up a
    plugin that is broken, or that shares its name with another, raises a ValueError.
    """

    def __init__(
        self,
        group: str,
        accept: Callable[[str, Any], T],
        *,
        own: Mapping[str, T],
        reserved: Iterable[str],
    ) -> None:
        self._accept, self._own, self._loaded = accept, own, dict(own)
        self._points: dict[str, EntryPoint] = {}
        self._faults: dict[str, str] = {}
        ours = {_folded(name): name for name in (*own, *reserved)}
        points = sorted(_entry_points().select(group=group), key=_title)
        for point in points:
            key, title = _folded(point.name), _title(point)
            if not _NAME.fullmatch(point.name):
                _report(f"{title} is left out: its name must be in lower_snake_case")
            elif key in ours:
                _report(f"{title} is left out: it clashes with groundgym's own {ours[key]}")
            else:
                self._points[point.name] = point
                if len(rivals := [_title(p) for p in points if _folded(p.name) == key]) > 1:
                    self._faults[point.name] = f"{' and '.join(rivals)} clash: uninstall one"

    def __getitem__(self, name: str) -> T:
        if name in self._faults:
            raise ValueError(self._faults[name])
        if name not in self._loaded:
            point = self._points[name]
            try:
                self._loaded[name] = self._accept(name, point.load())
            except (Exception, SystemExit) as error:
                self._faults[name] = f"{_title(point)} is broken: {type(error).__name__}: {error}"
                raise ValueError(self._faults[name]) from error
        return self._loaded[name]

    def __contains__(self, name: object) -> bool:
        return name in self._own or name in self._points

    def __iter__(self) -> Iterator[str]:
        return iter([*self._own, *self._points])

    def __len__(self) -> int:
        return len(self._own) + len(self._points)

    def working(self) -> dict[str, T]:
        """Every task that loads. Each one that does not is reported once."""
        tasks = {}
        for name in self:
            try:
                tasks[name] = self[name]
            except ValueError as error:
                _report(str(error))
        return tasks


def _folded(name: str) -> str:
    """What a name has in common with any other that could get its id."""
    return name.replace("_", "")


def _title(point: EntryPoint) -> str:
    return f"the plugin {brief(point.name)} of the package {point.dist and point.dist.name}"


@cache
def _report(fault: str) -> None:
    # Not a warning, which `-W error` would turn into the failure of our own tasks.
    logging.getLogger("groundgym").error("groundgym: %s", inert(" ".join(fault.split())))
