"""Convex solids: how far they reach along a direction, and where a ray enters and leaves one."""

import numpy as np

ELLIPSOID, BOX, CYLINDER, CAPSULE = range(4)
_CORNERS = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])


class Solids:
    """Parallel arrays. Each solid fills a posed box, and a cylinder or capsule runs along its z."""

    def __init__(self, shape, center_m, rotation, half_size_m, instance):
        self.shape, self.instance = np.asarray(shape), np.asarray(instance)
        self.center_m, self.half_size_m = np.asarray(center_m), np.asarray(half_size_m)
        self.rotation = np.asarray(rotation)

    def __getitem__(self, rows):
        return Solids(**{name: values[rows] for name, values in vars(self).items()})

    def corners_m(self):
        """The corners (N, 8, 3) of their boxes."""
        local_m = _CORNERS * self.half_size_m[:, None]
        return local_m @ self.rotation.swapaxes(1, 2) + self.center_m[:, None]

    def ranges_m(self, direction):
        """Where each starts and ends along a unit vector."""
        local = np.abs(direction @ self.rotation)
        x, y, z = (local * self.half_size_m).T
        radius_m = self.half_size_m[:, 0]
        reach_m = np.choose(
            self.shape,
            [
                np.sqrt(x**2 + y**2 + z**2),
                x + y + z,
                np.hypot(x, y) + z,
                radius_m + z - local[:, 2] * radius_m,
            ],
        )
        middle_m = self.center_m @ direction
        return middle_m - reach_m, middle_m + reach_m

    def range_m(self, direction):
        """Where they start and end as a whole."""
        low_m, high_m = self.ranges_m(direction)
        return low_m.min(), high_m.max()

    def crossing(self, row, origins_m, directions):
        """The steps at which rays (..., 3) enter and leave one solid: inf and -inf for a miss."""
        rotation, half_m, shape = self.rotation[row], self.half_size_m[row], self.shape[row]
        start, step = (origins_m - self.center_m[row]) @ rotation, directions @ rotation
        if shape != CAPSULE:
            return _unit_solid(shape, start / half_m, step / half_m)
        radius_m, cap_m = half_m[0], np.array([0, 0, max(half_m[2] - half_m[0], 1e-9)])
        shaft_m = np.array([radius_m, radius_m, cap_m[2]])
        enter, leave = zip(
            _unit_solid(CYLINDER, start / shaft_m, step / shaft_m),
            _unit_solid(ELLIPSOID, (start - cap_m) / radius_m, step / radius_m),
            _unit_solid(ELLIPSOID, (start + cap_m) / radius_m, step / radius_m),
            strict=True,
        )
        return np.min(enter, axis=0), np.max(leave, axis=0)


def _unit_solid(shape, start, step):
    """A box is three slabs, a cylinder is a tube and a slab, and a ball is itself."""
    axes = {BOX: ([0], [1], [2]), CYLINDER: ([0, 1], [2]), ELLIPSOID: ([0, 1, 2],)}[shape]
    enter, leave = -np.inf, np.inf
    for some in axes:
        a = sum(step[..., n] ** 2 for n in some) + 1e-24  # A parallel ray is in for ever or never.
        middle = -sum(start[..., n] * step[..., n] for n in some) / a
        inside = 1 - sum((start[..., n] + middle * step[..., n]) ** 2 for n in some)
        half = np.where(inside > 0, np.sqrt(np.abs(inside) / a), -np.inf)
        enter, leave = np.maximum(enter, middle - half), np.minimum(leave, middle + half)
    hit = enter < leave
    return np.where(hit, enter, np.inf), np.where(hit, leave, -np.inf)
