"""Rectangles on the floor plan. In plain floats: a room tests thousands of pairs."""

import math
from functools import cache
from typing import NamedTuple, Self, TypeVar

import numpy as np

from groundgym.scenes.primitives import Floats

Length = TypeVar("Length", float, Floats)


class Footprint(NamedTuple):
    """A rectangle centred on (x, y), whose own x axis is turned by `yaw_rad`."""

    x_m: float
    y_m: float
    half_x_m: float
    half_y_m: float
    yaw_rad: float = 0.0

    def to_world(self, along_m: Length, across_m: Length) -> tuple[Length, Length]:
        """The point at these offsets along the rectangle's own axes."""
        cos, sin = math.cos(self.yaw_rad), math.sin(self.yaw_rad)
        return self.x_m + cos * along_m - sin * across_m, self.y_m + sin * along_m + cos * across_m

    def reach_m(self, heading_rad: float) -> float:
        """How far the rectangle reaches from its centre along a heading."""
        turn = heading_rad - self.yaw_rad
        return self.half_x_m * abs(math.cos(turn)) + self.half_y_m * abs(math.sin(turn))

    def end_m(self, heading_rad: float) -> float:
        """The greatest coordinate that the rectangle has along a heading."""
        middle_m = self.x_m * math.cos(heading_rad) + self.y_m * math.sin(heading_rad)
        return middle_m + self.reach_m(heading_rad)

    def offset_m(self, other: Self, heading_rad: float) -> float:
        """How far the other's centre lies from this one's along a heading."""
        dx, dy = other.x_m - self.x_m, other.y_m - self.y_m
        return dx * math.cos(heading_rad) + dy * math.sin(heading_rad)

    def gap_m(self, other: Self, heading_rad: float) -> float:
        """The clear distance along a heading from this rectangle's end to the other's start."""
        reach_m = self.reach_m(heading_rad) + other.reach_m(heading_rad)
        return self.offset_m(other, heading_rad) - reach_m

    def overlaps(self, other: Self) -> bool:
        """Whether the two share more than an edge."""
        span_m = self.half_x_m + self.half_y_m + other.half_x_m + other.half_y_m
        if abs(self.x_m - other.x_m) > span_m or abs(self.y_m - other.y_m) > span_m:
            return False
        for first, second in (self, other), (other, self):
            along_m, across_m, reach_x_m, reach_y_m = first._in_own_axes(second)
            if along_m > first.half_x_m + reach_x_m - 1e-9:
                return False
            if across_m > first.half_y_m + reach_y_m - 1e-9:
                return False
        return True

    def holds(self, other: Self) -> bool:
        """Whether the other lies wholly inside this one."""
        along_m, across_m, reach_x_m, reach_y_m = self._in_own_axes(other)
        return (
            max(along_m + reach_x_m - self.half_x_m, across_m + reach_y_m - self.half_y_m) <= 1e-9
        )

    def _in_own_axes(self, other: Self) -> tuple[float, float, float, float]:
        """How far off the other's centre is along each axis, then how far it reaches along each."""
        (x, y, _, _, yaw), (other_x, other_y, half_x, half_y, other_yaw) = self, other
        cos, sin, dx, dy = math.cos(yaw), math.sin(yaw), other_x - x, other_y - y
        level, askew = abs(math.cos(other_yaw - yaw)), abs(math.sin(other_yaw - yaw))
        return (
            abs(dx * cos + dy * sin),
            abs(dy * cos - dx * sin),
            half_x * level + half_y * askew,
            half_x * askew + half_y * level,
        )

    def grown(self, margin_m: float) -> "Footprint":
        x, y, half_x, half_y, yaw = self
        return Footprint(x, y, half_x + margin_m, half_y + margin_m, yaw)

    def to_local(self, x_m: Floats, y_m: Floats) -> tuple[Floats, Floats]:
        """Points as offsets along the rectangle's own axes."""
        cos, sin = math.cos(self.yaw_rad), math.sin(self.yaw_rad)
        dx, dy = x_m - self.x_m, y_m - self.y_m
        return cos * dx + sin * dy, cos * dy - sin * dx

    def distance_m(self, x_m: Floats, y_m: Floats) -> Floats:
        """The distance of points from the outline, negative inside."""
        along, across = self.to_local(x_m, y_m)
        dx, dy = np.abs(along) - self.half_x_m, np.abs(across) - self.half_y_m
        return np.hypot(np.maximum(dx, 0), np.maximum(dy, 0)) + np.minimum(np.maximum(dx, dy), 0)

    def grid(self, steps: int, *heights_m: float) -> Floats:
        """World points (n, 3), `steps` by `steps` at each height. Two steps give corners."""
        (along, across), points_m = _shares(steps), np.empty((3, len(heights_m), steps * steps))
        points_m[0], points_m[1] = self.to_world(along * self.half_x_m, across * self.half_y_m)
        points_m[2].T[:] = heights_m
        return points_m.reshape(3, -1).T


@cache
def _shares(steps: int) -> tuple[Floats, Floats]:
    shares = 2 * np.arange(steps) / (steps - 1) - 1
    return shares.repeat(steps), np.tile(shares, steps)
