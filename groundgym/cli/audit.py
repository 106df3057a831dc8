"""`groundgym audit`: what each shortcut scores on each task."""

import argparse
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from functools import partial
from typing import TYPE_CHECKING, Any

from tqdm import tqdm

from groundgym._checks import brief, check_int, refuse
from groundgym._files import as_path
from groundgym._terminal import inert
from groundgym.cli._sources import (
    add_problem_options,
    add_task_options,
    given,
    problem_options,
    split_names,
)
from groundgym.cli._workers import add_worker_options, open_executor
from groundgym.envs.frozen.scene_bench import SceneBenchDataset
from groundgym.envs.interactive.audit import ExploreAudit, audit_explore
from groundgym.envs.interactive.generator import explore_generator
from groundgym.envs.problems.audit import MAX_PROBLEMS, Audit, audit, audit_questions
from groundgym.envs.problems.generator import ProblemGenerator
from groundgym.envs.questions import QUESTION_TYPES
from groundgym.envs.spatial.ids import generator_of
from groundgym.sim_bridge.tasks import ADDED_TASKS, COFFEE_EPISODES, SAVED_EPISODES, SUITES, TASKS

if TYPE_CHECKING:
    from groundgym.training.robot.audit import HouseholdAudit

_PROBLEMS, _EXPLORE_PROBLEMS = 2000, 500
_SHORTCUTS, _EXPERTS = ("idle", "random", "replay"), ("expert", "noisy", "takeover")
_POLICIES = (*_SHORTCUTS, *_EXPERTS, "no_text")
_HOUSEHOLD_SUITES = {**SUITES, "household": tuple(TASKS)}


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "tasks",
        nargs="*",
        metavar="TASK",
        help="task names, environment ids or household suites (default: all questions)",
    )
    each = f"a task (default: {_PROBLEMS}, or {_EXPLORE_PROBLEMS} in SpatialExplore-v0)"
    add("-n", "--num-problems", type=int, metavar="N", help=each)
    add("--data", help="audit a dataset instead: a folder, a parquet file or a Hub id")
    add("--json", action="store_true", help="print a JSON line for each task, scores from 0 to 1")
    add_problem_options(parser)
    add_task_options(parser)
    add = parser.add_argument_group("household tasks, for which N is saved episodes").add_argument
    add("--policies", nargs="+", metavar="NAME", help=f"of {', '.join(_POLICIES)} (default: all)")
    add("--draws", type=int, metavar="N", help="training episodes for no_text (default: 300)")
    add("--out", type=as_path, metavar="DIR", help="keep each trial here, and resume from it")
    add_worker_options(parser)


def run(args: argparse.Namespace) -> None:
    above, names = None, split_names(args.tasks)
    household = [] if args.data else [_household_tasks(name) for name in names]
    if any(household) and not all(household):
        raise ValueError("audit household tasks and questions in separate commands")
    tasks = list(dict.fromkeys(task for group in household for task in group))
    for result in _household_audits(tasks, args) if tasks else _audits(args):
        table: Any = _explore_table if isinstance(result, ExploreAudit) else _table
        table = _household_table if tasks else table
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


def _household_table(result: "HouseholdAudit", *, header: bool) -> Iterator[str]:
    """Percent of the maximum, then of the things asked for, then the expert's successes."""
    if header:
        yield _row(" " * 40, *_SHORTCUTS, "a pick", "no_text", *_EXPERTS)
    shares = *map(result.scores.get, _SHORTCUTS), result.random_pick, result.no_text
    solved = (
        f"{round(result.successes[name] * count)}/{count}" if count else "-"
        for name, count in ((name, result.episodes.get(name)) for name in _EXPERTS)
    )
    yield _row(f"{result.task:<40}", *map(_percent, shares), *solved)


def _household_tasks(name: str) -> Sequence[str]:
    if name in _HOUSEHOLD_SUITES:
        return _HOUSEHOLD_SUITES[name]
    task = name.removeprefix("Household-").removesuffix("-v0")
    if task in COFFEE_EPISODES:
        raise ValueError(f"{name} is one episode: audit prepare_coffee")
    if task not in TASKS and task not in ADDED_TASKS and name.startswith("Household-"):
        raise ValueError(f"{brief(name)} is no household id: see `groundgym list`")
    return [task] if task in TASKS or task in ADDED_TASKS else []


def _household_audits(tasks: list[str], args: argparse.Namespace) -> Iterator["HouseholdAudit"]:
    refuse(problem_options(args), "with household tasks")
    from groundgym.training.robot.audit import audit_household  # Late, since it needs MuJoCo.

    options = given(args, "draws", "out")
    if args.num_problems is not None:
        options["episodes"] = check_int("--num-problems", args.num_problems, 1, SAVED_EPISODES)
    if args.policies:
        options["policies"] = split_names(args.policies)
    with open_executor(args) as executor, tqdm(unit="trial", delay=1, leave=False) as bar:

        def advance(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        yield from audit_household(tasks, executor=executor, progress=advance, **options)


def _audits(args: argparse.Namespace) -> Iterator[Audit | ExploreAudit]:
    names, options = split_names(args.tasks), problem_options(args)
    refuse(given(args, "policies", "draws", "out", "workers", "ray"), "with questions")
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
