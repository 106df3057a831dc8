"""Kitchens, living rooms and offices: furniture first, then clutter, paint and light."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass
from random import Random

import numpy as np

from groundgym._checks import check_choice
from groundgym.scenes.catalogue import ITEM_COLORS, make_item
from groundgym.scenes.primitives import Light
from groundgym.scenes.rooms.layout import Furnishing, Platform, any_item
from groundgym.scenes.rooms.room import ACCENT_WALLS, PLAIN_WALLS, RUGS, Room, RoomObject
from groundgym.scenes.samplers import dice_from

_ALL_WALLS = (0, 1, 2, 3)
_HANGING_M = {"window": 0.95, "picture": 1.3, "wall clock": 1.8}
_SHELVED = ("row of books", "row of books", "small plant", "vase", "radio", "bowl", "alarm clock")
_SOFT = ("cushion", "cushion", "teddy bear", "book")
_TURNED_ANY_WAY = ("sofa", "armchair", "dining table", "coffee table")


def _shelf_above(layout: Furnishing, thing: RoomObject | None, wall: int, along_m: float) -> None:
    if thing:
        z_m = thing.top_m + layout.dice.uniform(0.45, 0.55)
        layout.against(any_item(layout.dice, "wall shelf"), wall, along_m, z_m)


def _kitchen(layout: Furnishing, wall: int) -> None:
    dice = layout.dice
    color = dice.choice(ITEM_COLORS["counter"])
    run = [make_item("counter", color), make_item("sink", color), any_item(dice, "stove")]
    run = [*dice.sample(run, 3), any_item(dice, "fridge")]
    sign = dice.choice((-1, 1))
    start_m, cupboards_m = -layout.wall_length_m(wall) / 2, []
    for item in run:
        along_m = sign * (start_m + item.size_m[1] / 2)
        thing = layout.against(item, wall, along_m)
        if item.name == "counter":
            _shelf_above(layout, thing, wall, along_m)
        elif item.name != "fridge":
            cupboards_m.append(along_m)
        if thing:
            layout.keep_front_clear(thing)
        start_m += item.size_m[1]
    for along_m in cupboards_m:  # Last, as one over the stove may reach into the fridge's place.
        layout.against(make_item("wall cupboard", color), wall, along_m, 1.55)
    layout.against(make_item("counter", color), (wall - sign) % 4, dice.uniform(-0.2, 0.2))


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
    color = dice.choice(ITEM_COLORS["desk"])
    along_m = dice.uniform(-0.7, 0.7)
    desk = layout.against(make_item("desk", color), wall, along_m)
    _shelf_above(layout, desk, wall, along_m)
    desk = layout.against(make_item("desk", color), (wall + dice.choice((1, 3))) % 4, along_m / 4)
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
        floors=("tiles", "terracotta", "checker", "oak"),
    ),
    "living room": RoomKind(
        _living_room,
        table="coffee table",
        seats=(),
        by_the_walls=(
            "door", "window", "armchair", "bookshelf", "floor lamp", "potted plant", "picture",
            "picture",
        ),
        on_surfaces=(
            "mug", "book", "vase", "table lamp", "bowl", "teapot", "radio", "alarm clock", "laptop",
            "teddy bear", "gift box", "bottle", "apple", "tray", "small plant", "plate",
        ),
        on_the_floor=("ball", "basket", "suitcase", "cardboard box", "stool"),
        floors=("oak", "walnut", "ash", "carpet"),
    ),
    "office": RoomKind(
        _office,
        table="dining table",
        seats=("chair", "office chair"),
        by_the_walls=(
            "door", "window", "bookshelf", "filing cabinet", "bookshelf", "trash bin",
            "potted plant", "wall clock", "picture",
        ),
        on_surfaces=(
            "mug", "book", "laptop", "table lamp", "can", "bottle", "alarm clock", "small plant",
            "row of books", "apple", "banana", "radio", "coffee machine", "gift box", "keyboard",
        ),
        on_the_floor=("cardboard box", "suitcase"),
        floors=("carpet", "ash", "oak"),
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
        layout.along_walls(name, _ALL_WALLS, _HANGING_M.get(name, 0))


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
    if platform.name in ("bookshelf", "wall shelf"):
        names = _SHELVED
    elif platform.name in ("sofa", "armchair"):
        names, per_m2 = _SOFT, per_m2 / 2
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


def decorate(layout: Furnishing, room_id: str, accent: tuple[int, str] | None = None) -> Room:
    """Paint and light the room. `accent` is the one coloured wall and its paint, else random."""
    dice = layout.dice
    walls = [dice.choice(list(PLAIN_WALLS))] * 4
    wall, paint = accent or (dice.choice(_ALL_WALLS), dice.choice([*ACCENT_WALLS, walls[0]]))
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
        rug=dice.choice(list(RUGS)) if layout.kind == "living room" else None,
        light=light,
    )


def sample_room(rng: np.random.Generator, room_id: str, *, kind: str | None = None) -> Room:
    """A furnished "kitchen", "living room" or "office", or one of them at random."""
    dice = dice_from(rng)
    kind = dice.choice(list(ROOM_KINDS)) if kind is None else check_choice("kind", kind, ROOM_KINDS)
    layout = furnish(dice, kind)
    add_clutter(layout)
    return decorate(layout, room_id)
