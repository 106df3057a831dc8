"""The skills that experts are made of.

Each looks before it acts, goes on from wherever the robot is, and leaves the base at rest. One that
finds that it has failed raises `SetbackError`.
"""

import math
from collections.abc import Callable, Generator, Mapping

import numpy as np

from groundgym.household.expert import posture, trembling
from groundgym.household.expert.pilot import Grip, Pilot, Script, SetbackError
from groundgym.household.expert.posture import LEFTWARD
from groundgym.household.world.layout import Place
from groundgym.household.world.robot.shell import FINGERTIP_M
from groundgym.robot.links import SIDES, TOOL_OFFSET_M
from groundgym.robot.poses import seen_from, shifted, turned, upright, yaw_rad
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.robot import CONTROL_HZ, LEAN, LIFT, READY_ACTION

OTHER_SIDE = {"left": "right", "right": "left"}
TIP_TO_TOOL = shifted(z_m=TOOL_OFFSET_M - FINGERTIP_M)
_DIP_RAD = 0.4  # A side grasp comes in from a little above, so that the wrist clears the surface.
_INWARD_RAD = 0.4  # In front of the chest a hand points across it, which leaves room for the elbow.
_ELBOW_ASIDE_M = 0.36
WORKTOP_LIFT_M = 0.42
_APPROACH_M = 0.09
_MOVED_M = 0.003
_AMONG_M = 0.25  # A hand so near a piece leaves the way that it came.
_POUR_RAD = math.radians(122)
_BEFORE_BUTTON_M = 0.06

Grasping = Generator[Floats | None, None, Grip]  # A script that returns how it holds something.
Mover = Callable[..., Script]  # As `Pilot.move`, with the robot as its first argument.


def pointing(position_m: Floats, heading_rad: float, dip_rad: float) -> Floats:
    """A tool pose with level jaws and the camera on top."""
    tool_forward = turned((0, -math.pi / 2, 0)) @ turned((math.pi, 0, 0))
    return upright(position_m, heading_rad) @ turned((0, dip_rad, 0)) @ tool_forward


def nearer_hand(robot: Pilot, pose: Floats) -> str:
    return "left" if seen_from(robot.base_pose(), pose)[1, 3] > 0 else "right"


def easy_heading_rad(robot: Pilot, side: str, pose: Floats) -> float:
    """The way that a hand points at a pose most easily: from where its elbow hangs."""
    base = robot.base_pose()
    ahead_m, left_m, _, _ = seen_from(base, pose)[:, 3]
    return yaw_rad(base) + math.atan2(left_m - _ELBOW_ASIDE_M * LEFTWARD[side], ahead_m)


def parked(robot: Pilot, side: str) -> Floats:
    """By the chest, clear of worktops and more than 0.3 m from what is on them."""
    position_m = np.array([0.41, 0.33 * LEFTWARD[side], 1.16])
    return robot.base_pose() @ pointing(position_m, -0.2 * LEFTWARD[side], 0.15)


def is_close(robot: Pilot, side: str, tool: Floats) -> bool:
    """Whether a hand can go straight on to a pose, with no need to be drawn in first."""
    return robot.is_at(side, tool, 0.33, 1.1)


def has_fallen(pose: Floats) -> bool:
    return bool(pose[2, 2] < 0.8)


def back_off(robot: Pilot, side: str) -> Script:
    """Take an empty hand back along its fingers, if it is among things."""
    tool = robot.tool_pose(side)
    if robot.gripping(side):
        yield from robot.grip(side, min(1.0, robot.opening(side) + 0.6))
    poses = (pose for key, pose in robot.state.items() if _is_of_piece(key))
    if robot.gripping(side) or any(math.dist(p[:3, 3], tool[:3, 3]) < _AMONG_M for p in poses):
        out_m = np.clip(seen_from(robot.base_pose(), tool)[0, 3] - 0.5, 0.1, 0.2)
        yield from robot.move(side, shifted(z_m=0.02) @ tool @ shifted(z_m=-out_m))


def _is_of_piece(key: str) -> bool:
    return key.startswith("pose/") and not key.endswith("_tool")


def settle(robot: Pilot, goals: Mapping[str, Floats], *, lift_m: float, lean_rad: float) -> Script:
    """Swing the body and the empty hands to a posture, unless they are in it.

    A hand that is full, or has no goal, stays where it is.
    """
    goals = {side: pose for side, pose in goals.items() if not robot.holding(side)}
    astray = [side for side, pose in goals.items() if not robot.is_at(side, pose, 0.04, 0.3)]
    for side in astray:
        yield from back_off(robot, side)
    if astray or np.abs(robot.action[[LIFT, LEAN]] - (lift_m, lean_rad)).max() > 0.01:
        steady = [side for side in SIDES if side not in goals]
        yield from robot.swing(goals, lift_m=lift_m, lean_rad=lean_rad, steady=steady)


