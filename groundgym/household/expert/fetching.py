"""Skills for taking or touching things about the home, at any height from a bin's to a worktop's.

Between skills the robot leans forward with both hands drawn in, as `get_ready` leaves it.
"""

import math

import numpy as np

from groundgym.household.expert import posture, skills, trembling
from groundgym.household.expert.pilot import Grip, Pilot, Script, SetbackError
from groundgym.household.expert.posture import LEFTWARD, TOP_M, WORKING_LEAN_RAD
from groundgym.household.expert.skills import OTHER_SIDE, TIP_TO_TOOL, Grasping, pointing
from groundgym.household.home.floor_plan import FloorPlan
from groundgym.household.home.rooms import Home, Station, seen
from groundgym.household.home.things import Hold
from groundgym.household.world.layout import Place
from groundgym.robot.links import SIDES
from groundgym.robot.poses import seen_from, shifted, turned, upright, yaw_rad
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.robot import LIFT

_SIDE_DIP_RAD = 0.4
_JAWS_M = 0.12
_ASIDE_M = 0.26  # Nearer the middle, the upper arm meets the chest.
_SIDE_SWEEP_M = 0.75
_PRESS_M = 0.004
_SIDE_HOLD_M = 0.08  # At most: about the middle of a bottle.
_TUCKED_M = (0.7, 0.98)  # A hand within this of the base's axis, and above this, clears furniture.
_REACH_M = 1.0
_STEP_M = 0.3  # So far it drives straight, with no need of a route.
_SIDESTEPS_M, _LEAST_SLACK_M = (-0.06, 0.06, -0.11, 0.11), -0.19
_MOST_TWIST_RAD = 2.0
_AHEAD_M, _SIDE_AHEAD_M = 0.6, 0.85  # Where the robot likes its work, from above and the side.


def _idle(robot: Pilot, side: str, lift_m: float) -> Floats:
    position_m = posture.by_shoulder(side, (0.2, 0.13, -0.18), lift_m)
    return robot.base_pose() @ pointing(position_m, -0.2 * LEFTWARD[side], 0.15)


def _points_down(tool: Floats) -> bool:
    return bool(tool[2, 2] < -0.8)


def _heading_rad(tool: Floats) -> float:
    """Which way a hand with level jaws faces, however far it dips."""
    x, y, _ = tool[:3, 0] + tool[:3, 2]
    return math.atan2(y, x)


def _opening(width_m: float, *, spare_m: float) -> float:
    return min(1.0, (width_m + spare_m) / _JAWS_M)


def reach(
    robot: Pilot, side: str, goal: Floats, *, speed: float = 1.0, roam: bool = False
) -> Script:
    """Take a hand along a straight line, while the body keeps the arm in its comfortable range."""
    lift_m, lean_rad = posture.comfortable(robot, side, goal)
    yield from robot.move(side, goal, speed=speed, lift_m=lift_m, lean_rad=lean_rad, roam=roam)


def get_ready(robot: Pilot) -> Script:
    """Stand tall and lean forward, with both hands drawn in. A full one keeps what it holds."""
    yield from robot.look()
    full = list(filter(robot.holding, SIDES))
    for side in full:
        if not _is_tucked(robot, side):
            tool = robot.tool_pose(side)
            yield from reach(robot, side, shifted(z_m=0.15 if _points_down(tool) else 0.03) @ tool)
    lift_m = robot.action[LIFT] if full else TOP_M
    goals = {side: _idle(robot, side, lift_m) for side in SIDES}
    yield from skills.settle(robot, goals, lift_m=lift_m, lean_rad=WORKING_LEAN_RAD)
    for side in full:
        yield from _draw_in(robot, side)


def pose_for(robot: Pilot, side: str, tool: Floats) -> Script:
    """Swing a hand to a pose, with the body and the other hand as they are for work there."""
    (lift_m, lean_rad), other = posture.comfortable(robot, side, tool), OTHER_SIDE[side]
    bow = shifted(*(robot.base_pose()[:3, :3] @ posture.bowed_m(lean_rad)))
    idle = bow @ _idle(robot, other, lift_m)
    yield from skills.settle(robot, {side: tool, other: idle}, lift_m=lift_m, lean_rad=lean_rad)


