"""Placing objects in an order from left to right and in another from near to far, both at once.

The middle ranks of each order are plainly apart from all others, by the margins of a ladder. The
outer ranks share a band, in any order. Heights keep the picture plane from giving depth away.
"""

import math
from collections.abc import Sequence
from typing import Any

from groundgym.envs.questions.tabletop.ladder import farness, rightness
from groundgym.envs.questions.tabletop.stands import height_level_with_m
from groundgym.envs.questions.tabletop.words import Look
from groundgym.scenes.layout import Layout, NoRoomError
from groundgym.scenes.primitives import Vec3

# Through a wider lens, the order in the picture would often not be that on the floor plan.
PITCH_DEG, FOV_Y_DEG = (21.0, 26.0), (20.0, 25.0)

_CENTRAL_RANKS = 6
_STEP_PX, _STEP_M = (27.0, 29.0), 0.25  # Sideways, beside a central rank.
_STEP_ROWS, _STEP_BACK_M = (10.5, 11.5), 0.6  # In depth, likewise.
_FRONT_M, _BACK_M = 1.1, 1.4  # How deep a band of floor the outer ranks share.
_END_SHARE = 0.25
_NEAREST_ROW = (52.0, 62.0)  # Below the middle of the picture, for the back of the front ranks.
_EDGE_PX = 18
_SCATTER_M = 0.7  # Of heights, to either side of a level line in the picture.
_LOWEST_M, _TALLEST_M = 0.2, 4.4  # Of a support. The nearest must show level with the farthest.
_DARTS = 10


def is_central(rank: Any, total: int) -> Any:
    """Whether a rank, or each of an array, is one that an anchor may have."""
    return abs(2 * rank - (total - 1)) < _CENTRAL_RANKS


def place_in_grid(
    looks: Sequence[Look], columns: list[int], rows: list[int], anchor: int, layout: Layout
) -> None:
    """Give each object its two ranks. Only the anchor's margins are checked."""
    dice, rig, total = layout.dice, layout.rig, len(looks)
    rows_m = _draw_rows_m(layout, [columns[rows.index(n)] for n in range(total)])
    back_m = rows_m[-1][1]
    ys_m = [sum(rows_m[row]) / 2 for row in rows]
    depths_m = [rig.to_camera(0.0, y, height_level_with_m(rig, y, back_m))[2] for y in ys_m]
    columns_px = _draw_columns_px(layout, [depths_m[columns.index(n)] for n in range(total)])
    axes = [
        (ranks, read)
        for ranks, read in ((columns, rightness), (rows, farness))
        if is_central(ranks[anchor], total)
    ]

    def is_plain(n: int, point_m: Vec3) -> bool:
        return n == anchor or all(
            (own - other) * (1 if ranks[n] > ranks[anchor] else -1) >= 1
            for ranks, read in axes
            for own, other in zip(read(rig, point_m), marks[read], strict=True)
        )

    def freedom(n: int) -> tuple[bool, str, bool]:  # Those with the least go first.
        return n != anchor, looks[n]["size"], not is_central(rows[n], total)

    layout.max_height_m = _TALLEST_M
    for n in sorted(range(total), key=freedom):
        for _ in range(_DARTS):
            half_m = layout.draw_half_size_m(looks[n], depths_m[n])
            # Near an end of its band, so that a neighbour has room at the other.
            near_m, far_m = rows_m[rows[n]]
            y_m = near_m + (far_m - near_m) * (dice.uniform(-_END_SHARE, _END_SHARE) % 1)
            top_m = min(height_level_with_m(rig, y_m, back_m) + _SCATTER_M, layout.max_height_m)
            height_m = top_m - 2 * _SCATTER_M * dice.random()
            z_m = half_m + (height_m if height_m > _LOWEST_M else 0.0)
            x_m = columns_px[columns[n]] * rig.to_camera(0.0, y_m, z_m)[2] / rig.focal_px
            point_m = x_m, y_m, z_m
            if is_plain(n, point_m) and layout.put(looks[n], point_m, half_m):
                break
        else:
            raise NoRoomError
        if n == anchor:
            marks = {read: read(rig, point_m) for _, read in axes}


def _draw_rows_m(layout: Layout, columns: list[int]) -> list[tuple[float, float]]:
    """The least and greatest y of each rank from the front, given its rank from the left."""
    dice, rig, total = layout.dice, layout.rig, len(columns)
    outer = sum(not is_central(rank, total) for rank in range(total)) // 2

    def y_at_m(row: float) -> float:
        return float(rig.on_ray(0.0, row, rig.depth_at(0.0, row, 0.0))[1])

    # To the side, an object is farther from the camera than its row is.
    slopes = [
        (2 * column / (total - 1) - 1) * rig.half_width_px / rig.focal_px for column in columns
    ]
    stretches = [math.hypot(1, slope) for slope in slopes]
    ys_m = [y_at_m(dice.uniform(*_NEAREST_ROW))]
    for rank in range(outer, total - outer + 1):
        last = max(stretches[:outer]) if rank == outer else stretches[rank - 1]
        own = min(stretches[-outer:]) if rank == total - outer else stretches[rank]
        row = rig.project(0.0, ys_m[-1], 0.0)[1] - dice.uniform(*_STEP_ROWS)
        aside_m = max(0.0, last - own) * (ys_m[-1] + rig.range_m)
        ys_m.append(max(y_at_m(row), ys_m[-1] + _STEP_BACK_M + aside_m))
    front, back = (ys_m[0] - _FRONT_M, ys_m[0]), (ys_m[-1], ys_m[-1] + _BACK_M)
    return [front] * outer + [(y_m, y_m) for y_m in ys_m[1:-1]] + [back] * outer


def _draw_columns_px(layout: Layout, depths_m: list[float]) -> list[float]:
    """The pixel column of each rank from the left, given its depth. They go from the middle out."""
    dice, rig, total = layout.dice, layout.rig, len(depths_m)
    edge_px, columns_px = rig.half_width_px - _EDGE_PX, [0.0] * total
    for sign, ranks in (-1, range((total - 1) // 2, -1, -1)), (1, range(total // 2, total)):
        least_px, least_m = 0.0 if total % 2 else dice.uniform(*_STEP_PX) / 2, 0.0
        for rank in (rank for rank in ranks if is_central(rank, total)):
            u = max(least_px, least_m * rig.focal_px / depths_m[rank])
            columns_px[rank] = sign * u
            least_px = u + dice.uniform(*_STEP_PX)
            least_m = u * depths_m[rank] / rig.focal_px + _STEP_M
        # The nearest go outermost, as a pixel spans less floor there.
        outer = sorted((r for r in ranks if not is_central(r, total)), key=lambda r: -depths_m[r])
        first_px = max(least_px, least_m * rig.focal_px / depths_m[outer[0]])
        for n, rank in enumerate(outer):
            columns_px[rank] = sign * (first_px + (edge_px - first_px) * n / (len(outer) - 1))
    return columns_px
