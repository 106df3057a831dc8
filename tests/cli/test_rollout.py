"""`groundgym rollout` on the embedded simulator."""

import json
import os
import shutil
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import Image

from groundgym.cli import main
from groundgym.household.backend import MujocoBackend
from groundgym.sim_bridge.robot import READY_ACTION
from groundgym.sim_bridge.server import serving
from groundgym.training import robot
from tests.executor.outputs import written
from tests.sim_bridge.workers import running_worker, still
from tests.training.robot.servers import policy_server
from tests.training.robot.test_internvla import write_stats

COFFEE = "Household-coffee01-v0"
SMALL = ("--image-size", "48")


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


def test_the_expert_makes_coffee_and_its_recording_replays(rollout, read, tmp_path, capsys):
    assert main(["rollout", COFFEE, "--policy", "expert", "--out", str(tmp_path / "out")]) == 0
    result = read("prepare_coffee/episode-01")
    assert (result["is_success"], result["backend"], result["official"]) == (True, "mujoco", False)
    assert sum(stage["points"] for stage in result["stages"]) == pytest.approx(result["score"])
    assert "1 of 1 succeeded (not a leaderboard score)" in capsys.readouterr().out

    recorded = f"recorded:{tmp_path / 'out'}"
    assert rollout(COFFEE, "--policy", recorded, "--chunk-size", 37, out="again") == 0
    again = read("prepare_coffee/episode-01", "again")
    for key in ("score", "stages", "rows_executed", "termination_reason"):
        assert again[key] == result[key]


@pytest.mark.parametrize("kind", ["webp", "gif"])
def test_the_video_has_frames_from_within_a_chunk(rollout, read, tmp_path, kind):
    assert rollout(COFFEE, "--policy", "random", "--max-rows", 12, "--video", kind, *SMALL) == 0
    assert read("prepare_coffee/episode-01")["policy_calls"] == 1
    with Image.open(tmp_path / f"out/prepare_coffee/episode-01.{kind}") as video:
        assert (video.format.lower(), video.n_frames) == (kind, 4)  # Rows 0, 5, 10 and 12.


def test_a_recording_that_runs_out_ends_the_episode(rollout, read, tmp_path):
    (tmp_path / "rows.json").write_text(json.dumps(still(7).tolist()))
    assert (
        rollout("prepare_coffee", "--seeds", "3", "--policy", f"recorded:{tmp_path}/rows.json") == 0
    )
    result = read("prepare_coffee/seed-3")
    assert (result["rows_executed"], result["termination_reason"]) == (7, "client_closed")


def test_a_python_policy_is_reset_renamed_and_replanned(rollout, read, use_policy):
    calls = []

    def predict(obs):
        calls.append({key: np.shape(value) for key, value in obs.items()})
        return still(50), None

    policy = use_policy(predict=predict, reset=lambda: calls.append("reset"))
    keys = ["--key", "rgb=pixels.left", "--key", "observation.state=agent_pos"]
    options = ["--episodes", "2,5", "--max-rows", 10, "--replan-every", 5, *keys, *SMALL]
    assert rollout("prepare_coffee", "--policy", policy, *options) == 0
    assert calls == ["reset", *[{"rgb": (48, 48, 3), "observation.state": (23,)}] * 2] * 2
    assert read("summary")["tasks"][0]["episodes"] == 2


def test_an_openpi_server_gets_the_default_keys(rollout, read):
    seen = []

    def infer(obs):
        seen.append(obs)
        return {"actions": still(4).astype(np.float32)}

    with policy_server(infer) as url:
        assert rollout(COFFEE, "--policy", url, "--max-rows", 8, "--strict", *SMALL) == 0
    assert read("prepare_coffee/episode-01")["policy_calls"] == len(seen) == 2
    assert seen[0]["observation/left_wrist_image"].shape == (48, 48, 3)
    assert "coffee" in seen[0]["prompt"]


def test_internvla_statistics_adapt_both_directions(rollout, tmp_path):
    def infer(obs):
        assert obs["observation.state"].shape == (32,)
        assert obs["observation.images.image2"].shape == (3, 224, 224)
        return {"chunk": np.zeros((50, 32), np.float32)}

    stats = write_stats(tmp_path / "stats.json", action_mean=READY_ACTION.tolist())
    with policy_server(infer) as url:
        options = ["--internvla-stats", stats, "--action-key", "chunk", "--max-rows", 3, *SMALL]
        assert rollout(COFFEE, "--policy", url, *options) == 0
    executed = np.load(tmp_path / "out/prepare_coffee/episode-01.actions.npy")
    np.testing.assert_array_equal(executed, still(3))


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


