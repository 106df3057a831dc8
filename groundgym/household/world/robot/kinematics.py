"""Forward and inverse kinematics of the arms, in the base's frame."""

import mujoco
import numpy as np

from groundgym.household.world.geoms import Geoms
from groundgym.household.world.robot.model import ARM_COLUMNS, add_robot, joint_addresses
from groundgym.robot.poses import as_pose, between, turn_between
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.robot import ACTION_HIGH, ACTION_LOW, JOINTS

_ITERATIONS = 3
_SOLVE_ROUNDS = 25
_METRES_PER_RAD = 0.3  # What a turn of the hand is worth, against a shift.
_DAMPING = 1e-4 * np.eye(6)
_LEAST_BEND_RAD = 0.3
_MAX_STEP_RAD = 0.05
# The elbow out and the hand forward, with each roll joint far from its limits.
_LEFT_REST_RAD = np.array([-0.2, 0.9, -0.3, -1.7, 0.0, 0.3, 1.0])
_REST_RAD = {"left": _LEFT_REST_RAD, "right": -_LEFT_REST_RAD}
_POSTURE_PULL = np.array([0, 0, 0, 0, 0.002, 0, 0.001])
_ELBOW_PULL = {"left": np.array([0, 0.2, -0.1]), "right": np.array([0, -0.2, -0.1])}


class Kinematics:
    """Poses are 4x4. A tool's z points out of the fingers, and its x toward the wrist camera."""

    def __init__(self) -> None:
        spec = mujoco.MjSpec()
        spec.compiler.degree = False
        add_robot(spec, Geoms())
        self._model = spec.compile()
        self._data = mujoco.MjData(self._model)
        self._addresses = joint_addresses(self._model)

    def tool_pose(self, action: Floats, side: str) -> Floats:
        """Where a row of actions puts a hand's tool centre."""
        self._data.qpos[self._addresses] = action[JOINTS]
        mujoco.mj_kinematics(self._model, self._data)
        tool = self._data.site(f"{side}_tool")
        return as_pose(tool.xpos, tool.xmat)

    def solve(self, action: Floats, side: str, goal: Floats) -> None:
        """Put one arm of `action` at a pose, in a posture that does not depend on where it was."""
        action[ARM_COLUMNS[side]] = _REST_RAD[side]
        start = self.tool_pose(action, side)
        for share in np.linspace(0, 1.3, _SOLVE_ROUNDS).clip(max=1):
            self.track(action, side, between(start, goal, share))

    def track(self, action: Floats, side: str, goal: Floats) -> None:
        """Move one arm of `action` toward a nearby pose, by damped least squares.

        The spare freedom keeps the elbow down and out, and the joints from winding up.
        """
        arm, site = ARM_COLUMNS[side], self._model.site(f"{side}_tool").id
        elbow = self._model.body(f"{side}_link3").id
        full = np.empty((6, self._model.nv))
        for _ in range(_ITERATIONS):
            pose = self.tool_pose(action, side)
            mujoco.mj_comPos(self._model, self._data)
            mujoco.mj_jacSite(self._model, self._data, full[:3], full[3:], site)
            jacobian = full[:, self._addresses[arm]]
            jacobian[3:] *= _METRES_PER_RAD
            turn = turn_between(pose, goal) * _METRES_PER_RAD
            error = np.concatenate([goal[:3, 3] - pose[:3, 3], turn])
            mujoco.mj_jacBody(self._model, self._data, full[:3], None, elbow)
            drift = _ELBOW_PULL[side] @ full[:3, self._addresses[arm]]
            drift += _POSTURE_PULL * (_REST_RAD[side] - action[arm]) ** 3
            wanted = np.linalg.solve(jacobian @ jacobian.T + _DAMPING, error - jacobian @ drift)
            step = drift + jacobian.T @ wanted
            step /= max(1.0, np.abs(step).max() / _MAX_STEP_RAD)
            action[arm] = np.clip(action[arm] + step, ACTION_LOW[arm], ACTION_HIGH[arm])
            # An elbow that went through straight would bend the wrong way from then on.
            bend = np.sign(_REST_RAD[side][3])
            action[arm][3] = bend * max(bend * action[arm][3], _LEAST_BEND_RAD)
