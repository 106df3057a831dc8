import pytest

from groundgym.sim_bridge.tasks import SUITES, TASKS
from groundgym.training.robot.scorecard import format_scorecard, scorecard


def result(task, score, max_score=10, *, episode=1, backend="isaac"):
    known = {"task": task, "episode": episode, "backend": backend, "official": backend == "isaac"}
    return known | {"score": score, "max_score": max_score, "is_success": score == max_score}


def test_the_suites_are_the_benchmarks_and_share_no_task():
    assert [len(tasks) for tasks in SUITES.values()] == [18, 4, 4, 5, 6, 4, 8]
    assert sorted(task for tasks in SUITES.values() for task in tasks) == sorted(TASKS)


def test_each_task_weighs_the_same_and_only_short_ones_are_manipulation():
    card = scorecard(
        [
            result("hang_cap", 10),
            result("hang_cap", 10, 20, episode=2),
            result("wipe_table", 2, 8),
            result("wipe_table", 8, 8, episode=None),
            result("wipe_table", 8, 8, backend="mujoco"),
            result("long_task_15", 0),
            result("tidy_room", 3, None),
            result("host_guests", 3),
        ]
    )
    assert [" ".join(line.split()) for line in format_scorecard(card).splitlines()] == [
        "dimension backend score success tasks episodes official",
        "manipulation isaac 50.0 25.0 2/18 3/540 no",
        "openend isaac - 0.0 2/4 2/120 no",
        "long isaac 0.0 0.0 1/8 1/240 no",
        "manipulation mujoco 100.0 100.0 1/18 1/540 no",
    ]


def test_the_mean_is_the_benchmarks_and_is_official_only_when_whole():
    published = [11.3, 0.7, 10.8, 23.2, 44.2, 1.0]  # InternVLA-A1.5, whose mean is 18.0.
    results = [
        result(task, percent, 100, episode=episode)
        for percent, tasks in zip(published, SUITES.values(), strict=False)
        for task in tasks
        for episode in range(1, 31)
    ]
    mean = scorecard(results)[5]
    assert (mean["dimension"], mean["official"]) == ("mean", True)
    assert mean["share"] == pytest.approx(0.180, abs=0.0005)
    official = [row["official"] for row in scorecard(results[1:])]
    assert official == [False, True, True, True, True, False, True]
    assert "mean" not in [row["dimension"] for row in scorecard(results[540:])]


def test_a_task_with_no_score_or_no_maximum_takes_the_means_away():
    results = [result(tasks[0], 10) for tasks in SUITES.values()]
    assert scorecard(results)[5]["share"] == 1
    card = scorecard(results, [{"task": "hang_cap", "episode": 1}])
    assert [row["share"] for row in card[:6]] == [None, 1, 1, 1, 1, None]
    assert [row["success_rate"] for row in card[:6]] == [None, 1, 1, 1, 1, None]
    assert scorecard([*results, result("hang_cap", 0, None)])[5]["share"] is None


@pytest.mark.parametrize(
    ("first", "second", "words"),
    [
        ({}, {"revision": 2}, "revision 1 of hang_cap, not 2"),
        ({"episode_bank": "0.2.1"}, {"episode_bank": "0.3"}, "bank '0.2.1' of isaac, not '0.3'"),
    ],
)
def test_scores_of_different_episodes_are_not_mixed(first, second, words):
    with pytest.raises(ValueError, match=words):
        scorecard([result("hang_cap", 1) | first, result("hang_cap", 1, episode=2) | second])
