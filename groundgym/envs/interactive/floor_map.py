"""What an explorer has seen of the floor, and where it could go next."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.interactive.body import Pose
from groundgym.scenes.camera import Camera
from groundgym.scenes.primitives import Floats

HEADINGS = 24
TURN_DEG = 360 // HEADINGS
_CELL_M, _SIDE = 0.1, 512  # Far larger than any home, so that its edges say nothing.
_OPEN, _SEARCHED, _SOLID, _NEAR_SOLID, _TALL = 1, 2, 4, 8, 16
_SIGHT_M, _SEARCH_M, _UNDERFOOT_M = 5.0, 4.0, 1.0
_BERTH_M, _TALL_M = 0.34, 1.1
_PROBE_M = 0.12  # A cell is seen if a thing this tall would show there.
_ALONG_M = np.arange(1, 46) * _CELL_M
_STOPS = np.arange(4, 35, 5)  # Of the samples along a ray: every half metre.
_ROOM_AHEAD = 10  # Samples. A walk that ends facing a wall shows nothing.
_HOPED_FOR = 15  # Unseen samples on a ray. A wall is likely to stand before any more.
_AREAS_M2 = np.where(
    (_ALONG_M > _UNDERFOOT_M) & (_ALONG_M < _SEARCH_M - 0.3),
    _ALONG_M * _CELL_M * math.tau / HEADINGS,
    0,
)
_TURNS = np.arange(HEADINGS)
_APART = abs((_TURNS[:, None] - _TURNS + HEADINGS // 2) % HEADINGS - HEADINGS // 2)
_IN_VIEW = np.clip(3.25 - _APART, 0, 1)  # How much of each ray a heading's view holds.


def _disc(radius_m: float) -> NDArray[np.intp]:
    """Offsets to the cells within a radius."""
    reach = np.arange(-int(radius_m / _CELL_M), int(radius_m / _CELL_M) + 1)
    rows, columns = np.meshgrid(reach, reach)
    return (rows * _SIDE + columns)[np.hypot(rows, columns) * _CELL_M <= radius_m]


_SIGHT, _BERTH, _RIM = _disc(_SIGHT_M), _disc(_BERTH_M), _disc(0.1)


class Stops(NamedTuple):
    """The N places that some number of straight walks reach. Points are x + iy."""

    walks: int
    points_m: NDArray[np.complex128]
    headings: NDArray[np.intp]  # On arrival, in steps of TURN_DEG from the start's.
    first_headings: NDArray[np.intp]  # Of the first walk toward each,
    first_m: NDArray[np.floating]  # and its length.
    sight_m: Floats  # (N, HEADINGS) to the nearest solid.
    unseen_m2: Floats  # (N, HEADINGS) of floor that the view would add.


class FloorMap:
    """A grid about the start, filled from depth pictures alone."""

    def __init__(self, start: Pose) -> None:
        self._origin_m = complex(start.x_m, start.y_m) - _SIDE // 2 * _CELL_M * (1 + 1j)
        self._cells = np.zeros(_SIDE * _SIDE, np.uint8)
        self.rays = np.exp(1j * np.radians(start.heading_deg + TURN_DEG * _TURNS))
        self._along_rays = self._cell(self._origin_m + self.rays[:, None] * _ALONG_M)
        self._start_m = complex(start.x_m, start.y_m)
        self._cells[self._cell(np.array(self._start_m)) + _disc(0.4)] = _OPEN | _SEARCHED

    def add(self, camera: Camera, depth_m: NDArray[np.float32]) -> None:
        rows, columns = np.mgrid[: camera.height : 2, : camera.width]
        points_m = camera.unproject(np.stack([columns, rows], -1) + 0.5, depth_m[::2])
        points_m = points_m[(points_m[..., 2] > 0.04) & (points_m[..., 2] < 1.7)]
        cells = self._cell(points_m[:, 0] + 1j * points_m[:, 1])
        solid, tall = np.unique(cells), np.unique(cells[points_m[:, 2] > _TALL_M])
        self._cells[tall[:, None] + _RIM] |= _TALL
        self._cells[solid[:, None] + _BERTH] |= _NEAR_SOLID
        self._cells[solid[:, None] + _RIM] |= _SOLID

        eye_m = complex(*camera.position_m[:2])
        cells = self._cell(np.array(eye_m)) + _SIGHT
        cells = cells[self._cells[cells] & _SEARCHED == 0]
        at_m = self._origin_m + _CELL_M * (cells % _SIDE + 1j * (cells // _SIDE))
        # The floor at one's feet is below the view. At the start, it is taken on trust.
        probes_m = np.where(abs(at_m - self._start_m) < _UNDERFOOT_M, _TALL_M, _PROBE_M)
        pixels, z_m = camera.project(np.c_[at_m.real, at_m.imag, probes_m])
        shows = (z_m > 0) & ((pixels >= 0) & (pixels < (camera.width, camera.height))).all(axis=1)
        columns, rows = pixels[shows].astype(int).T
        shows[shows] = depth_m[rows, columns] > z_m[shows]
        self._cells[cells[shows]] |= _OPEN
        self._cells[cells[shows & (abs(at_m - eye_m) < _SEARCH_M)]] |= _SEARCHED

    def stops(self, pose: Pose, heading: int) -> Iterator[Stops]:
        """Where the agent is, then the places one walk away over floor it has seen, and so on."""
        points_m, headings = np.array([complex(pose.x_m, pose.y_m)]), np.array([heading])
        first_headings = headings
        first_m: NDArray[np.floating] = np.zeros(1)
        is_taken, walks = np.zeros(_SIDE * _SIDE, np.bool_), 0
        while len(points_m):
            is_taken[self._cell(points_m, 5)] = True
            ahead = self._cells[self._cell(points_m)[:, None, None] + self._along_rays]
            in_sight = np.logical_and.accumulate(ahead & _SOLID == 0, axis=2)
            is_new = in_sight & (ahead & _SEARCHED == 0)
            is_unseen = (ahead & _OPEN == 0) & (_AREAS_M2 > 0)
            is_new &= is_unseen.cumsum(axis=2, dtype=np.int8) <= _HOPED_FOR
            unseen_m2 = (is_new @ _AREAS_M2 @ _IN_VIEW).round(6)  # Ties fall alike anywhere.
            sight_m = in_sight.sum(axis=2) * _CELL_M
            yield Stops(walks, points_m, headings, first_headings, first_m, sight_m, unseen_m2)

            is_free = ahead & (_OPEN | _NEAR_SOLID) == _OPEN
            is_free[..., :1] = in_sight[..., :1]  # It may be standing close to something.
            reached = np.logical_and.accumulate(is_free, axis=2)[..., _STOPS]
            is_walled = np.logical_or.accumulate(ahead & _TALL > 0, axis=2)
            reached &= ~is_walled[..., _STOPS + _ROOM_AHEAD]
            sources, headings, lengths = reached.nonzero()
            lengths_m = _ALONG_M[_STOPS[lengths]].round(1)
            points_m = points_m[sources] + self.rays[headings] * lengths_m
            squares, kept = np.unique(self._cell(points_m, 5), return_index=True)
            kept = kept[~is_taken[squares]]
            points_m, headings, sources = points_m[kept], headings[kept], sources[kept]
            first_headings = first_headings[sources] if walks else headings
            first_m = first_m[sources] if walks else lengths_m[kept]
            walks += 1

    def _cell(self, points_m: NDArray[np.complex128], cells: int = 1) -> NDArray[np.intp]:
        """The index of each point's square, which is `cells` wide."""
        at = (points_m - self._origin_m) / (_CELL_M * cells)
        return (np.rint(at.imag) * _SIDE + np.rint(at.real)).astype(np.intp)
