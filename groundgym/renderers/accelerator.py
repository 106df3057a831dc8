"""Draws many frames in each call of an accelerator's program, and leaves them in its memory."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from numpy.typing import NDArray

from groundgym.renderers import runtime
from groundgym.renderers.frame import Grid, Images
from groundgym.renderers.output import BLANKS
from groundgym.renderers.pipeline import packed_frames
from groundgym.renderers.tables import MAX_SOLIDS, Frame, View
from groundgym.scenes.camera import Camera
from groundgym.scenes.looks import Look
from groundgym.scenes.primitives import Drawable

# Every call is padded to this, so that a new batch size does not compile.
_MOST_FRAMES, _MOST_PX = 64, 64 * 320 * 240
_CAPACITIES = (64, 1024, MAX_SOLIDS)  # Spare rows cost time here, as each tile tests them all.


def draw(
    scenes: Sequence[Drawable],
    cameras: Sequence[Camera],
    shadows: bool,
    device: Any,
    *,
    rgb_only: bool = False,
    looks: Sequence[Look] | None = None,
) -> Images:
    """The fields of a `Render`, or just the first, without the cameras' bars."""
    width, height = cameras[0].width, cameras[0].height
    size = min(max(_MOST_PX // (width * height), 1), _MOST_FRAMES)
    grid = Grid(width, height, rgb_only, varied=looks is not None, frames=size)
    calls = []
    # A call holds its thread until its loops end, so the next is packed on this one.
    with ThreadPoolExecutor(1) as caller:
        for first in range(0, len(cameras), size):
            part = slice(first, first + size)
            frames = packed_frames(scenes[part], cameras[part], shadows, looks and looks[part])
            tables = stacked(list(frames), size)
            program = runtime.program(grid, tables.solids.shape[1], device).result()
            calls.append(caller.submit(program, tables))
    return _joined([call.result() for call in calls], len(cameras))


def stacked(frames: Sequence[Frame], size: int) -> Frame:
    """The frames' tables along a first axis, padded to `size` with frames of no solids."""
    counts = [int(frame.view[View.SOLIDS]) for frame in frames]
    capacity = next(each for each in _CAPACITIES if each >= max(counts))
    solids = np.zeros((size, capacity, frames[0].solids.shape[1]), np.float32)
    boxes = np.zeros((size, frames[0].boxes.shape[0], capacity), np.float32)
    for n, (frame, count) in enumerate(zip(frames, counts, strict=True)):
        solids[n, :count], boxes[n, :, :count] = frame.solids[:count], frame.boxes[:, :count]
    padded = [*frames, *[frames[-1]] * (size - len(frames))]
    views = np.array([frame.view for frame in padded])
    views[len(frames) :, View.SOLIDS] = 0
    look = map(np.array, zip(*(frame.look for frame in padded), strict=True))
    return Frame(views, solids, boxes, tuple(look))


def with_bars(images: Images, cameras: Sequence[Camera]) -> Images:
    """The images with the cameras' black bars."""
    bars_px = np.array([camera.bars_px for camera in cameras], np.int32)
    return _blanked(images, bars_px) if bars_px.any() else images


def fetched(images: Images) -> list[NDArray[Any]]:
    """Writable copies on the host, by way of pinned memory, to which a GPU copies directly."""
    pinned = jax.device_put(images, images[0].sharding.with_memory_kind("pinned_host"))
    return [np.array(image) for image in pinned]


def _joined(calls: list[Images], count: int) -> Images:
    return tuple(jnp.concatenate(parts)[:count] for parts in zip(*calls, strict=True))


@jax.jit
def _blanked(images: Images, bars_px: jax.Array) -> Images:
    height, width = images[0].shape[1:3]
    x, y = (jnp.minimum(jnp.arange(size), jnp.arange(size)[::-1]) for size in (width, height))
    barred = (x[None, None] < bars_px[:, :1, None]) | (y[None, :, None] < bars_px[:, 1:, None])
    masks = barred[..., None], barred, barred
    return tuple(
        jnp.where(mask, jnp.array(blank, image.dtype), image)
        for mask, blank, image in zip(masks, BLANKS, images, strict=True)
    )
