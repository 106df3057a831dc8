"""How the tabletop videos are staged, which is why their sightings give no answer away."""

import math
from collections import Counter
from functools import cache
from random import Random

import numpy as np
import pytest

from groundgym.envs import DIFFICULTIES, QUESTION_TYPES, ProblemGenerator
from groundgym.envs.questions import SCENE_BENCH_TASKS
from groundgym.envs.questions.tabletop.videos.groups import Groups, Showing
from groundgym.envs.questions.tabletop.videos.paths import arc, loop, track
from groundgym.envs.questions.tabletop.words import fits
from groundgym.scenes.rig import turned

VIDEOS = [name for name in SCENE_BENCH_TASKS if QUESTION_TYPES[name].modality == "video"]
MEDIUM = DIFFICULTIES["medium"]


@cache
def filmed(name, difficulty="medium", count=24):
    """Problems, each with the ids that each of its frames shows."""
    found = []
    generator = ProblemGenerator(name, difficulty=difficulty, width=160, height=120, look="plain")
    generator.generate(
        range(count), lambda p, views: found.append((p, list(map(set, views.visible_pixels()))))
    )
    return found


@pytest.mark.parametrize("path", [track, arc, loop])
def test_a_shot_frames_what_its_cameras_do(path):
    shot, heading_rad = path(Random(0), MEDIUM, 6.0), 0.7
    points_m = [(*shot.anywhere(), 0.3) for _ in range(200)]
    in_world_m = np.array([turned(point_m, heading_rad) for point_m in points_m])
    cameras = shot.cameras(heading_rad, 320, 240)
    for camera, margins_m in zip(cameras, shot.margins_m(points_m).T, strict=True):
        pixels, depths_m = camera.project(in_world_m)
        is_inside = (depths_m > 0) & (np.abs(pixels - (160, 120)) < (160, 120)).all(axis=1)
        assert 0 < is_inside.sum() < len(points_m)
        assert np.array_equal(is_inside, margins_m > 0)


@pytest.mark.parametrize("name", VIDEOS)
def test_easy_videos_have_few_objects_and_no_stands(name):
    for problem, _ in filmed(name, "easy", 6):
        assert len(problem.scene.objects) <= 8
        assert not problem.scene.supports


@pytest.mark.parametrize("difficulty", ["medium", "hard"])
def test_large_groups_are_sighted_no_more_often_than_small_ones(difficulty):
    problems = [problem for problem, _ in filmed("video_count", difficulty, 144)]
    counts = [int(problem.answer) for problem in problems]
    sightings = [sum(problem.metadata["frame_counts"]) for problem in problems]
    assert len(set(counts)) == 6
    assert abs(np.polyfit(counts, sightings, 1)[0]) < 0.4  # Each is sighted about 2.5 times.


def test_groups_that_overlap_keep_their_counts():
    seen = np.repeat(np.eye(8, dtype=bool), 2, axis=0)
    groups = Groups(np.random.default_rng(0), seen)
    wanted = [({"color": "red"}, 7), ({"shape": "cube"}, 8)]
    for group, count in wanted:
        assert groups.add(group, count, Showing(count, 2), slack=1)
    assert not groups.add({"color": "red", "size": "small"}, 8, Showing(8, 2), slack=9)
    looks = groups.draw_looks(Random(0))
    assert [sum(fits(look, group) for look in looks) for group, _ in wanted] == [7, 8]


def test_each_option_is_the_closest_to_something_that_shows_as_the_anchor_does():
    for problem, frames in filmed("video_closest"):
        anchor, *options = problem.metadata["objects"]
        places_m = {item.id: item.position_m for item in problem.scene.objects}
        beside_options = set().union(*(frame for frame in frames if frame & {*options}))
        assert anchor not in beside_options
        winners = {
            min(options, key=lambda option: math.dist(places_m[option], places_m[other]))
            for other in places_m.keys() - beside_options
        }
        assert winners == {*options}


def test_distances_differ_fourfold_at_one_zoom():
    shares = []
    for problem, _ in filmed("video_distance"):
        camera = problem.cameras[0]
        metres_per_px = math.dist(camera.position_m, camera.look_at_m) / camera.focal_px
        shares.append(float(problem.answer) / metres_per_px)
    assert max(shares) > 4 * min(shares)


def test_ego_directions_are_far_from_the_axes_and_name_objects_without_twins():
    for problem, _ in filmed("video_ego_direction"):
        items = {item.id: item for item in problem.scene.objects}
        standing, facing, target = (
            complex(*items[n].position_m[:2]) for n in problem.metadata["objects"]
        )
        turn = (target - standing) / (facing - standing)
        assert min(abs(turn.real), abs(turn.imag)) / abs(turn) > math.sin(math.radians(23))
        assert max(Counter((item.color, item.shape) for item in items.values()).values()) == 1
