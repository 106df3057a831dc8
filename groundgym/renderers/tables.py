"""Packs frames into the float32 tables that the compiled program reads.

Every solid is the cube [-1, 1]^3 cut by the quadric wxy (x^2 + y^2) + wz z^2 <= 1, in a unit
frame that is scaled by its half sizes. One intersection routine therefore serves every shape.
A triangle has wxy = 0, and is bounded by -2 <= x + y <= 0 in place of the cube's z faces.
"""

from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundgym.scenes.camera import Camera
from groundgym.scenes.primitives import Drawing, Floats, Primitives, Shape

MAX_SOLIDS = 8192
_CAPACITIES = (1024, MAX_SOLIDS)  # Few, since each is compiled for.

# wxy and wz by shape. A box's quadric is a ball of radius 2, which cuts nothing off.
# A triangle's gives it its thickness. Capsules never get this far.
BOX_WEIGHT = 0.25
_QUADRIC = np.array([(1.0, BOX_WEIGHT, 1.0, np.nan, 0.0), (1.0, BOX_WEIGHT, 0.0, np.nan, 1.0)])

Table = NDArray[np.float32]


class Solid(IntEnum):
    """The first column of each field in the table of solids."""

    TO_UNIT = 0  # 3x3, from camera directions to the unit frame
    EYE = 9  # The camera's position in the unit frame
    LIGHT = 12  # One metre toward the light, in the unit frame
    QUADRIC = 15
    CELLS = 17  # Half sizes, in pattern cells
    COLOR = 20
    METAL = 23
    PATTERN = 24
    CELL_M = 25
    INSTANCE = 26
    WIDTH = 27


class View(IntEnum):
    """The first column of each field in a view."""

    TO_WORLD = 0  # 3x3
    EYE = 9  # In the world frame
    TO_LIGHT = 12  # 3x3, from the camera frame to one whose z points at the light
    DIRECT = 21  # RGB
    AMBIENT = 24
    SLOPE_PER_PX = 25
    GROUND = 26
    SHADOWS = 27
    SOLIDS = 28  # How many rows of the other tables are filled
    WIDTH = 29


class Box(IntEnum):
    """The first row of each field in the table of boxes, which has a column for each solid."""

    AXES = 0  # Three half axes, in the camera frame
    CENTER = 9
    IS_ELLIPSOID = 12
    CASTS_SHADOW = 13
    HEIGHT = 14


class Frame(NamedTuple):
    """One image's inputs. Solids go from near to far, so that most hidden ones are never traced."""

    view: Any  # (View.WIDTH,)
    solids: Any  # (capacity, Solid.WIDTH)
    boxes: Any  # (Box.HEIGHT, capacity)
    look: Any = ()  # The tables of a varied look.


def without_capsules(primitives: Primitives) -> Primitives:
    """The same picture, with each capsule as a cylinder between two spheres."""
    is_capsule = primitives.shape == int(Shape.CAPSULE)
    if not is_capsule.any():
        return primitives
    capsules = primitives.select(is_capsule)
    radius_m = capsules.half_size_m[:, :1]
    reach_m = np.maximum(capsules.half_size_m[:, 2:] - radius_m, 1e-6)
    shaft = replace(
        capsules,
        shape=np.full(len(capsules), int(Shape.CYLINDER)),
        half_size_m=np.hstack([radius_m, radius_m, reach_m]),
    )
    ends = [
        replace(
            capsules,
            shape=np.full(len(capsules), int(Shape.ELLIPSOID)),
            half_size_m=radius_m.repeat(3, axis=1),
            center_m=capsules.center_m + sign * reach_m * capsules.rotation[:, :, 2],
        )
        for sign in (-1, 1)
    ]
    return Primitives.concatenate([primitives.select(~is_capsule), shaft, *ends])


def _light_axes(drawing: Drawing) -> list[tuple[float, float, float]]:
    """Rows of a frame whose z points at the light and whose x is level, as most edges are."""
    x, y, z = drawing.light.direction
    length, level = (x * x + y * y + z * z) ** 0.5, (x * x + y * y) ** 0.5
    if not length > 0:
        raise ValueError(f"the light needs a direction, not {drawing.light.direction!r}")
    cos, sin = (x / level, y / level) if level > 0 else (1.0, 0.0)
    up, out = z / length, level / length
    return [(-sin, cos, 0.0), (-cos * up, -sin * up, out), (cos * out, sin * out, up)]


