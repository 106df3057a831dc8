"""Time the household environment against MuJoCo alone, on the expert's way through an episode.

    python benchmarks/household.py [TASK ... | manipulation]

The environment's times are those of `env.step`: gRPC to its worker, physics, scoring at every row
and three shadowed cameras 224 pixels wide. Both peers run the same model with the same controls, in
this process. The GL peer needs `pip install ".[bench]"` and EGL, or OSMesa with MUJOCO_GL=osmesa.
The machine's speed drifts, so the environment and its peer take turns chunk by chunk, and the round
with the median ratio counts. Single rows are timed at the end of every chunk, which samples the
whole episode.
"""

import argparse
import os
import statistics
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing

os.environ.setdefault("MUJOCO_GL", "egl")  # Read when MuJoCo is imported.
os.environ.setdefault("LP_NUM_THREADS", "0")  # Software GL in the calling thread: its least CPU.

import gymnasium as gym
import mujoco
import numpy as np
from table import Row, show

from groundgym._executor.processes import usable_cores
from groundgym.household import make_expert
from groundgym.household.tasks import draw_task
from groundgym.household.world.model import SUBSTEPS
from groundgym.household.world.simulation import World
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.images import fitted_size
from groundgym.sim_bridge.robot import CAMERA_SIZES
from groundgym.sim_bridge.tasks import CLOTH_TASKS, SUITES

CHUNK_ROWS = 50
SINGLE_ROWS = 5
IMAGE_SIDE = 224
NUM_ENVS = 16
# The environment draws each camera's whole view within the square, and the rest is black.
DRAWN_SIZES = {name: fitted_size(size, (IMAGE_SIDE,) * 2) for name, size in CAMERA_SIZES.items()}


def expert_actions(env_id: str, episode: int) -> Floats:
    """The expert's rows, cut to whole chunks."""
    with gym.make(env_id, episode=episode, cameras=(), privileged=True) as env:
        observation, _ = env.reset()
        expert, chunks, done = make_expert(env), [], False
        while not done:
            chunk, _ = expert.predict(observation)
            observation, _, terminated, truncated, info = env.step(chunk)
            chunks.append(chunk[: info["actions_executed"]])
            done = terminated or truncated
    actions = np.concatenate(chunks)
    return actions[: len(actions) - len(actions) % CHUNK_ROWS]


class Peer:
    """MuJoCo alone, replaying the controls that the actions gave."""

    def __init__(self, task: str, episode: int, actions: Floats) -> None:
        drawn = draw_task(task, episode=episode)
        world = World(drawn.layout)
        drawn.ladder(world)  # Installs the mechanisms, and with them a cloth's pinch.
        self.model, self._start = world.model, mujoco.MjData(world.model)
        mujoco.mj_copyData(self._start, world.model, world.data)
        self._controls = []
        for action in actions.tolist():
            pinches = [array.copy() for array in self._pinches(world.data)]
            world.step(action)
            self._controls.append((world.data.ctrl.copy(), pinches))

    def _pinches(self, data: mujoco.MjData) -> list[np.ndarray]:
        model = self.model
        return [data.eq_active, model.eq_obj1id, model.eq_data] if model.nflex else []

    def row_seconds(
        self, renderers: "Mapping[str, mujoco.Renderer] | None" = None
    ) -> Iterator[float]:
        """For each chunk, the mean of its rows, or with renderers, of its single rows."""
        data = mujoco.MjData(self.model)
        mujoco.mj_copyData(data, self.model, self._start)
        ctrl, live_pinches = data.ctrl, self._pinches(data)
        for first in range(0, len(self._controls), CHUNK_ROWS):
            times_s = []
            for row, (control, pinches) in enumerate(self._controls[first : first + CHUNK_ROWS]):
                ctrl[:] = control
                for live, values in zip(live_pinches, pinches, strict=True):
                    live[:] = values
                start = time.perf_counter()
                mujoco.mj_step(self.model, data, SUBSTEPS)
                if renderers:
                    if row < CHUNK_ROWS - SINGLE_ROWS:
                        continue
                    for camera, renderer in renderers.items():
                        renderer.update_scene(data, camera)
                        renderer.render()
                times_s.append(time.perf_counter() - start)
            yield statistics.fmean(times_s)


def lean_gl_renderer(model: mujoco.MjModel, size: tuple[int, int]) -> "mujoco.Renderer":
    quality = model.vis.quality
    quality.offsamples, quality.shadowsize = 0, 1024
    quality.numslices, quality.numstacks, quality.numquads = 12, 6, 1
    model.vis.map.znear = 0.01 / model.stat.extent  # The default would cut off the fingers.
    renderer = mujoco.Renderer(model, width=size[0], height=size[1])
    renderer.update_scene(mujoco.MjData(model))
    renderer.render()  # Compiles its shaders, as `reset` does our ray tracer.
    return renderer


