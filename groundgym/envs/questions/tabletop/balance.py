"""Chances for a pool of questions, under which no part of a question can be left out."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from groundgym.scenes.primitives import Floats

Labels = NDArray[np.int64]  # A small whole number for each question.

_ROUNDS = 30
_LEAD = 0.04  # Over chance, of the likeliest answer among rivals.


def balance(prior: Floats, answers: Labels, words: Labels, rivals: Sequence[Labels]) -> Floats:
    """Chances near the prior's, under which each pair of words and answer is as likely as the next.

    Each array of `rivals` gives one label to questions that differ in just one part. Among those,
    any answer that leads by much is thinned out, as far as the pool allows.
    """
    chances, kinds = prior.astype(float), int(answers.max()) + 1
    cells = [labels * kinds + answers for labels in rivals]
    said = words * kinds + answers
    for _ in range(_ROUNDS):
        for labels, cell in zip(rivals, cells, strict=True):
            allowed = (1 / kinds + _LEAD) * np.bincount(labels, chances)[labels]
            chances *= np.minimum(1, allowed / np.bincount(cell, chances)[cell])
        chances /= np.bincount(said, chances)[said]
    return chances / chances.sum()
