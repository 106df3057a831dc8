"""One arm as a chain of transforms, and the steps that take its hand to a pose.

Nothing here checks its input, and `joints` is changed in place. `pose` and `track` also take a
batch, on a first axis, and give each of its members what it would get alone.
"""

from itertools import accumulate

import numpy as np

from groundgym.robot.links import ARM_COLUMNS, LINKS, TOOL_OFFSET_M
from groundgym.robot.poses import between, from_quaternion, shifted, turn_between
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.robot import ACTION_HIGH, ACTION_LOW, LIFT

METRES_PER_RAD = 0.3  # What a turn of the hand is worth, against a shift.
_DAMPING = 1e-4 * np.eye(6)
_LEAST_BEND_RAD = 0.3
# The elbow out and the hand forward, with each roll joint far from its limits.
_LEFT_REST_RAD = np.array([-0.2, 0.9, -0.3, -1.7, 0.0, 0.3, 1.0])
_POSTURE_PULL = np.array([0, 0, 0, 0, 0.002, 0, 0.001])
_ELBOW = 3  # Of the arm's seven joints.
_CROSS = np.cross(np.eye(3)[:, None], np.eye(3)).reshape(9, 3)  # Far cheaper than np.cross.


class Arm:
    def __init__(self, side: str) -> None:
        leftward = 1 if side == "left" else -1
        self._columns = ARM_COLUMNS[side]
        self._rest_rad = leftward * _LEFT_REST_RAD
        self._elbow_pull = np.array([0, 0.2 * leftward, -0.1])
        # From each driven joint's frame to the next one's at zero, with the fixed links folded in.
        steps = [shifted(z_m=TOOL_OFFSET_M)]
        driven: list[int] = []
        link = LINKS.get(f"{side}_hand")
        while link:
            if link.column is not None:
                steps.insert(0, np.eye(4))
                driven.insert(0, link.column)
            steps[0] = from_quaternion(link.offset_m, link.quat) @ steps[0]
            link = LINKS.get(link.parent)
        *before_joints, self._to_tool = steps
        self._at_zero, self._turning = np.array(before_joints), np.array(driven[1:])

    def _frames(self, joints: Floats) -> list[Floats]:
        """The poses of the lift, the torso, the arm's seven links and the tool."""
        angles_rad = joints.take(self._turning, axis=-1)[..., None]
        cos, sin = np.cos(angles_rad), np.sin(angles_rad)
        x, y = self._at_zero[1:, :, 0], self._at_zero[1:, :, 1]
        local = np.empty(joints.shape[:-1] + self._at_zero.shape)
        local[...] = self._at_zero
        local[..., 1:, :, 0], local[..., 1:, :, 1] = cos * x + sin * y, cos * y - sin * x
        local[..., 0, 2, 3] += joints[..., LIFT]
        return list(accumulate([*local.swapaxes(0, -3), self._to_tool], np.matmul))

    def pose(self, joints: Floats) -> Floats:
        return self._frames(joints)[-1]

    def shoulder_m(self, joints: Floats) -> Floats:
        return self._frames(joints)[2][:3, 3]

    def _step(self, joints: Floats, goal: Floats, most_rad: float, *, tidy: bool) -> None:
        """One round of damped least squares. If `tidy`, the spare freedom keeps the elbow down and
        out, and the joints from winding up."""
        frames, arm = np.array(self._frames(joints)[2:]).swapaxes(0, -3), self._columns
        tool, axes = frames[..., -1, :, :], frames[..., :-1, :3, 2]
        places_m = frames[..., :3, 3]

        def swings_m(frame: int) -> Floats:
            """How a radian of each joint moves a frame's origin."""
            levers_m = places_m[..., frame, None, None, :] - places_m[..., :-1, None, :]
            return (axes[..., None] * levers_m).reshape(*axes.shape[:-1], 9) @ _CROSS

        transposed = np.concatenate([swings_m(-1), axes * METRES_PER_RAD], axis=-1)
        jacobian = transposed.swapaxes(-1, -2)
        turn = turn_between(tool, goal) * METRES_PER_RAD
        error = np.concatenate([goal[..., :3, 3] - tool[..., :3, 3], turn], axis=-1)[..., None]
        step = tidy * _POSTURE_PULL * (self._rest_rad - joints[..., arm]) ** 3
        step[..., :_ELBOW] += tidy * swings_m(_ELBOW)[..., :_ELBOW, :] @ self._elbow_pull
        wanted = np.linalg.solve(
            jacobian @ transposed + _DAMPING, error - jacobian @ step[..., None]
        )
        step += (transposed @ wanted)[..., 0]
        step /= np.maximum(1.0, np.abs(step).max(axis=-1, keepdims=True) / most_rad)
        joints[..., arm] = (joints[..., arm] + step).clip(ACTION_LOW[arm], ACTION_HIGH[arm])

    def track(self, joints: Floats, goal: Floats) -> None:
        """Move toward a nearby pose, by no more than the servos follow in one row."""
        elbow, bend = self._columns.start + _ELBOW, np.sign(self._rest_rad[_ELBOW])
        for _ in range(3):
            self._step(joints, goal, 0.05, tidy=True)
            # An elbow that went through straight would bend the wrong way from then on.
            joints[..., elbow] = bend * np.maximum(bend * joints[..., elbow], _LEAST_BEND_RAD)

    def reach_from_rest(self, joints: Floats, goal: Floats) -> None:
        """Go to a pose, in a posture that does not depend on where the arm was."""
        joints[self._columns] = self._rest_rad
        start = self.pose(joints)
        for share in np.linspace(0, 1.3, 25).clip(max=1).tolist():
            self.track(joints, between(start, goal, share))

    def descend(self, joints: Floats, goal: Floats) -> None:
        """Come as near to a pose as the posture allows, with little change to the joints."""
        for _ in range(100):
            before = joints.copy()
            self._step(joints, goal, 0.2, tidy=False)
            if np.abs(joints - before).max() < 1e-7:
                return
