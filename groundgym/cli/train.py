"""`groundgym train`: GRPO or PPO from a config, between two held-out tests."""

import argparse
import importlib
import textwrap
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from groundgym._checks import check_choice
from groundgym._files import as_path, read_yaml
from groundgym.training.evaluation.summary import format_table
from groundgym.training.policies.cpu_tuning import keep_freed_memory
from groundgym.training.runs.config import build_config, place_of

_ALGORITHMS = ("grpo", "ppo")
_MAX_CAUSE = 800  # The libraries quote a bad value whole.


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("config", type=Path, help="a YAML file, such as those in configs/")
    parser.add_argument("--out", help="the run's folder, in place of the config's output_dir")
    parser.add_argument("--resume", action="store_true", help="go on from the last checkpoint")
    parser.add_argument("--check", action="store_true", help="validate the config and stop")


def run(args: argparse.Namespace) -> None:
    values = read_yaml(args.config) | ({"output_dir": args.out} if args.out else {})
    try:
        name = check_choice("algorithm", values.get("algorithm"), _ALGORITHMS)
        algorithm = importlib.import_module(f"groundgym.training.{name}.run")
        config = build_config(algorithm.Config, values, algorithm.libraries())
        if not args.out:
            config = replace(config, output_dir=str(as_path(config.output_dir)))
        algorithm.check(config)
    except (TypeError, ValueError) as error:  # The libraries raise both for a bad value.
        cause = textwrap.shorten(str(error), _MAX_CAUSE, placeholder=" ...")
        raise ValueError(f"{place_of(args.config, cause)}: {cause}") from error
    if args.check:
        print(f"{args.config} is valid")
        return
    if name == "grpo":
        keep_freed_memory()
    if outcome := algorithm.train(config, resume=args.resume):
        _print_outcome(outcome)
        print(f"The model, replies and logs are in {config.output_dir}")


def _print_outcome(outcome: Mapping[str, Any]) -> None:
    gains, time = outcome["gains"], outcome["time"]
    for row in gains if len(gains) > 2 else list(gains)[:1]:  # One row is its own overall.
        gain = gains[row]
        print("\n" + format_table({name: t[row] for name, t in outcome["tests"].items()}, row))
        print(
            f"{100 * gain['gain']:+.1f} points over {gain['baseline']}: {gain['fixed']} fixed, "
            f"{gain['broken']} broken, paired p = {gain['p_value']:.2g}"
        )
    print()
    for clock, name in (("wall", "Wall"), ("cpu", "CPU")):
        total_s, environment_s = time[f"{clock}_s"], time[f"environment_{clock}_s"]
        print(
            f"{name} time: {total_s / 60:.1f} min, {environment_s / total_s:.2%} in the environment"
        )
