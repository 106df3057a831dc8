"""Drawing a pointing problem's mask and a model's points on its picture."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFilter

from groundgym.rewards.conventions import Point

_MASK_RGB, _POINT_RGB = (0, 230, 120), (255, 0, 200)
_TINT = 90  # Of 255.
_DOTS_ACROSS = 36


def with_pointing(
    picture: Image.Image, mask: NDArray[np.bool_], points: Iterable[Point]
) -> Image.Image:
    """A copy with the mask tinted and outlined, and a dot at each point."""
    # Shrunk this way, a mask of a few pixels still shows.
    cover = Image.fromarray(mask.astype(np.float32)).resize(picture.size, Image.Resampling.BOX)
    inside = np.asarray(cover) > 0
    grown = Image.fromarray(inside * np.uint8(255)).filter(ImageFilter.MaxFilter(3))
    opacity = np.where(inside, np.uint8(_TINT), np.asarray(grown))
    tint = Image.new("RGB", picture.size, _MASK_RGB)
    drawn = Image.composite(tint, picture, Image.fromarray(opacity))
    pen, radius = ImageDraw.Draw(drawn), max(3, max(picture.size) / _DOTS_ACROSS / 2)
    for across, down in points:
        x, y = across * picture.width - 0.5, down * picture.height - 0.5
        box = x - radius, y - radius, x + radius, y + radius
        pen.ellipse(box, fill=_POINT_RGB, outline="white", width=round(radius / 3))
    return drawn
