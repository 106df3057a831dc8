"""The program inside the sandbox. It confines itself, and then runs each piece of code it is sent.

It is never imported. Standard input is a socket, with pickles coming in and JSON lines going out.
"""

import ast
import ctypes
import errno
import importlib
import io
import json
import linecache
import math
import os
import pickle
import resource
import sys
import traceback
from collections.abc import Callable
from typing import Any

# Nothing can be read from disk later, so these are all that the code can import.
_MODULES = """bisect cmath collections copy dataclasses decimal enum fractions functools heapq
itertools operator pprint random re statistics string textwrap time typing unicodedata warnings
encodings.ascii encodings.latin_1 numpy.fft numpy.linalg numpy.ma numpy.polynomial numpy.random
numpy.rec numpy.strings numpy.typing numpy.lib.stride_tricks"""
# With no way to open, connect, fork or start a thread, the limit on memory is the whole limit.
_SYSTEM_CALLS = """read write brk mmap munmap mremap mprotect madvise futex getpid gettid getrandom
clock_gettime clock_nanosleep gettimeofday sched_yield rt_sigaction rt_sigprocmask rt_sigreturn
restart_syscall exit exit_group"""
_ALLOW, _FAIL_WITH, _ALL_THREADS = 0x7FFF0000, 0x00050000, 4  # From seccomp.h.
_TOOLS = {
    "move_to": ("side", "targets", "mode"),
    "move_base": ("distance_m", "speed_m_s"),
    "turn_base": ("angle_rad", "speed_rad_s"),
    "look": ("yaw_rad", "pitch_rad", "duration_s"),
    "wait": ("duration_s",),
    "execute_actions": ("actions",),
    "observe": (),
}
_LIFT_M_S, _LEAN_RAD_S = 0.15, 0.4


class _Output(io.TextIOBase):
    """Sent as it is written, so that the model sees it even if the code is stopped."""

    room = 0

    def write(self, text: str) -> int:
        if kept := text[: self.room]:
            self.room -= len(kept)
            _send("print", kept)
        return len(text)


def _send(*message: str) -> None:
    data = f"{json.dumps(message)}\n".encode()
    while data:
        data = data[os.write(0, data) :]


def _receive() -> Any:
    return pickle.load(sys.stdin.buffer)


def _tool(name: str, parameters: tuple[str, ...]) -> Callable[..., Any]:
    def plain(value: Any) -> Any:
        return value.tolist() if hasattr(value, "tolist") else repr(value)

    def call(*values: Any, **named: Any) -> Any:
        if len(values) > len(parameters):
            raise TypeError(f"{name} takes ({', '.join(parameters)})")
        given = dict(zip(parameters, values, strict=False), **named)
        _send("call", name, json.dumps(given, default=plain))
        if isinstance(answer := _receive(), str):
            raise ValueError(answer)
        return answer

    return call


def _names(initial: Any) -> dict[str, Any]:
    """What the code finds defined. `initial` has each hand's first pose."""
    import numpy as np

    from groundgym.robot import Kinematics, motions, point_cloud
    from groundgym.sim_bridge.robot import BASE, LEAN, LIFT

    tools = {name: _tool(name, parameters) for name, parameters in _TOOLS.items()}

    def aim(side: str, heading: float = 0, dip: float = 0, spin: float = 0) -> dict[str, float]:
        angles = motions.angles_of(motions.pointing(heading, dip, spin), initial[side])
        return dict(zip(("yaw", "pitch", "roll"), angles, strict=True))

    def move_body(lift_m: float | None = None, lean_rad: float | None = None) -> Any:
        row = tools["observe"]()["targets"]
        row[BASE] = 0
        goal = row.copy()
        goal[LIFT] = row[LIFT] if lift_m is None else lift_m
        goal[LEAN] = row[LEAN] if lean_rad is None else lean_rad
        seconds = (np.abs(goal - row)[[LIFT, LEAN]] / (_LIFT_M_S, _LEAN_RAD_S)).max()
        return tools["execute_actions"]([*motions.ramp(row, goal, seconds), *[goal] * 5])

    def swing(side: str, x: float, y: float, z: float, **pointing: float) -> Any:
        row = tools["observe"]()["targets"]
        row[BASE] = 0
        goal = motions.rotation_of(*aim(side, **pointing).values()) @ initial[side]
        goal[:3, 3] = x, y, z
        if (rows := motions.swing(Kinematics().arms[side], row, goal)) is None:
            return {"status": "rejected", "reason": "unreachable", "actions_executed": 0}
        return tools["execute_actions"]([*rows, *[rows[-1]] * 5])

    own = {"aim": aim, "move_body": move_body, "swing": swing, "kinematics": Kinematics()}
    modules = {"__name__": "__main__", "np": np, "math": math, "json": json}
    return tools | own | modules | {"point_cloud": point_cloud}


def _confine(memory_bytes: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_AS, (memory_bytes, memory_bytes))
    seccomp = ctypes.CDLL("libseccomp.so.2")
    seccomp.seccomp_init.restype = ctypes.c_void_p
    rules = ctypes.c_void_p(seccomp.seccomp_init(_FAIL_WITH | errno.EPERM))
    faults = [not rules, seccomp.seccomp_attr_set(rules, _ALL_THREADS, 1)]
    for name in _SYSTEM_CALLS.split():
        number = seccomp.seccomp_syscall_resolve_name(name.encode())
        faults.append(seccomp.seccomp_rule_add_array(rules, _ALLOW, number, 0, None))
    if any(faults) or seccomp.seccomp_load(rules):
        sys.exit("the kernel does not take a seccomp filter")


def _run(code: str, names: dict[str, Any], file: str) -> str:
    """Run code as a notebook does, printing a last expression, and give any traceback."""
    linecache.cache[file] = (len(code), None, code.splitlines(keepends=True), file)
    try:
        tree = ast.parse(code, file)
        last = tree.body[-1] if tree.body else None
        if isinstance(last, ast.Expr):
            tree.body.pop()
        exec(compile(tree, file, "exec"), names)
        if isinstance(last, ast.Expr):
            sys.displayhook(eval(compile(ast.Expression(last.value), file, "eval"), names))
    except MemoryError:
        raise
    except BaseException as error:
        frames = traceback.extract_tb(error.__traceback__)
        own = [frame for frame in frames if frame.filename.startswith("<call")]
        return "".join([*traceback.format_list(own[-5:]), *traceback.format_exception_only(error)])
    return ""


def main() -> None:
    sys.path.insert(0, "/guest")
    os.environ.update(dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"), "1"))
    for module in _MODULES.split():
        importlib.import_module(module)
    initial, memory_bytes, characters = _receive()
    names = _names(initial)
    names["np"].set_printoptions(precision=4, suppress=True)
    os.environ.clear()
    _confine(memory_bytes)
    sys.stdout = sys.stderr = output = _Output()
    _send("ready")
    for count in range(1, sys.maxsize):
        code, output.room = _receive(), characters + 1
        try:
            _send("end", _run(code, names, f"<call {count}>")[-characters:])
        except MemoryError:
            os.write(0, b'["memory"]\n')  # Which needs none.


if __name__ == "__main__":
    main()
