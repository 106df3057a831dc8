"""Static friction in a grasp.

MuJoCo leaves the centripetal term out of its contacts, and their friction has no memory of where
it began. So whatever the force, a thing creeps out of a hand that jitters, by about 1 mm a second.
"""

import math
from typing import TYPE_CHECKING

import mujoco

from groundgym.robot.links import GRIPPER_COLUMN
from groundgym.scenes.primitives import Floats

if TYPE_CHECKING:
    from groundgym.household.world.simulation import World

_PLAY_M = 0.001  # Soft contacts give by about this much, and come back.
_SLIP_M = 0.0025  # What goes farther in a row is sliding, and is left to.
_SQUEEZE = 0.1  # Of a gripper's full force.


class Stiction:
    """Takes back the creep of what a hand squeezes aloft. It leaves speeds alone, so a thing that
    friction cannot hold gathers speed and falls."""

    def __init__(self, world: "World") -> None:
        self._world = world
        model = world.model
        self._free = {
            body: box
            for body, box in zip(world.loose, world.loose_boxes, strict=True)
            if model.jnt_type[model.body_jntadr[body]] == int(mujoco.mjtJoint.mjJNT_FREE)
        }
        self._movable = world.robot_bodies | self._free.keys()
        self._forces = world.data.actuator_force
        self._least_forces = {
            side: _SQUEEZE * model.actuator_forcerange[column, 0]
            for side, column in GRIPPER_COLUMN.items()
        }
        # By hand, the body and its own point that was at the tool centre.
        self._anchors: dict[str, tuple[int, Floats]] = {}

    def update(self) -> None:
        for side, column in GRIPPER_COLUMN.items():
            if self._forces.item(column) < self._least_forces[side]:  # Shutting is negative.
                self._hold(side)

    def _hold(self, side: str) -> None:
        world = self._world
        outer, inner = world.fingers[side]
        pinched = world.touching(outer) & world.touching(inner) & self._free.keys()
        if len(pinched) != 1:
            return
        box, tool_m = self._free[pinched.pop()], world.tools[side].center_m
        if not world.touching(box) <= self._movable:
            return
        body, anchor_m = self._anchors.get(side, (None, tool_m))
        back_m = tool_m - box.to_world(anchor_m)
        strayed_m = math.hypot(*back_m)
        if body != box.body or strayed_m > _SLIP_M:
            self._anchors[side] = box.body, box.to_local(tool_m)
        elif strayed_m > _PLAY_M:
            position_m = world.data.joint(world.loose[box.body].name).qpos[:3]
            position_m += back_m * (1 - _PLAY_M / strayed_m)
