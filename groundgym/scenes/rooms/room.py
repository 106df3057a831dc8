"""A furnished room: four walls centred on the origin, and catalogue items standing in them."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import Any, Self

import numpy as np

from groundgym._checks import as_int, as_text, check_choice, check_int, check_number
from groundgym.scenes.camera import finite_vec3
from groundgym.scenes.catalogue import Item, forms_of, make_item
from groundgym.scenes.catalogue.item import scaled
from groundgym.scenes.catalogue.parts import WHITE, around, box, fabric, shade
from groundgym.scenes.primitives import (
    Drawing,
    Floats,
    Light,
    Part,
    Pattern,
    Primitives,
    Surface,
    Vec3,
    rotation_from_rpy,
)
from groundgym.scenes.rooms.footprint import Footprint

FORMAT_VERSION = 1
PLAIN_WALLS: dict[str, Vec3] = {
    "white": (0.95, 0.95, 0.94),
    "cream": (0.97, 0.93, 0.85),
    "gray": (0.84, 0.84, 0.84),
}
# No question names these, so a room that has one has no wall to name.
MUTED_WALLS: dict[str, Vec3] = {
    "sage": (0.72, 0.77, 0.68),
    "mist": (0.72, 0.78, 0.83),
    "taupe": (0.74, 0.68, 0.61),
    "sand": (0.89, 0.81, 0.66),
    "clay": (0.78, 0.6, 0.5),
    "slate": (0.55, 0.58, 0.62),
}
ACCENT_WALLS: dict[str, Vec3] = {
    "blue": (0.45, 0.66, 0.92),
    "green": (0.50, 0.77, 0.52),
    "yellow": (0.99, 0.85, 0.32),
    "pink": (0.97, 0.60, 0.70),
}
FLOORS = {
    "oak": Surface((0.80, 0.63, 0.43), pattern=Pattern.WOOD, pattern_size_m=0.16),
    "walnut": Surface((0.50, 0.36, 0.27), pattern=Pattern.WOOD, pattern_size_m=0.14),
    "ash": Surface((0.76, 0.72, 0.66), pattern=Pattern.WOOD, pattern_size_m=0.2),
    "tiles": Surface((0.86, 0.85, 0.81), pattern=Pattern.TILES, pattern_size_m=0.5),
    "terracotta": Surface((0.78, 0.53, 0.40), pattern=Pattern.TILES, pattern_size_m=0.3),
    "checker": Surface((0.88, 0.88, 0.86), pattern=Pattern.CHECKER, pattern_size_m=0.5),
    "carpet": Surface((0.56, 0.60, 0.66), pattern=Pattern.SPECKLE, pattern_size_m=0.02),
    "wool": Surface((0.70, 0.64, 0.55), pattern=Pattern.SPECKLE, pattern_size_m=0.012),
    "cherry": Surface((0.62, 0.41, 0.27), pattern=Pattern.WOOD, pattern_size_m=0.09),
    "stone": Surface((0.62, 0.60, 0.56), pattern=Pattern.TILES, pattern_size_m=0.4),
}
RUGS: dict[str, Vec3] = {
    "sand": (0.88, 0.82, 0.70),
    "slate": (0.45, 0.52, 0.60),
    "rust": (0.68, 0.40, 0.34),
}
_WALLS = PLAIN_WALLS | MUTED_WALLS | ACCENT_WALLS
# Light passes through the walls, and would print these on the floor.
_SHADOWLESS = frozenset({
    "door", "window", "picture", "wall clock", "noticeboard", "whiteboard", "light switch",
    "air vent", "splashback", "coat rail", "ceiling light",
})  # fmt: skip


def footprint_of(item: Item, x_m: float, y_m: float, yaw_rad: float) -> Footprint:
    """The rectangle that an item covers with its origin at (x, y)."""
    (x0, y0, _), (x1, y1, _) = item.bounds_m
    center = Footprint(x_m, y_m, 0, 0, yaw_rad).to_world((x0 + x1) / 2, (y0 + y1) / 2)
    return Footprint(*center, (x1 - x0) / 2, (y1 - y0) / 2, yaw_rad)


@dataclass(frozen=True, kw_only=True, slots=True)
class RoomObject:
    """A catalogue item with its base at `position_m` and its front toward `yaw_rad`.

    `name` is what a question calls it, and `form` is its item if that is another form of the kind.
    """

    id: int
    name: str
    color: str
    position_m: Vec3
    yaw_rad: float
    scale: float = 1.0
    form: str | None = None
    footprint: Footprint = field(init=False, repr=False, compare=False)
    top_m: float = field(init=False, repr=False, compare=False)

    def __post_init__(self) -> None:
        item, (x_m, y_m, z_m) = self.item, self.position_m
        object.__setattr__(self, "footprint", footprint_of(item, x_m, y_m, self.yaw_rad))
        object.__setattr__(self, "top_m", z_m + item.size_m[2])

    @property
    def item(self) -> Item:
        return scaled(make_item(self.form or self.name, self.color), self.scale)

    @property
    def center_m(self) -> Vec3:
        """The centre of its bounding box."""
        return self.footprint.x_m, self.footprint.y_m, (self.position_m[2] + self.top_m) / 2

    def corners_m(self) -> Floats:
        """The corners (8, 3) of its bounding box."""
        return self.footprint.grid(2, self.position_m[2], self.top_m)


@dataclass(frozen=True, kw_only=True)
class Room:
    """A room of `size_m` with its floor at z = 0. `walls` names the paint at +x, +y, -x and -y.

    An object's id is its instance id in a render. Walls, floor, ceiling and rug all have -1.
    """

    id: str
    kind: str
    size_m: Vec3
    objects: tuple[RoomObject, ...]
    walls: tuple[str, ...]
    floor: str
    rug: str | None
    light: Light

    def drawing(self) -> Drawing:
        """The room as primitives. The shell casts no shadow, so that the light gets in."""
        groups = [Primitives.from_parts(self._shell())]
        groups += [thing.item.primitives for thing in self.objects]
        counts = [len(group) for group in groups]
        poses = [(-1, 0, 0, 0, 0, 0, 0)]
        rows = np.array(poses + [(o.id, *o.position_m, 0, 0, o.yaw_rad) for o in self.objects])
        turn = rotation_from_rpy(rows[:, 4:]).repeat(counts, axis=0)
        rows = rows.repeat(counts, axis=0)
        casts_shadow = [False, *(thing.name not in _SHADOWLESS for thing in self.objects)]
        local = Primitives.concatenate(groups)
        posed = replace(
            local,
            center_m=(turn @ local.center_m[..., None])[..., 0] + rows[:, 1:4],
            rotation=turn @ local.rotation,
            instance=rows[:, 0].astype(np.int32),
            casts_shadow=np.repeat(casts_shadow, counts),
        )
        return Drawing(posed, self.light, ground=False)

    def _shell(self) -> list[Part]:
        x, y, z = self.size_m
        parts = [
            box(x + 0.2, y + 0.2, (-0.1, 0), FLOORS[self.floor]),
            box(x + 0.2, y + 0.2, (z, z + 0.1), Surface((1.0, 1.0, 1.0))),
        ]
        for wall, name in enumerate(self.walls):
            sign = 1 if wall < 2 else -1
            for reach_m, height_m, surface in ((0, z, Surface(_WALLS[name])), (0.003, 0.09, WHITE)):
                inner = (y if wall % 2 else x) / 2 - reach_m
                span = (sign * inner, sign * (inner + 0.1))
                along_x, along_y = (x + 0.2, span) if wall % 2 else (span, y + 0.2)
                parts.append(box(along_x, along_y, (0, height_m), surface))
        if self.rug:
            color = RUGS[self.rug]
            parts.append(box(x - 2.1, y - 2.1, around(0, 0.002), fabric(shade(color, 0.8))))
            parts.append(box(x - 2.3, y - 2.3, around(0, 0.004), fabric(color)))
        return parts

    def to_dict(self) -> dict[str, Any]:
        """JSON that `from_dict` reads back exactly."""
        objects = [
            {
                "id": thing.id,
                "name": thing.name,
                "color": thing.color,
                "position": list(thing.position_m),
                "yaw": thing.yaw_rad,
                **({} if thing.scale == 1 else {"scale": thing.scale}),
                **({"form": thing.form} if thing.form else {}),
            }
            for thing in self.objects
        ]
        light = {k: list(v) if isinstance(v, tuple) else v for k, v in asdict(self.light).items()}
        return {
            "format_version": FORMAT_VERSION,
            "id": self.id,
            "kind": self.kind,
            "size": list(self.size_m),
            "walls": list(self.walls),
            "floor": self.floor,
            "rug": self.rug,
            "light": light,
            "objects": objects,
        }

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Read what `to_dict` wrote, or raise a ValueError that names the fault."""
        try:
            version = as_int(data["format_version"])
            check_choice("the room's format_version", version, [FORMAT_VERSION])
            room = cls(
                id=str(as_text(data["id"])),
                kind=str(data["kind"]),
                size_m=finite_vec3("size", data["size"]),
                objects=tuple(map(_object_from_dict, data["objects"])),
                walls=tuple(check_choice("a wall", name, _WALLS) for name in data["walls"]),
                floor=check_choice("floor", data["floor"], FLOORS),
                rug=check_choice("rug", data["rug"], [None, *RUGS]),
                light=_light_from_dict(data["light"]),
            )
        except KeyError as error:
            raise ValueError(f"the room or a part of it has no {error}") from None
        except TypeError as error:
            raise ValueError(f"the room has a value of the wrong type: {error}") from None
        if len(room.walls) != 4 or min(room.size_m) <= 0:
            raise ValueError(f"room {room.id!r} needs four walls and a positive size")
        if len({thing.id for thing in room.objects}) < len(room.objects):
            raise ValueError(f"room {room.id!r} gives two objects the same id")
        return room


def _light_from_dict(data: Mapping[str, Any]) -> Light:
    for name in ("intensity", "ambient"):
        if check_number(f"the light's {name}", data[name]) < 0:
            raise ValueError(f"the light's {name} must be at least 0, not {data[name]!r}")
    return Light(
        direction=finite_vec3("the light's direction", data["direction"]),
        intensity=float(data["intensity"]),
        ambient=float(data["ambient"]),
        color=finite_vec3("the light's color", data["color"]),
    )


def _object_from_dict(data: Mapping[str, Any]) -> RoomObject:
    if (scale := check_number("scale", data.get("scale", 1.0))) <= 0:
        raise ValueError(f"an object's scale must be above 0, not {scale!r}")
    if (form := data.get("form")) is not None:
        check_choice("form", form, forms_of(data["name"]))
    return RoomObject(
        id=check_int("id", as_int(data["id"]), 0, 32767),
        name=data["name"],
        color=data["color"],
        position_m=finite_vec3("position", data["position"]),
        yaw_rad=check_number("yaw", data["yaw"]),
        scale=scale,
        form=form,
    )