def test_a_lost_worker_is_an_error_and_the_rollout_gives_up(rollout, read, use_policy):
    with running_worker() as (worker, address):
        policy = use_policy(predict=lambda obs: still(1), reset=worker.kill)
        options = ["--episodes", "1-5", "--policy", policy, "--timeout", 30, *SMALL]
        assert rollout("prepare_coffee", *options, address=address) == 1
    summary = read("summary")
    assert summary["tasks"] == []
    assert [error["source"] for error in summary["errors"]] == ["simulator"] * 3
    assert [error["phase"] for error in summary["errors"]] == ["runtime", "setup", "setup"]
    assert summary["not_run"] == ["prepare_coffee/episode-04", "prepare_coffee/episode-05"]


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


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["SpatialCount-v0"], "no household task"),
        ([], "either tasks or --suite"),
        ([COFFEE, "--suite", "all"], "either tasks or --suite"),
        ([COFFEE, "--backend", "isaac"], "runs mujoco, not isaac"),
        ([COFFEE, "--episodes", "2"], "is one episode"),
        (["prepare_coffee", "--episodes", "0-3"], "from 1 to 30"),
        (["prepare_coffee", "--episodes", "5-2"], "the end of --episodes 5-2"),
        (["prepare_coffee", "--episodes", "all"], "numbers and ranges"),
        (["prepare_coffee", "--seeds", "0-999999999999"], "limit of 100,000"),
        ([COFFEE, "--policy", "clever"], "--policy must be"),
        ([COFFEE, "--policy", "py:no_such_module:make"], "no_such_module"),
        ([COFFEE, "--policy", "py:builtins:dict"], "has no predict"),
        ([COFFEE, "--policy", "py:builtins:dict", "--key", "rgb"], "KEY=SOURCE"),
        ([COFFEE, "--policy", "recorded:gone.npy"], "gone.npy"),
        ([COFFEE, "--replan-every", "5"], "for py: and ws://"),
        ([COFFEE, "--chunk-size", "601"], "from 1 to 600"),
    ],
)
def test_bad_arguments_get_one_line_and_write_nothing(rollout, tmp_path, capsys, arguments, words):
    assert rollout("--policy", "random", *arguments) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert words in line
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (np.zeros((3, 21)), "shape (n, 22)"),
        (np.zeros((0, 22)), "shape (n, 22)"),
        (np.full((2, 22), np.inf), "row 0 is not finite"),
        (np.array([{}]), "not a .npy file"),
    ],
)
def test_a_bad_recording_is_refused(rollout, tmp_path, capsys, rows, words):
    np.save(tmp_path / "rows.npy", rows)
    assert rollout(COFFEE, "--policy", f"recorded:{tmp_path}/rows.npy") == 1
    assert words in capsys.readouterr().err


def test_no_mean_is_given_while_an_episode_has_no_score(rollout, read, use_policy, capsys):
    replies = iter([still(1), None, still(1), None, still(1)])
    policy = ["--policy", use_policy(predict=lambda obs: next(replies)), "--max-rows", 1, *SMALL]
    for episodes in ("1-4", "5"):  # Asking for others does not make the errors go away.
        assert rollout("prepare_coffee", "--episodes", episodes, *policy) == 1
        (task,), (dimension,) = read("summary")["tasks"], read("summary")["scorecard"]
        figures = task["mean_score"], task["mean_share"], dimension["share"]
        assert (*figures, dimension["success_rate"]) == (None,) * 4
        assert "mean score" not in capsys.readouterr().out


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
    shutil.copytree(Path(__file__).parents[1] / "files/v1/rollout", out := tmp_path / "out")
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


def test_a_version_1_folder_is_added_to(rollout, read, tmp_path, monkeypatch):
    shutil.copytree(Path(__file__).parents[1] / "files/v1/rollout", tmp_path / "out")
    monkeypatch.chdir(tmp_path)
    Path("recording/prepare_coffee").mkdir(parents=True)
    np.save("recording/prepare_coffee/episode-02.actions.npy", still(1))
    assert rollout("prepare_coffee", "--episodes", "1-2", "--policy", "recorded:recording") == 0
    (task,) = read("summary")["tasks"]
    assert (task["episodes"], task["mean_score"], task["revision"]) == (2, 0, 1)


def test_a_model_is_not_resumed_from_the_cropped_views_of_version_1(tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "files/v1/rollout", out := tmp_path / "out")
    stored = json.loads((out / "run.json").read_text()) | {"policy": "py:json:loads"}
    (out / "run.json").write_text(json.dumps(stored))
    with pytest.raises(ValueError, match="framing 'cropped view', not 'whole view'"):
        robot.rollout(robot.RolloutSettings(tasks=[COFFEE], out=out, policy=stored["policy"]))


def test_an_error_keeps_its_traceback_and_prints_as_text(rollout, read, use_policy, capsys):
    def predict(obs):
        raise RuntimeError("\x1b[2Jno weights")

    assert rollout(COFFEE, "--policy", use_policy(predict=predict), *SMALL) == 1
    assert "\\x1b[2Jno weights" in capsys.readouterr().err
    assert "in predict" in read("prepare_coffee/episode-01.error")["traceback"]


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
    variables = os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])}
    with subprocess.Popen([sys.executable, *command.split()], cwd=tmp_path, env=variables) as run:
        (tmp_path / "driver").write_text(str(run.pid))
    assert run.returncode in (130, 143)
    names = [path.name for path in (tmp_path / "out").rglob("*.*")]
    assert sum(name.endswith(".actions.npy") for name in names) == 2
    assert len(names) == 5  # With their results and the settings, and nothing temporary.


def test_a_workers_traceback_is_stored(rollout, read, monkeypatch):
    def breaks_in_the_worker(self, *arguments):
        raise KeyError("no such body")

    monkeypatch.setattr(MujocoBackend, "start", breaks_in_the_worker)
    with serving(MujocoBackend(), "127.0.0.1:0", max_episodes=1, idle_s=600) as address:
        assert rollout(COFFEE, "--policy", "random", address=address) == 1
    error = read("prepare_coffee/episode-01.error")
    assert "in breaks_in_the_worker" in error["traceback"]
    assert error["error"].endswith("'no such body'")
