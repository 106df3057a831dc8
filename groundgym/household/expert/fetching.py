"""Skills for taking or touching things about the home, at any height from a bin's to a worktop's.

Between skills the robot leans forward with both hands drawn in, as `get_ready` leaves it.
"""

import math

import numpy as np

from groundgym.household.expert import skills
from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.expert.skills import (
    LEFTWARD,
    TIP_TO_TOOL,
    Grasping,
    Grip,
    has_moved,
    pointing,
)
from groundgym.household.home.floor_plan import FloorPlan
from groundgym.household.home.rooms import Home, Station, seen
from groundgym.household.home.things import Hold
from groundgym.household.world.layout import Place
from groundgym.robot.links import SIDES
from groundgym.robot.poses import seen_from, shifted, turned, yaw_rad
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.robot import ACTION_HIGH, LIFT

_LEAN_RAD = 0.5
_SHOULDER_M = np.array([0.277, 0.21, 0.916])  # The left one at that lean, with the lift down.
_TOP_M = float(ACTION_HIGH[LIFT])
_WRIST_TO_TOOL_M = 0.324
_WRIST_DROP_M = 0.2  # Below the shoulder, where the arm has room to move every way.
_SIDE_DIP_RAD = 0.4
_JAWS_M = 0.12
_ASIDE_M = 0.26  # Nearer the middle, the upper arm meets the chest.
_SIDE_SWEEP_M = 0.75
_PRESS_M = 0.004
_AHEAD_M, _SIDE_AHEAD_M = 0.6, 0.85  # Where the robot likes its work, from above and the side.


def _by_shoulder(side: str, offset_m: tuple[float, ...], lift_m: float) -> Floats:
    """A point ahead of, outside and above a shoulder, in the base's frame."""
    return (_SHOULDER_M + offset_m + (0, 0, lift_m)) * (1, LEFTWARD[side], 1)


def _idle(robot: Pilot, side: str, lift_m: float) -> Floats:
    position_m = _by_shoulder(side, (0.2, 0.13, -0.18), lift_m)
    return robot.base_pose() @ pointing(position_m, -0.2 * LEFTWARD[side], 0.15)


def _lift_for(tool: Floats) -> float:
    wrist_m = tool[2, 3] - _WRIST_TO_TOOL_M * tool[2, 2]
    return float(np.clip(wrist_m + _WRIST_DROP_M - _SHOULDER_M[2], 0, _TOP_M))


def _points_down(tool: Floats) -> bool:
    return bool(tool[2, 2] < -0.8)


def _heading_rad(tool: Floats) -> float:
    """Which way a hand with level jaws faces, however far it dips."""
    x, y, _ = tool[:3, 0] + tool[:3, 2]
    return math.atan2(y, x)


def _opening(width_m: float) -> float:
    return min(1.0, (width_m + 0.035) / _JAWS_M)


def reach(robot: Pilot, side: str, goal: Floats, *, speed: float = 1.0) -> Script:
    """Take a hand along a straight line, while the lift keeps the arm in its comfortable range."""
    yield from robot.move(side, goal, speed=speed, lift_m=_lift_for(goal))


def get_ready(robot: Pilot) -> Script:
    """Stand tall and lean forward, with both hands empty and drawn in."""
    yield from robot.look()
    goals = {side: _idle(robot, side, _TOP_M) for side in SIDES}
    yield from robot.swing(goals, lift_m=_TOP_M, lean_rad=_LEAN_RAD)


def _here(robot: Pilot) -> Place:
    x_m, y_m, heading_rad = robot.state["base"].tolist()
    return Place(x_m, y_m, 0, heading_rad)


def _room_to_turn(plan: FloorPlan, place: Place) -> float:
    """How far the robot has to back away from a place before it can turn."""
    backs_m = np.arange(0, 0.7, 0.05).tolist()
    return max(backs_m, key=lambda back_m: min(plan.slack_m(place.at(-back_m, 0)[:2]), 0.0))


