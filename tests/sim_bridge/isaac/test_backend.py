"""The Isaac backend from the env down, against the doubles. It has not met the real simulator."""

import json
import math
import os
import signal
import threading
from contextlib import ExitStack, closing

import gymnasium as gym
import numpy as np
import pytest

from groundgym.cli import main
from groundgym.robot import HandControl, Kinematics, vector_to_pose
from groundgym.sim_bridge import JOINT_NAMES, SimulatorError
from groundgym.sim_bridge.backend import Stage
from groundgym.sim_bridge.isaac.backend import IsaacBackend
from groundgym.sim_bridge.isaac.config import load_config
from groundgym.sim_bridge.server import serving
from tests.sim_bridge.workers import eventually, has_ended, running_worker, still


@pytest.fixture
def make(host):
    """Make an env on an Isaac worker in this process, and see that it leaves nothing behind."""
    with ExitStack() as stack:

        def make(task="prepare_coffee", *, episode=1, cameras=(), **options):
            backend = stack.enter_context(closing(IsaacBackend(load_config(None))))
            server = serving(backend, "127.0.0.1:0", max_episodes=1, idle_s=600)
            options |= {"address": stack.enter_context(server), "cameras": cameras}
            return stack.enter_context(gym.make(f"Household-{task}-v0", episode=episode, **options))

        yield make
    assert not host.containers()
    assert not host.caches()
    assert all(map(has_ended, host.pids()))


def play(env, *chunk_lengths):
    env.reset()
    steps = [env.step(still(rows)) for rows in chunk_lengths]
    return [step[1] for step in steps], *steps[-1][2:]


def test_observations_are_translated(make):
    env = make("tidy_room", cameras=("head", "right"), with_map=True, full_state=True)
    env.reset()
    row = still(1)[0]
    obs, *_, info = env.step(row)
    assert obs in env.observation_space
    assert (obs["instruction"], obs["context"]) == ("Do tidy_room.", "Zoë is home.")
    np.testing.assert_allclose(obs["agent_pos"], [*row[:20], 1, 2, 7], atol=1e-6)
    assert obs["joints"][JOINT_NAMES.index("idx79_gripper_r_inner_joint0")] == -0.25
    # The 1280x800 frame becomes 224x140, between black bars.
    assert obs["pixels"]["head"][:, 0, 0].tolist() == [0] * 42 + [200] * 140 + [0] * 42
    assert obs["pixels"]["right"][112, 112].tolist() == [0, 0, 200]
    np.testing.assert_allclose(obs["map_bounds_m"], [-1, -0.5, 3, 3.5])
    assert info["backend"] == "isaac"
    assert math.isnan(info["max_score"])  # It would tell how many chores there are.
    assert (info["revision"], info["episode_bank"]) == (1, "0.2.1")


def test_hands_are_controlled_and_observed(make):
    env, hands = make(control="hand_delta", with_hands=True), HandControl(relative=True)
    env.reset()
    actions = np.random.default_rng(0).uniform(-1, 1, (3, 20)) * (np.arange(20) < 12)
    rows, residuals = hands.motion(actions, np.zeros(22))  # The double starts with straight arms.
    obs = env.step(actions)[0]
    np.testing.assert_allclose(obs["agent_pos"][:20], rows[-1, :20], atol=1e-6)
    np.testing.assert_allclose(obs["ik_residual"], residuals[-1], atol=1e-6)
    left = Kinematics().forward(rows[-1], "left")
    np.testing.assert_allclose(vector_to_pose(obs["hand_poses"][:9]), left, atol=1e-6)
    assert 0.1 < np.abs(rows[0]).max() <= 0.15
    with pytest.raises(ValueError, match="isaac worker does not offer save_state"):
        env.save_state()
    assert env.step(np.zeros(20))[4]["actions_executed"] == 1


@pytest.mark.parametrize(
    "option",
    [
        {"with_depth": True},
        {"with_calibration": True},
        {"with_state": True},
        {"reward": "shaped"},
        {"start_stage": 1},
    ],
)
def test_what_it_cannot_give_is_refused_by_name(make, option):
    with pytest.raises(ValueError, match=f"isaac worker does not offer {next(iter(option))}"):
        make(cameras=["head"], **option).reset()


