"""Times the ray tracer against Mitsuba 3 and MuJoCo Warp, at 320x240 with shadows.

Run it on an idle machine, after `make .venv/.bench`: python benchmarks/rendering.py
"""

import os
from contextlib import closing
from dataclasses import replace
from functools import partial

import gymnasium as gym
import mitsuba_peer
import numpy as np
import warp_peer
from table import Row, each, in_turns, show, unbroken

from groundgym.renderers import render, render_batch
from groundgym.scenes import sample_camera, sample_look, sample_scene
from groundgym.scenes.primitives import Primitives
from groundgym.scenes.rooms import sample_room, sample_room_camera

BATCH = 64
ROOMS = 16
PEER_FRAMES = 16
STEPS = 3
REPLIES = ["There are 3 of them."] * BATCH


def mitsuba(*columns):
    """A new scene for each frame. The first turn meets them all, so none is compiled in a later."""
    descriptions = list(map(mitsuba_peer.describe, *(each[:PEER_FRAMES] for each in columns)))
    return each(lambda description: mitsuba_peer.draw(mitsuba_peer.load(description)), descriptions)


def batch(scenes, cameras, **options):
    """Several batches, so that the turn lasts about as long as a peer's."""
    draw = partial(render_batch, cameras=cameras, **options)
    return each(draw, [scenes] * STEPS)[0], STEPS * len(scenes)


def objects(rng):
    scenes = [sample_scene(rng, num_objects=10) for _ in range(BATCH)]
    cameras = [sample_camera(rng) for _ in scenes]
    looks = [sample_look(rng) for _ in scenes]
    kept = mitsuba_peer.load(mitsuba_peer.describe(scenes[0], cameras[0]))
    pixels = vars(render_batch(scenes, cameras)).values()
    floor = lambda: [np.full_like(image, 1) for image in pixels], BATCH
    floor_ms = in_turns({"floor": floor})["floor"]
    plain, varied = batch(scenes, cameras), batch(scenes, cameras, looks=looks)
    alone = each(lambda frame: render(*frame), [*zip(scenes, cameras, strict=True)])
    anew, dressed = mitsuba(scenes, cameras), mitsuba(scenes, cameras, looks)
    redrawn = each(mitsuba_peer.draw, [kept] * PEER_FRAMES)
    warp = each(warp_peer.draw, list(map(warp_peer.load, scenes[:4], cameras)))
    with closing(gym.make_vec("SpatialCount-v0", BATCH, look="plain")) as envs:
        envs.reset(seed=0)
        step = each(envs.step, [REPLIES] * STEPS)[0], STEPS * BATCH
        for work, ours, peer, theirs, target in (
            ("Ten objects, plain", plain, "Mitsuba", anew, 20),
            ("Ten objects, plain", plain, "Mitsuba, one scene kept", redrawn, None),
            ("Ten objects, plain", plain, "MuJoCo Warp", warp, 1),
            ("Ten objects, plain, one frame a call", alone, "Mitsuba", anew, None),
            ("Ten objects, varied", varied, "Mitsuba on the same work", dressed, 20),
            ("Ten objects, varied", varied, "Our plain frame", plain, 0.25),
            ("`SpatialCount-v0`, plain, a step of 64", step, "Mitsuba's frame", anew, 12),
        ):
            # Each pair is alone, since Mitsuba takes up to a third longer among other cases.
            ms = in_turns({"theirs": theirs, "ours": ours})
            yield Row(work, ms["ours"], peer, ms["theirs"], floor_ms, target)
    workers = min(BATCH, os.cpu_count())
    with closing(gym.make_vec("SpatialCount-v0", BATCH, look="plain", num_workers=workers)) as envs:
        envs.reset(seed=0)
        step_ms = unbroken(partial(envs.step, REPLIES), BATCH, rounds=30)
    yield Row(f"That step, {workers} workers", step_ms, peer, ms["theirs"], floor_ms, target)


def crowded(rng, drawing, times):
    """The room with shifted copies of its furnishings, all inside its walls."""
    items = drawing.primitives
    loose = items.select(items.casts_shadow)
    low_m, high_m = loose.center_m.min(axis=0), loose.center_m.max(axis=0)
    groups = [items]
    while sum(map(len, groups)) < times * len(items):
        offsets_m = rng.uniform(0, high_m - low_m, (loose.instance.max() + 2, 3)) * (1, 1, 0)
        center_m = (loose.center_m - low_m + offsets_m[loose.instance]) % (high_m - low_m + 1e-6)
        groups.append(replace(loose, center_m=center_m + low_m))
    everything = Primitives.concatenate(groups)
    return replace(drawing, primitives=everything.select(np.arange(times * len(items))))


def rooms(rng):
    homes = [sample_room(rng, "room") for _ in range(ROOMS)]
    cameras = [sample_room_camera(rng, room) for room in homes]
    drawings = [room.drawing() for room in homes]
    ms = in_turns(
        {
            "mitsuba": mitsuba(drawings, cameras),
            "plain": batch(drawings, cameras),
            "varied": batch(drawings, cameras, looks=[sample_look(rng) for _ in homes]),
            "tenfold": batch([crowded(rng, drawing, 10) for drawing in drawings], cameras),
        },
        rounds=5,
    )
    sizes = [len(drawing.primitives) for drawing in drawings]
    title = f"Rooms of {min(sizes)} to {max(sizes)} primitives, plain"
    yield Row(title, ms["plain"], "Mitsuba", ms["mitsuba"])
    yield Row("Those rooms, varied", ms["varied"], "Our plain frame", ms["plain"], target=0.25)
    yield Row("Ten times their primitives", ms["tenfold"], "Our plain frame", ms["plain"])


def rows():
    rng = np.random.default_rng(0)
    yield from objects(rng)
    yield from rooms(rng)


if __name__ == "__main__":
    show(rows())
