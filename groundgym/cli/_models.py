"""The options that say how a model runs, shared by the commands that take one."""

import argparse
import json
from collections.abc import Collection
from dataclasses import fields
from typing import Any

from groundgym.cli._sources import given
from groundgym.training.policies import ModelSettings

_OPTIONS = [field.name for field in fields(ModelSettings) if field.name not in ("model", "seed")]


def add_model_options(parser: argparse.ArgumentParser, *, without: Collection[str] = ()) -> None:
    """Add the options that `model_settings` reads. The model's name is the command's own."""
    group = parser.add_argument_group("model options")

    def add(flag: str, summary: str, name: str = "", **options: Any) -> None:
        if flag in without:
            return
        name = name or flag.removeprefix("--").replace("-", "_")
        if (default := getattr(ModelSettings, name, None)) is not None:
            summary += f" (default: {default})"
        group.add_argument(flag, dest=name, help=summary, **options)

    json_object: dict[str, Any] = {"type": _json_object, "metavar": "JSON"}
    add("--system", "a system prompt", metavar="TEXT")
    add("--max-new-tokens", "the longest reply, with its reasoning", type=int, metavar="N")
    add("--temperature", "default: 0, or the model's own for several samples", type=float)
    add("--extra-body", "further request fields (openai) or generate options (hf)", **json_object)
    add("--batch-size", "prompts in a forward pass, or requests in flight", type=int, metavar="N")
    add("--device-map", "hf: where the weights go")
    add("--processor-options", "hf: such as '{\"max_pixels\": 200704}'", **json_object)
    add("--timeout", "openai: seconds for each attempt", "timeout_s", type=float, metavar="S")
    add("--retries", "openai: further attempts after a fault", type=int, metavar="N")


def model_settings(args: argparse.Namespace, model: str, *, seed: int = 0) -> ModelSettings:
    """`model` with the parsed options."""
    return ModelSettings(model, seed=seed, **given(args, *_OPTIONS))


def _json_object(text: str) -> dict[str, Any]:
    try:
        value = json.loads(text)
    except json.JSONDecodeError:
        value = None
    if not isinstance(value, dict):
        raise argparse.ArgumentTypeError(f"expected a JSON object, not {text!r}")
    return value
