"""Scene Bench's scenes: coloured spheres, cubes and cylinders over a checkered floor."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import chain
from typing import Any, Self, TypeVar

import numpy as np

from groundgym._checks import as_int, as_text, check_choice, check_int, check_number
from groundgym.scenes.camera import finite_vec3
from groundgym.scenes.primitives import GROUND_ID, Drawing, Light, Pattern, Primitives, Shape, Vec3
from groundgym.scenes.supports import WOOD, Support

T = TypeVar("T")

SHAPES = {"sphere": Shape.ELLIPSOID, "cube": Shape.BOX, "cylinder": Shape.CYLINDER}
HALF_SIZES_M = {"small": 0.30, "large": 0.55}  # Of an object with no width of its own.
HALF_SIZE_RANGES_M = {"small": (0.20, 0.30), "large": (0.43, 0.62)}  # Of staged objects.
SIZE_BOUNDARY_M = 0.75  # An object is small if it is less wide than this, and otherwise large.
MATERIALS = ("rubber", "metal")
COLORS: dict[str, Vec3] = {
    "red": (0.82, 0.13, 0.13),
    "blue": (0.15, 0.30, 0.88),
    "green": (0.14, 0.62, 0.20),
    "yellow": (0.95, 0.85, 0.13),
    "purple": (0.56, 0.20, 0.76),
    "cyan": (0.15, 0.80, 0.84),
    "gray": (0.42, 0.42, 0.43),
    "brown": (0.50, 0.30, 0.14),
}


@dataclass(frozen=True, kw_only=True, slots=True)
class SceneObject:
    """One object. `position_m` is its centre and `yaw_rad` its turn about z.

    `width_m` is its diameter or side, and its height. The default is 0.6 if small and 1.1 if large.
    """

    id: int
    shape: str
    color: str
    size: str
    material: str
    position_m: Vec3
    yaw_rad: float = 0.0
    width_m: float | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", check_int("id", self.id, 0, 32767))
        object.__setattr__(self, "position_m", finite_vec3("position", self.position_m))
        check_choice("shape", self.shape, SHAPES)
        check_choice("color", self.color, COLORS)
        check_choice("size", self.size, HALF_SIZES_M)
        check_choice("material", self.material, MATERIALS)
        if not math.isfinite(self.yaw_rad):
            raise ValueError(f"yaw must be finite, not {self.yaw_rad!r}")
        if (width_m := self.width_m) is not None and not (
            0 < width_m < math.inf and (width_m < SIZE_BOUNDARY_M) == (self.size == "small")
        ):
            raise ValueError(
                f"width {width_m} does not suit a {self.size} object: "
                f"small is above 0 and under {SIZE_BOUNDARY_M}"
            )

    @property
    def center_m(self) -> Vec3:
        return self.position_m

    @property
    def half_size_m(self) -> float:
        """The radius, a cube's half side, and a cylinder's half height."""
        return HALF_SIZES_M[self.size] if self.width_m is None else self.width_m / 2


@dataclass(frozen=True, kw_only=True)
class Scene:
    """Objects, and the furniture under any that is off the floor z = 0.

    `light_dir` points toward the light.
    """

    id: str
    objects: tuple[SceneObject, ...]
    light_dir: Vec3
    supports: tuple[Support, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "objects", tuple(self.objects))
        object.__setattr__(self, "supports", tuple(self.supports))
        object.__setattr__(self, "light_dir", finite_vec3("light_dir", self.light_dir))
        if len({item.id for item in self.objects}) < len(self.objects):
            raise ValueError(f"scene {self.id!r} gives two objects the same id")

    def drawing(self) -> Drawing:
        """The scene as primitives: one for each object, and then the supports' boards."""
        rows: list[tuple[float, ...]] = []
        for item in self.objects:
            half, turn = item.half_size_m, _turn(item.yaw_rad)
            finish = (*COLORS[item.color], item.material == "metal", SHAPES[item.shape], item.id)
            rows.append((*item.position_m, half, half, half, *turn, *finish))
        finish = (*WOOD, False, Shape.BOX, GROUND_ID)
        for support in self.supports:
            (x0, y0, _), turn = support.top_m, _turn(support.yaw_rad)
            cos, sin = turn[0], turn[3]
            for x, y, *rest in support.boards():
                rows.append((x0 + x * cos - y * sin, y0 + x * sin + y * cos, *rest, *turn, *finish))
        count = len(rows)
        table = np.fromiter(chain.from_iterable(rows), np.float64, 21 * count).reshape(count, 21)
        shape, instance = table[:, 19:].T.astype(np.int32)
        primitives = Primitives(
            shape=shape,
            center_m=table[:, :3],
            rotation=table[:, 6:15].reshape(count, 3, 3),
            half_size_m=table[:, 3:6],
            color=table[:, 15:18],
            metal=table[:, 18] > 0,
            pattern=np.full(count, int(Pattern.PLAIN)),
            pattern_size_m=np.ones(count),
            instance=instance,
            casts_shadow=np.ones(count, dtype=np.bool_),
        )
        return Drawing(primitives, Light(direction=self.light_dir))

    def to_dict(self) -> dict[str, Any]:
        """Scene Bench's JSON, with `width` and `supports` added where there are any."""
        objects = [
            {
                "id": item.id,
                "shape": item.shape,
                "color": item.color,
                "size": item.size,
                "material": item.material,
                "position": list(item.position_m),
                "yaw": item.yaw_rad,
                **({} if item.width_m is None else {"width": item.width_m}),
            }
            for item in self.objects
        ]
        data = {"id": self.id, "light_dir": list(self.light_dir), "objects": objects}
        supports = [support.to_dict() for support in self.supports]
        return {**data, "supports": supports} if supports else data

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Read Scene Bench's JSON: the value of `scene` in a scene file."""
        if not isinstance(data, Mapping) or not isinstance(data.get("objects"), list | tuple):
            raise ValueError("a scene must be a mapping with a list under 'objects'")
        objects = _read_each("objects", data["objects"], _object_from_dict)
        supports = _read_each("supports", data.get("supports", ()), Support.from_dict)
        try:
            name, light_dir = str(as_text(data["id"])), data["light_dir"]
        except KeyError as error:
            raise ValueError(f"the scene has no {error}") from None
        return cls(id=name, objects=objects, supports=supports, light_dir=light_dir)


