"""`groundgym mcp`: one household episode's tools, for any MCP client."""

import argparse
import sys
from pathlib import Path

from groundgym.cli._robot import add_agent_options, add_robot_options, agent_settings, trial_line
from groundgym.integrations.mcp import serve
from groundgym.training.robot import RolloutSettings
from groundgym.training.robot.settings import MCP_POLICY
from groundgym.training.robot.video import VIDEO_FORMATS


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("task", metavar="ID", help="such as Household-coffee01-v0 or prepare_coffee")
    add("--out", type=Path, default="runs/mcp", metavar="DIR", help="default: %(default)s")
    add("--video", nargs="?", const="webp", choices=VIDEO_FORMATS, help="animate the episode")
    add("--report", action="store_true", help="write DIR/report.html")
    starts = parser.add_mutually_exclusive_group().add_argument
    starts("--episode", type=int, metavar="N", help="default: the first that DIR has no result of")
    starts("--seed", type=int, metavar="N", help="a training episode in place of a saved one")
    add_agent_options(parser)
    add_robot_options(parser)


def run(args: argparse.Namespace) -> int:
    shared = "out", "video", "max_rows", "image_size", "backend", "isaac_config", "address", "tls"
    settings = RolloutSettings(
        policy=MCP_POLICY,
        tasks=[args.task],
        episodes=None if args.episode is None else [args.episode],
        seeds=None if args.seed is None else [args.seed],
        report=args.out / "report.html" if args.report else None,
        agent=agent_settings(args),
        timeout_s=args.timeout,
        **{name: getattr(args, name) for name in shared},
    )
    # Standard output is the client's.
    record = serve(settings, lambda *ended: print(trial_line(*ended), file=sys.stderr))
    return int("error" in record)
