"""The ways in to the ray tracer."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from groundgym._checks import brief
from groundgym._fork import check_jax_is_usable
from groundgym.renderers.output import Render
from groundgym.scenes.camera import MAX_SIDE_PX, Camera
from groundgym.scenes.looks import Look
from groundgym.scenes.primitives import SKY_ID, Drawable


def render(
    scene: Drawable,
    camera: Camera,
    *,
    look: Look | None = None,
    shadows: bool = True,
    antialias: bool = False,
    device: str | None = None,
) -> Render:
    """Ray trace one frame. See `render_batch` for the options."""
    looks = None if look is None else [look]
    return render_batch(
        [scene], [camera], looks=looks, shadows=shadows, antialias=antialias, device=device
    )[0]


def render_batch(
    scenes: Sequence[Drawable],
    cameras: Sequence[Camera],
    *,
    looks: Sequence[Look] | None = None,
    shadows: bool = True,
    antialias: bool = False,
    device: str | None = None,
) -> Render:
    """Ray trace `scenes[i]` through `cameras[i]`. The cameras share one resolution.

    Args:
        looks: a varied look for each frame, in place of the plain one. It changes only colours.
        shadows: cast shadows.
        antialias: average four colour samples a pixel. Depth and ids stay those of its centre.
            A varied look smooths its edges anyway, and ignores this.
        device: a JAX platform with an optional index, such as "gpu" or "gpu:1". The default is
            the CPU, since JAX on a GPU reserves most of the memory that a trainer needs.
    """
    return start_batch(
        scenes, cameras, looks=looks, shadows=shadows, antialias=antialias, device=device
    )()


def start_batch(
    scenes: Sequence[Drawable],
    cameras: Sequence[Camera],
    *,
    looks: Sequence[Look] | None = None,
    shadows: bool = True,
    antialias: bool = False,
    device: str | None = None,
) -> Callable[[], Render]:
    """Begin a `render_batch`, and give a function that waits for it."""
    check_jax_is_usable()
    if len(scenes) != len(cameras) or not cameras:
        raise ValueError(
            f"give one camera for each of one or more scenes, not {len(cameras)} for {len(scenes)}"
        )
    if looks is not None:
        if len(looks) != len(cameras) or not all(isinstance(look, Look) for look in looks):
            raise ValueError(f"give one Look for each frame, from sample_look, not {brief(looks)}")
        antialias = False
    sizes = {(camera.width, camera.height) for camera in cameras}
    if len(sizes) > 1:
        raise ValueError(f"the cameras of a batch must share one resolution, not {sorted(sizes)}")
    if antialias and max(sizes.pop()) > MAX_SIDE_PX // 2:
        raise ValueError(f"antialias takes images of up to {MAX_SIDE_PX // 2} pixels a side")

    from groundgym.renderers.pipeline import Exposure  # Importing JAX takes most of a second.

    device = device or "cpu"
    exposure = Exposure(scenes, cameras, shadows and not antialias, device, looks=looks)

    def finish() -> Render:
        out = Render(*exposure.images())
        for index, camera in enumerate(cameras if antialias else ()):
            fine = replace(camera, width=2 * camera.width, height=2 * camera.height)
            rgb = Exposure([scenes[index]], [fine], shadows, device, rgb_only=True).images()[0][0]
            rows = np.add(rgb[::2], rgb[1::2], dtype=np.uint16)
            out.rgb[index] = (rows[:, ::2] + rows[:, 1::2] + 2) >> 2
        for image, blank in ((out.rgb, 0), (out.depth, np.inf), (out.instance, SKY_ID)):
            _draw_bars(image, cameras, blank)
        return out

    return finish


def start_photographs(
    scenes: Sequence[Drawable], cameras: Sequence[Camera], *, looks: Sequence[Look] | None = None
) -> Callable[[], NDArray[np.uint8]]:
    """As `start_batch`, for the colours alone, without the cost of depth and ids."""
    check_jax_is_usable()
    from groundgym.renderers.pipeline import Exposure

    exposure = Exposure(scenes, cameras, True, "cpu", rgb_only=True, looks=looks)

    def finish() -> NDArray[np.uint8]:
        (rgb,) = exposure.images()
        _draw_bars(rgb, cameras, 0)
        return rgb

    return finish


def _draw_bars(images: NDArray[Any], cameras: Sequence[Camera], blank: float) -> None:
    for image, camera in zip(images, cameras, strict=True):
        columns, rows = camera.bars_px
        if columns:
            image[:, :columns] = image[:, -columns:] = blank
        if rows:
            image[:rows] = image[-rows:] = blank
