"""Random scenes and cameras in Scene Bench's ranges."""

import math
from random import Random
from typing import Any

import numpy as np

from groundgym._checks import check_int
from groundgym.scenes.camera import MAX_SIDE_PX, Camera
from groundgym.scenes.primitives import Vec3
from groundgym.scenes.relations import REFERENCE_HEIGHT_PX, resolution_scale
from groundgym.scenes.scene import COLORS, HALF_SIZES_M, MATERIALS, SHAPES, Scene, SceneObject

# In the order of an English phrase.
ATTRIBUTES = {
    "size": tuple(HALF_SIZES_M),
    "color": tuple(COLORS),
    "material": MATERIALS,
    "shape": tuple(SHAPES),
}
MIN_GAP_M = 0.15
LOOK_AT_HEIGHT_M = 0.3
STILL_FOV_Y_DEG = 50.0
VIDEO_FOV_Y_DEG = 36.0
MAX_OBJECTS = 1000
MAX_FRAMES = 256
_HALF_WIDTH_M = 3.0
_OBJECTS_THAT_FIT = 12
_DARTS = 200


def dice_from(rng: np.random.Generator) -> Random:
    """A generator seeded from `rng` whose single draws are several times cheaper."""
    if not isinstance(rng, np.random.Generator):
        raise ValueError(f"rng must come from numpy.random.default_rng, not be {rng!r}")
    return Random(rng.bytes(16))


def footprint_radius_m(shape: str, size: str) -> float:
    """The radius of the circle around an object's footprint."""
    return HALF_SIZES_M[size] * (math.sqrt(2) if shape == "cube" else 1)


def fitted_fov_y_deg(fov_y_deg: float, width: int, height: int) -> float:
    """The field of view at which a picture of any shape holds all that a 4:3 one does."""
    stretch = height / (REFERENCE_HEIGHT_PX * resolution_scale(width, height))
    if math.isclose(stretch, 1):
        return fov_y_deg
    return 2 * math.degrees(math.atan(stretch * math.tan(math.radians(fov_y_deg) / 2)))


def sample_light(dice: Random, azimuth_rad: float) -> Vec3:
    """A direction toward a high light at this azimuth."""
    elevation_rad = math.radians(dice.uniform(45, 70))
    return _polar(math.cos(elevation_rad), azimuth_rad, math.sin(elevation_rad))


def sample_scene(
    rng: np.random.Generator, scene_id: str = "scene", *, num_objects: int | None = None
) -> Scene:
    """Random objects, 6 to 12 by default, at least 0.15 m apart in a square of half-width 3 m.

    The square grows to hold more than 12.
    """
    dice = dice_from(rng)
    count = dice.randint(6, 12) if num_objects is None else num_objects
    count = check_int("num_objects", count, 0, MAX_OBJECTS)
    half_width_m = _HALF_WIDTH_M * math.sqrt(max(1, count / _OBJECTS_THAT_FIT))
    objects: list[SceneObject] = []
    discs: list[tuple[float, float, float]] = []
    misses = 0
    while len(objects) < count:
        if misses == 0:
            look: dict[str, Any] = {
                name: dice.choice(values) for name, values in ATTRIBUTES.items()
            }
        radius_m = footprint_radius_m(look["shape"], look["size"])
        x, y = (dice.uniform(-1, 1) * (half_width_m - radius_m) for _ in "xy")
        if any(math.hypot(x - a, y - b) < radius_m + r + MIN_GAP_M for a, b, r in discs):
            misses = (misses + 1) % _DARTS
            if misses == 0:  # The square is jammed, so start again.
                objects, discs = [], []
            continue
        misses = 0
        position_m, yaw_rad = (x, y, HALF_SIZES_M[look["size"]]), dice.uniform(0, math.pi / 2)
        objects.append(SceneObject(id=len(objects), position_m=position_m, yaw_rad=yaw_rad, **look))
        discs.append((x, y, radius_m))
    light_dir = sample_light(dice, dice.uniform(0, math.tau))
    return Scene(id=scene_id, objects=tuple(objects), light_dir=light_dir)


def sample_camera(rng: np.random.Generator, *, width: int = 320, height: int = 240) -> Camera:
    """A view of the whole of a sampled scene, from 6.5 to 8 m out and 3 to 5.5 m up."""
    dice = dice_from(rng)
    position_m = _polar(dice.uniform(6.5, 8), dice.uniform(0, math.tau), dice.uniform(3, 5.5))
    return fitted_camera(position_m, (0, 0, LOOK_AT_HEIGHT_M), STILL_FOV_Y_DEG, width, height)


def sample_orbit(
    rng: np.random.Generator, *, num_frames: int = 16, width: int = 320, height: int = 240
) -> tuple[Camera, ...]:
    """A full turn around a sampled scene, in narrow views that each show its near side."""
    dice = dice_from(rng)
    num_frames = check_int("num_frames", num_frames, 1, MAX_FRAMES)
    range_m, height_m = dice.uniform(5.4, 6.0), dice.uniform(3.6, 4.2)
    start_rad, step_rad = dice.uniform(0, math.tau), dice.choice((-1, 1)) * math.tau / num_frames
    return tuple(
        fitted_camera(
            _polar(range_m, azimuth_rad, height_m),
            _polar(1.3, azimuth_rad, LOOK_AT_HEIGHT_M),
            VIDEO_FOV_Y_DEG,
            width,
            height,
        )
        for azimuth_rad in (start_rad + step_rad * frame for frame in range(num_frames))
    )


def fitted_camera(
    position_m: Vec3, look_at_m: Vec3, fov_y_deg: float, width: int, height: int
) -> Camera:
    """A camera that sees all that a 4:3 camera with this field of view does."""
    check_int("width", width, 1, MAX_SIDE_PX)
    check_int("height", height, 1, MAX_SIDE_PX)
    return Camera(
        position_m=position_m,
        look_at_m=look_at_m,
        width=width,
        height=height,
        fov_y_deg=fitted_fov_y_deg(fov_y_deg, width, height),
    )


def _polar(radius: float, azimuth_rad: float, z: float) -> Vec3:
    return radius * math.cos(azimuth_rad), radius * math.sin(azimuth_rad), z


def log_uniform(dice: Random, low: float, high: float) -> float:
    return low * (high / low) ** dice.random()
