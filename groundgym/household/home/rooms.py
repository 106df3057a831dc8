"""Procedural rooms, furnished from the catalogue."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TypeVar

import numpy as np

from groundgym.household.home.floor_plan import FloorPlan, Footprint, footprint, overlaps, rectangle
from groundgym.household.world.layout import Blueprint, Piece, Place, piece_of
from groundgym.scenes.catalogue import ITEM_COLORS, make_item
from groundgym.scenes.catalogue.parts import box
from groundgym.scenes.looks import sample_look
from groundgym.scenes.primitives import Floats, Light, Part, Pattern, Surface

T = TypeVar("T")

_HEIGHT_M = 2.6
_WALL_PAINTS = ((0.93, 0.9, 0.83), (0.8, 0.88, 0.85), (0.82, 0.87, 0.94), (0.95, 0.86, 0.8))
_TILE_PAINTS = ((0.95, 0.95, 0.93), (0.62, 0.79, 0.78), (0.6, 0.72, 0.86), (0.93, 0.84, 0.66))
_FLOORS = (
    Surface((0.76, 0.6, 0.42), pattern=Pattern.WOOD, pattern_size_m=0.16),
    Surface((0.55, 0.39, 0.26), pattern=Pattern.WOOD, pattern_size_m=0.12),
    Surface((0.78, 0.77, 0.74), pattern=Pattern.TILES, pattern_size_m=0.45),
    Surface((0.78, 0.53, 0.4), pattern=Pattern.TILES, pattern_size_m=0.3),
)
_WORKTOP_M = 0.9
_WORKTOP_THINGS = ("toaster", "kettle", "small plant", "cooking pot", "bottle", "teapot")
# Each one's height and distance from a wall. The stool is there to be driven around.
_FURNISHINGS = (
    ("door", 0.0, 0.0),
    ("window", 0.95, 0.0),
    ("stool", 0.0, 1.9),
    ("armchair", 0.0, 0.02),
    ("potted plant", 0.0, 0.02),
    ("picture", 1.3, 0.0),
)
_TRIES, _CHOICES = 100, 16
_ELBOW_ROOM_M = 0.55
_REACH_IN_M = 0.6
_NEAREST_M = 0.39  # From the middle of the base to the furniture that it faces.


class NoRoomError(ValueError):
    """What has been placed so far leaves no room. `draw_task` then draws the episode afresh."""


@dataclass(frozen=True, eq=False)
class Station:
    """A surface that the robot works at. `name` is its piece.

    `edge` is the middle of its front edge, at its height and facing the robot.
    """

    name: str
    edge: Place
    width_m: float
    color: str = ""
    _taken: list[tuple[float, float]] = field(default_factory=list)

    def spot(self, rng: np.random.Generator, width_m: float, *, inset_m: float) -> Place:
        """Claim a random free stretch of the edge, and return a place `inset_m` in from it."""
        span_m = max(self.width_m - width_m, 0) / 2
        for y_m in rng.uniform(-span_m, span_m, _TRIES).tolist():
            if all(abs(y_m - middle) >= (width_m + other) / 2 for middle, other in self._taken):
                self._taken.append((y_m, width_m))
                return self.edge.at(-inset_m, y_m)
        raise NoRoomError(f"the {self.name} has no free stretch of {width_m:g} m")

    def has_over_it(self, point_m: Floats, *, margin_m: float = 0.1) -> bool:
        """Whether a point is on or just above the surface, within reach of its edge."""
        x_m, y_m, z_m, _ = seen(self.edge, Place(*point_m))
        is_within = -_REACH_IN_M < x_m < margin_m and abs(y_m) < self.width_m / 2 + margin_m
        return is_within and -0.03 < z_m < 0.35

    def stand(self, point_m: Sequence[float], *, ahead_m: float = 0.6, left_m: float = 0) -> Place:
        """Where the robot faces the edge with a point so far ahead and to its left."""
        edge = self.edge
        x_m, y_m, _, _ = seen(edge, Place(*point_m))
        return edge.at(max(x_m + ahead_m, _NEAREST_M), y_m + left_m, -edge.z_m, math.pi)


def seen(frame: Place, place: Place) -> Place:
    """A place in another's frame: the inverse of `Place.at`."""
    shift_m = (place.x_m - frame.x_m, place.y_m - frame.y_m, place.z_m - frame.z_m)
    return Place(yaw_rad=-frame.yaw_rad).at(*shift_m, place.yaw_rad)


def one_of(rng: np.random.Generator, options: Sequence[T], *, but: str | None = None) -> T:
    """Any of the options, and `but` only if there is no other."""
    options = [option for option in options if but is None or option != but] or options
    return options[int(rng.integers(len(options)))]


def shuffled(rng: np.random.Generator, items: Sequence[T]) -> list[T]:
    return [items[n] for n in rng.permutation(len(items))]


