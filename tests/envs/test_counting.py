"""Why the tabletop counts and relations need every part of their question."""

from collections import Counter
from random import Random

import numpy as np
import pytest

from groundgym.envs import DIFFICULTIES, QUESTION_TYPES, ProblemGenerator
from groundgym.envs.questions.tabletop import count, designs
from groundgym.envs.questions.tabletop.balance import balance
from groundgym.envs.questions.tabletop.count_relation import TOTALS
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

    ProblemGenerator("count", difficulty="easy", width=64, height=48, look="plain").generate(
        range(500), study
    )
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


@pytest.mark.parametrize("total", sorted(set().union(*TOTALS.values())))
def test_no_two_parts_give_a_count_on_one_side_away(total):
    _, questions, chances = designs.pool(total)
    forms = designs.CENSUS.form_of[questions.group]
    assert best_guess(forms, questions.answer, chances) == pytest.approx(1 / 6, abs=0.01)
    for rivals in questions.rivals():
        assert best_guess(rivals, questions.answer, chances) < 0.41


@pytest.mark.parametrize("difficulty", ["medium", "hard"])
def test_each_part_of_a_count_on_one_side_has_rivals_with_other_answers(difficulty):
    task = QUESTION_TYPES["count_relation"]
    answers = {name: [] for name in task.parts}

    def study(problem, views):
        sight = task.sight(problem.scene, problem.cameras, views)
        for name, part in task.parts.items():
            solutions = (each.solve(sight) for each in part.variants(sight, problem.query, name))
            answers[name].append(len({each.answer for each in solutions if each}))

    ProblemGenerator("count_relation", difficulty=difficulty, look="plain", **SIZE).generate(
        range(40), study
    )
    for counts in answers.values():
        assert min(counts) > 1
        assert np.mean(counts) > 3


def test_of_a_member_and_its_anchor_the_lower_in_the_picture_is_often_the_farther():
    lower_is_nearer = []
    for problem in ProblemGenerator("count_relation", look="plain", **SIZE).generate(range(240)):
        if problem.metadata["relation"] in ("front", "behind"):
            places_m = {o.id: o.position_m for o in problem.scene.objects}
            anchor = problem.metadata["ref"]
            for member in set(problem.metadata["objects"]) - {anchor}:
                pixels, depths_m = problem.cameras[0].project([places_m[anchor], places_m[member]])
                assert abs(depths_m[0] - depths_m[1]) > 0.4
                lower_is_nearer.append((pixels[0, 1] > pixels[1, 1]) == (depths_m[0] < depths_m[1]))
    assert 0.35 < np.mean(lower_is_nearer) < 0.65


def test_of_two_rungs_the_lower_in_the_picture_is_often_the_farther():
    lower_is_nearer = []
    for problem in ProblemGenerator("relation", look="plain", **SIZE).generate(range(240)):
        if problem.metadata["relation"] in ("front", "behind"):
            named = [
                o.position_m for o in problem.scene.objects if o.id in problem.metadata["objects"]
            ]
            pixels, depths_m = problem.cameras[0].project(named)
            order = depths_m.argsort()
            assert np.diff(depths_m[order]).min() > 0.4
            lower_is_nearer += list(np.diff(pixels[order, 1]) < 0)
    assert 0.35 < np.mean(lower_is_nearer) < 0.65
