"""A room while it is being furnished. Whatever it accepts is supported and touches nothing."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from random import Random

from groundgym.scenes.catalogue import ITEM_COLORS, Item, forms_of, make_item
from groundgym.scenes.primitives import GROUND_ID, Vec3
from groundgym.scenes.rooms.footprint import Footprint
from groundgym.scenes.rooms.room import Room, RoomObject, footprint_of

_SKIRTING_M = 0.01
_SPACING_M = 0.01
# Items that one name could be taken to mean.
_LOOKALIKES = (
    ("chair", "office chair", "armchair", "stool"),
    ("small plant", "potted plant", "vase"),
    ("kettle", "teapot", "cooking pot"),
    ("book", "row of books", "row of binders", "pile of papers"),
    ("monitor", "television"),
    ("gift box", "cardboard box", "storage box", "packet"),
    ("alarm clock", "wall clock"),
    ("table lamp", "floor lamp"),
    ("can", "jar"),
    ("cushion", "bed", "pile of linen"),
    ("filing cabinet", "dresser"),
    ("microwave", "printer"),
)
_FAMILIES = {name: family for family in _LOOKALIKES for name in family}
# Their other forms are cut down to suit a gripper.
_ONE_FORM = (
    "apple",
    "banana",
    "basket",
    "book",
    "bottle",
    "can",
    "cardboard box",
    "plate",
    "teddy bear",
)
# The range of heights of a lower edge, by form or else by kind.
_HANGING_M = {
    "window": (0.85, 1.0),
    "draped window": (0.03, 0.1),
    "picture": (1.15, 1.55),
    "wall clock": (1.75, 2.0),
    "wall shelf": (1.2, 1.6),
    "wall cupboard": (1.45, 1.55),
    "hanging bookshelf": (1.2, 1.5),
    "noticeboard": (1.1, 1.35),
    "whiteboard": (0.95, 1.1),
    "coat rail": (0.75, 0.9),
    "light switch": (1.05, 1.25),
    "air vent": (2.05, 2.15),
}


def lookalikes(name: str) -> tuple[str, ...]:
    """The items that `name` could be taken to mean, itself included."""
    return _FAMILIES.get(name, (name,))


def any_item(dice: Random, name: str) -> Item:
    """The item `name` in a random colour, and in a random form unless `name` gives one."""
    if name not in _ONE_FORM and make_item(name).kind == name:
        name = dice.choice(forms_of(name))
    return make_item(name, dice.choice(ITEM_COLORS[name]))


@dataclass(frozen=True, slots=True)
class Platform:
    """Where things can stand: the floor, whose `owner` is None, or a furniture's support."""

    owner: RoomObject | None
    area: Footprint
    z_m: float
    headroom_m: float

    @property
    def id(self) -> int:
        return self.owner.id if self.owner else GROUND_ID

    @property
    def name(self) -> str:
        return self.owner.name if self.owner else "floor"


def _floor(size_m: Vec3) -> Platform:
    area = Footprint(0, 0, size_m[0] / 2 - _SKIRTING_M, size_m[1] / 2 - _SKIRTING_M)
    return Platform(None, area, 0.0, size_m[2])


def platforms_of(thing: RoomObject) -> list[Platform]:
    """A piece of furniture's supports. Loose containers stay empty."""
    item, (x_m, y_m, z_m) = thing.item, thing.position_m
    origin = Footprint(x_m, y_m, 0, 0, thing.yaw_rad)
    return [
        Platform(
            thing,
            Footprint(*origin.to_world(*support.center_m[:2]), *support.half_size_m, thing.yaw_rad),
            z_m + support.center_m[2],
            support.headroom_m,
        )
        for support in (item.supports if item.mass_kg is None else ())
    ]


def platform_under(room: Room, thing: RoomObject) -> Platform | None:
    """What an object stands on, or None if it hangs."""
    area, z_m = thing.footprint, thing.position_m[2]
    if z_m == 0:
        return _floor(room.size_m)
    tops = (top for o in room.objects if o.footprint.overlaps(area) for top in platforms_of(o))
    return next((top for top in tops if abs(top.z_m - z_m) < 1e-6 and top.area.holds(area)), None)


