"""Packs frames and hands them to a CPU's program, which draws them on XLA's own threads."""

from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future
from itertools import pairwise, repeat, starmap
from typing import Any

import numpy as np
from numpy.typing import NDArray

from groundgym._heap import keep_freed_memory
from groundgym.renderers import runtime, tables, xla
from groundgym.renderers.frame import Grid
from groundgym.renderers.tables import Frame
from groundgym.renderers.varied.table import dressed
from groundgym.scenes.camera import Camera
from groundgym.scenes.looks import Look
from groundgym.scenes.primitives import Drawable, Drawing

_PACK_FRAMES = 16  # Packed at once, to share the cost of NumPy's calls.
_HEAD_START_FRAMES = 4  # Of a long batch, so that the other cores do not wait for a whole pack.
_MOST_UNDER_WAY = 32  # XLA accepts no more, and each holds its working memory.

keep_freed_memory()


class Exposure:
    """Frames of one size, which are drawn while the caller goes on."""

    def __init__(
        self,
        scenes: Sequence[Drawable],
        cameras: Sequence[Camera],
        shadows: bool,
        device: Any,
        *,
        rgb_only: bool = False,
        looks: Sequence[Look] | None = None,
    ) -> None:
        grid = Grid(cameras[0].width, cameras[0].height, rgb_only, varied=looks is not None)
        shape = (len(cameras), grid.height, grid.width)
        self._out: list[NDArray[Any]] = [np.empty((*shape, 3), np.uint8)]
        if not rgb_only:
            self._out += [np.empty(shape, np.float32), np.empty(shape, np.int16)]
        self._under_way: deque[tuple[int, tuple[Any, ...]]] = deque()
        self._waiting: deque[tuple[int, Future[runtime.Program], Frame]] = deque()
        for index, frame in enumerate(packed_frames(scenes, cameras, shadows, looks)):
            self._waiting.append((index, runtime.program(grid, len(frame.solids), device), frame))
            while self._waiting and self._waiting[0][1].done():
                self._start_next()

    def images(self) -> list[NDArray[Any]]:
        """The fields of a `Render`, or just the first, once they are drawn."""
        while self._waiting:
            self._start_next()
        self._collect(leave=0)
        return self._out

    def _start_next(self) -> None:
        index, program, frame = self._waiting.popleft()
        self._collect(leave=_MOST_UNDER_WAY - 1)
        self._under_way.append((index, xla.alongside_others(program.result(), frame)))

    def _collect(self, *, leave: int) -> None:
        while len(self._under_way) > leave:
            index, drawn = self._under_way.popleft()
            for images, image in zip(self._out, drawn, strict=True):
                images[index] = image


def packed_frames(
    scenes: Sequence[Drawable],
    cameras: Sequence[Camera],
    shadows: bool,
    looks: Sequence[Look] | None,
) -> Iterator[Frame]:
    """Each frame's tables, packed as they are asked for."""
    firsts = [*range(0, len(cameras), _PACK_FRAMES), len(cameras)]
    if len(cameras) > _PACK_FRAMES:
        firsts.insert(1, _HEAD_START_FRAMES)
    for part in starmap(slice, pairwise(firsts)):
        packed = tables.pack(_drawings(scenes[part]), cameras[part], shadows=shadows)
        view, solids, boxes, look = packed if looks is None else dressed(packed, looks[part])
        yield from map(Frame, view, solids, boxes, zip(*look, strict=True) if look else repeat(()))


def _drawings(scenes: Sequence[Drawable]) -> list[Drawing]:
    distinct = {id(scene): scene for scene in scenes}
    drawn = {key: _drawing(scene) for key, scene in distinct.items()}
    return [drawn[id(scene)] for scene in scenes]


def _drawing(scene: Drawable) -> Drawing:
    drawing = scene.drawing()
    return Drawing(tables.without_capsules(drawing.primitives), drawing.light, drawing.ground)
