"""Opening the folders, parquet files and Hub sets that hold Scene Bench's rows."""

import os
import re
from collections.abc import Callable, Collection, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from groundgym._checks import as_int, blaming, brief, check_choice, import_extra
from groundgym._files import DatasetFolder, read_object, read_records
from groundgym.envs.frozen.sources import ParquetRow, local_path, parquet_rows, text_columns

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
                with blaming(place):
                    found[name] = folder.path(name)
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
    rows = [row for path in paths for row in parquet_rows(path, "images")]
    pictures = partial(_parquet_pictures, [where for _, _, where in rows])
    return Stored([(place, record) for place, record, _ in rows], pictures, _split_of(paths[0]))


def _parquet_pictures(rows: Sequence[ParquetRow], number: int) -> list[bytes]:
    return _embedded(rows[number].read("images"))


def _open_hub_set(name: str, config: str) -> Stored:
    splits = import_extra("datasets", "data").load_dataset(name, config)
    split = _split_to_read(name, splits)
    table = splits[split].data
    rows = table.select(text_columns(name, table.column_names, "images")).to_pylist()
    records = [(f"{name}, row {n}", record) for n, record in enumerate(rows, 1)]
    return Stored(records, partial(_table_pictures, table), split)


def _table_pictures(table: Any, number: int) -> list[bytes]:
    return _embedded(table.column("images")[number].as_py())


def _embedded(cell: Any) -> list[bytes]:
    pictures: list[Any] = [one.get("bytes") if isinstance(one, dict) else one for one in cell or ()]
    if not all(isinstance(picture, bytes) for picture in pictures):
        raise ValueError("the 'images' column must hold lists of embedded pictures, not paths")
    return pictures
