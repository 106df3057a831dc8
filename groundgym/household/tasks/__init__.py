"""The tasks on offer. A new one is a file and a line in its family's `TASKS`."""

import zlib
from contextlib import suppress
from functools import partial

import numpy as np

from groundgym._checks import check_choice
from groundgym.household.home.rooms import NoRoomError
from groundgym.household.tasks import (
    appliances,
    cloth,
    discovery,
    long,
    open_ended,
    reasoning,
    recovery,
    robustness,
    transfers,
)
from groundgym.household.tasks.base import Cases, Task, TaskTable
from groundgym.household.tasks.prepare_coffee import PrepareCoffee

_REDRAWS = 100

TASKS: TaskTable = {
    "prepare_coffee": PrepareCoffee,
    **transfers.TASKS,
    **appliances.TASKS,
    **cloth.TASKS,
    **long.TASKS,
    **open_ended.TASKS,
    **discovery.TASKS,
    **reasoning.TASKS,
    **recovery.TASKS,
    **robustness.TASKS,
}


def draw_task(name: str, *, episode: int | None, seed: int = 0) -> Task:
    """A fixed episode, or with `episode=None` the training episode of `seed`.

    The two come from separate random streams, so no seed gives a fixed episode.
    """
    task = TASKS[check_choice("task", name, TASKS)]
    if episode and isinstance(task, Cases):
        task = partial(task.draw, episode - 1)
    stream = (zlib.crc32(name.encode()), episode or 0)
    entropy = seed if episode is None else 0
    rng = np.random.default_rng(np.random.SeedSequence(entropy, spawn_key=stream))
    for _ in range(_REDRAWS):
        with suppress(NoRoomError):
            return task(rng)
    return task(rng)
