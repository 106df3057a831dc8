"""Rooms as a person would photograph them."""

import math
from collections.abc import Sequence
from random import Random

from groundgym.envs.questions.base import Settings
from groundgym.envs.questions.rooms.still import CLUTTER_PER_M2
from groundgym.envs.questions.rooms.wording import FLOOR_THINGS
from groundgym.scenes.camera import Camera
from groundgym.scenes.primitives import Vec3
from groundgym.scenes.rooms import RoomObject
from groundgym.scenes.rooms.footprint import Footprint
from groundgym.scenes.rooms.layout import Furnishing
from groundgym.scenes.rooms.plans import ROOM_KINDS, add_clutter, furnish
from groundgym.scenes.samplers import fitted_fov_y_deg

_FLOOR_THINGS = {"easy": 3, "medium": 5, "hard": 7}
_EYE_LEVEL_SHARE = 0.7
_DARTS = 600
_CLEARANCE_M = 0.25
_AHEAD_M = 2.0  # To the wall, so that a view has depth.


def lived_in(dice: Random, settings: Settings, distance_m: float) -> Furnishing:
    """A furnished room of any kind, strewn with things, and deep enough for a distance."""
    sides_m = max(4.0, 0.95 * distance_m), max(5.5, 1.35 * distance_m)
    layout = furnish(dice, dice.choice(list(ROOM_KINDS)), sides_m=sides_m)
    for name in dice.sample(FLOOR_THINGS, _FLOOR_THINGS[settings.difficulty.name]):
        layout.scatter(name, layout.floor)
    add_clutter(layout, CLUTTER_PER_M2[settings.difficulty.name] / 1.5)
    return layout


def snapshot(
    layout: Furnishing, settings: Settings, distance_m: float, aims: Sequence[RoomObject]
) -> Camera | None:
    """A hand-held view, mostly from eye level, of one of `aims` from about a distance."""
    dice = layout.dice
    for _ in range(_DARTS):
        x_m, y_m = (dice.uniform(-1, 1) * (side_m / 2 - 0.3) for side_m in layout.size_m[:2])
        is_standing = dice.random() < _EYE_LEVEL_SHARE
        z_m = dice.uniform(1.2, 1.75) if is_standing else dice.uniform(0.7, 2.2)
        aim_m = dice.choice(aims).center_m
        if not 0.8 < math.dist(aim_m, (x_m, y_m, z_m)) / distance_m < 1.25:
            continue
        heading_rad = math.atan2(aim_m[1] - y_m, aim_m[0] - x_m) + dice.uniform(-0.35, 0.35)
        ahead_m = Footprint(x_m, y_m, 0, 0, heading_rad).to_world(_AHEAD_M, 0)
        if layout.floor.area.holds(Footprint(*ahead_m, 0, 0)) and can_stand(
            layout, (x_m, y_m, z_m)
        ):
            break
    else:
        return None
    pitch_rad = math.atan2(z_m - aim_m[2], math.dist(aim_m[:2], (x_m, y_m)))
    pitch_rad = min(max(0.8 * pitch_rad, 0), 0.65) + dice.uniform(-0.1, 0.15)
    fov_y_deg = fitted_fov_y_deg(dice.uniform(40, 65), settings.width, settings.height)
    return aimed(dice, (x_m, y_m, z_m), heading_rad, pitch_rad, fov_y_deg, settings)


def can_stand(layout: Furnishing, eye_m: Vec3) -> bool:
    """Whether a camera there is clear of the walls and the furniture."""
    (x_m, y_m, z_m), reach_m = eye_m, _CLEARANCE_M
    place = Footprint(x_m, y_m, reach_m, reach_m)
    return layout.floor.area.holds(place) and layout.is_free(place, z_m - 0.4, z_m + reach_m)


def aimed(
    dice: Random,
    eye_m: Vec3,
    heading_rad: float,
    pitch_rad: float,
    fov_y_deg: float,
    settings: Settings,
) -> Camera:
    """A camera that is pitched down, and is seldom quite level."""
    (x_m, y_m, z_m), cos, sin = eye_m, math.cos(heading_rad), math.sin(heading_rad)
    lean = math.tan(math.radians(dice.triangular(-1, 1) * settings.difficulty.max_roll_deg))
    return Camera(
        position_m=eye_m,
        look_at_m=(x_m + cos, y_m + sin, z_m - math.tan(pitch_rad)),
        up=(lean * sin, -lean * cos, 1.0),
        fov_y_deg=fov_y_deg,
        width=settings.width,
        height=settings.height,
    )
