"""The skills that experts are made of. Each looks before it acts, and leaves the base at rest."""

import math
from collections.abc import Generator
from typing import NamedTuple

import numpy as np

from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.world.layout import Place
from groundgym.household.world.robot.shell import FINGERTIP_M
from groundgym.robot.links import SIDES, TOOL_OFFSET_M
from groundgym.robot.poses import seen_from, shifted, turned, upright, yaw_rad
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.robot import CONTROL_HZ, LEAN, READY_ACTION

LEFTWARD = {"left": 1, "right": -1}
TIP_TO_TOOL = shifted(z_m=TOOL_OFFSET_M - FINGERTIP_M)
_DIP_RAD = 0.4  # A side grasp comes in from a little above, so that the wrist clears the surface.
_INWARD_RAD = 0.4  # In front of the chest a hand points across it, which leaves room for the elbow.
_ELBOW_ASIDE_M = 0.36
_APPROACH_M = 0.09
_MOVED_M = 0.003
_POUR_RAD = math.radians(116)


class Grip(NamedTuple):
    """An object in a hand."""

    side: str
    name: str
    tool_in_object: Floats


Grasping = Generator[Floats | None, None, Grip]  # A script that returns how it holds something.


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


def park(robot: Pilot, *, lift_m: float) -> Script:
    """Set the body's height, lean as in the ready pose, and draw both hands in."""
    yield from robot.look()
    goals = {side: parked(robot, side) for side in SIDES}
    yield from robot.swing(goals, lift_m=lift_m, lean_rad=READY_ACTION[LEAN])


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
    pose = robot.pose(name)
    robot.watch(pose)
    side = side or nearer_hand(robot, pose)
    easiest_rad, square_rad = easy_heading_rad(robot, side, pose), yaw_rad(pose) + math.pi
    swing_rad = np.clip(math.remainder(easiest_rad - square_rad, math.tau), -slack_rad, slack_rad)
    grasp = pointing(pose[:3, 3] + (0, 0, height_m), square_rad + swing_rad, _DIP_RAD)

    yield from robot.grip(side, 1.0, seconds=0)
    yield from robot.move(side, grasp @ shifted(z_m=-_APPROACH_M))
    while (yield from has_moved(robot, name)):
        grasp[:3, 3] = robot.pose(name)[:3, 3] + (0, 0, height_m)
        yield from robot.move(side, grasp @ shifted(z_m=-_APPROACH_M))
    yield from robot.move(side, grasp, speed=0.4)
    yield from robot.grip(side, 0.0)
    yield from robot.move(side, shifted(z_m=lift_m) @ grasp, speed=0.5)
    yield from robot.wait(0.2)
    yield from robot.look()
    return Grip(side, name, seen_from(robot.pose(name), robot.tool_pose(side)))


def place(robot: Pilot, grip: Grip, spot: Floats, *, from_front_m: float = 0.0) -> Script:
    """Stand an object on a spot with the hand facing the spot's front, let go and park.

    It comes straight down, or in under an overhang from `from_front_m` away.
    """
    side = grip.side
    robot.watch(spot)
    swing_rad = -_INWARD_RAD * LEFTWARD[side] if from_front_m else 0.0
    forward = grip.tool_in_object[:3, 2]
    square = spot @ turned((0, 0, math.pi + swing_rad - math.atan2(forward[1], forward[0])))
    release = square @ grip.tool_in_object
    if from_front_m:
        above = shifted(z_m=0.015) @ release
        yield from robot.move(side, shifted(*(from_front_m * spot[:3, 0])) @ above, speed=0.7)
        yield from robot.move(side, above, speed=0.4)
    else:
        yield from robot.move(side, shifted(z_m=0.04) @ release, speed=0.7)
    yield from robot.move(side, shifted(z_m=0.0005) @ release, speed=0.5)
    yield from robot.wait(0.15)
    yield from robot.grip(side, 1.0, seconds=0.3)
    yield from robot.move(side, shifted(z_m=0.04) @ release @ shifted(z_m=-0.13), speed=1.3)
    yield from robot.grip(side, 0.3, seconds=0)
    yield from robot.swing({side: parked(robot, side)})


def draw_back(robot: Pilot, grip: Grip, distance_m: float) -> Script:
    """Bring an object slowly back the way the hand came, level."""
    tool = robot.tool_pose(grip.side)
    x, y, _ = -distance_m * tool[:3, 2] / math.cos(_DIP_RAD)
    yield from robot.move(grip.side, shifted(x, y) @ tool, speed=0.3)


def pour(robot: Pilot, grip: Grip, *, mouth: str, into: str, height_m: float) -> Script:
    """Tip a container sideways, its mouth `height_m` above the zone `into`, then right it again."""
    side, inward = grip.side, -LEFTWARD[grip.side]
    robot.watch(robot.pose(into) @ shifted(z_m=-0.08))
    tool_in_mouth = seen_from(robot.pose(mouth), robot.pose(grip.name)) @ grip.tool_in_object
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

    yield from robot.move(side, tipped(0), speed=0.8)
    while (yield from has_moved(robot, into)):
        above[:3, 3] = robot.pose(into)[:3, 3] + (0, 0, height_m)
        yield from robot.move(side, tipped(0), speed=0.8)
    yield from robot.follow(side, tipped, 3.5)
    yield from robot.wait(1.5)
    yield from robot.follow(side, lambda share: tipped(1 - share), 2.0)


def press(robot: Pilot, side: str, name: str, *, again_after_s: float | None = None) -> Script:
    """Push a button along its -x with shut fingertips, once or twice, and park."""
    yield from robot.look()
    button = robot.pose(name)
    robot.watch(button @ shifted(z_m=-0.1))
    heading_rad = yaw_rad(button) + math.pi

    def tip_at(x_m: float) -> Floats:
        tip = pointing(
            (button @ shifted(x_m))[:3, 3], heading_rad - _INWARD_RAD * LEFTWARD[side], 0.1
        )
        return tip @ TIP_TO_TOOL

    def push() -> Script:
        yield from robot.move(side, tip_at(0.009), speed=0.4)
        yield from robot.wait(0.2)
        yield from robot.move(side, tip_at(0.06))

    yield from robot.grip(side, 0.0, seconds=0)
    yield from robot.move(side, tip_at(0.06))
    first = list(push())
    yield from first
    if again_after_s is not None:
        yield from robot.wait(again_after_s - len(first) / CONTROL_HZ)
        yield from push()
    yield from robot.swing({side: parked(robot, side)})
