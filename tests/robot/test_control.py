import numpy as np
import pytest

from groundgym.robot import HandControl, Kinematics, point_cloud, pose_to_vector, vector_to_pose
from groundgym.robot.poses import shifted, turn_between, turned
from groundgym.sim_bridge.robot import LEFT_GRIPPER, LIFT, READY_ACTION, RIGHT_ARM

forward = Kinematics().forward


def test_a_pose_survives_being_a_vector_and_rough_axes_are_squared():
    pose = shifted(0.1, 0.2, 0.3) @ turned((0.3, -2, 1))
    np.testing.assert_allclose(vector_to_pose(pose_to_vector(pose)), pose, atol=1e-12)
    np.testing.assert_allclose(vector_to_pose([0, 0, 0, 2, 0, 1, 0, 0, 3]), np.eye(4))
    with pytest.raises(ValueError, match="parallel"):
        vector_to_pose([0, 0, 0, 1, 0, 0, 2, 0, 0])


def test_zeros_hold_still():
    rows, residuals = HandControl(relative=True).motion(np.zeros((3, 20)), READY_ACTION)
    assert (rows == READY_ACTION).all()
    assert not residuals.any()


def test_relative_actions_add_up_along_the_bases_axes():
    action = np.zeros(20)
    action[[0, 2, 5, 16, 18]] = -0.25, 0.5, 0.2, -0.5, 1
    rows, residuals = HandControl(relative=True).motion([action] * 10, READY_ACTION)
    start, end = forward(READY_ACTION, "left"), forward(rows[-1], "left")
    np.testing.assert_allclose((end - start)[:3, 3], (-0.05, 0, 0.1), atol=2e-3)
    np.testing.assert_allclose(turn_between(start, end), (0, 0, 0.2), atol=0.01)
    assert (rows[-1, RIGHT_ARM] == READY_ACTION[RIGHT_ARM]).all()
    assert rows[-1, LEFT_GRIPPER] == pytest.approx(READY_ACTION[LEFT_GRIPPER] - 0.5)
    assert rows[-1, 20] == 0.18
    assert residuals.max() < 2e-3


def test_an_absolute_pose_is_reached_at_a_bounded_speed_and_held_as_the_body_moves():
    control, goal = (
        HandControl(relative=False),
        shifted(-0.1, 0, 0.1) @ forward(READY_ACTION, "left"),
    )
    action = control.action(READY_ACTION, READY_ACTION)
    action[:9], action[18] = pose_to_vector(goal), READY_ACTION[LIFT] + 0.05
    rows, residuals = control.motion([action] * 20, READY_ACTION)
    assert np.abs(np.diff([READY_ACTION, *rows], axis=0)).max() <= 0.15 + 1e-9
    np.testing.assert_allclose(forward(rows[-1], "left"), goal, atol=1e-3)
    np.testing.assert_allclose(
        forward(rows[-1], "right"), forward(READY_ACTION, "right"), atol=1e-3
    )
    assert residuals[0, 0] > 0.02
    assert residuals[-1].max() < 1e-3


def test_the_residual_is_the_distance_to_a_goal_out_of_reach():
    control = HandControl(relative=False)
    action = control.action(READY_ACTION, READY_ACTION)
    action[0], action[3:9] = 1.9, 0  # And no rotation at all.
    rows, residuals = control.motion([action] * 30, READY_ACTION)
    gap_m = np.linalg.norm(forward(rows[-1], "left")[:3, 3] - action[:3])
    assert residuals[-1, 0] == pytest.approx(gap_m)
    assert gap_m > 0.5


def test_the_action_of_a_row_gives_its_hand_poses_back():
    control = HandControl(relative=True)
    action = np.random.default_rng(0).uniform(-0.3, 0.3, 20)
    action[16:18] = -0.2  # The grippers are all but open.
    (row,), _ = control.motion(action, READY_ACTION)
    np.testing.assert_allclose(control.action(row, READY_ACTION), action, atol=0.03)


def test_a_point_cloud_needs_one_cameras_arrays():
    with pytest.raises(ValueError, match=r"\(H, W\)"):
        point_cloud(np.ones((2, 4, 4)), np.eye(3), np.eye(4))


@pytest.mark.parametrize("relative", [True, False])
def test_robots_worked_out_together_move_as_each_does_alone(relative):
    control, rng = HandControl(relative=relative), np.random.default_rng(0)
    starts = HandControl(relative=True).motion(rng.uniform(-1, 1, (3, 20)), READY_ACTION).rows
    chunks = [
        control.action(start, start) + rng.uniform(-0.1, 0.1, (rows, len(control.names)))
        for start, rows in zip(starts, (4, 1, 3), strict=True)
    ]
    chunks[2][:, :6] *= not relative  # A hand that holds still while the others move.
    for together, chunk, start in zip(control.motions(chunks, starts), chunks, starts, strict=True):
        alone = control.motion(chunk, start)
        assert np.array_equal(together.rows, alone.rows)
        assert np.array_equal(together.residuals, alone.residuals)
