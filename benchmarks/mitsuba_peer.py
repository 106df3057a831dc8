"""Draws our scenes with Mitsuba 3's LLVM back end, set up to do as little as it can.

One sample a pixel, one shadow ray, plain diffuse surfaces and RGB alone: no textures, depth or
ids. Mitsuba's spheres and cylinders are round, so ours become round ones of the mean radius.

For the varied look it also gets the two lamps, the sky, a textured ground and four samples a pixel,
which is one shadow ray for each light. It has no contact shading, reflections or camera effects.
"""

import os
from pathlib import Path

import numpy as np

from groundgym.renderers.tables import without_capsules
from groundgym.scenes.primitives import Shape

# Mitsuba crashes on recent processors with LLVM 14 or 15, which it may find first.
for library in sorted(Path("/usr/lib").glob("*/libLLVM-19.so")):
    os.environ.setdefault("DRJIT_LIBLLVM_PATH", str(library))

import mitsuba as mi  # noqa: E402

mi.set_variant("llvm_ad_rgb")
mi.set_log_level(mi.LogLevel.Error)


def _shapes(shape, center_m, rotation, half_m):
    def placed(scale, lift_m=0.0):
        matrix = np.eye(4)
        matrix[:3, :3], matrix[:3, 3] = rotation * scale, center_m + lift_m * rotation[:, 2]
        return mi.ScalarTransform4f(matrix)

    if shape == Shape.BOX:
        return [{"type": "cube", "to_world": placed(half_m)}]
    if shape == Shape.ELLIPSOID:
        return [{"type": "sphere", "center": center_m.tolist(), "radius": half_m.mean()}]
    radius_m, reach_m = half_m[:2].mean(), half_m[2]
    tube = {"type": "cylinder", "to_world": placed((radius_m, radius_m, 2 * reach_m), -reach_m)}
    return [tube, {"type": "disk", "to_world": placed(radius_m, reach_m)}]


def _dress(description, look, items):
    def rgb(color):
        return {"type": "rgb", "value": [float(channel) for channel in color]}

    description["sensor"]["sampler"]["sample_count"] = 4
    description["sky"] = {"type": "constant", "radiance": rgb(look.skylight)}
    low_m, high_m = items.center_m.min(axis=0), items.center_m.max(axis=0)
    for n, ((x, y), color) in enumerate(look.lamps):
        place_m = (low_m + high_m + (x, y, 0) * (high_m - low_m)) / 2 + (0, 0, 3)
        lamp = {"position": place_m.tolist(), "intensity": rgb(np.multiply(color, 9))}
        description[f"lamp{n}"] = {"type": "point", **lamp}
    grain = np.random.default_rng(look.noise_seed).uniform(0.8, 1, (32, 32, 1))
    texture = {
        "type": "bitmap",
        "bitmap": mi.Bitmap(np.float32(grain * np.square(look.ground_color))),
        "raw": True,
        "to_uv": mi.ScalarTransform3f().scale(198),
    }
    description["ground"]["bsdf"] = {"type": "diffuse", "reflectance": texture}


def describe(scene, camera, look=None):
    """Mitsuba's description of a frame. Building it is not timed."""
    drawing = scene.drawing()
    items = without_capsules(drawing.primitives)
    if not drawing.ground:
        # Mitsuba's walls all cast shadows, so a sun would not get in.
        light = {"type": "point", "position": np.add(camera.position_m, (0.2, 0.2, 0.3)).tolist()}
        light["intensity"] = {"type": "rgb", "value": 40.0}
    else:
        light = {"type": "directional", "direction": [-x for x in drawing.light.direction]}
        light["irradiance"] = {"type": "rgb", "value": 3.0}
    film = {"type": "hdrfilm", "width": camera.width, "height": camera.height}
    description = {
        "type": "scene",
        "integrator": {"type": "direct", "emitter_samples": 1, "bsdf_samples": 0},
        "light": light,
        "sensor": {
            "type": "perspective",
            "fov": camera.fov_y_deg,
            "fov_axis": "y",
            "to_world": mi.ScalarTransform4f(camera.cam_to_world * (-1, -1, 1, 1)),
            "film": {**film, "rfilter": {"type": "box"}},
            "sampler": {"type": "independent", "sample_count": 1},
        },
    }
    if drawing.ground:
        description["ground"] = {"type": "rectangle", "to_world": mi.ScalarTransform4f().scale(99)}
    if look:
        _dress(description, look, items)
    colors, color_index = np.unique(items.color, axis=0, return_inverse=True)
    for index, color in enumerate(colors):
        paint = {"type": "rgb", "value": color.clip(0, 1).tolist()}
        description[f"paint{index}"] = {"type": "diffuse", "reflectance": paint}
    poses = zip(items.shape, items.center_m, items.rotation, items.half_size_m, strict=True)
    for pose, index in zip(poses, color_index, strict=True):
        for shape in _shapes(*pose):
            bsdf = {"type": "ref", "id": f"paint{index}"}
            description[f"shape{len(description)}"] = {**shape, "bsdf": bsdf}
    return description


def load(description):
    return mi.load_dict(description)


def draw(loaded):
    return np.array(mi.render(loaded))
