"""Skills for things with handles: doors, drawers and knobs."""

import math
from collections.abc import Callable

import numpy as np

from groundgym.household.expert import fetching
from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.expert.skills import LEFTWARD, Grasping, Grip, parked, pointing
from groundgym.household.home.rooms import Home
from groundgym.household.world.layout import Place
from groundgym.robot.links import SIDES
from groundgym.robot.poses import seen_from, shifted, turned, yaw_rad
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.robot import BASE, CONTROL_HZ

_LEAN_RAD = 0.26  # Any more, and a fridge's door meets the head.
_APPROACH_M = 0.07
_HANDLE_OPENING = 0.45
_WIDE_OPEN_RAD = 1.45
_SWING_S = 4.0  # Within the base's limits for 0.35 m, or for 0.6 rad.
_DOOR_HAND = "left"  # The side of the hinges.
# The hand turns less than the door does, and the bar rolls between its fingers.
_SHUT_HEADING_RAD, _HEADING_PER_DOOR_RAD = -0.54, -0.06


def facing(pose: Floats, *, dip_rad: float, turn_rad: float = 0, roll_rad: float = 0) -> Floats:
    """A tool pose at a pose's origin, that comes at its front."""
    tool = pointing(pose[:3, 3], yaw_rad(pose) + math.pi + turn_rad, dip_rad)
    return tool @ turned((0, 0, roll_rad))


def stand_at(robot: Pilot, home: Home, stand: Place, *, lift_m: float) -> Script:
    """Go to an appliance, and straighten up with both empty hands parked."""
    yield from fetching.navigate(robot, home, stand)
    hands = {side: parked(robot, side) for side in SIDES}
    yield from robot.swing(hands, lift_m=lift_m, lean_rad=_LEAN_RAD)


def stand_down(robot: Pilot) -> Script:
    """Undo `stand_at`. It backs off first, since the floor plan knows nothing of handles."""
    yield from robot.drive(-0.2)
    yield from fetching.get_ready(robot)


def take_hold(robot: Pilot, side: str, tool: Floats, *, opening: float = _HANDLE_OPENING) -> Script:
    """Come in along the fingers, and shut them."""
    robot.watch(tool)
    yield from robot.grip(side, opening, seconds=0)
    yield from robot.move(side, tool @ shifted(z_m=-_APPROACH_M))
    yield from robot.move(side, tool, speed=0.4)
    yield from robot.grip(side, 0.0)


def lift(robot: Pilot, side: str, name: str, by_m: float) -> Grasping:
    """Raise what a hand has taken hold of, and see how it lies there."""
    yield from robot.move(side, shifted(z_m=by_m) @ robot.tool_pose(side), speed=0.4)
    yield from robot.wait(0.2)
    yield from robot.look()
    return Grip(side, name, seen_from(robot.pose(name), robot.tool_pose(side)))


def let_go(robot: Pilot, side: str, *, opening: float = _HANDLE_OPENING) -> Script:
    """Open the fingers, and back away along them."""
    yield from robot.grip(side, opening, seconds=0.4)
    yield from robot.move(side, robot.tool_pose(side) @ shifted(z_m=-_APPROACH_M))


def pull(robot: Pilot, side: str, frame: Floats, distance_m: float) -> Script:
    """Take a hand along a frame's x: outward for a fixture, or inward with a negative distance."""
    goal = shifted(*(distance_m * frame[:3, 0])) @ robot.tool_pose(side)
    yield from robot.move(side, goal, speed=0.4)


def rest(robot: Pilot, side: str) -> Script:
    yield from robot.swing({side: parked(robot, side)})


def slide_drawer(robot: Pilot, side: str, distance_m: float) -> Script:
    """Pull the drawer out or push it in, from and to the posture of `fetching.get_ready`."""
    yield from robot.look()
    grip = robot.pose("drawer_grip") @ shifted(y_m=-0.1 * LEFTWARD[side])
    tool = facing(grip, dip_rad=1.0, roll_rad=-math.pi / 2 * LEFTWARD[side])
    start = robot.tool_pose(side)
    robot.watch(grip)
    yield from fetching.reach(robot, side, tool @ shifted(z_m=-2 * _APPROACH_M))
    yield from take_hold(robot, side, tool, opening=0.35)
    yield from pull(robot, side, grip, distance_m)
    yield from let_go(robot, side, opening=0.35)
    yield from fetching.reach(robot, side, start)


