"""A policy that sees and handles things perfectly, and does not read what is asked of it."""

import math
from statistics import fmean

import numpy as np

from groundgym._checks import import_extra
from groundgym.household.home.rooms import seen
from groundgym.household.tasks import draw_task
from groundgym.household.tasks.base import Choice, Task

_FOLDS = 5


def guess_without_text(name: str, draws: int) -> dict[str, float]:
    """The shares of the wanted things that are picked at `random_pick`, and with `no_text`.

    The second is a logistic regression on each thing's look and place, cross-validated over
    training episodes. Both are left out unless the task's text picks among things.
    """
    saved = [draw_task(name, episode=number) for number in range(1, 11)]
    texts = {(task.instruction, getattr(task, "context", "")) for task in saved}
    if not getattr(saved[0], "choice", None) or len(texts) == 1:
        return {}
    tasks = [draw_task(name, episode=None, seed=seed) for seed in range(draws)]
    choices: list[Choice] = [task.choice for task in tasks]  # type: ignore[attr-defined]
    features = [row for pair in zip(tasks, choices, strict=True) for row in _features(*pair)]
    labels = np.array([n < len(c.wanted) for c in choices for n in range(len(_options(c)))])
    owners = np.repeat(np.arange(draws), [len(_options(choice)) for choice in choices])

    rows = (
        import_extra("sklearn.feature_extraction", "audit").DictVectorizer().fit_transform(features)
    )
    model = import_extra("sklearn.linear_model", "audit").LogisticRegression(max_iter=1000)
    odds = np.zeros(len(labels))
    for fold in range(_FOLDS):
        held_out = owners % _FOLDS == fold
        odds[held_out] = model.fit(rows[~held_out], labels[~held_out]).decision_function(
            rows[held_out]
        )
    odds += np.random.default_rng(0).normal(0, 1e-9, len(odds))  # Or ties would favour the first.

    guessed, by_chance = [], []
    for n, choice in enumerate(choices):
        picks = min(len(choice.wanted) + choice.spare, len(_options(choice)))
        best = np.argsort(-odds[owners == n])[:picks]
        guessed.append(labels[owners == n][best].sum() / len(choice.wanted))
        by_chance.append(picks / len(_options(choice)))
    return {"random_pick": fmean(by_chance), "no_text": fmean(guessed)}


def _options(choice: Choice) -> list[str]:
    return [*choice.wanted, *choice.others]


def _features(task: Task, choice: Choice) -> list[dict[str, str | float]]:
    """What a camera shows of each option. A piece's name may say its part, so it is not used."""
    pieces = {piece.name: piece for piece in task.layout.pieces}
    options = [pieces[name] for name in _options(choice)]
    places = [seen(task.layout.robot, piece.place) for piece in options]
    distances_m = [math.hypot(place.x_m, place.y_m) for place in places]
    bearings_rad = [math.atan2(place.y_m, place.x_m) for place in places]
    return [
        {
            "shape": repr([part.half_size_m for part in piece.solid]),
            "paint": repr([part.surface.color for part in piece.solid]),
            "nearer ones": str(sum(other < distance_m for other in distances_m)),
            "ones to its left": str(sum(other > bearing_rad for other in bearings_rad)),
            "ones more central": str(sum(abs(other) < abs(bearing_rad) for other in bearings_rad)),
            "height_m": piece.place.z_m,
        }
        for piece, distance_m, bearing_rad in zip(options, distances_m, bearings_rad, strict=True)
    ]
