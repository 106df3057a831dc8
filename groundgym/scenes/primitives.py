"""What a renderer draws: posed primitives, a light and a backdrop."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from enum import IntEnum
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

Vec3 = tuple[float, float, float]
Floats = NDArray[np.float64]

GROUND_ID = -1
SKY_ID = -2
SHEET_THICKNESS_M = 4e-4


class Shape(IntEnum):
    """A solid that fills its box of half sizes. Cylinders and capsules run along local z."""

    ELLIPSOID = 0
    BOX = 1
    CYLINDER = 2
    CAPSULE = 3  # Half sizes (r, r, h): h reaches the tip, so it includes the cap.
    TRIANGLE = 4  # The half of a skewed sheet where x + y <= 0. See `Primitives.from_triangles`.


class Pattern(IntEnum):
    """A procedural texture that darkens the colour, fixed to the primitive's own frame."""

    PLAIN = 0
    CHECKER = 1  # Squares of side `pattern_size_m`.
    TILES = 2  # Grout lines `pattern_size_m` apart.
    WOOD = 3  # Grain along local x, in planks `pattern_size_m` wide.
    STRIPES = 4  # Bands across local x.
    SPECKLE = 5  # Flecks of side `pattern_size_m`: fabric, stone, beans.


@dataclass(frozen=True, slots=True)
class Surface:
    """How a primitive looks. `color` is displayed RGB from 0 to 1, or 2 for a light."""

    color: Vec3
    metal: bool = False
    pattern: Pattern = Pattern.PLAIN
    pattern_size_m: float = 0.1


@dataclass(frozen=True, slots=True)
class Part:
    """One primitive, posed in its parent's frame by turns about the fixed x, y and z axes."""

    shape: Shape
    center_m: Vec3
    half_size_m: Vec3
    surface: Surface
    rpy_rad: Vec3 = (0.0, 0.0, 0.0)


def rotation_from_rpy(rpy_rad: ArrayLike) -> Floats:
    """Rotation matrices (..., 3, 3) for roll, pitch and yaw (..., 3), applied in that order."""
    angles = np.asarray(rpy_rad, dtype=np.float64).T  # Far cheaper than np.moveaxis.
    (cr, cp, cy), (sr, sp, sy) = np.cos(angles), np.sin(angles)
    rows = [
        [cy * cp, cy * sp * sr - sy * cr, cy * sp * cr + sy * sr],
        [sy * cp, sy * sp * sr + cy * cr, sy * sp * cr - cy * sr],
        [-sp, cp * sr, cp * cr],
    ]
    return np.array(rows).T.swapaxes(-1, -2)


@dataclass(frozen=True, eq=False)
class Primitives:
    """N posed primitives as parallel arrays, so that a simulator can move them all at once."""

    shape: NDArray[np.integer[Any]]  # (N,) of Shape
    center_m: Floats  # (N, 3)
    rotation: Floats  # (N, 3, 3), local to world
    half_size_m: Floats  # (N, 3)
    color: Floats  # (N, 3)
    metal: NDArray[np.bool_]  # (N,)
    pattern: NDArray[np.integer[Any]]  # (N,) of Pattern
    pattern_size_m: Floats  # (N,)
    instance: NDArray[np.integer[Any]]  # (N,) an object's id up to 32767, or GROUND_ID
    casts_shadow: NDArray[np.bool_]  # (N,) False for walls and ceilings, to let the light in

    @classmethod
    def from_parts(
        cls, parts: Sequence[Part], *, instance: ArrayLike = GROUND_ID, casts_shadow: bool = True
    ) -> Self:
        """Gather parts. `instance` is one id for them all, or one for each."""

        def vectors(values: list[Vec3]) -> Floats:
            return np.array(values, dtype=np.float64).reshape(-1, 3)

        return cls(
            shape=np.array([part.shape for part in parts], dtype=np.int32),
            center_m=vectors([part.center_m for part in parts]),
            rotation=rotation_from_rpy(vectors([part.rpy_rad for part in parts])),
            half_size_m=vectors([part.half_size_m for part in parts]),
            color=vectors([part.surface.color for part in parts]),
            metal=np.array([part.surface.metal for part in parts], dtype=np.bool_),
            pattern=np.array([part.surface.pattern for part in parts], dtype=np.int32),
            pattern_size_m=np.array([part.surface.pattern_size_m for part in parts], np.float64),
            instance=np.full(len(parts), instance, dtype=np.int32),
            casts_shadow=np.full(len(parts), casts_shadow),
        )

    @classmethod
    def from_triangles(
        cls, corners_m: Floats, color: ArrayLike, *, instance: ArrayLike = GROUND_ID
    ) -> Self:
        """Two-sided triangles (N, 3, 3), in one colour or one each. Any with no area is dropped.

        The first two columns of `rotation` follow the sides from corner 0, so are not square.
        """
        count = len(corners_m)
        sides_m = corners_m[:, 1:] - corners_m[:, :1]
        axes = np.concatenate([sides_m, np.cross(sides_m[:, :1], sides_m[:, 1:])], axis=1)
        lengths = np.linalg.norm(axes, axis=2)
        triangles = cls(
            shape=np.full(count, int(Shape.TRIANGLE)),
            center_m=corners_m[:, 1:].mean(axis=1),
            rotation=(axes / np.maximum(lengths, 1e-12)[..., None]).swapaxes(1, 2),
            half_size_m=np.where([True, True, False], lengths, SHEET_THICKNESS_M) / 2,
            color=np.full((count, 3), color, dtype=np.float64),
            metal=np.zeros(count, dtype=np.bool_),
            pattern=np.full(count, int(Pattern.PLAIN)),
            pattern_size_m=np.ones(count),
            instance=np.full(count, instance, dtype=np.int32),
            casts_shadow=np.ones(count, dtype=np.bool_),
        )
        return triangles.select(~(lengths[:, 2] < 1e-10))

    @classmethod
    def concatenate(cls, groups: Sequence[Self]) -> Self:
        """Join one or more groups, in order."""
        return cls(*(np.concatenate([getattr(g, f.name) for g in groups]) for f in fields(cls)))

    def select(self, rows: NDArray[Any]) -> Self:
        """The primitives at an array of indices, or under a boolean mask."""
        return type(self)(*(getattr(self, f.name)[rows] for f in fields(self)))

    def moved(self, position_m: ArrayLike, rotation: Floats) -> Self:
        """These primitives, turned about their frame's origin and then shifted."""
        center_m = self.center_m @ rotation.T + np.asarray(position_m)
        return replace(self, center_m=center_m, rotation=rotation @ self.rotation)

    def __len__(self) -> int:
        return len(self.shape)


@dataclass(frozen=True, slots=True)
class Light:
    """One directional light with hard shadows, and the ambient light that fills them."""

    direction: Vec3 = (0.4, 0.3, 0.87)  # Toward the light, in the world frame.
    intensity: float = 0.6
    ambient: float = 0.5
    color: Vec3 = (1.0, 1.0, 1.0)


@dataclass(frozen=True)
class Drawing:
    """Everything that is visible. `ground` adds an endless 1 m checker at z = 0."""

    primitives: Primitives
    light: Light = field(default_factory=Light)
    ground: bool = True

    def drawing(self) -> Self:
        return self


class Drawable(Protocol):
    """Anything that a renderer accepts as a scene."""

    def drawing(self) -> Drawing: ...
