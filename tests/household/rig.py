"""An episode in this process, which a test can script or set by hand."""

import mujoco
import numpy as np

from groundgym.household.backend import MujocoEpisode
from groundgym.household.expert.pilot import Pilot, SetbackError
from groundgym.household.expert.policy import Routine
from groundgym.robot.links import GRIPPER_COLUMN
from groundgym.robot.poses import shifted
from groundgym.sim_bridge.backend import EpisodeSpec
from groundgym.sim_bridge.robot import LEAN, LIFT


class Rig:
    def __init__(self, task="prepare_coffee", *, seed=0, episode=None, **options):
        spec = EpisodeSpec(task=task, episode=episode, seed=seed, privileged=True, **options)
        self.episode = MujocoEpisode(spec)
        self.world = self.episode.world
        self.robot = Pilot(self.episode.observe().privileged)
        self.rows = []

    @property
    def beans(self):
        return self.world.mechanisms[0]

    @property
    def coffee(self):
        return self.world.mechanisms[1]

    @property
    def points(self):
        return {stage.name: stage.points for stage in self.episode.score().stages}

    @property
    def total(self):
        return self.episode.score().total

    def run(self, script, *, until=lambda: False):
        """Run a script to its end and return its result, unless `until` or the episode stops it."""
        while not (until() or self.episode.score().termination_reason):
            try:
                row = next(script)
            except StopIteration as end:
                return end.value
            except SetbackError:  # A test has meddled, and judges what follows for itself.
                return None
            if row is None:
                self.robot.see(self.episode.privileged())
            else:
                self.episode.step(row[None])
                self.rows.append(row)
        return None

    def follow_expert(self, *, until):
        """Run the expert until an award is first paid, and return the rest of its script."""
        script = self.episode.task.expert(self.robot)
        self.run(script, until=lambda: self.points[until] > 0)
        assert self.points[until] > 0
        return script

    def take_over(self, *, until=lambda: False, noise_rad=0.0):
        """Run a new expert, which starts again after any surprise, and say if it succeeds."""
        episode, rng = self.episode, np.random.default_rng(self.episode.spec.seed)
        routine = Routine(episode.spec.task, episode.privileged())
        while not (until() or episode.reason):
            rows = routine.next_rows(episode.privileged(), self.world.rows, 4)
            self.rows += list(rows.copy())
            rows[:, :LIFT] += rng.normal(0, noise_rad, (len(rows), LIFT))
            episode.step(rows)
        self.robot = Pilot(episode.privileged(), self.rows[-1].copy())
        return episode.score().success

    def hold_on(self, script, *, down_until):
        """Run a script until it is about to let go, and lower the shut hands slowly instead."""
        action = self.robot.action
        shut = {side: column for side, column in GRIPPER_COLUMN.items() if action[column] == 0}
        self.run(script, until=lambda: any(action[column] for column in shut.values()))
        goals, self.robot._jaw_goals = self.robot._jaw_goals, {}
        action[list(shut.values())] = 0
        lower = {side: shifted(z_m=-0.015) @ self.robot.tool_pose(side) for side in shut}
        lowering = self.robot.move_both(lower, 3.0, lift_m=action[LIFT], lean_rad=action[LEAN])
        self.run(lowering, until=down_until)
        self.wait(1.5)
        assert down_until()
        self.robot._jaw_goals = goals  # For the script to go on with.

    def wait(self, seconds):
        self.run(self.robot.wait(seconds))

    def pose(self, name):
        return self.episode.observe().privileged[f"pose/{name}"]

    def put(self, name, pose, velocity_m_s=(0, 0, 0)):
        """Teleport a loose piece, as no policy can."""
        joint = self.world.data.joint(name)
        joint.qpos[:3] = pose[:3, 3]
        mujoco.mju_mat2Quat(joint.qpos[3:], pose[:3, :3].ravel())
        joint.qvel[:] = np.concatenate([velocity_m_s, np.zeros(3)])

    def hover(self, name, pose, seconds):
        """Keep a loose piece in mid-air."""
        self.put(name, pose)
        body = self.world.model.body(name)
        force = self.world.data.xfrc_applied[body.id]
        force[:3] = -body.mass * self.world.model.opt.gravity
        self.wait(seconds)
        force[:3] = 0

    def wait_without_weight(self, seconds):
        gravity = self.world.model.opt.gravity
        gravity[2], usual = 0, gravity[2]
        self.wait(seconds)
        gravity[2] = usual

    def poke_button(self):
        """Press the button with something other than the robot."""
        force = self.world.data.joint("button").qfrc_applied
        for force[0] in (5, 0):
            self.wait(0.2)
