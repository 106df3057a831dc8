"""Times the ray tracer on a GPU, at 320x240, against MuJoCo Warp there and our own on the CPU.

It needs JAX with CUDA: python benchmarks/gpu.py
"""

from functools import partial

import jax
import numpy as np
import warp_peer
from table import Row, each, in_turns, show

from groundgym.renderers import accelerator, render_batch, render_on_device, runtime
from groundgym.renderers.frame import Grid
from groundgym.renderers.pipeline import packed_frames
from groundgym.scenes import sample_camera, sample_look, sample_scene
from groundgym.scenes.rooms import sample_room, sample_room_camera

BATCH = 256
CALL = 64  # Frames in one call of our program, and worlds in one of Warp's.


def cases(scenes, cameras, looks):
    """From scenes to pixels in three ways, and the two halves of the first."""
    device = runtime.find_device("gpu")

    def packed(first):
        part = slice(first, first + CALL)
        frames = packed_frames(scenes[part], cameras[part], True, looks and looks[part])
        return accelerator.stacked(list(frames), CALL)

    firsts, grid = range(0, BATCH, CALL), Grid(320, 240, varied=bool(looks), frames=CALL)
    loaded = [jax.device_put(packed(first), device) for first in firsts]

    def redraw(tables):
        program = runtime.program(grid, tables.solids.shape[1], device).result()
        jax.block_until_ready(program(tables))

    functions = {
        "left": lambda: jax.block_until_ready(render_on_device(scenes, cameras, looks=looks)),
        "fetched": partial(render_batch, scenes, cameras, looks=looks, device="gpu"),
        "cpu": partial(render_batch, scenes, cameras, looks=looks),
        "packing": each(packed, firsts)[0],
        "redrawn": each(redraw, loaded)[0],
    }
    return {name: (function, BATCH) for name, function in functions.items()}


def against_the_cpu(work, ms):
    yield Row(f"{work}, left on the GPU", ms["left"], "Ours on the CPU", ms["cpu"], ms["packing"])
    yield Row(f"{work}, copied back", ms["fetched"], "Ours on the CPU", ms["cpu"], ms["packing"])
    yield Row(f"{work}, loaded", ms["redrawn"], "Ours on the CPU", ms["cpu"])


def rows():
    rng = np.random.default_rng(0)
    looks = [sample_look(rng) for _ in range(BATCH)]
    scenes = [sample_scene(rng, num_objects=10) for _ in looks]
    cameras = [sample_camera(rng) for _ in looks]
    warp_peer.wp.set_device("cuda")
    worlds = [warp_peer.load(scenes[n], cameras[n], CALL) for n in range(BATCH // CALL)]
    ms = in_turns(cases(scenes, cameras, None) | {"warp": (each(warp_peer.draw, worlds)[0], BATCH)})
    yield from against_the_cpu("Ten objects, plain", ms)
    yield Row("Ten objects, plain, loaded", ms["redrawn"], "MuJoCo Warp, loaded", ms["warp"])
    yield from against_the_cpu("Ten objects, varied", in_turns(cases(scenes, cameras, looks)))

    homes = [sample_room(rng, "room") for _ in range(CALL)] * (BATCH // CALL)
    drawings = [room.drawing() for room in homes]
    cameras = [sample_room_camera(rng, room) for room in homes]
    yield from against_the_cpu("Rooms, varied", in_turns(cases(drawings, cameras, looks), rounds=5))


if __name__ == "__main__":
    show(rows())
