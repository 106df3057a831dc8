"""A worker, and `groundgym rollout` on it."""

import json
import sys
from types import SimpleNamespace

import pytest

from groundgym.cli import main
from tests.sim_bridge.workers import running_worker


@pytest.fixture(scope="module")
def address():
    with running_worker() as (_, address):
        yield address


@pytest.fixture
def rollout(address, tmp_path):
    def rollout(*arguments, out="out", address=address):
        options = ["--out", tmp_path / out, "--address", address]
        return main(["rollout", *map(str, (*arguments, *options))])

    return rollout


@pytest.fixture
def read(tmp_path):
    return lambda name, out="out": json.loads((tmp_path / out / f"{name}.json").read_text())


@pytest.fixture
def use_policy(monkeypatch):
    """Give the name under which `rollout` finds a policy with these methods."""

    def use_policy(**methods):
        module = SimpleNamespace(make=lambda: SimpleNamespace(**methods), __spec__=None)
        monkeypatch.setitem(sys.modules, "my_policy", module)
        return "py:my_policy:make"

    return use_policy
