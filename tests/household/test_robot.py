import math

import mujoco
import numpy as np
import pytest

from groundgym.household.expert import skills
from groundgym.household.world.robot.model import joint_addresses
from groundgym.household.world.robot.shell import BASE_RADIUS_M
from groundgym.robot import Kinematics
from groundgym.robot.poses import as_pose, shifted, turned
from groundgym.sim_bridge import robot
from groundgym.sim_bridge.backend import SimulatorError
from tests.household.rig import Rig


@pytest.fixture
def rig():
    return Rig()


@pytest.mark.parametrize(
    ("side", "expected_m"), [("left", (0.664, 0.282, 1.016)), ("right", (0.585, -0.162, 1.203))]
)
def test_the_tool_centres_are_the_g1s_at_the_ready_pose(rig, side, expected_m):
    measured_m = rig.world["base"].to_local(rig.world[f"{side}_tool"].center_m)
    assert measured_m == pytest.approx(expected_m, abs=6e-4)


def test_the_kinematics_agree_with_mujocos(rig):
    world, kinematics = rig.world, Kinematics()
    world.base_pose[:] = 0
    for row in np.random.default_rng(0).uniform(robot.ACTION_LOW, robot.ACTION_HIGH, (50, 22)):
        world.data.qpos[joint_addresses(world.model)] = row[robot.JOINTS]
        mujoco.mj_kinematics(world.model, world.data)
        for side in ("left", "right"):
            tool = world[f"{side}_tool"]
            expected = as_pose(tool.center_m, tool.rotation)
            assert kinematics.forward(row, side) == pytest.approx(expected, abs=1e-12)


def test_a_solution_takes_the_simulated_hand_to_its_goal(rig):
    kinematics = Kinematics()
    goal = shifted(0.05, 0.05, 0.1) @ kinematics.forward(rig.episode.observe().joints, "left")
    rig.robot.action = kinematics.inverse(rig.robot.action, "left", goal).joints
    rig.wait(1.5)
    reached_m = rig.world["base"].to_local(rig.world["left_tool"].center_m)
    assert reached_m == pytest.approx(goal[:3, 3], abs=1e-3)


def test_each_column_drives_its_own_joint(rig):
    for column in range(20):
        rig.robot.action[:] = robot.READY_ACTION
        rig.robot.action[column] -= 0.1
        target = rig.robot.action.copy()
        rig.episode.step(np.tile(target, (20, 1)))
        assert rig.episode.observe().joints[:20] == pytest.approx(target[:20], abs=2e-3)


def test_inner_fingers_mirror_the_outer_ones(rig):
    rig.run(rig.robot.grip("left", 0.5, seconds=1))
    joints = dict(zip(robot.JOINT_NAMES, rig.episode.observe().joints, strict=True))
    assert joints["idx31_gripper_l_inner_joint1"] == pytest.approx(-math.pi / 8, abs=1e-3)
    assert joints["idx71_gripper_r_inner_joint1"] == pytest.approx(-0.7816, abs=1e-3)


def test_a_far_target_is_approached_at_a_limited_speed(rig):
    rig.robot.action[6] = 3.0
    rig.wait(0.5)
    assert 1.0 < rig.world.joints()[6] - robot.READY_ACTION[6] <= 1.5


def test_an_arm_cannot_pass_through_the_body(rig):
    rig.robot.action[robot.LEFT_ARM] = (0, math.pi, 0, 0, 0, 0, 0)
    rig.wait(3)
    assert rig.world.joints()[1] < 2.2
    assert rig.world.data.contact.dist.min() > -0.005


def test_the_base_goes_where_it_is_driven(rig):
    start = rig.robot.base_pose()
    rig.run(rig.robot.drive(-0.5))
    for _ in range(2):
        rig.run(rig.robot.turn(2.0))
    rig.run(rig.robot.drive(0.3))
    base = rig.episode.observe().base
    expected = start @ shifted(-0.5) @ turned((0, 0, 4.0)) @ shifted(0.3)
    assert base.position_m == pytest.approx(expected[:3, 3], abs=3e-3)
    assert base.yaw_rad == pytest.approx(rig.episode.task.layout.robot.yaw_rad + 4.0, abs=3e-3)


def test_the_counter_stops_the_base_and_it_backs_off_at_once(rig):
    rig.run(skills.park(rig.robot, lift_m=0.55))
    rig.run(rig.robot.drive(1.5))
    stalled_m = rig.world.base_pose[:2].copy()
    gap_m = rig.world["counter"].to_local(rig.world["base"].center_m)[0] - 0.285 - BASE_RADIUS_M
    assert -0.003 < gap_m < 0.03
    rig.run(rig.robot.drive(0.5))
    assert math.dist(rig.world.base_pose[:2], stalled_m) < 0.005
    rig.run(rig.robot.drive(-0.2))
    assert math.dist(rig.world.base_pose[:2], stalled_m) == pytest.approx(0.2, abs=0.01)


def test_a_grasp_is_friction_alone(rig):
    rig.follow_expert(until="grasp_cup")
    model = rig.world.model
    assert set(model.eq_type) == {int(mujoco.mjtEq.mjEQ_JOINT)}
    rig.wait(0.5)
    held_m = rig.world["cup"].center_m.copy()
    rig.wait(10)
    assert math.dist(rig.world["cup"].center_m, held_m) < 1e-3
    model.geom_friction[model.geom_priority > 0] = 1e-3
    rig.wait(1)
    assert rig.world["cup"].center_m[2] < held_m[2] - 0.005


def test_a_divergence_is_an_error(rig, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)  # MuJoCo logs its warning to a file.
    rig.world.data.qvel[5] = 1e12
    with pytest.raises(SimulatorError, match="diverged"):
        rig.wait(0.05)
