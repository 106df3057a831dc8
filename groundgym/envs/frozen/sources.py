"""Where a frozen set may lie: in files, in parquet files or on the Hub."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from groundgym._checks import brief, import_extra

_HUB_ID = re.compile(r"\w[\w.-]*/\w[\w.-]*")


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


@contextmanager
def parquet_file(path: Path) -> Iterator[Any]:
    """An open parquet file, whose damage is a ValueError that names it."""
    parquet, arrow = import_extra("pyarrow.parquet", "data"), import_extra("pyarrow", "data")
    try:
        with parquet.ParquetFile(path) as file:
            yield file
    except arrow.ArrowException as error:
        raise ValueError(f"{path}: not a readable parquet file: {error}") from None
