"""`groundgym eval`: score a model on a dataset or an environment id."""

import argparse
from pathlib import Path

from groundgym._terminal import inert
from groundgym.cli._models import add_model_options, model_settings
from groundgym.cli._selection import add_selection_options, selected_problems
from groundgym.cli._workers import add_worker_options, open_executor
from groundgym.training.evaluation import examine, format_table, summarize
from groundgym.training.policies import MODEL_FORMS
from groundgym.training.report import check_report_path, write_report

_OPENAI_BATCHES_AT_ONCE = 8  # So that one slow reply seldom leaves the server idle.


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add_selection_options(parser, split="test", max_frames=8)
    add("--model", default="random", help=f"{MODEL_FORMS} (default: random)")
    add("--samples", type=int, default=1, metavar="K", help="replies to each problem, for pass@K")
    add("--prompt-suffix", metavar="TEXT", help="replaces the answer-format instruction")
    add("--strict", action="store_true", help="ask for an <answer> block, and read only that")
    add("--blank", action="store_true", help="show plain grey pictures")
    add("--out", type=Path, metavar="X.jsonl", help="append results here, resuming what is there")
    add("--report", type=Path, metavar="X.html", help="write a page with every reply")
    add("--overwrite", action="store_true", help="start --out afresh")
    add_model_options(parser)
    add_worker_options(parser, runs_a_model=True)


def run(args: argparse.Namespace) -> None:
    model = model_settings(args, args.model, seed=args.seed)
    if args.samples > 1 and model.temperature == 0:
        raise ValueError("--samples needs a temperature above 0, or each would be the same")
    problems = selected_problems(args, split="test")
    problems = problems.with_suffix(args.prompt_suffix, in_block=args.strict)
    if args.blank:
        problems = problems.blanked()
    if args.report:
        check_report_path(args.report, results=args.out, overwrite=args.overwrite)
    with open_executor(args) as executor:
        results = examine(
            model.load,
            problems,
            out=args.out,
            settings=model.identity() if args.out else None,
            overwrite=args.overwrite,
            samples=args.samples,
            deterministic=args.samples == 1,
            strict=args.strict,
            batch_size=model.batch_size
            * (_OPENAI_BATCHES_AT_ONCE if model.kind == "openai" else 1),
            executor=executor,
        )
    title = f"{args.model} on {args.data or args.env}" + (", blank pictures" if args.blank else "")
    print(f"{inert(title)}\n{format_table(summarize(results, problems.blind))}")
    if args.report:
        write_report(args.report, title, problems, results)
    if errors := [result.error for result in results if result.error is not None]:
        advice = " Run the command again to retry them." if args.out else ""
        raise RuntimeError(
            f"{len(errors)} of {len(results)} requests failed, so there is no overall score."
            f"{advice} The first: {errors[0]}"
        )
