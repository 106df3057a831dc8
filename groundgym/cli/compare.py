"""`groundgym compare`: paired differences between results files, or rollout folders."""

import argparse
from pathlib import Path

from groundgym._checks import refuse
from groundgym._terminal import inert
from groundgym.training.evaluation import compare, format_comparison
from groundgym.training.robot.comparison import compare_rollouts, format_rollouts


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "baseline",
        metavar="A",
        help="the baseline: results of eval or train, or a rollout's folder",
    )
    add("others", nargs="+", metavar="B", help="results on the same problems or episodes")
    add("--by", action="append", default=[], metavar="COLUMN", help="also slice the gains by this")
    add("--asked-differently", action="store_true", help="allow other prompts, or blank pictures")
    add("--report", type=Path, metavar="X.html", help="write the tables as a page")
    add("--overwrite", action="store_true", help="let --report replace any file but the results")


def run(args: argparse.Namespace) -> None:
    if Path(args.baseline).is_dir():
        refuse([name for name in ("by", "asked_differently") if getattr(args, name)], "on rollouts")
        page = {"report": args.report, "overwrite": args.overwrite}
        print(format_rollouts(args.baseline, compare_rollouts(args.baseline, *args.others, **page)))
        return
    own = "by", "asked_differently", "report", "overwrite"
    found = compare(args.baseline, *args.others, **{name: getattr(args, name) for name in own})
    print("\n\n".join(f"{inert(each.title)}\n{format_comparison(each)}" for each in found))
