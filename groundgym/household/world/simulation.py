"""The running simulation, and the named quantities that predicates and mechanisms read."""

import math
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple, Protocol, TypeVar

import mujoco
import numpy as np

from groundgym.household.world.geoms import SOLID_ONLY
from groundgym.household.world.layout import Blueprint
from groundgym.household.world.model import SUBSTEPS, compile_layout
from groundgym.household.world.robot.base import BaseDrive
from groundgym.household.world.robot.model import (
    BASE_JOINTS,
    JAW_TRAVEL_M_PER_RAD,
    JAWS,
    joint_addresses,
    servo_controls,
)
from groundgym.household.world.robot.stiction import Stiction
from groundgym.robot.links import GRIPPER_COLUMN, SIDES
from groundgym.scenes.primitives import Floats, Part, Primitives
from groundgym.sim_bridge.backend import SimulatorError
from groundgym.sim_bridge.robot import CONTROL_HZ, JOINTS

_SETTLE_ROWS = 4
_JOINT_UNITS = np.ones(JOINTS.stop)  # The model's, to a radian of an action.
_JOINT_UNITS[list(GRIPPER_COLUMN.values())] = JAW_TRAVEL_M_PER_RAD
_DOWN = np.array([0.0, 0.0, -1.0])


class Mechanism(Protocol):
    """State beyond rigid bodies, such as a liquid, that follows from measured poses."""

    def update(self) -> None:
        """Advance by one control step."""

    def decals(self) -> list["Decal"]:
        """What there is to draw now."""
        return []

    def readings(self) -> dict[str, float]:
        """The state, for privileged observations."""
        return {}


M = TypeVar("M", bound=Mechanism)


class Box:
    """A zone, or the box around a piece. Its arrays are live views of the simulation."""

    def __init__(self, model: mujoco.MjModel, data: mujoco.MjData, name: str) -> None:
        site = model.site(name).id
        self.center_m: Floats = data.site_xpos[site]
        self.rotation: Floats = data.site_xmat[site].reshape(3, 3)
        self.half_size_m: Floats = model.site_size[site]
        self.body = int(model.site_bodyid[site])

    def tilt_rad(self) -> float:
        """The angle between its z axis and the vertical."""
        return math.acos(max(-1.0, min(1.0, self.rotation.item(2, 2))))

    def to_local(self, points_m: Floats) -> Floats:
        return (points_m - self.center_m) @ self.rotation

    def to_world(self, points_m: Floats) -> Floats:
        return self.center_m + points_m @ self.rotation.T


class Decal(NamedTuple):
    """Parts that are drawn and not simulated, in a box's frame or else the world's."""

    frame: Box | None
    parts: list[Part]


