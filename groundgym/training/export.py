"""Problems as a Hugging Face dataset, and what the other formats share with it."""

import io
import shutil
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import yaml
from PIL import Image
from tqdm import tqdm

from groundgym._checks import import_extra
from groundgym._executor import Executor
from groundgym._fingerprint import files_digest
from groundgym._output import Output
from groundgym.envs import Problem
from groundgym.envs.dataset_writer import require_room
from groundgym.training.problem_set import ProblemSet

T = TypeVar("T")
MINI_PER_TYPE = 25
_ROW_GROUP = 64
_SIZE_SAMPLE = 32
_CARD = """
# Spatial questions

Exported by groundgym with Scene Bench's columns, the whole `prompt`, and all that scoring needs.
`mini` holds the first {count} questions of each type.
"""


def write_hf(problems: ProblemSet, folder: Path, split: str, executor: Executor) -> None:
    """The configs `full` and `mini`, with the pictures embedded."""
    datasets = import_extra("datasets", "data")
    text = datasets.Value("string")
    features = {
        **dict.fromkeys(("id", "scene_id", "question_type", "modality", "question"), text),
        "options": datasets.Sequence(text),
        "answer": text,
        "answer_type": text,
        "images": datasets.Sequence(datasets.Image()),
        **dict.fromkeys(("prompt", "convention", "split"), text),
        "image_size": datasets.Sequence(datasets.Value("int64")),
        "revision": datasets.Value("int64"),
    }
    schema = datasets.Features(features).arrow_schema
    files = {name: f"{name}/{split}.parquet" for name in ("full", "mini")}
    counts: Counter[str] = Counter()
    with (
        parquet_rows(folder / files["full"], schema) as add_to_full,
        parquet_rows(folder / files["mini"], schema) as add_to_mini,
    ):
        for row in rows_of(problems, _hf_row, split, executor):
            add_to_full(row)
            counts[row["question_type"]] += 1
            if counts[row["question_type"]] <= MINI_PER_TYPE:
                add_to_mini(row)
    # `datasets` keys its cache by the folder's name and this header, not by the files.
    description = f"contents {files_digest([folder / files['full']])}"
    configs = [
        {"config_name": name, "data_files": [{"split": split, "path": path}]}
        | {"description": description}
        | ({"default": True} if name == "full" else {})
        for name, path in files.items()
    ]
    header = yaml.safe_dump({"configs": configs}, sort_keys=False)
    card = f"---\n{header}---\n{_CARD.format(count=MINI_PER_TYPE)}"
    (folder / "README.md").write_text(card, encoding="utf-8")


@contextmanager
def whole_folder(path: Path) -> Iterator[Path]:
    """Give a scratch folder, which becomes `path` only if the block ends well."""
    path = path.resolve()
    staging = path.with_name(f".{path.name}.unfinished")
    scratch = staging / "files"
    try:
        with Output(staging, staging / "export", {}):
            if path.exists() and (not path.is_dir() or any(path.iterdir())):
                raise FileExistsError(
                    f"{path} exists and is not an empty folder: choose another --out"
                )
            try:
                shutil.rmtree(scratch, ignore_errors=True)  # What a killed export left.
                scratch.mkdir()
                yield scratch
                if path.exists():
                    path.rmdir()
                scratch.rename(path)
            finally:
                shutil.rmtree(scratch, ignore_errors=True)
    finally:
        with suppress(OSError):  # It is not empty while another export holds it.
            staging.rmdir()


def require_room_for(problems: ProblemSet, folder: Path) -> None:
    """Refuse a large export whose pictures alone would not fit on the disk."""
    if len(problems) > 10 * _SIZE_SAMPLE:
        sample = problems.fetch(problems.keys[:: len(problems) // _SIZE_SAMPLE])
        sizes = [sum(len(png["bytes"]) for png in embedded_pictures(p)) for p in sample]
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
            f"{problem.id} is a {problem.split} problem, and cannot be filed as {split}"
        )
    return row(replace(problem, split=split))


def embedded_pictures(problem: Problem) -> list[dict[str, Any]]:
    """The problem's pictures as PNG bytes."""
    pictures = []
    for image in problem.images:
        png = io.BytesIO()
        Image.fromarray(image).save(png, "PNG", compress_level=3)
        pictures.append({"bytes": png.getvalue()})
    return pictures


def _hf_row(problem: Problem) -> dict[str, Any]:
    return {
        "id": problem.id,
        "scene_id": problem.scene_id,
        "question_type": problem.task,
        "modality": problem.modality,
        "images": embedded_pictures(problem),
        "prompt": problem.prompt,
        "split": problem.split,
        "revision": problem.revision,
        **problem.truth(),
    }
