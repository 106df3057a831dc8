"""Fitting an image to a size without stretching it."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image


def fitted_size(shape: tuple[int, int], size: tuple[int, int]) -> tuple[int, int]:
    """The largest (width, height) of the same proportions as `shape` that fits in `size`."""
    scale = min(size[0] / shape[0], size[1] / shape[1])
    return max(1, round(shape[0] * scale)), max(1, round(shape[1] * scale))


def corner_px(inner: tuple[int, int], size: tuple[int, int]) -> tuple[int, int]:
    """The column and row at which a picture begins, when it is centred in `size`."""
    return (size[0] - inner[0]) // 2, (size[1] - inner[1]) // 2


def letterbox(image: NDArray[np.uint8], size: tuple[int, int]) -> NDArray[np.uint8]:
    """A new image of `size` (width, height), with `image` scaled to fit and centred on black."""
    width, height = fitted_size((image.shape[1], image.shape[0]), size)
    if image.shape[:2] != (height, width):
        scaled = Image.fromarray(image).resize((width, height), Image.Resampling.BILINEAR)
        image = np.asarray(scaled)
    fitted = np.zeros((size[1], size[0], 3), np.uint8)
    left, top = corner_px((width, height), size)
    fitted[top : top + height, left : left + width] = image
    return fitted