def wind(robot: Pilot, side: str, knob: str, angle_rad: float) -> Script:
    """Pinch a knob's ridge, turn it clockwise and let go."""
    yield from robot.look()
    tool = facing(robot.pose(knob) @ shifted(0.042), dip_rad=0)
    yield from robot.swing({side: tool @ shifted(z_m=-_APPROACH_M)})
    yield from take_hold(robot, side, tool)
    yield from robot.move(side, tool @ turned((0, 0, angle_rad)), speed=0.7)
    yield from let_go(robot, side)


def _door_rad(robot: Pilot, of: str) -> float:
    return -yaw_rad(seen_from(robot.pose(of), robot.pose(f"{of}_door")))


def _on_door(robot: Pilot, of: str) -> Callable[[float], Floats]:
    """Where the hand is, for each angle of a door."""
    hinge = robot.pose(f"{of}_door")
    grip_in_door = seen_from(hinge, robot.pose(f"{of}_grip"))
    shut = hinge @ turned((0, 0, _door_rad(robot, of)))

    def tool(angle_rad: float) -> Floats:
        turn_rad = _SHUT_HEADING_RAD + (1 + _HEADING_PER_DOOR_RAD) * angle_rad
        grip = shut @ turned((0, 0, -angle_rad)) @ grip_in_door
        return facing(grip, dip_rad=0.0, turn_rad=turn_rad)

    return tool


def open_door(robot: Pilot, of: str, *, backing_m: float = 0.0) -> Script:
    """Swing a door wide open, backing away from it if need be, and keep hold of its handle."""
    yield from robot.look()
    tool = _on_door(robot, of)(_door_rad(robot, of))
    yield from robot.swing({_DOOR_HAND: tool @ shifted(z_m=-_APPROACH_M)})
    yield from take_hold(robot, _DOOR_HAND, tool)
    robot.watch(robot.pose(f"in_{of}"))
    yield from _swing(robot, of, _WIDE_OPEN_RAD, -backing_m)


def shut_door(robot: Pilot, of: str, *, advancing_m: float = 0.0) -> Script:
    """Swing shut the door that the hand is holding, and let go."""
    yield from _swing(robot, of, 0.0, advancing_m)
    yield from let_go(robot, _DOOR_HAND)
    yield from rest(robot, _DOOR_HAND)


def _swing(robot: Pilot, of: str, to_rad: float, drive_m: float) -> Script:
    yield from robot.look()
    tool, from_rad = _on_door(robot, of), _door_rad(robot, of)
    swing_rad = to_rad - from_rad
    yield from _follow_moving(robot, lambda at: tool(from_rad + at * swing_rad), drive_m=drive_m)


def shift_stance(robot: Pilot, *, drive_m: float = 0.0, turn_rad: float = 0.0) -> Script:
    """Drive a little or turn a little, while the hand that holds a door stays where it is."""
    yield from robot.look()
    tool = robot.tool_pose(_DOOR_HAND)
    yield from _follow_moving(robot, lambda _: tool, drive_m=drive_m, turn_rad=turn_rad)


def _follow_moving(
    robot: Pilot, path: Callable[[float], Floats], *, drive_m: float, turn_rad: float = 0.0
) -> Script:
    """Take the door hand along a path while the base drives or turns, in step with it."""
    shares = [0.0]

    def as_if_still(share: float) -> Floats:
        robot.action[BASE] = np.array([drive_m, turn_rad]) * (share - shares[-1]) * CONTROL_HZ
        shares.append(share)
        moved = shifted(share * drive_m) @ turned((0, 0, share * turn_rad))
        return base @ seen_from(base @ moved, path(share))

    base = robot.base_pose()
    yield from robot.follow(_DOOR_HAND, as_if_still, _SWING_S)
    robot.action[BASE] = 0
    yield from robot.wait(0.15)
    yield from robot.look()
