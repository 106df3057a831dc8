"""`groundgym rollout`: run a policy on household tasks."""

import argparse
import re
import sys
from collections import Counter
from dataclasses import fields
from pathlib import Path
from typing import Any

from groundgym._checks import check_int
from groundgym._terminal import inert
from groundgym.cli._workers import Gpus, add_worker_options, open_executor
from groundgym.sim_bridge.isaac.config import GPU_VARIABLE, load_config
from groundgym.sim_bridge.tasks import SUITES
from groundgym.training.robot import RolloutSettings, rollout
from groundgym.training.robot.results import Trial
from groundgym.training.robot.runner import MAX_ERRORS_IN_A_ROW
from groundgym.training.robot.scorecard import format_scorecard
from groundgym.training.robot.settings import POLICY_FORMS
from groundgym.training.robot.video import VIDEO_FORMATS

_MAX_TRIALS = 100_000


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tasks", nargs="*", metavar="TASK", help="such as Household-coffee01-v0 or prepare_coffee")
    add("--suite", choices=[*SUITES, "all"], help="a dimension of the benchmark, in place of tasks")
    add("--policy", required=True, help=POLICY_FORMS)
    add("--out", type=Path, required=True, metavar="DIR", help="the same folder again resumes")
    add("--video", nargs="?", const="webp", choices=VIDEO_FORMATS, help="animate each episode")
    starts = parser.add_mutually_exclusive_group().add_argument
    starts("--episodes", metavar="1-5,9", help="saved episodes (default: the id's, or all 30)")
    starts("--seeds", metavar="0-99", help="training episodes in place of saved ones")

    add = parser.add_argument_group("the policy").add_argument
    add("--chunk-size", type=int, metavar="ROWS", help="for expert, random and recorded")
    add("--replan-every", type=int, metavar="ROWS", help="run only the start of a model's chunk")
    add("--key", action="append", metavar="KEY=SOURCE", help="an input, such as rgb=pixels.head")
    add("--action-key", default="actions", metavar="KEY", help="in a reply (default: %(default)s)")
    add("--action-columns", metavar="0-21", help="the 22 to take from a model's wider rows")
    add("--internvla-stats", metavar="JSON", help="map and normalise as InternVLA does")
    add("--blank-pictures", action="store_true", help="show a LeRobot policy only black")
    add("--policy-timeout", type=int, default=300, metavar="SECONDS", help="default: %(default)s")

    add = parser.add_argument_group("the environment").add_argument
    add("--max-rows", type=int, metavar="ROWS", help="end each episode after this many")
    add("--strict", action="store_true", help="fail on an illegal action, do not project it")
    add("--image-size", type=_image_size, metavar="SIDE|WxH|native", help="default: 224")
    add("--map", dest="with_map", action="store_true", help="observe the explored map")
    add("--backend", choices=["mujoco", "isaac"], help="default: mujoco")
    add("--isaac-config", metavar="YAML", help="default: $GROUNDGYM_ISAAC_CONFIG")
    add("--address", metavar="HOST:PORT", help="use a running worker")
    add("--tls", nargs="?", const=True, default=False, metavar="PEM", help="the worker uses TLS")
    add("--timeout", type=float, metavar="SECONDS", help="the deadline of a call to the worker")
    add_worker_options(parser, runs_a_model=True)


def run(args: argparse.Namespace) -> int:
    args.episodes = _numbers("--episodes", args.episodes)
    args.seeds = _numbers("--seeds", args.seeds)
    args.action_columns = _numbers("--action-columns", args.action_columns)
    args.policy_timeout_s, args.timeout_s = args.policy_timeout, args.timeout
    args.keys = dict(map(_key_and_source, args.key or []))
    settings = RolloutSettings(**{f.name: getattr(args, f.name) for f in fields(RolloutSettings)})
    with open_executor(args, _simulator_gpus(args)) as executor:
        summary = rollout(settings, executor=executor, report=_print_trial)
    _print_summary(summary, args)
    return int(bool(summary["errors"] or summary["not_run"]))


def _simulator_gpus(args: argparse.Namespace) -> Gpus | None:
    if args.backend != "isaac" or args.address:
        return None
    path = Path(args.isaac_config) if args.isaac_config else None
    return Gpus(GPU_VARIABLE, lambda _: load_config(path).gpus, "the Isaac configuration's gpus")


def _print_summary(summary: dict[str, Any], args: argparse.Namespace) -> None:
    for row in summary["tasks"]:
        if row["unscored"]:
            asked = row["episodes"] + row["unscored"]
            figures = f"no mean, since {row['unscored']} of {asked} episodes have no score"
        else:
            figures = f"mean score {row['mean_score']:.2f}, {row['successes']} of {row['episodes']}"
            figures += " succeeded (not a leaderboard score)"
        print(inert(f"{row['task']} on {row['backend']}: {figures}"))
    if args.suite and summary["scorecard"]:
        print(f"\n{format_scorecard(summary['scorecard'])}\n")
    print(f"results are in {args.out}")
    missing = Counter(f"with a {error['phase']} error" for error in summary["errors"])
    missing[f"not run after {MAX_ERRORS_IN_A_ROW} errors in a row"] = len(summary["not_run"])
    if causes := ", ".join(f"{count} {cause}" for cause, count in missing.items() if count):
        print(f"episodes without a score: {causes}; run this again to retry", file=sys.stderr)


def _print_trial(trial: Trial, record: dict[str, Any]) -> None:
    if "error" in record:
        kind = f"{record['phase']} error in the {record['source']}"
        print(inert(f"{trial.name}: {kind}: {record['error']}"), file=sys.stderr)
        return
    out_of = "" if record["max_score"] is None else f" of {record['max_score']:g}"
    outcome = f"{record['termination_reason']} after {record['simulated_s']:g} s"
    print(inert(f"{trial.name}: {record['score']:.2f}{out_of}, {outcome}"), flush=True)


def _numbers(flag: str, text: str | None) -> list[int] | None:
    if text is None:
        return None
    numbers: list[int] = []
    for part in text.split(","):
        if not (match := re.fullmatch(r"\s*([0-9]+)(?:\s*-\s*([0-9]+))?\s*", part)):
            raise ValueError(f"{flag} takes numbers and ranges such as 1-5,9, not {text!r}")
        first = int(match[1])
        last = check_int(f"the end of {flag} {part}", int(match[2] or first), first)
        if len(numbers) + last - first >= _MAX_TRIALS:
            raise ValueError(f"{flag} names more than the limit of {_MAX_TRIALS:,} episodes")
        numbers += range(first, last + 1)
    return numbers


def _image_size(text: str) -> str | int | list[int]:
    if text == "native":
        return text
    if not re.fullmatch(r"[0-9]+(x[0-9]+)?", text):
        raise argparse.ArgumentTypeError(f"expected 224, 320x240 or native, not {text!r}")
    return [int(side) for side in text.split("x")] if "x" in text else int(text)


def _key_and_source(text: str) -> tuple[str, str]:
    key, _, source = text.partition("=")
    if not key or not source:
        raise ValueError(f"--key takes KEY=SOURCE, such as rgb=pixels.head, not {text!r}")
    return key, source
