"""`groundgym rollout` keeps what it has, and adds only to the same run."""

import json
import os
import shutil
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np
import pytest

from groundgym.sim_bridge.robot import READY_ACTION
from groundgym.training import robot
from tests.executor.outputs import written
from tests.sim_bridge.workers import still
from tests.training.robot.servers import policy_server
from tests.training.robot.test_internvla import write_stats

COFFEE = "Household-coffee01-v0"
SMALL = ("--image-size", "48")


def test_errors_are_listed_apart_and_retried_while_results_are_kept(rollout, read, use_policy):
    replies = iter([still(1), np.full(22, np.nan), still(1), still(1)])
    policy = use_policy(predict=lambda obs: next(replies))
    arguments = ["prepare_coffee", "--episodes", "1-3", "--policy", policy, "--max-rows", 1, *SMALL]
    assert rollout(*arguments) == 1
    summary, first = read("summary"), read("prepare_coffee/episode-01")
    assert summary["tasks"][0]["episodes"] == 2
    assert [(error["episode"], error["source"]) for error in summary["errors"]] == [(2, "policy")]
    assert "score" not in summary["errors"][0]

    assert rollout(*arguments) == 0
    assert (read("summary")["tasks"][0]["episodes"], read("summary")["errors"]) == (3, [])
    assert read("prepare_coffee/episode-01") == first


def test_settings_that_gave_only_errors_can_be_corrected(rollout, use_policy, capsys):
    options = [
        COFFEE,
        "--policy",
        use_policy(predict=lambda obs: still(1)),
        "--max-rows",
        1,
        *SMALL,
    ]
    assert rollout(*options, "--key", "rgb=head") == 1
    assert "the observation has no 'head', only" in capsys.readouterr().err
    assert rollout(*options, "--key", "rgb=pixels.head") == 0


def test_a_failing_task_is_given_up_alone_and_its_untried_episodes_go_first(
    rollout, read, use_policy
):
    replies = iter([None] * 3 + [still(1)] * 4 + [still(1)] + [None] * 3)
    policy = use_policy(predict=lambda obs: next(replies))
    arguments = ["select_drink", "select_snack", "--episodes", "1-4", "--policy", policy]
    arguments += ["--max-rows", 1, *SMALL]
    assert rollout(*arguments) == 1
    assert [(row["task"], row["episodes"]) for row in read("summary")["tasks"]] == [
        ("select_snack", 4)
    ]
    assert read("summary")["not_run"] == ["select_drink/episode-04"]
    assert rollout(*arguments) == 1
    assert [error["episode"] for error in read("summary")["errors"]] == [1, 2, 3]
    assert read("select_drink/episode-04")["rows_executed"] == 1


def test_an_interrupted_rollout_does_not_look_finished(rollout, use_policy, tmp_path):
    replies = [still(1)]

    def predict(obs):
        if not replies:
            raise KeyboardInterrupt
        return replies.pop()

    options = ["prepare_coffee", "--policy", use_policy(predict=predict), "--max-rows", 1, *SMALL]
    assert rollout(*options, "--episodes", "1") == 0
    assert rollout(*options, "--episodes", "1-2") == 130
    written = {path.name for path in (tmp_path / "out").rglob("*.json")}
    assert written == {"run.json", "episode-01.json"}


def test_another_runs_folder_is_left_alone(rollout, tmp_path, capsys):
    assert rollout(COFFEE, "--policy", "random", "--max-rows", 1) == 0
    assert rollout(COFFEE, "--policy", "random", "--max-rows", 2) == 1
    assert "holds a run with max_rows 1, not 2" in capsys.readouterr().err
    assert rollout(COFFEE, "--policy", "random", out=".") == 1
    assert "holds other files" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == [tmp_path / "out"]


def test_a_second_run_on_the_folder_is_refused(rollout, use_policy, capsys):
    statuses = []

    def predict(obs):
        statuses.append(rollout(COFFEE, "--policy", "random", "--max-rows", 1))
        return still(1)

    assert rollout(COFFEE, "--policy", use_policy(predict=predict), "--max-rows", 1, *SMALL) == 0
    assert statuses == [1]
    assert "another run is writing" in capsys.readouterr().err


@pytest.fixture
def refused_after(rollout, tmp_path, capsys):
    """Play one episode, make a change, and give the refusal of a second."""

    def refused_after(change, policy, *options):
        arguments = ["prepare_coffee", "--policy", policy, "--max-rows", 1, *SMALL, *options]
        assert rollout(*arguments, "--episodes", 1) == 0
        change()
        before = written(tmp_path / "out")
        assert rollout(*arguments, "--episodes", "1-2") == 1
        assert written(tmp_path / "out") == before
        return capsys.readouterr().err

    return refused_after