def ready_for(robot: Pilot, side: str, tool: Floats, *, by: Floats) -> Script:
    """Get a hand close to a pose, `by` way of another unless it is close already."""
    _, lean_rad = posture.comfortable(robot, side, tool)
    if not skills.is_close(robot, side, tool) or lean_rad > WORKING_LEAN_RAD:
        yield from pose_for(robot, side, by)
        return
    lift_m, other = robot.action[LIFT], OTHER_SIDE[side]
    goals = {other: _idle(robot, other, lift_m)}
    yield from skills.settle(robot, goals, lift_m=lift_m, lean_rad=WORKING_LEAN_RAD)


def _is_tucked(robot: Pilot, side: str) -> bool:
    x_m, y_m, z_m = seen_from(robot.base_pose(), robot.tool_pose(side))[:3, 3]
    return bool(math.hypot(x_m, y_m) < _TUCKED_M[0] and z_m > _TUCKED_M[1])


def _room_to_turn(plan: FloorPlan, place: Place) -> tuple[Place, float]:
    """How the robot has to face at a place, and how far to back away, before it can turn.

    Beside a wall it veers, since backing straight would leave its hands as near to that.
    """

    def slack_m(option: tuple[Place, float]) -> float:
        return min(plan.slack_m(option[0].at(-option[1], 0)[:2]), 0.0)

    backs_m = np.arange(0, 0.7, 0.05).tolist()
    straight = max(((place, back_m) for back_m in backs_m), key=slack_m)
    if slack_m(straight) > -0.04:
        return straight
    veering = [(place.at(0, 0, 0, turn), back_m) for back_m in backs_m for turn in (-0.3, 0.3)]
    return max([straight, *veering], key=slack_m)


def is_near(robot: Pilot, stand: Place, ahead_m: float = _AHEAD_M) -> bool:
    """Whether the robot can do from where it is the work that is so far ahead of a stand."""
    return _is_near_from(robot.place, stand, ahead_m)


def _is_near_from(place: Place, stand: Place, ahead_m: float) -> bool:
    work = seen(place, stand.at(ahead_m, 0))
    return abs(work.x_m - ahead_m) <= 0.08 and abs(work.y_m) <= 0.14 and abs(work.yaw_rad) <= 0.2


def navigate(robot: Pilot, home: Home, goal: Place, *, watching: Floats | None = None) -> Script:
    """Draw the hands in and drive around the furniture to a place, with an eye on the work."""
    yield from robot.look()
    if watching is None:
        watching = shifted(*goal.at(0.8, 0, 0.9)[:3])
    robot.watch(watching)
    if not all(_is_tucked(robot, side) for side in SIDES):
        yield from get_ready(robot)
    plan = home.floor_plan()
    (here, back_m), (arrival, last_m) = _room_to_turn(plan, robot.place), _room_to_turn(plan, goal)
    try:
        corners = plan.route(here.at(-back_m, 0)[:2], arrival.at(-last_m, 0)[:2])
    except ValueError as error:
        raise SetbackError(error) from None
    yield from robot.turn(here.yaw_rad - robot.place.yaw_rad)
    yield from robot.drive(-back_m)
    for x_m, y_m in corners:
        here = robot.place
        bearing_rad = math.atan2(y_m - here.y_m, x_m - here.x_m)
        turn_rad, distance_m = bearing_rad - here.yaw_rad, math.dist(here[:2], (x_m, y_m))
        # Turning is slow, so a short leg is reversed if that saves some.
        if distance_m < 1.2 and math.cos(turn_rad) + math.cos(bearing_rad - goal.yaw_rad) < 0:
            turn_rad, distance_m = turn_rad + math.pi, -distance_m
        if abs(distance_m) > 0.02:
            yield from robot.turn(turn_rad)
            yield from robot.drive(distance_m)
    yield from robot.turn(arrival.yaw_rad - robot.place.yaw_rad)
    yield from robot.drive(last_m)
    yield from robot.turn(goal.yaw_rad - arrival.yaw_rad)
    yield from robot.look()


