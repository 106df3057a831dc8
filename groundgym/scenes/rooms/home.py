"""A home: rooms in a row along x, joined by open doorways."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from groundgym.scenes.catalogue.parts import around, box
from groundgym.scenes.primitives import GROUND_ID, Drawing, Floats, Primitives, Surface
from groundgym.scenes.rooms.footprint import Footprint
from groundgym.scenes.rooms.room import PLAIN_WALLS, Room, RoomObject

WALL_M = 0.2  # Two rooms' shells, back to back.
_DOOR_HEIGHT_M = 2.1
_FRAME = Surface((0.42, 0.29, 0.19))
_PARTITION = Surface(PLAIN_WALLS["cream"])
_FRAME_M = 0.06


class InnerWall(NamedTuple):
    """A wall across the home at `x_m`, which is open between two values of y."""

    x_m: float
    low_y_m: float
    high_y_m: float


def walled_off(walls: Sequence[InnerWall], from_m: ArrayLike, to_m: Floats) -> NDArray[np.bool_]:
    """Whether any of the walls stands between one point and others (..., 2)."""
    (x_m, y_m), is_parted = np.asarray(from_m), np.zeros(to_m.shape[:-1], np.bool_)
    for wall in walls:
        with np.errstate(divide="ignore", invalid="ignore"):
            share = (wall.x_m - x_m) / (to_m[..., 0] - x_m)
            at_m = y_m + share * (to_m[..., 1] - y_m)
        is_parted |= (share > 0) & (share < 1) & ((at_m < wall.low_y_m) | (at_m > wall.high_y_m))
    return is_parted


def middles_m(lengths_m: Sequence[float]) -> list[float]:
    """The x of each room's middle, in a row that is centred on the origin."""
    spans_m = np.add(lengths_m, WALL_M)
    return list(map(float, spans_m.cumsum() - spans_m / 2 - spans_m.sum() / 2))


@dataclass(frozen=True, kw_only=True, eq=False)
class Home:
    """Rooms of one width and height, each in its own frame, and lit by the first one's light.

    `walls` stand between the rooms. A home of one room has one as a partition.
    """

    id: str
    rooms: tuple[Room, ...]
    walls: tuple[InnerWall, ...]

    @cached_property
    def objects(self) -> tuple[RoomObject, ...]:
        """Every room's objects in the home's frame. An id is a place in this tuple."""
        things: list[RoomObject] = []
        for room, middle_m in zip(self.rooms, self._middles_m, strict=True):
            for thing in room.objects:
                x_m, y_m, z_m = thing.position_m
                things.append(replace(thing, id=len(things), position_m=(x_m + middle_m, y_m, z_m)))
        return tuple(things)

    @property
    def floor(self) -> Footprint:
        """The inside of the outer walls."""
        length_m, width_m, _ = self.rooms[-1].size_m
        return Footprint(0, 0, self._middles_m[-1] + length_m / 2, width_m / 2)

    def wall_footprints(self) -> list[Footprint]:
        """The inner walls, on each side of their openings."""
        edge_m = self.floor.half_y_m
        return [
            Footprint(wall.x_m, (low_m + high_m) / 2, WALL_M / 2, (high_m - low_m) / 2)
            for wall in self.walls
            for low_m, high_m in ((-edge_m, wall.low_y_m), (wall.high_y_m, edge_m))
            if high_m > low_m
        ]

    def drawing(self) -> Drawing:
        groups, first_id = [], 0
        for room, middle_m in zip(self.rooms, self._middles_m, strict=True):
            own = room.drawing().primitives.moved((middle_m, 0, 0), np.eye(3))
            ids = np.where(own.instance == GROUND_ID, GROUND_ID, own.instance + first_id)
            groups.append(replace(own, instance=ids))
            first_id += len(room.objects)
        solids = Primitives.concatenate(groups)
        if len(self.rooms) == 1:
            height_m = (0, self.rooms[0].size_m[2])
            added = [
                box(around(x_m, WALL_M), around(y_m, 2 * half_y_m), height_m, _PARTITION)
                for x_m, y_m, _, half_y_m, _ in self.wall_footprints()
            ]
            edges = [(wall.x_m, y_m, height_m) for wall in self.walls for y_m in wall[1:]]
        else:
            added, edges = [], []
            for wall in self.walls:
                solids = _opened(solids, wall)
                top_m = around(_DOOR_HEIGHT_M, _FRAME_M)
                added.append(box(around(wall.x_m, WALL_M + 0.03), wall[1:], top_m, _FRAME))
                edges += [(wall.x_m, y_m, (0, _DOOR_HEIGHT_M)) for y_m in wall[1:]]
        # Without a frame, a wall's end cannot be told from the wall beyond it.
        added += [
            box(around(x_m, WALL_M + 0.03), around(y_m, _FRAME_M), z_m, _FRAME)
            for x_m, y_m, z_m in edges
            if abs(y_m) < self.floor.half_y_m
        ]
        fittings = Primitives.from_parts(added, casts_shadow=False)
        return Drawing(Primitives.concatenate([solids, fittings]), self.rooms[0].light, False)

    def to_dict(self) -> dict[str, Any]:
        """The home as JSON."""
        rooms = [room.to_dict() for room in self.rooms]
        return {"id": self.id, "rooms": rooms, "walls": [wall._asdict() for wall in self.walls]}

    @property
    def _middles_m(self) -> list[float]:
        return middles_m([room.size_m[0] for room in self.rooms])


def _opened(solids: Primitives, wall: InnerWall) -> Primitives:
    """The solids, with a doorway cut through the rooms' walls and skirting boards."""
    is_cut = (solids.instance == GROUND_ID) & (abs(solids.center_m[:, 0] - wall.x_m) < WALL_M)
    cut, kept = solids.select(is_cut), [solids.select(~is_cut)]
    for least_m, most_m in (
        ((-np.inf, -np.inf, -np.inf), (np.inf, wall.low_y_m, np.inf)),
        ((-np.inf, wall.high_y_m, -np.inf), (np.inf, np.inf, np.inf)),
        ((-np.inf, wall.low_y_m, _DOOR_HEIGHT_M), (np.inf, wall.high_y_m, np.inf)),
    ):
        low_m = np.maximum(cut.center_m - cut.half_size_m, least_m)
        high_m = np.minimum(cut.center_m + cut.half_size_m, most_m)
        piece = replace(cut, center_m=(low_m + high_m) / 2, half_size_m=(high_m - low_m) / 2)
        kept.append(piece.select((high_m - low_m).min(axis=1) > 0))
    return Primitives.concatenate(kept)
