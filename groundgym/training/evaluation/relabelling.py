"""What a model would score if its answers were relabelled as well as they can be.

A relabelling sees the model's answer and never the picture, so all that it gains is calibration.
It is fitted on the problems that it is scored on, which can only favour it.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.problems.audit.blind import payoffs_of
from groundgym.training.evaluation.results import Result

Rescore = Callable[[Sequence[Result]], list[float]]
_POWERS = np.linspace(-1, 2, 31)
_SCALE_QUANTILES = np.linspace(0, 1, 101)


def relabelled_scores(results: Sequence[Result]) -> list[float]:
    """The score of each result of one task, after the best relabelling of them all."""
    # A model that always says A must gain as much where the marks are C and D.
    return _in_groups(results, lambda result: (_kind(result), len(result.options)), _best)


def _kind(result: Result) -> str:
    if result.answer_type:
        return result.answer_type
    # Earlier files do not say, but they wrote each length with decimals.
    if "mra" in result.scores:
        return "numeric" if "." in result.answer else "count"
    return "points" if "<mask " in result.answer else "choice"


def _best(results: Sequence[Result]) -> list[float]:
    tried = [[result.scores["acc"] for result in results]]
    kind = _kind(results[0])
    if kind == "points":
        _, payoffs = payoffs_of([result.answer for result in results], kind)
        tried.append(payoffs[:, payoffs.mean(axis=0).argmax()].tolist())
    elif kind == "numeric":
        tried.append(_in_groups(results, lambda result: _number(result) > 0, _best_curve))
        # With many different estimates, a value for each would only learn the truths by heart.
        if len({result.prediction for result in results}) ** 2 <= len(results):
            tried.append(_in_groups(results, lambda result: result.prediction, _best_curve))
    else:
        tried.append(_commonest([(result.prediction, result.answer) for result in results]))
        # The same options in another order: a bias for one text is spread over the letters.
        if results[0].options and len({frozenset(result.options) for result in results}) == 1:
            tried.append(_commonest([_texts(result) for result in results]))
    return max(tried, key=fmean)


def _in_groups(
    results: Sequence[Result], key: Callable[[Result], Hashable], rescore: Rescore
) -> list[float]:
    """Rescore each group by itself, and keep the order."""
    groups: dict[Hashable, list[Result]] = defaultdict(list)
    for result in results:
        groups[key(result)].append(result)
    scores = {name: iter(rescore(group)) for name, group in groups.items()}
    return [next(scores[key(result)]) for result in results]


def _commonest(pairs: Sequence[tuple[str | None, str | None]]) -> list[float]:
    """Each answer given becomes the truth that most often goes with it."""
    best = {given: truth for (given, truth), _ in reversed(Counter(pairs).most_common())}
    return [float(best[given] == truth) for given, truth in pairs]


def _texts(result: Result) -> tuple[str | None, str | None]:
    texts = {chr(ord("A") + index): text for index, text in enumerate(result.options)}
    return texts.get(result.prediction or ""), texts.get(result.answer)


def _number(result: Result) -> float:
    return float(result.prediction or 0)


def _best_curve(results: Sequence[Result]) -> list[float]:
    """Each estimate x becomes a * x**b, which takes in any constant and any change of scale."""
    truths = np.array([float(result.answer) for result in results])
    estimates = np.clip([_number(result) for result in results], 1e-30, 1e30)
    best = np.zeros(len(results))
    for power in _POWERS:
        curve = estimates**power
        scales = np.quantile(truths / curve, _SCALE_QUANTILES, method="nearest")
        scores = _mra(scales[:, None] * curve, truths)
        best = max(best, scores[scores.sum(axis=1).argmax()], key=np.sum)
    return [float(score) for score in best]


def _mra(estimates: NDArray[np.float64], truths: NDArray[np.float64]) -> NDArray[np.float64]:
    """The Mean Relative Accuracy of `rewards.score`, for many estimates at once."""
    errors = np.abs(estimates - truths) / np.maximum(truths, 1e-100)
    return np.asarray(np.clip(10 - np.floor(20 * errors), 0, 10) / 10)
