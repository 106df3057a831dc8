"""The world as the ray tracer sees it, from the robot's cameras."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from groundgym.household.world.cloth.flex import gingham, vertices_m
from groundgym.household.world.simulation import Decal, World
from groundgym.renderers.api import photograph
from groundgym.scenes.camera import Camera
from groundgym.scenes.primitives import Drawing, Primitives
from groundgym.sim_bridge.images import fitted_size, letterbox
from groundgym.sim_bridge.robot import CAMERA_SIZES


def draw(world: World) -> Drawing:
    """Every geom and cloth where it is now, and what the mechanisms add."""
    primitives = world.primitives()
    added = [gingham(c, vertices_m(world.model, world.data, c.name)) for c in world.layout.cloths]
    if decals := [d for mechanism in world.mechanisms for d in mechanism.decals() if d.parts]:
        added.insert(0, _posed(decals))
    if added:
        primitives = Primitives.concatenate([primitives, *added])
    return Drawing(primitives, world.light, ground=False)


def _posed(decals: list[Decal]) -> Primitives:
    posed = Primitives.from_parts([p for decal in decals for p in decal.parts], casts_shadow=False)
    first = 0
    for frame, parts in decals:
        rows = slice(first, first + len(parts))
        first = rows.stop
        if frame:
            posed.center_m[rows] = frame.to_world(posed.center_m[rows])
            posed.rotation[rows] = frame.rotation @ posed.rotation[rows]
    return posed


def robot_camera(world: World, name: str, size: tuple[int, int]) -> Camera:
    """One of the robot's cameras. The vertical field of view is the same at any size."""
    pose = world.data.camera(name)
    _, up, backward = pose.xmat.reshape(3, 3).T
    return Camera(
        position_m=pose.xpos.tolist(),
        look_at_m=(pose.xpos - backward).tolist(),
        up=up.tolist(),
        width=size[0],
        height=size[1],
        fov_y_deg=world.model.camera(name).fovy.item(),
    )


def capture(world: World, sizes: Mapping[str, tuple[int, int]]) -> dict[str, NDArray[np.uint8]]:
    """Each named camera's whole native view, centred on black at its (width, height)."""
    if not sizes:
        return {}
    batches = defaultdict(list)
    for name, size in sizes.items():
        batches[fitted_size(CAMERA_SIZES[name], size)].append(name)
    drawing = draw(world)
    images: dict[str, NDArray[np.uint8]] = {}
    for size, names in batches.items():
        cameras = [robot_camera(world, name, size) for name in names]
        for name, image in zip(names, photograph(drawing, cameras), strict=True):
            images[name] = letterbox(image, sizes[name])
    return images