class Furnishing:
    """The objects placed so far. A placement that does not fit returns None and changes nothing.

    Random placements never bring in an item named in `without`.
    """

    def __init__(
        self, dice: Random, kind: str, size_m: Vec3, without: Collection[str] = ()
    ) -> None:
        self.dice, self.kind, self.size_m, self.without = dice, kind, size_m, without
        self.objects: list[RoomObject] = []
        self.floor = _floor(size_m)
        self.platforms: list[Platform] = []
        self._reserved: list[tuple[Footprint, float, float]] = []

    def copy(self) -> "Furnishing":
        """A layout to try things in, which leaves this one as it is."""
        twin = Furnishing(self.dice, self.kind, self.size_m, self.without)
        twin.objects += self.objects
        twin.platforms += self.platforms
        twin._reserved += self._reserved
        return twin

    def reserve(self, area: Footprint, low_m: float, high_m: float) -> None:
        """Keep later objects out of the space over `area` between two heights."""
        self._reserved.append((area, low_m, high_m))

    def is_free(self, area: Footprint, low_m: float, high_m: float, ignore: int = -1) -> bool:
        """Whether no object but `ignore` enters the space over `area` between two heights."""
        for thing in self.objects:
            level = thing.top_m > low_m and thing.position_m[2] < high_m
            if level and thing.id != ignore and area.overlaps(thing.footprint):
                return False
        return True

    def stand(
        self, item: Item, platform: Platform, x_m: float, y_m: float, yaw_rad: float
    ) -> RoomObject | None:
        """Stand `item` on a platform, with the centre of its footprint at (x, y)."""
        area = Footprint(x_m, y_m, item.size_m[0] / 2, item.size_m[1] / 2, yaw_rad)
        if item.size_m[2] > platform.headroom_m or not platform.area.holds(area):
            return None
        return self._add(item, area.grown(_SPACING_M), platform.z_m, platform.id)

    def scatter(
        self, name: str, platform: Platform, *, yaw_rad: float | None = None, tries: int = 3
    ) -> RoomObject | None:
        """Stand an item anywhere on a platform."""
        if make_item(name).kind in self.without:
            return None
        item, area = any_item(self.dice, name), platform.area
        inset_m = min(item.size_m[:2]) / 2
        for _ in range(tries):
            along = self.dice.uniform(-1, 1) * (area.half_x_m - inset_m)
            across = self.dice.uniform(-1, 1) * (area.half_y_m - inset_m)
            yaw = self.dice.uniform(0, math.tau) if yaw_rad is None else yaw_rad
            if thing := self.stand(item, platform, *area.to_world(along, across), yaw):
                return thing
        return None

    def wall_length_m(self, wall: int) -> float:
        return 2 * self.floor.area.reach_m((wall + 1) * math.pi / 2)

    def place_against(self, item: Item, wall: int, along_m: float) -> Footprint:
        """With an item's back to a wall, `along_m` to the left of its middle as one faces it."""
        outward = wall * math.pi / 2
        out_m = self.floor.area.reach_m(outward) - item.size_m[0] / 2
        center = Footprint(0, 0, 0, 0, outward).to_world(out_m, along_m)
        return Footprint(*center, item.size_m[0] / 2, item.size_m[1] / 2, outward + math.pi)

    def against(self, item: Item, wall: int, along_m: float, z_m: float = 0) -> RoomObject | None:
        """Stand or hang an item at its `place_against` a wall."""
        area = self.place_against(item, wall, along_m)
        return self._add(item, area, z_m, GROUND_ID) if self.floor.area.holds(area) else None

    def along_walls(self, name: str, walls: Sequence[int], tries: int = 6) -> RoomObject | None:
        """Stand or hang an item on any of `walls`, and keep the space in front of it clear."""
        if make_item(name).kind in self.without:
            return None
        item = any_item(self.dice, name)
        z_m = self.dice.uniform(*_HANGING_M.get(item.name, _HANGING_M.get(item.kind, (0, 0))))
        for _ in range(tries):
            wall = self.dice.choice(walls)
            room_m = (self.wall_length_m(wall) - item.size_m[1]) / 2
            if thing := self.against(item, wall, self.dice.uniform(-room_m, room_m), z_m):
                self.keep_front_clear(thing)
                return thing
        return None

    def overhead(self, item: Item, x_m: float, y_m: float) -> RoomObject | None:
        """Fix an item to the ceiling."""
        area = Footprint(x_m, y_m, item.size_m[0] / 2, item.size_m[1] / 2)
        z_m = self.size_m[2] - item.size_m[2] - _SKIRTING_M
        return self._add(item, area, z_m, GROUND_ID) if self.floor.area.holds(area) else None

    def keep_front_clear(self, thing: RoomObject) -> None:
        area = thing.footprint
        front = Footprint(*area.to_world(area.half_x_m + 0.1, 0), 0.1, area.half_y_m, area.yaw_rad)
        self.reserve(front, thing.position_m[2], thing.top_m - 0.01)

    def _add(self, item: Item, area: Footprint, z_m: float, ignore: int) -> RoomObject | None:
        top_m = z_m + item.size_m[2]
        if not self.is_free(area, z_m, top_m, ignore):
            return None
        for other, low_m, high_m in self._reserved:
            if high_m > z_m and low_m < top_m and area.overlaps(other):
                return None
        shift = footprint_of(item, 0, 0, area.yaw_rad)
        origin = Footprint(area.x_m - shift.x_m, area.y_m - shift.y_m, 0, 0, area.yaw_rad)
        thing = RoomObject(
            id=len(self.objects),
            name=item.kind,
            form=None if item.name == item.kind else item.name,
            color=item.color,
            position_m=(origin.x_m, origin.y_m, z_m),
            yaw_rad=area.yaw_rad,
            scale=item.scale,
        )
        self.objects.append(thing)
        self.platforms += platforms_of(thing)
        return thing