def park(robot: Pilot, *, lift_m: float | None = None, but: str | None = None) -> Script:
    """Set the body's height, lean as in the ready pose, and draw the empty hands in."""
    yield from robot.look()
    goals = {side: parked(robot, side) for side in SIDES if side != but}
    lift_m = robot.action[LIFT] if lift_m is None else lift_m
    yield from settle(robot, goals, lift_m=lift_m, lean_rad=READY_ACTION[LEAN])


def drive_to(robot: Pilot, goal: Place) -> Script:
    """Turn, drive straight and turn again. The way has to be clear."""
    yield from robot.look()
    x_m, y_m, heading_rad = robot.state["base"]
    yield from robot.turn(math.atan2(goal.y_m - y_m, goal.x_m - x_m) - heading_rad)
    yield from robot.drive(math.hypot(goal.x_m - x_m, goal.y_m - y_m))
    yield from robot.look()
    yield from robot.turn(goal.yaw_rad - robot.state["base"][2])
    yield from robot.look()


def has_moved(robot: Pilot, name: str) -> Generator[None, None, bool]:
    """Look again, and say whether a piece or a zone is no longer where it was last seen."""
    before_m = robot.pose(name)[:3, 3]
    yield None
    return math.dist(before_m, robot.pose(name)[:3, 3]) > _MOVED_M


def stretch(
    robot: Pilot, side: str, goal: Floats, *, speed: float = 1.0, roam: bool = False
) -> Script:
    """Take a hand along a straight line, and bring the body after it if the arm is too short."""
    lift_m, lean_rad = posture.sufficient(robot, side, goal)
    yield from robot.move(side, goal, speed=speed, roam=roam, lift_m=lift_m, lean_rad=lean_rad)


def line_up(
    robot: Pilot, side: str, tool: Floats, opening: float, *, move: Mover = Pilot.move
) -> Script:
    """Bring a hand with open jaws to where it can come in along its fingers."""
    ahead_m = seen_from(tool, robot.tool_pose(side))[2, 3]
    approach_m = _APPROACH_M + trembling.STAND_OFF_M * robot.trembles
    has_room = ahead_m > -0.015 or robot.opening(side) > opening - 0.1
    is_in_line = robot.is_at(side, tool @ shifted(z_m=ahead_m), 0.012, 0.15)
    yield from robot.grip(side, opening, seconds=0)
    nearest_m = -0.07 if robot.trembles else 0.01  # A trembling hand does not linger by a thing.
    if is_in_line and has_room and -approach_m - 0.02 < ahead_m < nearest_m:
        return
    if ahead_m > 0.02 - approach_m and robot.is_at(side, tool, _AMONG_M, math.pi):
        back = shifted(*(-(ahead_m + approach_m) * tool[:3, 2]))
        yield from move(robot, side, back @ robot.tool_pose(side))
    before = tool @ shifted(z_m=-approach_m)
    yield from move(robot, side, before, roam=True)
    if not robot.is_at(side, before, 0.01, 0.1):  # The arm has wound itself up.
        yield from robot.swing({side: before})


def close_on(
    robot: Pilot, side: str, name: str, tool: Floats, opening: float, *, move: Mover = Pilot.move
) -> Grasping:
    """Grasp a loose piece with the hand at a pose, which follows the piece if that moves."""
    robot.watch(tool)
    seen, was_trembling = robot.pose(name), robot.trembles
    yield from line_up(robot, side, tool, opening, move=move)
    while (yield from has_moved(robot, name)):
        if has_fallen(robot.pose(name)) and not has_fallen(seen):
            raise SetbackError(f"the {name} has fallen over")
        tool, seen = shifted(*(robot.pose(name) - seen)[:3, 3]) @ tool, robot.pose(name)
        if not is_close(robot, side, tool):
            raise SetbackError(f"the {name} has gone")
        yield from line_up(robot, side, tool, opening, move=move)
    if robot.trembles and not was_trembling:
        raise SetbackError("the grasp was chosen for a steady hand")
    if robot.trembles:
        yield from trembling.snatch(robot, side, tool)
    else:  # From above, shaken jaws might shut on no more than its top edge.
        deeper_m = robot.shake_m if tool[2, 2] < -0.8 else 0.0
        yield from move(robot, side, tool @ shifted(z_m=deeper_m), speed=0.6)
    yield from robot.grip(side, 0.0)
    yield from robot.wait(0.1)  # The jaws lag, and have far to go on a thin thing.
    yield from trembling.feel_for(robot, side)
    if not (grip := robot.grip_on(name)):
        raise SetbackError(f"the grasp of the {name} has missed")
    return grip


