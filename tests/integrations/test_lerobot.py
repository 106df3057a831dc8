"""`groundgym record`, and LeRobot's own commands on what it writes."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import torch
from lerobot.configs import FeatureType, NormalizationMode, PolicyFeature
from lerobot.datasets import LeRobotDataset
from lerobot.processor import NormalizerProcessorStep

from groundgym.cli import main
from groundgym.envs.household import HouseholdEnv
from groundgym.envs.household.frames import FrameFormat
from groundgym.export import lerobot as export
from groundgym.sim_bridge import tasks
from groundgym.sim_bridge.backend import SimulatorError
from groundgym.sim_bridge.robot import LEAN
from groundgym.training.robot.demonstrations import Demonstrator
from groundgym.training.robot.lerobot import Checkpoint
from tests.executor.test_ray import cluster, cut_power, run_and_lose_a_node  # noqa: F401
from tests.sim_bridge.workers import eventually

TASK = "failure_recovery_shelf_drink"  # The shortest.
RECORD = ["record", TASK, "--fps", "2", "--cameras", "head", "--image-size", "32x20", "--images"]
PLUGIN = "discover_packages_path=groundgym.integrations.lerobot"
TRAIN = [
    *("--dataset.repo_id=local/shelf", "--dataset.root=data", "--output_dir=trained", "--steps=2"),
    *("--policy.device=cpu", "--policy.push_to_hub=false", "--trackio.enable=false"),
    *("--batch_size=2", "--num_workers=0"),
]


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("HF_DATASETS_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr("datasets.config.HF_DATASETS_CACHE", tmp_path / "cache")


def record(seeds, *arguments, out="data"):
    return main([*RECORD, "--seeds", seeds, *arguments, "--out", str(out)])


def contents(folder):
    """All that LeRobot reads, apart from how it is split into files."""
    dataset = LeRobotDataset("local/shelf", root=folder)
    frames = [{k: np.asarray(v).tolist() for k, v in frame.items()} for frame in dataset[:]]
    spreads = dataset.meta.stats["action"]["std"].round(5).tolist()
    assert [file.name for file in Path(folder).glob(".*")] == []
    return frames, spreads, (Path(folder) / export.TRIALS_FILE).read_text()


@pytest.fixture(scope="module")
def kept(tmp_path_factory):
    return tmp_path_factory.mktemp("kept") / "data"


@pytest.fixture
def whole(kept):
    """Six episodes, recorded once and undisturbed."""
    if not kept.exists():
        assert record("0-5", out=kept) == 0
    return kept


def test_lerobot_reads_the_frames_that_the_env_gives(whole):
    dataset = LeRobotDataset("local/shelf", root=whole)
    trials = json.loads((whole / export.TRIALS_FILE).read_text())["trials"]
    assert [trial["episode_index"] for trial in trials] == list(range(6))
    assert (dataset.fps, len(dataset)) == (2, sum(trial["frames"] for trial in trials))
    form = FrameFormat(fps=2, cameras=["head"], image_size=(32, 20))
    with HouseholdEnv(task=TASK, **form.env_options()) as env:
        obs, _ = env.reset(seed=trials[-1]["seed"])
        for frame in dataset[-trials[-1]["frames"] :]:
            picture = (255 * frame["observation.images.head"]).round().permute(1, 2, 0)
            assert (picture.numpy() == obs["pixels"]["head"]).all()
            assert (frame["observation.state"].numpy() == obs["agent_pos"]).all()
            assert frame["task"] == obs["instruction"]
            assert frame["stage"] in [stage.name for stage in env.task_score.stages]
            obs, *_, info = env.step(form.rows(frame["action"].numpy(), env.last_row))
    assert info["is_success"]


@pytest.mark.parametrize("mode", ["MEAN_STD", "MIN_MAX", "QUANTILES", "QUANTILE10"])
def test_a_nudge_to_a_column_that_never_moved_stays_small(whole, mode):
    def normalised(file):
        key = "observation.state"
        stats = json.loads((whole / "meta" / file).read_text())[key]
        step = NormalizerProcessorStep(
            features={key: PolicyFeature(FeatureType.STATE, (23,))},
            norm_map={FeatureType.STATE: NormalizationMode[mode]},
            stats={key: stats},
        )
        return step({"observation": {key: torch.tensor(stats["mean"]) + 0.02}})["observation"][key]

    assert normalised("measured_stats.json").abs().max() > 10
    assert normalised("stats.json").abs().max() < 5
    assert normalised("stats.json")[LEAN] > 0


def test_a_killed_run_with_workers_loses_nothing_that_it_finished(whole, capsys):
    command = [sys.executable, "-m", "groundgym", *RECORD, "--seeds", "0-5", "--out", "data"]
    with subprocess.Popen([*command, "--workers", "2"], stdout=subprocess.DEVNULL) as run:
        eventually(lambda: len(list(Path("data/.waiting").glob("*.zip"))) >= 2, timeout_s=600)
        cut_power(run)
    finished = len(list(Path("data/.waiting").glob("*.zip")))
    assert record("0-5") == 0
    assert f"{finished} of the trials were played before" in capsys.readouterr().err
    assert contents("data") == contents(whole)


@pytest.mark.parametrize("moment", ["appending", "moving in"])
def test_a_dataset_grows_although_it_is_stopped_halfway_through_that(whole, monkeypatch, moment):
    assert record("0-2") == 0
    before, replace = contents("data"), Path.replace

    def stop(*_):
        raise KeyboardInterrupt

    def stop_amid_the_metadata(file, target):
        return stop() if target == Path("data/meta/info.json") else replace(file, target)

    with monkeypatch.context() as patch:
        if moment == "appending":
            patch.setattr(export, "widened", stop)
        else:
            patch.setattr(Path, "replace", stop_amid_the_metadata)
        assert record("0-5") == 130
    if moment == "appending":
        assert len(LeRobotDataset("local/shelf", root="data")) == len(before[0])
    monkeypatch.setattr(Demonstrator, "_play", None)  # Nothing is left to play.
    monkeypatch.setattr(export, "_BATCH_BYTES", 0)
    assert record("0-5") == 0
    assert contents("data") == contents(whole)


def test_a_dataset_is_the_same_although_a_ray_node_is_killed(whole, cluster):  # noqa: F811
    run_and_lose_a_node(cluster, [*RECORD, "--seeds", "0-5"], "data")
    assert contents("data") == contents(whole)


def test_failures_are_left_out_and_faults_are_tried_again(monkeypatch, capsys):
    play = Demonstrator._play

    def fail(job, trial, archive):
        if trial.seed == 0:
            raise SimulatorError("it diverged")
        return play(job, trial, archive) | {"is_success": trial.seed != 1}

    with monkeypatch.context() as patch:
        patch.setattr(Demonstrator, "_play", fail)
        assert record("0-1") == 1
        assert "seed-0: it diverged" in capsys.readouterr().err
    assert record("0-2") == 0
    trials = json.loads(Path("data", export.TRIALS_FILE).read_text())["trials"]
    assert {t["seed"]: t["episode_index"] for t in trials} == {1: None, 0: 0, 2: 1}
    assert LeRobotDataset("local/shelf", root="data").num_episodes == 2


def test_what_would_spoil_a_dataset_is_refused(whole, monkeypatch, capsys):
    def refuses(words, *arguments, out="data"):
        return record("6", *arguments, out=out) == 1 and words in capsys.readouterr().err

    shutil.copytree(whole, "data")
    assert refuses("control 'joints', not 'hand'", "--control", "hand")
    assert refuses("holds other files", out="data/meta")
    assert refuses("matches none of this episode's stages", "--until", "grab", out="new")
    assert not Path("new").exists()
    with monkeypatch.context() as patch:
        patch.setitem(tasks._REVISIONS, TASK, 99)
        assert refuses("revisions are not mixed")
    assert contents("data") == contents(whole)
    Path("data", export.TRIALS_FILE).unlink()
    assert refuses("trials.json is missing")


def rolled_out(out, *arguments):
    command = ["rollout", TASK, "--policy", "lerobot:trained", "--episodes", "30", "--out", out]
    assert main([*command, "--max-rows", "16", *arguments]) == 0
    return np.load(Path(out, TASK, "episode-30.actions.npy"))


def test_act_trains_on_videos_and_acts_the_same_in_lerobot_eval_and_rollout(run):
    form = FrameFormat(control="hand_delta", fps=5, cameras=("head", "left"), image_size=(96, 64))
    frames = ["--control", "hand_delta", "--fps", "5", "--cameras", "head,left"]
    frames += ["--image-size", "96x64", "--noise", "0.002"]
    for seeds in ("0", "0-1"):
        assert main(["record", TASK, *frames, "--seeds", seeds, "--out", "data"]) == 0
    small = ["--policy.dim_model=32", "--policy.dim_feedforward=32", "--policy.chunk_size=4"]
    small += ["--policy.n_action_steps=2", "--policy.pretrained_backbone_weights=null"]
    run("lerobot-train", *TRAIN, "--policy.type=act", *small)
    assert Checkpoint("trained").frame_format() == form

    for out, episodes in (("batched", [30, 1]), ("alone", [30])):
        run(
            *("lerobot-eval", "--policy.path=trained/checkpoints/last/pretrained_model"),
            *(f"--env.{PLUGIN}", "--env.type=groundgym", f"--env.task={TASK}", "--env.max_rows=16"),
            *(f"--eval.n_episodes={len(episodes)}", f"--eval.batch_size={len(episodes)}"),
            *("--eval.recording=true", "--seed=30", f"--output_dir={out}"),
        )
        (task,) = json.loads(Path(out, "eval_info.json").read_text())["per_task"]
        assert [each["metrics"]["episode"] for each in task["metrics"]["per_episode"]] == episodes
    # A batch rounds the actions differently, and a camera that has moved at all has new noise.
    actions = pd.read_parquet(f"alone/recordings/{TASK}_0/data")["action"]
    rows = rolled_out("seeing")
    assert (len(actions), len(rows)) == (4, 16)
    for n in range(1, 4):
        expected = form.rows(actions[n], rows[4 * n - 1])
        np.testing.assert_allclose(rows[4 * n : 4 * n + 4], expected, atol=1e-5)
    assert abs(rolled_out("blind", "--blank-pictures") - rows).max() > 1e-4


def test_the_small_act_trains_and_another_checkpoint_is_not_mixed_in(whole, run, capsys):
    shutil.copytree(whole, "data")
    small = [f"--policy.{PLUGIN}", "--policy.type=small_act", "--accelerator.mixed_precision=bf16"]
    run("lerobot-train", *TRAIN, *small)
    assert rolled_out("played").shape == (16, 22)
    command = ["rollout", TASK, "--policy", "lerobot:trained", "--max-rows", "16"]
    assert main([*command, "--image-size", "64", "--out", "other"]) == 1
    assert "--image-size cannot be used" in capsys.readouterr().err
    with (Checkpoint("trained").folder / "config.json").open("a") as file:
        file.write("\n")
    assert main([*command, "--out", "played"]) == 1
    assert "holds a run with checkpoint" in capsys.readouterr().err
