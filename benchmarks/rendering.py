"""Times the ray tracer and the spatial environments against Mitsuba 3, at 320x240 with shadows.

Run it on an idle machine, with the `bench` extra: python benchmarks/rendering.py
"""

import statistics
import time
from dataclasses import replace

import gymnasium as gym
import mitsuba_peer
import numpy as np

from groundgym.renderers import render, render_batch
from groundgym.scenes import sample_camera, sample_scene
from groundgym.scenes.primitives import Primitives
from groundgym.scenes.rooms import sample_room, sample_room_camera

BATCH = 64
ROUNDS = 9
ROOMS = 16


def compare(title, cases):
    """Print the median ms an item of each (function, items) case, against the first case.

    Cases take turns, so that a slow spell hits them all. The first turn compiles and is dropped.
    """
    times_ms = {name: [] for name in cases}
    for _ in range(ROUNDS + 1):
        for name, (function, items) in cases.items():
            start = time.perf_counter()
            function()
            times_ms[name].append((time.perf_counter() - start) * 1e3 / items)
    medians_ms = {name: statistics.median(times[1:]) for name, times in times_ms.items()}
    first_ms = next(iter(medians_ms.values()))
    print(f"\n{title:<52}{'ms':>8}{'speed-up':>10}")
    for name, median_ms in medians_ms.items():
        print(f"  {name:<50}{median_ms:8.2f}{first_ms / median_ms:10.2f}", flush=True)


def frame_cases(scenes, cameras):
    """Mitsuba meets each scene before it is timed, so its kernels are never compiled in a turn."""
    frames = list(zip(scenes, cameras, strict=True))
    descriptions = [mitsuba_peer.describe(*frame) for frame in frames[:16]]
    kept = mitsuba_peer.load(descriptions[0])

    def repeat(function, arguments):
        def run():
            for argument in arguments:
                function(argument)

        return run, len(arguments)

    return {
        "Mitsuba, a new scene each frame": repeat(
            lambda description: mitsuba_peer.draw(mitsuba_peer.load(description)), descriptions
        ),
        "Mitsuba, one scene kept": repeat(mitsuba_peer.draw, [kept] * 16),
        f"render_batch of {len(frames)}": (lambda: render_batch(scenes, cameras), len(frames)),
        "render": repeat(lambda frame: render(*frame), frames),
    }


def env_cases():
    envs = gym.make_vec("SpatialCount-v0", BATCH, look="plain")
    env = gym.make("SpatialCount-v0", look="plain")
    envs.reset(seed=0)
    env.reset(seed=0)
    replies = ["There are 3 of them."] * BATCH

    def step_vector():
        for _ in range(3):
            envs.step(replies)

    def play_single():
        for reply in replies:
            env.reset()
            env.step(reply)

    return {
        f"SpatialCount-v0, a step of {BATCH} envs, per problem": (step_vector, 3 * BATCH),
        "SpatialCount-v0, reset and step of one env": (play_single, BATCH),
    }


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


def main():
    rng = np.random.default_rng(0)
    scenes = [sample_scene(rng, num_objects=10) for _ in range(BATCH)]
    cameras = [sample_camera(rng) for _ in scenes]
    compare("Ten objects", frame_cases(scenes, cameras) | env_cases())

    rooms = [sample_room(rng, "room") for _ in range(ROOMS)]
    cameras = [sample_room_camera(rng, room) for room in rooms]
    drawings = [room.drawing() for room in rooms]
    sizes = [len(drawing.primitives) for drawing in drawings]
    compare(f"Rooms of {min(sizes)} to {max(sizes)} primitives", frame_cases(drawings, cameras))

    tenfold = [crowded(rng, drawing, 10) for drawing in drawings]
    cases = {
        "ten times the primitives": (lambda: render_batch(tenfold, cameras), ROOMS),
        "as furnished": (lambda: render_batch(drawings, cameras), ROOMS),
    }
    compare("The same rooms, batched", cases)


if __name__ == "__main__":
    main()
