"""The kinds of room: furniture first, then clutter, dressing, paint and light."""

import math
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np

from groundgym._checks import check_choice
from groundgym.scenes.catalogue import ITEM_COLORS, forms_of, make_item
from groundgym.scenes.primitives import Light
from groundgym.scenes.rooms.layout import Furnishing, Platform, any_item
from groundgym.scenes.rooms.room import (
    ACCENT_WALLS,
    MUTED_WALLS,
    PLAIN_WALLS,
    RUGS,
    Room,
    RoomObject,
)
from groundgym.scenes.samplers import dice_from

_ALL_WALLS = (0, 1, 2, 3)
_SHELVED = ("row of books", "row of books", "small plant", "vase", "radio", "bowl", "alarm clock")
_SOFT = ("cushion", "cushion", "teddy bear", "book")
_SEATS = ("sofa", "armchair", "bed")
_TURNED_ANY_WAY = ("dining table", "coffee table")
_SHELVES = ("bookshelf", "wall shelf")
_STOCK = ("long row of books", "mixed row of books")
_ODDMENTS_PER_M2 = 3.5
_VIVID_SHARE = 0.15  # Of the rooms in which no question names a wall.


def _shelf_above(layout: Furnishing, thing: RoomObject | None, wall: int, along_m: float) -> None:
    if thing:
        z_m = thing.top_m + layout.dice.uniform(0.45, 0.55)
        layout.against(any_item(layout.dice, "wall shelf"), wall, along_m, z_m)


def _kitchen(layout: Furnishing, wall: int) -> None:
    dice = layout.dice
    color = dice.choice(ITEM_COLORS["counter"])
    counter = make_item(dice.choice(forms_of("counter")), color)
    run = [counter, make_item("sink", color), any_item(dice, "stove")]
    run = [*dice.sample(run, 3), any_item(dice, "fridge")]
    sign = dice.choice((-1, 1))
    start_m, cupboards_m = -layout.wall_length_m(wall) / 2, []
    for item in run:
        along_m = sign * (start_m + item.size_m[1] / 2)
        thing = layout.against(item, wall, along_m)
        if item is counter:
            _shelf_above(layout, thing, wall, along_m)
        elif item.kind == "stove" and dice.random() < 0.6:
            layout.against(any_item(dice, "cooker hood"), wall, along_m, 1.6)
        elif item.kind != "fridge":
            cupboards_m.append(along_m)
        if thing:
            layout.keep_front_clear(thing)
        start_m += item.size_m[1]
    for along_m in cupboards_m:  # Last, as one over the stove may reach into the fridge's place.
        layout.against(make_item("wall cupboard", color), wall, along_m, 1.55)
    side, along_m = (wall - sign) % 4, dice.uniform(-0.2, 0.2)
    if layout.against(counter, side, along_m):
        layout.against(any_item(dice, "splashback"), side, along_m, counter.size_m[2] + 0.001)
        for offset_m in (-0.41, 0.41):
            layout.against(make_item("wall cupboard", color), side, along_m + offset_m, 1.45)


def _living_room(layout: Furnishing, wall: int) -> None:
    dice = layout.dice
    along_m = dice.uniform(-0.4, 0.4)
    layout.against(any_item(dice, "sofa"), wall, along_m)
    layout.against(any_item(dice, "side table"), wall, along_m + dice.choice((-1.35, 1.35)))
    sideboard = layout.against(any_item(dice, "sideboard"), (wall + 2) % 4, -along_m)
    if sideboard and "television" not in layout.without:
        top = layout.platforms[-1]
        layout.stand(any_item(dice, "television"), top, *top.area.to_world(0, 0), sideboard.yaw_rad)
    side, along_m = (wall + dice.choice((1, 3))) % 4, dice.uniform(-0.3, 0.3)
    other = any_item(dice, dice.choice(("sideboard", "desk")))
    _shelf_above(layout, layout.against(other, side, along_m), side, along_m)


