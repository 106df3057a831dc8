import logging
import os
import subprocess
import sys
import textwrap
import threading
from dataclasses import replace

import numpy as np
import pytest

from groundgym.renderers import render, render_batch
from groundgym.renderers.api import start_photographs
from groundgym.renderers.tables import MAX_SOLIDS
from groundgym.scenes import Camera, Scene
from groundgym.scenes.primitives import Drawing, Light, Part, Pattern, Primitives, Shape, Surface
from tests.renderers.test_geometry import HEIGHT, WIDTH, camera_within, clutter

CAMERA = Camera(position_m=(4, 3, 3), look_at_m=(0, 0, 0.5), width=WIDTH, height=HEIGHT)
EMPTY = Scene(id="empty", objects=(), light_dir=(0, 0, 1))


def frames(count, seed=0):
    rng = np.random.default_rng(seed)
    scenes = [clutter(rng, rng.integers(1, 80)) for _ in range(count)]
    return scenes, [camera_within(rng, 5) for _ in scenes]


@pytest.mark.parametrize("count", [2, 5, 35])
def test_a_frame_is_the_same_alone_and_in_a_batch(count):
    scenes, cameras = frames(count)
    scenes[1] = EMPTY
    batch = render_batch(scenes, cameras)
    assert batch.rgb.shape == (count, HEIGHT, WIDTH, 3)
    for index in range(count):
        alone = render(scenes[index], cameras[index])
        np.testing.assert_array_equal(batch[index].instance, alone.instance)
        np.testing.assert_array_equal(batch[index].depth, alone.depth)
        np.testing.assert_array_equal(batch[index].rgb, alone.rgb)


def test_one_scene_through_several_cameras_has_the_pixels_of_each_alone():
    (scene, *_), cameras = frames(3)
    alone = [render(scene, camera).rgb for camera in cameras]
    np.testing.assert_array_equal(render_batch([scene] * 3, cameras).rgb, alone)
    np.testing.assert_array_equal(start_photographs([scene] * 3, cameras)(), alone)


def test_visible_pixels_counts_objects_only():
    batch = render_batch(*frames(2))
    ids, counts = np.unique(batch.instance[1], return_counts=True)
    expected = {i: count for i, count in zip(ids, counts, strict=True) if i >= 0}
    assert expected
    assert batch.visible_pixels()[1] == batch[1].visible_pixels() == expected
    assert render(EMPTY, CAMERA).visible_pixels() == {}


def test_new_scenes_and_batch_sizes_do_not_recompile():
    from groundgym.renderers.runtime import _load_or_compile

    render_batch(*frames(5))
    programs = _load_or_compile.cache_info().misses
    for count in (1, 2, 3, 7, 40):
        render_batch(*frames(count, seed=count))
    assert _load_or_compile.cache_info().misses == programs


def test_a_cpu_runs_the_tile_loop_as_one_native_call():
    from groundgym.renderers import frame, runtime

    program = runtime.program(frame.Grid(WIDTH, HEIGHT), 1024, runtime.find_device("cpu"))
    entry = program.result().as_text().partition("\nENTRY ")[2]
    assert "xla_cpu_small_call" in entry
    assert " while(" not in entry


def test_antialiasing_blends_edges_and_leaves_geometry_exact():
    scene = clutter(np.random.default_rng(1), 10)
    plain, smooth = render(scene, CAMERA), render(scene, CAMERA, antialias=True)
    np.testing.assert_array_equal(smooth.instance, plain.instance)
    np.testing.assert_array_equal(smooth.depth, plain.depth)
    steps = [np.square(np.diff(out.rgb.astype(int), axis=1)).mean() for out in (plain, smooth)]
    assert steps[1] < 0.8 * steps[0]
    assert abs(smooth.rgb.mean() - plain.rgb.mean()) < 1


def test_each_pattern_draws_something_of_its_own():
    tops = []
    for pattern in Pattern:
        surface = Surface((0.8, 0.8, 0.8), pattern=pattern, pattern_size_m=0.4)
        slab = Primitives.from_parts([Part(Shape.BOX, (0, 0, 0), (9, 9, 0.2), surface)])
        tops.append(render(Drawing(slab), CAMERA).rgb[60:, :, 0].astype(int))
    for index, top in enumerate(tops):
        assert all((top - other).std() > 3 for other in tops[:index])


