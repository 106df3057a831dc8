"""The robot's links, hands, servos and wheels, added to a MuJoCo model."""

import math
from typing import NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

from groundgym.household.world.geoms import Geoms, Group
from groundgym.household.world.robot.shell import FINGERTIP_M, SHELLS
from groundgym.robot import links
from groundgym.robot.links import GRIPPER_COLUMN, SAME, Link
from groundgym.sim_bridge.robot import ACTION_HIGH, ACTION_LOW, ACTION_NAMES, JOINTS, LIFT

JAWS = ("outer", "inner")
BASE_JOINTS = ("base_x", "base_y", "base_yaw")
JAW_TRAVEL_M_PER_RAD = 0.06 / (math.pi / 4)  # Each jaw's, so a gripper opens to 12 cm.

_GYRATION_M = {"base": 0.25, "torso": 0.2}  # The radius of a link's inertia, if not 6 cm.
_ARM_GROUPS = {"left": Group.LEFT_ARM, "right": Group.RIGHT_ARM}


class _Servo(NamedTuple):
    """A position servo, in metres and newtons for a slide, else radians and newton metres."""

    stiffness: float
    max_effort: float
    max_speed: float
    armature: float  # Enough that one step at full effort cannot overshoot the damping.


_SHOULDER = _Servo(2400, 60, 3.0, 1.0)
_WRIST = _Servo(800, 25, 3.0, 0.4)
_LIFT = _Servo(60_000, 600, 0.3, 20.0)
_LEAN = _Servo(12_000, 200, 0.8, 5.0)
_NECK = _Servo(200, 8, 2.0, 0.1)
_GRIPPER = _Servo(4000, 50, 0.15, 1.0)
_SERVOS = [*([_SHOULDER] * 4 + [_WRIST] * 3) * 2, _LIFT, _LEAN, _NECK, _NECK, _GRIPPER, _GRIPPER]
_SERVO_LAG_S = 0.05  # Damping over stiffness. One control period smooths the steps in a target.
_HAS_PID = hasattr(mujoco.MjsActuator, "set_to_pid")  # From MuJoCo 3.12 on.


def add_robot(spec: mujoco.MjSpec, geoms: Geoms) -> None:
    """Add the robot at the world's origin, with an actuator for each of the 20 driven joints in
    action order, and then the base's forward, sideways and yaw speeds."""
    base = _add_link(spec, geoms, "base", Link("world", (0, 0, 0), SAME, 90.0))[0]
    base.add_joint(name="base_x", type=mujoco.mjtJoint.mjJNT_SLIDE, axis=(1, 0, 0))
    base.add_joint(name="base_y", type=mujoco.mjtJoint.mjJNT_SLIDE, axis=(0, 1, 0))
    base.add_joint(name="base_yaw", armature=10.0)
    base.add_site(name="base")
    for name, link in links.LINKS.items():
        _add_link(spec, geoms, name, link)
        if name.endswith("_hand"):
            _add_jaws(spec, geoms, name.removesuffix("_hand"))
    for name, (on, at_m, right, up, fov_y_deg) in links.CAMERA_MOUNTS.items():
        spec.body(on).add_camera(name=name, pos=at_m, xyaxes=(*right, *up), fovy=fov_y_deg)
    for column, servo in enumerate(_SERVOS):
        _add_servo(spec, column, servo)
    _add_wheels(spec)


def servo_controls(model: mujoco.MjModel, data: mujoco.MjData, targets: list[float]) -> list[float]:
    """The controls that move each servo's setpoint to its target, at its top speed."""
    if _HAS_PID:
        return targets
    # The setpoint integrates a speed, and the end of its range stops it at the target.
    model.actuator_actrange[JOINTS] = np.sort(np.column_stack([data.act, targets]))
    return (np.sign(targets - data.act) * model.actuator_ctrlrange[JOINTS, 1]).tolist()


def joint_addresses(model: mujoco.MjModel) -> NDArray[np.intp]:
    """Where `qpos` holds the 20 driven joints. A gripper's entry is its outer jaw, in metres."""
    names = list(ACTION_NAMES[JOINTS])
    for side, column in GRIPPER_COLUMN.items():
        names[column] = f"{side}_outer_finger"
    return np.array([model.joint(name).qposadr[0] for name in names], dtype=np.intp)


