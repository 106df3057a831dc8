"""`groundgym generate`: write a dataset in Spatial Scene Bench's format."""

import argparse
from pathlib import Path

from groundgym._checks import check_int, refuse
from groundgym.cli._sources import add_problem_options, given, split_names
from groundgym.cli._workers import add_worker_options, open_executor
from groundgym.export.recipes import Recipe, SharedScenes, StagedScenes
from groundgym.export.scene_bench import MAX_SCENES, write_dataset

_SHARED_OPTIONS = ("min_objects", "max_objects", "views", "video_frames", "per_type")


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "--out", type=Path, required=True, metavar="DIR", help="new or empty, or an interrupted run"
    )
    add("--num-scenes", type=int, default=100, metavar="N", help="default: %(default)s")
    add("--types", nargs="+", metavar="TYPE", help="default: Scene Bench's eleven")
    add("--seed", type=int, help="default: 0")
    add("--min-objects", type=int, metavar="N", help="default: 6")
    add("--max-objects", type=int, metavar="N", help="default: 12")
    add("--views", type=int, metavar="N", help="single pictures of each scene (default: 1)")
    add("--video-frames", type=int, metavar="N", help="0 for no video (default: 16)")
    add("--per-type", type=int, metavar="N", help="questions for each view or video (default: 2)")
    add(
        "--staged",
        action="store_true",
        help="write the environments' problems, whose answers are exactly balanced: one question "
        "a scene, with --difficulty in place of the five options above",
    )
    add_problem_options(parser, split="test")
    add_worker_options(parser)


def run(args: argparse.Namespace) -> None:
    check_int("--num-scenes", args.num_scenes, 1, MAX_SCENES)
    options = given(args, "width", "height", "seed", "split", "look")
    if names := split_names(args.types or []):
        options["tasks"] = names
    shared, staged = given(args, *_SHARED_OPTIONS), given(args, "difficulty")
    recipe: Recipe
    if args.staged:
        refuse(shared, "with --staged")
        recipe = StagedScenes(**options, **staged)
    else:
        refuse(staged, "without --staged")
        recipe = SharedScenes(**options, **shared)
    with open_executor(args) as executor:
        count = write_dataset(args.out, recipe, args.num_scenes, executor=executor)
    print(f"Wrote {count} {recipe.split} questions about {args.num_scenes} scenes to {args.out}")