def test_changed_code_is_not_resumed(refused_after, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    code = f"class Policy:\n    def predict(self, obs):\n        return {still(1).tolist()}\n"
    (file := tmp_path / "edited_policy.py").write_text(code)
    error = refused_after(lambda: file.write_text(f"{code}GAIN = 2\n"), "py:edited_policy:Policy")
    assert "policy_code" in error


def test_changed_statistics_are_not_resumed(refused_after, use_policy, tmp_path):
    stats = write_stats(tmp_path / "stats.json", action_mean=READY_ACTION.tolist())
    policy = use_policy(predict=lambda obs: np.zeros((1, 32)))
    change = partial(write_stats, stats, action_mean=[0] * 22)
    assert "internvla_stats_contents" in refused_after(change, policy, "--internvla-stats", stats)


def test_another_model_behind_the_url_is_not_resumed(refused_after):
    metadata = {"checkpoint": "1000", "reset_pose": np.zeros(2)}
    with policy_server(lambda obs: {"actions": still(1)}, metadata) as url:
        error = refused_after(lambda: metadata.update(checkpoint="2000"), url)
    assert "server_metadata.checkpoint '1000', not '2000'" in error


def test_a_finished_rollout_is_read_without_its_server(rollout):
    with policy_server(lambda obs: {"actions": still(1)}) as url:
        assert rollout(COFFEE, "--policy", url, "--max-rows", 1, *SMALL) == 0
    assert rollout(COFFEE, "--policy", url, "--max-rows", 1, *SMALL) == 0


@pytest.mark.parametrize("name", ["rows.npy", "prepare_coffee/episode-01.actions.npy"])
def test_a_changed_recording_is_not_resumed(refused_after, tmp_path, name):
    (file := tmp_path / "recorded" / name).parent.mkdir(parents=True)
    np.save(file, still(2))
    path = file if name == "rows.npy" else tmp_path / "recorded"
    error = refused_after(lambda: np.save(file, still(3)), f"recorded:{path}")
    assert "holds a run with recording" in error


def test_a_recording_that_was_missing_can_be_supplied(rollout, tmp_path):
    (folder := tmp_path / "recorded/prepare_coffee").mkdir(parents=True)
    arguments = ["prepare_coffee", "--episodes", "1-2", "--policy", f"recorded:{folder.parent}"]
    for episode, status in ((1, 1), (2, 0)):
        np.save(folder / f"episode-0{episode}.actions.npy", still(1))
        assert rollout(*arguments) == status


def test_results_of_another_revision_are_not_added_to(refused_after, read, tmp_path):
    def change():
        result = read("prepare_coffee/episode-01") | {"revision": 99}
        (tmp_path / "out/prepare_coffee/episode-01.json").write_text(json.dumps(result))

    assert "revision 99 of prepare_coffee" in refused_after(change, "random")


def test_a_changed_isaac_configuration_is_named(tmp_path):
    shutil.copytree(Path(__file__).parents[2] / "files/v1/rollout", out := tmp_path / "out")
    paths = dict.fromkeys(("python", "runtime", "release", "lock_root", "work_dir"), "r.json")
    stored = json.loads((out / "run.json").read_text())
    (config := tmp_path / "isaac.yaml").write_text(json.dumps(paths))
    options = {"policy": stored["policy"], "backend": "isaac", "isaac_config": config}
    settings = robot.RolloutSettings(tasks=[COFFEE], out=out, **options)
    (tmp_path / "r.json").write_text("{}")
    earlier = {"format_version": 2, **settings.identity()}
    (out / "run.json").write_text(json.dumps(earlier, default=str))
    config.write_text(json.dumps(paths | {"gpus": [3]}))
    assert robot.rollout(settings)["tasks"][0]["episodes"] == 1
    (tmp_path / "r.json").write_text("[]")
    config.write_text(json.dumps(paths | {"image": "other"}))
    with pytest.raises(ValueError, match=r"isaac_config\.release .* isaac_config\.image"):
        robot.rollout(settings)


def test_a_version_1_folder_opens_and_is_not_added_to(rollout, read, tmp_path, monkeypatch, capsys):
    shutil.copytree(Path(__file__).parents[2] / "files/v1/rollout", tmp_path / "out")
    monkeypatch.chdir(tmp_path)
    Path("recording/prepare_coffee").mkdir(parents=True)
    np.save("recording/prepare_coffee/episode-02.actions.npy", still(1))
    command = "prepare_coffee", "--policy", "recorded:recording", "--episodes"
    assert rollout(*command, "1-2") != 0
    assert "revision 1 of prepare_coffee, not 2" in capsys.readouterr().err
    rollout(*command, "1")
    (task,) = read("summary")["tasks"]
    assert (task["episodes"], task["revision"]) == (1, 1)


def test_a_model_is_not_resumed_from_the_cropped_views_of_version_1(tmp_path):
    shutil.copytree(Path(__file__).parents[2] / "files/v1/rollout", out := tmp_path / "out")
    stored = json.loads((out / "run.json").read_text()) | {"policy": "py:json:loads"}
    (out / "run.json").write_text(json.dumps(stored))
    with pytest.raises(ValueError, match="framing 'cropped view', not 'whole view'"):
        robot.rollout(robot.RolloutSettings(tasks=[COFFEE], out=out, policy=stored["policy"]))


class StopsTheDriver:
    """One worker's episode never ends, and the other worker's third stops the driver."""

    episodes = 0

    def reset(self):
        self.episodes += 1
        try:
            Path("hung").touch(exist_ok=False)
        except FileExistsError:
            if self.episodes < 3:
                return
            os.kill(int(Path("driver").read_text()), signal.SIGTERM)
        signal.pause()

    def predict(self, obs):
        return still(1)


def test_sigterm_keeps_episodes_that_ended_out_of_turn(address, tmp_path):
    command = f"-m groundgym rollout prepare_coffee --policy py:{__name__}:StopsTheDriver --out out"
    command += f" --max-rows 1 --image-size 48 --workers 2 --address {address}"
    variables = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3])}
    with subprocess.Popen([sys.executable, *command.split()], cwd=tmp_path, env=variables) as run:
        (tmp_path / "driver").write_text(str(run.pid))
    assert run.returncode in (130, 143)
    names = [path.name for path in (tmp_path / "out").rglob("*.*")]
    assert sum(name.endswith(".actions.npy") for name in names) == 2
    assert len(names) == 5  # With their results and the settings, and nothing temporary.
