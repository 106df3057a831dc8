"""`groundgym train`: SFT, GRPO or PPO from a config, between two held-out tests."""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from groundgym.training.evaluation.summary import format_table
from groundgym.training.policies.cpu_tuning import keep_freed_memory
from groundgym.training.runs import load_config, train


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("config", type=Path, help="a YAML file, such as those in configs/")
    parser.add_argument("--out", help="the run's folder, in place of the config's output_dir")
    parser.add_argument("--resume", action="store_true", help="go on from the last checkpoint")
    parser.add_argument("--check", action="store_true", help="validate the config and stop")


def run(args: argparse.Namespace) -> None:
    config = load_config(args.config, out=args.out)
    if args.check:
        print(f"{args.config} is valid")
        return
    if config.algorithm in ("grpo", "sft"):
        keep_freed_memory()
    if outcome := train(config, resume=args.resume):
        is_robot = "episodes" in outcome
        (_print_episodes if is_robot else _print_outcome)(outcome)
        print(
            f"The model, {'scores' if is_robot else 'replies'} and logs are in {config.output_dir}"
        )


def _print_episodes(outcome: Mapping[str, Any]) -> None:
    for name, test in outcome["episodes"].items():
        print(
            "{name}: {mean:.0%} ({low:.0%} to {high:.0%}) of {count} episodes succeeded, score "
            "{score:.2f}, shaped return {shaped_return:.2f}".format(
                name=name, **test, **test["success"]
            )
        )
    print(f"Wall time: {outcome['time']['wall_s'] / 60:.1f} min")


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
