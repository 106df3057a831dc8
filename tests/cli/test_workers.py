"""`--workers`: the same files as from one process. `--ray` is in tests/executor."""

import json
import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from groundgym.cli import main
from tests.executor.outputs import written
from tests.sim_bridge.workers import eventually, has_ended, running_worker


@pytest.mark.parametrize(
    "command",
    [
        "export count --limit 18 --format verl --prompt-suffix Go. --out {}",
        "eval --data {data} --batch-size 2 --blank --out {}/results.jsonl",
    ],
)
def test_two_workers_write_what_one_process_does(tmp_path, command):
    if "{data}" in command:
        flags = ["--num-scenes", "1", "--video-frames", "8", "--per-type", "1"]
        assert main(["generate", *flags, "--out", str(tmp_path / "data")]) == 0
    for workers in "12":
        words = [
            word.format(tmp_path / workers, data=tmp_path / "data") for word in command.split()
        ]
        assert main([*words, "--workers", workers]) == 0
    assert written(tmp_path / "2") == written(tmp_path / "1")


def test_a_killed_suite_leaves_no_process_and_resumes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))
    variables = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    with running_worker() as (_, address):
        command = "rollout --suite reasoning --episodes 1 --max-rows 1 --image-size 48"
        command += f" --policy py:tests.executor.jobs:HangsAfterAnEpisode --address {address} --out"
        assert main([*command.split(), "alone"]) == 0

        Path("hang").touch()
        first = Path("killed/select_drink/episode-01.json")
        arguments = [sys.executable, "-m", "groundgym", *command.split(), "killed"]
        with subprocess.Popen([*arguments, "--workers", "2"], env=variables) as driver:
            eventually(lambda: first.exists() or driver.poll() is not None, timeout_s=300)
            workers = psutil.Process(driver.pid).children()
            driver.kill()
        assert len(workers) >= 2
        assert eventually(lambda: all(has_ended(worker.pid) for worker in workers))
        assert not Path("killed/summary.json").exists()
        kept = first.stat().st_ino

        Path("hang").unlink()
        assert main([*command.split(), "killed"]) == 0
    assert first.stat().st_ino == kept
    assert written(Path("killed")) == written(Path("alone"))
    assert json.loads(Path("killed/summary.json").read_text())["scorecard"][0]["episodes"] == 4


def test_each_model_needs_a_gpu_if_asked(monkeypatch, capsys):
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "2,5")
    assert main(["eval", "count", "--workers", "3", "--gpu-per-worker"]) == 1
    assert "3 workers need a GPU each, but CUDA_VISIBLE_DEVICES lists 2" in capsys.readouterr().err
