"""`groundgym robospatial`: RoboSpatial-Home, with the official evaluator's arguments and files."""

import argparse
import sys
from pathlib import Path

from groundgym._config import read_config
from groundgym._files import as_path
from groundgym._terminal import inert
from groundgym.cli._models import add_model_options, model_settings
from groundgym.envs.frozen.robospatial_files import HUB_ID
from groundgym.rewards.conventions import CONVENTIONS
from groundgym.training.policies import MODEL_FORMS
from groundgym.training.robospatial import scoring
from groundgym.training.robospatial.config import EvaluatorConfig
from groundgym.training.robospatial.replies import resolve_model
from groundgym.training.robospatial.run import RoboSpatialSettings, run_robospatial


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    names = "llava_next, spatialvlm, robopoint, qwen2vl, molmo, gpt"
    add("model_name", nargs="?", metavar="MODEL_NAME", help=f"{names}, {MODEL_FORMS}")
    add("model_path", nargs="?", metavar="MODEL_PATH", help="other weights, or how it is served")
    add("--results", type=Path, metavar="FILE", help="score saved predictions in place of a model")
    add("--config", type=Path, metavar="YAML", help="the official evaluator's config")
    add("--data", help=f"a folder, parquet files or a Hub id (default: the config's, or {HUB_ID})")
    add("--out", type=Path, metavar="FOLDER", help="default: the config's, or ./results")
    add("--dry-run", action="store_true", help="only the first 3 items of each file")
    add("--num-points-to-match", type=int, metavar="N", help="default: the config's, or 2")
    add(
        "--point-rule",
        choices=scoring.POINT_RULES,
        default="mask",
        help="the current official rule (mask, the default) or the earlier one (polygon)",
    )
    add(
        "--convention",
        choices=CONVENTIONS,
        default="unit",
        help="how the model writes points, for the strict score only (default: unit)",
    )
    add("--no-progress", action="store_true", help="show no progress bar")
    add("--overwrite", action="store_true", help="replace the files of an earlier run")
    add_model_options(parser)


def run(args: argparse.Namespace) -> int:
    """A flag wins over the config."""
    model = args.model_name and resolve_model(args.model_name, args.model_path)
    config = read_config(args.config, EvaluatorConfig) if args.config else EvaluatorConfig()
    home, count = config.datasets.robospatial_home, args.num_points_to_match
    if args.config and not (args.data or "robospatial_home" in config.datasets.model_fields_set):
        raise ValueError(f"{args.config} has no datasets.robospatial_home section")
    settings = RoboSpatialSettings(
        model=model_settings(args, model) if model else None,
        predictions=args.results,
        name=args.model_name,
        data=args.data or home.data_dir.replace("\\", "/") or home.dataset_name or HUB_ID,
        out=(args.out or as_path(config.output.output_dir or "results")).expanduser(),
        rules=scoring.Rules(
            point_rule=args.point_rule,
            points_to_match=config.evaluation.num_points_to_match if count is None else count,
            convention=args.convention,
        ),
        dry_run=args.dry_run,
        overwrite=args.overwrite,
    )
    evaluation, aggregate, warnings = run_robospatial(settings, progress=not args.no_progress)
    print(inert(f"{scoring.format_scores(evaluation)}\nSaved to {aggregate}"))
    for warning in warnings:
        print(f"groundgym robospatial: warning: {warning}", file=sys.stderr)
    return int(bool(evaluation.unscored))
