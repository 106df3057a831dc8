"""Times the varied look against the plain one, at 320x240, in CPU time.

python benchmarks/looks.py
"""

import statistics
import time
from functools import partial

import numpy as np

from groundgym.envs import ProblemGenerator
from groundgym.renderers import render_batch
from groundgym.scenes import (
    sample_camera,
    sample_look,
    sample_room,
    sample_room_camera,
    sample_scene,
)

BATCH = 32
ROUNDS = 15


def compare(title, plain, varied):
    """The two take turns, so that a slow spell hits both. The first turn compiles."""
    times_ms = [], []
    for _ in range(ROUNDS + 1):
        for function, times in zip((plain, varied), times_ms, strict=True):
            start = time.process_time()
            function()
            times.append((time.process_time() - start) * 1e3 / BATCH)
    plain_ms, varied_ms = (statistics.median(times[1:]) for times in times_ms)
    print(f"{title:<32}{plain_ms:8.2f}{varied_ms:8.2f}{varied_ms / plain_ms:8.2f}", flush=True)


def main():
    rng = np.random.default_rng(0)
    looks = [sample_look(rng) for _ in range(BATCH)]
    scenes = [sample_scene(rng, num_objects=10) for _ in looks]
    rooms = [sample_room(rng, "room") for _ in looks]
    print(f"{'CPU milliseconds':<32}{'plain':>8}{'varied':>8}{'ratio':>8}")
    for title, drawables, cameras in (
        ("A frame of ten objects", scenes, [sample_camera(rng) for _ in scenes]),
        ("A frame of a room", rooms, [sample_room_camera(rng, room) for room in rooms]),
    ):
        draw = partial(render_batch, [each.drawing() for each in drawables], cameras)
        compare(title, draw, partial(draw, looks=looks))
    generators = (ProblemGenerator("count", look=look) for look in ("plain", "varied"))
    compare("A whole count problem", *(partial(each.generate, range(BATCH)) for each in generators))


if __name__ == "__main__":
    main()
