"""Where RobotAgentBench is installed on this host, from the operator's YAML file."""

import os
from pathlib import Path
from typing import Annotated

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    GetPydanticSchema,
    ValidationInfo,
)

from groundgym._checks import as_int, brief, check_choice, check_int
from groundgym._config import Count, Name, Section, Version1, read_config
from groundgym._files import as_path
from groundgym.sim_bridge.tasks import CLOTH_TASKS, TASKS

CONFIG_VARIABLE = "GROUNDGYM_ISAAC_CONFIG"
GPU_VARIABLE = "GROUNDGYM_ISAAC_GPU"  # Stands in for `gpus`, to give each worker its own.

# Upstream runs these through launchers of their own, so each needs an entry in `commands`.
SPECIAL_TASKS = (
    *CLOTH_TASKS,
    *(task for task, family in TASKS.items() if family == "recovery"),
    *(task for task, family in TASKS.items() if family == "robustness" and "coffee" in task),
)


def _beside_the_file(text: str, info: ValidationInfo) -> Path:
    return Path(info.context or "", as_path(text))


_Path = Annotated[Path, GetPydanticSchema(lambda _, of: of(Name)), AfterValidator(_beside_the_file)]
_RealPath = Annotated[_Path, AfterValidator(Path.resolve)]  # Upstream refuses links.
_Task = Annotated[str, AfterValidator(lambda task: check_choice("the task", task, TASKS))]


def _gpus(value: object) -> list[int]:
    listed = value if isinstance(value, list) else [value]
    gpus = [check_int("each item", as_int(gpu), 0) for gpu in listed]
    if not gpus or len(set(gpus)) < len(gpus):
        raise ValueError(f"gpus must list at least one GPU, and none twice, not {brief(value)}")
    return gpus


def _arguments(command: object) -> list[str]:
    if isinstance(command, list) and command and all(type(part) in (str, int) for part in command):
        return [str(part) for part in command]
    raise ValueError(
        f'expected a list of arguments, with quotes around "{{episode}}" and the like, '
        f"not {brief(command)}"
    )


class IsaacConfig(Section):
    """The file's keys, with absolute paths."""

    format_version: Version1 = 1
    python: _Path  # The interpreter that has upstream's package. In a venv it must stay a link.
    runtime: _RealPath  # Upstream's configured Runtime folder.
    release: _RealPath  # The saved episodes' release.json.
    lock_root: _RealPath  # The host's one folder of GPU locks.
    work_dir: _RealPath  # Ours, for restored episodes and logs.
    image: Name = "robotagentbench:native"
    # One for each of a rollout's workers. A lone worker takes the first.
    gpus: Annotated[tuple[int, ...], BeforeValidator(_gpus)] = (0,)
    reply_timeout_s: Count = 600
    # For each task, an argv that speaks upstream's protocol.
    commands: Annotated[
        dict[_Task, Annotated[list[str], BeforeValidator(_arguments)]],
        BeforeValidator(lambda commands: commands or {}),
    ] = Field(default_factory=dict)


def load_config(path: Path | None) -> IsaacConfig:
    """Read `path`, or else the file that the environment names."""
    if path is None:
        if not os.environ.get(CONFIG_VARIABLE):
            raise ValueError(
                f"the isaac backend needs a configuration: set {CONFIG_VARIABLE} or "
                "pass --isaac-config (see docs/isaac.md)"
            )
        path = Path(os.environ[CONFIG_VARIABLE])
    if chosen := os.environ.get(GPU_VARIABLE):
        return read_config(path, IsaacConfig, gpus=check_int(GPU_VARIABLE, as_int(chosen), 0))
    return read_config(path, IsaacConfig)