def test_coffee_pays_as_it_goes_and_the_return_is_the_benchmarks_score(make, host):
    env = make()
    rewards, terminated, truncated, info = play(env, 1, 2, 600)
    assert rewards == [0.5, 1 + 1.5, 2.5 + 3]
    assert (terminated, truncated, info["is_success"]) == (True, False, True)
    assert (info["score"], info["max_score"], info["actions_executed"]) == (8.5, 25.5, 5)
    assert env.task_score.stages == (Stage("1-1", 4, 5),)
    assert not host.containers()  # The GPU is free as soon as the episode ends.


@pytest.mark.parametrize(
    ("task", "options", "rewards", "terminated", "reason"),
    [
        ("hang_cap", {}, [0, 8.5], True, "success"),
        ("hang_cap", {"max_rows": 6}, [0, 4.5], False, "max_rows"),
        ("long_task_16", {}, [2, 1], False, "no_score_increase_timeout"),
        ("long_task_16", {"max_rows": 6}, [2, 1], False, "incomplete"),
        ("coffee_bag_interference", {}, [0, 4], True, "success"),
    ],
)
def test_each_kind_of_result_settles_the_return(make, task, options, rewards, terminated, reason):
    *outcome, info = play(make(task, **options), 4, 4)
    assert outcome == [rewards, terminated, not terminated]
    assert (info["score"], info["termination_reason"]) == (sum(rewards), reason)


@pytest.mark.parametrize(
    "task", ["bake_bread", "microwave_heat_take", "long_task_15", "stock_wooden_tray_interference"]
)
def test_short_tasks_pay_as_they_go(make, task):
    assert play(make(task), 1, 3, 4)[0] == [0.5, 1.5, 6.5]


def test_stages_are_read_in_each_of_upstreams_shapes(make):
    play(env := make("long_task_15"), 8)
    product, bonus = env.task_score.stages
    assert (product.name, product.points, bonus) == (
        "drink",
        4,
        Stage("interaction:drink", 1.5, 1.5),
    )


@pytest.mark.parametrize(
    ("task", "rows", "points"), [("long_task_16", 8, 3), ("tidy_room", 8, 3), ("tidy_room", 4, 2)]
)
def test_a_rooms_maximum_and_stages_come_from_its_scoreboard(make, task, rows, points):
    env = make(task, max_rows=rows)
    assert play(env, 8)[-1]["max_score"] == 18
    assert env.task_score.stages == (Stage("wallet", points, 8), Stage("cap", 0, 10))


def test_a_maximum_that_is_known_only_in_part_is_not_given(make):
    assert math.isnan(play(make("long_task_16", max_rows=4), 8)[-1]["max_score"])


def test_an_interrupted_restore_into_a_runtime_of_its_own_is_done_again(make, monkeypatch):
    env = make("stock_wooden_tray_interference")
    monkeypatch.setenv("DOUBLE_FAULT", "restore")
    with pytest.raises(SimulatorError, match="docker_workflow exited"):
        env.reset()
    monkeypatch.delenv("DOUBLE_FAULT")
    assert play(env, 8)[0] == [8.5]


def test_unreadable_score_files_only_delay_the_reward(make, monkeypatch):
    monkeypatch.setenv("DOUBLE_FAULT", "bad_files")
    assert play(make(), 4, 4)[0] == [0, 8.5]


def test_each_episode_has_its_own_container_and_is_restored_once(make, host, tmp_path):
    env, names = make(), set()
    for episode in (1, 1, 30):
        env.reset(options={"episode": episode})
        (container,) = host.containers()
        names.add(container.name)
    assert len(names) == 3
    assert len(list(tmp_path.glob("work/restored/*"))) == 2
    assert "Isaac Sim starting" in (tmp_path / f"work/logs/{container.name}.log").read_text(
        errors="replace"
    )


