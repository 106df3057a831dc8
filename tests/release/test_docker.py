"""The images' files are checked and their commands are run. Nothing here builds one."""

import json
import re
import shlex
import subprocess
import sys
import sysconfig
import tempfile
import tomllib
from pathlib import Path

import pytest
import yaml

from groundgym.cli import main
from tests.sim_bridge.workers import running_worker

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())["services"]


def dockerfile(service):
    build = SERVICES[service]["build"]
    return ROOT / "docker" / build["context"] / build["dockerfile"]


def arguments(service, instruction):
    text = dockerfile(service).read_text().replace("\\\n", " ")
    return re.findall(rf"^{instruction} (.*)", text, re.MULTILINE)


def test_the_compose_files_follow_the_specification():
    files = ROOT.glob("docker/compose*.yaml")
    program = Path(sysconfig.get_path("scripts"), "check-jsonschema")
    command = [program, "--builtin-schema", "vendor.compose-spec", *files]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


@pytest.mark.parametrize("service", SERVICES)
def test_an_image_copies_what_pip_needs_and_only_what_the_context_has(service):
    copied = {name for line in arguments(service, "COPY") for name in line.split()[:-1]}
    allowed = re.findall(r"^!(.*)", (ROOT / ".dockerignore").read_text(), re.MULTILINE)
    assert {"groundgym", "pyproject.toml", "README.md", "constraints.txt"} <= copied <= set(allowed)
    assert all((ROOT / name).exists() for name in copied)


def test_the_trainers_extras_exist():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    (default,) = arguments("trainer", "ARG")
    assert set(default.removeprefix("EXTRAS=").split(",")) <= set(project["optional-dependencies"])


def test_the_services_commands_work_together(tmp_path, monkeypatch):
    serve = json.loads(*arguments("worker", "CMD"))
    check = json.loads(arguments("worker", "HEALTHCHECK")[0].partition("CMD")[2])
    train = shlex.split(SERVICES["trainer"]["command"])
    assert serve == ["groundgym", "worker", "--address", check[2]]
    volume = f"socket:{Path(check[2].removeprefix('unix:')).parent}"
    assert all(volume in service["volumes"] for service in SERVICES.values())

    def health(address):
        script = ROOT / "docker" / Path(check[1]).name
        return subprocess.run([sys.executable, script, address], capture_output=True).returncode

    monkeypatch.chdir(tmp_path)
    with (
        tempfile.TemporaryDirectory() as short,  # tmp_path can be too long for a socket.
        running_worker("--address", f"unix:{short}/socket") as (_, address),
    ):
        assert health(address) == 0
        train[train.index(check[2])] = address
        assert main([*train[1:], "--max-rows", "10"]) == 0
    assert health(f"unix:{tmp_path}/nothing") == 1
    result = json.loads(Path("runs/coffee/prepare_coffee/episode-01.json").read_text())
    assert result["rows_executed"] == 10
