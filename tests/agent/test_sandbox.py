"""Model-written code. What it tries to reach is a file and a socket of the test's own."""

import json
import socket
import subprocess
from functools import partial

import psutil
import pytest

from groundgym.envs.household.agent import sandbox
from tests.agent.test_tools import call
from tests.sim_bridge.workers import eventually, has_ended

SECRET = "what the test alone knows"


@pytest.fixture
def episode(with_sandbox, start, monkeypatch):
    monkeypatch.setenv("GROUNDGYM_TEST_SECRET", SECRET)
    monkeypatch.setattr(sandbox, "Limits", partial(sandbox.Limits, memory_bytes=400 << 20))
    episode = start(with_depth=True, with_calibration=True)
    yield episode
    if not episode.is_over:  # Whatever happened, the episode goes on, and so does Python.
        assert call(episode, "execute_python", code="wait(0.1)['status']")[0]["output"] == (
            "'finish'\n"
        )


@pytest.fixture
def run(episode):
    return lambda code: call(episode, "execute_python", code=code)[0]


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "secret.txt").write_text(SECRET)
    return path


@pytest.fixture
def listener():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)
        yield listener
        with pytest.raises(BlockingIOError):
            listener.accept()


def guests():
    return [p for p in psutil.Process().children(recursive=True) if "/guest/main.py" in p.cmdline()]


def test_code_has_arrays_kinematics_the_tools_and_its_variables(run):
    told = run(
        "seen = observe()\n"
        "goal = {'x': np.float32(0.6), 'y': 0.3, 'z': 1.1, **aim('left', dip=0.4)}\n"
        "print(move_to('left', goal)['status'], move_body(lift_m=0.4)['status'])"
    )
    assert (told["status"], told["output"]) == ("finish", "finish finish\n")
    told = run(
        "import statistics, itertools\n"
        "hand = kinematics.forward(observe()['joints'], 'left')\n"
        "parts = (seen[key]['head'] for key in ('depth_m', 'intrinsics', 'camera_to_base'))\n"
        "floor = np.nanpercentile(point_cloud(*parts)[..., 2], 1)\n"
        "print(json.dumps([*hand[2, 2:], floor, *seen['pixels']['head'].shape]))"
    )
    assert json.loads(told["output"]) == pytest.approx([-0.389, 1.18, 0, 64, 64, 3], abs=0.005)


def test_a_swing_leaves_the_wrist_free_for_a_long_move_across(run):
    told = run(
        "print(swing('left', 2, 0, 1)['reason'], end=' ')\n"
        "print(swing('left', 0.63, 0.25, 1.05, dip=0.4)['status'])\n"
        "print(move_to('left', {'y': 0, **aim('left', heading=-0.4, dip=0.4)})['status'])"
    )
    assert told["output"] == "unreachable finish\nfinish\n"


def test_a_fault_is_shown_with_its_line(run):
    told = run("print('so far')\nmove_to('left', {'x': float('nan')})")
    assert (told["status"], told["output"]) == ("error", "so far\n")
    assert "line 2" in told["error"]
    assert "Input should be a finite number" in told["error"]
    assert "SyntaxError" in run("def")["error"]
    assert "at most 24000 characters" in run("#" * 24_001)["detail"]


def test_one_call_has_600_rows_in_all(run):
    told = run("wait(29.5)\nprint(move_to('left', {'z': 1.2})['reason'])")
    assert (told["output"], told["actions_executed"]) == ("step_budget_exhausted\n", 600)
    assert run("move_to('left', {}, 'continue')['position'][2] > 1.199")["output"] == "True\n"


def test_code_stops_when_the_episode_ends(with_sandbox, start):
    told, _ = call(start(max_rows=4), "execute_python", code="while True: print(1); wait(0.1)")
    assert (told["output"], told["episode_over"]) == ("1\n1\n", True)
    assert not guests()


