"""`groundgym robospatial`: RoboSpatial-Home, with the official evaluator's arguments and files."""

import argparse
import sys
from pathlib import Path
from typing import Any

from groundgym._checks import as_int, as_text, brief
from groundgym._files import as_path, read_yaml
from groundgym._terminal import inert
from groundgym.cli._models import add_model_options, model_settings
from groundgym.envs.frozen.robospatial_files import HUB_ID
from groundgym.rewards.conventions import CONVENTIONS
from groundgym.rewards.robospatial import DEFAULT_POINTS_TO_MATCH
from groundgym.training.policies import MODEL_FORMS
from groundgym.training.robospatial import scoring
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
    model = args.model_name and resolve_model(args.model_name, args.model_path)
    data, out, rules = _settings(args)
    settings = RoboSpatialSettings(
        model=model_settings(args, model) if model else None,
        predictions=args.results,
        name=args.model_name,
        data=data,
        out=out,
        rules=rules,
        dry_run=args.dry_run,
        overwrite=args.overwrite,
    )
    evaluation, aggregate, warnings = run_robospatial(settings, progress=not args.no_progress)
    print(inert(f"{scoring.format_scores(evaluation)}\nSaved to {aggregate}"))
    for warning in warnings:
        print(f"groundgym robospatial: warning: {warning}", file=sys.stderr)
    return int(bool(evaluation.unscored))


def _settings(args: argparse.Namespace) -> tuple[str, Path, scoring.Rules]:
    """The data, the output folder and the rules. A flag wins over the config."""
    config = read_yaml(args.config) if args.config else {}

    def setting(key: str, kind: type) -> Any:
        value: Any = config
        for part in key.split("."):
            if value is not None and not isinstance(value, dict):
                raise ValueError(f"{args.config}: expected a mapping that holds {key}")
            value = (value or {}).get(part)
        value = as_int(value) if kind is int else as_text(value)
        if value is not None and type(value) is not kind:
            wanted = f"{key} must be of type {kind.__name__}"
            raise ValueError(f"{args.config}: {wanted}, not {brief(value)}")
        return value

    section = "datasets.robospatial_home"
    if (
        args.config
        and not args.data
        and "robospatial_home" not in (setting("datasets", dict) or {})
    ):
        raise ValueError(f"{args.config} has no {section} section")
    data_dir = setting(f"{section}.data_dir", str)
    folder = args.data or (data_dir and data_dir.replace("\\", "/"))
    hub_id = setting(f"{section}.dataset_name", str)
    if not (folder or hub_id) and (others := setting(section, dict)):
        raise ValueError(
            f"{args.config}: {section} needs data_dir or dataset_name, not {brief(list(others))}"
        )
    out = (args.out or as_path(setting("output.output_dir", str) or "results")).expanduser()
    counts = args.num_points_to_match, setting("evaluation.num_points_to_match", int)
    rules = scoring.Rules(
        point_rule=args.point_rule,
        points_to_match=next((n for n in counts if n is not None), DEFAULT_POINTS_TO_MATCH),
        convention=args.convention,
    )
    return folder or hub_id or HUB_ID, out, rules
