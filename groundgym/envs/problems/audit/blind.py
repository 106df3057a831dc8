"""What a policy that never sees the pictures can score."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from string import ascii_uppercase
from typing import Any

import numpy as np
from numpy.typing import NDArray

from groundgym._checks import import_extra
from groundgym.envs.questions.base import Question
from groundgym.rewards import format_points, score
from groundgym.rewards.points import decode_truth

_FOLDS = 3
_MAX_FEATURES = 600
_DISTANCE_GUESSES = 48
_MAX_GUESSES = 64  # Time and memory would grow with the square of a dataset's distinct answers.
_POINT_GRID = 7
_WORD = re.compile(r"\w+")
_OPTION_LIST = re.compile(r"\(A\).*", re.DOTALL)


def best_constant(answers: Sequence[str], answer_type: str) -> tuple[str, float]:
    """The one reply that scores most against these answers, and its mean score."""
    guesses, payoffs = payoffs_of(answers, answer_type)
    means = payoffs.mean(axis=0)
    return guesses[int(means.argmax())], float(means.max())


def best_fixed_points(questions: Sequence[Question]) -> dict[str, float]:
    """For each direction word of the pointing questions, the mean score of its best pixel.

    The pixel is chosen on the questions that it is scored on, so few questions overstate it.
    """
    hits: dict[str, NDArray[np.int32]] = {}
    totals: Counter[str] = Counter()
    for question in questions:
        if question.answer_type == "points" and (word := question.metadata.get("relation")):
            hits[word] = decode_truth(question.answer).mask.astype(np.int32) + hits.get(word, 0)
            totals[word] += 1
    return {word: int(hits[word].max()) / totals[word] for word in sorted(hits)}


def payoffs_of(answers: Sequence[str], answer_type: str) -> tuple[list[str], NDArray[np.float64]]:
    """The replies worth trying, and what each scores against each answer (answers, replies)."""
    if not answers:
        raise ValueError("there are no answers to find a constant for")
    distinct = sorted(set(answers))
    if answer_type == "numeric":
        low_m, high_m = (max(pick(map(float, distinct)), 0.01) for pick in (min, max))
        guesses = [f"{guess:.2f}" for guess in np.geomspace(low_m, high_m, _DISTANCE_GUESSES)]
    elif answer_type == "points":
        steps = [(n + 0.5) / _POINT_GRID for n in range(_POINT_GRID)]
        guesses = [format_points([(x, y)]) for x in steps for y in steps]
    else:
        guesses = sorted(answer for answer, _ in Counter(answers).most_common(_MAX_GUESSES))
    judge = partial(score, answer_type=answer_type, options=list(ascii_uppercase))
    rows = {
        answer: [judge(guess, answer=answer).accuracy for guess in guesses] for answer in distinct
    }
    return guesses, np.array([rows[answer] for answer in answers])


def learner_score(questions: Sequence[Question], payoffs: NDArray[np.float64]) -> float:
    """Learn each reply's payoff from the text, and give the reply that is expected to pay most."""
    if payoffs.shape[1] == 1:
        return float(payoffs.mean())
    linear, trees = (
        import_extra(f"sklearn.{name}", "audit") for name in ("linear_model", "ensemble")
    )
    selection = import_extra("sklearn.model_selection", "audit")
    features = _feature_matrix(questions)
    learners = [
        linear.Ridge(alpha=3.0),
        linear.Ridge(alpha=100.0),
        trees.ExtraTreesRegressor(30, min_samples_leaf=8, max_features=0.1, random_state=0),
    ]
    folds = selection.KFold(_FOLDS, shuffle=True, random_state=0)
    picks = (
        selection.cross_val_predict(learner, features, payoffs, cv=folds).argmax(axis=1)
        for learner in learners
    )
    return max(float(payoffs[np.arange(len(payoffs)), pick].mean()) for pick in picks)


def _feature_matrix(questions: Sequence[Question]) -> NDArray[np.float32]:
    rows_with: defaultdict[object, list[int]] = defaultdict(list)
    for row, question in enumerate(questions):
        for feature in dict.fromkeys(_features(question)):
            rows_with[feature].append(row)
    # Templated text makes many features alike. Keep one of each, the most even splits first.
    distinct = dict.fromkeys(map(tuple, rows_with.values()))
    columns = sorted(distinct, key=lambda rows: abs(2 * len(rows) - len(questions)))[:_MAX_FEATURES]
    matrix = np.zeros((len(questions), len(columns)), np.float32)
    for column, rows in enumerate(columns):
        matrix[rows, column] = 1
    return matrix


def _features(question: Question) -> Iterator[tuple[Any, ...]]:
    """Phrases, words by their place, lengths, and how each option compares with the rest."""
    words = _WORD.findall(_OPTION_LIST.sub("", question.question).lower())
    yield "length", len(words)
    for place, word in enumerate(words):
        yield from (("phrase", *words[place : place + size]) for size in (1, 2, 3))
        yield "from start", place, word
        yield "from end", len(words) - place, word
    options = [_WORD.findall(option.lower()) for option in question.options]
    for slot, option in enumerate(options):
        others = [word for n, other in enumerate(options) if n != slot for word in other]
        yield from (("option word", slot, word) for word in option)
        yield "option length", slot, len(option)
        yield "longer options", slot, sum(len(other) > len(option) for other in options)
        yield "longer spellings", slot, sum(len("".join(o)) > len("".join(option)) for o in options)
        yield "shared with question", slot, sum(word in words for word in option)
        yield "shared with options", slot, sum(word in others for word in option)


def single_frame_share(questions: Sequence[Question]) -> float | None:
    """The share of video counts of 2 or more that some frame gives."""
    given = [
        int(question.answer) in question.metadata["frame_counts"]
        for question in questions
        if "frame_counts" in question.metadata and int(question.answer) >= 2
    ]
    return sum(given) / len(given) if given else None
