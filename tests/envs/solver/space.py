"""The questions about the space beside a thing: where it is free, and whether another fits."""

import math
from typing import NamedTuple

import numpy as np

from tests.envs.solver.frames import anchor_and_direction, subject_of
from tests.envs.solver.refusal import require
from tests.envs.solver.world import UP, heading

_LEVEL_M = 0.006  # A rug is floor.
_LOW_M, _HIGH_M = 0.25, 0.35  # A spot under a low thing is taken, and under a high one is free.
_DOUBT_M = 0.01
_NEXT_TO_M = {True: 0.2, False: 0.1}  # The widest gap that is "next to": on the floor, and off it.
_CELLS_PER_WIDTH = 14
_TURNS = 24


class Space(NamedTuple):
    """Pixels (H, W) that any reader would accept, those that some might, and the best (x, y)."""

    sure: np.ndarray
    possible: np.ndarray
    best: tuple


class _Side:
    """The surface beside an anchor. Its coordinates run out from the anchor, across, and up."""

    def __init__(self, reader):
        self.anchor, self.out = anchor_and_direction(reader)
        self.across, self.z_m = np.cross(UP, self.out), self.anchor.box_m[0, 2]
        self.end_m = self.anchor.solids.range_m(self.out)[1]
        self.band_m = self.anchor.solids.range_m(self.across)
        self.on_floor = bool(self.z_m < _LEVEL_M)
        surface = reader.question.says(r"(?:on|to) the (floor|same surface)")
        require(surface, "the prompt does not say which surface")
        require(self.on_floor or surface[1] != "floor", "the anchor is not on the floor")

    def lies_on(self, thing):
        under_the_anchor = thing.plan_distance_m(self.anchor.center_m) == 0
        return under_the_anchor and thing.box_m[0, 2] < self.z_m - _LEVEL_M

    def points_m(self, out_m, across_m):
        """World points (len(out_m), len(across_m), 3) on the surface."""
        out_m, across_m = np.meshgrid(self.end_m + np.asarray(out_m), across_m, indexing="ij")
        return out_m[..., None] * self.out + across_m[..., None] * self.across + self.z_m * UP


def vacant_space(reader):
    side, view = _Side(reader), reader.view
    stated = reader.question.says(r"(?:within|at most|no more than) (\d+) cm")
    require(stated, "the prompt does not say how near")
    reach_m = int(stated[1]) / 100
    wide_m = reach_m + side.anchor.size_m[:2].max() / 2
    bounds_m = side.points_m([-_DOUBT_M, wide_m], np.add(side.band_m, (-wide_m, wide_m)))
    left, top, _, _ = box = view.boxes_around(bounds_m.reshape(1, -1, 3))[0]
    _, points_m = view.trace(box)
    rows, columns = np.nonzero(np.abs(points_m[..., 2] - side.z_m) < _LEVEL_M)
    points_m, rows, columns = points_m[rows, columns], rows + top, columns + left

    possible, sure = np.zeros((2, view.height, view.width), bool)
    spare_m = reach_m - side.anchor.plan_distance_m(points_m)
    beside = (points_m @ side.out > side.end_m - _DOUBT_M) & (spare_m > -_DOUBT_M)
    covered = _crossed(reader.world.solids, points_m, side.z_m + _LEVEL_M, side.z_m + _LOW_M)
    possible[rows, columns] = beside & ~covered
    inset_m = np.minimum(spare_m, _inset_m(reader.world, side, points_m))
    sure[rows, columns] = inset_m > _DOUBT_M
    sure &= ~_grown(~possible)
    require(sure.any(), "no plainly free space is in sight")
    best = np.where(sure[rows, columns], inset_m, 0).argmax()
    return Space(sure, _grown(possible), (columns[best], rows[best]))


def _inset_m(world, side, points_m):
    """How far points are from anything else, and from being more on another side than on this."""
    (low_m, high_m), across_m = side.band_m, points_m @ side.across
    box_end_m = (side.anchor.box_m * (side.anchor.axes @ side.out)).max(0).sum()
    out_m = points_m @ side.out - box_end_m
    astray_m = np.maximum(low_m - across_m, across_m - high_m)
    from_walls_m = np.array(world.scene["size"][:2]) / 2 - np.abs(points_m[:, :2])
    insets_m = [out_m, (out_m - astray_m) / math.sqrt(2), *from_walls_m.T]
    bottoms_m, tops_m = world.solids.ranges_m(UP)
    level = world.solids.instance[(bottoms_m < side.z_m + _HIGH_M) & (tops_m > side.z_m - _LEVEL_M)]
    for thing in world.things:
        if thing.id in level and not side.lies_on(thing):
            insets_m.append(thing.plan_distance_m(points_m))
    return np.min(insets_m, axis=0)


