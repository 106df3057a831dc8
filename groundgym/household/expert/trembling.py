"""How a hand that trembles takes a thing and lets it go.

Open jaws that linger by a thing bat it about, so the hand is quick. It cannot be quick enough to
leave a tall thing standing, and so first presses its fingertips on the surface, which stills it.
"""

import math

from groundgym.household.expert.pilot import Grip, Pilot, Script
from groundgym.robot.links import GRIPPER_COLUMN
from groundgym.robot.poses import shifted, turned
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.robot import ACTION_HIGH, CONTROL_HZ

HOLD_M = 0.045  # From the side. A knock so low slides a thing rather than tips it.
DIP_RAD = 0.1  # From the side. Steeper jaws hit the surface, and wring the thing over.
STAND_OFF_M = 0.02  # More than a steady hand's.
DROP_M = 0.015  # For what need not stand.
_HIGHER_M = 0.024  # A cup that the palm pins shoots off the table.
_BRACE_M, _BRACED_DIP_RAD = 0.04, 0.4  # The hand is sent so far below the surface.
_DEEPER_M = 0.015  # Or a round thing squirts out at the fingertips.
_LOWER_M = 0.008  # Or the jaws shut on no more than a flat thing's top edge.
_FEELS = 6
_LOOSE = 0.25  # Of the jaws' travel: they are this far open before the hand leaves.


def hold_height_m(steady_m: float, *, is_round: bool, from_side: bool, is_lying: bool) -> float:
    """How far from a thing's base to take it, given where a steady hand would."""
    if is_lying:
        return min(steady_m, 0.08)
    if from_side:
        return min(steady_m, HOLD_M)
    is_cup_sized = is_round and 0.055 < steady_m < 0.1
    return steady_m + _HIGHER_M * is_cup_sized


def snatch(robot: Pilot, side: str, tool: Floats) -> Script:
    """Dart to a grasp, and arrive with the jaws already shutting."""
    if tool[2, 2] < -0.8:
        yield from robot.dart(side, shifted(z_m=-_LOWER_M) @ tool, 4, shut_within_m=0.015)
        yield from robot.grip(side, 0.0, seconds=0.15)
        yield from robot.dart(side, shifted(z_m=0.002) @ tool, 2)  # Pressed down, they would jam.
    else:
        deeper = shifted(*(_DEEPER_M * tool[:2, 2])) @ tool
        yield from robot.dart(side, deeper, 7, shut_within_m=0.025)


def feel_for(robot: Pilot, side: str) -> Script:
    """Look until shut jaws both touch something. A shake lifts one off now and then."""
    yield from robot.look()
    for _ in range(_FEELS * robot.trembles):
        if robot.holding(side) or robot.gripping(side):
            return
        yield from robot.wait(1 / CONTROL_HZ)
        yield from robot.look()


def brace(robot: Pilot, grip: Grip, release: Floats, *, share: float = 1.0) -> Script:
    """Press a thing that is held from the side on its spot, until the hand is down too."""
    robot.checks.pop(grip.side, None)  # It slides up between the jaws.
    depth_m = grip.tool_in_object[2, 3] + share * _BRACE_M
    release = release @ turned((0, -max(_BRACED_DIP_RAD + math.asin(release[2, 2]), 0.0), 0))
    yield from robot.dart(grip.side, shifted(z_m=-depth_m) @ release, 6)


def spring_back(robot: Pilot, side: str, opening: float) -> Script:
    """Open the jaws, and dart back along the fingers as soon as they are loose."""
    column = GRIPPER_COLUMN[side]
    loose = min(robot.state["joints"][column] / ACTION_HIGH[column] + _LOOSE, 0.99 * opening)
    yield from robot.grip(side, opening, seconds=0)
    while robot.opening(side) < loose:
        yield from robot.wait(1 / CONTROL_HZ)
    yield from robot.dart(side, robot.tool_pose(side) @ shifted(z_m=-0.1), 6)
