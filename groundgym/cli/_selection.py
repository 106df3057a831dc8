"""Which problems `eval` and `export` work on."""

import argparse

from groundgym.cli._sources import (
    add_problem_options,
    add_task_options,
    given,
    problem_options,
    split_names,
)
from groundgym.training.evaluation import Selection


def add_selection_options(parser: argparse.ArgumentParser, *, split: str) -> None:
    """Add the options that `selection_from` reads. `split` is for the help text."""
    add = parser.add_argument
    add("env", nargs="?", metavar="ID", help="an environment id or a task name")
    add("--data", help="in place of an id: a JSONL of photographs, or a Scene Bench set")
    add("--config", help="the part of a Hub set or of an export (default: full)")
    add("--types", nargs="+", metavar="TYPE", help="default: all that the source has")
    add("--per-type", type=int, metavar="N", help="the first N of each type (100 for an id)")
    add("--limit", type=int, metavar="N", help="the first N in all")
    add(
        "--max-frames",
        type=int,
        metavar="N",
        help="thin Scene Bench's own videos evenly to N frames (default: 8 for eval)",
    )
    add("--seed", type=int, default=0, help="which problems an id gives (default: 0)")
    add_problem_options(parser, split=split)
    add_task_options(parser)


def selection_from(args: argparse.Namespace) -> Selection:
    """The problems that the options name."""
    own = given(args, "env", "data", "config", "per_type", "limit", "max_frames", "seed")
    return Selection(**own, types=split_names(args.types or []), options=problem_options(args))