def _grown(mask):
    """With a pixel more on every side."""
    padded, (height, width) = np.pad(mask, 1), mask.shape
    return np.any([padded[i : i + height, j : j + width] for i in range(3) for j in range(3)], 0)


def fits(reader):
    """Whether the subject stands anywhere just past the anchor and level with it, at any turn."""
    side, subject, solids = _Side(reader), subject_of(reader), reader.world.solids
    require(reader.question.says("next to|adjacent"), "the prompt does not say how near")
    require(reader.question.says("same way up"), "the prompt does not rule out tipping it over")
    cell_m = subject.size_m[:2].min() / _CELLS_PER_WIDTH
    radius = math.ceil(math.hypot(*subject.size_m[:2]) / 2 / cell_m)
    gap = math.ceil(_NEXT_TO_M[side.on_floor] / cell_m)
    low, high = (round(edge_m / cell_m) for edge_m in side.band_m)
    points_m = side.points_m(
        (np.arange(gap + 2 * radius + 1) + 0.5) * cell_m,
        np.arange(low - radius, high + radius + 1) * cell_m,
    )
    others = solids[solids.instance != subject.id]
    taken = _crossed(others, points_m, side.z_m + _LEVEL_M, side.z_m + subject.size_m[2])
    taken |= ~_crossed(others, points_m, side.z_m - _LEVEL_M, side.z_m)

    spectrum, centers_m = np.fft.rfft2(taken), []
    for outline in _outlines(subject, cell_m, radius):
        clashes = np.fft.irfft2(spectrum * np.fft.rfft2(outline, taken.shape).conj(), taken.shape)
        rows, columns = np.nonzero(clashes[:gap, : high - low + 1] < 0.5)
        centers_m += list(points_m[rows + len(outline) // 2, columns + radius])
    if centers_m:
        require(_shows_any(reader.view, np.array(centers_m)), "it fits only out of sight")
    return bool(centers_m)


def _outlines(thing, cell_m, radius):
    """The cells that a thing covers at each turn, from the first row that it reaches."""
    steps_m = np.arange(-radius, radius + 1) * cell_m
    ahead = np.array([heading(n * math.tau / _TURNS) for n in range(_TURNS)])[:, None, None]
    points_m = steps_m[:, None, None] * ahead + steps_m[:, None] * np.cross(UP, ahead)
    covered = _crossed(thing.solids, points_m + thing.center_m, *thing.box_m[:, 2])
    return [cells[cells.any(axis=1)] for cells in covered]


def _crossed(solids, points_m, low_m, high_m):
    """Whether the upright line at each point (..., 3) meets a solid between two heights."""
    feet_m, met = points_m * (1, 1, 0), np.zeros(points_m.shape[:-1], bool)
    bottoms_m, tops_m = solids.ranges_m(UP)
    level = solids[(bottoms_m < high_m) & (tops_m > low_m)]
    x_m, y_m = feet_m[..., 0].copy(), feet_m[..., 1].copy()
    plans_m = zip(*level.ranges_m(heading(0)), *level.ranges_m(heading(math.pi / 2)), strict=True)
    for row, (west_m, east_m, south_m, north_m) in enumerate(plans_m):
        near = ~met & (west_m < x_m) & (x_m < east_m) & (south_m < y_m) & (y_m < north_m)
        if near.any():
            enter_m, leave_m = level.crossing(row, feet_m[near], UP)
            met[near] = (enter_m < high_m) & (leave_m > low_m)
    return met


def _shows_any(view, points_m):
    """Whether the pixel at any of some level points shows their surface."""
    left, top, right, bottom = box = view.boxes_around(points_m[None])[0]
    pixels = view.pixels(points_m)
    inside = ((pixels >= (left, top)) & (pixels < (right, bottom))).all(axis=1)
    columns, rows = (pixels[inside].astype(int) - (left, top)).T
    return (np.abs(view.trace(box)[1][rows, columns, 2] - points_m[0, 2]) < _LEVEL_M).any()
