"""Opening the folders, parquet files and Hub sets that hold Scene Bench's rows."""

import bisect
import itertools
import os
import re
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from groundgym._checks import as_int, brief, check_choice, import_extra
from groundgym._files import DatasetFolder, read_object, read_records
from groundgym.envs.frozen.sources import local_path, parquet_file

QUESTIONS_FILE = "questions.jsonl"
ABOUT_FILE = "dataset.json"  # Only in the datasets that groundgym writes.
FORMAT_VERSION = 2

Records = list[tuple[str, dict[str, Any]]]  # Each after its place, for error messages.


class Stored(NamedTuple):
    """A set's records, and the split that its files are named for, if any."""

    records: Records
    pictures: Callable[[int], Sequence[Path | bytes]]  # Of a record, by its number.
    split: str | None = None


def open_stored(data: str | os.PathLike[str], config: str) -> Stored:
    """`config` chooses the part of a Hub set, or of a folder in its layout."""
    if (path := local_path(data)) is None:
        return _open_hub_set(str(data), config)
    for questions in (path / QUESTIONS_FILE, path / "questions.json"):
        if questions.is_file():
            return _open_questions(questions)
    if path.is_file():
        return _open_parquet([path]) if path.suffix.lower() == ".parquet" else _open_questions(path)
    return _open_parquet(_parquet_files(path, config))


def _check_version(path: Path) -> None:
    try:
        about = read_object(path)
    except (OSError, ValueError):  # The name is a common one, so the file may be anyone's.
        return
    version = as_int(about.get("format_version"))
    if "groundgym" in about and version not in range(1, FORMAT_VERSION + 1):
        raise ValueError(
            f"{path}: groundgym {about['groundgym']} wrote format version "
            f"{brief(version)}, and this release reads 1 to {FORMAT_VERSION}"
        )


def _open_questions(path: Path) -> Stored:
    _check_version(path.with_name(ABOUT_FILE))
    records, folder, files = read_records(path), DatasetFolder(path.parent), []
    found: dict[str, Path] = {}  # Many questions share each picture.
    for place, record in records:
        names = record.get("images")
        names = record["images"] = [names] if isinstance(names, str) else names
        if not (isinstance(names, list) and names and all(isinstance(n, str) for n in names)):
            raise ValueError(f"{place}: expected a list of paths under 'images'")
        for name in names:
            if name not in found:
                try:
                    found[name] = folder.path(name)
                except ValueError as error:
                    raise ValueError(f"{place}: {error}") from None
                if not found[name].is_file():
                    raise ValueError(f"{place}: the picture {name!r} is missing")
        files.append([found[name] for name in names])
    return Stored(records, files.__getitem__)


def _parquet_files(folder: Path, config: str) -> list[Path]:
    """Not left to `datasets`, whose cache takes folders of one name for the same folder."""
    parts: dict[str, list[Path]] = {}
    for path in sorted(folder.glob("*/[!.]*.parquet")):
        name = path.parent.name
        parts.setdefault("default" if name == "data" else name, []).append(path)
    if not parts:
        raise ValueError(f"{folder} holds neither {QUESTIONS_FILE} nor folders of parquet files")
    files = parts[check_choice("config", config, parts)]
    split = _split_to_read(folder, set(map(_split_of, files)))
    return [path for path in files if _split_of(path) == split]


def _split_of(path: Path) -> str:
    return re.split(r"[-_.]", path.name)[0]


def _split_to_read(source: object, splits: Collection[str]) -> str:
    if "test" not in splits and len(splits) > 1:
        raise ValueError(f"{source} has no test split: name one of its parquet files")
    return "test" if "test" in splits else next(iter(splits))


def _open_parquet(paths: list[Path]) -> Stored:
    records, groups = [], []
    for path in paths:
        with parquet_file(path) as file:
            records += _records(path, file.read(_text_columns(path, file.schema_arrow.names)))
            groups += [
                _RowGroup(path.absolute(), number, file.metadata.row_group(number).num_rows)
                for number in range(file.num_row_groups)
            ]
    return Stored(records, _ParquetPictures(groups), _split_of(paths[0]))


def _open_hub_set(name: str, config: str) -> Stored:
    splits = import_extra("datasets", "data").load_dataset(name, config)
    split = _split_to_read(name, splits)
    table = splits[split].data
    records = _records(name, table.select(_text_columns(name, table.column_names)))
    return Stored(records, partial(_table_pictures, table), split)


def _table_pictures(table: Any, number: int) -> list[bytes]:
    return _embedded(table.column("images")[number])


class _RowGroup(NamedTuple):
    path: Path
    number: int
    rows: int


class _ParquetPictures:
    """Embedded pictures, with one row group in memory at a time."""

    def __init__(self, groups: list[_RowGroup]) -> None:
        self._groups = groups
        self._starts = [0, *itertools.accumulate(group.rows for group in groups)]
        self._held: tuple[int, Any] = -1, None

    def __call__(self, number: int) -> list[bytes]:
        wanted = bisect.bisect_right(self._starts, number) - 1
        held, column = self._held  # Read once, as another thread may replace it.
        if held != wanted:
            group = self._groups[wanted]
            with parquet_file(group.path) as file:
                column = file.read_row_group(group.number, ["images"])[0]
            self._held = wanted, column
        return _embedded(column[number - self._starts[wanted]])


def _text_columns(source: object, names: list[str]) -> list[str]:
    if "images" not in names:
        raise ValueError(f"{source} has no 'images' column, only {', '.join(names)}")
    return [name for name in names if name != "images"]


def _records(source: object, table: Any) -> Records:
    return [(f"{source}, row {n}", record) for n, record in enumerate(table.to_pylist(), 1)]


def _embedded(cell: Any) -> list[bytes]:
    items = cell.as_py() or []
    pictures: list[Any] = [item.get("bytes") if isinstance(item, dict) else item for item in items]
    if not all(isinstance(picture, bytes) for picture in pictures):
        raise ValueError("the 'images' column must hold lists of embedded pictures, not paths")
    return pictures
