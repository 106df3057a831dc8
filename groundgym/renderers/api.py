"""The ways in to the ray tracer."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from groundgym._checks import brief
from groundgym._fork import check_jax_is_usable
from groundgym.renderers.output import BLANKS, DeviceRender, Render
from groundgym.scenes.camera import MAX_SIDE_PX, Camera
from groundgym.scenes.looks import Look
from groundgym.scenes.primitives import Drawable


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
    _check(scenes, cameras, looks)
    antialias = antialias and looks is None
    if antialias and max(cameras[0].width, cameras[0].height) > MAX_SIDE_PX // 2:
        raise ValueError(f"antialias takes images of up to {MAX_SIDE_PX // 2} pixels a side")
    images = _start(scenes, cameras, shadows and not antialias, device or "cpu", looks=looks)

    def finish() -> Render:
        out = Render(*images())
        for index, camera in enumerate(cameras if antialias else ()):
            fine = replace(camera, width=2 * camera.width, height=2 * camera.height)
            rgb = _start([scenes[index]], [fine], shadows, device or "cpu", rgb_only=True)()[0][0]
            rows = np.add(rgb[::2], rgb[1::2], dtype=np.uint16)
            out.rgb[index] = (rows[:, ::2] + rows[:, 1::2] + 2) >> 2
        for image, blank in zip(vars(out).values(), BLANKS, strict=True):
            _draw_bars(image, cameras, blank)
        return out

    return finish


def render_on_device(
    scenes: Sequence[Drawable],
    cameras: Sequence[Camera],
    *,
    looks: Sequence[Look] | None = None,
    shadows: bool = True,
    device: str = "gpu",
) -> DeviceRender:
    """As `render_batch`, with the frames left in an accelerator's memory.

    `torch.from_dlpack(frames.rgb)` gives a tensor there, with no copy.
    """
    _check(scenes, cameras, looks)
    from groundgym.renderers import accelerator, runtime

    images = accelerator.draw(scenes, cameras, shadows, runtime.find_device(device), looks=looks)
    return DeviceRender(*accelerator.with_bars(images, cameras))


def start_photographs(
    scenes: Sequence[Drawable], cameras: Sequence[Camera], *, looks: Sequence[Look] | None = None
) -> Callable[[], NDArray[np.uint8]]:
    """As `start_batch`, for the colours alone, without the cost of depth and ids."""
    check_jax_is_usable()
    images = _start(scenes, cameras, True, "cpu", rgb_only=True, looks=looks)

    def finish() -> NDArray[np.uint8]:
        (rgb,) = images()
        _draw_bars(rgb, cameras, 0)
        return rgb

    return finish


def _check(
    scenes: Sequence[Drawable], cameras: Sequence[Camera], looks: Sequence[Look] | None
) -> None:
    check_jax_is_usable()
    if len(scenes) != len(cameras) or not cameras:
        raise ValueError(
            f"give one camera for each of one or more scenes, not {len(cameras)} for {len(scenes)}"
        )
    if looks is not None and (
        len(looks) != len(cameras) or not all(isinstance(look, Look) for look in looks)
    ):
        raise ValueError(f"give one Look for each frame, from sample_look, not {brief(looks)}")
    sizes = {(camera.width, camera.height) for camera in cameras}
    if len(sizes) > 1:
        raise ValueError(f"the cameras of a batch must share one resolution, not {sorted(sizes)}")


def _start(
    scenes: Sequence[Drawable],
    cameras: Sequence[Camera],
    shadows: bool,
    device_name: str,
    **options: Any,
) -> Callable[[], list[NDArray[Any]]]:
    # Importing JAX takes most of a second.
    from groundgym.renderers import accelerator, pipeline, runtime

    device = runtime.find_device(device_name)
    if device.platform == "cpu":
        return pipeline.Exposure(scenes, cameras, shadows, device, **options).images
    images = accelerator.draw(scenes, cameras, shadows, device, **options)
    return lambda: accelerator.fetched(images)


def _draw_bars(images: NDArray[Any], cameras: Sequence[Camera], blank: float) -> None:
    for image, camera in zip(images, cameras, strict=True):
        columns, rows = camera.bars_px
        if columns:
            image[:, :columns] = image[:, -columns:] = blank
        if rows:
            image[:rows] = image[-rows:] = blank
