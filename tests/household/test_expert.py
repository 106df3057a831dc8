import math

import gymnasium as gym
import numpy as np
import pytest

from groundgym.household import Pilot, make_expert
from groundgym.household.expert.policy import Routine
from groundgym.household.home.rooms import seen
from groundgym.household.world.layout import Place
from groundgym.robot.poses import shifted, turned
from groundgym.sim_bridge.robot import BASE, LEAN, LEFT_GRIPPER, LIFT
from tests.household.rig import Rig

SHELF = "failure_recovery_shelf_drink"


def make(**options):
    return gym.make("Household-prepare_coffee-v0", cameras=(), strict=True, **options)


@pytest.mark.parametrize(("chunk_size", "executed"), [(50, 50), (50, 20), (200, 200)])
def test_it_fills_the_action_space_and_survives_replanning(chunk_size, executed):
    with make(chunk_size=chunk_size, privileged=True) as env:
        expert = make_expert(env)
        observation, _ = env.reset(seed=5)
        done = False
        while not done:
            actions, state = expert.predict(observation)
            assert (actions.shape, state) == (env.action_space.shape, None)
            observation, _, terminated, truncated, info = env.step(actions[:executed])
            done = terminated or truncated
    assert info["is_success"]


@pytest.mark.parametrize("chunk_size", [None, 50])
def test_a_batched_observation_gets_a_batched_action(chunk_size):
    with make(chunk_size=chunk_size, privileged=True) as env:
        observation, _ = env.reset(seed=5)
        actions, _ = make_expert(env).predict({"agent_pos": observation["agent_pos"][None]})
    assert actions.shape == (1, *env.action_space.shape)


def test_it_refuses_what_it_cannot_do():
    with pytest.raises(ValueError, match="chunk_size must be an integer from 1 to 200"):
        make_expert(make(chunk_size=600, privileged=True))
    with pytest.raises(ValueError, match="task must be one of 'prepare_coffee'"):
        make_expert(gym.make("CartPole-v1"))


def test_it_needs_privileged_state():
    with make() as env:
        observation, _ = env.reset(seed=5)
        with pytest.raises(ValueError, match="privileged=True"):
            make_expert(env).predict(observation)


def test_it_takes_over_whenever_other_rows_have_run():
    with gym.make(f"Household-{SHELF}-v0", cameras=(), privileged=True, strict=True) as env:
        expert = make_expert(env)
        observation, info = env.reset(seed=5)
        astray = expert.predict(observation)[0][0]
        astray[[0, 7]] += (-0.5, 0.5)
        astray[BASE] = (-0.006, 0)  # The base is still moving when the expert is asked again.
        observation, *_ = env.step(np.tile(astray, (8, 1)))
        while not info["termination_reason"]:
            observation, *_, info = env.step(expert.predict(observation)[0][:3])
    assert info["is_success"]


def test_its_rows_depend_on_the_episode_and_not_on_the_chunks():
    def rows(most):
        episode, given = Rig(SHELF, episode=1, seed=most).episode, []
        routine = Routine(SHELF, episode.privileged())
        while not episode.reason:
            given += list(chunk := routine.next_rows(episode.privileged(), len(given), most))
            episode.step(chunk)
        return given[: episode.world.rows]

    np.testing.assert_array_equal(rows(1), rows(50))