def _check(primitives: Primitives) -> None:
    if not (primitives.half_size_m > 0).all() or not (primitives.pattern_size_m > 0).all():
        raise ValueError("every primitive needs positive half sizes and a positive pattern size")
    if not np.isfinite(primitives.center_m.sum() + primitives.rotation.sum()):
        raise ValueError("every primitive needs a finite pose")


def _stacked(groups: list[Primitives], present: NDArray[np.bool_]) -> Primitives:
    """The groups, checked, on a first axis. Padding repeats a primitive."""
    if all(group is groups[0] for group in groups):  # One scene through several cameras.
        _check(groups[0])
        return Primitives(
            *(array[None].repeat(len(groups), 0) for array in vars(groups[0]).values())
        )
    items = Primitives.concatenate(groups)
    _check(items)
    return items.select(np.maximum(np.cumsum(present).reshape(present.shape) - 1, 0))


def _aligned(frames: int, rows: int, columns: int) -> Table:
    """JAX on a CPU reads memory in place if it is aligned to 64 bytes, so spare room is free."""
    size = frames * rows * columns * 4
    raw = np.empty(size + 64, np.uint8)
    offset = -raw.ctypes.data % 64
    return raw[offset : offset + size].view(np.float32).reshape(frames, rows, columns)


def pack(drawings: Sequence[Drawing], cameras: Sequence[Camera], *, shadows: bool) -> Frame:
    """Stacked tables for frames with no capsules. The maths is float64 until the last step."""
    poses = np.array([camera.cam_to_world for camera in cameras])
    to_world, eye_m = poses[:, :3, :3], poses[:, :3, 3]
    to_light: Floats = np.array([_light_axes(drawing) for drawing in drawings]) @ to_world
    counts = [len(drawing.primitives) for drawing in drawings]
    most = max(counts)
    if most > MAX_SOLIDS:
        raise ValueError(
            f"a scene may have {MAX_SOLIDS} primitives, a capsule counting as 3, not {most}"
        )
    settings = [
        (
            *(channel * drawing.light.intensity for channel in drawing.light.color),
            drawing.light.ambient,
            1 / camera.focal_px,
            drawing.ground,
            shadows,
            count,
        )
        for drawing, camera, count in zip(drawings, cameras, counts, strict=True)
    ]
    views = np.hstack([to_world.reshape(-1, 9), eye_m, to_light.reshape(-1, 9), settings])

    present = np.arange(most) < np.array(counts)[:, None]
    items = _stacked([drawing.primitives for drawing in drawings], present)

    # Solids go on the last axis, where NumPy's loops are long.
    half_size_m = items.half_size_m.transpose(2, 0, 1)[:, :, None]
    box_m = np.empty((4, len(cameras), 3, most))
    box_m[:3] = items.rotation.transpose(3, 0, 2, 1) * half_size_m
    box_m[3] = items.center_m.swapaxes(1, 2) - eye_m[..., None]
    box_m = to_world.swapaxes(1, 2) @ box_m
    to_unit = box_m[:3] / (half_size_m * half_size_m)
    frame, solid = np.nonzero(items.shape == int(Shape.TRIANGLE))
    if len(frame):  # Their axes are skewed, so a transpose does not invert them.
        to_unit[:, frame, :, solid] = np.linalg.inv(box_m[:3, frame, :, solid]).swapaxes(1, 2)
    fields = [
        *to_unit.swapaxes(1, 2),
        -(to_unit * box_m[3]).sum(axis=2),
        (to_light[:, 2:] @ to_unit)[:, :, 0],
        _QUADRIC[:, items.shape],
        half_size_m[:, :, 0] / items.pattern_size_m,
        items.color.transpose(2, 0, 1),
        [items.metal, items.pattern, items.pattern_size_m, items.instance],
        *box_m.swapaxes(1, 2),
        [items.shape == int(Shape.ELLIPSOID), items.casts_shadow],
    ]
    table = np.concatenate(fields, dtype=np.float32).transpose(1, 2, 0)
    nearest_m = box_m[3, :, 2] - abs(box_m[:3, :, 2]).sum(axis=0)
    order = np.where(present, nearest_m, np.inf).argsort(kind="stable")
    table = table[np.arange(len(cameras))[:, None], order]

    capacity = next(capacity for capacity in _CAPACITIES if capacity >= most)
    solids = _aligned(len(cameras), capacity, Solid.WIDTH)
    boxes = _aligned(len(cameras), Box.HEIGHT, capacity)
    solids[:, :most] = table[..., : Solid.WIDTH]
    boxes[..., :most] = table[..., Solid.WIDTH :].swapaxes(1, 2)
    return Frame(views.astype(np.float32), solids, boxes)
