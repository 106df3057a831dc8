"""Preparing one episode's container with upstream's own commands."""

import hashlib
import json
import os
import secrets
import shutil
import subprocess
from pathlib import Path
from typing import IO, Any

from groundgym._files import read_text
from groundgym.sim_bridge.backend import SimulatorError
from groundgym.sim_bridge.isaac.config import IsaacConfig
from groundgym.sim_bridge.isaac.host import image_id, remove_container
from groundgym.sim_bridge.launcher import describe_exit, last_words
from groundgym.sim_bridge.tasks import TASKS

# Upstream admits a run's output only below the folder of the task's owner.
_PROBE = "short_tasks/agent_probe_v1"
_ROOMS = f"{_PROBE}/cap_v1/native_tools/openend_control_adapter_v1"
_OWNERS = {
    "long": f"{_PROBE}/long_task_eval_setup_v1",
    "open_ended": _ROOMS,
    "discovery": f"{_ROOMS}/task_discovery_v1/four_scenarios_min10_v1",
}
_USUAL_OWNER = f"{_PROBE}/cap_v1"


class Run:
    """One episode's name, log and leftovers."""

    def __init__(self, config: IsaacConfig, task: str, episode: int) -> None:
        self._config, self._task, self._episode = config, task, episode
        self._runtime = config.runtime
        self.name = f"groundgym-{task}-{episode:02}-{secrets.token_hex(4)}"
        (config.work_dir / "logs").mkdir(parents=True, exist_ok=True)
        self.log: IO[bytes] = (config.work_dir / "logs" / f"{self.name}.log").open("a+b", 0)

    def prepare(self) -> tuple[list[str], Path]:
        """An argv that speaks upstream's protocol, and the folder that it writes scores to."""
        if self._task in self._config.commands:
            return self._configured_command()
        try:
            return self._container_command()
        except (ValueError, LookupError, TypeError) as error:
            raise SimulatorError(
                f"upstream's launch files are not in the form that we know: {error!r}"
            ) from error

    def clean_up(self) -> None:
        """Remove the container and its caches. Upstream's output stays, as the score's receipt."""
        remove_container(self.name)
        shutil.rmtree(self._runtime / "native_deployments" / self.name, ignore_errors=True)
        self.log.close()

    def _configured_command(self) -> tuple[list[str], Path]:
        output = self._config.work_dir / "runs" / self.name
        output.parent.mkdir(exist_ok=True)
        values = {"task": self._task, "episode": self._episode, "output": output, "name": self.name}
        values["gpu"] = self._config.gpus[0]
        argv = self._config.commands[self._task]
        for key, value in values.items():
            argv = [part.replace(f"{{{key}}}", str(value)) for part in argv]
        return argv, output

    def _container_command(self) -> tuple[list[str], Path]:
        config, image = self._config, image_id(self._config.image)
        folder, selection = self._restore(image)
        # For stock_wooden_tray_interference, upstream restores into a Runtime of its own.
        runtime = self._runtime = Path(selection["runtime"])
        run = ["--runtime", runtime, "--image", image, "--name", self.name]
        self._upstream("namespace", *run, "--prepare-native")

        # Upstream has no model-free recipe, so we take its demo's mounts and limits as they are,
        # and run the bare worker in place of the demo.
        gpu = ["--gpu", config.gpus[0], "--lock-root", config.lock_root]
        demo = json.loads(self._upstream("namespace", *run, "--run", *gpu, "--print-command"))
        docker = demo[: demo.index(image)]
        docker[docker.index("--name") + 1] = self.name
        source = Path(selection["source_root"])
        owner = source / _OWNERS.get(TASKS[self._task], _USUAL_OWNER)
        output = owner / "model_runs" / self.name / "native"
        output.parent.mkdir(parents=True)
        # A restored episode holds the host's absolute paths.
        docker += ["--mount", f"type=bind,src={runtime},dst={runtime}"]
        aliases = selection.get("readonly_resource_aliases") or []
        for alias in [{"source": folder, "target": folder}, *aliases]:
            docker += ["--mount", f"type=bind,src={alias['source']},dst={alias['target']},readonly"]
        argv = [
            *docker,
            *(image, "/usr/local/bin/python3.11", "-B", "-u"),
            *("-m", "robotagentbench.model_examples.native_worker", "--execute"),
            *("--runtime", runtime, "--sdk-site", "/opt/robotagentbench/native"),
            *("--launch", selection["launch"], "--input-root", source, "--output", output),
            *("--lock-root", "/locks", "--gpu", config.gpus[0]),
        ]
        if binding := selection.get("public_input_binding"):
            argv += ["--public-input-binding", binding]
        return [str(part) for part in argv], output

    def _restore(self, image: str) -> tuple[Path, dict[str, Any]]:
        """The saved episode's folder and selection, restored once for each installation."""
        config = self._config
        installation = f"{config.runtime} {image} ".encode() + config.release.read_bytes()
        digest = hashlib.sha256(installation).hexdigest()[:12]
        folder = config.work_dir / "restored" / f"{self._task}-{self._episode:02}-{digest}"
        if not (folder / "selection.json").exists():
            folder.parent.mkdir(exist_ok=True)
            for leftover in folder.parent.glob(f"{folder.name}*"):  # Of an interrupted restore.
                shutil.rmtree(leftover)
            host = os.environ.get("DOCKER_HOST")
            self._upstream(
                "model_examples.docker_workflow",
                *("restore", "--runtime", config.runtime, "--image", image),
                *("--release", config.release, "--task", self._task, "--episode", self._episode),
                *("--output", folder, *(("--docker-host", host) if host else ())),
            )
        return folder, json.loads(read_text(folder / "selection.json"))

    def _upstream(self, module: str, *arguments: object) -> bytes:
        """Run one of upstream's modules on the host, and return what it prints."""
        name, timeout_s = f"robotagentbench.{module}", self._config.reply_timeout_s
        try:
            done = subprocess.run(
                [str(part) for part in (self._config.python, "-m", name, *arguments)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=self.log,
                timeout=timeout_s,
            )
        except subprocess.TimeoutExpired:
            raise SimulatorError(f"{name} did not finish in {timeout_s} s") from None
        if done.returncode:
            raise SimulatorError(f"{name} {describe_exit(done.returncode)}{last_words(self.log)}")
        return done.stdout
