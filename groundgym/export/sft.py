"""Problems with their worked solutions, as chat data for TRL's SFTTrainer."""

from pathlib import Path
from typing import Any

from groundgym._checks import import_extra
from groundgym._executor import Executor
from groundgym.envs import Problem
from groundgym.export.files import (
    embedded_pictures,
    parquet_rows,
    rows_of,
    trainer_prompted,
    write_card,
)
from groundgym.training.evaluation.problem_set import ProblemSet

_CARD = """
# Spatial questions with worked solutions

Exported by groundgym for TRL's `SFTTrainer`, whose loss then covers the `completion` alone.
Set its `max_length=None`, or it may cut a video's reply off.
"""


def write_sft(problems: ProblemSet, folder: Path, split: str, executor: Executor) -> None:
    """`<split>.parquet`, with the pictures embedded, and a card for `load_dataset`."""
    datasets = import_extra("datasets", "data")
    text = datasets.Value("string")
    features = {
        **{name: [{"role": text, "content": text}] for name in ("prompt", "completion")},
        "images": datasets.Sequence(datasets.Image()),
        **dict.fromkeys(("id", "task", "split", "look"), text),
        "revision": datasets.Value("int64"),
    }
    file = f"{split}.parquet"
    with parquet_rows(folder / file, datasets.Features(features).arrow_schema) as add:
        for row in rows_of(problems, _row, split, executor):
            add(row)
    write_card(folder, {"default": file}, split, _CARD)


def _row(problem: Problem) -> dict[str, Any]:
    problem = trainer_prompted(problem)
    if (solution := problem.solution) is None:
        raise ValueError(
            f"{problem.id} is a stored problem, which has no worked solution: "
            "the sft format takes an environment id"
        )
    return {
        "prompt": [{"role": "user", "content": problem.prompt}],
        "completion": [{"role": "assistant", "content": solution}],
        "images": embedded_pictures(problem),
        "id": problem.id,
        "task": problem.task,
        "split": problem.split,
        "look": problem.look,
        "revision": problem.revision,
    }
