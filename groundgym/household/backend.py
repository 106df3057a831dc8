"""The embedded simulator, behind the bridge's backend protocol."""

import math

import numpy as np

from groundgym.household.tasks import draw_task
from groundgym.household.world.cameras import capture
from groundgym.household.world.floor_map import Explorer
from groundgym.household.world.privileged import read_privileged
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Progress
from groundgym.robot.links import GRIPPER_COLUMN
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.backend import (
    CLIENT_CLOSED,
    NO_PROGRESS,
    SUCCESS,
    BaseState,
    EpisodeSpec,
    Observation,
    Stage,
    TaskScore,
)
from groundgym.sim_bridge.robot import CONTROL_HZ, JOINT_NAMES, JOINTS
from groundgym.sim_bridge.tasks import ADDED_TASKS, TASKS

# Our jaws slide and have no linkages. Of those joints, only each `inner_joint1` mirrors its driver.
_MIRRORED = {
    JOINT_NAMES.index("idx31_gripper_l_inner_joint1"): GRIPPER_COLUMN["left"],
    JOINT_NAMES.index("idx71_gripper_r_inner_joint1"): GRIPPER_COLUMN["right"],
}


class MujocoEpisode:
    """One episode, in a model of its own, so that nothing carries over from another."""

    def __init__(self, spec: EpisodeSpec) -> None:
        self._spec = spec
        self.task = draw_task(spec.task, episode=spec.episode, seed=spec.seed)
        self.world = World(self.task.layout)
        self._ladder = ladder = self.task.ladder(self.world)
        self._progress = Progress(ladder, control_hz=CONTROL_HZ)
        self._secret = ladder.secret and not spec.privileged
        self._explorer = Explorer(self.world) if spec.with_map else None
        self._reason = ""

    def step(self, chunk: Floats) -> int:
        world, progress = self.world, self._progress
        for executed, action in enumerate(chunk.tolist(), 1):
            world.step(action)
            progress.update()
            if self._explorer:
                self._explorer.update()
            if progress.success:
                self._reason = SUCCESS
            else:
                self._reason = self._ladder.ending() or (NO_PROGRESS if progress.timed_out else "")
            if self._reason:
                return executed
        return len(chunk)

    def observe(self) -> Observation:
        world, spec = self.world, self._spec
        joints = np.zeros(len(JOINT_NAMES))
        joints[JOINTS] = world.joints()
        joints[list(_MIRRORED)] = -joints[list(_MIRRORED.values())]
        x_m, y_m, yaw_rad = world.base_pose.tolist()
        x_m_s, y_m_s, yaw_rad_s = world.data.qvel[:3].tolist()
        return Observation(
            time_s=world.rows / CONTROL_HZ,
            instruction=self.task.instruction,
            context=getattr(self.task, "context", ""),
            joints=joints,
            base=BaseState(
                position_m=np.array([x_m, y_m, 0.0]),
                orientation_xyzw=np.array([0.0, 0.0, math.sin(yaw_rad / 2), math.cos(yaw_rad / 2)]),
                linear_velocity_m_s=np.array([x_m_s, y_m_s, 0.0]),
                angular_velocity_rad_s=np.array([0.0, 0.0, yaw_rad_s]),
                yaw_rad=yaw_rad,
            ),
            images=capture(world, spec.cameras),
            map=self._explorer.floor_map() if self._explorer else None,
            privileged=read_privileged(world, spec) if spec.privileged else {},
        )

    def score(self) -> TaskScore:
        progress = self._progress
        if self._secret and not self._reason:
            return TaskScore(total=progress.total, maximum=math.nan)
        return TaskScore(
            total=progress.total,
            maximum=sum(progress.maxima.values()),
            success=progress.success,
            termination_reason=self._reason,
            stages=tuple(
                Stage(name, points, progress.maxima[name])
                for name, points in progress.points.items()
            ),
        )

    def close(self) -> TaskScore:
        self._reason = self._reason or CLIENT_CLOSED
        return self.score()


class MujocoBackend:
    name = "mujoco"
    episode_bank = "embedded-1"

    def __init__(self) -> None:
        self.tasks = (*TASKS, *ADDED_TASKS.working())

    def start(self, spec: EpisodeSpec) -> MujocoEpisode:
        return MujocoEpisode(spec)
