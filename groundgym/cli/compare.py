"""`groundgym compare`: paired differences between results files."""

import argparse
from pathlib import Path

from groundgym._terminal import inert
from groundgym.training.evaluation import compare, format_comparison


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("baseline", metavar="A.jsonl", help="the baseline's results, from eval --out or train")
    add("others", nargs="+", metavar="B.jsonl", help="results on the same problems")
    add("--by", action="append", default=[], metavar="COLUMN", help="also slice the gains by this")
    add("--asked-differently", action="store_true", help="allow other prompts, or blank pictures")
    add("--report", type=Path, metavar="X.html", help="write the tables as a page")
    add("--overwrite", action="store_true", help="let --report replace any file but the results")


def run(args: argparse.Namespace) -> None:
    own = "by", "asked_differently", "report", "overwrite"
    found = compare(args.baseline, *args.others, **{name: getattr(args, name) for name in own})
    print("\n\n".join(f"{inert(each.title)}\n{format_comparison(each)}" for each in found))
