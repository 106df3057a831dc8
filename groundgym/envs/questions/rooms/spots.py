"""What could be marked in one view of a room: points on its surfaces, and things to box."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.questions.marks import BORDER_PX, Mark
from groundgym.envs.questions.parts import Name
from groundgym.envs.questions.rooms.view import View
from groundgym.scenes.primitives import Floats, Vec3

_POINTS = 200
# At 320x240, and scaled with the resolution.
_EDGE_PX = 4  # From a point to any step in depth.
_MIN_BOXED_PX = 130
_PAD_PX = 2
_MAX_BEND, _MAX_SLOPE = 0.04, 1.15
_MIN_BOX_FILL = 0.3


class Spot(NamedTuple):
    """A point or a boxed thing. `owner` is the id of the object that shows there, or -1."""

    id: int
    owner: int
    center_m: Vec3
    center_px: tuple[float, float]
    half_size_px: tuple[float, float] | None
    area_px: float
    ranges_m: tuple[float, ...]  # From the camera, by each measure that a reader might take.
    frame: int = 0  # The only one in which it is marked.

    def marked(self, style: Mark) -> Mark:
        size_px = self.half_size_px or style.half_size_px
        return replace(style, center_px=self.center_px, half_size_px=size_px)


@dataclass(frozen=True, eq=False)
class Spots:
    """Spots as parallel arrays, since a view offers hundreds and a question takes a few."""

    id: NDArray[np.integer[Any]]
    owner: NDArray[np.integer[Any]]
    center_m: Floats
    center_px: Floats
    half_size_px: Floats  # A point's row is empty.
    area_px: Floats
    ranges_m: Floats

    def select(self, rows: NDArray[Any]) -> Self:
        """The spots at an array of indices, or under a boolean mask."""
        return type(self)(*(column[rows] for column in vars(self).values()))

    def __len__(self) -> int:
        return len(self.id)

    def __getitem__(self, row: int) -> Spot:
        number, owner, at_m, at_px, half_px, area_px, ranges_m = (
            column[row].tolist() for column in vars(self).values()
        )
        half_px = tuple(half_px) or None
        return Spot(number, owner, tuple(at_m), tuple(at_px), half_px, area_px, tuple(ranges_m))

    def __iter__(self) -> Iterator[Spot]:
        return map(self.__getitem__, range(len(self)))


@dataclass(frozen=True)
class MarkedView(View):
    """A view whose spots follow from the picture alone, so the audit can try each."""

    def spots(self, mark: Mark) -> Spots:
        """All that such a mark could be on. No two have the same place."""
        return self._boxes if mark.shape == "box" else self._points

    def under(self, mark: Mark) -> Spot:
        spots = self.spots(mark)
        return spots[(spots.center_px == mark.center_px).all(axis=1).tolist().index(True)]

    def is_smooth(self, at_px: Floats) -> NDArray[np.bool_]:
        """Which points (n, 2) have one smooth surface all round, clear of the picture's border."""
        (height, width), (columns, rows) = self.frame.depth.shape, np.floor(at_px).astype(int).T
        steps = np.arange(-1, 2) * max(1, round(_EDGE_PX * self.scale))
        around = (
            (rows + steps.repeat(3)[:, None]).clip(0, height - 1),
            (columns + np.tile(steps, 3)[:, None]).clip(0, width - 1),
        )
        # On a plane, the inverse of depth is linear in the picture.
        nearness, ids = 1 / self.frame.depth[around], self.frame.instance[around]
        bend = np.abs(nearness + nearness[::-1] - 2 * nearness[4]).max(axis=0)
        is_smooth = (bend < _MAX_BEND * nearness[4]) & (ids == ids[4]).all(axis=0)
        is_smooth &= nearness.max(axis=0) < _MAX_SLOPE * nearness.min(axis=0)
        inset_px = np.min([columns, rows, width - 1 - columns, height - 1 - rows], axis=0)
        # A point on a window could be taken to lie beyond it.
        for thing in self.room.objects:
            if thing.name == "window":
                is_smooth &= ids[4] != thing.id
        return np.asarray(is_smooth & (inset_px >= BORDER_PX * self.scale))

    def points_at(self, at_px: Floats) -> Spots:
        """What the pixels that hold these points (n, 2) show."""
        camera, (columns, rows) = self.camera, at_px.astype(int).T
        at_px, depth_m = np.floor(at_px) + 0.5, self.frame.depth[rows, columns]
        world_m = camera.unproject(at_px, depth_m)
        return Spots(
            id=np.arange(len(at_px)),
            owner=self.frame.instance[rows, columns],
            center_m=world_m,
            center_px=at_px,
            half_size_px=np.empty((len(at_px), 0)),
            area_px=np.ones(len(at_px)),
            ranges_m=np.array([np.linalg.norm(world_m - camera.position_m, axis=1), depth_m]).T,
        )

    @cached_property
    def _points(self) -> Spots:
        rng = np.random.default_rng(zlib.crc32(self.room.id.encode()))
        at_px = rng.random((2 * _POINTS, 2)) * (self.camera.width, self.camera.height)
        at_px = at_px[self.is_smooth(at_px)][:_POINTS]
        _, firsts = np.unique(at_px.astype(int) @ (1, self.camera.width), return_index=True)
        return self.points_at(at_px[np.sort(firsts)])

    @cached_property
    def _boxes(self) -> Spots:
        counts = self.frame.visible_pixels()
        large = (n for n, count in counts.items() if count >= _MIN_BOXED_PX * self.scale**2)
        boxes = {spot.center_px: spot[:-1] for spot in map(self._box, large) if spot}
        if not boxes:
            return self.points_at(np.empty((0, 2)))
        return Spots(*map(np.array, zip(*boxes.values(), strict=True)))

    def _box(self, number: int) -> Spot | None:
        """Round a thing whose middle shows, if it fills the box more than any other does."""
        thing, mask = self.room.objects[number], self.frame.instance == number
        (left, right), (top, bottom) = (
            (np.flatnonzero(mask.any(axis))[[0, -1]] + (0, 1)).tolist() for axis in (0, 1)
        )
        inside = self.frame.instance[top:bottom, left:right]
        rival = np.bincount(inside[(inside >= 0) & (inside != number)], minlength=1).max()
        own_m = self.frame.depth[top:bottom, left:right][inside == number]
        count, ((x, y), depth_m) = len(own_m), self.camera.project(thing.center_m)
        if count < max(_MIN_BOX_FILL * inside.size, 1.3 * rival):
            return None
        if not (left < x < right and top < y < bottom):
            return None
        distance_m = np.linalg.norm(np.subtract(thing.center_m, self.camera.position_m))
        ranges_m = tuple(map(float, (distance_m, depth_m, own_m.min())))
        half_px = (
            (right - left) / 2 + _PAD_PX * self.scale,
            (bottom - top) / 2 + _PAD_PX * self.scale,
        )
        center_px = (left + right) / 2, (top + bottom) / 2
        return Spot(number, number, thing.center_m, center_px, half_px, count, ranges_m)


class Marked(Name):
    """A mark, which could have been on any other spot."""

    def variants(self, sight: Any, query: Any, name: str) -> Iterable[Any]:
        mark = getattr(query, name)
        return (replace(query, **{name: spot.marked(mark)}) for spot in sight.spots(mark))

    def things(self, sight: Any, query: Any, name: str) -> Sequence[Spot]:
        return [sight.under(getattr(query, name))]
