"""Marks that are drawn on a problem's pictures, after their look."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

INKS = {
    "red": (235, 20, 20),
    "green": (0, 200, 40),
    "blue": (20, 70, 255),
    "yellow": (255, 230, 0),
    "purple": (160, 30, 230),
    "white": (255, 255, 255),
}
POINT_SHAPES = ("dot", "ring", "cross", "square")
# At 320x240, and scaled with the resolution. Each label is then nearest to its own mark.
APART_PX, BORDER_PX = 48, 12
_RADII_PX = {"dot": (3, 5.5), "ring": (4, 8), "cross": (5, 8), "square": (4, 7), "box": (0, 0)}
_TEXT_PX = (10, 17)
_LIGHT_INKS = ("green", "yellow", "white")
_TAGS = ("outlined", "ink", "black", "white")  # How a label is set off from the picture.

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont


@dataclass(frozen=True, kw_only=True, slots=True)
class Mark:
    """A shape about a point, or a "box" round a thing, and any label. Its style has no place."""

    shape: str
    color: str
    label: str = ""
    frame: int = 0
    center_px: tuple[float, float] = (0.0, 0.0)
    half_size_px: tuple[float, float]
    line_px: int
    text_px: int
    tag: str
    label_rad: float  # Where a point's label goes, if the picture has room there.

    @property
    def name(self) -> str:
        return self.label or self.color


def draw_styles(dice: Random, shape: str, labels: Sequence[str], scale: float) -> list[Mark]:
    """A mark for each label, alike but for their colours. Those without labels differ in colour."""
    colors = dice.sample(list(INKS) * math.ceil(len(labels) / len(INKS)), len(labels))
    if all(labels) and dice.random() < 0.5:
        colors = [dice.choice(("red", colors[0]))] * len(labels)
    radius_px = max(1.0, dice.uniform(*_RADII_PX[shape]) * scale)
    style = Mark(
        shape=shape,
        color="",
        half_size_px=(radius_px, radius_px),
        line_px=max(1, round(dice.uniform(1.5, 2.8) * scale)),
        text_px=max(6, round(dice.uniform(*_TEXT_PX) * scale)),
        tag=dice.choice(_TAGS),
        label_rad=dice.randrange(8) * math.tau / 8,
    )
    return [replace(style, label=a, color=b) for a, b in zip(labels, colors, strict=True)]


def marked(frames: NDArray[np.uint8], marks: Sequence[Mark]) -> NDArray[np.uint8]:
    """Frames (T, H, W, 3) with the marks on them."""
    if not marks:
        return frames
    pictures = [Image.fromarray(frame) for frame in frames]
    for paint in (_paint_shape, _paint_label):
        for mark in marks:
            paint(pictures[mark.frame], mark)
    return np.stack([np.asarray(picture) for picture in pictures])


def _contrast(color: str) -> str:
    return "black" if color in _LIGHT_INKS else "white"


def _paint_shape(picture: Image.Image, mark: Mark) -> None:
    draw, (x, y) = ImageDraw.Draw(picture), (int(px) for px in mark.center_px)
    # A rim keeps it plain to see on a surface of its own colour.
    for rim, ink in ((1, _contrast(mark.color)), (0, INKS[mark.color])):
        across, down = (round(px) + rim for px in mark.half_size_px)
        bounds, width = (x - across, y - down, x + across, y + down), mark.line_px + rim
        if mark.shape == "cross":
            half = mark.line_px // 2 + rim
            draw.rectangle((x - across, y - half, x + across, y + half), ink)
            draw.rectangle((x - half, y - down, x + half, y + down), ink)
        elif mark.shape in ("dot", "ring"):
            draw.ellipse(bounds, ink if mark.shape == "dot" else None, ink, width)
        else:
            draw.rectangle(bounds, None, ink, width)


def _paint_label(picture: Image.Image, mark: Mark) -> None:
    if not mark.label:
        return
    draw, font = ImageDraw.Draw(picture), _font(mark.text_px)
    half = np.array([font.getlength(mark.label) / 2 + 2, 0.55 * mark.text_px])
    way = np.array([math.cos(mark.label_rad), math.sin(mark.label_rad)]).round()
    offset = way * (half + mark.half_size_px + 2 - abs(way).sum())
    if mark.shape == "box":  # Above its upper left corner.
        offset = half * (1, -1) - mark.half_size_px
    center = mark.center_px + offset
    is_outside = (center < half) | (center > picture.size - half)
    if mark.shape != "box":
        center -= 2 * offset * is_outside
    center = center.clip(half, picture.size - half).round()
    ground = mark.color if mark.tag == "ink" else mark.tag
    passes: list[tuple[str | tuple[int, int, int], int]] = [(_contrast(ground), 0)]
    if mark.tag == "outlined":
        passes = [(_contrast(mark.color), 1), (INKS[mark.color], 0)]
    else:
        draw.rectangle((*(center - half), *(center + half)), INKS.get(ground, ground))
    for ink, rim in passes:
        for x in (center[0] - 1, center[0]):  # The font has no bold.
            draw.text((x, center[1]), mark.label, ink, font, "mm", stroke_width=rim)


@cache
def _font(size_px: int) -> Font:
    return ImageFont.load_default(size_px)
