from collections import Counter, defaultdict

import pytest

from groundgym.training.grpo.curriculum import Curriculum, Lesson, draw, log_groups


def log(level, *values, task="count", figure="accuracy"):
    return [{Lesson(task, level).key(figure): value} for value in values]


def signals(*values, level="easy"):
    return log(level, *values, figure="signal")


@pytest.mark.parametrize(
    ("history", "top", "level"),
    [
        ([], "hard", "easy"),
        (log("easy", 1), "hard", "easy"),
        (log("easy", 0.9, 0, 0.9), "hard", "easy"),
        (log("easy", 0, 0.4, 0.6), "hard", "medium"),
        (log("easy", 1, 1, 1, 1), "hard", "medium"),  # Batches drawn before the promotion.
        (log("easy", 1, 1, 0, 0), "hard", "medium"),
        (log("easy", 1) + log("easy", 0, task="relation") + log("easy", 1), "hard", "medium"),
        (log("easy", 1, 1) + log("medium", 0, 0), "hard", "medium"),
        (log("easy", 1, 1) + log("medium", 1, 1), "hard", "hard"),
        (log("easy", 1, 1) + log("medium", 1, 1), "medium", "medium"),
    ],
)
def test_a_tasks_level_follows_its_own_log(history, top, level):
    plan = Curriculum(promote_at=0.5, window=2).plan(history, {"count": 1, "relation": 1}, top)
    assert list(plan) == [("count", level), ("relation", "easy")]


@pytest.mark.parametrize(
    ("history", "floor", "weight"),
    [
        ([], 0.2, 3),
        (signals(0), 0.2, 3 * 0.6),
        (signals(0, 0, 0), 0.2, 3 * 0.2),
        (signals(0, 0, 1, 1), 0.2, 3),
        (signals(0, 0), 1, 3),
        (signals(0, 0) + log("easy", 1, 1), 0.2, 3),  # A new level starts afresh.
        (signals(0, 0, level="medium") + log("easy", 1, 1), 0.2, 3 * 0.2),
    ],
)
def test_a_tasks_weight_follows_its_signal(history, floor, weight):
    plan = Curriculum(window=2, floor=floor).plan(history, {"count": 3, "relation": 1}, "hard")
    assert list(plan.values()) == pytest.approx([weight / (weight + 1), 1 / (weight + 1)])


def test_seeds_are_drawn_by_share():
    plan = {Lesson("count", "hard"): 0.2, Lesson("relation", "easy"): 0.8}
    drawn = Counter(draw(plan, seed) for seed in range(2000))
    assert {lesson: n / 2000 for lesson, n in drawn.items()} == pytest.approx(plan, abs=0.03)


def test_a_group_gives_a_signal_when_its_own_accuracies_differ():
    count, relation = Lesson("count", "easy"), Lesson("relation", "easy")
    first_rank = [(count, 0, 1.0), (count, 0, 1.0), (relation, 1, 0.0)]
    second_rank = [(relation, 1, 1.0), (count, 2, 0.0), (count, 2, 0.0)]
    logged = defaultdict(list)
    log_groups(first_rank + second_rank, lambda key, value: logged[key].append(value))
    assert logged == {
        "curriculum/easy_accuracy": [1, 0.5, 0],
        "curriculum/count/easy_accuracy": [1, 0],
        "curriculum/count/easy_signal": [0, 0],
        "curriculum/relation/easy_accuracy": [0.5],
        "curriculum/relation/easy_signal": [1],
    }
