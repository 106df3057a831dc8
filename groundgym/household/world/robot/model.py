"""The robot's links, joints, servos and camera mounts, added to a MuJoCo model."""

import math
from typing import NamedTuple

import mujoco
import numpy as np
from numpy.typing import NDArray

from groundgym.household.world.geoms import Geoms, Group
from groundgym.household.world.robot import shell
from groundgym.scenes.primitives import Vec3
from groundgym.sim_bridge.robot import (
    ACTION_HIGH,
    ACTION_LOW,
    ACTION_NAMES,
    HEAD_PITCH,
    HEAD_YAW,
    JOINTS,
    LEAN,
    LEFT_ARM,
    LEFT_GRIPPER,
    LIFT,
    RIGHT_ARM,
    RIGHT_GRIPPER,
)

Quat = tuple[float, float, float, float]

SIDES = ("left", "right")
ARM_COLUMNS = {"left": LEFT_ARM, "right": RIGHT_ARM}
GRIPPER_COLUMN = {"left": LEFT_GRIPPER, "right": RIGHT_GRIPPER}
JAWS = ("outer", "inner")
BASE_JOINTS = ("base_x", "base_y", "base_yaw")

TOOL_OFFSET_M = 0.14308
JAW_TRAVEL_M_PER_RAD = 0.06 / (math.pi / 4)  # Each jaw's, so a gripper opens to 12 cm.

_S, _H = math.sqrt(0.5), 0.5
_SAME: Quat = (1, 0, 0, 0)
_Z_TO_LEFT: Quat = (_S, -_S, 0, 0)
_Z_TO_UP: Quat = (_S, _S, 0, 0)
_ORIGIN: Vec3 = (0, 0, 0)

_ARM_MOUNTS: dict[str, tuple[Vec3, Quat]] = {
    "left": ((0, 0.025 + 0.1859, 0), _Z_TO_LEFT),
    "right": ((0, -0.025 - 0.188, 0), (0, 0, _S, -_S)),
}
# Each link's offset, its left and right turns, and its mass.
_ARM_LINKS: tuple[tuple[Vec3, Quat, Quat, float], ...] = (
    (_ORIGIN, _SAME, _SAME, 1.0),
    (_ORIGIN, (_H, -_H, -_H, _H), (_H, -_H, _H, -_H), 1.5),
    ((0, -0.305, 0), (_H, _H, _H, -_H), (_H, _H, -_H, _H), 1.0),
    (_ORIGIN, (0, 0, _S, -_S), (0, 0, _S, -_S), 0.8),
    ((0, -0.1975, 0), (0, 0, _S, -_S), (0, 0, _S, -_S), 0.6),
    (_ORIGIN, _Z_TO_LEFT, _Z_TO_LEFT, 0.5),
    ((0, -0.1805, 0), _Z_TO_UP, _Z_TO_UP, 0.2),
)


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
_SERVO_LAG_S = 0.05  # Damping over stiffness. One control period smooths the steps in a target.
_HAS_PID = hasattr(mujoco.MjsActuator, "set_to_pid")  # From MuJoCo 3.12 on.


def add_robot(spec: mujoco.MjSpec, geoms: Geoms) -> None:
    """Add the robot at the world's origin, with an actuator for each of the 20 driven joints in
    action order, and then the base's forward, sideways and yaw speeds."""
    base = _link(spec.worldbody, "base", _ORIGIN, _SAME, 90.0, size_m=0.25)
    base.add_joint(name="base_x", type=mujoco.mjtJoint.mjJNT_SLIDE, axis=(1, 0, 0))
    base.add_joint(name="base_y", type=mujoco.mjtJoint.mjJNT_SLIDE, axis=(0, 1, 0))
    base.add_joint(name="base_yaw", armature=10.0)
    base.add_site(name="base")
    _dress(geoms, base, shell.BASE, Group.TRUNK)

    servos = {LIFT: _LIFT, LEAN: _LEAN, HEAD_YAW: _NECK, HEAD_PITCH: _NECK}
    chest = _add_trunk(base, geoms)
    for side in SIDES:
        _add_hand(spec, _add_arm(chest, side, geoms), side, geoms)
        servos[GRIPPER_COLUMN[side]] = _GRIPPER
        servos.update(enumerate([_SHOULDER] * 4 + [_WRIST] * 3, ARM_COLUMNS[side].start))
    for column, servo in sorted(servos.items()):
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


def _link(
    parent: mujoco.MjsBody, name: str, at_m: Vec3, quat: Quat, mass_kg: float, size_m: float = 0.06
) -> mujoco.MjsBody:
    return parent.add_body(
        name=name,
        pos=at_m,
        quat=quat,
        mass=mass_kg,
        ipos=_ORIGIN,
        inertia=[mass_kg * size_m**2] * 3,
        explicitinertial=True,
        gravcomp=1,
    )


