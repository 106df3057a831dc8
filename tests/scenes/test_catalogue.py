import json

import numpy as np
import pytest

from groundgym.household.home.things import make_thing
from groundgym.household.world.layout import Blueprint, Place, piece_of
from groundgym.household.world.model import compile_layout
from groundgym.scenes.catalogue import ITEM_COLORS, forms_of, make_item
from groundgym.scenes.catalogue.item import entry
from groundgym.scenes.looks import sample_look
from groundgym.scenes.primitives import Light
from groundgym.scenes.rooms.room import Room, RoomObject
from tests.scenes.rooms.physics import World, outline

# What a tape measure gives for the usual kind, as (lowest, highest) in metres.
HEIGHTS_M = {
    "mug": (0.08, 0.11),
    "can": (0.11, 0.13),
    "bottle": (0.22, 0.33),
    "microwave": (0.25, 0.33),
    "coffee table": (0.38, 0.5),
    "dining table": (0.72, 0.78),
    "counter": (0.87, 0.93),
    "chair": (0.8, 1.0),
    "fridge": (1.6, 1.9),
    "door": (2.0, 2.15),
}


def test_there_are_enough_items_at_real_sizes():
    assert len(ITEM_COLORS) >= 30
    for name, (low, high) in HEIGHTS_M.items():
        assert low <= make_item(name).size_m[2] <= high, name


@pytest.mark.parametrize("name", ITEM_COLORS)
def test_an_item_stands_on_its_origin_within_tight_bounds(name):
    item = make_item(name)
    low, high = item.bounds_m
    assert low[2] == pytest.approx(0, abs=1e-3)
    assert (item.primitives.half_size_m > 0).all()
    plan = outline(item)
    assert plan.min(axis=0) == pytest.approx(low[:2], abs=1e-6)
    assert plan.max(axis=0) == pytest.approx(high[:2], abs=1e-6)
    variants = [make_item(name, color) for color in ITEM_COLORS[name]]
    assert {variant.size_m for variant in variants} == {item.size_m}
    assert len({variant.primitives.color.tobytes() for variant in variants}) == len(variants)


@pytest.mark.parametrize("name", [name for name in ITEM_COLORS if make_item(name).supports])
def test_supports_lie_on_solid_surfaces(name):
    item = make_item(name)
    world = World(item.primitives)
    for support in item.supports:
        for corner in ((-1, -1), (-1, 1), (1, -1), (1, 1)):
            offset = np.append(0.95 * np.multiply(corner, support.half_size_m), 0.01)
            assert world.ray_m(support.center_m + offset, -1) == pytest.approx(0.01, abs=1e-4)


@pytest.mark.parametrize("name", ["mug", "bowl", "trash bin", "basket", "tray", "frying pan"])
def test_containers_are_hollow_and_have_walls(name):
    item = make_item(name)
    world = World(item.primitives, make_item("can"))
    assert not world.collides(0, 0, 0.013, 0)
    assert world.collides(0, 0, -0.01, 0)
    for heading in np.arange(12) * np.pi / 6:
        steps = np.arange(0, 0.25, 0.01)[:, None] * (np.cos(heading), np.sin(heading))
        assert any(world.collides(x, y, 0.013, 0) for x, y in steps)


def test_unknown_names_and_colors_list_the_choices():
    with pytest.raises(ValueError, match=r"name must be one of .*'mug'"):
        make_item("cup")
    with pytest.raises(ValueError, match=r"the banana's color must be one of 'yellow'"):
        make_item("banana", "blue")


@pytest.mark.parametrize("name", ITEM_COLORS)
def test_any_item_is_drawn_in_a_stored_room(name):
    item = make_item(name, ITEM_COLORS[name][-1])
    placed = RoomObject(id=7, name=name, color=item.color, position_m=(1, 0, 0), yaw_rad=0)
    shell = {"size_m": (5, 5, 3), "walls": ("white",) * 4, "floor": "oak", "rug": None}
    room = Room(id="a", kind="kitchen", objects=(placed,), light=Light(), **shell)
    drawn = Room.from_dict(json.loads(json.dumps(room.to_dict()))).drawing().primitives
    drawn = drawn.select(drawn.instance == 7)
    assert drawn.center_m == pytest.approx(np.add([p.center_m for p in item.parts], (1, 0, 0)))
    assert drawn.color == pytest.approx(np.array([p.surface.color for p in item.parts]))


def test_every_item_becomes_geoms_with_its_mass():
    pieces = [piece_of(name, name=f"item {name}") for name in ITEM_COLORS]
    look = sample_look(np.random.default_rng(0))
    home = Blueprint(pieces=pieces, size_m=(5, 5), light=Light(), robot=Place(), look=look)
    model, _ = compile_layout(home)
    for item in map(make_item, ITEM_COLORS):
        body = model.body(f"item {item.name}")
        collides = (model.geom_contype[model.geom_bodyid == body.id] != 0).tolist()
        assert collides == [True] * len(item.solid) + [False] * len(item.trim), item.name
        assert body.mass.item() == pytest.approx(item.mass_kg or 0), item.name
        assert body.dofnum.item() == (6 if item.mass_kg else 0), item.name


def test_a_task_can_have_any_loose_item_as_a_thing():
    rng = np.random.default_rng(0)
    for name in filter(lambda name: make_item(name).mass_kg, ITEM_COLORS):
        forms = [make_item(form, color) for form in forms_of(name) for color in ITEM_COLORS[form]]
        thing = make_thing(rng, name)
        assert (thing.color, thing.piece.solid) in [(form.color, form.solid) for form in forms]
    assert {make_thing(rng, "wallet", against="red").color for _ in range(30)} == {"brown", "black"}
    with pytest.raises(ValueError, match="the sofa is fixed in place"):
        make_thing(rng, "sofa")


def test_the_forms_of_a_kind_have_their_own_names_and_geometry():
    assert forms_of("book") == forms_of("pocket book") == ("book", "pocket book")
    for name in ITEM_COLORS:
        plain, *others = map(make_item, forms_of(name))
        assert plain.name == make_item(name).kind
        assert len({form.size_m for form in (plain, *others)}) == 1 + len(others)


def test_a_name_cannot_be_entered_twice():
    def mug(color):
        return []

    with pytest.raises(ValueError, match="already has a mug"):
        entry(("red",))(mug)
