"""Replays the expert's rows from each saved episode of a task in all 30 of them.

Any other episode that they solve needs no looking: python benchmarks/replays.py TASK
"""

import sys

import numpy as np

from groundgym.household.backend import MujocoEpisode
from groundgym.sim_bridge.backend import EpisodeSpec
from groundgym.sim_bridge.tasks import SAVED_EPISODES
from groundgym.training.robot.audit import follow_expert, replay

EPISODES = range(1, SAVED_EPISODES + 1)


def succeeds(task, number, rows):
    episode = MujocoEpisode(EpisodeSpec(task=task, episode=number))
    replay(episode, rows)
    return episode.score().success


def main(task):
    for source in EPISODES:
        episode = MujocoEpisode(EpisodeSpec(task=task, episode=source))
        rows = np.concatenate(follow_expert(episode, episode.step))
        solved = [number for number in EPISODES if succeeds(task, number, rows)]
        print(f"The rows of episode {source} solve episodes {solved}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
