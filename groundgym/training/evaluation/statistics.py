"""Intervals and paired tests for scores between 0 and 1."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import NormalDist, fmean, pvariance
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)
_DOUBT = 2
_MIN_SCENES = 2.5


class Estimate(NamedTuple):
    """A mean and its 95% interval."""

    mean: float
    low: float
    high: float


class PairedTest(NamedTuple):
    """On how many problems a score rose and fell, and the two-sided p value."""

    fixed: int
    broken: int
    p_value: float


def estimate(
    groups: Sequence[Sequence[float]], scenes: Sequence[Sequence[str]] | None = None
) -> Estimate:
    """The mean of the groups' means, with Wilson's interval at the effective sample size.

    For one group of independent 0s and 1s that is Wilson's interval itself. Partial scores vary
    less, and so count as a larger sample. Scores that share one of `scenes` count as a smaller.
    """
    mean = fmean(map(fmean, groups))
    widest = mean * (1 - mean)
    # A few scores often agree by luck, so each group is given some more of the widest spread.
    variance = sum(
        (pvariance(group) * len(group) + _DOUBT * widest) / (len(group) - 1 + _DOUBT) / len(group)
        for group in groups
    )
    size = 1 / sum(1 / len(group) for group in groups)
    size = len(groups) ** 2 * max(size, widest / variance if widest else 0)
    size /= _design_effect(groups, scenes) if scenes else 1
    pull = _Z**2 / size
    centre = (mean + pull / 2) / (1 + pull)
    half = math.sqrt(pull * mean * (1 - mean) + pull**2 / 4) / (1 + pull)
    return Estimate(mean, max(0.0, centre - half), min(1.0, centre + half))


def estimate_change(groups: Sequence[Sequence[float]], scenes: Sequence[Sequence[str]]) -> Estimate:
    """As `estimate`, for each problem's change in score, which is from -1 to 1.

    The doubt that `estimate` adds is then close to Bonett and Price's for paired proportions.
    """
    mean = fmean(map(fmean, groups))
    halved = estimate([[(1 + change) / 2 for change in group] for group in groups], scenes)
    weights: dict[str, float] = defaultdict(float)
    for names in scenes:
        for name in names:
            weights[name] += 1 / len(names) / len(scenes)
    stretch = 2.0
    if len(weights) < sum(map(len, scenes)):
        # The spread between a few scenes is itself in doubt. A large one counts as several.
        count = 1 / sum(weight**2 for weight in weights.values())
        if count < _MIN_SCENES:
            return Estimate(mean, -1.0, 1.0)
        stretch *= _student_t(count - 1) / _Z * math.sqrt(count / (count - 1))
    low, high = (mean + stretch * (end - halved.mean) for end in (halved.low, halved.high))
    return Estimate(mean, max(-1.0, low), min(1.0, high))


def _student_t(freedom: float) -> float:
    """The 97.5th percentile by Fisher's expansion, within 1% from 2 degrees of freedom."""
    return _Z + sum(term / freedom**n for n, term in enumerate((2.372, 2.822, 2.556, 1.590), 1))


def _design_effect(groups: Sequence[Sequence[float]], scenes: Sequence[Sequence[str]]) -> float:
    """How many times the mean's variance grows because a scene's scores go together."""
    by_scene: dict[str, list[float]] = defaultdict(list)
    for group, names in zip(groups, scenes, strict=True):
        mean = fmean(group)
        for score, name in zip(group, names, strict=True):
            by_scene[name].append((score - mean) / len(group))
    apart = sum(part**2 for parts in by_scene.values() for part in parts)
    together = sum(sum(parts) ** 2 for parts in by_scene.values())
    return max(1.0, together / apart) if apart > 1e-18 else 1.0


def paired_test(before: Sequence[float], after: Sequence[float]) -> PairedTest:
    """The exact sign test, which for 0s and 1s is McNemar's."""
    changes = [new - old for old, new in zip(before, after, strict=True) if new != old]
    fixed = sum(change > 0 for change in changes)
    broken = len(changes) - fixed
    tail = sum(math.comb(len(changes), count) for count in range(min(fixed, broken) + 1))
    return PairedTest(fixed, broken, min(1.0, 2 * tail / 2 ** len(changes)))