def navigate(robot: Pilot, home: Home, goal: Place) -> Script:
    """Drive around the furniture to a place. The hands have to be drawn in, above 1 m."""
    yield from robot.look()
    plan, here = home.floor_plan(), _here(robot)
    back_m, last_m = _room_to_turn(plan, here), _room_to_turn(plan, goal)
    robot.watch(robot.base_pose() @ shifted(1.5, 0, 0.5))
    yield from robot.drive(-back_m)
    for x_m, y_m in plan.route(here.at(-back_m, 0)[:2], goal.at(-last_m, 0)[:2]):
        yield from robot.look()
        here = _here(robot)
        bearing_rad = math.atan2(y_m - here.y_m, x_m - here.x_m)
        turn_rad, distance_m = bearing_rad - here.yaw_rad, math.dist(here[:2], (x_m, y_m))
        # Turning is slow, so a short leg is reversed if that saves some.
        if distance_m < 1.2 and math.cos(turn_rad) + math.cos(bearing_rad - goal.yaw_rad) < 0:
            turn_rad, distance_m = turn_rad + math.pi, -distance_m
        yield from robot.turn(turn_rad)
        yield from robot.drive(distance_m)
    yield from robot.look()
    yield from robot.turn(goal.yaw_rad - robot.state["base"][2])
    yield from robot.drive(last_m)
    yield from robot.look()


def clear_shelf(robot: Pilot, shelf: Station) -> Script:
    """Back away until a hand that holds something from the side can swing past a shelf."""
    if (short_m := _SIDE_SWEEP_M - seen(shelf.edge, _here(robot)).x_m) > 0:
        yield from robot.drive(-short_m)
        yield from robot.look()


def stand_for(station: Station, target: Floats, side: str, *, from_side: bool = False) -> Place:
    """Where a hand works most easily at a pose."""
    ahead_m = _SIDE_AHEAD_M if from_side else _AHEAD_M
    return station.stand(target[:2, 3].tolist(), ahead_m=ahead_m, left_m=_ASIDE_M * LEFTWARD[side])


def approach(
    robot: Pilot,
    home: Home,
    station: Station,
    target: Floats,
    *,
    side: str | None = None,
    from_side: bool = False,
) -> Script:
    """Go to where a hand, or either hand, can work at a pose. It may be there already."""
    here, sides = _here(robot), [side] if side else SIDES
    stands = [stand_for(station, target, hand, from_side=from_side) for hand in sides]
    stand = min(stands, key=lambda place: math.dist(place[:2], here[:2]))
    off = seen(stand, here)
    if abs(off.x_m) > 0.06 or abs(off.y_m) > 0.12 or abs(off.yaw_rad) > 0.1:
        yield from navigate(robot, home, stand)


def take(
    robot: Pilot, name: str, hold: Hold, *, side: str | None = None, from_side: bool = False
) -> Grasping:
    """Grasp a piece from above, or from the side if it is under a shelf, and draw it in.

    It is the nearer hand, unless `side` says which.
    """
    yield from robot.look()
    pose = robot.pose(name)
    robot.watch(pose)
    handle = pose @ shifted(*hold.at_m)
    side = side or skills.nearer_hand(robot, handle)
    heading_rad = skills.easy_heading_rad(robot, side, handle)
    if not hold.round:
        heading_rad += math.remainder(yaw_rad(pose) - heading_rad, math.pi)
    grasp = pointing(handle[:3, 3], heading_rad, _SIDE_DIP_RAD if from_side else math.pi / 2)

    yield from robot.grip(side, _opening(hold.width_m), seconds=0)
    if from_side:
        x_m, y_m, _ = -0.2 * robot.base_pose()[:3, 0]
        away = shifted(x_m, y_m, 0.03)
    else:
        away = shifted(z_m=0.2)
    yield from robot.swing({side: away @ grasp}, lift_m=_lift_for(away @ grasp))
    yield from reach(robot, side, grasp @ shifted(z_m=-0.08))
    while (yield from has_moved(robot, name)):
        grasp[:3, 3] = (robot.pose(name) @ shifted(*hold.at_m))[:3, 3]
        yield from reach(robot, side, grasp @ shifted(z_m=-0.08))
    yield from reach(robot, side, grasp, speed=0.4)
    yield from robot.grip(side, 0.0)
    yield from reach(robot, side, shifted(z_m=0.03) @ grasp, speed=0.3)
    yield from reach(robot, side, away @ grasp, speed=0.6)
    yield from _draw_in(robot, side)
    yield from robot.look()
    return Grip(side, name, seen_from(robot.pose(name), robot.tool_pose(side)))


