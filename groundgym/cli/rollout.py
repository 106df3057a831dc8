"""`groundgym rollout`: run a policy on household tasks."""

import argparse
import re
import sys
from collections import Counter
from dataclasses import fields
from pathlib import Path
from typing import Any

from groundgym._checks import check_int
from groundgym._files import read_object
from groundgym._terminal import inert
from groundgym.cli._models import add_model_options
from groundgym.cli._robot import (
    add_agent_options,
    add_robot_options,
    agent_settings,
    image_size,
    trial_line,
)
from groundgym.cli._sources import given
from groundgym.cli._workers import Gpus, add_worker_options, open_executor
from groundgym.sim_bridge.isaac.config import GPU_VARIABLE, load_config
from groundgym.sim_bridge.tasks import SUITES
from groundgym.training.robot import AgentSettings, RolloutSettings, rollout
from groundgym.training.robot.results import Trial
from groundgym.training.robot.runner import MAX_ERRORS_IN_A_ROW
from groundgym.training.robot.scorecard import format_scorecard
from groundgym.training.robot.settings import AGENT_FORMS, POLICY_FORMS
from groundgym.training.robot.video import VIDEO_FORMATS

_MAX_TRIALS = 100_000
_MODEL_OPTIONS = (
    *("system", "max_new_tokens", "temperature", "extra_body"),
    *("device_map", "processor_options", "retries"),
)


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tasks", nargs="*", metavar="TASK", help="such as Household-coffee01-v0 or prepare_coffee")
    add("--suite", choices=[*SUITES, "all"], help="a dimension of the benchmark, in place of tasks")
    add("--policy", required=True, help=f"{POLICY_FORMS}; or {AGENT_FORMS}")
    add("--out", type=Path, required=True, metavar="DIR", help="the same folder again resumes")
    add("--video", nargs="?", const="webp", choices=VIDEO_FORMATS, help="animate each episode")
    page = "write a page, by default DIR/report.html; a new rollout then has videos"
    add("--report", nargs="?", const=True, metavar="X.html", help=page)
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

    add = add_agent_options(parser)
    kept = f"the latest results that keep their pictures (default: {AgentSettings.keep_pictures})"
    add("--keep-pictures", type=int, metavar="N", help=kept)
    add("--vla", metavar="POLICY", help="a trained policy that the agent may hand a step to")
    add("--vla-image-size", type=image_size, metavar="SIZE", help="as --image-size, for that one")
    add_model_options(parser, without=("--batch-size", "--timeout"))

    add = add_robot_options(parser)
    add("--strict", action="store_true", help="fail on an illegal action, do not project it")
    add("--map", dest="with_map", action="store_true", help="observe the explored map")
    add_worker_options(parser, runs_a_model=True)


def run(args: argparse.Namespace) -> int:
    args.episodes = _numbers("--episodes", args.episodes)
    args.seeds = _numbers("--seeds", args.seeds)
    args.action_columns = _numbers("--action-columns", args.action_columns)
    args.policy_timeout_s, args.timeout_s = args.policy_timeout, args.timeout
    args.agent = agent_settings(args, model_options=given(args, *_MODEL_OPTIONS))
    if args.report:
        args.report = args.out / "report.html" if args.report is True else args.report
        begun = args.out / "run.json"
        args.video = args.video or (read_object(begun).get("video") if begun.exists() else "webp")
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
    print(
        f"results are in {args.out}" + (f", and the page is {args.report}" if args.report else "")
    )
    missing = Counter(f"with a {error['phase']} error" for error in summary["errors"])
    missing[f"not run after {MAX_ERRORS_IN_A_ROW} errors in a row"] = len(summary["not_run"])
    if causes := ", ".join(f"{count} {cause}" for cause, count in missing.items() if count):
        print(f"episodes without a score: {causes}; run this again to retry", file=sys.stderr)


def _print_trial(trial: Trial, record: dict[str, Any]) -> None:
    print(trial_line(trial, record), file=sys.stderr if "error" in record else None, flush=True)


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


def _key_and_source(text: str) -> tuple[str, str]:
    key, _, source = text.partition("=")
    if not key or not source:
        raise ValueError(f"--key takes KEY=SOURCE, such as rgb=pixels.head, not {text!r}")
    return key, source
