"""`groundgym rollout` plays each kind of policy, and reports what goes wrong."""

import json

import numpy as np
import pytest
from PIL import Image

from groundgym.cli import main
from groundgym.household.backend import MujocoBackend
from groundgym.sim_bridge.robot import READY_ACTION
from groundgym.sim_bridge.server import serving
from tests.sim_bridge.workers import running_worker, still
from tests.training.robot.servers import policy_server
from tests.training.robot.test_internvla import write_stats

COFFEE = "Household-coffee01-v0"
SMALL = ("--image-size", "48")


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


def test_a_server_may_nest_its_keys_and_send_wider_rows(rollout, tmp_path, capsys):
    def infer(obs):
        assert obs["images"].keys() == {"top", "wrist"}
        return {"out": {"rows": np.pad(still(3), ((0, 0), (2, 8)), constant_values=9)}}

    keys = ["--key", "images[top]=pixels.head", "--key", "images[wrist]=pixels.left"]
    with policy_server(infer) as url:
        options = [COFFEE, "--policy", url, *keys, "--action-key", "out[rows]", "--max-rows", 3]
        assert rollout(*options, *SMALL, "--action-columns", "2-23") == 0
        for wrong, words in (
            (["--action-columns", "11-32"], "no column 32"),
            (["--action-columns", "0-31"], "22 columns, not 32"),
            (["--key", "images=agent_pos"], "both a value and a map"),
        ):
            assert rollout(*options, *SMALL, *wrong, out="wrong") != 0
            assert words in "".join(capsys.readouterr())
    executed = np.load(tmp_path / "out/prepare_coffee/episode-01.actions.npy")
    np.testing.assert_array_equal(executed, still(3))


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


def test_an_error_keeps_its_traceback_and_prints_as_text(rollout, read, use_policy, capsys):
    def predict(obs):
        raise RuntimeError("\x1b[2Jno weights")

    assert rollout(COFFEE, "--policy", use_policy(predict=predict), *SMALL) == 1
    assert "\\x1b[2Jno weights" in capsys.readouterr().err
    assert "in predict" in read("prepare_coffee/episode-01.error")["traceback"]


def test_a_workers_traceback_is_stored(rollout, read, monkeypatch):
    def breaks_in_the_worker(self, *arguments):
        raise KeyError("no such body")

    monkeypatch.setattr(MujocoBackend, "start", breaks_in_the_worker)
    with serving(MujocoBackend(), "127.0.0.1:0", max_episodes=1, idle_s=600) as address:
        assert rollout(COFFEE, "--policy", "random", address=address) == 1
    error = read("prepare_coffee/episode-01.error")
    assert "in breaks_in_the_worker" in error["traceback"]
    assert error["error"].endswith("'no such body'")