def _draw_in(robot: Pilot, side: str) -> Script:
    """Stand tall with a full hand near the chest, and do not tip what it holds."""
    tool = robot.tool_pose(side)
    down = _points_down(tool)
    offset_m = (0.27, 0.08, -0.3) if down else (0.31, 0.14, -0.32)
    position_m = _by_shoulder(side, offset_m, _TOP_M)
    carry = pointing(position_m, -0.3 * LEFTWARD[side], math.asin(np.clip(-tool[2, 2], -1, 1)))
    yield from robot.move(side, robot.base_pose() @ carry, speed=0.8, lift_m=_TOP_M)


def put(robot: Pilot, grip: Grip, spot: Floats, *, width_m: float, rim_m: float) -> Script:
    """Lower a piece onto a spot from above the height `rim_m`, let go and draw the hand in.

    Held from above, it is lined up with the spot, either way round. `width_m` is the hold's.
    """
    side = grip.side
    robot.watch(spot)
    upright_tool = spot @ grip.tool_in_object
    turn_rad = skills.easy_heading_rad(robot, side, spot) - _heading_rad(upright_tool)
    down = _points_down(upright_tool)
    if down:
        turn_rad = math.pi * round(turn_rad / math.pi)
    release = spot @ turned((0, 0, turn_rad)) @ grip.tool_in_object
    above = shifted(z_m=max(rim_m - spot[2, 3], 0) + 0.05) @ release
    level = shifted(z_m=max(robot.tool_pose(side)[2, 3] - above[2, 3], 0)) @ above

    yield from reach(robot, side, level, speed=0.8)
    yield from reach(robot, side, shifted(z_m=0.03) @ release, speed=0.8)
    yield from reach(robot, side, shifted(z_m=0.001) @ release, speed=0.3)
    yield from robot.wait(0.15)
    yield from robot.grip(side, _opening(width_m), seconds=0.4)
    back = above @ shifted(z_m=-0.08) if down else shifted(z_m=0.04) @ release @ shifted(z_m=-0.12)
    yield from reach(robot, side, back, speed=0.8)
    yield from _draw_in(robot, side)
    yield from robot.swing({side: _idle(robot, side, _TOP_M)})


def tap(robot: Pilot, home: Home, at: Station, name: str) -> Script:
    """Go to a piece and press on its highest part with shut fingers, from and to `get_ready`."""
    part = max(home[name].solid, key=lambda part: part.center_m[2] + part.half_size_m[2])
    yield from robot.look()
    top = robot.pose(name) @ shifted(*part.center_m) @ shifted(z_m=part.half_size_m[2])
    yield from approach(robot, home, at, top)
    robot.watch(top)
    base, side = robot.base_pose(), skills.nearer_hand(robot, top)
    tool = pointing(top[:3, 3], yaw_rad(base) - 0.2 * LEFTWARD[side], math.pi / 2) @ TIP_TO_TOOL
    yield from robot.grip(side, 0.0, seconds=0)
    for height_m, speed in ((0.18, 1.0), (0.03, 1.0), (-_PRESS_M, 0.2), (0.18, 1.0)):
        yield from reach(robot, side, shifted(z_m=height_m) @ tool, speed=speed)
    yield from get_ready(robot)