def _drive(link: mujoco.MjsBody, column: int) -> None:
    kind = mujoco.mjtJoint.mjJNT_SLIDE if column == LIFT else mujoco.mjtJoint.mjJNT_HINGE
    link.add_joint(
        name=ACTION_NAMES[column], type=kind, range=(ACTION_LOW[column], ACTION_HIGH[column])
    )


def _dress(
    geoms: Geoms, link: mujoco.MjsBody, parts: shell.Shell, group: Group, quat: Quat = _SAME
) -> list[mujoco.MjsGeom]:
    frame = link.add_frame(quat=quat)
    solids = geoms.add(link, parts.solid, group)
    for geom in (*solids, *geoms.add(link, parts.trim, Group.TRIM)):
        geom.set_frame(frame)
    return solids


def _add_camera(link: mujoco.MjsBody, name: str, at_m: Vec3, right: Vec3, up: Vec3) -> None:
    link.add_camera(name=name, pos=at_m, xyaxes=(*right, *up), fovy=70)


def _add_trunk(base: mujoco.MjsBody, geoms: Geoms) -> mujoco.MjsBody:
    lift = _link(base, "lift", (0, 0, 0.6485), _SAME, 6.0)
    torso = _link(lift, "torso", (0.131, 0, 0), _Z_TO_LEFT, 10.0, size_m=0.2)
    neck = _link(torso, "neck", (0, -0.441, 0), _Z_TO_UP, 0.4)
    head = _link(neck, "head", (0.050238, 0, 0.060065), _Z_TO_LEFT, 1.0)
    for link, column, parts, upright in (
        (lift, LIFT, shell.LIFT, _SAME),
        (torso, LEAN, shell.TORSO, _Z_TO_UP),
        (neck, HEAD_YAW, shell.NECK, _SAME),
        (head, HEAD_PITCH, shell.HEAD, _Z_TO_UP),
    ):
        _drive(link, column)
        _dress(geoms, link, parts, Group.TRUNK, upright)
    _add_camera(head, "head", (0.095, -0.055, 0), right=(0, 0, -1), up=(0, -1, 0))
    return _link(torso, "chest", (0, -0.305, 0), _Z_TO_UP, 2.0)


def _add_arm(chest: mujoco.MjsBody, side: str, geoms: Geoms) -> mujoco.MjsBody:
    link = _link(chest, f"{side}_shoulder", *_ARM_MOUNTS[side], 0.5)
    for index, (at_m, left, right, mass_kg) in enumerate(_ARM_LINKS):
        quat = left if side == "left" else right
        link = _link(link, f"{side}_link{index + 1}", at_m, quat, mass_kg)
        _drive(link, ARM_COLUMNS[side].start + index)
        _dress(geoms, link, shell.ARM[index], _group(side))
    return link


def _add_hand(spec: mujoco.MjSpec, wrist: mujoco.MjsBody, side: str, geoms: Geoms) -> None:
    hand = _link(wrist, f"{side}_hand", _ORIGIN, (_S, 0, 0, -_S), 0.5)
    hand.add_site(name=f"{side}_tool", pos=(0, 0, TOOL_OFFSET_M))
    _dress(geoms, hand, shell.HAND, _group(side))
    dip_rad = 0.3
    up = (math.cos(dip_rad), 0, math.sin(dip_rad))
    _add_camera(hand, side, (0.06, 0, 0.05), right=(0, 1, 0), up=up)

    # One motor pulls both jaws through a tendon, and gears keep them level.
    tendon = spec.add_tendon(name=ACTION_NAMES[GRIPPER_COLUMN[side]])
    for jaw, quat in zip(JAWS, (_SAME, (0, 0, 0, 1)), strict=True):
        name = f"{side}_{jaw}_finger"
        finger = _link(hand, name, _ORIGIN, quat, 0.05)
        finger.add_joint(
            name=name,
            type=mujoco.mjtJoint.mjJNT_SLIDE,
            axis=(0, 1, 0),
            range=(0, JAW_TRAVEL_M_PER_RAD * math.pi / 4),
            armature=_GRIPPER.armature,
        )
        finger.add_site(name=name, pos=(0, 0, shell.FINGERTIP_M))
        tendon.wrap_joint(name, 0.5)
        for pad in _dress(geoms, finger, shell.FINGER, _group(side)):
            pad.condim, pad.priority, pad.friction = 4, 1, (1.0, 0.01, 0.0001)
    spec.add_equality(
        type=mujoco.mjtEq.mjEQ_JOINT,
        name1=f"{side}_outer_finger",
        name2=f"{side}_inner_finger",
        solref=(0.01, 1),
    )


def _group(side: str) -> Group:
    return Group.LEFT_ARM if side == "left" else Group.RIGHT_ARM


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
