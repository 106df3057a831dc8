"""A camera as a stager sees it.

The stage's frame has its origin on the floor under the point that the camera looks at, x to the
camera's right and y away from it. Pixels (u, v) are those of a 320x240 picture, counted right and
down from its centre. Coordinates go in and out one by one, as floats or as arrays of any shape.
"""

import math
from typing import Any

from groundgym.scenes.camera import Camera
from groundgym.scenes.primitives import Vec3
from groundgym.scenes.relations import REFERENCE_HEIGHT_PX, REFERENCE_WIDTH_PX, resolution_scale
from groundgym.scenes.samplers import LOOK_AT_HEIGHT_M, fitted_fov_y_deg

ASPECT = REFERENCE_WIDTH_PX / REFERENCE_HEIGHT_PX
_DEPTH_SHARES = (0.62, 1.35)  # Of the distance. Nearer things hide much, and farther ones are tiny.


class Rig:
    """A camera at which a metre spans `px_per_m` in the middle of the picture.

    `fov_y_deg` is that of the whole picture, of which a window of `aspect` shows.
    """

    def __init__(
        self,
        *,
        px_per_m: float,
        pitch_deg: float,
        fov_y_deg: float,
        roll_deg: float = 0.0,
        aspect: float = ASPECT,
        aim_height_m: float = LOOK_AT_HEIGHT_M,
    ) -> None:
        self.pitch_deg, self.fov_y_deg, self.aim_height_m = pitch_deg, fov_y_deg, aim_height_m
        self.focal_px = REFERENCE_HEIGHT_PX / 2 / math.tan(math.radians(fov_y_deg) / 2)
        self.distance_m = self.focal_px / px_per_m
        self.half_width_px = min(REFERENCE_WIDTH_PX, REFERENCE_HEIGHT_PX * aspect) / 2
        self.half_height_px = min(REFERENCE_HEIGHT_PX, REFERENCE_WIDTH_PX / aspect) / 2
        pitch_rad, roll_rad = math.radians(pitch_deg), math.radians(roll_deg)
        self.cos, self.sin = math.cos(pitch_rad), math.sin(pitch_rad)
        self._roll = math.cos(roll_rad), math.sin(roll_rad)
        self.range_m = self.distance_m * self.cos
        self.height_m = self.distance_m * self.sin + aim_height_m
        # The least and greatest y of the floor that is in view and at a good depth.
        ends_m = []
        for share, side in zip(_DEPTH_SHARES, (1, -1), strict=True):
            dip_rad = pitch_rad + side * math.atan(0.9 * self.half_height_px / self.focal_px)
            by_depth_m = (share * self.distance_m - self.height_m * self.sin) / self.cos
            by_window_m = self.height_m / math.tan(max(dip_rad, 1e-3))
            ends_m.append(side * max(side * by_depth_m, side * by_window_m) - self.range_m)
        self.near_y_m, self.far_y_m = ends_m

    def to_camera(self, x: Any, y: Any, z: Any) -> tuple[Any, Any, Any]:
        """A stage point in the camera's frame: metres right, down and ahead."""
        out, drop, (cos, sin) = y + self.range_m, self.height_m - z, self._roll
        right, down = x, drop * self.cos - out * self.sin
        return right * cos + down * sin, down * cos - right * sin, out * self.cos + drop * self.sin

    def project(self, x: Any, y: Any, z: Any) -> tuple[Any, Any, Any]:
        """The pixel (u, v) and the depth in metres of a stage point."""
        right, down, depth = self.to_camera(x, y, z)
        return right * self.focal_px / depth, down * self.focal_px / depth, depth

    def on_ray(self, u: Any, v: Any, depth_m: Any) -> tuple[Any, Any, Any]:
        """The stage point at a pixel and a depth."""
        (cos, sin), scale = self._roll, depth_m / self.focal_px
        right, down = (u * cos - v * sin) * scale, (v * cos + u * sin) * scale
        return (
            right,
            depth_m * self.cos - down * self.sin - self.range_m,
            self.height_m - depth_m * self.sin - down * self.cos,
        )

    def rolled(self, u: Any, v: Any) -> tuple[Any, Any]:
        """Where a pixel of a level camera is in this one's picture."""
        cos, sin = self._roll
        return u * cos + v * sin, v * cos - u * sin

    def depth_at(self, u: Any, v: Any, z: Any) -> Any:
        """The depth at which a pixel's ray is at height z: negative if it never is."""
        cos, sin = self._roll
        return (self.height_m - z) / (self.sin + (v * cos + u * sin) / self.focal_px * self.cos)

    def shows(self, u: Any, v: Any, radius_px: Any = 0.0) -> Any:
        """Whether a disc is wholly inside the window."""
        return (abs(u) + radius_px < self.half_width_px) & (
            abs(v) + radius_px < self.half_height_px
        )

    def half_width_m(self, y: Any) -> Any:
        """How far to each side the floor is in view."""
        depth_m = (y + self.range_m) * self.cos + self.height_m * self.sin
        return depth_m * self.half_width_px / self.focal_px

    def camera(self, heading_rad: float, width: int, height: int) -> Camera:
        """The camera in a world that is turned by a heading. It sees all that this rig does."""
        (cos, sin), scale = self._roll, 2 * resolution_scale(width, height)
        up = (sin, cos * self.sin, cos * self.cos) if sin else (0.0, 0.0, 1.0)
        narrow = self.half_width_px < REFERENCE_WIDTH_PX / 2
        low = self.half_height_px < REFERENCE_HEIGHT_PX / 2
        return Camera(
            position_m=turned((0.0, -self.range_m, self.height_m), heading_rad),
            look_at_m=turned((0.0, 0.0, self.aim_height_m), heading_rad),
            up=turned(up, heading_rad),
            fov_y_deg=fitted_fov_y_deg(self.fov_y_deg, width, height),
            width=width,
            height=height,
            window=(
                self.half_width_px * scale / width if narrow else 1.0,
                self.half_height_px * scale / height if low else 1.0,
            ),
        )


def turned(point: Vec3, heading_rad: float) -> Vec3:
    """A point turned about the z axis."""
    (x, y, z), cos, sin = point, math.cos(heading_rad), math.sin(heading_rad)
    return x * cos - y * sin, x * sin + y * cos, z
