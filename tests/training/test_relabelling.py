import itertools
from dataclasses import replace
from statistics import fmean

import numpy as np
import pytest

from groundgym.rewards import score
from groundgym.rewards.points import encode_truth
from groundgym.training.evaluation import Result
from groundgym.training.evaluation.relabelling import relabelled_scores


def result(reply, answer, kind, options=()):
    verdict = score(str(reply), answer=str(answer), answer_type=kind, options=options)
    scores = {"acc": verdict.accuracy} | ({} if verdict.mra is None else {"mra": verdict.mra})
    read = Result("id", "task", str(answer), verdict.parsed or None, str(reply), scores, "digest")
    return replace(read, answer_type=kind, options=list(options))


def relabelled(results):
    return fmean(relabelled_scores(results))


def test_no_mapping_of_counts_scores_more():
    rng = np.random.default_rng(0)
    pairs = [(rng.choice(["0", "1", "2", "?"]), rng.integers(3)) for _ in range(60)]
    mappings = (dict(zip("012?", to, strict=True)) for to in itertools.product(range(3), repeat=4))
    best = max(fmean(mapping[reply] == truth for reply, truth in pairs) for mapping in mappings)
    assert relabelled([result(*pair, "count") for pair in pairs]) == best


def test_a_constant_letter_gets_chance_whichever_letters_are_offered():
    offered = {"A": "AB", "B": "AB", "C": "ABCD", "D": "ABCD"}
    assert relabelled([result("A", a, "choice", list(offered[a])) for a in offered]) == 0.5


def test_swapped_texts_are_put_right_in_any_order_of_options():
    orders = list(itertools.permutations(["left", "right", "back"]))
    swapped = {"left": "right", "right": "left", "back": "back"}
    results = [
        result(swapped[truth], letter, "choice", order)
        for order in orders
        for letter, truth in zip("ABC", order, strict=True)
    ]
    assert relabelled(results) == 1


@pytest.mark.parametrize("distort", [lambda m: 100 * m, lambda m: m**2 / 3, lambda m: 1 / m])
def test_a_scale_or_a_power_is_undone(distort):
    truths = np.linspace(0.5, 6, 40).round(2)
    assert relabelled([result(f"{distort(m):.4f}", m, "numeric") for m in truths]) == 1


def test_guessed_lengths_are_not_learnt_by_heart():
    guesses, truths = np.random.default_rng(0).uniform(0.5, 6, (2, 300)).round(2)
    constant = max(
        fmean(result(m, truth, "numeric").scores["acc"] for truth in truths) for m in (4, 4.5, 5)
    )
    results = [result(*pair, "numeric") for pair in zip(guesses, truths, strict=True)]
    assert relabelled(results) == pytest.approx(constant, abs=0.02)


def test_each_of_a_few_estimates_gets_its_own_value():
    pairs = [(1, 2.5), (2, 9.5), (3, 0.5), ("?", 5.5)] * 4
    assert relabelled([result(*pair, "numeric") for pair in pairs]) == 1


def test_odd_estimates_do_no_harm():
    pairs = [(0, 0), (-2, 1.5), ("1e30", 2.5), ("?", 0), (1.5, 1.5)]
    assert 0.4 <= relabelled([result(*pair, "numeric") for pair in pairs]) <= 1


def test_points_may_become_one_fixed_point():
    left = np.arange(10) < np.full((10, 1), 5)
    truths = [encode_truth(left, [(0.2, 0.5)])] * 3 + [encode_truth(~left, [(0.8, 0.5)])]
    assert relabelled_scores([result("(0.9, 0.5)", t, "points") for t in truths]) == [1, 1, 1, 0]
    assert relabelled([result(truth, truth, "points") for truth in truths]) == 1


def test_results_that_do_not_name_their_kind_are_relabelled_alike():
    results = [result(2 * m, m, "numeric") for m in (1.25, 2.5, 3.75)] + [result(9, 1.0, "numeric")]
    unnamed = [replace(each, answer_type=None) for each in results]
    assert relabelled_scores(unnamed) == relabelled_scores(results) == [1, 1, 1, 0]
