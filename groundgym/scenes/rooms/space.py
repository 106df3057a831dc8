"""The space on one side of an object: which points are in it, and whether a thing fits there."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

from groundgym.scenes.catalogue import Item
from groundgym.scenes.primitives import Floats
from groundgym.scenes.rooms.footprint import Footprint

ROOM_TO_SPARE = 1.3  # A thing clearly fits if it would at this size,
_TOO_TIGHT = 0.75  # and clearly does not if it would not at this one.
_OUTLINE_ERROR_M = 0.015  # How far a blocker's rectangle may overstate it.
_SEARCH_STEP_M = 0.01
_STAND_OFFS_M = (0.002, 0.02)  # The second clears a neighbour that juts past the anchor.


@dataclass(frozen=True, slots=True)
class Side:
    """What lies beyond an anchor's footprint along a heading, up to `reach_m` from it."""

    anchor: Footprint
    heading_rad: float
    reach_m: float

    @property
    def half_width_m(self) -> float:
        return self.anchor.reach_m(self.heading_rad + math.pi / 2)

    def point(self, beyond_m: float, across_m: float = 0.0) -> tuple[float, float]:
        """The place `beyond_m` past the anchor's end, and `across_m` off its centre line."""
        axes = self.anchor._replace(yaw_rad=self.heading_rad)
        return axes.to_world(self.anchor.reach_m(self.heading_rad) + beyond_m, across_m)

    def strip(self, length_m: float, widen_m: float = 0.0) -> Footprint:
        """The rectangle that starts at the anchor's end and is as wide as the anchor."""
        half_y_m = self.half_width_m + widen_m
        return Footprint(*self.point(length_m / 2), length_m / 2, half_y_m, self.heading_rad)

    def inset_m(self, x_m: Floats, y_m: Floats) -> Floats:
        """How far points are inside this side, which fans out at 45 degrees. Negative outside."""
        beyond_m, across_m = self.strip(0).to_local(x_m, y_m)
        in_fan_m = (beyond_m + self.half_width_m - np.abs(across_m)) / math.sqrt(2)
        in_reach_m = self.reach_m - self.anchor.distance_m(x_m, y_m)
        return np.minimum(np.minimum(beyond_m, in_fan_m), in_reach_m)

    def roomy_places(self, item: Item) -> Iterator[Footprint]:
        """Places for `item` right beside the anchor, enlarged so that a free one is a clear fit.

        The first takes the least room along the side's heading.
        """
        spare_m = (ROOM_TO_SPARE - 1) * min(item.size_m[:2])
        half_x_m, half_y_m = ((side + spare_m) / 2 for side in item.size_m[:2])
        turns = (0, math.pi / 2) if half_x_m <= half_y_m else (math.pi / 2, 0)
        for turn, out_m in product(turns, _STAND_OFFS_M):
            shape = Footprint(0, 0, half_x_m, half_y_m, self.heading_rad + turn)
            x_m, y_m = self.point(shape.reach_m(self.heading_rad) + out_m)
            yield shape._replace(x_m=x_m, y_m=y_m)

    def is_too_tight(self, item: Item, surface: Footprint, blockers: Sequence[Footprint]) -> bool:
        """Whether `item` clearly fits nowhere on this side of the anchor, however it is turned.

        The test is for a disc well inside the item's outline, over more space than the question
        allows, so no fair reading of it finds a place.
        """
        radius_m = min(item.size_m[:2]) / 2
        disc_m = _TOO_TIGHT * radius_m
        sideways_m = self.half_width_m + radius_m / 2
        beyond_m = np.arange(disc_m, self.reach_m + 1.5 * radius_m, _SEARCH_STEP_M)[:, None]
        across_m = np.linspace(-sideways_m, sideways_m, int(2 * sideways_m / _SEARCH_STEP_M) + 2)
        (x0_m, y0_m), heading = self.point(0), self.heading_rad
        x_m = x0_m + beyond_m * math.cos(heading) - across_m * math.sin(heading)
        y_m = y0_m + beyond_m * math.sin(heading) + across_m * math.cos(heading)
        free = surface.distance_m(x_m, y_m) < -disc_m
        for blocker in blockers:
            free &= blocker.distance_m(x_m, y_m) + _OUTLINE_ERROR_M > disc_m
        return not free.any()


def widest_too_tight_m(width_m: float) -> float:
    """The widest gap between two things that is clearly too tight for something this wide."""
    return _TOO_TIGHT * width_m - _OUTLINE_ERROR_M
