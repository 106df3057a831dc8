"""Times a move in a batch of 64 explore episodes against the rendering of its frame, in CPU time.

python benchmarks/explore.py
"""

import statistics
import time

import gymnasium as gym

from groundgym.renderers import render_batch
from groundgym.scenes.looks import LOOKS

BATCH = 64
MOVES = ("turn left 50", "forward 1.5", "I see a doorway.\nturn right 20, forward 1", "look down 2")
ROUNDS = 12


def cpu_ms(function, *args, **kwargs):
    start = time.process_time()
    function(*args, **kwargs)
    return (time.process_time() - start) * 1e3 / BATCH


def main():
    print(f"{'CPU milliseconds':<18}{'frame':>8}{'move':>8}{'ratio':>8}{'reset':>8}")
    for look in LOOKS:
        envs = gym.make_vec("SpatialExplore-v0", BATCH, look=look)
        envs.reset(seed=0)  # This one compiles.
        reset_ms = cpu_ms(envs.reset, seed=0)
        drawings = [problem.drawing for problem in envs.problems]
        looks = [problem.lighting for problem in envs.problems] if look == "varied" else None
        frames_ms, moves_ms = [], []
        for turn in range(ROUNDS):
            actions = [MOVES[(turn + n) % len(MOVES)] for n in range(BATCH)]
            moves_ms.append(cpu_ms(envs.step, actions))
            cameras = [visit.pose.camera(320, 240) for visit in envs.visits]
            frames_ms.append(cpu_ms(render_batch, drawings, cameras, looks=looks))
        frame_ms, move_ms = statistics.median(frames_ms), statistics.median(moves_ms)
        print(f"{look:<18}{frame_ms:8.2f}{move_ms:8.2f}{move_ms / frame_ms:8.2f}{reset_ms:8.0f}")


if __name__ == "__main__":
    main()