def _office(layout: Furnishing, wall: int) -> None:
    dice = layout.dice
    item, along_m = any_item(dice, "desk"), dice.uniform(-0.7, 0.7)
    desk = layout.against(item, wall, along_m)
    _shelf_above(layout, desk, wall, along_m)
    desk = layout.against(item, (wall + dice.choice((1, 3))) % 4, along_m / 4)
    if desk is None:
        return
    top = layout.platforms[-1]
    for name, forward_m, platform, turn in (
        ("monitor", -0.22, top, 0.0),
        ("keyboard", 0.15, top, 0.0),
        ("office chair", 0.8, layout.floor, math.pi + dice.uniform(-0.3, 0.3)),
    ):
        if name not in layout.without:
            place = top.area.to_world(forward_m, 0)
            layout.stand(any_item(dice, name), platform, *place, desk.yaw_rad + turn)


def _bedroom(layout: Furnishing, wall: int) -> None:
    dice = layout.dice
    bed, table = any_item(dice, "bed"), any_item(dice, "side table")
    # Toward a corner, which leaves the middle of the room to walk in.
    along_m = dice.choice((-1, 1)) * ((layout.wall_length_m(wall) - bed.size_m[1]) / 2 - 0.55)
    if "bed" not in layout.without:
        layout.against(bed, wall, along_m)
    for side in (-1, 1):
        layout.against(table, wall, along_m + side * (bed.size_m[1] / 2 + 0.28))
    opposite, along_m = (wall + 2) % 4, dice.uniform(-0.8, 0.8)
    _shelf_above(
        layout, layout.against(any_item(dice, "desk"), opposite, along_m), opposite, along_m
    )


@dataclass(frozen=True)
class RoomKind:
    """What one kind of room holds. `fit_out` places the main furniture, starting from a wall."""

    fit_out: Callable[[Furnishing, int], None]
    table: str
    seats: tuple[str, ...]
    by_the_walls: tuple[str, ...]
    on_surfaces: tuple[str, ...]
    on_the_floor: tuple[str, ...]
    floors: tuple[str, ...]
    hangings: tuple[str, ...]
    oddments: tuple[str, ...]


# fmt: off
ROOM_KINDS = {
    "kitchen": RoomKind(
        _kitchen,
        table="dining table",
        seats=("chair", "chair", "stool"),
        by_the_walls=("door", "window", "bookshelf", "trash bin", "potted plant", "wall clock"),
        on_surfaces=(
            "mug", "plate", "bowl", "bottle", "can", "cooking pot", "frying pan", "teapot", "tray",
            "apple", "banana", "kettle", "toaster", "microwave", "coffee machine", "radio",
            "small plant", "book",
        ),
        on_the_floor=("basket", "cardboard box", "stool"),
        floors=("tiles", "terracotta", "checker", "oak", "stone"),
        hangings=("wall cupboard", "wall shelf", "noticeboard", "picture", "picture", "window"),
        oddments=("jar", "jar", "packet", "packet", "sheet of paper", "pile of linen"),
    ),
    "living room": RoomKind(
        _living_room,
        table="coffee table",
        seats=(),
        by_the_walls=(
            "door", "window", "armchair", "bookshelf", "fireplace", "floor lamp", "potted plant",
            "radiator",
        ),
        on_surfaces=(
            "mug", "book", "vase", "table lamp", "bowl", "teapot", "radio", "alarm clock", "laptop",
            "teddy bear", "gift box", "bottle", "apple", "tray", "small plant", "plate",
        ),
        on_the_floor=("ball", "basket", "suitcase", "cardboard box", "stool"),
        floors=("oak", "walnut", "ash", "carpet", "wool", "cherry"),
        hangings=("picture", "picture", "picture", "window", "hanging bookshelf", "coat rail"),
        oddments=("photo frame", "photo frame", "candlestick", "pile of papers", "storage box"),
    ),
    "office": RoomKind(
        _office,
        table="dining table",
        seats=("chair", "office chair"),
        by_the_walls=(
            "door", "window", "bookshelf", "filing cabinet", "bookshelf", "trash bin",
            "potted plant", "wall clock", "radiator",
        ),
        on_surfaces=(
            "mug", "book", "laptop", "table lamp", "can", "bottle", "alarm clock", "small plant",
            "row of books", "apple", "banana", "radio", "coffee machine", "gift box", "keyboard",
        ),
        on_the_floor=("cardboard box", "suitcase"),
        floors=("carpet", "ash", "oak", "wool", "stone"),
        hangings=(
            "whiteboard", "noticeboard", "picture", "window", "hanging bookshelf", "coat rail",
        ),
        oddments=(
            "sheet of paper", "sheet of paper", "pile of papers", "pile of papers", "printer",
            "row of binders", "storage box", "photo frame",
        ),
    ),
    "bedroom": RoomKind(
        _bedroom,
        table="coffee table",
        seats=(),
        by_the_walls=(
            "door", "window", "wardrobe", "dresser", "bookshelf", "chair", "floor lamp", "radiator",
        ),
        on_surfaces=(
            "table lamp", "alarm clock", "book", "mug", "teddy bear", "laptop", "radio", "vase",
            "small plant", "gift box", "bottle",
        ),
        on_the_floor=("basket", "suitcase", "cardboard box", "ball"),
        floors=("wool", "carpet", "oak", "cherry", "walnut"),
        hangings=("picture", "picture", "picture", "noticeboard", "hanging bookshelf", "coat rail"),
        oddments=("photo frame", "pile of linen", "storage box", "candlestick", "pile of papers"),
    ),
}
# fmt: on


