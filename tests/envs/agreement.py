"""Generated problems against the independent solver: `python -m tests.envs.solver --help`."""

import argparse
from dataclasses import asdict
from itertools import product

from groundgym.envs import DIFFICULTIES, QUESTION_TYPES, ProblemGenerator
from groundgym.envs.problems.generator import SPLITS
from groundgym.rewards.points import decode_truth
from tests.envs.solver import Refusal, World, solve

_ROUNDING_M = 0.006  # A distance is given to the centimetre.
_BATCH = 64


def world_of(scene, cameras):
    """All that the solver is told of a scene. A saved room names its items, so solids go too."""
    drawn = {name: values.tolist() for name, values in vars(scene.drawing().primitives).items()}
    return World(scene.to_dict(), [camera.to_dict() for camera in cameras], drawn)


def disagreement(problem, world=None):
    """What the solver holds against a problem, or None."""
    world, marks = world or world_of(problem.scene, problem.cameras), map(asdict, problem.marks)
    try:
        reply, space = solve(problem.prompt, world, list(marks))
    except Refusal as refusal:
        return f"refused: {refusal}"
    if space:
        mask = decode_truth(problem.answer).mask
        if wrong := (mask & ~space.possible).sum():
            return f"the mask pays {wrong} pixels that are not free space on that side"
        if unpaid := (space.sure & ~mask).sum():
            return f"the mask leaves out {unpaid} of {space.sure.sum()} plainly right pixels"
    off = problem.answer_type == "numeric" and abs(float(reply) - float(problem.answer))
    if off > _ROUNDING_M or problem.score(reply).accuracy != 1:
        return f"the solver says {reply}, and the answer is {problem.answer.partition(' <mask')[0]}"
    return None


def option_sets(task):
    """Every combination of a type's own options, the defaults first."""
    options = QUESTION_TYPES[task].options
    return [dict(zip(options, values, strict=True)) for values in product(*options.values())]


def problems_of(task, count, **settings):
    """The first `count` seeds, dealt out among the type's option sets, each with its options."""
    sets = option_sets(task)
    for first, options in enumerate(sets):
        generator, seeds = ProblemGenerator(task, look="plain", **settings, **options), range(count)
        seeds = seeds[first :: len(sets)]
        for start in range(0, len(seeds), _BATCH):
            for problem in generator.generate(seeds[start : start + _BATCH]):
                yield problem, options


def main(arguments=None):
    """Print every disagreement and each type's agreement. The status is 1 if any disagree."""
    parser = argparse.ArgumentParser(prog="python -m tests.envs.solver", description=main.__doc__)
    parser.add_argument("types", nargs="*", metavar="TYPE", help="default: all")
    parser.add_argument("-n", type=int, default=100, help="problems a type, across its options")
    parser.add_argument("--split", choices=SPLITS, default="train")
    parser.add_argument("--difficulty", choices=DIFFICULTIES, default="medium")
    args = parser.parse_args(arguments)
    if unknown := [task for task in args.types if task not in QUESTION_TYPES]:
        parser.error(f"no such type: {', '.join(unknown)}")
    if args.n < 1:
        parser.error("-n must be at least 1")
    status = 0
    for task in args.types or QUESTION_TYPES:
        agreed = 0
        for problem, options in problems_of(
            task, args.n, split=args.split, difficulty=args.difficulty
        ):
            if fault := disagreement(problem):
                print(f"  {problem.id} {options}: {fault}\n    {problem.prompt!r}")
                status = 1
            agreed += not fault
        print(f"{task:<20} {agreed}/{args.n} agree", flush=True)
    return status
