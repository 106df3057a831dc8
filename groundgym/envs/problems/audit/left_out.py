"""A solver that knows the scene exactly, and all of the question but one part."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from groundgym.envs.problems.audit.cases import Case
from groundgym.envs.problems.audit.learning import (
    as_number,
    chances_of_candidates,
    earned_by_forest,
)
from groundgym.envs.questions.parts import Options
from groundgym.scenes.primitives import Floats


def score_without(name: str, cases: Sequence[Case]) -> float:
    """The best of three solvers.

    One lets every question that could have been asked vote. One learns from the staging which of
    them is likely, and weights the vote. One learns the answer from the parts that it knows.
    """
    rows = [_variant_features(case, name) for case in cases]
    learnt = chances_of_candidates(rows, [0] * len(cases))
    direct = earned_by_forest(
        [_known_features(case, name) for case in cases], [case.payoffs for case in cases]
    )
    votes = (
        [_earned_by_vote(case, name, own) for case, own in zip(cases, weights, strict=True)]
        for weights in (learnt, [np.ones(len(own)) for own in rows])
    )
    return float(np.vstack([direct, *votes]).mean(axis=1).max())


def _earned_by_vote(case: Case, name: str, weights: Floats) -> float:
    expected = weights @ np.array([variant.payoffs for variant in case.variants[name]])
    return float(case.payoffs[expected >= expected.max() * (1 - 1e-6)].mean())  # Ties are drawn.


def _variant_features(case: Case, name: str) -> Floats:
    variants = case.variants[name]
    table, apart_m = _object_table(case)
    shares = _shares(len(table), [variant.things for variant in variants])
    own = shares @ table
    payoffs = np.array([variant.payoffs for variant in variants])
    answers = payoffs.argmax(axis=1)
    columns: list[Any] = [own, answers, payoffs.sum(axis=0)[answers] / len(variants)]
    columns.append([[len(v.things), *_form(case, name, v.value)] for v in variants])
    nearness = apart_m.argsort(axis=1).argsort(axis=1)
    for other, things in case.things.items():
        if other == name:
            continue
        if isinstance(case.parts[other], Options):
            columns.append(np.sort(shares @ apart_m[:, list(things)], axis=1))
            continue
        known = _shares(len(table), [things])[0]
        offsets = own - known @ table
        columns += [offsets, np.abs(offsets), shares @ apart_m @ known, shares @ nearness.T @ known]
        columns.append([_overlap(variant.value, case.values[other]) for variant in variants])
    return np.column_stack([*columns, np.tile(_known_features(case, name), (len(variants), 1))])


def _known_features(case: Case, name: str) -> Floats:
    table, apart_m = _object_table(case)
    camera = case.cameras[0]
    features: list[Any] = [[len(table), camera.position_m[2], camera.fov_y_deg]]
    features.append([np.ptp(case.world_m, axis=0).max(), apart_m.mean()])
    places = []
    for other, things in case.things.items():
        if other != name:
            groups = [(n,) for n in things] if isinstance(case.parts[other], Options) else [things]
            for shares in _shares(len(table), groups):
                places.append(shares @ table)
                features += [places[-1], np.resize(np.sort(shares @ apart_m)[1:4], 3)]
            features.append([len(things), *_form(case, other, case.values[other])])
    features += [first - second for n, first in enumerate(places) for second in places[:n]]
    return np.concatenate(features)


def _object_table(case: Case) -> tuple[Floats, Floats]:
    """Each object's place, size and rank among the others; and the distances between them."""
    apart_m = np.linalg.norm(case.world_m[:, None] - case.world_m, axis=2)
    picture = np.nan_to_num(case.picture)
    seen = (picture[..., 2] > 0).sum(axis=0).clip(1)[:, None]
    slopes = case.camera_m[:, :2] / np.abs(case.camera_m[:, 2:]).clip(0.1)
    size = picture[..., 2:].sum(axis=0) / seen
    places = np.column_stack([case.camera_m, case.world_m[:, 2], slopes, size])
    ranks = places[:, 2:6].argsort(axis=0).argsort(axis=0) - (len(places) - 1) / 2
    gaps_m = np.where(apart_m > 0, apart_m, apart_m.max()).min(axis=1)
    return np.column_stack([places, ranks, gaps_m, apart_m.mean(axis=1)]), apart_m


def _shares(count: int, groups: Sequence[Sequence[int]]) -> Floats:
    """Rows that take the mean over each group of objects. An empty group gives 0s."""
    shares = np.zeros((len(groups), count))
    for row, things in zip(shares, groups, strict=True):
        row[list(things)] = 1 / max(1, len(things))
    return shares


def _form(case: Case, name: str, value: object) -> list[float]:
    """A description's length and attributes, or the word itself."""
    if isinstance(case.parts[name], Options):
        return [0, 0]
    if isinstance(value, Mapping):
        return [len(value), as_number(sorted(value))]
    return [0, as_number(value) if isinstance(value, str | bool) else 0]


def _overlap(value: object, other: object) -> list[int]:
    if isinstance(value, Mapping) and isinstance(other, Mapping):
        return [len(value.keys() ^ other.keys()), len(value.items() ^ other.items())]
    return [0, 0]