def test_a_limit_is_rounded_to_upstreams_but_a_rejection_is_raised_and_harmless(make):
    env = make(strict=True)
    env.reset()
    chunk = still(2)
    chunk[:, 16], chunk[:, 20] = 1.5, (0.006, 0.012)
    with pytest.raises(ValueError, match="Isaac Sim rejected the chunk: Invalid request"):
        env.step(chunk)
    chunk = still(1)
    chunk[0, 0] = math.pi
    assert env.step(chunk)[1] == 0.5


@pytest.mark.parametrize("task", ["prepare_coffee", "spread_tablecloth"])
def test_upstream_accepts_whatever_the_env_projects(make, task):
    env, rng = make(task), np.random.default_rng(0)
    env.reset()
    for _ in range(4):
        chunk = rng.normal(0, 3, (2, 22))
        chunk[:, 16] = 0
        assert env.step(chunk)[4]["actions_executed"] == 2


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("restore", "docker_workflow exited with status 1.*differs from its release"),
        ("no_gpu", "exited with status 1 without answering.*GPU 0 is busy"),
        ("other_robot", "another robot or control rate"),
        ("eof", "exited with status 1 without answering.*PhysX error"),
        ("failed_shutdown", "without answering.*did not shut down"),
        ("bad_exit", "exited with status 3 after closing"),
        ("scorer_error", "no valid score.*no evidence"),
    ],
)
def test_a_fault_is_an_error_and_the_next_reset_recovers(make, host, monkeypatch, fault, words):
    env = make()
    monkeypatch.setenv("DOUBLE_FAULT", fault)
    with pytest.raises(SimulatorError, match=words):
        play(env, 8)
    assert not host.containers()
    monkeypatch.delenv("DOUBLE_FAULT")
    assert play(env, 8)[0] == [8.5]


def test_a_simulator_that_stops_reading_meets_the_deadline(make, host, monkeypatch):
    host.configure(reply_timeout_s=5)
    monkeypatch.setenv("DOUBLE_FAULT", "hang")
    env = make()
    env.reset()
    with pytest.raises(SimulatorError, match="did not answer in 5 s"):
        env.step(still(600))  # More than a pipe holds.


@pytest.mark.parametrize(
    ("task", "options", "words"),
    [
        ("prepare_coffee", {"episode": None}, "only saved episodes"),
        ("prepare_coffee", {"privileged": True}, "no object state"),
        ("failure_recovery_sofa", {}, "special launcher"),
    ],
)
def test_what_isaac_cannot_do_is_refused(make, task, options, words):
    with pytest.raises(ValueError, match=words):
        make(task, **options).reset()


def test_a_private_worker_shuts_its_container_down_when_the_env_closes(host):
    with gym.make("Household-coffee01-v0", backend="isaac", cameras=()) as env:
        assert play(env, 1)[0] == [0.5]
        assert len(host.containers()) == 1
    assert not host.containers()
    assert all(map(has_ended, host.pids()))


def test_a_terminated_worker_removes_a_container_that_hangs(host):
    hang = {"DOUBLE_FAULT": "hang"}
    with (
        running_worker("--backend", "isaac", variables=hang) as (process, address),
        gym.make("Household-coffee01-v0", address=address, cameras=()) as env,
    ):
        env.reset()
        threading.Timer(1, os.kill, [process.pid, signal.SIGTERM]).start()
        with pytest.raises(SimulatorError):
            env.step(still(1))
        assert process.wait(60) == 0
    assert not host.containers()
    assert eventually(lambda: all(map(has_ended, host.pids())))


def test_only_a_complete_isaac_result_is_official(tmp_path):
    np.save(tmp_path / "rows.npy", still(3))
    arguments = ["hang_cap", "long_task_16", "--episodes", "2", "--backend", "isaac"]
    policy, out = f"recorded:{tmp_path / 'rows.npy'}", tmp_path / "out"
    assert main(["rollout", *arguments, "--policy", policy, "--out", str(out)]) == 0
    tasks = json.loads((out / "summary.json").read_text())["tasks"]
    assert [(row["backend"], row["official"], row["mean_score"]) for row in tasks] == [
        ("isaac", True, 3.0),
        ("isaac", False, 1.5),
    ]
