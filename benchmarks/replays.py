"""Replays the expert's rows from each saved episode of a task in all 30 of them.

The others that it solves are what needs no looking: python benchmarks/replays.py TASK
"""

import sys

import numpy as np

from groundgym.household.backend import MujocoEpisode
from groundgym.household.expert.policy import Routine
from groundgym.sim_bridge.backend import EpisodeSpec
from groundgym.sim_bridge.tasks import SAVED_EPISODES

EPISODES = range(1, SAVED_EPISODES + 1)
CHUNK_ROWS = 5
SETTLE_ROWS = 40


def experts_rows(task, number):
    episode = MujocoEpisode(EpisodeSpec(task=task, episode=number))
    routine, chunks = Routine(task, episode.privileged()), []
    while not episode.reason:
        chunks.append(routine.next_rows(episode.privileged(), episode.world.rows, CHUNK_ROWS))
        episode.step(chunks[-1])
    return np.concatenate([*chunks, np.tile([*episode.world.targets, 0, 0], (SETTLE_ROWS, 1))])


def succeeds(task, number, rows):
    episode = MujocoEpisode(EpisodeSpec(task=task, episode=number))
    episode.step(rows)
    return episode.score().success


def main(task):
    for source in EPISODES:
        rows = experts_rows(task, source)
        solved = [number for number in EPISODES if succeeds(task, number, rows)]
        print(f"The rows of episode {source} solve episodes {solved}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
