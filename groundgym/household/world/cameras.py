"""The world as the ray tracer sees it, from the robot's cameras."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundgym.household.world.cloth.flex import gingham, vertices_m
from groundgym.household.world.simulation import Decal, World
from groundgym.renderers.api import start_batch, start_photographs
from groundgym.renderers.output import Render
from groundgym.robot.poses import as_pose, seen_from
from groundgym.scenes.camera import Camera
from groundgym.scenes.looks import Look
from groundgym.scenes.primitives import Drawing, Floats, Primitives, Vec3
from groundgym.sim_bridge.images import corner_px, fitted_size, letterbox
from groundgym.sim_bridge.robot import CAMERA_SIZES

Size = tuple[int, int]  # Width and height.

_GAMMA = 1.6  # Short of the display's 2.2, as if the camera made up for a part of the change.


class Shoot(NamedTuple):
    """The pictures that are wanted of one world, by camera."""

    world: World
    sizes: Mapping[str, Size]
    with_depth: bool = False


class Pictures(NamedTuple):
    images: dict[str, NDArray[np.uint8]]
    depths_m: dict[str, NDArray[np.float32]]  # 0 on the bars, and where a ray meets nothing.


def draw(world: World) -> Drawing:
    """Every geom and cloth where it is now, and what the mechanisms add."""
    primitives = world.primitives()
    added = [gingham(c, vertices_m(world.model, world.data, c.name)) for c in world.layout.cloths]
    if decals := [d for mechanism in world.mechanisms for d in mechanism.decals() if d.parts]:
        added.insert(0, _posed(decals))
    if added:
        primitives = Primitives.concatenate([primitives, *added])
    return Drawing(primitives, world.light, ground=False)


def look(world: World) -> Look:
    """The layout's look, with its lights dimmed and tinted as the world's own has been since."""
    usual, first, now = world.layout.look, world.layout.light, world.light
    if now is first:
        return usual

    def relit(color: Vec3, gain: float) -> Vec3:
        # A look's lights are linear, and the plain light's values are as displayed.
        red, green, blue = color * (gain * np.divide(now.color, first.color)) ** _GAMMA
        return red, green, blue

    fill = now.ambient / first.ambient
    one, other = (lamp._replace(color=relit(lamp.color, fill)) for lamp in usual.lamps)
    return replace(
        usual,
        sun=relit(usual.sun, now.intensity / first.intensity),
        lamps=(one, other),
        skylight=relit(usual.skylight, fill),
        bounce=relit(usual.bounce, fill),
    )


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
    return capture_all([Shoot(world, sizes)])[0].images


def capture_all(shoots: Sequence[Shoot]) -> list[Pictures]:
    """As `capture` for each, with one batch for all the frames of a size."""
    results = [Pictures({}, {}) for _ in shoots]
    batches = defaultdict(list)
    for (world, sizes, with_depth), result in zip(shoots, results, strict=True):
        if not sizes:
            continue
        drawing, lit = draw(world), look(world)
        for name, size in sizes.items():
            inner = fitted_size(CAMERA_SIZES[name], size)
            # A sensor's noise is new in each frame.
            noise_seed = (
                lit.noise_seed + len(CAMERA_SIZES) * world.rows + [*CAMERA_SIZES].index(name)
            )
            exposure = replace(lit, noise_seed=noise_seed % 2**20)
            frame = (drawing, robot_camera(world, name, inner), exposure, result, name, size)
            batches[inner, with_depth].append(frame)
    finishes = []  # Every size is begun first, so that they are drawn side by side.
    for (_, with_depth), frames in batches.items():
        drawings, cameras, looks, *_ = zip(*frames, strict=True)
        start = start_batch if with_depth else start_photographs
        finishes.append(start(drawings, cameras, looks=looks))
    for ((inner, _), frames), finish in zip(batches.items(), finishes, strict=True):
        drawn = finish()
        images = drawn.rgb if isinstance(drawn, Render) else drawn
        for n, (*_, result, name, size) in enumerate(frames):
            result.images[name] = letterbox(images[n], size)
            if isinstance(drawn, Render):
                result.depths_m[name] = depth_m = np.zeros(size[::-1], np.float32)
                left, top = corner_px(inner, size)
                window = depth_m[top : top + inner[1], left : left + inner[0]]
                np.copyto(window, drawn.depth[n], where=np.isfinite(drawn.depth[n]))
    return results


def calibrate(world: World, name: str, size: Size) -> tuple[Floats, Floats]:
    """The intrinsics of a captured picture, bars and all, and its camera's pose on the base."""
    inner = fitted_size(CAMERA_SIZES[name], size)
    camera, base = robot_camera(world, name, inner), world.base
    intrinsics = camera.intrinsics
    intrinsics[:2, 2] += corner_px(inner, size)
    return intrinsics, seen_from(as_pose(base.center_m, base.rotation), camera.cam_to_world)
