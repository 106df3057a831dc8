"""Reading points from a reply, and the serialised truth that they are scored against."""

import base64
import math
import re
import zlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from groundgym.rewards.conventions import Point, format_points, full_scale
from groundgym.rewards.reading.pairs import read_pairs

MAX_MASK_PIXELS = 64_000_000
_TRUTH = re.compile(
    r"<mask v1 ([1-9]\d{0,5})x([1-9]\d{0,5}) (\d{1,8}(?:;\d{1,8})*+) ([A-Za-z0-9+/=]++)>\s*\Z"
)


class PointTruth(NamedTuple):
    """The pixels that are right, as read-only bool (H, W), and example points among them."""

    mask: NDArray[np.bool_]
    points: tuple[Point, ...]


def parse_points(
    reply: str, *, convention: str = "unit", image_size: Sequence[int] | None = None
) -> list[Point]:
    """The well-formed points of a reply, as (x, y) in 0 to 1 where they lie inside the image."""
    return [point for point in given_points(reply, convention, image_size) if point is not None]


def given_points(
    reply: str, convention: str, image_size: Sequence[int] | None
) -> list[Point | None]:
    """Every point that a reply offers, with None for each malformed one."""
    right, bottom = full_scale(convention, image_size)
    pairs = read_pairs(reply, y_first=convention == "gemini")
    return [None if pair is None else (pair[0] / right, pair[1] / bottom) for pair in pairs]


def share_in_mask(points: Sequence[Point | None], mask: NDArray[np.bool_]) -> float:
    """The share of the points that hit. Malformed points and those outside the image miss."""
    pixels = [_pixel_of(point, mask.shape) for point in points if point is not None]
    hits = sum(bool(mask[pixel]) for pixel in pixels if pixel is not None)
    return hits / len(points) if points else 0.0


def encode_truth(
    mask: ArrayLike,
    points: Iterable[Sequence[float]],
    *,
    convention: str = "unit",
    image_size: Sequence[int] | None = None,
) -> str:
    """One string that is both the `answer` of `score` and a reply that scores 1 in `convention`.

    `mask` is (H, W) and non-zero where a point is right. `points` are examples inside it, as
    (x, y) in 0 to 1; each moves to the centre of its pixel.
    """
    region = np.asarray(mask) != 0
    if region.ndim != 2 or not 0 < region.size <= MAX_MASK_PIXELS:
        raise ValueError(
            f"mask must be (H, W) with 1 to {MAX_MASK_PIXELS:,} pixels, not {region.shape}"
        )
    height, width = region.shape
    indices = []
    for x, y in points:
        pixel = _pixel_of((x, y), region.shape)
        if pixel is None or not region[pixel]:
            raise ValueError(f"the example point ({x}, {y}) is not in the mask")
        indices.append(pixel[0] * width + pixel[1])
    if not indices:
        raise ValueError("the truth needs at least one example point")

    size = (width, height) if image_size is None else image_size
    centres = _centres(indices, width, height)
    for extra_decimals in range(7):  # A large image needs more digits to name one pixel.
        reply = format_points(centres, convention, size, extra_decimals=extra_decimals)
        if share_in_mask(given_points(reply, convention, size), region) == 1:
            break
    packed = base64.b64encode(zlib.compress(np.packbits(region).tobytes())).decode()
    return f"{reply} <mask v1 {width}x{height} {';'.join(map(str, indices))} {packed}>"


@lru_cache(maxsize=4)  # A group of replies is scored against one truth in a row.
def decode_truth(answer: str) -> PointTruth:
    """The mask and the example points that `encode_truth` wrote, in whichever convention."""
    found = _TRUTH.match(answer, max(answer.rfind("<mask "), 0))
    if not found:
        raise ValueError(f"a points answer must come from encode_truth, not {answer[:60]!r}")
    width, height = int(found[1]), int(found[2])
    if width * height > MAX_MASK_PIXELS:
        raise ValueError(f"the answer's mask is over the limit of {MAX_MASK_PIXELS:,} pixels")
    expected_bytes = math.ceil(width * height / 8)
    inflater = zlib.decompressobj()
    try:
        bits = inflater.decompress(base64.b64decode(found[4]), expected_bytes + 1)
    except (ValueError, zlib.error) as error:
        raise ValueError(f"the answer's mask is damaged: {error}") from None
    if len(bits) != expected_bytes or not inflater.eof:
        raise ValueError(f"the answer's mask is damaged: it is not {width}x{height}")
    mask = np.unpackbits(np.frombuffer(bits, np.uint8), count=width * height).astype(bool)
    mask.flags.writeable = False
    indices = [int(index) for index in found[3].split(";")]
    return PointTruth(mask.reshape(height, width), tuple(_centres(indices, width, height)))


def _centres(indices: list[int], width: int, height: int) -> list[Point]:
    return [((index % width + 0.5) / width, (index // width + 0.5) / height) for index in indices]


def _pixel_of(point: Point, shape: tuple[int, ...]) -> tuple[int, int] | None:
    """The row and column that hold a point, or None outside the image."""
    x, y = point
    if not (0 <= x <= 1 and 0 <= y <= 1):
        return None
    height, width = shape
    # The nudge keeps a whole pixel coordinate in its pixel after the division by the size.
    return min(int(y * height + 1e-9), height - 1), min(int(x * width + 1e-9), width - 1)
