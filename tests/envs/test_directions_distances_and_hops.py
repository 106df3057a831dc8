"""Above easy, these three need every named object, and the first two need depth."""

import cmath
import math
from functools import cache
from itertools import product
from random import Random

import numpy as np
import pytest

from groundgym.envs import ProblemGenerator, generate_questions
from groundgym.envs.problems.audit import audit
from groundgym.envs.questions.tabletop.casting import draw_index, even_weights
from groundgym.scenes.relations import QUADRANTS

above_easy = pytest.mark.parametrize("difficulty", ["medium", "hard"])


@cache
def problems(task, difficulty):
    return ProblemGenerator(
        task, difficulty=difficulty, width=160, height=120, look="plain"
    ).generate(range(96))


def named_m(problem):
    by_id = {item.id: item.position_m for item in problem.scene.objects}
    return np.array([by_id[number] for number in problem.metadata["objects"]])


def in_picture(problem, points_m):
    return problem.cameras[0].project(points_m)[0] @ [1, -1j]


def bearing_deg(standing, facing, target):
    return math.degrees(cmath.phase((target - standing) / (facing - standing)))


def quadrant(points):
    turn_deg = bearing_deg(*points)
    return QUADRANTS[2 * (abs(turn_deg) > 90) + (turn_deg < 0)]


def answer_in_words(problem):
    return problem.query.options["ABCD".index(problem.answer)]


def fitting(problem, description):
    objects = problem.scene.objects
    return [o for o in objects if all(getattr(o, k) == v for k, v in description.items())]


def end_of(problem, here, hops):
    for hop in hops:
        spans = {o: math.dist(o.position_m, here.position_m) for o in fitting(problem, hop.group)}
        here = (max if hop.farthest else min)(spans, key=spans.get)
    return here


def test_weights_even_out_a_clue_that_hints_at_the_answer():
    answers, clue = np.array([0, 0, 0, 1, 0, 1, 1, 1]), np.array([0, 0, 0, 0, 1, 1, 1, 1])
    weights = even_weights(answers, np.eye(2), [(clue, 0.5)])
    assert np.bincount(2 * clue + answers, weights) == pytest.approx([0.5] * 4, abs=0.01)


def test_an_index_is_drawn_by_its_weight():
    dice, weights = Random(0), np.array([0.0, 3.0, 0.0, 1.0, 0.0])
    counts = np.bincount([draw_index(dice, weights) for _ in range(2000)], minlength=5)
    assert counts == pytest.approx(500 * weights, rel=0.1)


@above_easy
def test_a_direction_is_plain_from_the_floor_and_not_from_the_objects(difficulty):
    right_in_the_picture = []
    for problem in problems("ego_direction", difficulty):
        points_m = named_m(problem)
        assert 20 <= bearing_deg(*points_m @ [1, 1j, 0]) % 90 <= 70
        assert quadrant(in_picture(problem, points_m * [1, 1, 0])) == answer_in_words(problem)
        shown = quadrant(in_picture(problem, points_m))
        right_in_the_picture.append(shown == answer_in_words(problem))
    assert 0.15 < np.mean(right_in_the_picture) < 0.5


@above_easy
def test_pixels_are_a_poor_measure_of_a_distance(difficulty):
    asked = problems("distance", difficulty)
    answers_m = np.array([float(problem.answer) for problem in asked])
    apart_px = [abs(np.subtract(*in_picture(problem, named_m(problem)))) for problem in asked]
    assert 0.9 <= answers_m.min() < 1.1
    assert 8 < answers_m.max() <= 9
    assert np.corrcoef(np.log(answers_m), np.log(apart_px))[0, 1] < 0.65


@above_easy
def test_any_other_start_word_or_member_ends_a_chain_elsewhere(difficulty):
    for problem in problems("multi_hop", difficulty):
        hops, (start,) = problem.query.hops, fitting(problem, problem.query.start)
        end = end_of(problem, start, hops)
        assert end.color == answer_in_words(problem)
        starts = fitting(problem, {"size": start.size, "shape": start.shape})
        colors = [item.color for item in starts]
        starts = [item for item in starts if colors.count(item.color) == 1]  # Those with a name.
        assert len({end_of(problem, item, hops) for item in starts}) == 3
        for n, hop in enumerate(hops):
            flipped = [*hops[:n], hop._replace(farthest=not hop.farthest), *hops[n + 1 :]]
            assert end_of(problem, start, flipped) != end
            members = fitting(problem, hop.group)
            assert len({end_of(problem, item, hops[n + 1 :]) for item in members}) == 3


@above_easy
def test_a_hop_could_have_gone_to_another_group_and_mostly_ends_elsewhere_if_it_does(difficulty):
    ends_elsewhere = []
    for problem in problems("multi_hop", difficulty):
        hops, (start,) = problem.query.hops, fitting(problem, problem.query.start)
        kinds = {(item.size, item.shape) for item in problem.scene.objects}
        named = [start, *(fitting(problem, hop.group)[0] for hop in hops)]
        spare = sorted(kinds - {(item.size, item.shape) for item in named})
        assert len(spare) == 4 - len(hops)
        for (size, shape), (n, hop) in product(spare, enumerate(hops)):
            strayed = [
                *hops[:n],
                hop._replace(group={"size": size, "shape": shape}),
                *hops[n + 1 :],
            ]
            color = end_of(problem, start, strayed).color
            assert color in problem.query.options
            ends_elsewhere.append(color != answer_in_words(problem))
    assert np.mean(ends_elsewhere) > 0.55


def test_the_audit_leaves_out_every_group_of_a_chain():
    (result,) = audit(
        ProblemGenerator("multi_hop", difficulty="hard", width=160, height=120, look="plain"), 60
    )
    assert max(result.left_out[f"{n}_group"] for n in ("first", "middle", "last")) < 0.85


def share_right_without_the_first_hop(asked):
    return np.mean(
        [
            end_of(problem, *fitting(problem, problem.query.start), problem.query.hops[1:]).color
            == answer_in_words(problem)
            for problem in asked
        ]
    )


@above_easy
def test_skipping_a_hop_is_right_about_as_often_as_a_guess(difficulty):
    assert 0.15 < share_right_without_the_first_hop(problems("multi_hop", difficulty)) < 0.42


def test_skipping_a_hop_is_never_right_at_easy_or_on_a_given_scene():
    easy = problems("multi_hop", "easy")
    given = [
        question
        for host in problems("multi_hop", "medium")[:12]
        for question in generate_questions(host.scene, host.cameras, tasks="multi_hop")
    ]
    assert len(given) >= 5
    assert share_right_without_the_first_hop([*easy, *given]) == 0
