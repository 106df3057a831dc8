"""Pinhole cameras in OpenCV's convention: x right, y down, z forward."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike

from groundgym._checks import as_int, brief, check_int, check_number
from groundgym.scenes.primitives import Floats, Vec3

MAX_SIDE_PX = 4096
WHOLE_PICTURE = (1.0, 1.0)
_WORLD_UP = (0.0, 0.0, 1.0)


def finite_vec3(name: str, value: Any) -> Vec3:
    """`value` as three floats, or a ValueError that names it."""
    try:
        x, y, z = map(float, [] if isinstance(value, str) else value)  # "123" is no vector.
    except (TypeError, ValueError, OverflowError):
        x = y = z = math.nan
    if not math.isfinite(x + y + z):
        raise ValueError(f"{name} must be three finite numbers, not {value!r}")
    return x, y, z


def _shares(window: Any) -> tuple[float, float]:
    if isinstance(window, list | tuple) and len(window) == 2:
        across, down = (check_number("window", share) for share in window)
        if 0 < across <= 1 and 0 < down <= 1:
            return across, down
    raise ValueError(f"window must be two numbers above 0 and at most 1, not {brief(window)}")


def _unit_cross(a: Vec3, b: Vec3) -> Vec3 | None:
    # In plain floats: np.cross costs more than the rest of a camera.
    x, y, z = a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]
    length = math.hypot(x, y, z)
    return (x / length, y / length, z / length) if length > 1e-9 else None


@dataclass(frozen=True, kw_only=True)
class Camera:
    """A camera at `position_m` that looks at `look_at_m`, with `up` toward the image's top.

    The principal point is the image's centre, and pixel (column, row) looks through
    (column + 0.5, row + 0.5). `window` is the share of the width and of the height that shows,
    about the centre. The rest is black.
    """

    position_m: Vec3
    look_at_m: Vec3
    width: int = 320
    height: int = 240
    fov_y_deg: float = 50.0
    up: Vec3 = _WORLD_UP
    window: tuple[float, float] = WHOLE_PICTURE

    def __post_init__(self) -> None:
        for name in ("position_m", "look_at_m", "up"):
            object.__setattr__(self, name, finite_vec3(name, getattr(self, name)))
        for name in ("width", "height"):
            object.__setattr__(self, name, check_int(name, getattr(self, name), 1, MAX_SIDE_PX))
        if not 0 < self.fov_y_deg < 180:
            raise ValueError(f"fov_y_deg must be between 0 and 180, not {self.fov_y_deg!r}")
        if math.dist(self.position_m, self.look_at_m) < 1e-9:
            raise ValueError("look_at_m must differ from position_m")
        if self.window != WHOLE_PICTURE:
            object.__setattr__(self, "window", _shares(self.window))

    @property
    def focal_px(self) -> float:
        return self.height / 2 / math.tan(math.radians(self.fov_y_deg) / 2)

    @property
    def bars_px(self) -> tuple[int, int]:
        """The black columns at each side, and the black rows above and below."""
        across, down = self.window
        return int(self.width * (1 - across) / 2 + 1e-6), int(self.height * (1 - down) / 2 + 1e-6)

    @property
    def intrinsics(self) -> Floats:
        """The 3x3 matrix K."""
        f = self.focal_px
        return np.array([[f, 0, self.width / 2], [0, f, self.height / 2], [0, 0, 1]])

    @cached_property
    def cam_to_world(self) -> Floats:
        """The 4x4 pose, read-only."""
        distance_m = math.dist(self.position_m, self.look_at_m)
        x, y, z = (
            (b - a) / distance_m for a, b in zip(self.position_m, self.look_at_m, strict=True)
        )
        forward = (x, y, z)
        # A camera that looks along `up` still needs some right-hand side.
        right = _unit_cross(forward, self.up) or _unit_cross(forward, (0, 1, 0)) or (1, 0, 0)
        down = _unit_cross(forward, right) or (0, 1, 0)
        pose = np.array([*zip(right, down, forward, self.position_m, strict=True), (0, 0, 0, 1.0)])
        pose.flags.writeable = False
        return pose

    def project(self, points_world_m: ArrayLike) -> tuple[Floats, Floats]:
        """Pixel coordinates (..., 2) as (x, y) and z-depths (...) of world points (..., 3)."""
        pose = self.cam_to_world
        points = (np.asarray(points_world_m) - pose[:3, 3]) @ pose[:3, :3]
        with np.errstate(divide="ignore", invalid="ignore"):
            offset_px = points[..., :2] / points[..., 2:] * self.focal_px
        return offset_px + np.array([self.width / 2, self.height / 2]), points[..., 2]

    def unproject(self, points_px: ArrayLike, depth_m: ArrayLike) -> Floats:
        """World points (..., 3) at pixel coordinates (..., 2) and z-depths (...)."""
        pose = self.cam_to_world
        slope = (np.asarray(points_px) - (self.width / 2, self.height / 2)) / self.focal_px
        rays = slope @ pose[:3, :2].T + pose[:3, 2]
        return pose[:3, 3] + rays * np.asarray(depth_m)[..., None]

    def to_dict(self) -> dict[str, Any]:
        """Scene Bench's JSON, with `up` for a camera that is rolled and `window` for any bars."""
        return {
            "position": list(self.position_m),
            "look_at": list(self.look_at_m),
            "width": self.width,
            "height": self.height,
            "fov_y_deg": self.fov_y_deg,
            "K": self.intrinsics.tolist(),
            "cam_to_world": self.cam_to_world.tolist(),
            **({} if self.up == _WORLD_UP else {"up": list(self.up)}),
            **({} if self.window == WHOLE_PICTURE else {"window": list(self.window)}),
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Read Scene Bench's JSON. `K` and `cam_to_world` follow from the other keys."""
        if not isinstance(data, Mapping):
            raise ValueError(f"a camera must be a mapping, not {type(data).__name__}")
        try:
            return cls(
                position_m=data["position"],
                look_at_m=data["look_at"],
                width=as_int(data["width"]),
                height=as_int(data["height"]),
                fov_y_deg=check_number("fov_y_deg", data["fov_y_deg"]),
                up=data.get("up", _WORLD_UP),
                window=data.get("window", WHOLE_PICTURE),
            )
        except KeyError as error:
            raise ValueError(f"the camera has no {error}") from None
