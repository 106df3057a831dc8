import pytest

from groundgym.training.grpo.curriculum import Curriculum, accuracy_key


def log(level, *accuracies):
    return [{accuracy_key(level): accuracy} for accuracy in accuracies]


@pytest.mark.parametrize(
    ("history", "top", "level"),
    [
        ([], "hard", "easy"),
        (log("easy", 1), "hard", "easy"),
        (log("easy", 0.9, 0, 0.9), "hard", "easy"),
        (log("easy", 0, 0.4, 0.6), "hard", "medium"),
        (log("easy", 1, 1, 1, 1), "hard", "medium"),  # Batches drawn before the promotion.
        (log("easy", 1, 1) + log("medium", 0, 0), "hard", "medium"),
        (log("easy", 1, 1) + log("medium", 1, 1), "hard", "hard"),
        (log("easy", 1, 1) + log("medium", 1, 1), "medium", "medium"),
    ],
)
def test_the_level_follows_the_log(history, top, level):
    assert Curriculum(promote_at=0.5, window=2).level(history, top) == level
