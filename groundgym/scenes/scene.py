"""Scene Bench's scenes: coloured spheres, cubes and cylinders on a checkered floor."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from groundgym._checks import as_int, as_text, check_choice, check_int, check_number
from groundgym.scenes.camera import finite_vec3
from groundgym.scenes.primitives import Drawing, Light, Pattern, Primitives, Shape, Vec3

SHAPES = {"sphere": Shape.ELLIPSOID, "cube": Shape.BOX, "cylinder": Shape.CYLINDER}
HALF_SIZES_M = {"small": 0.30, "large": 0.55}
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
    """One object. `position_m` is its centre and `yaw_rad` its turn about z."""

    id: int
    shape: str
    color: str
    size: str
    material: str
    position_m: Vec3
    yaw_rad: float = 0.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", check_int("id", self.id, 0, 32767))
        object.__setattr__(self, "position_m", finite_vec3("position", self.position_m))
        check_choice("shape", self.shape, SHAPES)
        check_choice("color", self.color, COLORS)
        check_choice("size", self.size, HALF_SIZES_M)
        check_choice("material", self.material, MATERIALS)
        if not math.isfinite(self.yaw_rad):
            raise ValueError(f"yaw must be finite, not {self.yaw_rad!r}")

    @property
    def center_m(self) -> Vec3:
        return self.position_m

    @property
    def half_size_m(self) -> float:
        """The radius, a cube's half side, and a cylinder's half height."""
        return HALF_SIZES_M[self.size]


@dataclass(frozen=True, kw_only=True)
class Scene:
    """Objects on the ground plane z = 0. `light_dir` points toward the light."""

    id: str
    objects: tuple[SceneObject, ...]
    light_dir: Vec3

    def __post_init__(self) -> None:
        object.__setattr__(self, "objects", tuple(self.objects))
        object.__setattr__(self, "light_dir", finite_vec3("light_dir", self.light_dir))
        if len({item.id for item in self.objects}) < len(self.objects):
            raise ValueError(f"scene {self.id!r} gives two objects the same id")

    def drawing(self) -> Drawing:
        """The scene as primitives, one for each object."""
        items, count = self.objects, len(self.objects)
        turns = [(math.cos(item.yaw_rad), math.sin(item.yaw_rad)) for item in items]
        rotation = np.array([(c, -s, 0, s, c, 0, 0, 0, 1) for c, s in turns])
        primitives = Primitives(
            shape=np.array([SHAPES[item.shape] for item in items], dtype=np.int32),
            center_m=np.array([item.position_m for item in items]).reshape(count, 3),
            rotation=rotation.reshape(count, 3, 3),
            half_size_m=np.array([item.half_size_m for item in items]).repeat(3).reshape(count, 3),
            color=np.array([COLORS[item.color] for item in items]).reshape(count, 3),
            metal=np.array([item.material == "metal" for item in items], dtype=np.bool_),
            pattern=np.full(count, int(Pattern.PLAIN)),
            pattern_size_m=np.ones(count),
            instance=np.array([item.id for item in items], dtype=np.int32),
            casts_shadow=np.ones(count, dtype=np.bool_),
        )
        return Drawing(primitives, Light(direction=self.light_dir))

    def to_dict(self) -> dict[str, Any]:
        """Scene Bench's JSON."""
        objects = [
            {
                "id": item.id,
                "shape": item.shape,
                "color": item.color,
                "size": item.size,
                "material": item.material,
                "position": list(item.position_m),
                "yaw": item.yaw_rad,
            }
            for item in self.objects
        ]
        return {"id": self.id, "light_dir": list(self.light_dir), "objects": objects}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Read Scene Bench's JSON: the value of `scene` in a scene file."""
        if not isinstance(data, Mapping) or not isinstance(data.get("objects"), list | tuple):
            raise ValueError("a scene must be a mapping with a list under 'objects'")
        objects = tuple(_object_from_dict(n, item) for n, item in enumerate(data["objects"]))
        try:
            return cls(id=str(as_text(data["id"])), objects=objects, light_dir=data["light_dir"])
        except KeyError as error:
            raise ValueError(f"the scene has no {error}") from None


def _object_from_dict(index: int, data: object) -> SceneObject:
    if not isinstance(data, Mapping):
        raise ValueError(f"objects[{index}] must be a mapping, not {type(data).__name__}")
    try:
        return SceneObject(
            id=as_int(data["id"]),
            shape=data["shape"],
            color=data["color"],
            size=data["size"],
            material=data["material"],
            position_m=data["position"],
            yaw_rad=check_number("yaw", data.get("yaw", 0.0)),
        )
    except KeyError as error:
        raise ValueError(f"objects[{index}] has no {error}") from None
    except ValueError as error:
        raise ValueError(f"objects[{index}]: {error}") from None
