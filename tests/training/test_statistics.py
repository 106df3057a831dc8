import numpy as np
import pytest
from scipy.stats import binomtest

from groundgym.training.evaluation.statistics import estimate, estimate_change, paired_test


@pytest.mark.parametrize(("right", "total"), [(0, 10), (1, 1), (7, 25), (25, 25), (131, 300)])
def test_the_interval_of_exact_matches_is_wilsons(right, total):
    wilson = binomtest(right, total).proportion_ci(method="wilson")
    scores = [1.0] * right + [0.0] * (total - right)
    assert estimate([scores]) == pytest.approx((right / total, wilson.low, wilson.high))


def test_the_interval_of_a_mean_over_types_covers_the_truth_95_times_in_100():
    rng, truth = np.random.default_rng(0), (0.4 + 0.7) / 2
    samples = [
        estimate([(rng.binomial(10, 0.4, 100) / 10).tolist(), rng.binomial(1, 0.7, 40).tolist()])
        for _ in range(1000)
    ]
    assert np.mean([low <= truth <= high for _, low, high in samples]) == pytest.approx(
        0.95, abs=0.025
    )


@pytest.mark.parametrize(("fixed", "broken"), [(30, 3), (5, 5), (0, 7), (700, 600)])
def test_the_paired_test_is_the_exact_binomial_one(fixed, broken):
    before, after = [0] * fixed + [1] * broken + [0, 1], [1] * fixed + [0] * broken + [0, 1]
    expected = binomtest(fixed, fixed + broken).pvalue
    assert paired_test(before, after) == (fixed, broken, pytest.approx(expected))


def test_no_change_is_no_evidence():
    assert paired_test([1, 0], [1, 0]).p_value == 1


@pytest.mark.parametrize("per_type", [1, 2, 5])
def test_the_overall_interval_covers_the_truth_with_few_problems_of_each_type(per_type):
    rng, truth = np.random.default_rng(0), np.linspace(0.2, 0.7, 11)
    samples = [
        estimate(rng.binomial(1, truth[:, None], (11, per_type)).astype(float).tolist())
        for _ in range(400)
    ]
    assert np.mean([low <= truth.mean() <= high for _, low, high in samples]) > 0.925


def test_questions_that_share_a_scene_count_for_less():
    rng, scenes = np.random.default_rng(0), [np.repeat(np.arange(40), 4).tolist()]
    samples = [
        estimate([np.repeat(rng.binomial(1, 0.5, 40), 4).astype(float).tolist()], scenes)
        for _ in range(400)
    ]
    covered = np.mean([low <= 0.5 <= high for _, low, high in samples])
    assert covered == pytest.approx(0.95, abs=0.03)


@pytest.mark.parametrize(
    ("scenes", "each", "sharing"), [(20, 1, 0), (100, 1, 0), (60, 2, 0.7), (30, 4, 1), (6, 10, 0.7)]
)
def test_the_interval_of_a_change_covers_the_truth_95_times_in_100(scenes, each, sharing):
    rng, names = np.random.default_rng(0), np.repeat(np.arange(scenes), each).tolist()
    covered = []
    for _ in range(400):
        drawn = rng.choice([1.0, -1.0, 0.0], (scenes, 1 + each), p=[0.3, 0.1, 0.6])
        changes = np.where(rng.random((scenes, each)) < sharing, drawn[:, :1], drawn[:, 1:])
        _, low, high = estimate_change([changes.ravel().tolist()], [names])
        covered.append(low <= 0.2 <= high)
    assert np.mean(covered) == pytest.approx(0.955, abs=0.03)


def test_a_change_in_two_scenes_has_no_interval():
    assert estimate_change([[1.0] * 50], [["a", "b"] * 25]) == (1, -1, 1)
