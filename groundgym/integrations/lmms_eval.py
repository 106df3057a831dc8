"""An lmms-eval task over a `--format hf` export, scored by groundgym."""

import logging
import math
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

import yaml

from groundgym._checks import brief
from groundgym.envs.frozen.sources import parquet_rows
from groundgym.rewards import score

__all__ = ["write_task"]
_TRUTH = ("answer", "answer_type", "options", "convention", "image_size", "question")
_FAILED = "[LMMS_EVAL_"  # How lmms-eval starts the reply of a request that failed.
_log = logging.getLogger(__name__)


def write_task(export: str | Path, *, name: str = "groundgym") -> Path:
    """Add `<name>.yaml` to an export, and return the folder to give as `--include_path`.

    The task reports each type's accuracy and `overall`, their mean. Write it again after moving
    the folder.
    """
    if not re.fullmatch(r"\w[\w-]*", name):
        raise ValueError(f"name must be letters, digits, _ and -, not {brief(name)}")
    folder = Path(export).resolve()
    files = list(folder.glob("full/*.parquet"))
    if len(files) != 1:
        raise FileNotFoundError(f"{export} is not a folder from groundgym export --format hf")
    rows = parquet_rows(files[0], "question_type", "prompt", *_TRUTH, "images")
    types = dict.fromkeys(row["question_type"] for _, row, _ in rows)
    config = {
        "task": name,
        # By its folder: `datasets` reports every use of its "parquet" builder to a server.
        "dataset_path": str(folder),
        "dataset_name": "full",
        "test_split": files[0].stem,
        "output_type": "generate_until",
        "doc_to_visual": _Function("pictures"),
        "doc_to_text": _Function("prompt"),
        "doc_to_target": "answer",
        "process_results": _Function("judge"),
        # With no `until`, a reply would be cut at its first blank line.
        "generation_kwargs": {"max_new_tokens": 1024, "temperature": 0, "until": []},
        "reasoning_tags": "none",  # groundgym's reader sets reasoning aside by itself.
        "metric_list": [
            {"metric": each, "aggregation": _Function("mean_over_types"), "higher_is_better": True}
            for each in ("overall", *types)
        ],
    }
    (folder / f"{name}.yaml").write_text(yaml.dump(config, Dumper=_Dumper), encoding="utf-8")
    return folder


def pictures(row: Mapping[str, Any]) -> list[Any]:
    return [image.convert("RGB") for image in row["images"]]


def prompt(row: Mapping[str, Any], lmms_eval_specific_kwargs: object = None) -> str:
    return row["prompt"]


def judge(row: Mapping[str, Any], replies: Sequence[str]) -> dict[str, Any]:
    """A failed request scores NaN, which leaves its type and `overall` without a score."""
    if replies[0].startswith(_FAILED):
        _log.error("the request for %s failed: %s", brief(row["id"]), brief(replies[0]))
        accuracy = math.nan
    else:
        accuracy = score(replies[0], **{key: row[key] for key in _TRUTH}).accuracy
    result = {"type": row["question_type"], "accuracy": accuracy}
    return {"overall": result, row["question_type"]: result}


def mean_over_types(results: Iterable[Mapping[str, Any]]) -> float:
    by_type = defaultdict(list)
    for result in results:
        by_type[result["type"]].append(result["accuracy"])
    return fmean(map(fmean, by_type.values()))


class _Function(str):
    """A function of this module, as lmms-eval's YAML names it."""


class _Dumper(yaml.SafeDumper):
    pass


_Dumper.add_representer(
    _Function, lambda dumper, name: dumper.represent_scalar("!function", f"{__name__}.{name}")
)
