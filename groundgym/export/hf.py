"""Problems as a Hugging Face dataset."""

from collections import Counter
from pathlib import Path
from typing import Any

from groundgym._checks import import_extra
from groundgym._executor import Executor
from groundgym.envs import Problem
from groundgym.export.files import embedded_pictures, parquet_rows, rows_of, write_card
from groundgym.training.evaluation.problem_set import ProblemSet

MINI_PER_TYPE = 25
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
        **dict.fromkeys(("prompt", "convention", "split", "look"), text),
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
    write_card(folder, files, split, _CARD.format(count=MINI_PER_TYPE))


def _hf_row(problem: Problem) -> dict[str, Any]:
    return {
        "id": problem.id,
        "scene_id": problem.scene_id,
        "question_type": problem.task,
        "modality": problem.modality,
        "images": embedded_pictures(problem),
        "prompt": problem.prompt,
        "split": problem.split,
        "look": problem.look,
        "revision": problem.revision,
        **problem.truth(),
    }
