"""Time spent in one part of a run."""

import time
from typing import Any


class Stopwatch:
    """Adds up the wall and CPU seconds of its `with` blocks. CPU time covers every thread."""

    def __init__(self) -> None:
        self.wall_s = 0.0
        self.cpu_s = 0.0

    def __enter__(self) -> None:
        self._started = (time.perf_counter(), time.process_time())

    def __exit__(self, *_: Any) -> None:
        self.wall_s += time.perf_counter() - self._started[0]
        self.cpu_s += time.process_time() - self._started[1]
