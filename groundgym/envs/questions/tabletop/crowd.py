"""Crowds of objects to count: drawn and tallied as arrays, and laid out so that sizes read.

A crowd is a row of numbers, each of which stands for a look.
"""

from collections.abc import Callable, Mapping, Sequence
from itertools import combinations, product
from random import Random

import numpy as np

from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.tabletop.balance import Labels
from groundgym.envs.questions.tabletop.staging import Plan, TabletopQuestion, draw_rig
from groundgym.envs.questions.tabletop.words import Description, fits
from groundgym.scenes.layout import MIN_HALF_SIZE_PX, Appearance, Layout, Spot

Palette = Mapping[str, Sequence[str]]

WIDE_ASPECTS = (4 / 3, 4 / 3, 3 / 2)

# From these, a small object that is near or raised still seems smaller than a large one.
_PITCH_DEG, _FOV_Y_DEG = (22.0, 72.0), (35.0, 50.0)
_PLAIN_HALF_SIZES_M = {"small": (0.22, 0.29), "large": (0.47, 0.62)}  # Far from the boundary.
_ROOMY_BULK, _SMALL_BULK = 11, 0.3  # In large objects. A bulkier crowd gets more of the floor.


class Census:
    """Every look of a palette, and every description with one of some numbers of attributes."""

    def __init__(self, palette: Palette, lengths: Sequence[int]) -> None:
        self.palette, self.looks = palette, _combine(palette, list(palette))
        varied = [name for name in palette if len(palette[name]) > 1]
        self.forms = [form for length in lengths for form in combinations(varied, length)]
        self.descriptions = [each for form in self.forms for each in _combine(palette, form)]
        self.form_of = np.array([self.forms.index(tuple(each)) for each in self.descriptions])
        self.fits = np.array([[fits(look, d) for d in self.descriptions] for look in self.looks])

    def tally(self, crowds: Labels) -> Labels:
        """How many objects of each crowd fit each description."""
        return self.fits[crowds].sum(axis=1)

    def spelling(self, dice: Random, palette: Palette) -> Callable[[Description], Description]:
        """A random translation of this census's values into those of a palette."""
        words = {
            name: dict(zip(values, dice.sample(palette[name], len(values)), strict=True))
            for name, values in self.palette.items()
        }
        return lambda each: {name: words[name][value] for name, value in each.items()}


def _combine(palette: Palette, names: Sequence[str]) -> list[Description]:
    rows = product(*(palette[name] for name in names))
    return [dict(zip(names, row, strict=True)) for row in rows]


class _CrowdLayout(Layout):
    def draw_half_size_m(self, look: Appearance, depth_m: float = 0.0) -> float:
        """A half size that is plainly of its class, and grows with depth to offset perspective."""
        rig, (low, high) = self.rig, _PLAIN_HALF_SIZES_M[look["size"]]
        half_m = self.dice.uniform(low, high) * depth_m / rig.distance_m
        return min(high, max(low, half_m, 1.2 * MIN_HALF_SIZE_PX * depth_m / rig.focal_px))

    def stack(self, look: Appearance, base: Spot) -> Spot | None:
        # Two of one colour would look like one bottle.
        return None if look["color"] == base.look["color"] else super().stack(look, base)


class CrowdQuestion(TabletopQuestion):
    """A question whose scene shows plainly which objects are small and which are large."""

    def new_layout(self, dice: Random, level: Difficulty, plan: Plan, zoom: float) -> Layout:
        pitch_deg = max(level.pitch_deg[0], _PITCH_DEG[0]), min(level.pitch_deg[1], _PITCH_DEG[1])
        bulk = sum(1 if look["size"] == "large" else _SMALL_BULK for look in plan.extras)
        crowding = max(1, bulk / _ROOMY_BULK) ** 0.4
        aspects = WIDE_ASPECTS if crowding > 1 else plan.aspects
        fov_y_deg = plan.fov_y_deg or _FOV_Y_DEG
        return _CrowdLayout(
            dice,
            draw_rig(dice, level, zoom * crowding, plan.pitch_deg or pitch_deg, fov_y_deg, aspects),
            overlap=level.overlap,
            max_height_m=level.max_height_m,
            raised_share=level.raised_share,
        )