def test_bad_input_names_the_cause():
    scene = clutter(np.random.default_rng(0), 3)

    def altered(**arrays):
        return Drawing(replace(scene.primitives, **arrays))

    with pytest.raises(ValueError, match="one camera for each"):
        render_batch([scene], [CAMERA, CAMERA])
    with pytest.raises(ValueError, match="one resolution"):
        render_batch([scene, scene], [CAMERA, replace(CAMERA, width=64)])
    with pytest.raises(ValueError, match="no device 'abacus'"):
        render(scene, CAMERA, device="abacus")
    with pytest.raises(ValueError, match="positive half sizes"):
        render(altered(half_size_m=np.zeros((3, 3))), CAMERA)
    with pytest.raises(ValueError, match="finite pose"):
        render(altered(center_m=np.full((3, 3), np.nan)), CAMERA)
    with pytest.raises(ValueError, match="light needs a direction"):
        render(replace(scene, light=Light(direction=(0, 0, 0))), CAMERA)
    with pytest.raises(ValueError, match=f"may have {MAX_SOLIDS} primitives"):
        render(Drawing(scene.primitives.select(np.zeros(MAX_SOLIDS + 1, int))), CAMERA)


def test_programs_are_kept_on_disk_and_replaced_if_damaged(tmp_path, monkeypatch, caplog):
    from groundgym.renderers.runtime import _load_or_compile

    monkeypatch.setenv("GROUNDGYM_CACHE_DIR", str(tmp_path))
    caplog.set_level(logging.INFO, "groundgym")

    def compiles_and_pixels():
        _load_or_compile.cache_clear()
        caplog.clear()
        pixels = render(EMPTY, replace(CAMERA, width=7, height=3)).rgb.tolist()
        return caplog.text.count("compiling"), pixels

    compiles, pixels = compiles_and_pixels()
    assert compiles == 1
    assert compiles_and_pixels() == (0, pixels)
    next(tmp_path.iterdir()).write_bytes(b"cut short")
    assert compiles_and_pixels() == (1, pixels)


def test_two_sizes_compile_side_by_side_and_a_failure_is_not_kept(tmp_path, monkeypatch):
    from groundgym.renderers import api, xla

    monkeypatch.setenv("GROUNDGYM_CACHE_DIR", str(tmp_path))
    cameras = [replace(CAMERA, width=5, height=height) for height in (3, 4)]
    both = threading.Barrier(2, timeout=120)

    def fail_together(lowered):
        both.wait()
        raise MemoryError

    with monkeypatch.context() as patch:
        patch.setattr(xla, "compile_for_cpu", fail_together)
        finishes = [api.start_batch([EMPTY], [camera]) for camera in cameras]
        with pytest.raises(MemoryError):
            finishes[0]()
    assert render(EMPTY, cameras[0]).rgb.shape == (3, 5, 3)


FORK = """
    import os, signal
    {before}
    import jax.numpy
    jax.numpy.zeros(3).block_until_ready()
    if os.fork() == 0:
        signal.alarm(100)
        from groundgym.renderers import render
        from groundgym.scenes import Camera, Scene
        scene = Scene(id="empty", objects=(), light_dir=(0, 0, 1))
        try:
            render(scene, Camera(position_m=(1, 1, 1), look_at_m=(0, 0, 0)))
        except RuntimeError as error:
            print(error, flush=True)
        os._exit(0)
    os.wait()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="needs fork and /proc")
@pytest.mark.parametrize("before", ["import groundgym", ""])
def test_rendering_in_a_fork_of_a_running_jax_is_refused(before):
    script = textwrap.dedent(FORK.format(before=before))
    env = {**os.environ, "JAX_PLATFORMS": "cpu"}
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=env)
    assert "'spawn'" in done.stdout, done.stderr


def test_an_option_that_xla_does_not_know_costs_only_speed(tmp_path, monkeypatch, caplog):
    from groundgym.renderers import runtime, xla

    [scene], [camera] = frames(1)
    expected = render(scene, camera).rgb
    monkeypatch.setenv("GROUNDGYM_CACHE_DIR", str(tmp_path))
    monkeypatch.setitem(xla._CPU_OPTIONS, "xla_cpu_dropped_option", True)
    monkeypatch.setattr(runtime, "_load_or_compile", runtime._load_or_compile.__wrapped__)
    assert np.array_equal(render(scene, camera).rgb, expected)
    assert "xla_cpu_dropped_option" in caplog.text
