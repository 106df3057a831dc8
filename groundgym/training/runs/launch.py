"""From a config file to its algorithm, whose packages are imported only then."""

import importlib
import os
from pathlib import Path
from types import ModuleType
from typing import Any, Literal

from pydantic import BaseModel

from groundgym._config import read_config, refusal
from groundgym.training.evaluation.problem_set import first_seed
from groundgym.training.runs.config import RunConfig


class _Choice(BaseModel):
    algorithm: Literal["grpo", "ppo", "robot_ppo", "sft"]
    env: Any = None  # Only GRPO has this key, to train on episodes.


def load_config(
    path: str | os.PathLike[str], *, out: str | os.PathLike[str] | None = None
) -> RunConfig:
    """A training config, checked by its libraries too. `out` replaces its `output_dir`."""
    path = Path(path)
    algorithm = _module(read_config(path, _Choice))
    config = read_config(path, algorithm.Config, **({"output_dir": str(out)} if out else {}))
    try:
        first_seed(config.seed)
        algorithm.check(config)
    except (TypeError, ValueError) as error:  # The libraries raise both for a bad value.
        raise refusal(path, str(error)) from error
    return config


def train(
    config: RunConfig | str | os.PathLike[str], *, resume: bool = False
) -> dict[str, Any] | None:
    """Test, train and test again, as `groundgym train` does.

    Args:
        config: a YAML file, or what `load_config` made of one.
        resume: go on from the last checkpoint in the config's `output_dir`.

    Returns:
        What `results.json` holds. Of several ranks, all but the first return None.
    """
    config = config if isinstance(config, BaseModel) else load_config(config)
    return _module(config).train(config, resume=resume)


def _module(config: _Choice | RunConfig) -> ModuleType:
    has_episodes = config.algorithm == "grpo" and getattr(config, "env", None) is not None
    package = "grpo.episodes" if has_episodes else config.algorithm
    return importlib.import_module(f"groundgym.training.{package}.run")
