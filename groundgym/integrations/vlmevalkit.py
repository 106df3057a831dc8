"""A VLMEvalKit dataset over an export or an id, scored by groundgym."""

import json
import math
import os
from pathlib import Path
from typing import Any, ClassVar

import pandas as pd
from vlmeval.dataset import DATASET_CLASSES
from vlmeval.dataset.image_base import ImageBaseDataset

from groundgym._files import as_png, written_whole
from groundgym.envs.questions.base import VIDEO_FRAMES
from groundgym.integrations._episodes import uses_tools
from groundgym.rewards import score
from groundgym.training.evaluation import Selection
from groundgym.training.evaluation.results import digest

__all__ = ["register"]
_FAILED = "Failed to obtain answer"  # What VLMEvalKit puts in place of a reply.


def register(selection: Selection, *, name: str = "groundgym") -> None:
    """Let VLMEvalKit's `--data NAME` in this process stand for the selected problems."""
    if uses_tools(selection.env):
        raise ValueError(f"VLMEvalKit asks once, so it cannot play {selection.env}")
    # Its default is a spreadsheet, which cuts long replies and takes "= 3" for a formula.
    os.environ.setdefault("PRED_FORMAT", "tsv")
    _Problems.selections[name] = selection
    if _Problems not in DATASET_CLASSES:
        DATASET_CLASSES.append(_Problems)


class _Problems(ImageBaseDataset):
    TYPE = "VQA"
    DEFAULT_JUDGE = "exact_matching"
    force_use_dataset_prompt = True  # A model's own prompt would ask for another form of answer.
    selections: ClassVar[dict[str, Selection]] = {}

    @classmethod
    def supported_datasets(cls) -> list[str]:
        return list(cls.selections)

    def load_data(self, dataset: str) -> pd.DataFrame:
        folder = Path(self.img_root)
        rows: list[dict[str, Any]] = []
        folder.mkdir(parents=True, exist_ok=True)
        for problem in self.selections[dataset].problems("test", VIDEO_FRAMES):
            # Named by content, so that VLMEvalKit never reuses another problem's picture or reply.
            index = f"{len(rows)}-{digest(problem)}"
            paths = [folder / f"{index}-{n}.png" for n in range(len(problem.images))]
            for path, image in zip(paths, problem.images, strict=True):
                with written_whole(path) as scratch:  # Another rank may be reading it.
                    scratch.write_bytes(as_png(image))
            rows.append(
                {
                    "index": index,
                    "id": problem.id,
                    "category": problem.task,
                    "revision": problem.revision,
                    "question": problem.prompt,
                    "image_path": list(map(str, paths)),
                    "truth": json.dumps(problem.truth()),
                }
            )
        return pd.DataFrame(rows)

    def evaluate(self, eval_file: str, **judge_kwargs: Any) -> pd.DataFrame:
        """Accuracy in percent for each type, and their mean. A failed request leaves NaN."""
        rows = _read_as_text(Path(eval_file))
        rows["accuracy"] = [
            math.nan if _FAILED in reply else score(reply, **json.loads(truth)).accuracy
            for reply, truth in zip(rows["prediction"], rows["truth"], strict=True)
        ]
        types = rows.groupby("category")["accuracy"].agg(lambda each: each.mean(skipna=False))
        table = pd.DataFrame([{"Overall": types.mean(skipna=False), **types}]) * 100
        stem = Path(eval_file).with_suffix("")
        rows[["id", "category", "revision", "accuracy"]].to_csv(f"{stem}_score.csv", index=False)
        table.to_csv(f"{stem}_acc.csv", index=False)
        return table


def _read_as_text(path: Path) -> pd.DataFrame:
    """VLMEvalKit's own `load` turns the reply "None" into a missing value."""
    if path.suffix == ".json":
        return pd.read_json(path, dtype=False)
    read = pd.read_excel if path.suffix == ".xlsx" else pd.read_table
    return read(path, dtype=str, keep_default_na=False)
