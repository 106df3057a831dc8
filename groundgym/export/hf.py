"""Problems as a Hugging Face dataset."""

from collections import Counter
from pathlib import Path
from typing import Any

import yaml

from groundgym._checks import import_extra
from groundgym._executor import Executor
from groundgym._fingerprint import files_digest
from groundgym.envs import Problem
from groundgym.export.files import embedded_pictures, parquet_rows, rows_of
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
