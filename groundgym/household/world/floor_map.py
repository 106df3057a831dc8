"""The map: fixed geometry that the head camera has had in view, the robot's pose and its path."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from groundgym.household.world.model import bounds_m
from groundgym.household.world.robot.shell import BASE_RADIUS_M
from groundgym.household.world.simulation import World
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.backend import FloorMap
from groundgym.sim_bridge.robot import CAMERA_SIZES

_CELL_M = 0.04
_PIXELS_PER_CELL = 3
_MARGIN_M = 0.12  # Shows the walls.
_RANGE_M = 5.0
_OBSTACLE_Z_M = (0.02, 1.6)
_SAMPLE_ROWS = 5
_RAYS = 352

_UNKNOWN, _FREE, _OCCUPIED = (128, 128, 128), (245, 245, 245), (40, 40, 40)
_PATH, _ROBOT = (60, 130, 230), (240, 120, 30)


class Explorer:
    """Reveals cells at fixed rows, so that the map does not depend on when it is asked for."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._origin_m = -np.array(world.layout.size_m) / 2 - _MARGIN_M
        columns, rows = np.ceil(-2 * self._origin_m / _CELL_M).astype(int)
        self._heights_m = self._measure_heights((rows, columns))
        self._seen = np.zeros((rows, columns), dtype=np.bool_)
        self._path_m: list[tuple[float, float]] = []
        self._view: tuple[float, ...] = ()
        self.update()

    def update(self) -> None:
        """Call after every row."""
        if self._world.rows % _SAMPLE_ROWS:
            return
        x_m, y_m, _ = self._world.base_pose.tolist()
        if not self._path_m or math.dist(self._path_m[-1], (x_m, y_m)) > _CELL_M / 2:
            self._path_m.append((x_m, y_m))
        head = self._world.data.camera("head")
        view = (*head.xpos.round(2).tolist(), *head.xmat.round(2).tolist())
        if view != self._view:
            self._view = view
            self._reveal(head.xpos, head.xmat.reshape(3, 3))

    def floor_map(self) -> FloorMap:
        kinds = self._seen * (1 + (self._heights_m > 0))
        colors = np.array([_UNKNOWN, _FREE, _OCCUPIED], dtype=np.uint8)[kinds[::-1]]
        image = Image.fromarray(colors.repeat(_PIXELS_PER_CELL, 0).repeat(_PIXELS_PER_CELL, 1))
        metres_per_pixel = _CELL_M / _PIXELS_PER_CELL

        def pixel(x_m: float, y_m: float) -> tuple[float, float]:
            right, up = ((x_m, y_m) - self._origin_m) / metres_per_pixel
            return right, image.height - up

        x_m, y_m, yaw = self._world.base_pose.tolist()
        nose = pixel(x_m + BASE_RADIUS_M * math.cos(yaw), y_m + BASE_RADIUS_M * math.sin(yaw))
        pen = ImageDraw.Draw(image)
        pen.line([pixel(*point) for point in (*self._path_m, (x_m, y_m))], _PATH, width=2)
        corners = [
            pixel(x_m + side * BASE_RADIUS_M, y_m - side * BASE_RADIUS_M) for side in (-1, 1)
        ]
        pen.ellipse(corners, outline=_ROBOT, width=2)
        pen.line([pixel(x_m, y_m), nose], _ROBOT, width=2)
        return FloorMap(
            image=np.array(image),
            origin_m=(float(self._origin_m[0]), float(self._origin_m[1])),
            metres_per_pixel=metres_per_pixel,
            explored_fraction=float(self._seen.mean()),
        )

    def _measure_heights(self, shape: tuple[int, int]) -> Floats:
        """The top of the tallest fixed solid in each cell that would stop the robot, or else 0."""
        model = self._world.model
        fixed = (model.body_weldid[model.geom_bodyid] == 0) & (model.geom_contype != 0)
        primitives = self._world.primitives()
        solids = primitives.select(fixed[primitives.instance])
        heights_m = np.zeros(shape)
        for low_m, high_m in zip(*bounds_m(solids), strict=True):
            if high_m[2] > _OBSTACLE_Z_M[0] and low_m[2] < _OBSTACLE_Z_M[1]:
                (left, bottom), (right, top) = self._cells(np.array([low_m[:2], high_m[:2]]))
                patch = heights_m[max(bottom, 0) : top + 1, max(left, 0) : right + 1]
                np.maximum(patch, high_m[2], out=patch)
        return heights_m

    def _cells(self, points_m: Floats) -> NDArray[np.intp]:
        return np.floor((points_m - self._origin_m) / _CELL_M).astype(np.intp)

    def _reveal(self, eye_m: Floats, rotation: Floats) -> None:
        """Sweep the head camera's heading. Only what is taller than the camera hides anything."""
        width, height = CAMERA_SIZES["head"]
        half_fov_y_rad = math.radians(self._world.model.camera("head").fovy.item()) / 2
        half_fov_rad = math.atan(math.tan(half_fov_y_rad) * width / height)
        # From the camera's right-hand axis, which stays level however far down it looks.
        heading_rad = math.atan2(rotation[1, 0], rotation[0, 0]) + math.pi / 2
        angles = heading_rad + np.linspace(-half_fov_rad, half_fov_rad, _RAYS)
        directions = np.stack([np.cos(angles), np.sin(angles)], axis=-1)
        ranges_m = np.arange(0, _RANGE_M, _CELL_M / 2)[:, None, None]
        cells = self._cells(eye_m[:2] + ranges_m * directions)
        rows, columns = self._seen.shape
        index = cells[..., 1].clip(0, rows - 1) * columns + cells[..., 0].clip(0, columns - 1)
        tall = self._heights_m.ravel()[index] > eye_m[2]
        self._seen.ravel()[index[tall.cumsum(axis=0) <= 2]] = True