def from_front(
    robot: Pilot, side: str, pose: Floats, *, height_m: float, slack_rad: float = 0.0
) -> Floats:
    """The hand's pose on a standing object, square to a face but for up to `slack_rad`."""
    easiest_rad = easy_heading_rad(robot, side, pose)
    off_rad = math.remainder(yaw_rad(pose) - easiest_rad, math.pi)
    if abs(off_rad) > 1.0:
        off_rad = math.remainder(off_rad, math.pi / 2)
    heading_rad = easiest_rad + off_rad - np.clip(off_rad, -slack_rad, slack_rad)
    dip_rad = _DIP_RAD
    if robot.trembles:
        height_m, dip_rad = trembling.HOLD_M, trembling.DIP_RAD
    return pointing(pose[:3, 3] + (0, 0, height_m), heading_rad, dip_rad)


def pick(
    robot: Pilot,
    name: str,
    *,
    height_m: float,
    slack_rad: float = 0.0,
    side: str | None = None,
    lift_m: float = 0.05,
) -> Grasping:
    """Grasp a standing object from its front, `height_m` above its base, and lift it.

    The hand may come in up to `slack_rad` off the object's own heading, if that is easier.
    It is the nearer hand, unless `side` says which.
    """
    yield from robot.look()
    if grip := robot.grip_on(name):
        return grip
    if has_fallen(pose := robot.pose(name)):
        raise SetbackError(f"the {name} has fallen over")
    robot.watch(pose)
    side = side or nearer_hand(robot, pose)
    grasp = from_front(robot, side, pose, height_m=height_m, slack_rad=slack_rad)
    yield from park(robot, but=side if is_close(robot, side, grasp) else None)
    grip = yield from close_on(robot, side, name, grasp, 1.0, move=stretch)
    yield from robot.move(side, shifted(z_m=lift_m) @ robot.tool_pose(side), speed=0.5)
    return grip


def level(robot: Pilot, name: str) -> Script:
    """Turn a held thing upright about its base, if it has tipped in the jaws."""
    yield from robot.look()
    if (grip := robot.grip_on(name)) and robot.pose(name)[2, 2] < 0.99:
        pose = robot.tool_pose(grip.side) @ seen_from(grip.tool_in_object, np.eye(4))
        yield from robot.move(grip.side, upright(pose[:3, 3], yaw_rad(pose)) @ grip.tool_in_object)


def _facing_away(tool_in_object: Floats) -> Floats:
    """The tool in a frame of the object that is turned about z until the fingers point along -x."""
    x, y, _ = tool_in_object[:3, 2] + 0.2 * tool_in_object[:3, 0]
    return turned((0, 0, math.pi - math.atan2(y, x))) @ tool_in_object


def place(robot: Pilot, grip: Grip, spot: Floats, *, from_front_m: float = 0.0) -> Script:
    """Stand an object on a spot with the hand facing the spot's front, let go and park.

    It comes straight down, or in under an overhang from `from_front_m` away.
    """
    yield from robot.look()
    side, _, tool_in_object = grip = robot.grip_on(grip.name) or grip
    robot.watch(spot)
    swing_rad = -_INWARD_RAD * LEFTWARD[side] if from_front_m else 0.0
    release = spot @ turned((0, 0, swing_rad)) @ _facing_away(tool_in_object)
    above = shifted(z_m=0.015 + 0.7 * robot.shake_m if from_front_m else 0.04) @ release
    if not robot.is_at(side, release, 0.07, 0.8):
        before = shifted(*(from_front_m * spot[:3, 0] + (0, 0, robot.shake_m))) @ above
        yield from stretch(robot, side, before, speed=0.8, roam=True)
    if not robot.is_at(side, above, 0.004, 0.05):
        yield from stretch(robot, side, above, speed=0.6)
    if robot.trembles:  # Pressing hard moves it a little, for which there is no room in a bay.
        yield from trembling.brace(robot, grip, release, share=0.2 if from_front_m else 1.0)
        yield from trembling.spring_back(robot, side, 1.0)
    else:
        lowered = shifted(z_m=0.0005 + 0.3 * robot.shake_m) @ release
        yield from stretch(robot, side, lowered, speed=0.5)
        yield from robot.grip(side, 1.0, seconds=0.35)
    yield from robot.move(side, shifted(z_m=0.03) @ release @ shifted(z_m=-0.13))
    yield from robot.swing({each: parked(robot, each) for each in SIDES}, lift_m=WORKTOP_LIFT_M)


