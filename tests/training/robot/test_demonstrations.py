"""What a recording worker gives. tests/integrations/test_lerobot.py follows it into LeRobot."""

from dataclasses import asdict
from itertools import groupby

import gymnasium as gym
import numpy as np
import pytest

from groundgym._executor import IN_PROCESS
from groundgym.cli import main
from groundgym.envs.household.frames import FrameFormat
from groundgym.envs.registration import FRAME_ID
from groundgym.sim_bridge.robot import HEAD_PITCH, HEAD_YAW
from groundgym.training.robot.demonstrations import Demonstrator, read_frames, read_outcome
from groundgym.training.robot.results import Trial

TRIAL = Trial("prepare_coffee", seed=0)


def demonstrate(folder, control, **options):
    form = FrameFormat(control=control, fps=5, cameras=["head"], image_size=(32, 20))
    job, file = Demonstrator(frames=form, until="place_cup", **options), folder / "played.zip"
    faults = IN_PROCESS.map(job, [TRIAL], on_part=lambda part: file.write_bytes(part.archive))
    assert list(faults) == [None]
    return form, file


@pytest.mark.parametrize(
    ("control", "noise_rad"), [("joints", 0), ("hand", 0), ("hand_delta", 0.005)]
)
def test_a_demonstration_replays_exactly_to_its_stage(tmp_path, control, noise_rad):
    form, file = demonstrate(tmp_path, control, noise_rad=noise_rad)
    frames = list(read_frames(file, ["head"]))
    stages = [stage for stage, _ in groupby(frame["stage"] for frame in frames)]
    assert stages == ["reach_cup", "grasp_cup", "place_cup"]
    options = {"task": TRIAL.task, "frames": asdict(form), "saved": False, "until": "place_cup"}
    with gym.make(FRAME_ID, **options) as env:
        obs, info = env.reset(seed=TRIAL.seed)
        for frame in frames:
            assert not info["is_success"]
            assert (obs["agent_pos"] == frame["observation.state"]).all()
            assert (obs["pixels"]["head"] == frame["observation.images.head"]).all()
            obs, _, terminated, _, info = env.step(frame.get("executed_action", frame["action"]))
    assert terminated
    assert info["is_success"]
    assert info["score"] == read_outcome(file)["score"]


def test_noise_moves_the_arms_and_stays_out_of_the_label(tmp_path):
    def column(key, noise_rad):
        form = FrameFormat(fps=5, cameras=["head"], image_size=(32, 20))
        with Demonstrator(frames=form, until="reach_cup", noise_rad=noise_rad) as job:
            (file := tmp_path / "played.zip").write_bytes(next(job(TRIAL)).archive)
        return np.array([[frame.get(k, 0) for k in key] for frame in read_frames(file, [])])

    label, executed = column(["action", "executed_action"], 0.01).swapaxes(0, 1)
    assert (label[0] == column(["action"], 0)[0, 0]).all()
    is_shaken = (executed != label).any(axis=1)
    assert is_shaken[1:][np.diff(label, axis=0).any(axis=1)].all()
    assert (executed - label)[is_shaken, :14].std() == pytest.approx(0.01, rel=0.15)
    assert (executed == label)[:, 14:].all()


def test_glances_move_the_head_alone(tmp_path):
    _, file = demonstrate(tmp_path, "joints", glance_rad=0.15)
    gaps = np.array([frame["executed_action"] - frame["action"] for frame in read_frames(file, [])])
    assert read_outcome(file)["is_success"]
    assert np.flatnonzero(gaps.any(axis=0)).tolist() == [HEAD_YAW, HEAD_PITCH]
    assert 0.1 < np.abs(gaps).max() <= 0.15


def test_a_failure_keeps_its_outcome_and_no_frames(tmp_path):
    _, file = demonstrate(tmp_path, "joints", max_rows=10)
    outcome = read_outcome(file)
    assert (outcome["is_success"], outcome["termination_reason"]) == (False, "max_rows")
    assert file.stat().st_size < 1000


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["record", "Household-coffee01-v0"], "is one episode"),
        (["record", "prepare_coffee", "--noise", "nan"], "--noise must be a finite"),
        (["record", "prepare_coffee", "--noise", "3"], "from 0 to 0.5 rad"),
        (["record", "prepare_coffee", "--cameras", "top"], "'head', 'left', 'right'"),
        (["record", "prepare_coffee", "--image-size", "101"], "pass --images"),
        (["rollout", "prepare_coffee", "--policy", "lerobot:nowhere"], "no LeRobot checkpoint"),
        (["rollout", "prepare_coffee", "--policy", "random", "--blank-pictures"], "for lerobot:"),
    ],
)
def test_bad_arguments_are_named_and_write_nothing(tmp_path, capsys, arguments, words):
    assert main([*arguments, "--out", str(tmp_path / "out")]) == 1
    assert words in capsys.readouterr().err
    assert not (tmp_path / "out").exists()
