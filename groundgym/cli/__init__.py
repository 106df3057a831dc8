"""The `groundgym` command. Each subcommand is a module with `configure` and `run`."""

import argparse
import importlib
import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NoReturn

from groundgym import __version__
from groundgym._output import Terminated, unwinding_on_sigterm
from groundgym._terminal import inert

__all__ = ["main"]

_COMMANDS = {
    "list": "list the environment ids",
    "show": "save a contact sheet of problems with their answers",
    "generate": "write a dataset in Spatial Scene Bench's format",
    "eval": "score a model on a dataset or an environment id",
    "compare": "give the paired differences between results",
    "audit": "measure what policies that lack the skill score on each task",
    "robospatial": "evaluate on RoboSpatial-Home",
    "train": "train with SFT, GRPO or PPO from a config",
    "export": "write a dataset for another trainer or evaluator",
    "mcp": "serve one household episode's tools to an MCP client",
    "worker": "serve a household simulator over gRPC",
    "rollout": "run a policy on household tasks",
    "record": "write the expert's demonstrations as a LeRobot dataset",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        self.exit(2, f"{self.prog}: error: {message} (see {self.prog} --help)\n")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command and return its exit status. GROUNDGYM_DEBUG=1 shows tracebacks."""
    arguments = [*(sys.argv[1:] if argv is None else argv)]  # The `list` command hides the builtin.
    parser = _Parser(prog="groundgym", description="Spatial and household robot environments.")
    parser.add_argument("--version", action="version", version=f"groundgym {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")
    for name, summary in _COMMANDS.items():
        subparser = commands.add_parser(name, help=summary, description=summary)
        # Only the chosen command is imported, so that none pays for another's dependencies.
        if arguments[:1] == [name]:
            module = importlib.import_module(f"groundgym.cli.{name}")
            module.configure(subparser)
            subparser.set_defaults(run=module.run)
    args = parser.parse_args(arguments)
    try:
        with unwinding_on_sigterm(), _progress_notes():
            return args.run(args) or 0
    except KeyboardInterrupt as interrupt:
        return 143 if isinstance(interrupt, Terminated) else 130
    except BrokenPipeError:
        # The reader has gone, as after `| head`. Python would complain again on its last flush.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, OSError, ImportError, RuntimeError) as error:
        if os.environ.get("GROUNDGYM_DEBUG"):
            raise
        cause = inert(" ".join(str(error).split()))
        print(f"groundgym {args.command}: error: {cause}", file=sys.stderr)
        return 1


@contextmanager
def _progress_notes() -> Iterator[None]:
    """Show what the library logs, such as that a run is resumed."""
    logger, handler = logging.getLogger("groundgym"), logging.StreamHandler()
    logger.setLevel(logging.INFO)
    logger.addHandler(handler)
    # LeRobot gives the root logger a handler as it goes, which would show each note again.
    propagated, logger.propagate = logger.propagate, bool(logging.root.handlers)
    try:
        yield
    finally:
        logger.removeHandler(handler)
        logger.propagate = propagated