def draw_back(robot: Pilot, grip: Grip, distance_m: float) -> Script:
    """Bring an object slowly back the way the hand came, level."""
    tool = robot.tool_pose(grip.side)
    x, y, _ = -distance_m * tool[:3, 2] / math.hypot(*tool[:2, 2])
    yield from robot.move(grip.side, shifted(x, y) @ tool, speed=0.4)


def pour(robot: Pilot, grip: Grip, *, mouth: str, into: str, height_m: float) -> Script:
    """Tip a container sideways, its mouth `height_m` above the zone `into`, then right it again."""
    yield from robot.look()
    side, _, tool_in_object = robot.grip_on(grip.name) or grip
    inward = -LEFTWARD[side]
    robot.watch(robot.pose(into) @ shifted(z_m=-0.08))
    tool_in_mouth = seen_from(robot.pose(mouth), robot.pose(grip.name)) @ tool_in_object
    tool_in_mouth = _facing_away(tool_in_mouth)
    # Like the container, this frame faces the robot: its y is to the robot's right.
    above = upright(
        robot.pose(into)[:3, 3] + (0, 0, height_m),
        yaw_rad(robot.base_pose()) + math.pi + inward * _INWARD_RAD,
    )
    outward = robot.base_pose()[:3, :3] @ (-0.2, -inward, 0)

    def tipped(share: float) -> Floats:
        # The mouth swings in as the body swings up, and is there before anything comes out.
        aside_m = 0.2 * max(0.0, 1 - share / 0.6) + 0.015
        roll = turned((inward * share * _POUR_RAD, 0, 0))
        return shifted(*(aside_m * outward)) @ above @ roll @ tool_in_mouth

    begun = min(math.acos(min(robot.pose(mouth)[2, 2], 1.0)) / _POUR_RAD, 1.0)
    if not robot.is_at(side, tipped(begun), 0.08, 0.5):
        begun = 0.0
    yield from robot.move(side, tipped(begun), speed=0.8, roam=not begun, lift_m=WORKTOP_LIFT_M)
    while (yield from has_moved(robot, into)):
        above[:3, 3] = robot.pose(into)[:3, 3] + (0, 0, height_m)
        yield from robot.move(side, tipped(begun), speed=0.8)
    yield from robot.follow(side, lambda share: tipped(begun + share * (1 - begun)), 5 - 3 * begun)
    yield from robot.follow(side, lambda share: tipped(1 - share), 2.4)


def _tip_before(button: Floats, side: str, x_m: float, z_m: float = 0.0) -> Floats:
    heading_rad = yaw_rad(button) + math.pi - _INWARD_RAD * LEFTWARD[side]
    return pointing((button @ shifted(x_m, 0, z_m))[:3, 3], heading_rad, 0.1) @ TIP_TO_TOOL


def point_at(robot: Pilot, side: str, name: str) -> Script:
    """Bring shut fingertips in front of a button, which is pushed along its -x."""
    yield from robot.look()
    robot.watch(robot.pose(name) @ shifted(z_m=-0.1))
    before = _tip_before(robot.pose(name), side, _BEFORE_BUTTON_M)
    yield from park(robot, but=side if robot.is_at(side, before, 0.15, 0.8) else None)
    yield from robot.grip(side, 0.0, seconds=0)
    if robot.opening(side) or not robot.is_at(side, before, 0.02, 0.1):
        yield from robot.move(side, before, roam=True)


def push(robot: Pilot, side: str, name: str) -> Script:
    """Jab the button that a hand is pointing at. A trembling hand is quick, or it would bounce."""
    button, stroke_m = robot.pose(name), _BEFORE_BUTTON_M + 0.7 * robot.shake_m

    def jab(share: float) -> Floats:
        depth = min(1.0, 1.3 * math.sin(math.pi * share))
        return _tip_before(button, side, _BEFORE_BUTTON_M - depth * stroke_m)

    yield from robot.follow(side, jab, 0.9 - 30 * robot.shake_m)


def hover(robot: Pilot, side: str, name: str, seconds: float) -> Script:
    """Pass the time by a button on a loop, so that where the hand is shows how long is left."""

    def around(share: float) -> Floats:
        x_m = _BEFORE_BUTTON_M + 0.03 * seconds * math.sin(math.pi * share)
        return _tip_before(robot.pose(name), side, x_m, 0.01 * seconds * math.sin(math.tau * share))

    yield from robot.follow(side, around, seconds)


def press(robot: Pilot, side: str, name: str, *, again_after_s: float | None = None) -> Script:
    """Push a button, once or twice, and park."""
    yield from point_at(robot, side, name)
    first = list(push(robot, side, name))
    yield from first
    if again_after_s is not None:
        yield from robot.wait(again_after_s - len(first) / CONTROL_HZ)
        yield from push(robot, side, name)
    yield from robot.swing({side: parked(robot, side)})
