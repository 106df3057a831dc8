"""Writing selected problems in one of the formats."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from groundgym._checks import check_choice
from groundgym._executor import IN_PROCESS, Executor
from groundgym.export.files import require_room_for, whole_folder
from groundgym.export.hf import write_hf
from groundgym.export.robospatial import write_rooms
from groundgym.export.sft import write_sft
from groundgym.export.verl import write_verl
from groundgym.training.evaluation import Selection
from groundgym.training.evaluation.problem_set import ProblemSet


class Format(NamedTuple):
    write: Callable[[ProblemSet, Path, str, Executor], None]  # To an empty folder, under a split.
    split: str
    summary: str


FORMATS = {
    "hf": Format(write_hf, "test", "a Hugging Face dataset with Scene Bench's columns"),
    "verl": Format(write_verl, "train", "parquet and a reward function for verl"),
    "sft": Format(write_sft, "train", "chat data with worked solutions, for TRL's SFTTrainer"),
    "robospatial": Format(write_rooms, "train", "room tasks as a RoboSpatial-Home folder"),
}


def export(
    selection: Selection,
    out: str | Path,
    *,
    format: str = "hf",
    prompt_suffix: str | None = None,
    executor: Executor = IN_PROCESS,
) -> int:
    """Write problems to a new or empty folder, as `groundgym export` does. Return how many."""
    form = FORMATS[check_choice("format", format, FORMATS)]
    if prompt_suffix is not None and format not in ("verl", "sft"):
        raise ValueError(f"--format {format} has prompts of its own: remove --prompt-suffix")
    problems = selection.problems(form.split).with_suffix(prompt_suffix)
    if problems.is_interactive and format != "sft":
        raise ValueError(f"--format {format} holds one-step problems: use --format sft")
    with whole_folder(Path(out)) as folder:
        require_room_for(problems, folder)
        form.write(problems, folder, selection.options.get("split", form.split), executor)
    return len(problems)
