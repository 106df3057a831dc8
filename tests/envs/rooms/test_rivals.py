"""A room holds other questions, one part away from the one asked, that have another answer."""

from functools import cache
from itertools import combinations

import numpy as np
import pytest

from groundgym.envs import QUESTION_TYPES, ProblemGenerator
from groundgym.envs.problems.audit.cases import case_of

COUNT = 48


@cache
def studied(task, frame):
    found = []

    def study(problem, views):
        found.append((problem, case_of(QUESTION_TYPES[task], problem, views)))

    ProblemGenerator(task, frame=frame, look="plain").generate(range(COUNT), study)
    return found


@pytest.mark.parametrize(
    ("task", "frame", "part", "least"),
    [
        ("configuration", "camera", "anchor", 0.65),
        ("configuration", "camera", "subject", 0.65),
        ("configuration", "world", "wall", 1),
        ("configuration", "object", "anchor", 1),
        ("configuration", "object", "subject", 1),
        ("configuration", "object", "facing", 1),
        ("compatibility", "world", "subject", 0.55),
        ("compatibility", "world", "anchor", 0.9),
        ("compatibility", "world", "relation", 0.9),
        ("compatibility", "world", "wall", 0.9),
        ("compatibility", "object", "facing", 0.9),
    ],
)
def test_changing_a_part_can_change_the_answer(task, frame, part, least):
    changes = [
        any(variant.payoffs @ case.payoffs == 0 for variant in case.variants[part])
        for _, case in studied(task, frame)
        if case.has(part)
    ]
    assert len(changes) >= COUNT / 2
    assert np.mean(changes) >= least


def test_the_lower_thing_in_the_picture_is_not_always_the_nearer():
    agrees = []
    for problem, case in studied("configuration", "camera"):
        if case.is_about_depth:
            pair = problem.metadata["objects"]
            agrees.append(case.picture[0, pair, 1].argmax() == case.camera_m[pair, 2].argmin())
    assert 0.3 < np.mean(agrees) < 0.8


def test_several_anchors_have_space_on_the_asked_side_and_few_share_it():
    cases = [case for _, case in studied("context", "camera")]
    assert np.mean([len(case.variants["anchor"]) for case in cases]) > 6
    shared = [
        first.payoffs @ second.payoffs > 0
        for case in cases
        for first, second in combinations(case.variants["anchor"], 2)
    ]
    assert np.mean(shared) < 0.08


def test_everything_stands_clear_of_everything_else():
    for task, frame in (("configuration", "camera"), ("compatibility", "world")):
        for problem, _ in studied(task, frame):
            for first, second in combinations(problem.scene.objects, 2):
                if first.position_m[2] == second.position_m[2]:
                    assert not first.footprint.overlaps(second.footprint), problem.id
