"""The wooden furniture that raises an object off the floor."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

from groundgym._checks import check_choice, check_number
from groundgym.scenes.camera import finite_vec3
from groundgym.scenes.primitives import Vec3

# Half length and half width of each kind's footprint, as multiples of its top's half size.
SUPPORT_SPANS = {"stand": (1.0, 1.0), "table": (1.7, 1.1), "shelf": (1.7, 1.0), "steps": (2.4, 1.3)}
WOOD = (0.90, 0.72, 0.50)
POST_M = 0.045  # Half the thickness of a stand's post.
_LEG_M = 0.032
_BOARD_M = 0.025
_SHELF_GAP_M = 0.6

Board = tuple[float, float, float, float, float, float]  # A box's centre, then its half sizes.


@dataclass(frozen=True, kw_only=True, slots=True)
class Support:
    """Furniture on the floor. An object rests on the middle of its top, at `top_m`."""

    kind: str
    top_m: Vec3
    half_size_m: float
    yaw_rad: float = 0.0

    def __post_init__(self) -> None:
        check_choice("kind", self.kind, SUPPORT_SPANS)
        object.__setattr__(self, "top_m", finite_vec3("top", self.top_m))
        if not (self.top_m[2] > 0 and 0.1 <= self.half_size_m < math.inf):
            raise ValueError(
                "a support needs a top above the floor, and a half size of 0.1 or more"
            )
        if not math.isfinite(self.yaw_rad):
            raise ValueError(f"yaw must be finite, not {self.yaw_rad!r}")

    def boards(self) -> list[Board]:
        """Its boxes, in a frame on the floor under `top_m` that is turned by `yaw_rad`."""
        height, half = self.top_m[2], self.half_size_m
        long, wide = (half * span for span in SUPPORT_SPANS[self.kind])
        if height < 6 * _BOARD_M:
            return [(0, 0, height / 2, long, wide, height / 2)]
        top = (0, 0, height - _BOARD_M, long, wide, _BOARD_M)
        rise = height / 2 - _BOARD_M
        if self.kind == "stand":
            foot = (0, 0, _BOARD_M, 0.8 * half, 0.8 * half, _BOARD_M)
            return [top, foot, (0, 0, rise, POST_M, POST_M, rise)]
        if self.kind == "steps":
            tread, step = (long - half) / 2, height / 6
            return [
                (0, 0, (2 * n + 1) * step, long - n * tread, wide - 0.01 * n, step)
                for n in range(3)
            ]
        x, y = long - _LEG_M - 0.01, wide - _LEG_M - 0.01
        if self.kind == "table":
            legs = [(a, b, rise, _LEG_M, _LEG_M, rise) for a in (-x, x) for b in (-y, y)]
            return [top, *legs]
        count = min(3, max(2, round(height / _SHELF_GAP_M)))
        return [
            top,
            *((0, 0, _BOARD_M + 2 * rise * n / count, long, wide, _BOARD_M) for n in range(count)),
            *((a, 0, rise, _LEG_M, 2 * _LEG_M, rise) for a in (-x, x)),
        ]

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "top": list(self.top_m),
            "half_size": self.half_size_m,
            "yaw": self.yaw_rad,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        return cls(
            kind=data["kind"],
            top_m=data["top"],
            half_size_m=check_number("half_size", data["half_size"]),
            yaw_rad=check_number("yaw", data.get("yaw", 0.0)),
        )