class World:
    """A settled layout with the robot at rest in it. `world["cup"]` is that piece or zone.

    Poses and contacts are those that MuJoCo computed for the last substep. Nothing here recomputes
    them, so looking at the world never changes what happens next.
    """

    def __init__(self, layout: Blueprint) -> None:
        self.layout = layout
        self.light = layout.light
        self.model, self._appearance = compile_layout(layout)
        self.data = mujoco.MjData(self.model)
        self.mechanisms: list[Mechanism] = []
        self.after_substep: Callable[[], None] | None = None  # For what is briefer than a row.
        self.rows = 0
        self.last_row = [*layout.posture, 0.0, 0.0]

        model = self.model
        self.robot_bodies = frozenset(
            np.flatnonzero(model.body_rootid == model.body("base").id).tolist()
        )
        self.base = self["base"]
        self.fingers = {side: [self[f"{side}_{jaw}_finger"] for jaw in JAWS] for side in SIDES}
        self.fingertips = [finger for pair in self.fingers.values() for finger in pair]
        self.loose = {self[piece.name].body: piece for piece in layout.pieces if piece.mass_kg}
        self.loose_boxes = [self[piece.name] for piece in self.loose.values()]
        self.tools = {side: self[f"{side}_tool"] for side in SIDES}
        self._geom_body = model.geom_bodyid
        self._cloth_body = np.array([model.body(cloth.name).id for cloth in layout.cloths])
        self._contacts: list[list[int]] | None = None
        self._ctrl = self.data.ctrl
        self.base_pose = self.data.qpos[: len(BASE_JOINTS)]
        self._joint_addresses = joint_addresses(model)
        self._start_robot()
        self._drive = BaseDrive(self.base_pose.tolist())
        self._stiction = Stiction(self)
        for _ in range(_SETTLE_ROWS):
            self.step([*layout.posture, 0.0, 0.0])
        self.rows = 0

    def __getitem__(self, name: str) -> Box:
        return Box(self.model, self.data, name)

    @property
    def targets(self) -> list[float]:
        """Of the joints, in the last row."""
        return self.last_row[JOINTS]

    def install(self, mechanism: M) -> M:
        """Have `mechanism` updated after every step, and drawn."""
        self.mechanisms.append(mechanism)
        return mechanism

    def step(self, action: list[float]) -> None:
        """Run one row of actions."""
        wheels = self._drive.speeds(self.base_pose.tolist(), action[-2], action[-1])
        self._ctrl[:] = (*servo_controls(self.model, self.data, action[JOINTS]), *wheels)
        self.last_row = action
        before_s = self.data.time
        if self.after_substep:
            for _ in range(SUBSTEPS):
                mujoco.mj_step(self.model, self.data)
                self.after_substep()
        else:
            mujoco.mj_step(self.model, self.data, SUBSTEPS)
        # MuJoCo answers a divergence by resetting everything, which must not pass for motion.
        if self.data.time < before_s + 0.99 / CONTROL_HZ:
            raise SimulatorError(f"the physics diverged at row {self.rows}")
        self.rows += 1
        self._contacts = None
        self._stiction.update()
        for mechanism in self.mechanisms:
            mechanism.update()

    def touching(self, box: Box) -> set[int]:
        """The bodies in contact with a piece or a cloth."""
        if self._contacts is None:
            contact = self.data.contact
            bodies = self._geom_body[contact.geom]
            if self.layout.cloths:  # A cloth's side of a contact has no geom.
                bodies = np.where(contact.geom < 0, self._cloth_body[contact.flex], bodies)
            self._contacts = bodies.tolist()
        body = box.body
        return {a + b - body for a, b in self._contacts if a == body or b == body}

    def primitives(self) -> Primitives:
        """Every geom where it is now. Each primitive's `instance` is its geom's id."""
        local, data = self._appearance, self.data
        rotation = data.geom_xmat[local.instance].reshape(-1, 3, 3)
        # Only a capsule's ends are off its geom's centre, along z.
        center_m = data.geom_xpos[local.instance] + rotation[:, :, 2] * local.center_m[:, 2:]
        return replace(local, center_m=center_m, rotation=rotation)

    def joints(self) -> Floats:
        """The 20 driven joints, in action order."""
        return self.data.qpos[self._joint_addresses] / _JOINT_UNITS

    def joint_speeds(self) -> Floats:
        """Those of `joints`. The robot comes first in the model, so its addresses are the same."""
        return self.data.qvel[self._joint_addresses] / _JOINT_UNITS

    def below(self, point_m: Floats, *, ignore: Box) -> tuple[int, Floats]:
        """The first solid body straight down from a point, and where it is met."""
        geom = np.empty(1, dtype=np.int32)
        drop_m = mujoco.mj_ray(
            self.model, self.data, point_m, _DOWN, SOLID_ONLY, True, ignore.body, geom
        )
        if drop_m < 0:
            return 0, point_m * (1, 1, 0)
        return int(self._geom_body[geom[0]]), point_m + drop_m * _DOWN

    def _start_robot(self) -> None:
        start, posture = self.layout.robot, self.layout.posture
        self.base_pose[:] = start.x_m, start.y_m, start.yaw_rad
        self.data.qpos[self._joint_addresses] = posture
        for side, column in GRIPPER_COLUMN.items():
            opening_m = posture[column] * JAW_TRAVEL_M_PER_RAD
            for jaw in JAWS:
                self.data.joint(f"{side}_{jaw}_finger").qpos = opening_m
        self.data.act[:] = posture  # Each servo's speed-limited target.
