"""`groundgym show`: a contact sheet of problems with their answers."""

import argparse
from pathlib import Path

from groundgym._checks import check_int, refuse
from groundgym._files import written_whole
from groundgym._terminal import inert
from groundgym.cli._sources import add_problem_options, add_task_options, problem_options
from groundgym.envs.contact_sheet import contact_sheet
from groundgym.envs.interactive.generator import explore_generator
from groundgym.envs.interactive.transcript import Solved
from groundgym.envs.spatial.ids import source_of

_MAX_PROBLEMS = 100


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("id", help="an environment id or a task name, such as SpatialCount-v0 or count")
    add("--out", type=Path, metavar="PNG", help="default: <id>.png")
    add("--overwrite", action="store_true", help="replace the file if it exists")
    add("-n", "--num-problems", type=int, metavar="N", help="default: 8, or 3 with video")
    add("--seed", type=int, default=0, help="of the first problem (default: %(default)s)")
    add("--data", help="for a frozen set: a folder, a parquet file or a Hub id")
    add_problem_options(parser)
    add_task_options(parser)


def run(args: argparse.Namespace) -> None:
    options = problem_options(args)
    explored = explore_generator(args.id, options)
    refuse(["data"] if explored and args.data else [], f"with {args.id}")
    source = Solved(explored) if explored else source_of(args.id, args.data, options)
    out = args.out or Path(f"{args.id.removeprefix('groundgym:')}.png")
    if out.suffix.lower() != ".png":
        raise ValueError(f"--out must name a .png file, not {out}")
    if out.exists() and not args.overwrite:
        raise FileExistsError(f"{out} exists; give --overwrite or another --out")
    pictures, count = source.picture_format, args.num_problems
    if count is None:
        count = 8 if pictures.frames == 1 or pictures.padded else 3
    check_int("--num-problems", count, 1, _MAX_PROBLEMS)
    problems = source.generate(range(args.seed, args.seed + count))
    with written_whole(out) as scratch:
        contact_sheet(problems).save(scratch, "PNG")
    print(inert(f"Saved {count} problems to {out}"))
