"""The host's Docker, GPU and licence: what is missing, and removing a container."""

import logging
import os
import platform
import shutil
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from groundgym._checks import import_extra
from groundgym._files import read_object
from groundgym.sim_bridge.backend import SimulatorError
from groundgym.sim_bridge.isaac.config import SPECIAL_TASKS, IsaacConfig, load_config

_LICENCE_VARIABLE = "OMNI_KIT_ACCEPT_EULA"
_TIMEOUT_S = 60
_FREE_GPU_MIB = 32

_log = logging.getLogger(__name__)


class Finding(NamedTuple):
    ok: bool
    text: str


def require_licence() -> None:
    """Raise unless the user has accepted NVIDIA's licence, which only they can do."""
    if os.environ.get(_LICENCE_VARIABLE, "").upper() not in ("YES", "Y", "1"):
        raise ValueError(
            "Isaac Sim is under NVIDIA's Omniverse licence: "
            f"if you have read and accept it, set {_LICENCE_VARIABLE}=YES"
        )


def bank_version(config: IsaacConfig) -> str:
    """The saved episodes' version, from the receipt that upstream's download leaves."""
    receipt = config.release.with_name("installation.json")
    if not isinstance(version := read_object(receipt).get("version"), str) or not version:
        raise ValueError(f"{receipt} names no version: download the saved episodes again")
    return version


def image_id(image: str) -> str:
    """The id of a local image. Nothing is pulled."""
    with _docker() as client:
        with suppress(import_extra("docker.errors", "isaac").NotFound):
            return str(client.images.get(image).id)
        raise SimulatorError(f"Docker has no image {image}: build it from upstream's Dockerfile")


def remove_container(name: str) -> None:
    """Kill and remove a container if it is still there: it outlives a killed `docker run`."""
    try:
        with _docker() as client, suppress(import_extra("docker.errors", "isaac").NotFound):
            client.api.remove_container(name, force=True)
    except (SimulatorError, ImportError) as error:
        _log.warning("the container %s may still be running: %s", name, error)


def check_host(config_path: Path | None) -> Iterator[Finding]:
    """Each thing that the backend needs, and whether it is here. Nothing is started."""
    yield _finding("Linux on x86_64", _require_platform)
    yield _finding("NVIDIA's licence accepted", require_licence)
    yield _finding("the docker command", lambda: _require_program("docker"))
    yield (daemon := _finding("Docker with the NVIDIA runtime", _require_nvidia_runtime))
    yield (configured := _finding("the configuration", lambda: load_config(config_path)))
    if not configured.ok:
        yield _finding("an NVIDIA GPU", lambda: _require_gpu(0))
        return
    config = load_config(config_path)
    for gpu in config.gpus:
        yield _finding(f"GPU {gpu}", partial(_require_gpu, gpu))
    if daemon.ok:
        yield _finding(f"the image {config.image}", lambda: image_id(config.image))
    yield _finding("upstream's package", lambda: _require_upstream(config))
    yield _finding("upstream's Runtime", (config.runtime / "runtime.json").stat)
    yield _finding("the saved episodes", config.release.stat)
    yield _finding("the saved episodes' version", lambda: bank_version(config))
    yield _finding("the folder of GPU locks", config.lock_root.stat)
    for task, command in config.commands.items():
        yield _finding(f"the command for {task}", partial(_require_program, command[0]))
    if others := [task for task in SPECIAL_TASKS if task not in config.commands]:
        yield Finding(True, f"every task but those with no command yet: {', '.join(others)}")


@contextmanager
def _docker() -> Iterator[Any]:
    docker = import_extra("docker", "isaac")
    try:
        with closing(docker.from_env(timeout=_TIMEOUT_S)) as client:
            yield client
    except (docker.errors.DockerException, OSError) as error:
        raise SimulatorError(f"cannot use Docker: {error}") from None


def _finding(subject: str, require: Callable[[], object]) -> Finding:
    try:
        require()
    except (ValueError, OSError, ImportError, SimulatorError, subprocess.SubprocessError) as error:
        return Finding(False, f"{subject}: {' '.join(str(error).split())}")
    return Finding(True, subject)


def _require_platform() -> None:
    if (platform.system(), platform.machine()) != ("Linux", "x86_64"):
        raise ValueError(f"this is {platform.system()} on {platform.machine()}")


def _require_program(name: str) -> None:
    if not shutil.which(name):
        raise ValueError(f"there is no program {name}")


def _require_nvidia_runtime() -> None:
    with _docker() as client:
        if "nvidia" not in client.info().get("Runtimes", {}):
            raise ValueError("install the NVIDIA Container Toolkit")


def _require_gpu(index: int) -> None:
    _require_program("nvidia-smi")
    fields = "--query-gpu=memory.used,utilization.gpu"
    query = ["nvidia-smi", f"--id={index}", fields, "--format=csv,noheader,nounits"]
    listed = subprocess.run(query, capture_output=True, text=True, timeout=_TIMEOUT_S)
    if listed.returncode:
        raise ValueError("nvidia-smi does not list it")
    used_mib, load_percent = map(int, listed.stdout.split(","))
    if used_mib > _FREE_GPU_MIB or load_percent:
        raise ValueError(
            f"it is in use ({used_mib} MiB, {load_percent}% load), and upstream needs it free"
        )


def _require_upstream(config: IsaacConfig) -> None:
    command = [str(config.python), "-m", "robotagentbench", "--version"]
    if subprocess.run(command, capture_output=True, timeout=_TIMEOUT_S).returncode:
        raise ValueError(f"{config.python} cannot run robotagentbench")
