"""The flat state vector, laid out as `sim_bridge.state` says."""

import math

import mujoco
import numpy as np

from groundgym.household.world.aims import Aim
from groundgym.household.world.simulation import Box, World
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.state import NEIGHBOURS, STATE_PARTS, STATE_SIZE


def read_state(world: World, aim: Aim, rungs_left: int) -> Floats:
    """What concerns the thing is zero if the aim has none."""
    base, joints, qvel = world.base, world.joints(), world.data.qvel
    tools, to_base = list(world.tools.values()), base.rotation

    def pose(box: Box, at_m: Floats) -> list[Floats]:
        return [base.to_local(at_m), *(box.rotation.T[::2] @ to_base)]

    parts: dict[str, object] = {
        "joints": joints,
        "joint_speeds": world.joint_speeds(),
        "target_leads": world.targets - joints,
        "base_speeds": (qvel[:2] @ to_base[:2, 0], qvel[2]),
        "hand_poses": [pose(tool, tool.center_m) for tool in tools],
        "progress": (rungs_left, aim.nearness),
    }
    if thing := aim.thing:
        at_m, touching = thing.center_m if aim.at_m is None else aim.at_m, world.touching(thing)
        velocity = np.empty(6)
        kind = mujoco.mjtObj.mjOBJ_BODY
        mujoco.mj_objectVelocity(world.model, world.data, kind, thing.body, velocity, 0)
        others = [box for box in world.loose_boxes if box.body != thing.body]
        others.sort(key=lambda box: math.dist(box.center_m.tolist(), at_m.tolist()))
        neighbours_m = np.zeros((NEIGHBOURS, 2, 3))
        for row, box in zip(neighbours_m, others, strict=False):
            row[:] = (box.center_m - at_m) @ to_base, box.half_size_m
        parts |= {
            "finger_contacts": [tip.body in touching for tip in world.fingertips],
            "thing_pose": pose(thing, at_m),
            "thing_half_size_m": thing.half_size_m,
            "thing_velocity_m_s": velocity[3:] @ to_base,
            "hands_to_thing_m": [(at_m - tool.center_m) @ to_base for tool in tools],
            "thing_in_hands_m": [tool.to_local(at_m) for tool in tools],
            "neighbours_m": neighbours_m,
        }
    if aim.to_goal_m is not None:
        parts["thing_to_goal_m"] = aim.to_goal_m @ to_base
    state = np.zeros(STATE_SIZE)
    for name, values in parts.items():
        state[STATE_PARTS[name]] = np.asarray(values).ravel()
    return state
