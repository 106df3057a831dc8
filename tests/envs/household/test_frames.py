"""Frames: what a recorded action means, and the env that LeRobot steps."""

import gymnasium as gym
import numpy as np
import pytest

from groundgym.envs.household.frames import FrameFormat, has_reached
from groundgym.envs.registration import FRAME_ID
from groundgym.robot import HandControl, Kinematics
from groundgym.sim_bridge.backend import Stage, TaskScore
from groundgym.sim_bridge.robot import BASE, LEFT_ARM, LEFT_GRIPPER, READY_ACTION

SMALL = {"cameras": ["head"], "image_size": (32, 20)}


@pytest.mark.parametrize("control", ["joints", "hand", "hand_delta"])
def test_an_actions_rows_go_evenly_to_the_goal_that_it_was_made_from(control):
    form, goal = FrameFormat(control=control, fps=5), READY_ACTION.copy()
    goal[LEFT_ARM] += 0.03
    goal[LEFT_GRIPPER], goal[BASE] = 0.5, (0.1, 0)
    rows = form.rows(form.action(goal, READY_ACTION), READY_ACTION)
    *path, wanted = (Kinematics().forward(row, "left") for row in (READY_ACTION, *rows, goal))
    np.testing.assert_allclose(path[-1], wanted, atol=3e-3)
    steps_m = np.linalg.norm(np.diff(np.array(path)[:, :3, 3], axis=0), axis=1)
    assert len(steps_m) == 4
    assert steps_m.min() > 0.5 * steps_m.max()
    np.testing.assert_allclose(rows[-1, LEFT_GRIPPER:], goal[LEFT_GRIPPER:], atol=1e-6)


@pytest.mark.parametrize("control", ["hand", "hand_delta"])
def test_at_the_robots_own_rate_an_action_is_the_envs(control):
    hands = HandControl(relative=control == "hand_delta")
    action = np.random.default_rng(0).uniform(hands.low, hands.high)
    rows = FrameFormat(control=control).rows(action, READY_ACTION)
    assert (rows == hands.motion(action, READY_ACTION).rows).all()


@pytest.mark.parametrize(
    ("options", "words"),
    [({"fps": 7}, "1, 2, 4, 5, 10, 20"), ({"cameras": []}, "one camera"), ({"control": 1}, "hand")],
)
def test_bad_formats(options, words):
    with pytest.raises(ValueError, match=words):
        FrameFormat(**options)


def test_a_stage_is_reached_only_when_it_is_fully_paid():
    stages = Stage("grasp_cup", 2, 2), Stage("pour", 1, 3), Stage("hold", 0, 0)
    score = TaskScore(total=3, maximum=5, stages=stages)
    assert [has_reached(score, until) for until in ("grasp_*", "pour", None)] == [
        True,
        False,
        False,
    ]
    with pytest.raises(ValueError, match=r"none of this episode's stages: grasp_cup, pour$"):
        has_reached(score, "hold")


def test_seeds_give_the_saved_episodes_in_turn_or_else_training_ones(make, address):
    def first_picture(env, **start):
        return env.reset(**start)[0]["pixels"]["head"]

    options = {"task": "select_drink", "frames": SMALL, "address": address}
    plain = make("Household-select_drink-v0", **SMALL)
    with gym.make(FRAME_ID, **options) as env:
        for seed, episode in ((1, 1), (1020, 30), (None, 1)):
            saved = first_picture(plain, options={"episode": episode})
            assert (first_picture(env, seed=seed) == saved).all()
        obs = plain.reset(options={"episode": 1})[0]
        assert env.unwrapped.task_description == f"{obs['instruction']}\n{obs['context']}"
    with gym.make(FRAME_ID, saved=False, **options) as env:
        assert (first_picture(env, seed=1) == first_picture(plain, seed=1)).all()
        assert (first_picture(env, seed=1) != saved).any()
