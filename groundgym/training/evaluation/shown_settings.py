"""A run's settings as a report shows them. Reports get passed on, so they hold no secret."""

import re
from collections.abc import Mapping
from typing import Any

from groundgym.training.policies import ModelSettings

# A server may take a key under any name, so text is shown only under names that are known.
_PLAIN_TEXT = re.compile(r"(\w+_)?(effort|verbosity|type|level|stop|revision)")
_SECRET = re.compile(r"(key|token|secret|password)$", re.IGNORECASE)


def model_as_shown(model: ModelSettings) -> dict[str, Any]:
    """The settings that decide a model's replies, without its server's address."""
    shown: dict[str, Any] = {"model": model.model, "system": model.system}
    if model.kind in ("hf", "openai"):
        shown |= {
            "max_new_tokens": model.max_new_tokens,
            "temperature": "default" if model.temperature is None else model.temperature,
            "extra_body": _without_secrets(model.extra_body),
            "processor_options": _without_secrets(model.processor_options or {}),
        }
    return shown | ({"model_seed": model.seed} if model.kind in ("hf", "random") else {})


def _without_secrets(value: Any, name: str = "") -> Any:
    if _SECRET.search(name):
        return "(hidden)"
    if isinstance(value, Mapping):
        return {str(key): _without_secrets(each, str(key)) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_without_secrets(each, name) for each in value]
    if value is None or isinstance(value, int | float):
        return value
    return str(value) if _PLAIN_TEXT.fullmatch(name) else "(hidden)"
