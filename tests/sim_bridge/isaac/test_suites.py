"""Suites and workers on the Isaac backend, against the doubles."""

import json
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from groundgym.cli import main
from groundgym.sim_bridge.isaac.backend import IsaacBackend
from groundgym.sim_bridge.isaac.config import load_config
from groundgym.sim_bridge.server import serving
from tests.sim_bridge.workers import still


@pytest.fixture
def rollout(tmp_path):
    np.save(tmp_path / "rows.npy", still(3))
    options = ["--backend", "isaac", "--policy", f"recorded:{tmp_path / 'rows.npy'}"]
    return lambda words: main(["rollout", *words.split(), *options, "--out", str(tmp_path / "out")])


def test_a_suite_lists_what_cannot_be_set_up_apart_from_its_scores(rollout, tmp_path, capsys):
    with (
        closing(IsaacBackend(load_config(None))) as backend,
        serving(backend, "127.0.0.1:0", max_episodes=1, idle_s=600) as address,
    ):
        assert rollout(f"--suite robustness --episodes 1 --address {address}") == 1
    summary = json.loads((tmp_path / "out/summary.json").read_text())
    assert [(error["phase"], "coffee" in error["task"]) for error in summary["errors"]] == [
        ("setup", True)
    ] * 3
    (row,) = summary["scorecard"]
    assert (row["dimension"], row["tasks"], row["official"]) == ("robustness", 3, False)
    out, err = capsys.readouterr()
    assert "3/6" in out
    assert "episodes without a score: 3 with a setup error" in err


def test_each_worker_has_a_gpu_of_its_own(rollout, host, tmp_path, capsys):
    # Neither simulator starts before the other has its GPU, so both workers must take part.
    script = 'echo >"$0/gpu-$1"; until [ -e "$0/gpu-4" -a -e "$0/gpu-6" ]; do /bin/sleep 0.1; done'
    simulator = [
        sys.executable,
        str(Path(__file__).with_name("simulator.py")),
        "{task}",
        "{output}",
    ]
    launcher = ["/bin/sh", "-c", f'{script}; shift; exec "$@"', str(tmp_path), "{gpu}", *simulator]
    host.configure(gpus=[4, 6], commands={"spread_tablecloth": launcher}, reply_timeout_s=120)
    assert rollout("spread_tablecloth --episodes 1-2 --workers 3") == 1
    assert "3 workers need a GPU each" in capsys.readouterr().err
    assert rollout("spread_tablecloth --episodes 1-2 --workers 2") == 0
    assert sorted(path.name for path in tmp_path.glob("gpu-*")) == ["gpu-4", "gpu-6"]


def test_a_container_gets_the_gpu_that_the_environment_names(rollout, monkeypatch, tmp_path):
    monkeypatch.setenv("GROUNDGYM_ISAAC_GPU", "5")
    assert rollout("hang_cap --episodes 1") == 0
    assert [path.read_text() for path in tmp_path.rglob("gpu")] == ["5"]
