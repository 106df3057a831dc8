"""The options and lines that `rollout` and `mcp` share."""

import argparse
import re
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from groundgym._terminal import inert
from groundgym.training.robot import AgentSettings
from groundgym.training.robot.results import Trial, outcome


def add_robot_options(parser: argparse.ArgumentParser) -> Callable[..., Any]:
    """Add the environment's options, and give what adds to their group."""
    add = parser.add_argument_group("the environment").add_argument
    add("--max-rows", type=int, metavar="ROWS", help="end each episode after this many")
    sizes = "default: 224, or native for an agent"
    add("--image-size", type=image_size, metavar="SIDE|WxH|native", help=sizes)
    add("--backend", choices=["mujoco", "isaac"], help="default: mujoco")
    add("--isaac-config", metavar="YAML", help="default: $GROUNDGYM_ISAAC_CONFIG")
    add("--address", metavar="HOST:PORT", help="use a running worker")
    add("--tls", nargs="?", const=True, default=False, metavar="PEM", help="the worker uses TLS")
    add("--timeout", type=float, metavar="SECONDS", help="the deadline of a call to the worker")
    return add


def add_agent_options(parser: argparse.ArgumentParser) -> Callable[..., Any]:
    """Add the options of an agent's episode, and give what adds to their group."""
    add = parser.add_argument_group("an agent").add_argument
    budget = f"the budget of each episode (default: {AgentSettings.max_responses})"
    add("--max-responses", type=int, metavar="N", help=budget)
    add("--raw", action="store_true", help="offer only execute_actions, observe and done")
    add("--depth", dest="with_depth", action="store_true", help="show each camera's depth")
    calibration = "give each camera's intrinsics and pose"
    add("--calibration", dest="with_calibration", action="store_true", help=calibration)
    add("--no-map", action="store_true", help="leave out the explored map")
    return add


def agent_settings(args: argparse.Namespace, **more: Any) -> AgentSettings:
    given = {field.name: getattr(args, field.name, None) for field in fields(AgentSettings)}
    given |= {"with_map": not args.no_map, **more}
    return AgentSettings(**{name: value for name, value in given.items() if value is not None})


def image_size(text: str) -> str | int | list[int]:
    if text == "native":
        return text
    if not re.fullmatch(r"[0-9]+(x[0-9]+)?", text):
        raise argparse.ArgumentTypeError(f"expected 224, 320x240 or native, not {text!r}")
    return [int(side) for side in text.split("x")] if "x" in text else int(text)


def trial_line(trial: Trial, record: dict[str, Any]) -> str:
    return inert(f"{trial.name}: {outcome(record)}")
