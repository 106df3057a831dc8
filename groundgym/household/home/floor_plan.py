"""Furniture as rectangles on the floor, and routes between them.

A rectangle is its low and high corners, (2, 2), along the world's axes.
"""

import heapq
import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from groundgym.household.world.layout import Piece, Place
from groundgym.household.world.model import bounds_m
from groundgym.scenes.primitives import Floats, Primitives

Point = tuple[float, float]

_OBSTACLE_Z_M = (0.02, 1.7)
_UNDER_HANDS_M = 0.99  # The hands, and what they carry, travel above anything lower.
_BASE_CLEARANCE_M, _HAND_CLEARANCE_M = 0.36, 0.7
_CORNER_MARGIN_M = 0.02
_SAMPLE_M = 0.04


class Footprint(NamedTuple):
    rectangle: Floats
    z_m: tuple[float, float]


def rectangle(place: Place, x_m: tuple[float, float], half_width_m: float) -> Floats:
    """The rectangle around a patch of floor that is given in a place's frame."""
    corners = [place.at(x, y)[:2] for x in x_m for y in (-half_width_m, half_width_m)]
    return np.array([np.min(corners, axis=0), np.max(corners, axis=0)])


def footprint(piece: Piece) -> Footprint:
    """Around a piece's own parts, without its children."""
    lows_m, highs_m = bounds_m(Primitives.from_parts(piece.solid or piece.trim))
    low_m, high_m = lows_m.min(axis=0).tolist(), highs_m.max(axis=0).tolist()
    middle = piece.place.at(0, (low_m[1] + high_m[1]) / 2)
    return Footprint(
        rectangle(middle, (low_m[0], high_m[0]), (high_m[1] - low_m[1]) / 2),
        (middle.z_m + low_m[2], middle.z_m + high_m[2]),
    )


def overlaps(one: Floats, others: ArrayLike) -> bool:
    lows_m, highs_m = np.reshape(others, (-1, 2, 2)).transpose(1, 0, 2)
    return bool(((one[0] < highs_m) & (one[1] > lows_m)).all(axis=1).any())


class FloorPlan:
    """Obstacles, each with the clearance that the robot needs to turn beside it."""

    def __init__(self, footprints: Sequence[Footprint]) -> None:
        low_m, high_m = _OBSTACLE_Z_M
        solid = [each for each in footprints if each.z_m[1] > low_m and each.z_m[0] < high_m]
        self._rectangles = np.array([each.rectangle for each in solid])
        tall = [each.z_m[1] > _UNDER_HANDS_M for each in solid]
        self._clearances_m = np.where(tall, _HAND_CLEARANCE_M, _BASE_CLEARANCE_M)

    def is_free(self, patch: Floats) -> bool:
        return not overlaps(patch, self._rectangles)

    def slack_m(self, points_m: ArrayLike) -> float:
        """The least room to spare at any of these points. Below zero the robot may not fit."""
        points = np.reshape(points_m, (-1, 1, 2))
        beyond_m = np.maximum(self._rectangles[:, 0] - points, points - self._rectangles[:, 1])
        return float((np.linalg.norm(beyond_m.clip(min=0), axis=-1) - self._clearances_m).min())

    def route(self, start: Point, goal: Point) -> list[Point]:
        """The corners of the shortest clear way, ending with the goal."""
        least_m = min(self.slack_m([start, goal]), 0.0) - 1e-3
        unreached, queue = {goal, *self._corners()}, [(0.0, [start])]
        while queue:
            length_m, path = heapq.heappop(queue)
            here = path[-1]
            if len(path) > 1:
                if here not in unreached or self._slack_along_m(path[-2], here) < least_m:
                    continue
                if here == goal:
                    return path[1:]
                unreached.remove(here)
            for corner in unreached:
                heapq.heappush(queue, (length_m + math.dist(here, corner), [*path, corner]))
        raise ValueError(f"the furniture leaves no way from {start} to {goal}")

    def _slack_along_m(self, start: Point, end: Point) -> float:
        return self.slack_m(np.linspace(start, end, 2 + int(math.dist(start, end) / _SAMPLE_M)))

    def _corners(self) -> list[Point]:
        margins_m = (self._clearances_m + _CORNER_MARGIN_M)[:, None, None] * [[-1], [1]]
        grown = (self._rectangles + margins_m).transpose(0, 2, 1).tolist()
        corners = [(x, y) for xs, ys in grown for x in xs for y in ys]
        return [corner for corner in corners if self.slack_m(corner) >= 0]