def furnish(
    dice: Random,
    kind: str,
    *,
    without: Collection[str] = (),
    open_floor: bool = False,
    sides_m: tuple[float, float] = (4.5, 5.4),
) -> Furnishing:
    """A room's furniture, with no clutter yet. `open_floor` leaves out the table in the middle."""
    size_m = (dice.uniform(*sides_m), dice.uniform(*sides_m), dice.uniform(2.5, 2.8))
    layout = Furnishing(dice, kind, size_m, without)
    add_furniture(layout, open_floor=open_floor)
    return layout


def add_furniture(layout: Furnishing, *, open_floor: bool) -> None:
    """Furnish around whatever the room already holds. A piece that finds no room is left out."""
    plan, wall = ROOM_KINDS[layout.kind], layout.dice.choice(_ALL_WALLS)
    plan.fit_out(layout, wall)
    if not open_floor:
        _set_table(layout, plan, wall)
    for name in plan.by_the_walls:
        layout.along_walls(name, _ALL_WALLS)


def _set_table(layout: Furnishing, plan: RoomKind, wall: int) -> None:
    dice, yaw = layout.dice, wall * math.pi / 2
    # A table with no seats of its own stands by the sofa.
    out_m = dice.uniform(-0.4, 0.1) if plan.seats else layout.floor.area.reach_m(yaw) - 1.7
    center = (out_m * math.cos(yaw), out_m * math.sin(yaw))
    table = layout.stand(any_item(dice, plan.table), layout.floor, *center, yaw)
    seats = [name for name in plan.seats if name not in layout.without]
    if table is None or not seats:
        return
    seat = any_item(dice, dice.choice(seats))
    for side, across_m in ((-1, -0.4), (-1, 0.4), (1, -0.4), (1, 0.4)):
        if dice.random() < 0.6:
            out_m = table.footprint.half_x_m + seat.size_m[0] / 2 + 0.07
            place = table.footprint.to_world(side * out_m, across_m)
            facing = yaw + (math.pi if side > 0 else 0) + dice.uniform(-0.2, 0.2)
            layout.stand(seat, layout.floor, *place, facing)


def _clutter(layout: Furnishing, platform: Platform, per_m2: float) -> None:
    names = ROOM_KINDS[layout.kind].on_surfaces
    if platform.name in _SHELVES:
        names = _SHELVED
    elif platform.name in _SEATS:
        names, per_m2 = _SOFT, per_m2 / 2
    _strew(layout, platform, names, per_m2)


def _strew(layout: Furnishing, platform: Platform, names: Sequence[str], per_m2: float) -> None:
    area = platform.area
    for _ in range(int(4 * area.half_x_m * area.half_y_m * per_m2 + layout.dice.random())):
        name = layout.dice.choice(names)
        faces_out = make_item(name).has_front and platform.name not in _TURNED_ANY_WAY
        layout.scatter(name, platform, yaw_rad=area.yaw_rad if faces_out else None)


