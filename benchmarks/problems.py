"""Times whole problems in a batch against the rendering of their own frames, in the default look.

python benchmarks/problems.py [TYPE ...]
"""

import os
import sys
from contextlib import closing
from functools import partial

import gymnasium as gym
from table import Row, in_turns, show, unbroken

from groundgym.envs.questions import QUESTION_TYPES
from groundgym.renderers import render_batch
from groundgym.scenes.looks import look_of

FRAMES = 64  # In a step, or as near as 16 problems come.


def rows_of(name):
    task = QUESTION_TYPES[name]
    size = max(16, FRAMES // task.num_frames)
    replies = ["3."] * size  # Bare, it would be spared the reader.
    with closing(gym.make_vec(task.env_id, size)) as envs:
        envs.reset(seed=0)
        frames = [
            (drawing, camera, look_of(problem.look, problem.id))
            for problem in envs.problems
            for drawing in [problem.scene.drawing()]
            for camera in problem.cameras
        ]
        drawings, cameras, looks = zip(*frames, strict=True)
        cases = {
            "step": (partial(envs.step, replies), size),
            "frames": (partial(render_batch, drawings, cameras, looks=looks), size),
        }
        ms = in_turns(cases, rounds=5)
    workers = min(size, os.cpu_count())
    with closing(gym.make_vec(task.env_id, size, num_workers=workers)) as envs:
        envs.reset(seed=0)
        shared_ms = unbroken(partial(envs.step, replies), size, rounds=5)
    for how, step_ms in ("", ms["step"]), (f", {workers} workers", shared_ms):
        yield Row(f"A `{name}` problem{how}", step_ms, "Its own frames", ms["frames"], target=0.5)


def rows(names=()):
    for name in names or QUESTION_TYPES:
        yield from rows_of(name)


if __name__ == "__main__":
    show(rows(sys.argv[1:]))
