"""A plan for each task. They know how large things are, and find out where they are."""

import inspect
import math

import numpy as np
from scipy.spatial.transform import Rotation

from tests.agent.scripted import sight
from tests.agent.scripted.robot import rotation
from tests.agent.scripted.sight import toward

UP = np.array([0.0, 0.0, 1.0])
LEFTWARD = {"left": 1, "right": -1}
DIP_RAD = 0.4
# Height, width at the waist, and width at 14.5 cm.
PRODUCTS_M = {
    "can": (0.118, 0.062, 0.0),
    "bottle": (0.165, 0.056, 0.035),
    "carton": (0.165, 0.066, 0.062),
    "cereal box": (0.15, 0.09, 0.09),
}
BAG_M = 0.15

PRESS = """
def seen():
    state = observe()
    parts = (state[key]["head"] for key in ("depth_m", "intrinsics", "camera_to_base"))
    return without_hands(point_cloud(*parts), state["hands"])

def find_hopper():
    points = seen()
    return hopper(points, surface_m(points, 0.7, 1.1))

move_body(lift_m=0.42)
for side, leftward in (("left", 1), ("right", -1)):
    move_to(side, {"x": 0.45, "y": 0.35 * leftward, "z": 1.16, "gripper": 0, **aim(side, dip=0.1)})
for yaw in (0, 0.8, -0.8):
    look(yaw, 0.15, 0.5)
    if (rim := find_hopper()) is not None:
        break
turn_base(math.atan2(rim[1], rim[0]) + 0.15, 0.25)
move_base(math.hypot(*rim[:2]) - 0.9, 0.18)
look(-0.2, 0.25, 0.5)
spot, heading = button(seen(), find_hopper())
"""
PUSH = """
def tips_at(gap_m):
    x, y, z = spot - (gap_m + 0.022) * toward(heading)
    return move_to("right", {"x": x, "y": y, "z": z, **aim("right", heading + 0.3, 0.1)})

tips_at(0.03)
for pause_s in (3.5, 1.5):
    tips_at(-0.009)
    tips_at(0.03)
    wait(pause_s)
"""


def plan_for(robot):
    if "button" in robot.task:
        return brew()
    return pour(robot) if "beans" in robot.task else take_drink(robot)


def brew():
    """It drives up to the machine, all in Python."""
    yield "execute_python", {"code": inspect.getsource(sight) + PRESS}
    yield "execute_python", {"code": PUSH}


def take_drink(robot):
    side = robot.shut_hand()
    heading_rad, start = robot.heading_rad(side), robot.position(side)
    yield from robot.drive(-0.15)
    yield from robot.move(side, axes=rotation(heading_rad, 0.15), gripper=1)
    points = robot.points("head", side)
    shelf = sight.surface_m(points, start[2] - 0.3, start[2] - 0.03)
    wanted = next(name for name in PRODUCTS_M if name in robot.task)

    def across(thing, low_m, high_m):
        band = thing[(thing[:, 2] > shelf + low_m) & (thing[:, 2] < shelf + high_m)]
        return np.ptp(band[:, 1]) if len(band) else 0.0

    def misfit(thing):
        sizes = thing[:, 2].max() - shelf, across(thing, 0.02, 0.1), across(thing, 0.14, 0.16)
        return math.dist(sizes, PRODUCTS_M[wanted]) + 0.03 * abs(thing[:, 1].mean() - start[1])

    drink = min(sight.things_on(points, shelf, 0.22), key=misfit)
    height_m = PRODUCTS_M[wanted][0] - 0.05
    grasp = np.array([drink[:, 0].min() + 0.033, sight.middle(drink)[1], shelf + height_m])
    axes = rotation(heading_rad, DIP_RAD)
    ahead_m = grasp[0] - 0.83
    grasp[0] -= ahead_m
    yield from robot.move(side, grasp - 0.13 * toward(heading_rad) + 0.02 * UP, axes)
    yield from robot.drive(ahead_m)
    yield from robot.move(side, grasp)
    yield from robot.move(side, gripper=0)
    yield from robot.move(side, grasp + 0.03 * UP)
    yield from robot.drive(-0.2)
    yield from robot.wait(2.0)


def way_to(point, goal_m):
    """The turn and then the drive that bring a point to (x, y)."""
    distance_m = math.hypot(*point[:2])
    aside_rad = math.asin(goal_m[1] / distance_m)
    return math.atan2(point[1], point[0]) - aside_rad, distance_m * math.cos(aside_rad) - goal_m[0]


def pour(robot):
    side = robot.shut_hand()
    leftward = LEFTWARD[side]
    yield from robot.move(side, robot.position(side) + 0.08 * UP, gripper=1)
    yield from robot.drive(-0.2)
    yield from robot.look(0.3 * leftward, 0.3)
    points = robot.points("head", side)
    counter = sight.surface_m(points, 0.7, 1.1)
    rim = sight.hopper(points, counter)

    def misfit(thing):
        size = math.hypot(*np.ptp(thing[:, :2], axis=0))
        return abs(thing[:, 2].max() - counter - BAG_M) + 0.3 * abs(size - 0.11)

    bag = min(sight.things_on(points, counter, 0.3), key=misfit)
    top = sight.middle(bag[bag[:, 2] > counter + BAG_M - 0.02])
    heading_rad = sight.face_heading(bag[bag[:, 2] < counter + 0.12], robot.heading_rad(side))
    spot = np.array([*top[:2], counter])

    at_hand_m = (0.76, np.clip(spot[1], -0.33, 0.33))
    turn_rad, ahead_m = way_to(spot, at_hand_m)
    spot, rim = Rotation.from_euler("z", -turn_rad).apply([spot, rim]) - (ahead_m, 0, 0)
    heading_rad = leftward * np.clip(leftward * (heading_rad - turn_rad), -0.35, 0.35)
    axes, grasp = rotation(heading_rad, DIP_RAD), spot + 0.065 * UP
    yield from robot.turn(turn_rad)
    yield from robot.move(side, grasp - 0.12 * axes[:, 2], axes)
    yield from robot.drive(ahead_m)
    yield from robot.move(side, grasp)
    yield from robot.move(side, gripper=0)
    yield from robot.move(side, grasp + 0.22 * UP)

    goal_m = (0.82, 0.0)
    turn_rad, ahead_m = way_to(rim, goal_m)
    yield from robot.turn(turn_rad)
    yield from robot.drive(ahead_m)
    pointing_rad = -0.4 * leftward
    held = rotation(pointing_rad, DIP_RAD)
    for share in (0, 0.3, 0.55, 0.8, 1):
        tilt = Rotation.from_rotvec(toward(pointing_rad) * leftward * share * 2.03).as_matrix()
        aside_m = 0.2 * max(0, 1 - share / 0.55) + 0.015
        mouth = np.array([goal_m[0] - 0.2 * aside_m, aside_m * leftward, rim[2] + 0.11])
        yield from robot.move(side, mouth - (BAG_M - 0.065) * tilt[:, 2], tilt @ held)
    yield from robot.wait(2.0)
    yield from robot.move(side, np.array([0.75, 0.25 * leftward, rim[2] + 0.03]), held)
    yield from robot.drive(-ahead_m)
    yield from robot.turn(-turn_rad)
    yield from robot.move(side, grasp + 0.05 * UP, axes)
    yield from robot.move(side, grasp + 0.001 * UP)
    yield from robot.move(side, gripper=1)
    yield from robot.move(side, grasp - 0.12 * axes[:, 2])
    yield from robot.wait(1.5)
