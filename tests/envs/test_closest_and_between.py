"""Above easy, these two need every named object, and need depth."""

import math
from collections import Counter
from functools import cache
from itertools import combinations
from random import Random

import numpy as np
import pytest

from groundgym.envs import ProblemGenerator
from groundgym.envs.questions.tabletop.between import is_between
from groundgym.envs.questions.tabletop.lattice import CROSSINGS, END_ROWS, draw_lattice
from groundgym.scenes.rig import Rig

in_depth = pytest.mark.parametrize("difficulty", ["medium", "hard"])


@cache
def problems(task, difficulty):
    return ProblemGenerator(
        task, difficulty=difficulty, width=160, height=120, look="plain"
    ).generate(range(96))


def centers_m(problem):
    """Of the objects in the question, of its options, and of all that are no option."""
    by_id = {item.id: item.position_m for item in problem.scene.objects}
    ids = problem.metadata["objects"]
    rest = [center_m for number, center_m in by_id.items() if number not in ids[-4:]]
    return [by_id[n] for n in ids[:-4]], [by_id[n] for n in ids[-4:]], rest


def share_right_in_the_picture(task, difficulty, miss_px):
    right = []
    for problem in problems(task, difficulty):
        named_m, options_m, _ = centers_m(problem)
        pixels = problem.cameras[0].project([*named_m, *options_m])[0] @ [1, 1j]
        right.append("ABCD"[miss_px(pixels[-4:], *pixels[:-4]).argmin()] == problem.answer)
    return np.mean(right)


@in_depth
def test_each_option_is_plainly_the_closest_to_some_anchor(difficulty):
    for problem in problems("closest", difficulty):
        _, options_m, anchors_m = centers_m(problem)
        apart_m = np.array([[math.dist(a, b) for b in options_m] for a in anchors_m])
        nearest_m, runner_up_m = np.sort(apart_m)[:, :2].T
        assert set(apart_m[runner_up_m > 1.4 * nearest_m].argmin(axis=1)) == {0, 1, 2, 3}


@in_depth
def test_the_closest_in_the_picture_is_neither_usually_right_nor_always_wrong(difficulty):
    share = share_right_in_the_picture("closest", difficulty, lambda options, at: abs(options - at))
    assert 0.15 < share < 0.45


@in_depth
def test_every_option_is_between_several_pairs(difficulty):
    for problem in problems("between", difficulty):
        _, options_m, ends_m = centers_m(problem)
        verdicts = (
            [is_between(point_m, *pair) for point_m in options_m]
            for pair in combinations(ends_m, 2)
        )
        lines = Counter(v.index(True) for v in verdicts if v.count(False) == 3 and True in v)
        assert min(lines[n] for n in range(4)) >= 2
        assert lines.total() >= len(CROSSINGS)


@in_depth
def test_the_line_in_the_picture_is_neither_usually_right_nor_always_wrong(difficulty):
    def miss_px(options, first, second):
        return abs(((options - first) / (second - first)).imag)

    assert 0.15 < share_right_in_the_picture("between", difficulty, miss_px) < 0.45


def test_one_end_of_a_line_leaves_three_answers_on_average():
    answers = [{middle for *ends, middle in CROSSINGS if n in ends} for n in range(len(END_ROWS))]
    assert sum(map(len, answers)) == 2 * len(CROSSINGS) >= 3 * len(END_ROWS)


def test_every_line_of_a_lattice_passes_within_a_few_pixels_of_its_option():
    dice, rig = Random(0), Rig(px_per_m=30, pitch_deg=25, fov_y_deg=18, roll_deg=6)
    for _ in range(50):
        options, ends = (
            [complex(*rig.project(*point_m)[:2]) for point_m in own]
            for own in draw_lattice(dice, rig)
        )
        for first, second, middle in CROSSINGS:
            line = ends[second] - ends[first]
            along = (options[middle] - ends[first]) / line
            assert 0 < along.real < 1
            assert abs(along.imag * line) < 6  # A third of the least step between options.


def test_any_end_of_a_crowded_lattice_could_have_been_named():
    for problem in problems("between", "hard"):
        kinds = [(item.color, item.shape) for item in problem.scene.objects]
        assert len(set(kinds)) == len(kinds)
