"""The worker's end: pickled requests in, pickled outcomes out, whatever carries them."""

import os
import pickle
import traceback
from collections.abc import Generator, Mapping
from typing import Any, NamedTuple

from groundgym import __version__
from groundgym._executor.base import Job


class Outcome(NamedTuple):
    result: Any = None
    error: Exception | None = None
    is_part: bool = False  # The item has more to give.


class Runner:
    def __init__(self, variables: Mapping[str, str]) -> None:
        # JAX would otherwise claim most of a GPU's memory, which other workers or a model need.
        os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
        os.environ.update(variables)
        self._job: Job[Any, Any] | None = None
        self._work: Any = None

    def greet(self) -> bytes:
        return __version__.encode()

    def answer(self, function: bytes | None, item: bytes | None) -> bytes:
        """Do one item, or with None give the last one's next part. The function comes first."""
        try:
            if function is not None:
                self._job = Job(pickle.loads(function))
            if self._job is None:
                raise RuntimeError("this worker could not load its job")
            if item is not None:
                self._work = self._job(pickle.loads(item))
            return pickle.dumps(_next_outcome(self._work))
        except Exception as error:  # The driver raises it.
            return pickle.dumps(Outcome(error=_portable(error)))

    def close(self) -> None:
        if self._job is not None:
            self._job.close()


def _next_outcome(work: Any) -> Outcome:
    if not isinstance(work, Generator):
        return Outcome(work)
    try:
        return Outcome(next(work), is_part=True)
    except StopIteration as end:
        return Outcome(end.value)


def _portable(error: Exception) -> Exception:
    """A copy that survives pickling, with its traceback as a note."""
    try:
        copy: Exception = pickle.loads(pickle.dumps(error))
    except Exception:  # As when its arguments are not those of its constructor.
        copy = RuntimeError(f"{type(error).__name__}: {error}")
    copy.add_note("In a worker:\n" + "".join(traceback.format_exception(error)))
    return copy
