"""What the formats share: a folder that appears whole, rows, pictures and parquet."""

import shutil
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import yaml
from tqdm import tqdm

from groundgym._checks import import_extra
from groundgym._executor import Executor
from groundgym._files import as_png
from groundgym._fingerprint import files_digest
from groundgym._output import Output
from groundgym.envs import Problem
from groundgym.training.evaluation.problem_set import ProblemSet

T = TypeVar("T")
_ROW_GROUP = 64
_SIZE_SAMPLE = 32


def require_room(folder: Path, sample_bytes: Sequence[int], count: int, things: str) -> None:
    """Refuse to write `count` things like those of the sample unless the disk has room for them."""
    needed = count * sum(sample_bytes) / max(1, len(sample_bytes))
    if needed > (free := shutil.disk_usage(folder).free):
        raise ValueError(
            f"{count:,} {things} would take about {needed / 1e9:,.2f} GB, and the disk has "
            f"{free / 1e9:,.2f} GB free: ask for fewer, or choose another --out"
        )


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """Give a scratch folder, which becomes `path` only if the block ends well."""
    path = path.resolve()
    staging = path.with_name(f".{path.name}.unfinished")
    scratch = staging / "files"
    try:
        with Output(staging, staging / "export", {}) as output:
            if path.exists() and (not path.is_dir() or any(path.iterdir())):
                raise FileExistsError(
                    f"{path} exists and is not an empty folder: choose another --out"
                )
            shutil.rmtree(scratch, ignore_errors=True)  # What a killed export left.
            output.callback(shutil.rmtree, scratch, ignore_errors=True)
            scratch.mkdir()
            yield scratch
            if path.exists():
                path.rmdir()
            scratch.rename(path)
    finally:
        with suppress(OSError):  # It is not empty while another export holds it.
            staging.rmdir()


def require_room_for(problems: ProblemSet, folder: Path) -> None:
    """Refuse a large export whose pictures alone would not fit on the disk."""
    if len(problems) > 10 * _SIZE_SAMPLE:
        sample = problems.fetch(problems.keys[:: len(problems) // _SIZE_SAMPLE])
        sizes = [sum(len(png["bytes"]) for png in embedded_pictures(p)) for p in sample]
        if problems.is_interactive:  # Each turn's row has every picture so far.
            turns = [len(str(p.solution).splitlines()) for p in sample]
            sizes = [size * n * (n + 1) // 2 for size, n in zip(sizes, turns, strict=True)]
        require_room(folder, sizes, len(problems), "problems")


@contextmanager
def parquet_rows(path: Path, schema: Any) -> Iterator[Callable[[dict[str, Any]], None]]:
    """Give a function that adds a row to a parquet file, with one row group in memory."""
    arrow, parquet = import_extra("pyarrow", "data"), import_extra("pyarrow.parquet", "data")
    path.parent.mkdir(exist_ok=True)
    rows: list[dict[str, Any]] = []

    def add(row: dict[str, Any]) -> None:
        if len(rows) == _ROW_GROUP:
            writer.write_table(arrow.Table.from_pylist(rows, schema))
            rows.clear()
        rows.append(row)

    with parquet.ParquetWriter(path, schema) as writer:
        yield add
        writer.write_table(arrow.Table.from_pylist(rows, schema))


def rows_of(
    problems: ProblemSet, row: Callable[[Problem], T], split: str, executor: Executor
) -> Iterator[T]:
    """Each problem's row for a file of `split`, under a progress bar if they take long."""
    rows = problems.map(partial(_row_in_split, row, split), executor)
    return iter(tqdm(rows, total=len(problems), unit="problem", delay=1))


def _row_in_split(row: Callable[[Problem], T], split: str, problem: Problem) -> T:
    if problem.split not in (None, split):
        raise ValueError(
            f"{problem.id} is a {problem.split} problem, and cannot be filed as {split}: "
            f"pass --split {problem.split}"
        )
    return row(replace(problem, split=split))


def write_card(folder: Path, files: Mapping[str, str], split: str, text: str) -> None:
    """The README that gives `datasets` each config's file. The first has every row."""
    default = next(iter(files))
    # `datasets` keys its cache by the folder's name and this header, not by the files.
    description = f"contents {files_digest([folder / files[default]])}"
    configs = [
        {"config_name": name, "data_files": [{"split": split, "path": path}]}
        | {"description": description}
        | ({"default": True} if name == default else {})
        for name, path in files.items()
    ]
    header = yaml.safe_dump({"configs": configs}, sort_keys=False)
    (folder / "README.md").write_text(f"---\n{header}---\n{text}", encoding="utf-8")


def trainer_prompted(problem: Problem) -> Problem:
    """The problem under a prompt that suits any trainer's rewards and picture size."""
    if problem.convention == "pixel":  # A trainer may resize a picture, and never says so.
        size = "The image is {} pixels wide and {} pixels high."
        stated = size.format(*problem.truth()["image_size"])
        problem = replace(problem, prompt=f"{stated} {problem.prompt}")
    # The format's weight is chosen only when training starts, so every prompt asks for it.
    return problem.asked(in_block=True)


def embedded_pictures(problem: Problem) -> list[dict[str, Any]]:
    """The problem's pictures as PNG bytes."""
    return [{"bytes": as_png(image)} for image in problem.images]
