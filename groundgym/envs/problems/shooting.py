"""Runs many jobs that each stage scenes and wait for their views, so that no core stands idle."""

from collections import defaultdict, deque
from collections.abc import Callable, Generator, Sequence
from typing import Any, NamedTuple, TypeVar

from groundgym.renderers.api import start_batch
from groundgym.renderers.output import Render
from groundgym.scenes.camera import Camera
from groundgym.scenes.looks import Look
from groundgym.scenes.primitives import Drawable

# A batch shares the cost of packing. The second limit bounds the memory of large frames.
_BATCH_FRAMES, _BATCH_PIXELS = 16, 128 * 320 * 240
_MOST_UNDER_WAY = 2  # Batches that are left with the renderer while jobs run.

T = TypeVar("T")


class Shot(NamedTuple):
    """What a job asks for: one scene through some cameras."""

    scene: Drawable
    cameras: Sequence[Camera]
    look: Look | None = None
    shadows: bool = True
    antialias: bool = False


Job = Generator[Shot, Render, T]
_Batch = list[tuple[int, Shot]]


def run_together(jobs: Sequence[Job[T]]) -> list[T]:
    """What each job returns. Some stage their scenes while the others' are drawn."""
    results: dict[int, T] = {}
    ready: deque[tuple[int, Any]] = deque((number, None) for number in range(len(jobs)))
    filling: dict[object, _Batch] = defaultdict(list)
    under_way: deque[Callable[[], list[tuple[int, Render]]]] = deque()
    while len(results) < len(jobs):
        if not ready:
            under_way.extend(map(_start, filling.values()))
            filling.clear()
        if not ready or len(under_way) > _MOST_UNDER_WAY:
            ready.extendleft(reversed(under_way.popleft()()))  # First, to free their views.
        number, views = ready.popleft()
        try:
            shot = jobs[number].send(views)
        except StopIteration as end:
            results[number] = end.value
            continue
        width, height = shot.cameras[0].width, shot.cameras[0].height
        kind = width, height, shot.look is None, shot.shadows, shot.antialias
        filling[kind].append((number, shot))
        frames = sum(len(each.cameras) for _, each in filling[kind])
        if frames >= _BATCH_FRAMES or frames * width * height >= _BATCH_PIXELS:
            under_way.append(_start(filling.pop(kind)))
    return [results[number] for number in range(len(jobs))]


def _start(batch: _Batch) -> Callable[[], list[tuple[int, Render]]]:
    shots = [shot for _, shot in batch for _ in shot.cameras]
    finish = start_batch(
        [shot.scene for shot in shots],
        [camera for _, shot in batch for camera in shot.cameras],
        looks=[shot.look for shot in shots if shot.look] or None,
        shadows=shots[0].shadows,
        antialias=shots[0].antialias,
    )

    def shared_out() -> list[tuple[int, Render]]:
        views, shares, end = finish(), [], 0
        for number, shot in batch:
            first, end = end, end + len(shot.cameras)
            shares.append((number, views[first:end]))
        return shares

    return shared_out