def test_two_tries_from_one_state_take_different_paths():
    rig, paths = Rig(SHELF), []
    for seed in (1, 2):
        robot = Pilot(rig.episode.privileged())
        robot.rng, side = np.random.default_rng(seed), "left"
        moving = robot.move(side, shifted(z_m=0.2) @ robot.tool_pose(side), roam=True)
        paths.append([robot.tool_pose(side)[:3, 3] for _ in moving])
    assert math.dist(*(path[len(path) // 2][:2] for path in paths)) > 0.003
    assert math.dist(*(path[-1] for path in paths)) < 0.001


def test_it_retries_a_grasp_that_misses():
    rig = Rig("failure_recovery_sofa")
    name = next(iter(rig.points)).removeprefix("grasp_")
    start, openings = rig.pose(name), []

    def snatch_away_once():
        openings.append(rig.world.joints()[LEFT_GRIPPER:].min())
        if max(openings) > 0.6 > openings[-1] and math.isfinite(max(openings)):
            rig.put(name, shifted(*(0.12 * start[:3, 1])) @ start)
            openings.append(math.inf)
        return rig.points[f"grasp_{name}"] > 0

    rig.take_over(until=snatch_away_once)
    assert math.inf in openings
    assert min(openings[openings.index(math.inf) :]) < 0.05  # The jaws shut on nothing.
    assert rig.points[f"grasp_{name}"] > 0


def test_it_stands_a_fallen_cup_up_again():
    rig = Rig()
    cup = rig.pose("cup")
    rig.put("cup", shifted(z_m=0.04) @ cup @ turned((math.pi / 2, 0, 0)))
    rig.wait(1)
    rig.take_over(until=lambda: rig.points["place_cup"] > 0)
    assert rig.points["place_cup"] == 3


@pytest.mark.parametrize("stage", ["grasp_cup", "pour_beans", "start_brewing"])
def test_a_new_expert_finishes_the_coffee_from_the_middle_of_a_stage(stage):
    rig = Rig(seed=1)
    rig.follow_expert(until=stage)
    assert rig.take_over()


def test_it_takes_a_drink_with_trembling_arms():
    assert sum(Rig(SHELF, seed=seed).take_over(noise_rad=0.03) for seed in range(3)) >= 2


def test_it_pours_and_stands_the_bag_up_again_with_trembling_arms():
    rigs = [Rig("failure_recovery_coffee_bag", seed=seed) for seed in range(6)]
    assert sum(rig.take_over(noise_rad=0.03) for rig in rigs) >= 4


@pytest.mark.parametrize(("noise_rad", "trembles"), [(0.0, False), (0.01, False), (0.03, True)])
def test_it_feels_how_much_its_hands_shake(noise_rad, trembles):
    episode, rng, felt = Rig("pack_object").episode, np.random.default_rng(0), []
    routine = Routine("pack_object", episode.privileged())
    for _ in range(60):
        rows = routine.next_rows(episode.privileged(), episode.world.rows, 3)
        rows[:, :LIFT] += rng.normal(0, noise_rad, (len(rows), LIFT))
        episode.step(rows)
        felt.append(routine._pilot.trembles)
    assert set(felt[12:]) == {trembles}


def test_it_leans_over_for_a_thing_that_has_strayed_from_the_edge():
    rig = Rig("failure_recovery_table_waste_tipped_cup")
    name = next(iter(rig.points)).removeprefix("grasp_")
    edge = rig.episode.task._transfer.source.edge
    _, y_m, z_m, _ = seen(edge, Place(*rig.pose(name)[:3, 3]))
    strayed = rig.pose(name).copy()
    strayed[:3, 3] = edge.at(-0.45, y_m, z_m)[:3]
    rig.put(name, strayed)
    rig.take_over(until=lambda: rig.points[f"grasp_{name}"] > 0)
    assert rig.points[f"grasp_{name}"] > 0
    assert max(row[LEAN] for row in rig.rows) > 0.7


def test_it_keeps_moving_and_looks_at_what_it_takes():
    rig, off_axis_rad = Rig(seed=2), []

    def watch():
        for name in ("cup", "bag"):
            if rig.points[f"reach_{name}"] == 0.5:
                head = rig.world.data.camera("head")
                x, y, z = (rig.world[name].center_m - head.xpos) @ head.xmat.reshape(3, 3)
                off_axis_rad.append(math.atan2(math.hypot(x, y), -z))

    assert rig.take_over(until=watch)
    assert 0 < max(off_axis_rad) < math.radians(25)
    rows = np.array(rig.rows)
    is_frozen = (np.abs(np.diff(rows, axis=0)).max(axis=1) < 1e-4) & ~rows[1:, BASE].any(axis=1)
    assert is_frozen.mean() < 0.03
