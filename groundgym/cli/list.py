"""`groundgym list`: the environment ids."""

import argparse

from groundgym._terminal import inert
from groundgym.envs.questions import QUESTION_TYPES
from groundgym.envs.registration import EXPLORE_ID, HOUSEHOLD_ENV, SPATIAL_ENV, registered
from groundgym.sim_bridge.tasks import ADDED_TASKS, TASKS


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("text", nargs="?", default="", help="list only ids that contain this")


def run(args: argparse.Namespace) -> None:
    rows, questions, added = {}, QUESTION_TYPES.working(), ADDED_TASKS.working()
    for env_id, options in registered(SPATIAL_ENV).items():
        if not isinstance(name := options.get("tasks"), str):
            about = "a published test set" if "source" in options else "a weighted mix of tasks"
            rows[env_id] = ("mixed", about)
        elif name in questions:
            rows[env_id] = (questions[name].answer_type, questions[name].summary)
    rows[EXPLORE_ID] = ("explore", "Walk through a home, and then answer")
    for env_id, options in registered(HOUSEHOLD_ENV).items():
        if (name := options["task"]) in TASKS or name in added:
            episode = f", episode {options['episode']}" if "episode" in options else ""
            rows[env_id] = ("robot", f"{name}{episode}")
    rows = {env_id: row for env_id, row in rows.items() if args.text.lower() in env_id.lower()}
    if not rows:
        raise ValueError(f"no id contains {args.text!r}")
    width = max(map(len, rows))
    for env_id, (kind, about) in rows.items():
        print(inert(f"{env_id:<{width}}  {kind:<7}  {about}"))
