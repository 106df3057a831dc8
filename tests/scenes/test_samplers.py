import itertools
import math

import numpy as np
import pytest

from groundgym.envs import ProblemGenerator
from groundgym.scenes import sample_camera, sample_orbit, sample_scene


def outline(item):
    """Points around an object's footprint, as complex numbers."""
    ring = np.exp(1j * np.linspace(0, math.tau, 96, endpoint=False))
    if item.shape == "cube":
        ring = ring / np.maximum(abs(ring.real), abs(ring.imag)) * np.exp(1j * item.yaw_rad)
    return complex(*item.position_m[:2]) + ring * item.half_size_m


def check_apart(objects):
    for first, second in itertools.combinations(map(outline, objects), 2):
        assert abs(first[:, None] - second).min() >= 0.15 - 1e-9


def test_sampled_objects_rest_apart_inside_the_square():
    rng = np.random.default_rng(0)
    scenes = [sample_scene(rng) for _ in range(60)]
    assert {len(scene.objects) for scene in scenes} == set(range(6, 13))
    for scene in scenes:
        assert all(item.position_m[2] == item.half_size_m for item in scene.objects)
        check_apart(scene.objects)
        assert (
            np.abs(np.concatenate([outline(item) for item in scene.objects]).view(float)).max() <= 3
        )


def test_staged_objects_rest_apart():
    generator = ProblemGenerator(["count", "distance"], difficulty="hard", width=160, height=120)
    for problem in generator.generate(range(24)):
        objects = problem.scene.objects
        tops_m = [support.top_m for support in problem.scene.supports]
        carriers = [item for item in objects if item.shape != "sphere"]
        tops_m += [np.add(item.position_m, (0, 0, item.half_size_m)) for item in carriers]
        for item in objects:
            x_m, y_m, z_m = np.subtract(item.position_m, (0, 0, item.half_size_m))
            places_m = [(x_m, y_m, 0), *tops_m]
            assert min(math.dist((x_m, y_m, z_m), place_m) for place_m in places_m) < 1e-6
        # Objects that are stacked share one column.
        columns = {item.position_m[:2]: item for item in objects}
        check_apart(columns.values())


def test_a_scene_repeats_from_its_seed_and_grows_for_a_crowd():
    first, second = (sample_scene(np.random.default_rng(1), "x", num_objects=200) for _ in "ab")
    assert first == second
    assert (first.id, len(first.objects)) == ("x", 200)


def test_cameras_keep_scene_benchs_ranges():
    rng = np.random.default_rng(0)
    for camera in (sample_camera(rng) for _ in range(20)):
        assert 6.5 <= math.hypot(*camera.position_m[:2]) <= 8
        assert 3 <= camera.position_m[2] <= 5.5
        assert camera.fov_y_deg == 50
    assert sample_camera(rng, width=320, height=500).focal_px == pytest.approx(camera.focal_px)
    assert len(set(sample_orbit(rng, num_frames=5))) == 5


def test_bad_arguments_are_named():
    with pytest.raises(ValueError, match="num_objects"):
        sample_scene(np.random.default_rng(0), num_objects=-1)
    with pytest.raises(ValueError, match="default_rng"):
        sample_scene(7)
    with pytest.raises(ValueError, match="width"):
        sample_camera(np.random.default_rng(0), width=0)
