"""Why the tabletop counts and relations need every part of their question."""

from collections import Counter
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from groundgym.envs import DIFFICULTIES, QUESTION_TYPES, ProblemGenerator
from groundgym.envs.questions.tabletop import count
from groundgym.envs.questions.tabletop.balance import balance
from groundgym.envs.questions.tabletop.words import fits
from tests.envs.test_contract import SIZE


def plans(name, difficulty, number):
    dice = Random(0)
    return [QUESTION_TYPES[name].plan(dice, DIFFICULTIES[difficulty]) for _ in range(number)]


def best_guess(labels, answers, chances):
    """The score of the likeliest answer for each label."""
    table = np.zeros((labels.max() + 1, answers.max() + 1))
    np.add.at(table, (labels, answers), chances)
    return table.max(axis=1).sum()


def test_balancing_drops_a_scene_that_gives_its_answer_away():
    scenes, answers = np.array([0, 0, 1, 1, 1, 2]), np.array([0, 1, 0, 0, 1, 1])
    assert best_guess(scenes, answers, np.full(6, 1 / 6)) == pytest.approx(2 / 3)
    chances = balance(np.ones(6), answers, np.zeros(6, int), [scenes])
    assert np.bincount(answers, chances) == pytest.approx([0.5, 0.5])
    assert best_guess(scenes, answers, chances) < 0.55
    assert chances[-1] < 0.001


@pytest.mark.parametrize(("difficulty", "total"), [("medium", 8), ("medium", 12), ("hard", 23)])
def test_neither_a_crowd_nor_the_words_give_a_count_away(difficulty, total):
    pool, chance = count._pool(difficulty, total), 1 / (DIFFICULTIES[difficulty].max_count + 1)
    chances, forms = np.diff(pool.bounds, prepend=0), pool.census.form_of[pool.columns]
    assert best_guess(forms, pool.counts, chances) == pytest.approx(chance)
    assert best_guess(pool.rows, pool.counts, chances) < chance + 0.1


def test_hard_counts_run_to_twenty_and_need_each_attribute():
    drawn = plans("count", "hard", 400)
    assert {int(plan.answer) for plan in drawn} == set(range(21))
    idle = 0
    for plan in drawn:
        group = plan.query.group
        shorter = [{name: group[name] for name in group if name != dropped} for dropped in group]
        whole, *rest = (sum(fits(o, each) for o in plan.extras) for each in [group, *shorter])
        assert whole == int(plan.answer)
        idle += whole in rest
    assert idle < 0.2 * len(drawn)


def test_area_says_little_about_an_easy_count():
    areas = {}

    def study(problem, views):
        pixels = views.visible_pixels()[0]
        if members := problem.metadata["objects"]:
            areas[problem.id] = sum(pixels[n] for n in members), len(members)

    ProblemGenerator("count", difficulty="easy", width=64, height=48).generate(range(500), study)
    quarters = np.array_split(
        [number for _, number in sorted(areas.values(), key=lambda a: a[0])], 4
    )
    right = sum(max(Counter(quarter).values()) for quarter in quarters)
    assert right < 0.47 * len(areas)


@pytest.mark.parametrize("difficulty", ["medium", "hard"])
def test_one_groups_count_says_little_about_which_is_larger(difficulty):
    drawn = plans("compare_count", difficulty, 3000)
    answers = np.array([plan.answer == "yes" for plan in drawn], int)
    first, second = np.array(
        [
            [sum(fits(o, g) for o in p.extras) for g in (p.query.first, p.query.second)]
            for p in drawn
        ]
    ).T
    assert np.array_equal(first > second, answers)
    assert not np.any(first == second)
    for counts in first, second:
        assert best_guess(counts, answers, 1 / len(drawn)) < 0.6


@pytest.mark.parametrize("difficulty", ["medium", "hard"])
def test_every_answer_is_some_anchors_and_most_anchors_have_several(difficulty):
    several = []

    def study(problem, views):
        query = problem.query
        sight = QUESTION_TYPES["count_relation"].sight(problem.scene, problem.cameras, views)
        (anchor,) = sight.named(query.anchor)
        members = sight.group(query.group)
        counts = [[sight.holds(query.relation, a, b) for a in members].count(True) for b in members]
        assert sorted(counts) == list(range(6))
        groups = ({name: getattr(anchor, name)} for name in ("size", "material", "shape"))
        solutions = (replace(query, group=group).solve(sight) for group in groups)
        several.append(len({each.answer for each in solutions if each}) > 1)

    ProblemGenerator("count_relation", difficulty=difficulty, **SIZE).generate(range(40), study)
    assert np.mean(several) > 0.7


@pytest.mark.parametrize("name", ["relation", "count_relation"])
def test_of_two_rungs_the_lower_in_the_picture_is_often_the_farther(name):
    lower_is_nearer = []
    for problem in ProblemGenerator(name, **SIZE).generate(range(240)):
        if problem.metadata["relation"] in ("front", "behind"):
            named = [
                o.position_m for o in problem.scene.objects if o.id in problem.metadata["objects"]
            ]
            pixels, depths_m = problem.cameras[0].project(named)
            order = depths_m.argsort()
            assert np.diff(depths_m[order]).min() > 0.4
            lower_is_nearer += list(np.diff(pixels[order, 1]) < 0)
    assert 0.35 < np.mean(lower_is_nearer) < 0.65
