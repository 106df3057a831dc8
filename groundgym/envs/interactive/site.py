"""A home while a task sets its things in it."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.interactive.body import Pose
from groundgym.envs.questions.rooms.stage import vivid_item
from groundgym.scenes.catalogue import Item, make_item
from groundgym.scenes.catalogue.item import scaled
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.primitives import Floats
from groundgym.scenes.rooms import RoomObject
from groundgym.scenes.rooms.footprint import Footprint
from groundgym.scenes.rooms.home import WALL_M, Home, InnerWall, middles_m, walled_off
from groundgym.scenes.rooms.layout import Furnishing, lookalikes
from groundgym.scenes.rooms.plans import ROOM_KINDS, add_clutter, add_furniture, decorate

_SPOTS_PER_M2 = 20
_DOORWAY_M = 1.3
_START_CLEAR_M = 0.7
_UNDERFOOT_M = 1.2  # Floor this near is below the first view.
_ELBOW_M, _LEAST_SIZE_M = 0.08, 0.4
_ASIDE_RAD = math.radians(68)
_CLUTTER_PER_M2 = 2.0


@dataclass(frozen=True, kw_only=True)
class Level:
    """What a difficulty changes."""

    rooms: int
    max_count: int
    max_moves: int  # The default limit.
    fewest_moves: int  # With a lower limit, hardly a home could be solved.
    longest_route: int  # Of `solve()`, which leaves an agent moves to spare.


LEVELS = {
    "easy": Level(rooms=1, max_count=4, max_moves=16, fewest_moves=6, longest_route=12),
    "medium": Level(rooms=2, max_count=5, max_moves=24, fewest_moves=8, longest_route=18),
    "hard": Level(rooms=3, max_count=7, max_moves=36, fewest_moves=12, longest_route=27),
}


class Site:
    """Furnished rooms with nothing like `names` in them, a start, and `spots_m` (N, 2) to fill."""

    def __init__(
        self, dice: Random, level: Level, names: Collection[str], *, open_floor: bool = False
    ) -> None:
        self.dice = dice
        width_m, height_m = dice.uniform(4.5, 5.2), dice.uniform(2.5, 2.8)
        sides_m = (6.6, 7.4) if level.rooms == 1 else (4.5, 5.2)
        lengths_m = [dice.uniform(*sides_m) for _ in range(level.rooms)]
        self._middles_m = middles_m(lengths_m)
        self.walls = self._inner_walls(lengths_m, width_m)
        without = {"door", *(other for name in names for other in lookalikes(name))}
        kinds = dice.sample(list(ROOM_KINDS), level.rooms)
        self._layouts = [
            Furnishing(dice, kind, (length_m, width_m, height_m), without)
            for kind, length_m in zip(kinds, lengths_m, strict=True)
        ]
        rng = np.random.default_rng(dice.getrandbits(64))
        spots_m, clear_m = [], []
        for layout, middle_m in zip(self._layouts, self._middles_m, strict=True):
            fixed = self._keep_the_way(layout, middle_m)
            add_furniture(layout, open_floor=open_floor or level.rooms == 1 or dice.random() < 0.5)
            half_m = np.array(layout.size_m[:2]) / 2
            own_m = rng.uniform(-half_m, half_m, (round(4 * half_m.prod() * _SPOTS_PER_M2), 2))
            areas = [*fixed, *(thing.footprint for thing in layout.objects)]
            gaps_m = [area.distance_m(*own_m.T) for area in areas]
            clear_m.append(np.min([*gaps_m, (half_m - abs(own_m)).min(axis=1)], axis=0))
            spots_m.append(own_m + np.array([middle_m, 0]))
        self.spots_m: Floats = np.concatenate(spots_m)
        self._clear_m = np.concatenate(clear_m)
        x_m, y_m = self._any_spot(self._clear_m > _START_CLEAR_M)
        middle_m = min(self._middles_m, key=lambda each_m: abs(each_m - x_m))
        inward_deg = math.degrees(math.atan2(-y_m, middle_m - x_m))  # Not at a bare wall.
        self.start = Pose(x_m, y_m, (inward_deg + dice.uniform(-70, 70)) % 360)
        self._clear_m = np.minimum(self._clear_m, self.distances_m((x_m, y_m)) - _UNDERFOOT_M)
        self._reserve(Footprint(x_m, y_m, _UNDERFOOT_M, _UNDERFOOT_M))

    def distances_m(self, point_m: Sequence[float]) -> Floats:
        """From each spot to a point."""
        return np.hypot(self.spots_m[:, 0] - point_m[0], self.spots_m[:, 1] - point_m[1])

    def walled_off(self, from_m: Sequence[float], to_m: Floats) -> NDArray[np.bool_]:
        return walled_off(self.walls, from_m[:2], to_m)

    def hidden(self, points_m: Floats, radius_m: float) -> NDArray[np.bool_]:
        """Whether walls hide the whole of a disc at each point (N, 2) from the start."""
        away_m = points_m - self.start[:2]
        across = away_m[:, ::-1] * (1, -1) / (np.hypot(*away_m.T)[:, None] + 1e-9)
        edges_m = points_m + np.array([-1, 0, 1])[:, None, None] * radius_m * across
        return np.logical_and.reduce(self.walled_off(self.start, edges_m))

    def aside(self) -> NDArray[np.bool_]:
        """Whether each spot is well outside the first view."""
        away_m = (self.spots_m - self.start[:2]) @ np.array([1, 1j])
        return (
            abs(np.angle(away_m / np.exp(1j * math.radians(self.start.heading_deg)))) > _ASIDE_RAD
        )

    def item(self, name: str) -> Item:
        """An item that is bright and large enough to be known from across a room."""
        if name == "filing cabinet":  # In black, its drawers do not show.
            return make_item(name, "gray")
        item = vivid_item(self._layouts[0], name)
        return scaled(item, max(1.0, round(_LEAST_SIZE_M / max(item.size_m), 2)))

    def place(
        self,
        name: str,
        *,
        hidden: bool | None = None,
        among: NDArray[np.bool_] | bool = True,
        spare_m: float = _ELBOW_M,
    ) -> RoomObject:
        """Stand an item on one of some spots, in the home's frame, or raise `NoRoomError`."""
        item = self.item(name)
        radius_m = math.hypot(*item.size_m[:2]) / 2
        allowed = (self._clear_m > radius_m + spare_m) & among
        if hidden is not None:
            allowed &= self.hidden(self.spots_m, radius_m) == hidden
        area = Footprint(*self._any_spot(allowed), 0, 0, self.dice.uniform(0, math.tau))
        return self.put(item, area)

    def put(self, item: Item, area: Footprint, *, under: RoomObject | None = None) -> RoomObject:
        """Stand an item at the middle of an area, and turned as that is."""
        room = int(np.abs(np.subtract(self._middles_m, area.x_m)).argmin())
        layout, middle_m = self._layouts[room], self._middles_m[room]
        # A layout that has reserved nothing, and takes a table for a solid block unless told.
        trial = Furnishing(self.dice, layout.kind, layout.size_m)
        trial.objects = [thing for thing in layout.objects if not under or thing.id != under.id]
        thing = trial.stand(item, trial.floor, area.x_m - middle_m, area.y_m, area.yaw_rad)
        if thing is None:
            raise NoRoomError
        layout.objects.append(thing := replace(thing, id=len(layout.objects)))
        thing = replace(thing, position_m=(thing.position_m[0] + middle_m, *thing.position_m[1:]))
        self._clear_m = np.minimum(self._clear_m, thing.footprint.distance_m(*self.spots_m.T) - 0.3)
        self._reserve(thing.footprint.grown(0.6))
        return thing

    def finish(self, home_id: str) -> Home:
        """Add clutter, paint and light."""
        for layout in self._layouts:
            add_clutter(layout, _CLUTTER_PER_M2)
        rooms = (decorate(layout, f"{home_id}-{n}") for n, layout in enumerate(self._layouts))
        return Home(id=home_id, rooms=tuple(rooms), walls=self.walls)

    def _inner_walls(self, lengths_m: list[float], width_m: float) -> tuple[InnerWall, ...]:
        dice, edge_m = self.dice, width_m / 2
        if len(lengths_m) == 1:
            end_m = edge_m - dice.uniform(1.9, 2.3)
            opening_m = dice.choice(((end_m, edge_m), (-edge_m, -end_m)))
            return (InnerWall(dice.uniform(-0.4, 0.4), *opening_m),)
        walls = []
        for middle_m, length_m in zip(self._middles_m[:-1], lengths_m, strict=False):
            low_m = dice.uniform(-edge_m + 0.9, edge_m - 0.9 - _DOORWAY_M)
            walls.append(InnerWall(middle_m + (length_m + WALL_M) / 2, low_m, low_m + _DOORWAY_M))
        return tuple(walls)

    def _keep_the_way(self, layout: Furnishing, middle_m: float) -> list[Footprint]:
        """Reserve the inner walls and the way through each, in a room's frame."""
        areas = []
        for x_m, low_m, high_m in self.walls:
            # In a partition's opening, furniture may still line the outer wall.
            if len(self._layouts) == 1:
                areas.append(Footprint(x_m, 0, WALL_M, layout.size_m[1] / 2))
                end_m = min(low_m, high_m, key=abs)
                low_m, high_m = sorted((end_m, end_m + math.copysign(_DOORWAY_M, low_m + high_m)))
            areas.append(
                Footprint(x_m - middle_m, (low_m + high_m) / 2, 1.0, _DOORWAY_M / 2 + 0.05)
            )
        for area in areas:
            layout.reserve(area, 0, layout.size_m[2])
        return areas

    def _reserve(self, area: Footprint) -> None:
        """Keep clutter off some floor."""
        for layout, middle_m in zip(self._layouts, self._middles_m, strict=True):
            layout.reserve(area._replace(x_m=area.x_m - middle_m), 0, 0.01)

    def _any_spot(self, allowed: NDArray[np.bool_]) -> tuple[float, float]:
        if not allowed.any():
            raise NoRoomError
        x_m, y_m = self.spots_m[self.dice.choice(np.flatnonzero(allowed).tolist())].tolist()
        return x_m, y_m
