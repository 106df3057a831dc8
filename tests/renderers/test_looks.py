"""A look changes how things are shown, and hides nothing that a question names."""

import colorsys
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

from groundgym.renderers import render, render_batch
from groundgym.scenes import Camera, Room, sample_camera, sample_look, sample_scene
from groundgym.scenes.primitives import Drawing, Light, Part, Primitives, Shape, Surface
from groundgym.scenes.rooms.room import ACCENT_WALLS, FLOORS
from groundgym.scenes.scene import COLORS
from tests.renderers.test_api import CAMERA, EMPTY, frames

BARE_ROOM = Room(
    id="bare",
    kind="kitchen",
    size_m=(4.0, 5.0, 2.6),
    objects=(),
    walls=("gray",) * 4,
    floor="carpet",
    rug=None,
    light=Light((0.6, 0.0, 1.0), intensity=0.33, ambient=0.72),  # From behind the wall at +x.
)
AT_THE_WALL = Camera(position_m=(0, -0.7, 1.6), look_at_m=(2, 0, 0.6))
CUBE = Drawing(
    Primitives.from_parts(
        [Part(Shape.BOX, (0, 0, 0.5), (0.5, 0.5, 0.5), Surface((0.1, 0.1, 0.9)))], instance=0
    ),
    Light((-1, 0, 1)),
)


def looks(count, seed=0):
    """Every second one is novel."""
    rng = np.random.default_rng(seed)
    return [sample_look(rng, novel=n % 2 == 1) for n in range(count)]


def in_many_looks(scene, camera, count=24):
    return render_batch([scene] * count, [camera] * count, looks=looks(count)).rgb.astype(float)


def clean(**changes):
    """A look with a bare floor and a flawless camera."""
    [look] = looks(1)
    none = look.ground.grain._replace(depth=0)
    bare = type(look.ground)(grain=none, blotches=none)
    return replace(look, **{"ground": bare, "noise": 0, "blur": 0, "vignette": 0} | changes)


def at(image, camera, points_m):
    x, y = camera.project(points_m)[0].astype(int).T
    return image[y, x]


def test_depth_and_ids_are_those_of_the_plain_look():
    scenes, cameras = frames(20)
    scenes[1] = EMPTY
    plain, varied = render_batch(scenes, cameras), render_batch(scenes, cameras, looks=looks(20))
    np.testing.assert_array_equal(varied.depth, plain.depth)
    np.testing.assert_array_equal(varied.instance, plain.instance)
    assert (varied.rgb != plain.rgb).mean() > 0.9
    for n in (0, 1, 19):
        alone = render(scenes[n], cameras[n], look=looks(20)[n])
        np.testing.assert_array_equal(alone.rgb, varied.rgb[n])


@pytest.mark.parametrize("bad", [["varied"], [None], [], looks(2)])
def test_each_frame_needs_one_look(bad):
    with pytest.raises(ValueError, match="give one Look for each frame"):
        render_batch([EMPTY], [CAMERA], looks=bad)


def nearest_name(rgb, palette):
    """By hue and saturation alone, since a side in shade is darker."""

    def place(color):
        hue, saturation, _ = colorsys.rgb_to_hsv(*color)
        return saturation * np.exp(2j * np.pi * hue)

    return min(palette, key=lambda name: abs(place(palette[name]) - place(rgb)))


def test_objects_keep_the_names_of_their_colours():
    rng = np.random.default_rng(0)
    scenes = [sample_scene(rng) for _ in range(100)]
    out = render_batch(scenes, [sample_camera(rng) for _ in scenes], looks=looks(100))
    named = [
        (item.color, nearest_name(np.median(rgb[ids == item.id], axis=0), COLORS))
        for scene, rgb, ids in zip(scenes, out.rgb, out.instance, strict=True)
        for item in scene.objects
        if (ids == item.id).sum() >= 40
    ]
    assert len(named) > 700
    assert [pair for pair in named if pair[0] != pair[1]] == []


@pytest.mark.parametrize("paint", [*ACCENT_WALLS, "gray"])
def test_walls_keep_the_names_of_their_colours(paint):
    images = in_many_looks(replace(BARE_ROOM, walls=(paint,) * 4), AT_THE_WALL)
    palette = ACCENT_WALLS | {"gray": (1, 1, 1)}
    colors = np.median(images[:, :100], axis=(1, 2))
    assert {nearest_name(color, palette) for color in colors} == {paint}
    assert colors.max(axis=1).min() > 120


