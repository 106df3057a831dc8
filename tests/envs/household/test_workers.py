"""Workers that die, hang, lose their parent or their connection, and what they leave behind."""

import gc
import os
import signal
import socket
import subprocess
import sys
import threading
from contextlib import suppress
from pathlib import Path

import gymnasium as gym
import psutil
import pytest

from groundgym.household.backend import MujocoBackend, MujocoEpisode
from groundgym.sim_bridge import SimulatorError
from groundgym.sim_bridge.server import serving
from tests.sim_bridge.workers import eventually, has_ended, running_worker, still


def socket_of(pid):
    arguments = psutil.Process(pid).cmdline()
    return Path(arguments[arguments.index("--address") + 1].removeprefix("unix:"))


def once_busy(pid, act):
    """Call `act` on another thread as soon as the process has begun to simulate."""
    process = psutil.Process(pid)
    before_s = process.cpu_times().user

    def watch():
        eventually(lambda: process.cpu_times().user > before_s + 0.02)
        act()

    threading.Thread(target=watch).start()


def step_until_it_fails(env):
    """Long chunks, so that a signal which comes late still finds one running."""
    while True:
        if env.step(still(600))[3]:
            env.reset()


@pytest.mark.parametrize(
    ("signal_number", "words"),
    [(signal.SIGKILL, "killed by signal 9"), (signal.SIGSTOP, "did not answer in 8 s")],
)
def test_a_worker_lost_in_mid_chunk_is_an_error_and_reset_recovers(
    make_private, signal_number, words
):
    env = make_private(timeout_s=8)
    env.reset()
    pid, path = env.worker_pid, socket_of(env.worker_pid)
    once_busy(pid, lambda: os.kill(pid, signal_number))
    with pytest.raises(SimulatorError, match=words):
        step_until_it_fails(env)
    assert not psutil.pid_exists(pid)
    assert not path.parent.exists()
    with pytest.raises(gym.error.ResetNeeded):
        env.step(still(1))
    env.reset()
    assert env.step(still(2))[4]["actions_executed"] == 2


def test_reset_replaces_a_worker_that_died_between_calls(make_private):
    env = make_private()
    env.reset()
    os.kill(pid := env.worker_pid, signal.SIGKILL)
    env.reset()
    assert env.worker_pid not in (None, pid)


def test_a_worker_that_cannot_start_says_why(make_private, tmp_path, monkeypatch):
    (tmp_path / "mujoco.py").write_text("raise ImportError('no physics here')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(SimulatorError, match=r"did not start.*no physics here"):
        make_private().reset()


@pytest.mark.parametrize("method", ["__init__", "step"])
@pytest.mark.parametrize("words", ["broke", "é" * 9000], ids=["short", "long"])
def test_a_workers_exception_comes_with_its_traceback(make_private, monkeypatch, method, words):
    def deep_in_the_physics(*_):
        raise ValueError(words)

    monkeypatch.setattr(MujocoEpisode, method, deep_in_the_physics)
    with serving(MujocoBackend(), "127.0.0.1:0", max_episodes=1, idle_s=600) as address:
        env = make_private(address=address)
        shown = rf"(?s)ValueError: {words[:5]}.*test_workers.py., line \d+, in deep_in_the_physics"
        with pytest.raises(SimulatorError, match=shown):
            _ = env.reset(), env.step(still(1))


def test_a_worker_outlives_the_thread_that_started_it_but_not_a_killed_parent(tmp_path):
    code = """
import sys, threading, time, gymnasium
env = gymnasium.make("groundgym:Household-coffee01-v0", cameras=())
thread = threading.Thread(target=env.reset)
thread.start()
thread.join()
time.sleep(0.5)
env.step(env.action_space.sample())
print(env.worker_pid, flush=True)
sys.stdin.read()
"""
    long_folder = tmp_path / ("too long for a socket " * 6)
    long_folder.mkdir()
    with subprocess.Popen(
        [sys.executable, "-c", code],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "TMPDIR": str(long_folder)},
    ) as parent:
        pid = int(parent.stdout.readline())
        folder = socket_of(pid).parent
        assert folder.stat().st_mode & 0o777 == 0o700
        parent.kill()
        assert eventually(lambda: has_ended(pid))
    assert not folder.exists()


def test_an_env_that_is_dropped_stops_its_worker():
    env = gym.make("Household-coffee01-v0", cameras=())
    env.reset()
    pid = env.worker_pid
    del env
    gc.collect()
    assert not psutil.pid_exists(pid)


def test_200_resets_leak_no_memory_process_or_file(make_private):
    env = make_private("Household-prepare_coffee-v0", cameras=["head"], image_size=48)

    def play(episodes):
        for _ in range(episodes):
            env.reset()
            env.step(still(1))
        return psutil.Process(env.worker_pid)

    env.reset(seed=0)
    worker, client = play(40), psutil.Process()
    before = {
        process: (process.memory_info().rss, process.num_fds()) for process in (worker, client)
    }
    children = set(client.children(recursive=True))
    assert play(200) == worker
    for process, (memory, files) in before.items():
        # One leaked episode is over a megabyte.
        assert process.memory_info().rss - memory < 50e6
        assert process.num_fds() <= files
    assert set(client.children(recursive=True)) <= children
    path = socket_of(worker.pid)
    assert list(path.parent.iterdir()) == [path]
    env.close()
    assert not worker.is_running()
    assert not path.parent.exists()


def test_a_remote_worker_that_dies_is_an_error_until_it_is_back(make_private):
    with running_worker() as (_, address):
        env = make_private(address=address)
        env.reset()
    with pytest.raises(SimulatorError, match=f"at {address} cannot be reached"):
        env.step(still(1))
    with running_worker("--address", address):
        env.reset()
        assert env.step(still(2))[4]["actions_executed"] == 2


class LossyProxy:
    """Forwards to a worker, but can cut the connection in place of delivering a reply."""

    def __init__(self, address):
        self.lose_a_reply = False
        self.connections = 0
        self._target = ("127.0.0.1", int(address.rpartition(":")[2]))
        self.listener = socket.create_server(("127.0.0.1", 0))
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with suppress(OSError):
            while True:
                client, worker = self.listener.accept()[0], socket.create_connection(self._target)
                self.connections += 1
                for ends in ((client, worker), (worker, client)):
                    threading.Thread(target=self._forward, args=ends, daemon=True).start()

    def _forward(self, source, sink):
        with source, suppress(OSError):
            while data := source.recv(1 << 16):
                if self.lose_a_reply and b"coffee" in data:  # Only replies hold the instruction.
                    self.lose_a_reply = False
                    break
                sink.sendall(data)
            sink.shutdown(socket.SHUT_RDWR)


def test_a_lost_reply_is_fetched_again_without_running_the_chunk_twice(make_private, address):
    proxy = LossyProxy(address)
    with proxy.listener:
        env = make_private(address=f"127.0.0.1:{proxy.listener.getsockname()[1]}", full_state=True)
        start_s = env.reset()[0]["time_s"]
        proxy.lose_a_reply = True
        obs, *_, info = env.step(still(20))
        assert (proxy.connections, info["actions_executed"]) == (2, 20)
        assert obs["time_s"] - start_s == pytest.approx(1.0)
        env.close()
        proxy.listener.shutdown(socket.SHUT_RDWR)
