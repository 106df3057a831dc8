"""Problems with their worked solutions, as chat data for TRL's SFTTrainer."""

from itertools import chain
from pathlib import Path
from typing import Any

from groundgym._checks import import_extra
from groundgym._executor import Executor
from groundgym._files import as_png
from groundgym.envs import Problem
from groundgym.envs.interactive import ExploreProblem
from groundgym.envs.interactive.transcript import messages_of, turns_of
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
    # TRL puts every picture in the first turn, unless the turns say where each belongs.
    content = [{"type": text, "text": text}] if problems.is_interactive else text
    features = {
        **{name: [{"role": text, "content": content}] for name in ("prompt", "completion")},
        "images": datasets.Sequence(datasets.Image()),
        **dict.fromkeys(("id", "task", "split", "look"), text),
        "revision": datasets.Value("int64"),
    }
    file = f"{split}.parquet"
    with parquet_rows(folder / file, datasets.Features(features).arrow_schema) as add:
        for row in chain.from_iterable(rows_of(problems, _rows, split, executor)):
            add(row)
    write_card(folder, {"default": file}, split, _CARD)


def _rows(problem: Problem) -> list[dict[str, Any]]:
    about = {name: getattr(problem, name) for name in ("id", "task", "split", "look", "revision")}
    rows = _turn_rows(problem) if isinstance(problem, ExploreProblem) else [_row(problem)]
    return [row | about for row in rows]


def _turn_rows(problem: ExploreProblem) -> list[dict[str, Any]]:
    """A row for each action of `solve()`, so that the loss covers nothing but actions."""
    actions = problem.solution.splitlines()
    turns = turns_of(problem, actions)
    pictures = [{"bytes": as_png(turn.image)} for turn in turns]
    said = [
        {
            **message,
            "content": [{"type": p["type"], "text": p.get("text")} for p in message["content"]],
        }
        for message in messages_of(turns, actions)
    ]
    return [
        {"prompt": said[: 2 * n + 1], "completion": [said[2 * n + 1]], "images": pictures[: n + 1]}
        for n in range(len(turns))
    ]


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
    }
