"""Where a frozen set may lie: in files, in parquet files or on the Hub."""

import itertools
import os
import re
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple, overload

from groundgym._checks import brief, import_extra
from groundgym.envs.problems.problem import Problem

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


class FrozenSet(Sequence[Problem]):
    """Stored problems, whose pictures are decoded on indexing."""

    ids: list[str]

    def __len__(self) -> int:
        return len(self.ids)

    @overload
    def __getitem__(self, index: int) -> Problem: ...

    @overload
    def __getitem__(self, index: slice) -> list[Problem]: ...

    def __getitem__(self, index: int | slice) -> Problem | list[Problem]:
        if isinstance(index, slice):
            return [self[n] for n in range(len(self))[index]]
        return self._problem(index)

    @abstractmethod
    def _problem(self, index: int) -> Problem: ...


def local_path(data: str | os.PathLike[str]) -> Path | None:
    """The file or folder that `data` names, or None for a Hub id."""
    if not isinstance(data, str | os.PathLike):
        raise ValueError(f"data must be a path or a Hub id, not {brief(data)}")
    if (path := Path(data).expanduser()).exists():
        return path
    meant_as_path = path.suffix in (".parquet", ".json", ".jsonl") or path.parent.is_dir()
    if meant_as_path or not (isinstance(data, str) and _HUB_ID.fullmatch(data)):
        raise FileNotFoundError(f"{path}: no such file or folder")
    return None


def require_one_revision(rows: Iterable[tuple[str, str, int]]) -> None:
    """Refuse a set, given as each row's place, task and revision, that mixes those of a task."""
    first: dict[str, int] = {}
    for place, task, revision in rows:
        if first.setdefault(task, revision) != revision:
            raise ValueError(
                f"{place}: revision {revision} of {brief(task)} follows revision {first[task]}, "
                "and problems of different revisions are not mixed"
            )


class ParquetRow(NamedTuple):
    """Where a row lies in a parquet file, whose pictures stay there until they are wanted."""

    path: Path
    group: int
    row: int

    def read(self, column: str) -> Any:
        return _column(self.path, self.path.stat().st_mtime_ns, self.group, column)[
            self.row
        ].as_py()


def parquet_rows(path: Path, *needed: str) -> Iterator[tuple[str, dict[str, Any], ParquetRow]]:
    """Each row's place for errors, and its values but for the last `needed`, the pictures."""
    numbers = itertools.count(1)
    with _parquet_file(path) as file:
        columns = text_columns(path, file.schema_arrow.names, *needed)
        for group in range(file.num_row_groups):
            for row, record in enumerate(file.read_row_group(group, columns).to_pylist()):
                yield (
                    f"{path}, row {next(numbers)}",
                    record,
                    ParquetRow(path.absolute(), group, row),
                )


def text_columns(source: object, names: Sequence[str], *needed: str) -> list[str]:
    """A table's columns but for the last of those that it needs, which holds the pictures."""
    if missing := [name for name in needed if name not in names]:
        raise ValueError(f"{source} has no {missing[0]!r} column, only {', '.join(names)}")
    return [name for name in names if name != needed[-1]]


@lru_cache(maxsize=3)  # A photograph, its depth and its mask.
def _column(path: Path, modified_ns: int, group: int, name: str) -> Any:
    """One row group of one column. `modified_ns` keeps a rewritten file out of the cache."""
    with _parquet_file(path) as file:
        return file.read_row_group(group, [name])[0]


@contextmanager
def _parquet_file(path: Path) -> Iterator[Any]:
    """An open parquet file, whose damage is a ValueError that names it."""
    parquet, arrow = import_extra("pyarrow.parquet", "data"), import_extra("pyarrow", "data")
    try:
        with parquet.ParquetFile(path) as file:
            yield file
    except arrow.ArrowException as error:
        raise ValueError(f"{path}: not a readable parquet file: {error}") from None