def go_to(robot: Pilot, home: Home, stand: Place) -> Script:
    """Navigate to a stand, unless the robot is there."""
    yield from robot.look()
    x_m, y_m, _, turn_rad = seen(stand, robot.place)
    if math.hypot(x_m, y_m) > 0.05 or abs(turn_rad) > 0.08:
        yield from navigate(robot, home, stand)


def clear_shelf(robot: Pilot, shelf: Station) -> Script:
    """Back away until a hand that holds something from the side can swing past a shelf."""
    if (short_m := _SIDE_SWEEP_M - seen(shelf.edge, robot.place).x_m) > 0:
        yield from robot.drive(-short_m)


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
    ahead_m = _SIDE_AHEAD_M if from_side else _AHEAD_M
    stands = [stand_for(station, target, hand, from_side=from_side) for hand in SIDES]
    stands = [stands[SIDES.index(side)]] if side else stands
    if not any(is_near(robot, stand, ahead_m) for stand in stands):
        stand = min(stands, key=lambda place: math.dist(place[:2], robot.place[:2]))
        step_m = seen(robot.place, stand).x_m
        if abs(step_m) < _STEP_M and _is_near_from(robot.place.at(step_m, 0), stand, ahead_m):
            yield from get_ready(robot)
            yield from robot.drive(step_m)
            yield from robot.look()
            return
        x_m, y_m, turn_rad = robot.rng.uniform((-0.02, -0.03, -0.04), (0, 0.03, 0.04))
        # Beside a wall, it stands as far aside as it must for the idle hand to clear that.
        options = [stand.at(x_m, y_m, 0, turn_rad), *(stand.at(0, y) for y in _SIDESTEPS_M)]
        plan = home.floor_plan()
        stand = max(options, key=lambda place: min(plan.slack_m(place[:2]), _LEAST_SLACK_M))
        yield from navigate(robot, home, stand, watching=target)


def puts_from_side(grip: Grip, *, standing: bool) -> bool:
    """Whether the hand will be level as it puts a piece down."""
    return standing and bool(grip.tool_in_object[2, 0] > 0.6 and grip.tool_in_object[2, 2] < 0.25)


def grasp_pose(
    robot: Pilot,
    side: str,
    pose: Floats,
    hold: Hold,
    *,
    from_side: bool = False,
    standing: bool = False,
) -> Floats:
    """Where a hand takes a piece: from above, or from the side.

    One that has fallen in the open is taken from above. If it is to be `standing`, turning the
    hand level will right it, unless that would twist the wrist too far.
    """
    x_m, y_m, z_m = hold.at_m
    is_tall, has_fallen = z_m > 0.04, skills.has_fallen(pose)
    if from_side:
        z_m = min(z_m, _SIDE_HOLD_M)
    if robot.trembles:
        z_m = trembling.hold_height_m(
            z_m, is_round=hold.round, from_side=from_side, is_lying=has_fallen
        )
    at_m = (pose @ shifted(x_m, y_m, z_m))[:3, 3]
    heading_rad = skills.easy_heading_rad(robot, side, shifted(*at_m))
    if has_fallen and is_tall and pose[2, 2] > -0.7:
        off_rad = math.remainder(math.atan2(pose[1, 2], pose[0, 2]) - heading_rad, math.tau)
        if from_side:  # Under a shelf the hand goes along it, and the jaws turn it the rest.
            off_rad = np.clip(math.remainder(off_rad, math.pi), -0.6, 0.6)
            return pointing(at_m, heading_rad + off_rad, _SIDE_DIP_RAD)
        if not standing or abs(off_rad) > _MOST_TWIST_RAD:
            off_rad = math.remainder(off_rad, math.pi)
        return pointing(at_m, heading_rad + off_rad, math.pi / 2)
    if has_fallen and z_m < 0.03:  # A flat thing's hold may be outside it, and now below it.
        at_m[2] = max(at_m[2], pose[2, 3])
    if not hold.round:
        off_rad = math.remainder(yaw_rad(pose) + hold.turn_rad - heading_rad, math.pi)
        is_turned = (
            from_side and abs(off_rad) > 1.0
        )  # Any face of a shelf's things is narrow enough.
        heading_rad += math.remainder(off_rad, math.pi / 2) if is_turned else off_rad
    side_dip_rad = trembling.DIP_RAD if robot.trembles else _SIDE_DIP_RAD
    return pointing(at_m, heading_rad, side_dip_rad if from_side else math.pi / 2)


