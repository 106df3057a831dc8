"""Each `test_<harness>.py` runs in that harness's environment, which `make integrations` builds."""

import os
import runpy
import subprocess
import sys
from pathlib import Path

import pytest

from tests.integrations.exam import Exam
from tests.integrations.plays import PLAYS
from tests.integrations.server import serving

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
collect_ignore = [f"test_{path.stem}.py" for path in HERE.glob("requirements/*.txt")]


@pytest.fixture(scope="session")
def audit_hook():
    runpy.run_path(str(HERE / "offline/sitecustomize.py"))


@pytest.fixture(autouse=True)
def remote_hosts(audit_hook, tmp_path, monkeypatch):
    """No test, example or harness may try to reach another machine."""
    (log := tmp_path / "remote-hosts").touch()
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("REMOTE_HOSTS_LOG", str(log))
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(map(str, [HERE / "offline", ROOT])))
    monkeypatch.setenv("no_proxy", "*")
    yield log
    assert log.read_text() == ""


@pytest.fixture
def server(monkeypatch):
    with serving() as server:
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        monkeypatch.setenv("OPENAI_API_KEY", "none")
        yield server


@pytest.fixture
def exam(server):
    """Called with whether the harness is told of replies that the token limit cut off."""
    return lambda *, cuts: Exam(server, cuts=cuts)


@pytest.fixture(params=PLAYS)
def plays(request, server):
    server.plays = PLAYS[request.param]()
    return server.plays


@pytest.fixture
def run():
    """Run an example or a program of this environment, and give what it printed."""

    def run(name, *arguments):
        example = ROOT / "examples/integrations" / name
        start = (
            [sys.executable, example]
            if name.endswith(".py")
            else [Path(sys.executable).with_name(name)]
        )
        done = subprocess.run([*start, *map(str, arguments)], capture_output=True, text=True)
        assert done.returncode == 0, done.stderr[-4000:]
        return done.stdout

    return run
