"""`groundgym export`: write problems for another trainer or evaluator."""

import argparse
from pathlib import Path

from groundgym.cli._selection import add_selection_options, selection_from
from groundgym.cli._workers import add_worker_options, open_executor
from groundgym.export import FORMATS, export


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    splits = ", ".join(f"{form.split} for {name}" for name, form in FORMATS.items())
    add_selection_options(parser, split=splits)
    summaries = "; ".join(f"{name}: {form.summary}" for name, form in FORMATS.items())
    add("--format", choices=FORMATS, default="hf", help=f"{summaries} (default: hf)")
    add("--prompt-suffix", metavar="TEXT", help="verl, sft: replaces the line on how to answer")
    add("--out", type=Path, required=True, metavar="DIR", help="a new or empty folder")
    add_worker_options(parser)


def run(args: argparse.Namespace) -> None:
    selection = selection_from(args)
    with open_executor(args) as executor:
        count = export(
            selection,
            args.out,
            format=args.format,
            prompt_suffix=args.prompt_suffix,
            executor=executor,
        )
    split = selection.options.get("split", FORMATS[args.format].split)
    print(f"Wrote {count} {split} problems to {args.out}")