def add_clutter(layout: Furnishing, per_m2: float = 4.0) -> None:
    """Try `per_m2` loose things on each square metre of furniture, and a few on the floor."""
    for platform in layout.platforms:
        _clutter(layout, platform, per_m2)
    for _ in range(round(per_m2 / 2)):
        layout.scatter(layout.dice.choice(ROOM_KINDS[layout.kind].on_the_floor), layout.floor)


def add_dressing(layout: Furnishing) -> None:
    """Fill the walls and the shelves, and leave oddments about. Nothing is added to the floor."""
    dice, plan = layout.dice, ROOM_KINDS[layout.kind]
    for name in (*plan.hangings, "picture", "light switch", "air vent"):
        layout.along_walls(name, _ALL_WALLS, tries=3)
    layout.overhead(any_item(dice, "ceiling light"), dice.uniform(-1, 1), dice.uniform(-1, 1))
    for platform in layout.platforms:
        if platform.name in _SHELVES:
            _stock(layout, platform, plan.oddments)
        elif platform.name in _SEATS:
            _strew(layout, platform, ("upright cushion",), 1.0)
        else:
            _strew(layout, platform, plan.oddments, _ODDMENTS_PER_M2)


def _stock(layout: Furnishing, shelf: Platform, oddments: Sequence[str]) -> None:
    """Line a shelf from one end, around whatever is already there."""
    dice, area = layout.dice, shelf.area
    way, along_m = dice.choice((-1, 1)), -area.half_y_m
    for name in (dice.choice(_STOCK), _STOCK[-1], *dice.sample(oddments, 3)):
        if (item := any_item(dice, name)).kind not in layout.without:
            place_m = area.to_world(0, way * (along_m + item.size_m[1] / 2 + 0.002))
            fits = layout.stand(item, shelf, *place_m, area.yaw_rad)
            along_m += item.size_m[1] + dice.uniform(0.02, 0.06) if fits else 0.1


def decorate(layout: Furnishing, room_id: str, accent: tuple[int, str] | None = None) -> Room:
    """Dress, paint and light the room."""
    add_dressing(layout)
    return painted(layout, room_id, accent)


def painted(layout: Furnishing, room_id: str, accent: tuple[int, str] | None = None) -> Room:
    """Paint and light the room. `accent` is the one coloured wall and its paint, else random."""
    dice = layout.dice
    walls = [
        dice.choice([*PLAIN_WALLS] if accent else [*PLAIN_WALLS, *PLAIN_WALLS, *MUTED_WALLS])
    ] * 4
    others = ACCENT_WALLS if dice.random() < _VIVID_SHARE else [*MUTED_WALLS, *walls]
    wall, paint = accent or (dice.choice(_ALL_WALLS), dice.choice([*others]))
    walls[wall] = paint
    heading, slant, warmth = (dice.uniform(*span) for span in ((0, math.tau), (0.3, 0.9), (-1, 1)))
    light = Light(
        direction=(slant * math.cos(heading), slant * math.sin(heading), 1.0),
        intensity=dice.uniform(0.27, 0.39),
        ambient=dice.uniform(0.66, 0.78),
        color=(1 + 0.12 * warmth, 1.0, 1 - 0.15 * warmth),
    )
    return Room(
        id=room_id,
        kind=layout.kind,
        size_m=layout.size_m,
        objects=tuple(layout.objects),
        walls=tuple(walls),
        floor=dice.choice(ROOM_KINDS[layout.kind].floors),
        rug=dice.choice(list(RUGS)) if layout.kind in ("living room", "bedroom") else None,
        light=light,
    )


def sample_room(rng: np.random.Generator, room_id: str, *, kind: str | None = None) -> Room:
    """A furnished "kitchen", "living room", "office" or "bedroom", or one of them at random."""
    dice = dice_from(rng)
    kind = dice.choice(list(ROOM_KINDS)) if kind is None else check_choice("kind", kind, ROOM_KINDS)
    layout = furnish(dice, kind)
    add_clutter(layout)
    return decorate(layout, room_id)
