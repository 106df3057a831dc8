"""The embedded simulator, behind the bridge's backend protocol."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from groundgym.household.expert.policy import Routine
from groundgym.household.snapshot import snapshot
from groundgym.household.tasks import draw_task
from groundgym.household.world.aims import aim_in_hand
from groundgym.household.world.cameras import Pictures, Shoot, calibrate, capture_all
from groundgym.household.world.floor_map import Explorer
from groundgym.household.world.privileged import State, read_privileged
from groundgym.household.world.simulation import World
from groundgym.household.world.state import read_state
from groundgym.rewards.ladder import Progress
from groundgym.robot.links import GRIPPER_COLUMN
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.backend import (
    CLIENT_CLOSED,
    FEATURES,
    NO_PROGRESS,
    SUCCESS,
    BaseState,
    EpisodeSpec,
    Observation,
    RefusedError,
    Stage,
    TaskScore,
)
from groundgym.sim_bridge.robot import BASE, CONTROL_HZ, JOINT_NAMES, JOINTS
from groundgym.sim_bridge.tasks import ADDED_TASKS, TASKS

# Our jaws slide and have no linkages. Of those joints, only each `inner_joint1` mirrors its driver.
_MIRRORED = {
    JOINT_NAMES.index("idx31_gripper_l_inner_joint1"): GRIPPER_COLUMN["left"],
    JOINT_NAMES.index("idx71_gripper_r_inner_joint1"): GRIPPER_COLUMN["right"],
}
_STAGE_DRAWS = 10  # Of training episodes, until the expert reaches the stage in one.
_STRIDE = 0x9E3779B97F4A7C15  # Between their seeds, which must not be the neighbouring ones.


class MujocoEpisode:
    """One episode, in a model of its own, so that nothing carries over from another."""

    def __init__(self, spec: EpisodeSpec) -> None:
        self.spec = spec
        self.task = draw_task(spec.task, episode=spec.episode, seed=spec.seed)
        self.world = World(self.task.layout)
        self._ladder = ladder = self.task.ladder(self.world)
        self._progress = Progress(ladder, control_hz=CONTROL_HZ)
        self._secret = ladder.secret and not spec.privileged
        self._explorer = Explorer(self.world) if spec.with_map else None
        self.reason = ""  # Why it has ended, once it has.

    def step(self, chunk: Floats) -> int:
        world, progress = self.world, self._progress
        for executed, action in enumerate(chunk.tolist(), 1):
            world.step(action)
            progress.update()
            if self._explorer:
                self._explorer.update()
            if progress.success:
                self.reason = SUCCESS
            else:
                self.reason = self._ladder.ending() or (NO_PROGRESS if progress.timed_out else "")
            if self.reason:
                return executed
        return len(chunk)

    def play_to(self, stage: int) -> bool:
        """Have the expert pass the stages before this one, and say whether the episode goes on."""
        progress, spec = self._progress, self.spec
        penalties = {penalty.name for penalty in self._ladder.penalties}
        names = [name for name in progress.maxima if name not in penalties]
        if stage >= len(names):
            listed = "" if self._secret else f" ({', '.join(names)})"
            raise RefusedError(f"start_stage {stage} is past this episode's stages{listed}")
        routine = Routine(spec.task, self.privileged())
        is_driving, passed, rewind = False, -1, None
        while is_driving or not all(map(progress.has_passed, names[:stage])):
            (row,) = routine.next_rows(self.privileged(), self.world.rows, 1)
            count = sum(map(progress.has_passed, names))
            if count > passed and not (is_driving or progress.has_passed(names[stage])):
                passed, rewind = count, self.checkpoint()
            self.step(row[None])
            is_driving = bool(row[BASE].any())  # A client starts with the base at rest.
            if self.reason == SUCCESS and rewind:
                rewind()  # It took this stage out of turn, so start from the one before that.
                break
            if self.reason:
                return False
        return True

    def privileged(self) -> State:
        return read_privileged(self.world, self.spec, self._progress)

    def checkpoint(self) -> Callable[[], None] | None:
        return snapshot(self)

    def shoot(self) -> Shoot:
        return Shoot(self.world, self.spec.cameras, self.spec.with_depth)

    def observe(self, pictures: Pictures | None = None) -> Observation:
        world, spec = self.world, self.spec
        pictures = pictures or capture_all([self.shoot()])[0]
        cameras = spec.cameras if spec.with_calibration else {}
        calibrations = {name: calibrate(world, name, size) for name, size in cameras.items()}
        state, potential = np.zeros(0), 0.0
        if spec.with_state or spec.with_potential:
            aim, left = aim_in_hand(self._progress), self._progress.rungs_left()
            state = read_state(world, aim, left) if spec.with_state else state
            potential = aim.nearness - left if spec.with_potential else potential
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
            images=pictures.images,
            map=self._explorer.floor_map() if self._explorer else None,
            privileged=self.privileged() if spec.privileged else {},
            depths_m=pictures.depths_m,
            intrinsics={name: both[0] for name, both in calibrations.items()},
            camera_to_base={name: both[1] for name, both in calibrations.items()},
            state=state,
            potential=potential,
            targets=np.array(world.targets),
        )

    def score(self) -> TaskScore:
        progress = self._progress
        if self._secret and not self.reason:
            return TaskScore(total=progress.total, maximum=math.nan)
        return TaskScore(
            total=progress.total,
            maximum=sum(progress.maxima.values()),
            success=progress.success,
            termination_reason=self.reason,
            stages=tuple(
                Stage(name, points, progress.maxima[name])
                for name, points in progress.points.items()
            ),
        )

    def close(self) -> TaskScore:
        self.reason = self.reason or CLIENT_CLOSED
        return self.score()


class MujocoBackend:
    name = "mujoco"
    episode_bank = "embedded-2"
    features = tuple(FEATURES)

    def __init__(self) -> None:
        self.tasks = (*TASKS, *ADDED_TASKS.working())

    def start(self, spec: EpisodeSpec) -> MujocoEpisode:
        for draw in range(1 if spec.episode else _STAGE_DRAWS):
            episode = MujocoEpisode(replace(spec, seed=(spec.seed + draw * _STRIDE) % 2**64))
            if not spec.start_stage or episode.play_to(spec.start_stage):
                return episode
        raise RefusedError(
            f"the expert's episode ends before start_stage {spec.start_stage} of {spec.task}"
        )

    def observe(self, episodes: Sequence[MujocoEpisode]) -> list[Observation]:
        pictures = capture_all([episode.shoot() for episode in episodes])
        return list(map(MujocoEpisode.observe, episodes, pictures))
