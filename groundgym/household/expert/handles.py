"""Skills for things with handles: doors, drawers and knobs."""

import math
from collections.abc import Callable

import numpy as np

from groundgym.household.appliances.doors import SHUT_RAD
from groundgym.household.expert import fetching, skills, trembling
from groundgym.household.expert.pilot import Pilot, Script, SetbackError
from groundgym.household.expert.skills import LEFTWARD, parked, pointing
from groundgym.household.home.rooms import Home, seen
from groundgym.household.world.layout import Place
from groundgym.robot.links import SIDES
from groundgym.robot.poses import between, seen_from, shifted, turned, yaw_rad
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.robot import BASE, CONTROL_HZ

WIDE_OPEN_RAD = 1.45
_LEAN_RAD = 0.26  # Any more, and a fridge's door meets the head.
_APPROACH_M = 0.07
_HANDLE_OPENING = 0.55
_SHUFFLE_M = 0.36
_SWING_S = 4.0  # Within the base's limits for 0.36 m, or for 0.6 rad.
_DOOR_HAND = "left"  # The side of the hinges.
# The hand turns less than the door does, and the bar rolls between its fingers.
_SHUT_HEADING_RAD, _HEADING_PER_DOOR_RAD = -0.54, -0.06


def facing(pose: Floats, *, dip_rad: float, turn_rad: float = 0, roll_rad: float = 0) -> Floats:
    """A tool pose at a pose's origin, that comes at its front."""
    tool = pointing(pose[:3, 3], yaw_rad(pose) + math.pi + turn_rad, dip_rad)
    return tool @ turned((0, 0, roll_rad))


def shuffle_to(robot: Pilot, home: Home, stand: Place) -> Script:
    """Go to a stand by a short drive, a turn and another, while a hand keeps any door that it has.

    If that would not get there, it navigates.
    """
    yield from robot.look()
    _, y_m, _, turn_rad = seen(stand, robot.place)
    first_m = 0.0 if abs(y_m) < 0.03 else -y_m / (math.sin(turn_rad) or 1e-9)
    last_m = -seen(stand, robot.place.at(first_m, 0)).x_m
    if max(abs(first_m), abs(last_m)) > _SHUFFLE_M or abs(turn_rad) > 0.6:
        if robot.gripping(_DOOR_HAND):
            yield from fetching.get_ready(robot)
        yield from fetching.navigate(robot, home, stand)
        return
    for drive_m, by_rad in ((first_m, 0.0), (0.0, -turn_rad), (last_m, 0.0)):
        if abs(drive_m) < 0.015 and abs(by_rad) < 0.02:
            continue
        if robot.gripping(_DOOR_HAND):
            yield from _hold_while_moving(robot, drive_m, by_rad)
        else:
            yield from robot.drive(drive_m) if drive_m else robot.turn(by_rad)


def straighten(robot: Pilot, *, lift_m: float) -> Script:
    """Take the posture for an appliance, and park each hand that has no hold on anything."""
    yield from robot.look()
    hands = {side: parked(robot, side) for side in SIDES if not robot.gripping(side)}
    yield from skills.settle(robot, hands, lift_m=lift_m, lean_rad=_LEAN_RAD)


def stand_at(robot: Pilot, home: Home, stand: Place, *, lift_m: float) -> Script:
    yield from shuffle_to(robot, home, stand)
    yield from straighten(robot, lift_m=lift_m)


def stand_down(robot: Pilot, stand: Place) -> Script:
    """Undo `stand_at`. It backs off first, since the floor plan knows nothing of handles."""
    x_m, y_m, _, turn_rad = seen(stand, robot.place)
    if -0.19 < x_m < 0.1 and abs(y_m) < 0.1 and abs(turn_rad) < 0.1:
        yield from robot.drive(-0.2 - x_m)
        yield from fetching.get_ready(robot)


