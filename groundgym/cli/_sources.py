"""Choosing spatial problems on the command line."""

import argparse
from typing import Any

from groundgym.envs.problems.generator import SHARED_OPTIONS, SPLITS
from groundgym.envs.questions.difficulty import DIFFICULTIES
from groundgym.scenes.looks import DEFAULT_LOOK, LOOKS


def add_problem_options(parser: argparse.ArgumentParser, *, split: str = "train") -> None:
    add = parser.add_argument
    add("--difficulty", choices=DIFFICULTIES, help="default: medium")
    add("--split", choices=SPLITS, help=f"default: {split}")
    add("--look", choices=LOOKS, help=f"default: {DEFAULT_LOOK}")
    add("--width", type=int, metavar="PX", help="default: 320")
    add("--height", type=int, metavar="PX", help="default: 240")


def add_task_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--option",
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="an option of the task's own; may be repeated",
    )


def given(args: argparse.Namespace, *names: str) -> dict[str, Any]:
    """Those of the named options that the user gave."""
    return {name: value for name in names if (value := getattr(args, name)) is not None}


def problem_options(args: argparse.Namespace) -> dict[str, Any]:
    """The options of `add_problem_options` and `add_task_options` that the user gave."""
    options = given(args, *SHARED_OPTIONS)
    for pair in getattr(args, "option", ()):
        name, equals, value = pair.partition("=")
        if not equals:
            raise ValueError(f"--option takes NAME=VALUE, not {pair!r}")
        said = {"true": True, "false": False}.get(value.lower(), value)
        options[name] = split_names([value]) if name == "tasks" else said
    return options


def split_names(values: list[str]) -> list[str]:
    """Names that were separated by spaces or commas, each once."""
    return list(dict.fromkeys(name for value in values for name in value.split(",") if name))
