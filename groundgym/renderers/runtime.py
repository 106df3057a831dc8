"""Compiles the program and keeps it on disk, leaving the process's JAX settings alone."""

import contextlib
import functools
import hashlib
import logging
import os
import pickle
import platform
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import jax
import jaxlib
import numpy as np
from jax.experimental import serialize_executable

from groundgym._files import written_whole
from groundgym.renderers import frame, xla
from groundgym.renderers.frame import Grid
from groundgym.renderers.tables import Box, Frame, Solid, View
from groundgym.renderers.varied.table import LOOK_SHAPES

Program = Callable[[Frame], tuple[jax.Array, ...]]

_tracing = threading.Lock()
_log = logging.getLogger(__name__)


@functools.cache
def find_device(name: str) -> Any:
    """The device for a platform name with an optional index, as in "cpu" or "gpu:1"."""
    kind, _, index = name.partition(":")
    try:
        return jax.local_devices(backend=kind)[int(index or 0)]
    except (RuntimeError, IndexError, ValueError) as error:
        raise ValueError(f"JAX has no device {name!r} here: {error}") from None


def program(grid: Grid, capacity: int, device: Any) -> Future[Program]:
    """What draws a frame of this size from tables with room for `capacity` solids.

    XLA compiles it on a thread, so that the caller can stage more or ask for another meanwhile.
    """
    with _tracing:
        return _load_or_compile(grid, capacity, device)


@functools.lru_cache(maxsize=64)
def _load_or_compile(grid: Grid, capacity: int, device: Any) -> Future[Any]:
    # JAX's own disk cache is a global setting, which would capture the user's programs too.
    path = _cache_path(repr((grid, capacity, device, device.device_kind)))
    future = Future[Any]()
    if path.is_file():
        try:
            code, inputs, outputs = pickle.loads(path.read_bytes())
            future.set_result(
                serialize_executable.deserialize_and_load(
                    code, inputs, outputs, backend=device.client, execution_devices=[device]
                )
            )
            return future
        except Exception:  # A damaged file can fail in any way, and is replaced below.
            _log.debug("cannot load %s", path, exc_info=True)
    compiler = ThreadPoolExecutor(1)
    future = compiler.submit(_compile, grid, _lowered(grid, capacity, device), path)
    compiler.shutdown(wait=False)
    return future


def _compile(grid: Grid, lowered: jax.stages.Lowered, path: Path) -> Any:
    try:
        compiled = lowered.compile() if grid.frames else xla.compile_for_cpu(lowered)
    except Exception:  # Its cause, such as a full GPU, may pass.
        with _tracing:
            _load_or_compile.cache_clear()
        raise
    with contextlib.suppress(OSError, ValueError), written_whole(path) as scratch:
        scratch.write_bytes(pickle.dumps(serialize_executable.serialize(compiled)))
    return compiled


def _lowered(grid: Grid, capacity: int, device: Any) -> jax.stages.Lowered:
    _log.info("compiling for %dx%d", grid.width, grid.height)
    sharding = jax.sharding.SingleDeviceSharding(device)
    shapes = (View.WIDTH,), (capacity, Solid.WIDTH), (Box.HEIGHT, capacity)
    leading = () if grid.frames is None else (grid.frames,)
    view, solids, boxes, *look = (
        jax.ShapeDtypeStruct(map(int, leading + shape), np.float32, sharding=sharding)
        for shape in (*shapes, *(LOOK_SHAPES if grid.varied else ()))
    )
    draw = functools.partial(frame.draw_at_once if leading else frame.draw_in_turn, grid)
    with (
        jax.default_device(device),  # Or a constant could make JAX reserve most of a GPU.
        jax.enable_x64(False),
        jax.numpy_rank_promotion("allow"),
        jax.numpy_dtype_promotion("standard"),
    ):
        return jax.jit(draw).lower(Frame(view, solids, boxes, tuple(look)))


def _cache_path(key: str) -> Path:
    home = Path(os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"))  # noqa: PTH111
    folder = Path(os.environ.get("GROUNDGYM_CACHE_DIR") or home / "groundgym")
    return folder / hashlib.sha256(_toolchain() + key.encode()).hexdigest()


@functools.cache
def _toolchain() -> bytes:
    """All else that decides the machine code. Hosts that share a home may differ in processor."""
    here = Path(__file__).parent
    sources = [*sorted(here.rglob("*.py")), here.parent / "scenes" / "primitives.py"]
    processor = platform.machine()
    with contextlib.suppress(OSError), Path("/proc/cpuinfo").open() as lines:
        processor += next((line for line in lines if line.startswith(("flags", "Features"))), "")
    facts = (jax.__version__, jaxlib.__version__, processor, os.environ.get("XLA_FLAGS"))
    return repr(facts).encode() + b"".join(path.read_bytes() for path in sources)
