"""A host on which Docker, upstream's commands and Isaac Sim are all doubles."""

import json
import shlex
import socketserver
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import unquote, urlparse

import pytest
import yaml

from tests.sim_bridge.isaac.upstream import IMAGE_ID

HERE = Path(__file__).parent


class DockerDaemon(BaseHTTPRequestHandler):
    """The few calls of Docker's API that the backend makes. A container is a file."""

    def do_GET(self):
        path = unquote(urlparse(self.path).path)
        answers = {
            "/version": {"ApiVersion": "1.44"},
            "/v1.44/info": {"Runtimes": {"runc": {}, "nvidia": {}}},
            "/v1.44/images/robotagentbench:native/json": {"Id": IMAGE_ID},
        }
        self.answer(200 if path in answers else 404, answers.get(path, {"message": "No such"}))

    def do_DELETE(self):
        url = urlparse(self.path)
        container = self.server.containers / Path(url.path).name
        found = container.exists() and "force=True" in url.query
        if found:
            container.unlink()
        self.answer(200 if found else 404, {"message": ""})

    def answer(self, status, value):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def host(tmp_path, monkeypatch):
    for folder in ("bin", "Runtime/source", "locks", "containers"):
        (tmp_path / folder).mkdir(parents=True)
    for file in ("Runtime/runtime.json", "release.json"):
        (tmp_path / file).write_text("{}")
    (tmp_path / "installation.json").write_text('{"version": "0.2.1"}')
    upstream = shlex.join([sys.executable, "-S", str(HERE / "upstream.py")])
    for name, script in {
        "python": f'exec {upstream} python "$@"',
        "docker": f'exec {upstream} docker "$@"',
        "nvidia-smi": 'test "$1" = --id=0 && echo "${DOUBLE_GPU_USE:-1, 0}"',
    }.items():
        (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "bin" / name).chmod(0o755)

    def configure(**changes):
        launcher = [sys.executable, str(HERE / "simulator.py"), "{task}", "{output}"]
        values = {
            "format_version": 1,
            "python": "bin/python",
            "runtime": "Runtime",
            "release": "release.json",
            "lock_root": "locks",
            "work_dir": "work",
            "commands": {"spread_tablecloth": launcher, "coffee_bag_interference": launcher},
        }
        (tmp_path / "isaac.yaml").write_text(yaml.safe_dump(values | changes))

    configure()
    # tmp_path can be too long for a socket.
    with (
        tempfile.TemporaryDirectory() as short,
        socketserver.UnixStreamServer(f"{short}/docker", DockerDaemon) as daemon,
    ):
        daemon.containers = tmp_path / "containers"
        threading.Thread(target=daemon.serve_forever, args=[0.01]).start()
        monkeypatch.setenv("DOCKER_HOST", f"unix://{short}/docker")
        monkeypatch.setenv("PATH", str(tmp_path / "bin"))
        monkeypatch.setenv("DOUBLE_CONTAINERS", str(daemon.containers))
        monkeypatch.setenv("OMNI_KIT_ACCEPT_EULA", "YES")  # For the double: no NVIDIA code runs.
        monkeypatch.setenv("GROUNDGYM_ISAAC_CONFIG", str(tmp_path / "isaac.yaml"))
        yield SimpleNamespace(
            configure=configure,
            containers=lambda: list(daemon.containers.iterdir()),
            caches=lambda: list(tmp_path.rglob("native_deployments/*")),
            pids=lambda: [int(path.read_text()) for path in tmp_path.rglob("pid")],
        )
        daemon.shutdown()
