"""All that the renderer asks of XLA that is not public, and why pyproject.toml bounds JAX."""

import itertools
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import jax
from jax.experimental.xla_metadata import set_xla_metadata
from jaxlib.xla_client import execution_stream_id

_CPU_OPTIONS: dict[str, Any] = {
    "xla_cpu_prefer_vector_width": 512,
    "xla_cpu_enable_fast_min_max": True,
    # A tile's loops are too short to share between threads or to split. Frames run in parallel.
    "xla_disable_hlo_passes": "cpu-parallel-task-assigner,tree_reduction_rewriter",
}
_streams = itertools.cycle(range(1, 65))  # The user's own programs are on stream 0.
_for_cpu = ContextVar("for_cpu", default=True)
_log = logging.getLogger(__name__)


@contextmanager
def for_accelerator() -> Iterator[None]:
    """Trace a program without what only suits a CPU."""
    token = _for_cpu.set(False)
    try:
        yield
    finally:
        _for_cpu.reset(token)


def in_one_native_call(function: Callable[[Any], Any], argument: Any) -> Any:
    """Call `function` with its loops and branches compiled. XLA would take a microsecond a step."""
    if not _for_cpu.get():
        return function(argument)
    marks = {"xla_cpu_small_call": "true", "inlineable": "false"}
    return set_xla_metadata(jax.jit(function)(argument), **marks)


def alongside_others(program: Callable[[Any], Any], argument: Any) -> Any:
    """Start a compiled program. On one stream, XLA would wait for the last to end."""
    with execution_stream_id(next(_streams)):
        return program(argument)


def compile_for_cpu(lowered: jax.stages.Lowered) -> jax.stages.Compiled:
    """The options only make the program faster, so it does without them if one is refused."""
    try:
        return lowered.compile(_CPU_OPTIONS)
    except jax.errors.JaxRuntimeError as error:
        _log.warning("rendering will be slower, as XLA refused its options: %s", error)
        return lowered.compile()