def _read_each(key: str, entries: object, read: Callable[[Mapping[str, Any]], T]) -> tuple[T, ...]:
    if not isinstance(entries, list | tuple):
        raise ValueError(f"{key} must be a list, not {type(entries).__name__}")
    items = []
    for index, data in enumerate(entries):
        if not isinstance(data, Mapping):
            raise ValueError(f"{key}[{index}] must be a mapping, not {type(data).__name__}")
        try:
            items.append(read(data))
        except KeyError as error:
            raise ValueError(f"{key}[{index}] has no {error}") from None
        except ValueError as error:
            raise ValueError(f"{key}[{index}]: {error}") from None
    return tuple(items)


def _object_from_dict(data: Mapping[str, Any]) -> SceneObject:
    width = data.get("width")
    return SceneObject(
        id=as_int(data["id"]),
        shape=data["shape"],
        color=data["color"],
        size=data["size"],
        material=data["material"],
        position_m=data["position"],
        yaw_rad=check_number("yaw", data.get("yaw", 0.0)),
        width_m=None if width is None else check_number("width", width),
    )


def _turn(yaw_rad: float) -> tuple[float, ...]:
    """The rotation about z, row by row."""
    cos, sin = math.cos(yaw_rad), math.sin(yaw_rad)
    return cos, -sin, 0.0, sin, cos, 0.0, 0.0, 0.0, 1.0