def test_code_cannot_reach_a_file_a_socket_or_the_environment(run, file, listener):
    for mode in ("r", "w"):
        told = run(f"print(open({str(file)!r}, {mode!r}).read())")
        assert (told["output"], "PermissionError" in told["error"]) == ("", True)
    assert file.read_text() == SECRET
    told = run(f"import socket; socket.create_connection({listener.getsockname()})")
    assert "ModuleNotFoundError" in told["error"]
    told = run(
        "import ctypes, errno\n"
        "libc = ctypes.CDLL(None, use_errno=True)\n"
        "print(libc.socket(2, 1, 0), errno.errorcode[ctypes.get_errno()])"
    )
    assert told["output"] == "-1 EPERM\n"
    assert run("import os; dict(os.environ)")["output"] == "{}\n"
    assert "PermissionError" in run("os.fork()")["error"]
    assert "ModuleNotFoundError" in run("import groundgym.household")["error"]


def test_the_namespaces_hold_without_the_filter(with_sandbox, file, listener):
    def unfiltered(code):
        command = [*sandbox._command()[:-1], "-c", code]
        return subprocess.run(command, capture_output=True, text=True, env={}).stderr

    assert "FileNotFoundError" in unfiltered(f"open({str(file)!r})")
    connect = f"import socket; socket.socket().connect({listener.getsockname()})"
    assert "ConnectionRefusedError" in unfiltered(connect)


def test_an_endless_loop_is_stopped(with_sandbox, start, monkeypatch):
    monkeypatch.setattr(sandbox, "Limits", partial(sandbox.Limits, time_s=2))
    episode = start()
    for loop in ("pass", "observe()"):
        told, _ = call(episode, "execute_python", code=f"x = 1; print('in')\nwhile True: {loop}")
        assert (told["output"], "it ran for more than 2 s" in told["error"]) == ("in\n", True)
        assert eventually(lambda: not guests())
    assert "NameError" in call(episode, "execute_python", code="x")[0]["error"]
    assert call(episode, "wait", duration_s=0.1)[0]["status"] == "finish"


def test_endless_allocation_is_stopped(run):
    told = run("hoard = []\nwhile True: hoard.append(bytearray(1 << 20))")
    assert "it needed more than 400 MiB of memory" in told["error"]


def test_output_is_bounded(run):
    told = run("for _ in range(1000): print('x' * 1000)")
    assert told["output"].endswith("(cut off at 8,000 characters)")
    assert len(told["output"]) < 8100
    assert "more than 1 MiB" in run("execute_actions(np.ones((100_000, 22)))")["error"]
    assert "its process ended" in run("import os; os._exit(0)")["error"]


def test_the_guest_is_paused_between_calls_and_ends_with_the_episode(episode, run):
    run("1")
    started = guests()
    assert started
    assert eventually(lambda: {each.status() for each in started} == {psutil.STATUS_STOPPED})
    call(episode, "done", reason="Enough.")
    assert eventually(lambda: all(has_ended(each.pid) for each in started))


@pytest.mark.parametrize(
    ("program", "cause"),
    [
        (None, "apt install bubblewrap"),
        ("echo 'bwrap: No permissions to create new namespace' >&2; exit 1", "No permissions"),
    ],
)
def test_with_no_sandbox_the_tool_is_not_offered(
    program, cause, start, tmp_path, monkeypatch, caplog
):
    if program:
        (tmp_path / "bwrap").write_text(f"#!/bin/sh\n{program}\n")
        (tmp_path / "bwrap").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(sandbox, "why_unavailable", sandbox.why_unavailable.__wrapped__)
    episode = start()
    assert cause in caplog.text
    assert len(episode.tools) == 8
    assert "execute_python" not in episode.opening[0]["content"][0]["text"]
    told, _ = call(episode, "execute_python", code=f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert "There is no tool" in told["detail"]
    assert not (tmp_path / "ran").exists()
