"""Cameras inside rooms."""

import math
from random import Random

import numpy as np

from groundgym.scenes.camera import Camera
from groundgym.scenes.rooms.room import Room
from groundgym.scenes.samplers import dice_from, fitted_camera

WALK_RADIUS_M = 0.6
_WALK_TURN_RAD = math.radians(290)


def sample_room_camera(
    rng: np.random.Generator, room: Room, *, width: int = 320, height: int = 240
) -> Camera:
    """A wide view across the room from near a corner, over the top of the furniture."""
    dice = dice_from(rng)
    x_m, y_m = (
        dice.choice((-1, 1)) * (side / 2 - dice.uniform(0.5, 0.9)) for side in room.size_m[:2]
    )
    look_at_m = (dice.uniform(-0.5, 0.5), dice.uniform(-0.5, 0.5), dice.uniform(0.8, 1.0))
    position_m = (x_m, y_m, dice.uniform(1.85, 2.1))
    return fitted_camera(position_m, look_at_m, dice.uniform(50, 60), width, height)


def walk(dice: Random, num_frames: int, width: int, height: int) -> tuple[Camera, ...]:
    """Views from a loop around the middle of a room, each looking across it."""
    start_rad, sign = dice.uniform(0, math.tau), dice.choice((-1, 1))
    eye_m, cameras = dice.uniform(1.45, 1.65), []
    for frame in range(num_frames):
        angle = start_rad + sign * _WALK_TURN_RAD * frame / (num_frames - 1)
        x_m, y_m = WALK_RADIUS_M * math.cos(angle), WALK_RADIUS_M * math.sin(angle)
        heading = angle + math.pi + dice.uniform(-0.05, 0.05)
        drop = math.tan(math.radians(dice.uniform(20, 23)))
        look_at_m = (x_m + math.cos(heading), y_m + math.sin(heading), eye_m - drop)
        cameras.append(fitted_camera((x_m, y_m, eye_m), look_at_m, 52, width, height))
    return tuple(cameras)
