"""The ways in which a camera moves over the stage.

`view_m` is the width of floor across the middle of a frame.
"""

import cmath
import math
from itertools import accumulate
from random import Random

from groundgym.envs.questions.base import VIDEO_FRAMES
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.tabletop.videos.shot import MovingRig, Pose, Shot
from groundgym.scenes.relations import REFERENCE_WIDTH_PX
from groundgym.scenes.samplers import VIDEO_FOV_Y_DEG

_TRACK_VIEWS = 2.4  # The camera's travel, in widths of a frame: successive frames share 2/3.
_ARC_STEP_VIEWS, _ARC_STEP_DEG = 0.46, 18
_LOOP_RADIUS_VIEWS, _LOOP_STEP_DEG = 0.58, (40, 50)


def track(dice: Random, level: Difficulty, view_m: float) -> Shot:
    """Sideways, at an even pace."""
    rig = _rig(view_m, dice.uniform(34, 44), VIDEO_FOV_Y_DEG)
    step_m = dice.choice((-1, 1)) * view_m * _TRACK_VIEWS / (VIDEO_FRAMES - 1)
    return Shot(dice, level, rig, [Pose(n * step_m, 0.0) for n in range(VIDEO_FRAMES)])


def arc(dice: Random, level: Difficulty, view_m: float) -> Shot:
    """Sideways and turning inward, so that near objects sweep past and far ones linger."""
    rig = _rig(view_m, dice.uniform(32, 38), dice.uniform(36, 42))
    way, poses = dice.choice((-1, 1)), [Pose(0.0, 0.0)]
    while len(poses) < VIDEO_FRAMES:
        pace, last = way * dice.uniform(0.85, 1.15), poses[-1]
        step_m, turn_rad = pace * _ARC_STEP_VIEWS * view_m, pace * math.radians(_ARC_STEP_DEG)
        poses.append(Pose(*last.to_stage(step_m, step_m * turn_rad / 2), last.turn_rad + turn_rad))
    return Shot(dice, level, rig, poses)


def loop(dice: Random, level: Difficulty, view_m: float) -> Shot:
    """Once around the origin, always facing the same way."""
    rig = _rig(view_m, dice.uniform(50, 64), dice.uniform(28, 40))
    depth_m, way = rig.far_y_m - rig.near_y_m, dice.choice((-1, 1))
    steps_rad = (way * math.radians(dice.uniform(*_LOOP_STEP_DEG)) for _ in range(VIDEO_FRAMES - 1))
    places = (
        cmath.rect(_LOOP_RADIUS_VIEWS, angle_rad)
        for angle_rad in accumulate(steps_rad, initial=dice.uniform(0, math.tau))
    )
    return Shot(dice, level, rig, [Pose(view_m * at.real, depth_m * at.imag) for at in places])


def _rig(view_m: float, pitch_deg: float, fov_y_deg: float) -> MovingRig:
    return MovingRig(px_per_m=REFERENCE_WIDTH_PX / view_m, pitch_deg=pitch_deg, fov_y_deg=fov_y_deg)
