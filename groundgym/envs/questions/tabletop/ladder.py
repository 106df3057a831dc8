"""Placing objects in a plain order, from left to right or from near to far.

An order is plain when every fair reading of it agrees by a margin. Heights are chosen so that the
picture plane does not give the order in depth away.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any

from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.tabletop.crowd import WIDE_ASPECTS, CrowdQuestion
from groundgym.envs.questions.tabletop.staging import Plan
from groundgym.envs.questions.tabletop.words import Look
from groundgym.scenes.layout import Layout, NoRoomError, Spot
from groundgym.scenes.primitives import Vec3
from groundgym.scenes.relations import DEPTH_MARGIN_M, SIDEWAYS_MARGIN_PX, relation_holds
from groundgym.scenes.rig import Rig

RUNGS = 8
SIDEWAYS = ("left", "right")
TO_THE_FIRST = ("left", "front")  # The relations that a rung has to those after it.

Aim = Callable[[int], tuple[float, float, float]]  # For a rung: its pixel column, y and height.
Reader = Callable[[Rig, Vec3], tuple[float, ...]]  # How far right or back, in units of margins.

_PITCH_IN_DEPTH_DEG, _FOV_IN_DEPTH_DEG = (17.0, 23.0), (35.0, 42.0)
_ROLL_SHARE = 0.3
_EDGE_PX = 26
_SCATTER_M = 0.6  # Of heights, to either side of a level line in the picture.
_LOWEST_M = 0.2  # Of a support.
_DARTS = 24


class OrderQuestion(CrowdQuestion):
    """A question about order, whose camera rolls little: roll sets the readings at odds."""

    def new_layout(self, dice: Random, level: Difficulty, plan: Plan, zoom: float) -> Layout:
        steady = replace(level, max_roll_deg=_ROLL_SHARE * level.max_roll_deg)
        return super().new_layout(dice, steady, plan, zoom)


def plan_a_ladder(query: Any, answer: str, ladder: Sequence[Look], extras: Sequence[Look]) -> Plan:
    """A plan that puts the ladder in order along the query's relation, from the left or front."""
    if query.relation in SIDEWAYS:
        arrange = partial(_line_up, ladder, _aim_sideways, rightness)
        return Plan(query, answer, arrange, extras, aspects=WIDE_ASPECTS)
    return Plan(
        query,
        answer,
        partial(_line_up, ladder, _aim_in_depth, farness),
        extras,
        pitch_deg=_PITCH_IN_DEPTH_DEG,
        fov_y_deg=_FOV_IN_DEPTH_DEG,
        aspects=WIDE_ASPECTS,
    )


def rightness(rig: Rig, point_m: Vec3) -> tuple[float, ...]:
    """In the picture, for the camera, and on the floor plan."""
    right_m, _, depth_m = rig.to_camera(*point_m)
    return right_m / depth_m * rig.focal_px / 26, right_m / 0.2, point_m[0] / 0.2


def farness(rig: Rig, point_m: Vec3) -> tuple[float, ...]:
    """Depth, distance in space and on the floor plan, and the picture's row of the floor below."""
    (x, y, _), in_camera_m = point_m, rig.to_camera(*point_m)
    return (
        in_camera_m[2] / (1.1 * DEPTH_MARGIN_M),
        math.hypot(*in_camera_m) / 0.3,
        math.hypot(x, y + rig.range_m) / 0.3,
        -rig.project(x, y, 0.0)[1] / 10,
    )


def _aim_sideways(layout: Layout) -> Aim:
    step_px = 2 * (layout.rig.half_width_px - _EDGE_PX) / (RUNGS - 1)

    def aim(rung: int) -> tuple[float, float, float]:
        u = step_px * (rung - (RUNGS - 1) / 2 + layout.dice.uniform(-0.1, 0.1))
        return u, layout.anywhere(0.8)[1], layout.draw_height_m()

    return aim


def _aim_in_depth(layout: Layout) -> Aim:
    dice, rig = layout.dice, layout.rig
    near_m = (rig.range_m + rig.near_y_m) * dice.uniform(1.03, 1.08)
    far_m = (rig.range_m + rig.far_y_m) * dice.uniform(1.0, 1.06)
    reach_px = rig.half_width_px - _EDGE_PX

    def aim(rung: int) -> tuple[float, float, float]:
        # Equal ratios would crowd the far rows of the picture, and equal rows the near depths.
        share = rung / (RUNGS - 1)
        out_m = ((1 - share) * near_m**-0.4 + share * far_m**-0.4) ** -2.5
        level_m = min(rig.height_m * (1 - out_m / far_m), layout.max_height_m - _SCATTER_M / 2)
        height_m = min(level_m + dice.uniform(-_SCATTER_M, _SCATTER_M), layout.max_height_m)
        u = dice.uniform(-reach_px, reach_px)
        return u, out_m - rig.range_m, height_m if height_m > _LOWEST_M else 0.0

    return aim


def _line_up(
    ladder: Sequence[Look], aiming: Callable[[Layout], Aim], read: Reader, layout: Layout
) -> None:
    rig, aim, last = layout.rig, aiming(layout), tuple[float, ...]()
    for rung, look in enumerate(ladder):
        for _ in range(_DARTS):
            u, y_m, height_m = aim(rung)
            half_m = layout.draw_half_size_m(look, rig.distance_m + y_m * rig.cos)
            middle_u, _, depth_m = rig.project(0.0, y_m, height_m + half_m)
            point_m = (u - middle_u) * depth_m / rig.focal_px, y_m, height_m + half_m
            readings = read(rig, point_m)
            is_after = all(new >= old + 1 for old, new in zip(last, readings, strict=False))
            if is_after and layout.put(look, point_m, half_m):
                last = readings
                break
        else:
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
