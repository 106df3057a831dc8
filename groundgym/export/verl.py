"""Problems as parquet for verl, with a reward file."""

from pathlib import Path
from typing import Any

from groundgym._checks import import_extra
from groundgym._executor import Executor
from groundgym.envs import Problem
from groundgym.export.files import embedded_pictures, parquet_rows, rows_of, trainer_prompted
from groundgym.training.evaluation.problem_set import ProblemSet

_REWARD_FILE = '''"""Give this file to verl as reward.custom_reward_function.path."""

from groundgym.training.verl import compute_score

__all__ = ["compute_score"]
'''


def write_verl(problems: ProblemSet, folder: Path, split: str, executor: Executor) -> None:
    """`<split>.parquet`, and `reward.py` with `compute_score`."""
    with parquet_rows(folder / f"{split}.parquet", _schema()) as add:
        for index, row in enumerate(rows_of(problems, _row, split, executor)):
            row["extra_info"]["index"] = index
            add(row)
    (folder / "reward.py").write_text(_REWARD_FILE, encoding="utf-8")


def _row(problem: Problem) -> dict[str, Any]:
    truth, prompt = problem.truth(), trainer_prompted(problem).prompt
    return {
        "data_source": f"groundgym/{problem.task}",
        "prompt": [{"role": "user", "content": "<image>" * len(problem.images) + prompt}],
        "images": embedded_pictures(problem),
        "reward_model": {"style": "rule", "ground_truth": truth.pop("answer")},
        "extra_info": {
            "id": problem.id,
            "split": problem.split,
            "look": problem.look,
            "revision": problem.revision,
            **truth,
        },
    }


def _schema() -> Any:
    arrow = import_extra("pyarrow", "data")
    text, list_of, struct = arrow.string(), arrow.list_, arrow.struct
    extra_info = {
        "index": arrow.int64(),
        "id": text,
        "split": text,
        "look": text,
        "revision": arrow.int64(),
        "question": text,
        "answer_type": text,
        "options": list_of(text),
        "convention": text,
        "image_size": list_of(arrow.int64()),
    }
    return arrow.schema(
        {
            "data_source": text,
            "prompt": list_of(struct({"role": text, "content": text})),
            "images": list_of(struct({"bytes": arrow.binary()})),
            "reward_model": struct({"style": text, "ground_truth": text}),
            "extra_info": struct(extra_info),
        }
    )
