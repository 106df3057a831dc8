"""What an episode starts with: rigid pieces, a light and the robot's place."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from groundgym.scenes.catalogue import make_item
from groundgym.scenes.looks import Look
from groundgym.scenes.primitives import Light, Part, Vec3
from groundgym.sim_bridge.robot import JOINTS, READY_ACTION


class Place(NamedTuple):
    """An upright frame. Furniture faces along its x, and so does the robot."""

    x_m: float = 0.0
    y_m: float = 0.0
    z_m: float = 0.0
    yaw_rad: float = 0.0

    def at(self, x_m: float, y_m: float, z_m: float = 0.0, yaw_rad: float = 0.0) -> "Place":
        """The place that has these coordinates in this frame."""
        cos, sin = math.cos(self.yaw_rad), math.sin(self.yaw_rad)
        return Place(
            self.x_m + cos * x_m - sin * y_m,
            self.y_m + sin * x_m + cos * y_m,
            self.z_m + z_m,
            math.remainder(self.yaw_rad + yaw_rad, math.tau),
        )


@dataclass(frozen=True)
class Zone:
    """A box that is neither seen nor touched, in its piece's frame. With no size, a point."""

    center_m: Vec3
    half_size_m: Vec3 = (0.0, 0.0, 0.0)


@dataclass(frozen=True, kw_only=True)
class Joint:
    """A slide along `axis` in metres and newtons, or a hinge about it in radians and newton metres.

    A spring presses it shut. A hinge's is still wound by a radian then, so it shuts in finite time.
    """

    axis: Vec3  # Through its piece's origin.
    travel: float
    damping: float
    spring: float = 0.0
    friction: float = 0.0


@dataclass(frozen=True, kw_only=True)
class Piece:
    """A rigid body, placed in its parent's frame. Names of pieces and zones are all distinct.

    With no mass it is fixed. With a mass it is loose, or moves on its `slide` or its `hinge`.
    """

    name: str
    solid: Sequence[Part] = ()
    trim: Sequence[Part] = ()  # Drawn, but touches nothing.
    place: Place = field(default_factory=Place)
    mass_kg: float = 0.0
    rolling_friction_m: float = 0.0  # Without it, whatever can roll rolls for ever.
    slide: Joint | None = None
    hinge: Joint | None = None
    zones: Mapping[str, Zone] = field(default_factory=dict)
    children: Sequence["Piece"] = ()
    casts_shadow: bool = True

    def at(self, place: Place) -> "Piece":
        return replace(self, place=place)

    def family(self) -> Iterator["Piece"]:
        """This piece and all its descendants."""
        yield self
        for child in self.children:
            yield from child.family()


def piece_of(item: str, color: str | None = None, *, fixed: bool = False, **fields: Any) -> Piece:
    """A catalogue item, named as `power_bank` is. Unless `fixed`, one with a mass is loose."""
    made = make_item(item, color)
    mass_kg = 0.0 if fixed else made.mass_kg or 0.0
    piece = Piece(
        name=made.kind.replace(" ", "_"), solid=made.solid, trim=made.trim, mass_kg=mass_kg
    )
    return replace(piece, **fields)


@dataclass(frozen=True, kw_only=True)
class Cloth:
    """A rectangle of cloth that lies centred on its place: flat, or in half with its hems at +x."""

    name: str
    size_m: tuple[float, float]
    color: Vec3
    place: Place
    folded: bool = False


@dataclass(frozen=True, kw_only=True)
class Blueprint:
    """A home whose floor is at z = 0, centred on the origin, and the robot's start in it."""

    pieces: Sequence[Piece]
    size_m: tuple[float, float]
    light: Light
    robot: Place
    look: Look
    cloths: Sequence[Cloth] = ()
    posture: Sequence[float] = tuple(READY_ACTION[JOINTS].tolist())  # Joints, in action order.
