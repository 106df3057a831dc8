"""What one camera shows, by casting a ray through the centre of each pixel."""

import numpy as np

NOTHING = -2


class View:
    """A box is (left, top, right, bottom) in pixels, with the right and bottom just outside."""

    def __init__(self, camera, solids):
        self.width, self.height = camera["width"], camera["height"]
        self.magnification = min(self.width / 320, self.height / 240)
        pose = np.array(camera["cam_to_world"])
        self.eye_m, self.axes, self._k = pose[:3, 3], pose[:3, :3], np.array(camera["K"])
        size = np.array([self.width, self.height])
        bars = (size * (1 - np.array(camera.get("window", (1, 1)))) / 2 + 1e-6).astype(int)
        self._first, self._last = bars, size - bars
        self._solids, self._boxes = solids, self.boxes_around(solids.corners_m())

    def in_camera_m(self, points_m):
        """Right, down and ahead of the camera."""
        return (points_m - self.eye_m) @ self.axes

    def pixels(self, points_m):
        scaled = self.in_camera_m(points_m) @ self._k.T
        return scaled[..., :2] / scaled[..., 2:]

    def boxes_around(self, corners_m):
        """For each set of corners (N, M, 3), a box that holds whatever lies among them."""
        ahead, pixels = self.in_camera_m(corners_m)[..., 2:] > 0, self.pixels(corners_m)
        low = np.where(ahead.all(1), np.floor(pixels.min(1)), -np.inf)
        high = np.where(ahead.all(1), np.ceil(pixels.max(1)), np.inf)
        boxes = np.hstack([edge.clip(self._first, self._last) for edge in (low, high)])
        return boxes.astype(int) * ahead.any(1)

    def trace(self, box):
        """The instance (rows, columns) that each pixel of a box shows, and where in the world."""
        left, top, right, bottom = box
        x, y = np.meshgrid(np.arange(left, right) + 0.5, np.arange(top, bottom) + 0.5)
        rays = np.stack([x, y, np.ones_like(x)], -1) @ (self.axes @ np.linalg.inv(self._k)).T
        depth_m, instance = np.full(x.shape, np.inf), np.full(x.shape, NOTHING)
        low = np.maximum(self._boxes[:, :2], (left, top)) - (left, top)
        high = np.minimum(self._boxes[:, 2:], (right, bottom)) - (left, top)
        for row in np.flatnonzero((low < high).all(1)):
            part = np.s_[low[row, 1] : high[row, 1], low[row, 0] : high[row, 0]]
            enter, _ = self._solids.crossing(row, self.eye_m, rays[part])
            nearer = (enter > 0) & (enter < depth_m[part])
            depth_m[part][nearer], instance[part][nearer] = (
                enter[nearer],
                self._solids.instance[row],
            )
        return instance, self.eye_m + rays * np.where(instance == NOTHING, 0, depth_m)[..., None]

    def pixels_of(self, thing):
        """How many pixels show a thing."""
        (box,) = self.boxes_around(thing.solids.corners_m().reshape(1, -1, 3))
        return np.count_nonzero(self.trace(box)[0] == thing.id)

    def off_center(self, thing):
        """From -1 for a thing straight ahead to 1 for one straight behind."""
        place_m = self.in_camera_m(thing.center_m)
        return -place_m[2] / np.linalg.norm(place_m)
