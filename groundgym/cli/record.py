"""`groundgym record`: write the expert's demonstrations as a LeRobot dataset."""

import argparse
import os
import sys
import warnings
from pathlib import Path
from typing import Any

from groundgym._terminal import inert
from groundgym.cli._workers import add_worker_options, open_executor
from groundgym.cli.rollout import _numbers, image_size
from groundgym.envs.household.controls import CONTROLS
from groundgym.envs.household.frames import FRAME_RATES, FrameFormat
from groundgym.export.lerobot import record
from groundgym.sim_bridge.tasks import SUITES
from groundgym.training.robot import RolloutSettings
from groundgym.training.robot.demonstrations import Demonstrator
from groundgym.training.robot.results import Trial


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("tasks", nargs="*", metavar="TASK", help="such as prepare_coffee")
    add("--suite", choices=[*SUITES, "all"], help="a dimension of the benchmark, in place of tasks")
    add("--out", type=Path, required=True, metavar="DIR", help="the same folder again adds to it")
    add("--seeds", default="0-49", metavar="0-49", help="each task's training episodes to try")
    add("--until", metavar="STAGE", help="stop at a stage, such as place_cup or 'place_*'")
    add("--max-rows", type=int, metavar="ROWS", help="give up an episode after this many")
    add(
        "--noise", type=float, default=0.0, metavar="RAD", help="shake the arms, but not the labels"
    )
    add("--glance", type=float, default=0.0, metavar="RAD", help="the same for the head")

    add = parser.add_argument_group("the frames").add_argument
    add("--control", choices=CONTROLS, default="joints", help="default: %(default)s")
    add("--fps", type=int, choices=FRAME_RATES, default=20, help="default: %(default)s")
    add("--cameras", default="head,left,right", metavar="NAMES", help="default: %(default)s")
    add(
        "--image-size",
        type=image_size,
        default=224,
        metavar="SIDE|WxH|native",
        help="default: 224",
    )
    add("--images", action="store_true", help="keep PNGs, which load faster than videos")
    add_worker_options(parser)


def run(args: argparse.Namespace) -> int:
    # LeRobot's libraries would print several lines for each episode.
    os.environ.setdefault("HF_DATASETS_DISABLE_PROGRESS_BARS", "1")
    os.environ.setdefault("SVT_LOG", "1")
    warnings.filterwarnings("ignore", "Cannot enable progress bars")
    cameras = tuple(dict.fromkeys(args.cameras.replace(",", " ").split()))
    frames = FrameFormat(
        control=args.control, fps=args.fps, cameras=cameras, image_size=args.image_size
    )
    demonstrator = Demonstrator(
        frames=frames,
        noise_rad=args.noise,
        glance_rad=args.glance,
        until=args.until,
        max_rows=args.max_rows,
    )
    asked = {"tasks": args.tasks, "suite": args.suite, "seeds": _numbers("--seeds", args.seeds)}
    trials = RolloutSettings(policy="expert", out=args.out, **asked).trials()
    with open_executor(args) as executor:
        outcomes = record(
            trials, demonstrator, args.out, videos=not args.images, executor=executor, report=_print
        )
    kept = [outcome["frames"] for outcome in outcomes if outcome["is_success"]]
    print(f"{args.out} has {len(kept)} episodes of {len(outcomes)} tried, with {sum(kept)} frames")
    if not kept:
        print("the expert never succeeded: lower --noise, or raise --max-rows", file=sys.stderr)
    return int(not kept)


def _print(trial: Trial, outcome: dict[str, Any]) -> None:
    result = f"{outcome['frames']} frames"
    if not outcome["is_success"]:
        result = f"left out, after {outcome['termination_reason']}"
    print(inert(f"{trial.name}: {result}"), flush=True)
