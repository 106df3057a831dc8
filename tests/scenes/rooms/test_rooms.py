import json
from dataclasses import fields

import numpy as np
import pytest

from groundgym.renderers import render_batch
from groundgym.scenes.rooms import Room, sample_room, sample_room_camera
from tests.scenes.rooms.physics import World, outline, turned

SIGNS = {"kitchen": "fridge", "living room": "sofa", "office": "desk", "bedroom": "bed"}
ON_A_WALL = {
    "window", "picture", "wall clock", "wall shelf", "wall cupboard", "hanging bookshelf",
    "noticeboard", "whiteboard", "coat rail", "light switch", "air vent", "splashback",
    "cooker hood",
}  # fmt: skip


def rooms(count, kind=None):
    return [sample_room(np.random.default_rng(seed), str(seed), kind=kind) for seed in range(count)]


@pytest.mark.parametrize("kind", SIGNS)
def test_everything_rests_on_something_and_touches_nothing_else(kind):
    for room in rooms(3, kind):
        assert SIGNS[kind] in {thing.name for thing in room.objects}
        primitives = room.drawing().primitives
        assert len(primitives) >= 150
        for thing in room.objects:
            near = np.linalg.norm(primitives.center_m - thing.center_m, axis=1) < 2.2
            # Each pair is tried once, by lifting the higher one clear of what it rests on.
            higher = [o.id for o in room.objects if o.position_m[2] > thing.position_m[2]]
            others = near | (primitives.instance < 0)
            others &= ~np.isin(primitives.instance, [thing.id, *higher])
            world = World(primitives.select(others), thing.item)
            assert not world.collides(*thing.position_m, thing.yaw_rad), thing
            plan = turned(outline(thing.item), thing.yaw_rad) + thing.position_m[:2]
            if thing.name == "ceiling light":
                assert room.size_m[2] - thing.top_m < 0.02
                continue
            if {thing.name, thing.form} & ON_A_WALL:
                assert (np.array(room.size_m[:2]) / 2 - abs(plan).max(axis=0)).min() < 0.02
                continue
            rim = plan + 0.02 * (plan.mean(axis=0) - plan)
            drops_m = [world.ray_m((x, y, thing.position_m[2] + 0.01), -1) for x, y in rim]
            # A few points may lie over the seam between two sofa cushions.
            assert np.isclose(drops_m, 0.01, atol=0.003).mean() >= 0.7, thing


def test_rooms_repeat_from_a_seed_and_vary_between_seeds():
    many = rooms(30)
    assert many == rooms(30)
    assert {room.kind for room in many} == set(SIGNS)
    assert len({room.floor for room in many}) >= 5
    assert len({room.light for room in many}) == 30


def test_a_room_survives_json():
    for room in rooms(5):
        copy = Room.from_dict(json.loads(json.dumps(room.to_dict())))
        assert copy == room
        first, second = room.drawing().primitives, copy.drawing().primitives
        assert all(np.array_equal(vars(first)[f.name], vars(second)[f.name]) for f in fields(first))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda data: data.pop("walls"), "has no 'walls'"),
        (lambda data: data.update(format_version=2), "format_version must be one of 1"),
        (lambda data: data.update(walls=["white"]), "four walls"),
        (lambda data: data.update(size=[4, -4, 2]), "positive size"),
        (lambda data: data.update(floor="lava"), "floor must be one of"),
        (lambda data: data.update(objects=3), "wrong type"),
        (lambda data: data["light"].update(ambient=float("nan")), "ambient"),
        (lambda data: data["objects"][0].update(name="piano"), "name must be one of"),
        (lambda data: data["objects"][0].update(form="tall picture"), "form must be one of"),
        (lambda data: data["objects"][0].update(yaw=float("inf")), "yaw must be a finite number"),
        (lambda data: data["objects"][0].update(id=1), "same id"),
    ],
)
def test_a_damaged_room_is_refused_with_the_cause(spoil, message):
    data = rooms(1)[0].to_dict()
    spoil(data)
    with pytest.raises(ValueError, match=message):
        Room.from_dict(data)


def test_an_unknown_kind_lists_the_choices():
    with pytest.raises(ValueError, match="'kitchen', 'living room', 'office'"):
        rooms(1, "garage")


def test_ids_and_depth_put_every_pixel_inside_its_object_with_or_without_antialiasing():
    many, rng = rooms(4), np.random.default_rng(0)
    cameras = [sample_room_camera(rng, room, width=160, height=120) for room in many]
    plain, smooth = (render_batch(many, cameras, antialias=on) for on in (False, True))
    assert np.array_equal(plain.instance, smooth.instance)
    assert np.array_equal(plain.depth, smooth.depth)
    assert not np.array_equal(plain.rgb, smooth.rgb)
    assert np.isfinite(plain.depth).all()
    for n, (room, camera) in enumerate(zip(many, cameras, strict=True)):
        assert len(plain[n].visible_pixels()) >= 8
        for thing in room.objects:
            rows, columns = np.nonzero(plain.instance[n] == thing.id)
            pixels = np.stack([columns, rows], axis=-1) + 0.5
            local = camera.unproject(pixels, plain.depth[n, rows, columns]) - thing.position_m
            local[:, :2] = turned(local[:, :2], -thing.yaw_rad)
            low, high = np.array(thing.item.bounds_m)
            assert ((local > low - 0.003) & (local < high + 0.003)).all(), thing
