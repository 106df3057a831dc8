"""Small learners, each scored only on problems that it was not fitted on."""

import zlib
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from groundgym._checks import import_extra
from groundgym.scenes.primitives import Floats

_FOLDS = 3
_MISSING = -9.0
_MAX_RIVALS = 24  # Of the right candidate, in fitting. A group has hundreds of descriptions.


def earned_by_forest(features: Sequence[Any], payoffs: Sequence[Any]) -> Floats:
    """What each problem earns from the reply that a forest expects to pay most."""
    rows, pays = np.nan_to_num(np.array(features), nan=_MISSING), np.array(payoffs)
    pays = pays[:, pays.any(axis=0)] if pays.any(axis=0).sum() > 1 else pays
    ensemble = import_extra("sklearn.ensemble", "audit")
    forest = ensemble.ExtraTreesRegressor(40, min_samples_leaf=5, max_features=0.6, random_state=0)
    earned = np.zeros(len(rows))
    for held_out in _folds(len(rows)):
        expected = forest.fit(rows[~held_out], pays[~held_out]).predict(rows[held_out])
        earned[held_out] = pays[held_out, expected.argmax(axis=1)]
    return earned


def chances_of_candidates(candidates: Sequence[Floats], right: Sequence[int]) -> list[Floats]:
    """For each problem's candidates, given as rows of features, how likely each is the one."""
    ensemble, rng = import_extra("sklearn.ensemble", "audit"), np.random.default_rng(0)
    chances = [np.ones(len(rows)) for rows in candidates]
    for held_out in _folds(len(candidates)):
        rows, labels = [], []
        for n in np.flatnonzero(~held_out).tolist():
            rivals = rng.permutation(np.delete(np.arange(len(candidates[n])), right[n]))
            rows.append(candidates[n][[right[n], *rivals[:_MAX_RIVALS]]])
            labels += [1] + [0] * (len(rows[-1]) - 1)
        if all(labels):
            continue
        trees = ensemble.HistGradientBoostingClassifier(
            max_iter=60, max_leaf_nodes=16, max_bins=63, early_stopping=False, random_state=0
        ).fit(np.nan_to_num(np.concatenate(rows), nan=_MISSING), labels)
        tested = np.flatnonzero(held_out).tolist()
        stacked = np.nan_to_num(np.concatenate([candidates[n] for n in tested]), nan=_MISSING)
        ends = np.cumsum([len(candidates[n]) for n in tested])
        odds = np.split(np.exp(trees.decision_function(stacked)), ends[:-1])
        for n, own in zip(tested, odds, strict=True):
            chances[n] = own
    return chances


def as_number(value: object) -> float:
    """A word as a number that trees can tell from those of other words."""
    return zlib.crc32(repr(value).encode()) % 997


def _folds(count: int) -> Iterator[NDArray[np.bool_]]:
    return (np.arange(count) % _FOLDS == fold for fold in range(_FOLDS))
