"""`groundgym list`: the environment ids."""

import argparse

import gymnasium as gym

from groundgym.envs.questions import QUESTION_TYPES
from groundgym.envs.spatial.ids import spatial_specs


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", default="", help="list only ids that contain this")


def run(args: argparse.Namespace) -> None:
    rows = {task.env_id: (task.answer_type, task.summary) for task in QUESTION_TYPES.values()}
    for env_id, spec in spatial_specs().items():
        about = "a published test set" if "source" in spec.kwargs else "a weighted mix of tasks"
        rows.setdefault(env_id, ("mixed", about))
    for env_id, spec in gym.registry.items():
        if str(spec.entry_point).startswith("groundgym.envs.household"):
            episode = f", episode {spec.kwargs['episode']}" if "episode" in spec.kwargs else ""
            rows[env_id] = ("robot", f"{spec.kwargs['task']}{episode}")
    rows = {env_id: row for env_id, row in rows.items() if args.text.lower() in env_id.lower()}
    if not rows:
        raise ValueError(f"no id contains {args.text!r}")
    width = max(map(len, rows))
    for env_id, (kind, about) in rows.items():
        print(f"{env_id:<{width}}  {kind:<7}  {about}")