def take(
    robot: Pilot,
    name: str,
    hold: Hold,
    *,
    side: str | None = None,
    from_side: bool = False,
    standing: bool = False,
) -> Grasping:
    """Grasp a piece from above, or from the side if it is under a shelf, and draw it in.

    It is the nearer hand, unless `side` says which.
    """
    yield from robot.look()
    pose = robot.pose(name)
    robot.watch(pose)
    x_m, y_m, _ = -0.2 * robot.base_pose()[:3, 0]
    away = shifted(x_m, y_m, 0.03) if from_side else shifted(z_m=0.2)
    if not (grip := robot.grip_on(name)):
        side = side or skills.nearer_hand(robot, pose @ shifted(*hold.at_m))
        grasp = grasp_pose(robot, side, pose, hold, from_side=from_side, standing=standing)
        opening = _opening(hold.width_m, spare_m=0.09 if robot.trembles else 0.065)
        yield from ready_for(robot, side, grasp, by=away @ grasp)
        grip = yield from skills.close_on(robot, side, name, grasp, opening, move=reach)
    if not _is_tucked(robot, grip.side) or from_side or robot.action[LIFT] < TOP_M:
        tool = robot.tool_pose(grip.side)
        yield from reach(robot, grip.side, shifted(z_m=0.03) @ tool, speed=0.3)
        yield from reach(robot, grip.side, away @ tool, speed=0.7)
    yield from _draw_in(robot, grip.side)
    yield from robot.look()
    return robot.grip_on(name) or grip


def empty_hands(robot: Pilot, home: Home, *, but: str = "") -> Script:
    """Put whatever else is held back where it began, or if that is out of reach let it go."""
    yield from robot.look()
    for side in SIDES:
        if (name := robot.holding(side)) and name != but and (grip := robot.grip_on(name)):
            start = home[name].place
            work = seen(robot.place, start)
            if work.x_m > 0 and math.hypot(work.x_m, work.y_m) < _REACH_M:
                spot = upright(start[:3], start.yaw_rad)
                yield from put(robot, grip, spot, width_m=_JAWS_M, rim_m=start.z_m)
            else:
                yield from robot.grip(side, 1.0)
            yield from robot.look()


def _draw_in(robot: Pilot, side: str) -> Script:
    """Stand tall with a full hand near the chest, and do not tip what it holds."""
    tool = robot.tool_pose(side)
    down = _points_down(tool)
    offset_m = (0.27, 0.08, -0.3) if down else (0.31, 0.14, -0.32)
    position_m = posture.by_shoulder(side, offset_m, TOP_M)
    carry = pointing(position_m, -0.3 * LEFTWARD[side], math.asin(np.clip(-tool[2, 2], -1, 1)))
    carry = robot.base_pose() @ carry
    if robot.action[LIFT] < TOP_M - 0.01 or not robot.is_at(side, carry, 0.03, 0.2):
        yield from robot.move(side, carry, speed=0.9, lift_m=TOP_M, lean_rad=WORKING_LEAN_RAD)


