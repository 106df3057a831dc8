"""The tasks on offer. A new one is a file with a `TaskType`, and an entry point that names it."""

import zlib
from contextlib import suppress
from functools import partial

import numpy as np

from groundgym.household.home.rooms import NoRoomError
from groundgym.household.tasks.base import Cases, Draw, Task
from groundgym.household.tasks.benchmark import DRAWS
from groundgym.household.tasks.wording import paraphrased
from groundgym.sim_bridge.tasks import ADDED_TASKS, check_task

_REDRAWS = 100


def draw_task(name: str, *, episode: int | None, seed: int = 0) -> Task:
    """A fixed episode, or with `episode=None` the training episode of `seed`.

    The two come from separate random streams, so no seed gives a fixed episode, or its words.
    """
    task = DRAWS.get(check_task(name)) or ADDED_TASKS[name].draw
    if episode and isinstance(task, Cases):
        task = partial(task.draw, episode - 1)
    stream = (zlib.crc32(name.encode()), episode or 0)
    entropy = seed if episode is None else 0
    rng = np.random.default_rng(np.random.SeedSequence(entropy, spawn_key=stream))
    drawn = _with_room(task, rng)
    if episode is None and name in DRAWS:
        drawn.instruction = paraphrased(rng, drawn.instruction)
    return drawn


def _with_room(draw: Draw, rng: np.random.Generator) -> Task:
    for _ in range(_REDRAWS):
        with suppress(NoRoomError):
            return draw(rng)
    return draw(rng)
