"""`groundgym export`: write problems for another trainer or evaluator."""

import argparse
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from groundgym._executor import Executor
from groundgym.cli._selection import add_selection_options, selected_problems
from groundgym.cli._sources import problem_options
from groundgym.cli._workers import add_worker_options, open_executor
from groundgym.scenes.samplers import MAX_FRAMES
from groundgym.training.export import require_room_for, whole_folder, write_hf
from groundgym.training.problem_set import ProblemSet
from groundgym.training.robospatial_export import write_rooms
from groundgym.training.verl import write_verl


class _Format(NamedTuple):
    write: Callable[[ProblemSet, Path, str, Executor], None]  # To an empty folder, under a split.
    split: str
    summary: str


_FORMATS = {
    "hf": _Format(write_hf, "test", "a Hugging Face dataset with Scene Bench's columns"),
    "verl": _Format(write_verl, "train", "parquet and a reward function for verl"),
    "robospatial": _Format(write_rooms, "train", "room tasks as a RoboSpatial-Home folder"),
}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    splits = ", ".join(f"{form.split} for {name}" for name, form in _FORMATS.items())
    add_selection_options(parser, split=splits, max_frames=MAX_FRAMES)
    summaries = "; ".join(f"{name}: {form.summary}" for name, form in _FORMATS.items())
    add("--format", choices=_FORMATS, default="hf", help=f"{summaries} (default: hf)")
    add("--prompt-suffix", metavar="TEXT", help="verl: replaces the answer-format instruction")
    add("--out", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    add_worker_options(parser)


def run(args: argparse.Namespace) -> None:
    form = _FORMATS[args.format]
    if args.prompt_suffix is not None and args.format != "verl":
        raise ValueError(f"--format {args.format} has prompts of its own: remove --prompt-suffix")
    problems = selected_problems(args, split=form.split).with_suffix(args.prompt_suffix)
    # `--option split=...` names it too.
    split = problem_options(args).get("split", form.split)
    with open_executor(args) as executor, whole_folder(args.out) as folder:
        require_room_for(problems, folder)
        form.write(problems, folder, split, executor)
    print(f"Wrote {len(problems)} {split} problems to {args.out}")