def chunked_row_seconds(env: gym.Env, actions: Floats) -> Iterator[float]:
    env.reset()
    for chunk in np.split(actions, len(actions) // CHUNK_ROWS):
        start = time.perf_counter()
        env.step(chunk)
        yield (time.perf_counter() - start) / CHUNK_ROWS


def single_row_seconds(env: gym.Env, actions: Floats) -> Iterator[float]:
    env.reset()
    for chunk in np.split(actions, len(actions) // CHUNK_ROWS):
        env.step(chunk[:-SINGLE_ROWS])
        start = time.perf_counter()
        for action in chunk[-SINGLE_ROWS:]:
            env.step(action)
        yield (time.perf_counter() - start) / SINGLE_ROWS


def median_round_ms(rounds: Iterable[tuple[Iterator[float], Iterator[float]]]) -> list[float]:
    """Our mean and the peer's, in the round whose ratio is the median."""
    means_s = [np.mean(list(zip(*pair, strict=True)), axis=0).tolist() for pair in rounds]
    middle = sorted(means_s, key=lambda pair: pair[0] / pair[1])[len(means_s) // 2]
    return [1e3 * mean_s for mean_s in middle]


def single_env(task: str, episode: int, rounds: int) -> Iterator[Row]:
    env_id = f"Household-{task}-v0"
    actions = expert_actions(env_id, episode)
    peer = Peer(task, episode, actions)
    with gym.make(env_id, episode=episode, image_size=IMAGE_SIDE) as env, ExitStack() as stack:
        by_size = {
            size: stack.enter_context(closing(lean_gl_renderer(peer.model, size)))
            for size in set(DRAWN_SIZES.values())
        }
        renderers = {name: by_size[size] for name, size in DRAWN_SIZES.items()}
        chunked_ms, bare_ms = median_round_ms(
            (chunked_row_seconds(env, actions), peer.row_seconds()) for _ in range(rounds)
        )
        single_ms, gl_ms = median_round_ms(
            (single_row_seconds(env, actions), peer.row_seconds(renderers)) for _ in range(rounds)
        )
    target = None if task in CLOTH_TASKS else 6
    yield Row(f"`{task}`, a row", single_ms, "MuJoCo with GL", gl_ms, bare_ms, target)
    yield Row(f"`{task}`, a row of 50", chunked_ms, "`mj_step`", bare_ms)


def many_envs(task: str, episode: int, rounds: int) -> Row:
    """The peer shares its episodes between a thread for each core, as `mj_step` lets go of the
    interpreter."""
    env_id = f"Household-{task}-v0"
    actions = expert_actions(env_id, episode)
    peer = Peer(task, episode, actions)
    options = {"episode": episode, "cameras": (), "with_state": True}

    def ours() -> Iterator[float]:
        envs.reset()
        for chunk in np.split(actions, len(actions) // CHUNK_ROWS):
            start = time.perf_counter()
            for action in chunk:
                envs.step([action] * NUM_ENVS)
            yield (time.perf_counter() - start) / (CHUNK_ROWS * NUM_ENVS)

    def bare() -> Iterator[float]:
        episodes = [peer.row_seconds() for _ in range(NUM_ENVS)]
        for _ in range(len(actions) // CHUNK_ROWS):
            start = time.perf_counter()
            list(threads.map(next, episodes))
            yield (time.perf_counter() - start) / (CHUNK_ROWS * NUM_ENVS)

    with (
        closing(gym.make_vec(env_id, NUM_ENVS, **options)) as envs,
        ThreadPoolExecutor(usable_cores()) as threads,
    ):
        ours_ms, bare_ms = median_round_ms((ours(), bare()) for _ in range(rounds))
    return Row(f"`{task}`, {NUM_ENVS} from state", ours_ms, "`mj_step`", bare_ms, target=0.5)


def rows(names: Sequence[str] = ("prepare_coffee",), episode: int = 1, rounds: int = 3):
    tasks = [task for name in names for task in SUITES.get(name, [name])]
    for task in tasks:
        yield from single_env(task, episode, rounds)
    if tasks[0] not in CLOTH_TASKS:  # Whose episodes cannot share a model.
        yield many_envs(tasks[0], episode, rounds)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", default=["prepare_coffee"], help="tasks or suites")
    parser.add_argument("--episode", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=3)
    show(rows(**vars(parser.parse_args())))
