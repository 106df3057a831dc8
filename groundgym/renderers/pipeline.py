"""Packs frames and hands them to the compiled program, several at a time."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
from numpy.typing import NDArray

from groundgym.renderers import runtime, tables
from groundgym.renderers.frame import Grid
from groundgym.renderers.tables import Frame
from groundgym.renderers.varied.table import dressed
from groundgym.scenes.camera import Camera
from groundgym.scenes.looks import Look
from groundgym.scenes.primitives import Drawing

_PACK_FRAMES = 16  # Packed at once, to share the cost of NumPy's calls.
# Packing holds the interpreter lock, so more threads would only queue. They start on first use.
_POOL = ThreadPoolExecutor(4, "groundgym-render")


def draw(
    drawings: Sequence[Drawing],
    cameras: Sequence[Camera],
    shadows: bool,
    device_name: str,
    *,
    rgb_only: bool = False,
    looks: Sequence[Look] | None = None,
) -> list[NDArray[Any]]:
    """The fields of a `Render`, or just the first, for frames of one size that hold no capsules."""
    device = runtime.find_device(device_name)
    grid = Grid(cameras[0].width, cameras[0].height, rgb_only, varied=looks is not None)
    shape = (len(cameras), grid.height, grid.width)
    out: list[NDArray[Any]] = [np.empty((*shape, 3), np.uint8)]
    if not rgb_only:
        out += [np.empty(shape, np.float32), np.empty(shape, np.int16)]

    def frames() -> Iterator[Frame]:
        for first in range(0, len(cameras), _PACK_FRAMES):
            part = slice(first, first + _PACK_FRAMES)
            packed = tables.pack(drawings[part], cameras[part], shadows=shadows)
            yield from packed if looks is None else map(dressed, packed, looks[part])

    def fill(index: int, frame: Frame) -> None:
        program = runtime.program(grid, len(frame.solids), device)
        for images, image in zip(out, program(frame), strict=True):
            images[index] = image

    indices = range(len(cameras))
    list(map(fill, indices, frames()) if len(cameras) == 1 else _POOL.map(fill, indices, frames()))
    return out
