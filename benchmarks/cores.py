"""Times a step of 64 spatial envs on 2, 4, 8 and more of this machine's cores, against one.

On Linux: python benchmarks/cores.py
"""

import os
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from multiprocessing import get_context

import gymnasium as gym
from table import Row, show, unbroken

BATCH = 64
IDS = ("SpatialCount-v0", "SpatialContext-v0")  # Mostly drawing, and mostly staging.


def _problem_ms(env_id, cores, num_workers):
    os.sched_setaffinity(0, cores)  # Before JAX starts, which counts them.
    with closing(gym.make_vec(f"groundgym:{env_id}", BATCH, num_workers=num_workers)) as envs:
        envs.reset(seed=0)
        return unbroken(partial(envs.step, ["3."] * BATCH), BATCH)


def problem_ms(env_id, cores, num_workers=0):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(_problem_ms, env_id, cores, num_workers).result()


def rows():
    cores = sorted(os.sched_getaffinity(0))[:BATCH]
    for env_id in IDS:
        one_ms = problem_ms(env_id, cores[:1])
        for count in (2**power for power in range(1, len(cores).bit_length())):
            for workers in (0, count):
                work = f"`{env_id}`, {count} cores, {workers} workers"
                yield Row(work, problem_ms(env_id, cores[:count], workers), "One core", one_ms)


if __name__ == "__main__":
    show(rows())
