"""Learners that see where the named things show, in a picture or among frames, and no depth."""

import math
from collections.abc import Callable, Sequence
from functools import partial
from itertools import combinations, permutations

import numpy as np

from groundgym.envs.problems.audit.cases import Case
from groundgym.envs.problems.audit.learning import (
    as_number,
    chances_of_candidates,
    earned_by_forest,
)
from groundgym.envs.questions.parts import Group, Name, Options, Sequences
from groundgym.scenes.primitives import Floats

# A table with a row for each object, two coordinates first, and what else the learner may know.
Glimpse = Callable[[Case], tuple[Floats, list[float]]]


def earned_in_the_plane(cases: Sequence[Case], *, with_sizes: bool) -> Floats:
    """From the named things' positions in the picture. Of a group alone, from its total area."""

    def glimpse(case: Case) -> tuple[Floats, list[float]]:
        sizes = case.picture[0, :, 2]
        areas = [float(np.nansum(sizes[list(own)] ** 2)) for own in case.of_kind(Group)]
        areas += [first - second for first, second in combinations(areas, 2)]
        return (case.picture[0], areas) if with_sizes else (case.picture[0, :, :2], [])

    return _earned(cases, glimpse)


def best_single_frame(cases: Sequence[Case]) -> float:
    """From one frame: the best place in the video, or the frame that shows most of the things."""

    def glimpse(frame: int | None, case: Case) -> tuple[Floats, list[float]]:
        named = [row for own in case.things.values() for row in own]
        if frame is None:
            frame = int(np.isfinite(case.picture[:, named, 2]).sum(axis=1).argmax())
        table = case.picture[frame]
        counts = [np.isfinite(table[list(own), 2]).sum() for own in case.of_kind(Group)]
        return table, counts if case.parts else _crowd(table)

    frames = [None, *range(len(cases[0].picture))]
    return float(max(_earned(cases, partial(glimpse, frame)).mean() for frame in frames))


def score_from_sightings(cases: Sequence[Case]) -> float:
    """From how often and in which frames the named things show, and from the zoom."""

    def glimpse(case: Case) -> tuple[Floats, list[float]]:
        seen = np.isfinite(case.picture[..., 2])
        sightings = seen.sum(axis=0)
        middle = np.arange(len(seen)) @ seen / sightings.clip(1)
        first, second = case.cameras[:2]
        zoom = [
            math.dist(first.position_m, second.position_m),
            first.position_m[2],
            first.fov_y_deg,
            float(np.nanmean(case.picture[..., 2])),
        ]
        groups = [seen[:, list(own)] for own in case.of_kind(Group)]
        totals = [total for own in groups for total in (own.sum(), own.any(axis=1).sum())]
        if not case.parts:
            totals = [seen.sum(), seen.any(axis=0).sum()]
        return np.column_stack([middle, seen.argmax(axis=0), sightings]), [*zoom, *totals]

    return float(_earned(cases, glimpse).mean())


def _crowd(table: Floats) -> list[float]:
    """How many things a frame shows, and the quartiles of their places and sizes."""
    shown = table[np.isfinite(table[:, 2])]
    quartiles = np.quantile(shown, (0.25, 0.5, 0.75), axis=0) if len(shown) else np.zeros((3, 3))
    return [len(shown), *quartiles.ravel()]


def _earned(cases: Sequence[Case], glimpse: Glimpse) -> Floats:
    if not cases[0].of_kind(Options):
        features = [_features(case, *glimpse(case)) for case in cases]
        tries = [[case.payoffs for case in cases]]
        if cases[0].payoffs_beside is not None:
            tries.append([case.payoffs_beside for case in cases])  # type: ignore[misc]
        return max((earned_by_forest(features, payoffs) for payoffs in tries), key=np.mean)
    rows = []
    for case in cases:
        own = np.nan_to_num(_option_features(case, *glimpse(case)), nan=-9)
        below = (own[:, None] > own).sum(axis=1)  # Its rank, which ties must not disturb.
        rows.append(np.column_stack([own, below, own - own.min(axis=0)]))
    chances = chances_of_candidates(rows, [int(case.payoffs.argmax()) for case in cases])
    return np.array(
        [
            case.payoffs[: len(own)][own == own.max()].mean()
            for case, own in zip(cases, chances, strict=True)
        ]
    )


def _option_features(case: Case, table: Floats, extra: list[float]) -> list[list[float]]:
    (things,) = case.of_kind(Options)
    runs = next((case.values[n] for n, p in case.parts.items() if isinstance(p, Sequences)), None)
    if runs is None:
        return [_features(case, table, extra, thing) for thing in things]
    return [
        _features(case, table, [*extra, *(as_number(w) for w in run if isinstance(w, str))], *own)
        for run, own in zip(runs, np.reshape(things, (len(runs), -1)), strict=True)
    ]


def _features(case: Case, table: Floats, extra: list[float], *option: int) -> list[float]:
    points = table[[*(own[0] for own in case.of_kind(Name)), *option]]
    words = [value for name, value in case.values.items() if case.parts[name].choices]
    said = (as_number(word) for word in words if isinstance(word, str | None))
    features = [0.0, *extra, *said, *points.ravel()]
    for first, second in combinations(points, 2):
        offset, scale = first - second, (first[-1] + second[-1]) if len(first) > 2 else 1
        length = math.hypot(*offset[:2])
        features += [*offset, *np.abs(offset), length, length / scale]
    for corner, first, second in permutations(points[:, 0] + 1j * points[:, 1], 3):
        turned = (second - corner) * np.conj(first - corner) / max(1e-6, abs(first - corner))
        features += [turned.real, turned.imag, abs(turned.imag), abs(np.angle(turned))]
    # A group has no place of its own, only members on either side of each named thing.
    for members in case.of_kind(Group):
        for offsets in (table[list(members)] - point for point in points):
            features += [*(offsets > 0).sum(axis=0), *(offsets < 0).sum(axis=0)]
    return features
