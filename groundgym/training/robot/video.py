"""An animation of the three cameras above the score, which needs Pillow alone."""

import io
import math
from typing import Any

from PIL import Image, ImageDraw, ImageFont

from groundgym.sim_bridge.backend import TaskScore
from groundgym.sim_bridge.robot import CONTROL_HZ

VIDEO_FORMATS = ("webp", "gif")
# A size at which the head camera fills its pane without being scaled.
VIDEO_IMAGE_SIZE = (480, 300)

_CAPTION_HEIGHT = 52
_MARGIN = 10
_MAX_FRAMES = 400
_FIRST_ROWS_PER_FRAME = 5
_SPEED_UP = 4
_LONGEST_FRAME_MS = 100
_LAST_FRAME_MS = 2000
_INK, _FAINT, _EARNED, _TRACK, _PAPER = "#f2f2f2", "#a8adb5", "#4cc38a", "#3a3f47", "#17191d"


class Video:
    """Frames of one episode. A long one is thinned as it grows, so memory and size are bounded."""

    def __init__(self, backend: str) -> None:
        self.rows_per_frame = _FIRST_ROWS_PER_FRAME
        self._backend = backend
        self._frames: list[Image.Image] = []
        self._font = ImageFont.load_default(15)
        self._points: dict[str, float] = {}
        self._last_award = ""

    def add(self, obs: dict[str, Any], score: TaskScore, rows_executed: int) -> None:
        """Take a frame if one is due, or if the episode has ended."""
        for stage in score.stages:
            if stage.points > self._points.get(stage.name, 0.0):
                self._last_award = f"{stage.name.replace('_', ' ')}  +{round(stage.points, 2):g}"
            self._points[stage.name] = stage.points
        if score.termination_reason or rows_executed % self.rows_per_frame == 0:
            self._frames.append(self._draw(obs["pixels"], score, rows_executed))
            if len(self._frames) > _MAX_FRAMES and not score.termination_reason:
                self._frames, self.rows_per_frame = self._frames[::2], 2 * self.rows_per_frame

    def encode(self, kind: str) -> bytes:
        """The animation in one of `VIDEO_FORMATS`."""
        frame_ms = min(_LONGEST_FRAME_MS, 1000 * self.rows_per_frame // (CONTROL_HZ * _SPEED_UP))
        durations = [frame_ms] * (len(self._frames) - 1) + [_LAST_FRAME_MS]
        options = {"quality": 50, "method": 3, "kmax": 0} if kind == "webp" else {}
        first, *others = self._frames
        file = io.BytesIO()
        first.save(
            file, kind, save_all=True, append_images=others, duration=durations, loop=0, **options
        )
        return file.getvalue()

    def _draw(self, pixels: dict[str, Any], score: TaskScore, rows_executed: int) -> Image.Image:
        height = VIDEO_IMAGE_SIZE[1]
        head = _scaled(pixels["head"], height)
        left, right = (_scaled(pixels[name], height // 2) for name in ("left", "right"))
        frame = Image.new("RGB", (head.width + left.width, height + _CAPTION_HEIGHT), _PAPER)
        draw = ImageDraw.Draw(frame)
        for label, pane, (x, y) in (
            ("head", head, (0, 0)),
            ("left wrist", left, (head.width, 0)),
            ("right wrist", right, (head.width, height // 2)),
        ):
            frame.paste(pane, (x, y))
            draw.rectangle((x - 1, y - 1, x + pane.width, y + pane.height), outline=_PAPER, width=2)
            draw.text((x + 6, y + 4), label, _INK, self._font, stroke_width=2, stroke_fill=_PAPER)

        y, end = height + 8, frame.width - _MARGIN
        out_of = "" if math.isnan(score.maximum) else f" / {score.maximum:g}"
        news = score.termination_reason.replace("_", " ") or self._last_award
        draw.text((_MARGIN, y), f"score {score.total:.1f}{out_of}", _INK, self._font)
        draw.text((_MARGIN + 130, y), news, _EARNED, self._font)
        clock = f"{self._backend}  {rows_executed / CONTROL_HZ:.0f} s"
        draw.text((end, y), clock, _FAINT, self._font, anchor="ra")
        draw.rectangle((_MARGIN, y + 26, end, y + 34), _TRACK)
        if score.total > 0 and score.maximum > 0:
            filled = (end - _MARGIN) * min(1.0, score.total / score.maximum)
            draw.rectangle((_MARGIN, y + 26, _MARGIN + filled, y + 34), _EARNED)
        return frame


def _scaled(pixels: Any, height: int) -> Image.Image:
    image = Image.fromarray(pixels)
    width = max(1, round(image.width * height / image.height))
    return image.resize((width, height), Image.Resampling.BICUBIC)
