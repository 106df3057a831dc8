"""What the model is told of the robot and its tools, before the task."""

import math
from collections.abc import Collection

from groundgym.envs.household.agent import sandbox
from groundgym.envs.household.agent.driver import WRIST_TO_TOOL_M, Driver
from groundgym.envs.household.agent.senses import FAR_M, NEAR_M
from groundgym.robot import motions
from groundgym.robot.links import SIDES
from groundgym.sim_bridge.robot import BASE_MAX_CHANGE_PER_ROW, BASE_MAX_SPEED, MAX_CHUNK_ROWS

_GENERAL = f"""\
You drive a simulated two-armed mobile robot in a home, by calling tools. Call one tool in each \
response, and read its result before the next. You have {{budget}} responses, and a bad call costs \
one. You are never shown the score.

Time passes only while a tool moves the robot or waits, for at most {MAX_CHUNK_ROWS} rows of 0.05 \
s in one call. The episode ends by itself on success, or after a minute or two of that time with \
no progress. A grasp counts once the thing has been lifted, carried some 10 cm and held for 2 s. A \
thing is placed once it has stood untouched for 1 s.

A result has a line on what happened, a line with the state, and pictures. The status finish means \
that the motion ran, and not that it did what you hoped, so check the pictures. With partial or \
rejected, read the reason. One camera is in the head, and one is on each hand, behind the fingers.

Units are metres, radians and seconds. base_link is on the floor under the middle of the base, \
with x ahead, y left and z up. The base is round, with a radius of about 0.3 m. The state's `base` \
is in the room's frame.

A row has 22 numbers, by index: 0-6 the left arm and 7-13 the right (each within pi of 0), 14 the \
lift (0 to 0.55 m), 15 the forward lean (0 to 1.57), 16 the head's yaw (within 1.57), 17 its pitch \
(-0.349 to 0.523), 18 and 19 the left and right gripper (0, shut, to 0.785), 20 the base's forward \
speed (within {BASE_MAX_SPEED[0]}) and 21 its yaw rate (within {BASE_MAX_SPEED[1]}). The first 20 \
are absolute positions. The speeds may change by {BASE_MAX_CHANGE_PER_ROW[0]} and \
{BASE_MAX_CHANGE_PER_ROW[1]} a row, and a row with both at 0 must come between driving and \
turning. In the state, `targets` is the last row and `joints` is what is measured. To hold a \
joint, repeat its target."""

_MAP = """\
The map shows what the head has seen of the room from above, with the room's x to the right and y \
up. Light is free floor, dark is furniture or wall, and grey is unseen. The robot and its path are \
marked. `map_bounds_m` has the x and y of its lower left corner, and then of its upper right."""

_DEPTH = f"""\
A depth picture has each pixel's distance along the camera's axis. Its colours run evenly in the \
logarithm from red at {NEAR_M} m, by yellow (0.16), green (0.5) and cyan (1.6), to blue at \
{FAR_M:g} m. Black is no reading."""

_CALIBRATION = """\
`intrinsics` and `camera_to_base` are in OpenCV's axes, with pixel centres at halves."""

_HANDS = f"""\
A hand's position is the point between its jaws, 2 cm behind the fingertips, in base_link. The \
jaws open to about 12 cm. A gripper that stops short of shut has something in it. The state gives \
the directions of the `fingers` and of the `jaws`' travel. A hand that is blocked stops there, \
and says so, which also measures where a surface is. The wrist is {WRIST_TO_TOOL_M:.2f} m behind \
that point, and has to be 0.2 to 0.49 m from the `shoulder`. So a hand works best 0.2 to 0.3 m to \
its own side, and 0.7 to 0.9 m ahead if it points forward, or 0.45 to 0.6 m if it points down. \
The lift and the lean carry both arms along: lower the one or add to the other for low things. \
The hands stick out, so raise them above any furniture before you drive up to it.

A hand's yaw, pitch and roll turn it about base_link's axes from how it began this episode: \
Rz(yaw) Ry(-pitch) Rx(roll) R_initial. They are 0 at the start, however it points. The values \
below point the fingers ahead with the jaws level, dipped by some angle, or else level and spun \
to pour, where a positive spin tips to the right. Adding to yaw swings a hand left about the \
vertical."""

