"""What holds for every task in the registry.

`GROUNDGYM_ALL_EPISODES=1` checks all 30 episodes in place of the first, and every task's timeout.
"""

import os

import gymnasium as gym
import numpy as np
import pytest

from groundgym.household import make_expert
from groundgym.household.backend import MujocoBackend, MujocoEpisode
from groundgym.household.tasks import draw_task
from groundgym.household.tasks.benchmark import DRAWS
from groundgym.household.world import World
from groundgym.sim_bridge.actions import project_chunk
from groundgym.sim_bridge.backend import EpisodeSpec
from groundgym.sim_bridge.robot import ACTION_HIGH, ACTION_LOW, BASE
from groundgym.sim_bridge.tasks import CLOTH_TASKS, SAVED_EPISODES, TASKS
from groundgym.testing import check_household_task

EVERYTHING = os.environ.get("GROUNDGYM_ALL_EPISODES") == "1"
EPISODES = range(1, SAVED_EPISODES + 1 if EVERYTHING else 2)
ONE_OF_EACH_FAMILY = {family: task for task, family in reversed(TASKS.items())}.values()


def test_the_simulator_draws_exactly_the_benchmarks_tasks():
    assert DRAWS.keys() == TASKS.keys()


@pytest.mark.parametrize("task", MujocoBackend().tasks)
def test_every_task_keeps_the_contract_and_its_expert_succeeds(task):
    is_sampled = TASKS.get(task, "short") == "short" or task in ONE_OF_EACH_FAMILY
    timeout = EVERYTHING or (is_sampled and task not in CLOTH_TASKS)
    check_household_task(task, episodes=EPISODES, timeout=timeout)


@pytest.mark.parametrize("name", TASKS)
def test_the_timeout_is_one_of_the_benchmarks(name):
    task = draw_task(name, episode=1)
    assert task.ladder(World(task.layout)).timeout_s in (60, 120, 180)


@pytest.mark.parametrize("task", ["prepare_coffee", "prepare_cutlery"])
@pytest.mark.parametrize("repeat", [1, 20])
def test_random_actions_earn_bonuses_at_most(task, repeat):
    rng = np.random.default_rng(repeat)
    for number in EPISODES[:3]:
        episode, base = MujocoEpisode(EpisodeSpec(task=task, episode=number)), (0, 0)
        while not episode.score().termination_reason:
            rows = rng.uniform(ACTION_LOW, ACTION_HIGH, (100 // repeat, 22)).repeat(repeat, axis=0)
            chunk = project_chunk(rows, base)
            episode.step(chunk)
            base = chunk[-1, BASE]
        score = episode.score()
        assert not score.success
        assert all(stage.name.startswith("reach_") for stage in score.stages if stage.points)


def expert_succeeds(env, number):
    observation, _ = env.reset(options={"episode": number})
    expert, earned, done = make_expert(env), 0.0, False
    while not done:
        actions, _ = expert.predict(observation)
        observation, reward, terminated, truncated, info = env.step(actions)
        earned, done = earned + reward, terminated or truncated
    assert earned == pytest.approx(info["score"], abs=1e-9)
    return info["is_success"]


def make(task):
    return gym.make(f"Household-{task}-v0", cameras=(), privileged=True, strict=True)


# One with penalties and one whose score is secret until the end.
@pytest.mark.parametrize("task", ["collect_tablecloth", "long_task_15"])
def test_through_a_worker_the_experts_return_is_its_score(task):
    with make(task) as env:
        assert expert_succeeds(env, 1)


@pytest.mark.skipif(not EVERYTHING, reason="needs GROUNDGYM_ALL_EPISODES=1")
def test_the_expert_makes_coffee_in_nine_episodes_of_ten():
    with make("prepare_coffee") as env:
        assert sum(expert_succeeds(env, number) for number in EPISODES) >= 27