def take_hold(robot: Pilot, side: str, tool: Floats, *, opening: float = _HANDLE_OPENING) -> Script:
    """Come in along the fingers, and shut them on a fixture or a loose piece."""
    robot.watch(tool)
    if robot.trembles:  # It needs more room to get in, and a deeper hold to stay.
        opening, tool = min(opening + 0.2, 1.0), tool @ shifted(z_m=0.012)
    yield from robot.grip(side, opening, seconds=0)
    yield from robot.move(side, tool @ shifted(z_m=-_APPROACH_M - 2 * robot.shake_m))
    yield from robot.move(side, tool, speed=0.5)
    yield from robot.grip(side, 0.0)
    yield from robot.wait(0.1)
    yield from trembling.feel_for(robot, side)
    if not (robot.gripping(side) or robot.holding(side)):
        yield from let_go(robot, side, opening=opening)
        raise SetbackError("the hand has shut on nothing")


def carry_by(
    robot: Pilot, side: str, shift_m: Floats, *, speed: float = 0.4, roam: bool = False
) -> Script:
    """Take a hand along a vector, without turning it."""
    if math.hypot(*shift_m) > 0.003:
        yield from robot.move(
            side, shifted(*shift_m) @ robot.tool_pose(side), speed=speed, roam=roam
        )


def let_go(robot: Pilot, side: str, *, opening: float = _HANDLE_OPENING) -> Script:
    """Open the fingers, and back away along them."""
    yield from robot.grip(side, opening)
    yield from robot.move(side, robot.tool_pose(side) @ shifted(z_m=-_APPROACH_M))


def pull(robot: Pilot, side: str, frame: Floats, distance_m: float) -> Script:
    """Take a hand along a frame's x: outward for a fixture, or inward with a negative distance."""
    yield from carry_by(robot, side, distance_m * frame[:3, 0])


def rest(robot: Pilot, side: str) -> Script:
    yield from robot.swing({side: parked(robot, side)})


def slide_drawer(robot: Pilot, side: str, distance_m: float) -> Script:
    """Pull the drawer out or push it in, and end in the posture of `fetching.get_ready`."""
    yield from robot.look()
    grip = robot.pose("drawer_grip") @ shifted(y_m=-0.1 * LEFTWARD[side])
    tool = facing(grip, dip_rad=1.0, roll_rad=-math.pi / 2 * LEFTWARD[side])
    robot.watch(grip)
    if robot.gripping(side) != "drawer_handle":
        if not robot.is_at(side, tool, 0.15, 0.3):
            yield from fetching.get_ready(robot)
        yield from fetching.reach(robot, side, tool @ shifted(z_m=-2 * _APPROACH_M), roam=True)
        yield from take_hold(robot, side, tool, opening=0.45)
    yield from pull(robot, side, grip, distance_m)
    yield from let_go(robot, side, opening=0.45)
    yield from fetching.reach(robot, side, shifted(z_m=0.1) @ robot.tool_pose(side))
    yield from fetching.get_ready(robot)
    moved_m = seen_from(grip, robot.pose("drawer_grip"))[0, 3]
    if abs(moved_m - distance_m) > 0.025:
        raise SetbackError("the drawer has slipped from the hand")


def wind(robot: Pilot, side: str, knob: str, angle_rad: float) -> Script:
    """Pinch a knob's ridge, turn it clockwise and let go."""
    yield from robot.look()
    tool = facing(robot.pose(knob) @ shifted(0.042), dip_rad=0)
    if not robot.is_at(side, tool, 0.1, 0.3):
        yield from skills.back_off(robot, side)
        yield from robot.swing({side: tool @ shifted(z_m=-_APPROACH_M)})
    yield from take_hold(robot, side, tool)
    yield from robot.move(side, tool @ turned((0, 0, angle_rad)), speed=0.7)
    yield from let_go(robot, side)


def door_rad(robot: Pilot, of: str) -> float:
    return -yaw_rad(seen_from(robot.pose(of), robot.pose(f"{of}_door")))


def _on_door(robot: Pilot, of: str) -> Callable[[float], Floats]:
    """Where the hand is, for each angle of a door."""
    hinge = robot.pose(f"{of}_door")
    grip_in_door = seen_from(hinge, robot.pose(f"{of}_grip"))
    shut = hinge @ turned((0, 0, door_rad(robot, of)))

    def tool(angle_rad: float) -> Floats:
        turn_rad = _SHUT_HEADING_RAD + (1 + _HEADING_PER_DOOR_RAD) * angle_rad
        grip = shut @ turned((0, 0, -angle_rad)) @ grip_in_door
        return facing(grip, dip_rad=0.0, turn_rad=turn_rad)

    return tool