_PYTHON = f"""\
In execute_python these are defined:
- np, math and json. Only the maths of NumPy and of the standard library can be imported.
- move_to(side, targets), move_base(distance_m, speed_m_s), turn_base(angle_rad, speed_rad_s), \
look(yaw_rad, pitch_rad, duration_s), wait(duration_s) and execute_actions(actions). Each returns \
what happened as a dict, and a rejected one does not stop the code, so check its "status" before \
the next. Together they have the {MAX_CHUNK_ROWS} rows of one call.
- move_body(lift_m=None, lean_rad=None), which eases the lift and the lean to new targets.
- swing(side, x, y, z, heading=0, dip=0, spin=0), which takes an empty hand to a pose along a wide \
curve, and unwinds its wrist. Straight moves from the first pose can leave a joint near its limit, \
so swing each hand to a working pose before you drive up to anything.
- observe(), the state as a dict, with a 4x4 "pose" for each hand (z out of the fingers, y along \
the jaws), all 34 joints, and the arrays {{arrays}}.
- aim(side, heading=0, dip=0, spin=0), the yaw, pitch and roll that point the fingers `heading` \
left of ahead and `dip` below level, as in \
move_to("left", {{{{"z": 1.1, **aim("left", dip=0.4)}}}}).
- kinematics.forward(joints, side), a hand's pose, and kinematics.inverse(joints, side, pose), \
which has .joints and .reached.{{cloud}}
There are no files and no network. A call may compute for {sandbox.Limits.time_s:g} s and print \
{sandbox.Limits.characters:,} characters."""

_CLOUD = """
- point_cloud(depth_m, intrinsics, camera_to_base), one camera's (H, W, 3) points in base_link."""

_PRESETS = {
    "level": (0.0, 0.0),
    "dipped 0.4": (0.4, 0.0),
    "dipped 0.8": (0.8, 0.0),
    "straight down": (math.pi / 2, 0.0),
    "spun 1": (0.0, 1.0),
    "spun 2": (0.0, 2.0),
    "spun -1": (0.0, -1.0),
    "spun -2": (0.0, -2.0),
}


def briefing(driver: Driver, tools: Collection[str], budget: int) -> str:
    """The system prompt, which speaks only of the tools and observations that there are."""
    obs, parts = driver.obs, [_GENERAL.format(budget=budget)]
    extras = {"map": _MAP, "depth_m": _DEPTH, "intrinsics": _CALIBRATION}
    parts += [text for key, text in extras.items() if key in obs]
    if "move_to" in tools:
        parts.append("\n".join([_HANDS, *(_presets(driver, side) for side in SIDES)]))
    if "execute_python" in tools:
        arrays = {"pixels": '["pixels"][camera]', "depth_m": '["depth_m"][camera]'}
        listed = [text for key, text in (arrays | {"map": '["map"]'}).items() if key in obs]
        cloud = _CLOUD if obs.keys() >= {"depth_m", "intrinsics"} else ""
        parts.append(_PYTHON.format(arrays=", ".join(listed), cloud=cloud))
    return "\n\n".join(parts)


def _presets(driver: Driver, side: str) -> str:
    def angles(dip_rad: float, spin_rad: float) -> str:
        found = motions.angles_of(motions.pointing(0, dip_rad, spin_rad), driver.initial[side])
        return ", ".join(f"{angle:z.3f}" for angle in found)

    listed = "; ".join(f"{name} ({angles(*preset)})" for name, preset in _PRESETS.items())
    return f"- The {side} hand's (yaw, pitch, roll): {listed}."
