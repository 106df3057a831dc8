import math

import gymnasium as gym
import numpy as np
import pytest

from groundgym.household.backend import MujocoBackend
from groundgym.robot.poses import shifted
from groundgym.sim_bridge.backend import CLIENT_CLOSED, EpisodeSpec
from groundgym.sim_bridge.images import letterbox
from groundgym.sim_bridge.robot import CAMERA_SIZES
from tests.household.rig import Rig


def test_the_same_actions_give_the_same_results_whatever_ran_before_and_however_chunked():
    rig = Rig(episode=4)
    rig.follow_expert(until="grasp_coffee")
    actions = np.array(rig.rows)
    marks = np.split(actions, [300, 540, 780])  # Carrying, pouring, brewing, taking the cup.

    def replay(env, rows):
        env.reset(options={"episode": 4})
        seen = []
        for leg in marks:
            for first in range(0, len(leg), rows):
                observation, *_, info = env.step(leg[first : first + rows])
            seen.append((observation, info["score"], dict(env.unwrapped.privileged_state)))
        return seen

    options = {"privileged": True, "with_map": True, "full_state": True, "strict": True}
    with gym.make("Household-prepare_coffee-v0", **options) as env:
        fresh = replay(env, 600)
        env.reset(seed=1)
        env.step(actions[:400])
        again = replay(env, 23)
    np.testing.assert_equal(fresh, again)
    assert fresh[-1][1] == rig.total  # Which ran row by row, in this process, without cameras.
    np.testing.assert_equal(fresh[-1][2]["pose/cup"], rig.pose("cup"))


def test_an_observation_holds_only_what_was_asked_for():
    spec = EpisodeSpec(task="prepare_coffee", cameras={"head": (80, 50), "right": (53, 30)})
    episode = MujocoBackend().start(spec)
    observation = episode.observe()
    shapes = {name: image.shape for name, image in observation.images.items()}
    assert shapes == {"head": (50, 80, 3), "right": (30, 53, 3)}
    assert (observation.privileged, observation.map) == ({}, None)
    assert episode.close().termination_reason == CLIENT_CLOSED


@pytest.mark.parametrize(("name", "whole"), [("head", (80, 50)), ("right", (53, 30))])
def test_any_image_size_shows_the_native_view_between_black_bars_as_on_isaac(name, whole):
    def image(size):
        spec = EpisodeSpec(task="prepare_coffee", episode=1, cameras={name: size})
        return MujocoBackend().start(spec).observe().images[name]

    (width, height), (native_width, native_height) = whole, CAMERA_SIZES[name]
    assert width * native_height == height * native_width
    for size in ((width, width), (2 * width, height)):
        np.testing.assert_array_equal(image(size), letterbox(image(whole), size))


def test_an_observation_shares_no_memory_with_the_simulation():
    rig = Rig()
    observation = rig.episode.observe()
    kept = {name: value.copy() for name, value in observation.privileged.items()}
    rig.follow_expert(until="grasp_cup")
    np.testing.assert_equal(dict(observation.privileged), kept)


def colour_at(floor_map, point_m):
    right, up = (np.asarray(point_m[:2]) - floor_map.origin_m) / floor_map.metres_per_pixel
    return tuple(floor_map.image[-1 - int(up), int(right)])


@pytest.mark.parametrize("seed", [0, 1, 2])
def test_the_map_shows_what_the_head_has_faced_and_the_path(seed):
    unknown, free, occupied, path = (128,) * 3, (245,) * 3, (40,) * 3, (60, 130, 230)
    rig = Rig(seed=seed, with_map=True)
    start = rig.robot.base_pose()
    machine_m, table_m = (rig.world[name].center_m for name in ("machine", "dining_table"))
    before = rig.episode.observe().map
    assert colour_at(before, machine_m) == occupied
    assert colour_at(before, start @ (0.55, 0, 0, 1)) == free
    assert colour_at(before, table_m) == unknown

    rig.run(rig.robot.drive(-0.4))
    rig.run(rig.robot.turn(math.pi))
    after = rig.episode.observe().map
    assert colour_at(after, table_m) == occupied
    assert (after.image == path).all(axis=-1).sum() > 30
    assert before.explored_fraction < after.explored_fraction < 0.9


def test_the_map_reveals_the_width_of_the_head_cameras_view():
    rig = Rig(episode=1, with_map=True)
    floor_map = rig.episode.observe().map
    camera = rig.world.data.camera("head")
    right = camera.xmat.reshape(3, 3)[:2, 0]
    ahead = np.array([-right[1], right[0]])
    for side in (-1, 1):  # 70 degrees high at 1280 by 800 is 96.5 wide.
        for angle_rad, seen in ((math.radians(43), True), (math.radians(56), False)):
            direction = math.cos(angle_rad) * ahead + side * math.sin(angle_rad) * right
            assert (colour_at(floor_map, camera.xpos[:2] + 0.8 * direction) != (128,) * 3) == seen


def test_the_map_leaves_out_loose_things():
    rigs = Rig(with_map=True), Rig(with_map=True)
    rigs[0].put("bag", rigs[0].robot.base_pose() @ shifted(0.6))
    for rig in rigs:
        rig.run(rig.robot.turn(0.2))
    np.testing.assert_equal(*(rig.episode.observe().map.image for rig in rigs))
