"""`groundgym audit`: what each shortcut scores on each task."""

import argparse
import json
from collections.abc import Iterator, Mapping
from dataclasses import asdict
from functools import partial
from typing import Any

from tqdm import tqdm

from groundgym._checks import check_int, refuse
from groundgym._terminal import inert
from groundgym.cli._sources import (
    add_problem_options,
    add_task_options,
    given,
    problem_options,
    split_names,
)
from groundgym.envs.frozen.scene_bench import SceneBenchDataset
from groundgym.envs.interactive.audit import ExploreAudit, audit_explore
from groundgym.envs.interactive.generator import explore_generator
from groundgym.envs.problems.audit import MAX_PROBLEMS, Audit, audit, audit_questions
from groundgym.envs.problems.generator import ProblemGenerator
from groundgym.envs.questions import QUESTION_TYPES
from groundgym.envs.spatial.ids import generator_of

_PROBLEMS, _EXPLORE_PROBLEMS = 2000, 500


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "tasks",
        nargs="*",
        metavar="TASK",
        help="task names or environment ids (default: all)",
    )
    each = f"a task (default: {_PROBLEMS}, or {_EXPLORE_PROBLEMS} in SpatialExplore-v0)"
    add("-n", "--num-problems", type=int, metavar="N", help=each)
    add("--data", help="audit a dataset instead: a folder, a parquet file or a Hub id")
    add("--json", action="store_true", help="print a JSON line for each task, scores from 0 to 1")
    add_problem_options(parser)
    add_task_options(parser)


def run(args: argparse.Namespace) -> None:
    above = None
    for result in _audits(args):
        table: Any = _explore_table if isinstance(result, ExploreAudit) else _table
        header, above = table is not above, table
        lines = [json.dumps(asdict(result))] if args.json else table(result, header=header)
        with tqdm.external_write_mode():
            # A dataset chooses the names of its tasks, its answers and its direction words.
            print(*(inert(line).replace("\n", r"\n") for line in lines), sep="\n", flush=True)


def _table(result: Audit, *, header: bool) -> Iterator[str]:
    if header:
        yield _row("task", "problems", "chance", "blind", "a part", "plane", "+ sizes", "a frame")
    worst = max(result.left_out.values(), default=None)
    frame = result.single_frame if result.best_frame is None else result.best_frame
    scores = result.chance, result.best, worst, result.plane, result.plane_with_sizes, frame
    yield _row(result.task, str(result.num_problems), *map(_percent, scores))
    details: dict[str, Mapping[str, float | None]] = {
        "blind": {f"always {result.constant}": result.constant_score, "text": result.learner_score},
        "best fixed point for each word": result.fixed_points,
        "without": result.left_out,
        "guessing the word": result.floors,
        "front or behind": dict(
            zip(("plane", "+ sizes"), result.plane_in_depth or (), strict=False)
        ),
        "video": {"sightings, order and zoom": result.sightings},
    }
    for heading, shares in details.items():
        if listed := [f"{k} {_percent(share)}" for k, share in shares.items() if share is not None]:
            yield f"  {heading}: {', '.join(listed)}"


def _explore_table(result: ExploreAudit, *, header: bool) -> Iterator[str]:
    if header:
        yield _row("task", "problems", "chance", "blind", "a view", "turning", "solve()", "moves")
    scores = result.chance, result.blind, result.first_view, result.turning, result.solved
    yield _row(result.task, str(result.num_problems), *map(_percent, scores), f"{result.moves:.1f}")


def _audits(args: argparse.Namespace) -> Iterator[Audit | ExploreAudit]:
    names, options = split_names(args.tasks), problem_options(args)
    if args.data:
        refuse(options | given(args, "num_problems"), "with --data")
        yield from audit_questions(SceneBenchDataset(args.data, tasks=names).questions)
        return
    count = _PROBLEMS if args.num_problems is None else args.num_problems
    check_int("--num-problems", count, 1, MAX_PROBLEMS)
    explored = {name: explore_generator(name, options) for name in names}
    one_step = [name for name in names or QUESTION_TYPES.working() if not explored.get(name)]
    generators = [generator_of(name, options) for name in one_step]
    for source in filter(None, explored.values()):
        yield from audit_explore(source, args.num_problems or _EXPLORE_PROBLEMS)
    # One bar, counted in pictures, so that the time it shows is that of the whole run.
    total = count * sum(generator.picture_format.frames for generator in generators)
    with tqdm(total=total, unit="picture", delay=1, leave=False, smoothing=0) as bar:
        for generator in generators:
            yield from audit(generator, count, progress=partial(_advance, bar, generator))


def _advance(bar: "tqdm[Any]", generator: ProblemGenerator, num_problems: int) -> None:
    bar.update(num_problems * generator.picture_format.frames)


def _percent(share: float | None) -> str:
    return "-" if share is None else f"{100 * share:.1f}"


def _row(*cells: str) -> str:
    return f"{cells[0]:<20}" + "".join(f"{cell:>9}" for cell in cells[1:])
