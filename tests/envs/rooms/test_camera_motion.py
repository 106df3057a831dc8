"""Steps and rotations, which only parallax tells apart."""

import re
from functools import cache

import gymnasium as gym
import numpy as np
import pytest

from groundgym.envs import ProblemGenerator
from groundgym.envs.questions.rooms.motions import MOTIONS, SIDEWAYS, TURNS
from groundgym.rewards import score

# Which way the picture's contents go.
SHIFTS = {"left": "right", "right": "left", "up": "down", "down": "up"}


@cache
def problems():
    return ProblemGenerator("camera_motion", difficulty="hard", look="plain").generate(range(96))


def shifts_px(problem):
    """Of the near thing and of the far one."""
    centers_m = [problem.scene.objects[n].center_m for n in problem.metadata["objects"]]
    before, after = (camera.project(centers_m)[0] for camera in problem.cameras)
    return np.linalg.norm(after - before, axis=1)


def test_a_step_has_parallax_and_a_turn_shifts_the_picture_as_far_without_it():
    steps, turns = (
        np.array([shifts_px(p) for p in problems() if p.metadata["motion"] in pair])
        for pair in (SIDEWAYS, TURNS)
    )
    assert (steps[:, 0] / steps[:, 1]).min() > 1.7
    assert (turns[:, 0] / turns[:, 1]).max() < 1.5
    assert turns.mean() == pytest.approx(steps.mean(), rel=0.2)


def test_a_solution_says_how_things_change_and_scores_1():
    assert {problem.metadata["motion"] for problem in problems()} == set(MOTIONS)
    for problem in problems():
        verb, way = problem.metadata["motion"].split()
        _, change, verdict, _ = problem.solution.splitlines()
        assert {"forward": "grows", "backward": "shrinks", **SHIFTS}[way] in change
        near, far = map(int, re.findall(r"\d+", change))
        assert (near > 1.5 * far) == (verb == "moved") == bool(re.search("changed|trav", verdict))
        assert problem.score(problem.solution).accuracy == 1


@pytest.mark.parametrize(("other", "frames"), [("count", 2), ("video_count", 8)])
def test_a_mix_pads_to_its_longest_type(other, frames):
    env = gym.make("SpatialMix-v0", tasks={"camera_motion": 1, other: 1e-9})
    observation, _ = env.reset(seed=0)
    assert (len(observation["frames"]), observation["num_frames"]) == (frames, 2)


@pytest.mark.parametrize(
    ("reply", "parsed"),
    [
        ("The camera moves to the left.", "A"),
        ("It is moving rightward.", "B"),
        ("It panned to its left.", "C"),
        ("It rotated right.", "D"),
        ("Left.", ""),
        ("It moves left or turns left.", ""),
    ],
)
def test_a_motion_is_read_in_a_replys_own_words(reply, parsed):
    assert score(reply, answer="A", answer_type="choice", options=SIDEWAYS + TURNS).parsed == parsed
