"""Pointing a thing out with a fingertip."""

import math

from groundgym.household.expert import fetching
from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.expert.skills import LEFTWARD, TIP_TO_TOOL, nearer_hand, pointing
from groundgym.household.home.rooms import Home, Station
from groundgym.robot.poses import shifted, yaw_rad

_PRESS_M = 0.004


def tap(robot: Pilot, home: Home, at: Station, name: str) -> Script:
    """Go to a piece and press on its highest part with shut fingers, from and to `get_ready`."""
    part = max(home[name].solid, key=lambda part: part.center_m[2] + part.half_size_m[2])
    yield from robot.look()
    top = robot.pose(name) @ shifted(*part.center_m) @ shifted(z_m=part.half_size_m[2])
    yield from fetching.approach(robot, home, at, top)
    robot.watch(top)
    base, side = robot.base_pose(), nearer_hand(robot, top)
    tool = pointing(top[:3, 3], yaw_rad(base) - 0.2 * LEFTWARD[side], math.pi / 2) @ TIP_TO_TOOL
    yield from robot.grip(side, 0.0, seconds=0)
    for height_m, speed in ((0.18, 1.0), (0.03, 1.0), (-_PRESS_M, 0.2), (0.18, 1.0)):
        yield from fetching.reach(robot, side, shifted(z_m=height_m) @ tool, speed=speed)
    yield from fetching.get_ready(robot)
