"""Fitting into the general vector environments of Gymnasium and Stable-Baselines3.

These hosts tell an environment neither how many copies of it there are nor which one it is, and
`gym.make_vec` takes no default autoreset mode from an id. So an environment finds its host on the
call stack. That touches only a host that holds one of ours; no class or function is patched.
"""

import inspect
from collections.abc import Sequence
from types import FrameType
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv

from groundgym.envs.spaces import FreeText
from groundgym.envs.spatial.row_order import seats

_HOST_MODULES = (
    "gymnasium.vector.sync_vector_env",
    "gymnasium.vector.async_vector_env",
    "stable_baselines3.common.vec_env.dummy_vec_env",
    "stable_baselines3.common.vec_env.subproc_vec_env",
)
_WORKER_LOOPS = ("_async_worker", "_worker")


def default_to_same_step() -> None:
    """Give what `gym.make_vec` is building the native autoreset mode, unless one was asked for.

    Episodes are one step long, so NEXT_STEP would pay 0 for every second reply.
    """
    frame = _host_frame()
    if not (frame and (caller := frame.f_back)):
        return
    by_make_vec = caller.f_globals.get("__name__") == "gymnasium.envs.registration"
    if by_make_vec and "autoreset_mode" not in caller.f_locals["vector_kwargs"]:
        frame.f_locals["self"].autoreset_mode = AutoresetMode.SAME_STEP


def ask_for_seats() -> None:
    """Have the host that is calling, if any, set the `seat` of each environment as it resets."""
    frame = _host_frame()
    host = frame.f_locals.get("self") if frame else None
    if frame and host is not None and "reset" not in vars(host):
        host.reset = _SeatingReset(host)
        if frame.f_code.co_name == "reset":  # It was given environments that were already made.
            host.reset.seat(frame.f_locals.get("seed"))


def in_later_worker() -> bool:
    """Whether the caller is a host's worker process, and not known to be its first."""
    frame = _host_frame()
    if not (frame and frame.f_code.co_name in _WORKER_LOOPS):
        return False
    return bool(frame.f_locals.get("index") != 0)


class SeatingText(FreeText):
    """Asks for seats where it is unpickled: spaces are all that `SubprocVecEnv` sees of an env."""

    def __setstate__(self, state: Any) -> None:
        super().__setstate__(state)
        ask_for_seats()


class _SeatingReset:
    """A host's `reset`, which seats its environments the first time and whenever it has seeds."""

    def __init__(self, host: Any) -> None:
        self._host, self._seated = host, False

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        if not self._seated or kwargs.get("seed") is not None:
            self.seat(kwargs.get("seed"))
        return type(self._host).reset(self._host, *args, **kwargs)

    def seat(self, seed: Any) -> None:
        host, self._seated = self._host, True
        is_sb3 = not isinstance(host, VectorEnv)
        if not all((host.env_method if is_sb3 else host.call)("has_wrapper_attr", "frozen_set")):
            return
        seeds: Any = seed if isinstance(seed, Sequence | np.ndarray) else [None] * host.num_envs
        if len(seeds) != host.num_envs:
            raise ValueError(f"expected {host.num_envs} seeds, not {len(seeds)}")
        dealt = seats(host.get_attr("frozen_set"), seeds, last_first=is_sb3)
        if is_sb3:  # Its set_attr stops at the outermost wrapper.
            for index, seat in enumerate(dealt):
                host.env_method("set_wrapper_attr", "seat", seat, indices=index)
        else:
            host.set_attr("seat", dealt)


def _host_frame() -> FrameType | None:
    """The nearest frame in which a host is made, resets or runs a worker."""
    frame = inspect.currentframe()
    while frame and not (
        frame.f_globals.get("__name__") in _HOST_MODULES
        and frame.f_code.co_name in ("__init__", "reset", *_WORKER_LOOPS)
    ):
        frame = frame.f_back
    return frame
