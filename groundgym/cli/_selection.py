"""Which problems `eval` and `export` work on."""

import argparse
from collections.abc import Iterable

from groundgym._checks import check_int
from groundgym.cli._sources import (
    add_problem_options,
    add_task_options,
    generator_of,
    given,
    problem_options,
    refuse,
    spatial_specs,
    split_names,
)
from groundgym.envs import TASKS, ProblemGenerator, Question, RoboSpatialDataset, SceneBenchDataset
from groundgym.envs.questions.base import VIDEO_FRAMES
from groundgym.envs.scene_bench import HUB_ID
from groundgym.training.problem_set import ProblemSet, select_problems

_DEFAULT_PER_TYPE = 100
_ROBOSPATIAL_ID = "RoboSpatialHome-v0"


def add_selection_options(parser: argparse.ArgumentParser, *, split: str, max_frames: int) -> None:
    """Add the options that `selected_problems` reads. `split` is for the help text."""
    add = parser.add_argument
    add("env", nargs="?", metavar="ID", help="an environment id or a task name")
    add("--data", help="in place of an id: a Scene Bench folder, a parquet file or a Hub id")
    add("--config", help="the part of a Hub set or of an export (default: full)")
    add("--types", nargs="+", metavar="TYPE", help="default: all that the source has")
    add("--per-type", type=int, metavar="N", help="the first N of each type (100 for an id)")
    add("--limit", type=int, metavar="N", help="the first N in all")
    add(
        "--max-frames",
        type=int,
        default=max_frames,
        metavar="N",
        help="thin Scene Bench's own videos evenly to N frames (default: %(default)s)",
    )
    add("--seed", type=int, default=0, help="which problems an id gives (default: 0)")
    add_problem_options(parser)
    add_task_options(parser)
    next(action for action in parser._actions if action.dest == "split").help = f"default: {split}"


def selected_problems(args: argparse.Namespace, *, split: str) -> ProblemSet:
    """The problems that the options name, from `split` unless they name another."""
    name, data, options = args.env, args.data, problem_options(args)
    if name is None and data in spatial_specs():
        name, data = data, None
    if name == "SpatialSceneBench-v0":
        name, data = None, data or HUB_ID
    if (name is None) == (data is None) and name != _ROBOSPATIAL_ID:
        raise ValueError("give either an environment id or --data")
    types, per_type = split_names(args.types or []), args.per_type
    source: ProblemGenerator | SceneBenchDataset | RoboSpatialDataset
    if name == _ROBOSPATIAL_ID:
        own = {key: options.pop(key) for key in ("category", "convention") if key in options}
        wanted = options.pop("split", None)
        refuse(options | given(args, "config"), f"with {name}")
        source = RoboSpatialDataset(data, **own) if data else RoboSpatialDataset(**own)
    elif name is None:
        wanted = options.pop("split", None)
        refuse(options, "with a frozen set")
        source = SceneBenchDataset(data, max_frames=args.max_frames, **given(args, "config"))
    else:
        refuse(given(args, "config"), "with an environment id")
        if name == "SpatialMix-v0" and types:  # Which may lie outside the default mix.
            options["tasks"] = types
        source = generator_of(name, {"split": split} | options)
        if per_type is None and args.limit is None:
            per_type = _DEFAULT_PER_TYPE
    if isinstance(source, ProblemGenerator):
        _require_whole_videos(types or source.tasks, args.max_frames)
    else:
        _require_split(source.questions, wanted, default=split)
    return select_problems(source, types=types, per_type=per_type, limit=args.limit, seed=args.seed)


def _require_whole_videos(tasks: Iterable[str], max_frames: int) -> None:
    videos = [task for task in tasks if task in TASKS and TASKS[task].modality == "video"]
    if check_int("max_frames", max_frames, 1) < VIDEO_FRAMES and videos:
        raise ValueError(
            f"{videos[0]} needs all {VIDEO_FRAMES} of its frames, so --max-frames {max_frames} "
            "would make it unanswerable: leave the videos out with --types"
        )


def _require_split(questions: Iterable[Question], wanted: str | None, *, default: str) -> None:
    """Testing on training problems, or training on test ones, has to be asked for by name."""
    if others := {question.split for question in questions} - {None, wanted or default}:
        held = min(map(str, others))
        raise ValueError(
            f"the data holds {held} problems, not {wanted or default} ones: "
            f"pass --split {held} if you mean to use them"
        )