def put(
    robot: Pilot, grip: Grip, spot: Floats, *, width_m: float, rim_m: float, standing: bool = False
) -> Script:
    """Lower a piece onto a spot from above the height `rim_m`, let go and draw the hand in.

    Held from above, it is lined up with the spot, either way round. `width_m` is the hold's.
    One that was picked up fallen is put down so, unless it has to be `standing`.
    """
    yield from robot.look()
    side, name, tool_in_object = robot.grip_on(grip.name) or grip
    robot.watch(spot)
    # Righting it would turn the hand upside down, or put the wrist through the surface.
    is_backward = tool_in_object[2, 0] < -0.5 or tool_in_object[2, 2] > 0.25
    if skills.has_fallen(robot.pose(name)) and (is_backward or not standing):
        tool_in_object = pointing(np.array([0, 0, 0.045]), 0.0, math.pi / 2)
    upright_tool = spot @ tool_in_object
    turn_rad = skills.easy_heading_rad(robot, side, spot) - _heading_rad(upright_tool)
    down = _points_down(upright_tool)
    if down and standing and is_backward:  # It is laid crosswise, to be taken again.
        turn_rad += math.pi / 2 * LEFTWARD[side]
    elif down:
        turn_rad = math.pi * round(turn_rad / math.pi)
    release = spot @ turned((0, 0, turn_rad)) @ tool_in_object
    above = shifted(z_m=max(rim_m - spot[2, 3], 0) + 0.05) @ release
    height_m = robot.tool_pose(side)[2, 3] - release[2, 3]
    if not robot.is_at(side, shifted(z_m=height_m) @ release, 0.03, 0.3):
        if (short_m := above[2, 3] - robot.tool_pose(side)[2, 3]) > 0.01:
            yield from reach(robot, side, shifted(z_m=short_m) @ robot.tool_pose(side))
        level = shifted(z_m=max(-short_m, 0)) @ above
        yield from reach(robot, side, level, speed=0.9)
    if robot.tool_pose(side)[2, 3] > release[2, 3] + 0.04:
        yield from reach(robot, side, shifted(z_m=0.03) @ release, speed=0.9)
    if robot.trembles:
        if down:
            drop = shifted(z_m=0.0 if standing else trembling.DROP_M)
            yield from reach(robot, side, drop @ release)
        else:
            yield from trembling.brace(robot, Grip(side, name, tool_in_object), release)
        yield from trembling.spring_back(robot, side, _opening(width_m, spare_m=0.06))
    else:
        lowered = shifted(z_m=0.001 + 0.3 * robot.shake_m) @ release
        yield from reach(robot, side, lowered, speed=0.3)
        yield from robot.grip(side, _opening(width_m, spare_m=0.055 if standing else 0.04))
    back = above @ shifted(z_m=-0.08) if down else shifted(z_m=0.04) @ release @ shifted(z_m=-0.12)
    yield from reach(robot, side, back, speed=0.9)
    yield from _draw_in(robot, side)
    yield from robot.swing({side: _idle(robot, side, TOP_M)})
    yield from robot.look()


def stand_up(robot: Pilot, home: Home, at: Station, name: str, hold: Hold, on: Place) -> Script:
    """Take a piece that has fallen or strayed on a station, and stand it on a place there."""
    yield from empty_hands(robot, home, but=name)
    spot = upright(on[:3], on.yaw_rad)
    if not robot.grip_on(name):
        if not at.has_over_it(robot.pose(name)[:3, 3]):
            raise SetbackError(f"the {name} is out of reach")
        yield from approach(robot, home, at, robot.pose(name) @ shifted(*hold.at_m))
    grip = yield from take(robot, name, hold, standing=True)
    from_side = puts_from_side(grip, standing=True)
    yield from approach(robot, home, at, spot, side=grip.side, from_side=from_side)
    yield from put(robot, grip, spot, width_m=_JAWS_M, rim_m=spot[2, 3] + 0.05, standing=True)


def tap(robot: Pilot, home: Home, at: Station, name: str) -> Script:
    """Go to a piece, press on its highest part with shut fingers, and end as `get_ready` does."""
    part = max(home[name].solid, key=lambda part: part.center_m[2] + part.half_size_m[2])
    yield from robot.look()
    top = robot.pose(name) @ shifted(*part.center_m) @ shifted(z_m=part.half_size_m[2])
    yield from approach(robot, home, at, top)
    robot.watch(top)
    base, side = robot.base_pose(), skills.nearer_hand(robot, top)
    tool = pointing(top[:3, 3], yaw_rad(base) - 0.2 * LEFTWARD[side], math.pi / 2) @ TIP_TO_TOOL
    yield from robot.grip(side, 0.0, seconds=0)
    if not robot.is_at(side, shifted(z_m=0.09) @ tool, 0.1, 0.3):
        yield from get_ready(robot)
        yield from reach(robot, side, shifted(z_m=0.18) @ tool, roam=True)
    for height_m, speed in ((0.03, 1.0), (-_PRESS_M - robot.shake_m, 0.2), (0.18, 1.0)):
        yield from reach(robot, side, shifted(z_m=height_m) @ tool, speed=speed)
    yield from get_ready(robot)
