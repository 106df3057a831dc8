"""The accelerators' program against the CPU's. It runs on a GPU if JAX has one."""

import subprocess
import sys
from dataclasses import replace

import jax
import numpy as np
import pytest

from groundgym.renderers import accelerator, render_batch, render_on_device
from tests.renderers.test_api import EMPTY, frames
from tests.renderers.test_geometry import clutter
from tests.renderers.test_looks import looks

DEVICE = jax.default_backend()
needs_gpu = pytest.mark.skipif(DEVICE != "gpu", reason="JAX has no GPU")


@pytest.fixture(autouse=True)
def small_calls(monkeypatch):
    monkeypatch.setattr(accelerator, "_MOST_FRAMES", 2)
    monkeypatch.setattr(accelerator, "_CAPACITIES", (256,))


def assert_alike(drawn, expected):
    rgb, depth_m, instance = (np.asarray(getattr(drawn, name)) for name in vars(expected))
    assert (rgb.dtype, depth_m.dtype, instance.dtype) == (np.uint8, np.float32, np.int16)
    assert len(np.unique(instance)) > 10
    assert (instance != expected.instance).sum(axis=(1, 2)).max() <= 2
    assert (~np.isclose(depth_m, expected.depth, rtol=1e-3)).sum(axis=(1, 2)).max() <= 2
    assert (abs(rgb.astype(int) - expected.rgb).max(axis=-1) > 2).sum(axis=(1, 2)).max() <= 9


@pytest.mark.parametrize("options", [{}, {"shadows": False}, {"looks": looks(5)}], ids=list)
def test_it_draws_what_the_cpu_does_over_several_calls(options):
    scenes, cameras = frames(5)
    scenes[1] = EMPTY
    cameras[2:4] = replace(cameras[2], window=(0.6, 1)), replace(cameras[3], window=(1, 0.7))
    drawn = render_on_device(scenes, cameras, device=DEVICE, **options)
    assert_alike(drawn, render_batch(scenes, cameras, **options))


def test_a_call_takes_the_room_that_its_largest_scene_needs(monkeypatch):
    monkeypatch.setattr(accelerator, "_CAPACITIES", (8, 256))
    scenes, cameras = frames(4)
    scenes[:3] = (clutter(np.random.default_rng(seed), 2) for seed in range(3))
    assert_alike(render_on_device(scenes, cameras, device=DEVICE), render_batch(scenes, cameras))


@needs_gpu
@pytest.mark.parametrize("antialias", [False, True])
def test_a_batch_comes_back_from_a_gpu(antialias):
    scenes, cameras = frames(3)
    drawn = render_batch(scenes, cameras, antialias=antialias, device="gpu")
    assert_alike(drawn, render_batch(scenes, cameras, antialias=antialias))


def test_torch_takes_the_frames_where_they_are():
    import torch

    rgb = render_on_device(*frames(3), device=DEVICE).rgb
    tensor = torch.from_dlpack(rgb)
    assert tensor.is_cuda == (DEVICE == "gpu")
    assert tensor.data_ptr() == rgb.unsafe_buffer_pointer()
    np.testing.assert_array_equal(tensor.cpu(), rgb)


@needs_gpu
def test_an_env_takes_none_of_a_gpus_memory():
    script = """
import gymnasium, jax
gymnasium.make("groundgym:SpatialCount-v0", width=72, height=56).reset(seed=0)
print(jax.devices("gpu")[0].memory_stats()["num_allocs"])
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["0"]
