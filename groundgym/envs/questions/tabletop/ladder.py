"""Placing objects in a plain order, from left to right or from near to far.

An order is plain when every fair reading of it agrees by a margin. Heights are chosen so that the
picture plane does not give the order in depth away.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from random import Random

from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.tabletop.staging import Plan, TabletopQuestion
from groundgym.envs.questions.tabletop.words import Look
from groundgym.scenes.layout import Layout, NoRoomError, Spot
from groundgym.scenes.primitives import Vec3
from groundgym.scenes.relations import DEPTH_MARGIN_M, SIDEWAYS_MARGIN_PX, relation_holds
from groundgym.scenes.rig import Rig
from groundgym.scenes.scene import HALF_SIZE_RANGES_M

SIDEWAYS, IN_DEPTH = ("left", "right"), ("front", "behind")
WIDE_ASPECTS = (4 / 3, 4 / 3, 3 / 2)

Readings = tuple[float, ...]  # Of how far right or back a point is, each in units of its margin.
Reader = Callable[[Rig, Vec3], Readings]

_DARTS = 24
_ROLL_SHARE = 0.4
_SCATTER_M = 0.7  # Of heights, to either side of a level line in the picture.


class OrderQuestion(TabletopQuestion):
    """A question about order, whose camera rolls little: roll sets the readings at odds."""

    def new_layout(self, dice: Random, level: Difficulty, plan: Plan, zoom: float) -> Layout:
        steady = replace(level, max_roll_deg=_ROLL_SHARE * level.max_roll_deg)
        return super().new_layout(dice, steady, plan, zoom)


def rightness(rig: Rig, point_m: Vec3) -> Readings:
    """In the picture, for the camera, and on the floor plan."""
    right_m, _, depth_m = rig.to_camera(*point_m)
    return right_m / depth_m * rig.focal_px / 22, right_m / 0.2, point_m[0] / 0.2


def farness(rig: Rig, point_m: Vec3) -> Readings:
    """Depth, distance in space and on the floor plan, and the picture's row of the floor below."""
    (x, y, _), in_camera_m = point_m, rig.to_camera(*point_m)
    return (
        math.log(in_camera_m[2]) / 0.05,
        math.log(math.hypot(*in_camera_m)) / 0.045,
        math.log(math.hypot(x, y + rig.range_m)) / 0.05,
        -rig.project(x, y, 0.0)[1] / 7,
    )


def precedes(first: Readings, second: Readings) -> bool:
    return all(b - a >= 1 for a, b in zip(first, second, strict=True))


def level_height_m(layout: Layout, y_m: float, last_y_m: float) -> float:
    """A height at which an object shows as often above as below one on the floor at `last_y_m`."""
    rig = layout.rig
    level_m = rig.height_m * (last_y_m - y_m) / (last_y_m + rig.range_m)
    height_m = min(level_m, layout.max_height_m - _SCATTER_M / 2)
    height_m += _SCATTER_M * (2 * layout.dice.random() - 1)
    return 0.0 if height_m < 0.2 else min(height_m, layout.max_height_m)


def level_half_size_m(dice: Random, look: Look, share: float) -> float:
    """A half size that grows with the `share` of the way to the back, to offset perspective."""
    low, high = HALF_SIZE_RANGES_M[look["size"]]
    return low + (high - low) * (0.7 * share + 0.3 * dice.random())


def put_in_column(
    layout: Layout,
    look: Look,
    aim: Callable[[], tuple[float, float, float, float]],
    accept: Callable[[Vec3], bool],
) -> Spot:
    """Add an object where `aim` gives: its pixel column, y, height and half size."""
    rig = layout.rig
    for _ in range(_DARTS):
        u, y_m, height_m, half_m = aim()
        middle_u, _, depth_m = rig.project(0.0, y_m, height_m + half_m)
        point_m = (u - middle_u) * depth_m / rig.focal_px, y_m, height_m + half_m
        if accept(point_m) and (spot := layout.put(look, point_m, half_m)):
            return spot
    raise NoRoomError


def on_side(
    layout: Layout, level: Difficulty, relation: str, anchor: Spot, wanted: bool
) -> Callable[[Vec3], bool]:
    """A test that a point is clearly on the relation's side of the anchor, or on the other."""
    holds = partial(
        relation_holds,
        focal_px=layout.rig.focal_px,
        margin_px=SIDEWAYS_MARGIN_PX * level.margin,
        margin_m=DEPTH_MARGIN_M * level.margin,
    )
    to_camera = layout.rig.to_camera
    anchor_cam_m = to_camera(*anchor.position_m)
    return lambda point_m: holds(relation, to_camera(*point_m), anchor_cam_m) is wanted
