"""The questions whose pictures have marks on them."""

import itertools
import re
from functools import cache

import numpy as np
import pytest

from groundgym.envs import ProblemGenerator, SceneBenchDataset
from groundgym.envs.questions.marks import INKS
from groundgym.export.recipes import StagedScenes
from groundgym.export.scene_bench import write_dataset
from groundgym.renderers import render_batch

MARKED = ["depth_order", "correspondence"]
SIZE = {"width": 160, "height": 120}


@cache
def problems(task, count):
    return ProblemGenerator(task, look="plain", **SIZE).generate(range(count))


@pytest.mark.parametrize("task", MARKED)
def test_the_look_leaves_each_mark_its_place_and_its_colour(task):
    varied = ProblemGenerator(task, look="varied", **SIZE).generate(range(6))
    for problem, plain in zip(varied, problems(task, 6), strict=True):
        assert problem.marks == plain.marks
        for mark in problem.marks:
            rows, columns = np.nonzero((problem.images[mark.frame] == INKS[mark.color]).all(-1))
            offsets_px = abs(np.column_stack([columns, rows]) - mark.center_px)
            assert (offsets_px <= np.add(mark.half_size_px, 1.5)).all(axis=1).sum() >= 5


@pytest.mark.parametrize("task", MARKED)
def test_a_stored_dataset_has_the_marks(task, tmp_path):
    write_dataset(tmp_path, StagedScenes(tasks=[task], split="train", look="plain", **SIZE), 2)
    for stored, problem in zip(SceneBenchDataset(tmp_path), problems(task, 2), strict=True):
        assert np.array_equal(stored.images, problem.images)


@pytest.mark.parametrize("task", [*MARKED, "locate"])
def test_a_solution_scores_one(task):
    for problem in problems(task, 6):
        for asked in (problem, problem.asked(in_block=True)):
            assert asked.score(asked.solution).is_success, asked.solution


def ranking(problem):
    """The marks in the order of the solution's first step."""
    by_name = {mark.name: mark for mark in problem.marks}
    listed = re.search(r"(?:are|see) (.*)\.", problem.solution)[1]
    return [by_name[name] for name in listed.split(", ")]


def test_a_solution_ranks_every_point_by_its_distance_and_then_the_asked_pair():
    for problem in problems("depth_order", 120)[:24]:
        marks, (camera,) = ranking(problem), problem.cameras
        assert sorted(marks, key=lambda mark: mark.name) == list(problem.marks)
        pair = [mark.name for mark in marks if mark.name in problem.query.options]
        assert " comes before ".join(pair) in problem.solution
        if marks[0].shape != "box":
            at_px = np.array([mark.center_px for mark in marks])
            depth_m = render_batch([problem.scene], [camera]).depth[0][*at_px.astype(int).T[::-1]]
            offsets_m = camera.unproject(at_px, depth_m) - camera.position_m
            assert (np.diff(np.linalg.norm(offsets_m, axis=1)) >= 0).all()


def test_height_in_the_picture_does_not_rank_the_marks():
    is_lower = [
        near.center_px[1] > far.center_px[1]
        for problem in problems("depth_order", 120)
        for near, far in itertools.combinations(ranking(problem), 2)
    ]
    assert np.mean(is_lower) == pytest.approx(0.5, abs=0.07)


def test_the_nearer_mark_is_the_lower_in_half_and_the_first_in_half():
    lower, first = [], []
    for problem in problems("depth_order", 120):
        one, other = problem.query.first, problem.query.second
        first.append(np.argmin(problem.metadata["distances_m"]) == 0)
        lower.append((one.center_px[1] > other.center_px[1]) == first[-1])
    assert [np.mean(lower), np.mean(first)] == pytest.approx([0.5, 0.5], abs=0.13)


def test_the_match_is_no_likelier_to_be_the_mark_that_shows_nearest_to_the_source():
    is_nearest = []
    for problem in problems("correspondence", 120):
        source, *candidates = np.array([mark.center_px for mark in problem.marks])
        nearest = np.linalg.norm(candidates - source, axis=1).argmin()
        is_nearest.append("ABCD"[nearest] == problem.answer)
    assert 0.13 < np.mean(is_nearest) < 0.4
