"""Times a move in a batch of 64 explore episodes against the rendering of its frame.

python benchmarks/explore.py
"""

from contextlib import closing
from itertools import count

import gymnasium as gym
from table import Row, in_turns, show

from groundgym.renderers import render_batch
from groundgym.scenes.looks import LOOKS

BATCH = 64
MOVES = ("turn left 50", "forward 1.5", "I see a doorway.\nturn right 20, forward 1", "look down 2")


def row(look):
    with closing(gym.make_vec("SpatialExplore-v0", BATCH, look=look)) as envs:
        envs.reset(seed=0)
        drawings, turns = [problem.drawing for problem in envs.problems], count()
        looks = [problem.lighting for problem in envs.problems] if look == "varied" else None

        def move():
            turn = next(turns)
            envs.step([MOVES[(turn + n) % len(MOVES)] for n in range(BATCH)])

        def draw():
            cameras = [visit.pose.camera(320, 240) for visit in envs.visits]
            render_batch(drawings, cameras, looks=looks)

        ms = in_turns({"move": (move, BATCH), "frame": (draw, BATCH)}, rounds=11)
    return Row(f"An explore move, {look}", ms["move"], "Its own frame", ms["frame"], target=0.67)


def rows():
    return map(row, LOOKS)


if __name__ == "__main__":
    show(rows())
