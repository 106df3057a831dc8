"""Measures compile time, then memory and recompiles over 100,000 problems of a 64-env VectorEnv.

On Linux: python benchmarks/memory.py
"""

import logging.handlers
import os
import resource
import tempfile
import time
from pathlib import Path

import gymnasium as gym

BATCH = 64
PROBLEMS = 100_000
REPORTS = 10


def resident_mb():
    return int(Path("/proc/self/statm").read_text().split()[1]) * resource.getpagesize() / 1e6


def main():
    compiles = logging.handlers.BufferingHandler(capacity=1000)
    logging.getLogger("groundgym").addHandler(compiles)
    logging.getLogger("groundgym").setLevel(logging.INFO)

    envs = gym.make_vec("groundgym:SpatialCount-v0", BATCH)
    start = time.perf_counter()
    envs.reset(seed=0)
    print(f"First reset, with an empty cache: {time.perf_counter() - start:.1f} s")
    at_start = len(compiles.buffer)

    steps = -(-PROBLEMS // BATCH // REPORTS)
    for report in range(1, REPORTS + 1):
        for _ in range(steps):
            envs.step(["3"] * BATCH)
        print(f"{report * steps * BATCH:>8,} problems: {resident_mb():5.0f} MB", flush=True)
    print(f"Peak: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6:.0f} MB")
    print(f"Compilations: {at_start} by the first reset, {len(compiles.buffer) - at_start} later")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as cache:
        os.environ["GROUNDGYM_CACHE_DIR"] = cache
        main()