@pytest.mark.parametrize("floor", [None, "tiles", "terracotta", "checker"])
def test_the_floor_shows_tiles_of_the_stated_size(floor):
    tile_m = FLOORS[floor].pattern_size_m if floor else 1.0
    scene = replace(BARE_ROOM, floor=floor, size_m=(9.0, 9.0, 9.0)) if floor else EMPTY
    first_m = tile_m / 2 if floor else 0.0
    above = Camera(position_m=(0, 0, 13 * tile_m), look_at_m=(0, 0, 0), up=(0, 1, 0))
    for image in in_many_looks(scene, above).mean(axis=-1):
        for axis in (0, 1):
            steps = abs(np.diff(image, axis=1 - axis)).mean(axis=axis)
            from_centre_px = np.arange(len(steps)) - (len(steps) - 1) / 2
            tiles = from_centre_px / above.focal_px * 13 - first_m / tile_m
            edge = np.rint(tiles).astype(int)
            strongest = [np.where(edge == n, steps, 0).argmax() for n in range(-5, 5)]
            assert abs(tiles - edge)[strongest].max() < 0.1
            assert steps[strongest].min() > max(2 * np.median(steps), 6)


def test_a_ledge_thinner_than_a_pixel_leaves_no_specks():
    def specks(image):
        """Pixels along the top of the skirting that are far brighter than all eight around."""
        grey = image.mean(axis=-1)
        around = [
            np.roll(grey, step, (0, 1)) for step in product((-1, 0, 1), repeat=2) if any(step)
        ]
        ledge_m = [(2, y_m, 0.09) for y_m in np.linspace(-0.8, 1, 400)]
        return (at(grey - np.max(around, axis=0), AT_THE_WALL, ledge_m) > 20).sum()

    assert specks(render(BARE_ROOM, AT_THE_WALL).rgb) > 20
    assert max(map(specks, in_many_looks(BARE_ROOM, AT_THE_WALL))) == 0


def test_outlines_are_blended():
    view = render(CUBE, CAMERA, look=clean())
    red = view.rgb[..., 0].astype(int)
    assert red[view.instance == 0].min() < 40 < 150 < np.median(red)
    inside = view.instance == 0
    is_rim = inside[1:] & ~inside[:-1]
    # About half the pixels on the rim lie partly over the floor.
    assert 0.3 < (red[1:][is_rim] > 45).mean() < 0.7


def test_a_wider_sun_blurs_the_far_end_of_a_shadow():
    camera = Camera(position_m=(1.5, 0, 4), look_at_m=(1.5, 0, 0), up=(0, 1, 0))
    across_m = [(x_m, 0, 0) for x_m in np.linspace(1.0, 2.0, 100)]

    def penumbra(radius_rad):
        look = clean(sun_radius_rad=radius_rad, contact=0)
        line = at(render(CUBE, camera, look=look).rgb.mean(axis=-1), camera, across_m)
        assert line[-1] - line[0] > 25
        return (abs(line - (line[0] + line[-1]) / 2) < 0.4 * (line[-1] - line[0])).sum()

    assert penumbra(0.12) > 3 * penumbra(0.0)


def test_contact_darkens_the_floor_beside_a_thing_and_nowhere_else():
    camera = Camera(position_m=(0, 4, 3), look_at_m=(0, 0, 0.5))
    without, shaded = (render(CUBE, camera, look=clean(contact=c)).rgb / 1 for c in (0, 1))
    beside, away = at((without - shaded).mean(axis=-1), camera, [(0, 0.55, 0), (1.8, 0, 0)])
    assert beside > 15
    assert away == 0


def test_each_view_has_its_own_noise():
    moved = replace(CAMERA, position_m=(4, 3, 3.001))
    first, second = (
        render(EMPTY, camera, look=clean(noise=0.02)).rgb / 255
        - render(EMPTY, camera, look=clean()).rgb / 255
        for camera in (CAMERA, moved)
    )
    assert first.std() == pytest.approx(0.02, rel=0.1)
    assert abs(np.corrcoef(first.ravel(), second.ravel())[0, 1]) < 0.05


def test_a_line_thinner_than_a_pixel_is_even_and_not_a_row_of_specks():
    camera = Camera(position_m=(3, 0, 1), look_at_m=(0, 0, 1))
    half_m = 0.2 * 3 / camera.focal_px  # Two fifths of a pixel wide.
    parts = [
        Part(Shape.BOX, (-0.1, 0, 1), (0.1, 3, 3), Surface((0.8, 0.8, 0.8))),
        Part(Shape.BOX, (0, 0, 1), (1e-4, half_m, 2), Surface((0.05, 0.05, 0.05)), (0.05, 0, 0)),
    ]
    scene = Drawing(Primitives.from_parts(parts, instance=[0, 1]))
    band = render(scene, camera, look=clean(), shadows=False).rgb[70:170, 150:170, 1].astype(float)
    widths_px = (1 - band / np.median(band, axis=1, keepdims=True)).sum(axis=1)
    assert widths_px == pytest.approx(0.4, abs=0.15)