def _add_link(
    spec: mujoco.MjSpec, geoms: Geoms, name: str, link: Link
) -> tuple[mujoco.MjsBody, list[mujoco.MjsGeom]]:
    """A link with its joint and its shell. Returns its body and its solid geoms."""
    body = spec.body(link.parent).add_body(
        name=name,
        pos=link.offset_m,
        quat=link.quat,
        mass=link.mass_kg,
        ipos=(0, 0, 0),
        inertia=[link.mass_kg * _GYRATION_M.get(name, 0.06) ** 2] * 3,
        explicitinertial=True,
        gravcomp=1,
    )
    if (column := link.column) is not None:
        kind = mujoco.mjtJoint.mjJNT_SLIDE if column == LIFT else mujoco.mjtJoint.mjJNT_HINGE
        limits = (ACTION_LOW[column], ACTION_HIGH[column])
        body.add_joint(name=ACTION_NAMES[column], type=kind, range=limits)
    words = name.split("_")
    solid, trim = SHELLS.get(words[-1], ((), ()))
    frame = body.add_frame(quat=links.Z_TO_UP if name in ("torso", "head") else SAME)
    solids = geoms.add(body, solid, _ARM_GROUPS.get(words[0], Group.TRUNK))
    for geom in (*solids, *geoms.add(body, trim, Group.TRIM)):
        geom.set_frame(frame)
    return body, solids


def _add_jaws(spec: mujoco.MjSpec, geoms: Geoms, side: str) -> None:
    hand = f"{side}_hand"
    spec.body(hand).add_site(name=f"{side}_tool", pos=(0, 0, links.TOOL_OFFSET_M))
    # One motor pulls both jaws through a tendon, and gears keep them level.
    tendon = spec.add_tendon(name=ACTION_NAMES[GRIPPER_COLUMN[side]])
    for jaw, quat in zip(JAWS, (SAME, (0, 0, 0, 1)), strict=True):
        name = f"{side}_{jaw}_finger"
        finger, pads = _add_link(spec, geoms, name, Link(hand, (0, 0, 0), quat, 0.05))
        finger.add_joint(
            name=name,
            type=mujoco.mjtJoint.mjJNT_SLIDE,
            axis=(0, 1, 0),
            range=(0, JAW_TRAVEL_M_PER_RAD * math.pi / 4),
            armature=_GRIPPER.armature,
        )
        finger.add_site(name=name, pos=(0, 0, FINGERTIP_M))
        tendon.wrap_joint(name, 0.5)
        for pad in pads:
            pad.condim, pad.priority, pad.friction = 4, 1, (1.0, 0.01, 0.0001)
    spec.add_equality(
        type=mujoco.mjtEq.mjEQ_JOINT,
        name1=f"{side}_outer_finger",
        name2=f"{side}_inner_finger",
        solref=(0.01, 1),
    )


def _add_servo(spec: mujoco.MjSpec, column: int, servo: _Servo) -> None:
    name = ACTION_NAMES[column]
    actuator = spec.add_actuator(name=name, target=name, trntype=mujoco.mjtTrn.mjTRN_JOINT)
    unit = 1.0  # Of the joint, for one of the action's.
    if servo is _GRIPPER:
        unit = JAW_TRAVEL_M_PER_RAD
        actuator.trntype = mujoco.mjtTrn.mjTRN_TENDON
        actuator.gear[0] = 1 / unit
    else:
        spec.joint(name).armature = servo.armature
    stiffness = servo.stiffness * unit**2
    gains, speed = {"kp": stiffness, "kv": stiffness * _SERVO_LAG_S}, servo.max_speed / unit
    if _HAS_PID:
        actuator.set_to_pid(**gains, slewmax=speed, ctrlspec=int(mujoco.mjtCtrlInput.mjINPUT_POS))
    else:
        actuator.set_to_intvelocity(**gains)
        actuator.ctrlrange, actuator.actrange = (-speed, speed), (-1, 1)
        actuator.actearly = True
    actuator.forcerange = (-servo.max_effort * unit, servo.max_effort * unit)


def _add_wheels(spec: mujoco.MjSpec) -> None:
    # Wheels grip sideways far harder than their motors push, so the base cannot slide along a wall.
    for name, axis, gain, max_effort in (
        ("forward", 0, 10_000, 200),
        ("sideways", 1, 50_000, 5000),
        ("yaw", 5, 3000, 100),
    ):
        actuator = spec.add_actuator(name=name, target="base", trntype=mujoco.mjtTrn.mjTRN_SITE)
        actuator.gear = [float(index == axis) for index in range(6)]
        actuator.set_to_velocity(kv=gain)
        actuator.forcerange = (-max_effort, max_effort)
