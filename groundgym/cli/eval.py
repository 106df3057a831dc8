"""`groundgym eval`: score a model on a dataset or an environment id."""

import argparse
from pathlib import Path

from groundgym._terminal import inert
from groundgym.cli._models import add_model_options, model_settings
from groundgym.cli._selection import add_selection_options, selection_from
from groundgym.cli._workers import add_worker_options, open_executor
from groundgym.training.evaluation import EvalSettings, evaluate, format_table
from groundgym.training.policies import MODEL_FORMS


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_selection_options(parser, split="test")
    add("--model", default="random", help=f"{MODEL_FORMS} (default: random)")
    add("--samples", type=int, default=1, metavar="K", help="replies to each problem, for pass@K")
    add("--prompt-suffix", metavar="TEXT", help="replaces the answer-format instruction")
    add("--strict", action="store_true", help="ask for an <answer> block, and read only that")
    add("--blank", action="store_true", help="show plain grey pictures")
    add("--by", action="append", default=[], metavar="COLUMN", help="also slice the scores by this")
    add("--out", type=Path, metavar="X.jsonl", help="append results here, resuming what is there")
    add("--report", type=Path, metavar="X.html", help="write a page with every reply")
    add("--overwrite", action="store_true", help="start --out afresh")
    add_model_options(parser)
    add_worker_options(parser, runs_a_model=True)


def run(args: argparse.Namespace) -> None:
    own = "samples", "prompt_suffix", "strict", "blank", "by", "out", "report", "overwrite"
    settings = EvalSettings(
        selection_from(args),
        model_settings(args, args.model, seed=args.seed),
        **{name: getattr(args, name) for name in own},
    )
    with open_executor(args) as executor:
        evaluation = evaluate(settings, executor=executor)
    print(f"{inert(settings.title)}\n{format_table(evaluation.table)}")
    for column, table in evaluation.slices.items():
        print(f"\n{format_table(table, column)}")
    if errors := [result.error for result in evaluation.results if result.error is not None]:
        advice = " Run the command again to retry them." if args.out else ""
        raise RuntimeError(
            f"{len(errors)} of {len(evaluation.results)} requests failed, so there is no overall "
            f"score.{advice} The first: {errors[0]}"
        )
