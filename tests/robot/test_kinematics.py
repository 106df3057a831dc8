import math
import subprocess
import sys

import mujoco
import numpy as np
import pytest

from groundgym.robot import Kinematics
from groundgym.robot.links import ARM_COLUMNS, SIDES
from groundgym.robot.poses import shifted, turn_between, turned
from groundgym.sim_bridge.robot import ACTION_HIGH, ACTION_LOW, READY_ACTION

KINEMATICS = Kinematics()


@pytest.mark.parametrize("size", [20, 22, 34])
@pytest.mark.parametrize(
    ("side", "expected_m"), [("left", (0.664, 0.282, 1.016)), ("right", (0.585, -0.162, 1.203))]
)
def test_the_ready_pose_is_the_benchmarks(side, expected_m, size):
    joints = np.resize(READY_ACTION, size).tolist()
    assert KINEMATICS.forward(joints, side)[:3, 3] == pytest.approx(expected_m, abs=6e-4)


@pytest.mark.parametrize("side", SIDES)
def test_a_pose_of_any_joints_is_reached_again_by_that_arm_alone(side):
    arm = ARM_COLUMNS[side]
    for row in np.random.default_rng(0).uniform(ACTION_LOW, ACTION_HIGH, (40, 22)):
        goal, start = KINEMATICS.forward(row, side), row.copy()
        start[arm] = READY_ACTION[arm]
        reach = KINEMATICS.inverse(start, side, goal)
        assert reach.reached
        assert KINEMATICS.forward(reach.joints, side) == pytest.approx(goal, abs=1e-3)
        assert np.array_equal(reach.joints, reach.joints.clip(ACTION_LOW, ACTION_HIGH))
        assert np.array_equal(np.delete(reach.joints, arm), np.delete(row, arm))
        assert np.array_equal(start[arm], READY_ACTION[arm])


@pytest.mark.parametrize("side", SIDES)
def test_a_nearby_goal_changes_the_joints_little(side):
    goal = shifted(z_m=0.01) @ KINEMATICS.forward(READY_ACTION, side)
    reach = KINEMATICS.inverse(READY_ACTION, side, goal)
    assert reach.residual_m < 1e-6
    assert np.abs(reach.joints - READY_ACTION).max() < 0.1


@pytest.mark.parametrize("side", SIDES)
def test_agent_pos_serves_as_joints_and_its_base_pose_is_left_alone(side):
    agent_pos = np.append(READY_ACTION[:20], (1.5, -2.0, 7.0)).astype(np.float32)
    hand = KINEMATICS.forward(agent_pos, side)
    assert np.array_equal(hand, KINEMATICS.forward(agent_pos[:20], side))
    goal = shifted(z_m=0.05) @ hand
    reach = KINEMATICS.inverse(agent_pos, side, goal)
    assert reach.reached
    assert np.array_equal(reach.joints[:20], KINEMATICS.inverse(agent_pos[:20], side, goal).joints)
    assert reach.joints[20:].tolist() == [1.5, -2.0, 7.0]


def test_the_residual_says_how_far_off_an_unreachable_goal_is():
    goal = shifted(2, 0.2, 1.2) @ turned((0, math.pi / 2, 0))
    reach = KINEMATICS.inverse(READY_ACTION, "left", goal)
    hand = KINEMATICS.forward(reach.joints, "left")
    assert not reach.reached
    assert reach.residual_m == pytest.approx(math.dist(hand[:3, 3], goal[:3, 3]))
    cosine = (np.trace(hand[:3, :3].T @ goal[:3, :3]) - 1) / 2
    assert reach.residual_rad == pytest.approx(math.acos(cosine))
    assert 0.95 < reach.residual_m < 1.0  # The shoulder is 1.79 m away, and the arm 0.83 m long.


@pytest.mark.parametrize("angle_rad", [0, 1e-9, 1, 3, math.pi - 1e-9])
def test_turns_agree_with_mujocos_at_any_angle(angle_rad):
    for axis in [*np.eye(3), *-np.eye(3), np.array([2, -3, 6]) / 7]:
        quat, rotation = np.empty(4), np.empty(9)
        mujoco.mju_axisAngle2Quat(quat, axis, angle_rad)
        mujoco.mju_quat2Mat(rotation, quat)
        pose = turned(axis * angle_rad)
        assert pose[:3, :3].ravel() == pytest.approx(rotation, abs=1e-12)
        assert turn_between(np.eye(4), pose) == pytest.approx(axis * angle_rad, abs=1e-12)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"side": "head"}, "side must be one of 'left', 'right'"),
        ({"joints": np.zeros(7)}, r"joints must be 20, 22, 23 or 34 numbers, not of shape \(7,\)"),
        ({"joints": {"agent_pos": 0}}, "joints must be 20, 22, 23 or 34 numbers, not a dict"),
        ({"joints": np.full(22, np.nan)}, "joints must be finite"),
        ({"goal": (0.5, 0, 1)}, r"goal must be a 4x4 matrix of numbers, not of shape \(3,\)"),
        ({"goal": shifted(math.inf)}, "goal must be finite"),
        ({"goal": shifted(0.5, 0, 1).T}, "goal must be a rigid pose"),
        ({"goal": np.diag([1, 1, -1, 1])}, "goal must be a rigid pose"),
        ({"goal": np.diag([2, 2, 2, 1])}, "goal must be a rigid pose"),
    ],
)
def test_bad_input_is_named(change, message):
    with pytest.raises(ValueError, match=message):
        KINEMATICS.inverse(**{"joints": READY_ACTION, "side": "left", "goal": np.eye(4), **change})


def test_it_loads_no_simulator():
    code = "import sys, groundgym.robot; print(*{'mujoco', 'jax', 'grpc'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