def await_door(robot: Pilot, of: str, seconds: float) -> Script:
    """Bring the hand toward a door's handle so slowly that it takes `seconds`."""
    before = _on_door(robot, of)(door_rad(robot, of)) @ shifted(z_m=-1.5 * _APPROACH_M)
    start = robot.tool_pose(_DOOR_HAND)
    yield from robot.follow(_DOOR_HAND, lambda share: between(start, before, share), seconds)


def _hold_door(robot: Pilot, of: str) -> Script:
    yield from robot.look()
    if robot.gripping(_DOOR_HAND) != f"{of}_handle":
        tool = _on_door(robot, of)(door_rad(robot, of))
        robot.watch(tool)
        if not robot.is_at(_DOOR_HAND, tool, 0.13, 0.3):
            yield from skills.back_off(robot, _DOOR_HAND)
            yield from robot.swing({_DOOR_HAND: tool @ shifted(z_m=-_APPROACH_M)})
        yield from take_hold(robot, _DOOR_HAND, tool)


def open_door(robot: Pilot, of: str, *, backing_m: float = 0.0) -> Script:
    """Swing a door wide open, backing away from it if need be, and keep hold of its handle."""
    yield from _hold_door(robot, of)
    robot.watch(robot.pose(f"in_{of}"))
    yield from _swing(robot, of, WIDE_OPEN_RAD, -backing_m)


def shut_door(robot: Pilot, of: str, *, advancing_m: float = 0.0) -> Script:
    """Swing a door shut, and let go."""
    yield from _hold_door(robot, of)
    robot.watch(robot.pose(f"in_{of}"))
    yield from _swing(robot, of, -0.5 * robot.shake_m, advancing_m)
    yield from let_go(robot, _DOOR_HAND)
    yield from rest(robot, _DOOR_HAND)
    yield from robot.look()
    if not is_shut(robot, of):
        raise SetbackError(f"the {of} has come open")


def is_shut(robot: Pilot, of: str) -> bool:
    return door_rad(robot, of) < SHUT_RAD


def is_wide_open(robot: Pilot, of: str) -> bool:
    return door_rad(robot, of) > WIDE_OPEN_RAD - 0.2


def _swing(robot: Pilot, of: str, to_rad: float, drive_m: float) -> Script:
    tool, from_rad = _on_door(robot, of), door_rad(robot, of)
    swing_rad = to_rad - from_rad
    seconds = _SWING_S * max(abs(swing_rad) / WIDE_OPEN_RAD, math.sqrt(abs(drive_m) / _SHUFFLE_M))
    yield from _follow_moving(
        robot, lambda at: tool(from_rad + at * swing_rad), seconds, drive_m, 0
    )
    if abs(door_rad(robot, of) - to_rad) > 0.2:
        raise SetbackError(f"the {of}'s door has slipped from the hand")


def _hold_while_moving(robot: Pilot, drive_m: float, turn_rad: float) -> Script:
    tool = robot.tool_pose(_DOOR_HAND)
    seconds = _SWING_S * math.sqrt(max(abs(drive_m) / _SHUFFLE_M, abs(turn_rad) / 0.6))
    yield from _follow_moving(robot, lambda _: tool, seconds, drive_m, turn_rad)


def _follow_moving(
    robot: Pilot, path: Callable[[float], Floats], seconds: float, drive_m: float, turn_rad: float
) -> Script:
    """Take the door hand along a path while the base drives or turns, in step with it."""
    shares = [0.0]

    def as_if_still(share: float) -> Floats:
        robot.action[BASE] = np.array([drive_m, turn_rad]) * (share - shares[-1]) * CONTROL_HZ
        shares.append(share)
        moved = shifted(share * drive_m) @ turned((0, 0, share * turn_rad))
        return base @ seen_from(base @ moved, path(share))

    base = robot.base_pose()
    yield from robot.follow(_DOOR_HAND, as_if_still, seconds)
    robot.action[BASE] = 0
    yield from robot.wait(0.05)
    yield from robot.look()