class Home:
    """An empty room of random size, colours and heading, to which tasks add what they need.

    `walls` are at the foot of each wall's middle and face into the room: the back one first, then
    counterclockwise. The light falls on the back one.
    """

    def __init__(
        self,
        rng: np.random.Generator,
        *,
        larger_by_m: float = 0.0,
        elbow_room_m: float = _ELBOW_ROOM_M,  # Kept clear to each side of where the robot works.
    ) -> None:
        self.rng = rng
        self._elbow_room_m = elbow_room_m
        self.stations: dict[str, Station] = {}
        self._pieces: list[Piece] = []
        self._aprons: list[Floats] = []
        self._footprints: list[Footprint] = []
        self.depth_m = rng.uniform(4.2, 5.0) + larger_by_m
        self.width_m = rng.uniform(4.2, 5.2) + larger_by_m
        self._quarter_turns = int(rng.integers(4))
        self.center = Place().at(0, 0, yaw_rad=self._quarter_turns * math.pi / 2)
        spans_m = (self.depth_m, self.width_m) * 2
        self.walls = [
            self.center.at(0, 0, yaw_rad=n * math.pi / 2).at(-span_m / 2, 0)
            for n, span_m in enumerate(spans_m)
        ]

        slab = (self.depth_m, self.width_m)
        self._add_shell("floor", self.center, box(*slab, (-0.2, 0), one_of(rng, _FLOORS)))
        ceiling = box(*slab, (_HEIGHT_M, _HEIGHT_M + 0.2), Surface((1, 1, 1)))
        self._add_shell("ceiling", self.center, ceiling)
        paint = Surface(one_of(rng, _WALL_PAINTS))
        for n, wall in enumerate(self.walls):
            face = box((-0.2, 0), spans_m[n - 1], (0, _HEIGHT_M), paint)
            self._add_shell(f"wall_{n}", wall, face)

    def _add_shell(self, name: str, place: Place, part: Part) -> None:
        self.add(Piece(name=name, solid=[part], place=place, casts_shadow=False))

    def add(self, piece: Piece) -> None:
        self._pieces.append(piece)

    def __getitem__(self, name: str) -> Piece:
        return {piece.name: piece for piece in self._pieces}[name]

    def floor_plan(self) -> FloorPlan:
        """What has been added so far, as obstacles."""
        self._footprints += map(footprint, self._pieces[len(self._footprints) :])
        return FloorPlan(self._footprints)

    def find_room(
        self,
        depth_m: float,
        width_m: float,
        *,
        apron_m: float = 1.5,
        off_wall_m: float = 0.0,
        near: Place | None = None,
    ) -> Place:
        """A random free place for the middle of some furniture, with its back to a wall.

        The floor is kept clear for `apron_m` in front of it, and a little to each side of that.
        """
        plan, found = self.floor_plan(), []
        aside_m = width_m / 2 + min(apron_m, self._elbow_room_m)
        for _ in range(_TRIES):
            n = int(self.rng.integers(4))
            span_m = (self.width_m, self.depth_m)[n % 2] / 2 - aside_m - 0.01
            place = self.walls[n].at(off_wall_m + depth_m / 2, self.rng.uniform(-span_m, span_m))
            body = rectangle(place, (0.005 - depth_m / 2, depth_m / 2), width_m / 2)
            apron = rectangle(place, (depth_m / 2, depth_m / 2 + apron_m), aside_m)
            if plan.is_free(body) and plan.is_free(apron) and not overlaps(body, self._aprons):
                found.append((place, apron))
                if near is None or len(found) == _CHOICES:
                    break
        if not found:
            raise NoRoomError(f"no wall has room for {depth_m:g} by {width_m:g} m")
        place, apron = min(found, key=lambda option: math.dist(option[0][:2], (near or place)[:2]))
        self._aprons.append(apron)
        return place

    def decorate(self) -> None:
        """Add a door, a window, seats and ornaments, wherever there is still room for them."""
        for kind, z_m, off_wall_m in _FURNISHINGS:
            depth_m, width_m, _ = 2 * np.abs(make_item(kind).bounds_m).max(axis=0)
            with suppress(NoRoomError):
                place = self.find_room(depth_m, width_m, apron_m=0.1, off_wall_m=off_wall_m)
                self.furnish(kind, place.at(0, 0, z_m))

    def start_before(self, stand: Place) -> Place:
        """A clear place for the robot, a short drive from `stand` and facing roughly its way."""
        rng, plan = self.rng, self.floor_plan()
        for _ in range(_TRIES):
            heading = stand.at(0, 0, yaw_rad=rng.uniform(-0.5, 0.5))
            start = heading.at(-rng.uniform(0.45, 0.9), 0, yaw_rad=rng.uniform(-0.15, 0.15))
            if plan.slack_m(start[:2]) > 0.1:
                return start
        raise NoRoomError("there is no room for the robot to start in")

    def furnish(self, kind: str, place: Place, *, color: str | None = None) -> None:
        """Fix a catalogue item in place. The first of a kind is named after it, as `wall_clock`."""
        color = color or one_of(self.rng, ITEM_COLORS[kind])
        name = kind.replace(" ", "_")
        if any(piece.name == name for piece in self._pieces):
            name += f"_{len(self._pieces)}"
        self.add(piece_of(kind, color, fixed=True, name=name, place=place))

    def against(
        self, wall: Place, kind: str, y_m: float, z_m: float = 0.0, *, color: str | None = None
    ) -> Place:
        """Fix a catalogue item with its back to a wall, and return its place."""
        place = wall.at(-make_item(kind).bounds_m[0][0], y_m, z_m)
        self.furnish(kind, place, color=color)
        return place

    def add_kitchen(self) -> Place:
        """Fit the back wall. Returns the middle of the counter's front edge, on the worktop.

        The counter is 1.8 m wide, and clear for 0.65 m to each side.
        """
        rng, wall = self.rng, self.walls[0]
        units = ["sink", "stove"]
        rng.shuffle(units)
        units.insert(1, "counter")
        units.insert(one_of(rng, (0, 3)), "fridge")
        run_m = sum(make_item(kind).size_m[1] for kind in units)
        y_m = -self.width_m / 2 + rng.uniform(0.02, self.width_m - run_m - 0.02)
        tiles = Surface(one_of(rng, _TILE_PAINTS), pattern=Pattern.TILES, pattern_size_m=0.15)
        splashback = box((0, 0.002), (y_m, y_m + run_m), (_WORKTOP_M, 1.65), tiles)
        self.add(Piece(name="splashback", trim=[splashback], place=wall, casts_shadow=False))

        color, places = one_of(rng, ITEM_COLORS["counter"]), {}
        for kind in units:
            width_m = make_item(kind).size_m[1]
            paint = color if kind in ("counter", "sink") else None
            places[kind] = self.against(wall, kind, y_m + width_m / 2, color=paint)
            y_m += width_m
        behind_counter = places["counter"].at(-0.325, 0)
        self.against(behind_counter, "window", 0, 1.15)
        self.against(places["sink"].at(-0.325, 0), "wall cupboard", 0, 1.65, color=color)

        edge = places["counter"].at(0.325, 0, _WORKTOP_M)
        self._aprons.append(rectangle(edge, (0, 1.5), 0.9))
        for side, index in zip((-1, 1), rng.permutation(len(_WORKTOP_THINGS)), strict=False):
            spot = edge.at(rng.uniform(-0.44, -0.38), side * 0.78, yaw_rad=rng.uniform(-0.3, 0.3))
            self.furnish(_WORKTOP_THINGS[index], spot)
        return edge

    def add_dining_area(self) -> None:
        """Furnish the half of the room that is away from the back wall."""
        rng, side = self.rng, one_of(self.rng, (-1, 1))
        front, door_wall, other_wall = self.walls[2], self.walls[side], self.walls[-side]
        table = front.at(rng.uniform(1.0, 1.2), rng.uniform(-0.6, 0.6))
        self.furnish("dining table", table)
        color = one_of(rng, ITEM_COLORS["chair"])
        for y_m in (-0.4, 0.4):
            self.furnish("chair", table.at(-0.55, y_m, yaw_rad=rng.uniform(-0.2, 0.2)), color=color)
        self.furnish("vase", table.at(0, rng.uniform(-0.4, 0.4), 0.75))
        self.against(front, "picture", rng.uniform(-1, 1), 1.3)
        self.furnish("potted plant", front.at(0.35, side * (self.width_m / 2 - 0.35)))
        self.against(door_wall, "door", rng.uniform(-0.3, 0.5))
        self.against(other_wall, "wall clock", rng.uniform(-1, 1), 1.7)

    def layout(self, *, robot: Place) -> Blueprint:
        """The finished room, under a random light and with a random look."""
        rng = self.rng
        azimuth = self.center.yaw_rad + one_of(rng, (-1, 1)) * rng.uniform(0.5, 0.95)
        slope, warmth = rng.uniform(0.7, 1.2), rng.uniform(-0.04, 0.08)
        x, y, z = np.array([math.cos(azimuth), math.sin(azimuth), slope]) / math.hypot(1, slope)
        light = Light(
            direction=(x, y, z),
            intensity=rng.uniform(0.42, 0.6),
            ambient=rng.uniform(0.58, 0.72),
            color=(1.0, 1.0 - warmth / 2, 1.0 - warmth),
        )
        turned = self._quarter_turns % 2
        size_m = (self.width_m, self.depth_m) if turned else (self.depth_m, self.width_m)
        return Blueprint(
            pieces=tuple(self._pieces),
            size_m=size_m,
            light=light,
            look=sample_look(rng),
            robot=robot,
        )
