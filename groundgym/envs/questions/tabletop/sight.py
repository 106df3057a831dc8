"""A tabletop scene as its cameras saw it: what may be asked about without ambiguity."""

import math
from collections.abc import Collection, Sequence
from functools import cached_property
from itertools import combinations, pairwise, product
from random import Random

from groundgym.envs.questions.tabletop.words import ADJECTIVES, Description, fits, name_of
from groundgym.scenes.camera import Camera
from groundgym.scenes.primitives import Vec3
from groundgym.scenes.relations import SIDEWAYS_MARGIN_PX, relation_holds, resolution_scale
from groundgym.scenes.rig import turned
from groundgym.scenes.samplers import ATTRIBUTES
from groundgym.scenes.scene import Scene, SceneObject

MIN_VISIBLE_PX = 40  # At 320x240. An object that shows less is neither clearly there nor absent.
MIN_NAMED_SHARE = 0.65  # Of its outline, for an object that a question names.


class Sight:
    """`pixels` holds the visible pixels of each object id, for each camera."""

    def __init__(
        self, scene: Scene, cameras: Sequence[Camera], pixels: Sequence[dict[int, int]]
    ) -> None:
        self.objects, self.pixels, self._camera = scene.objects, pixels, cameras[0]
        self._cameras, self._is_plain = cameras, dict[int, bool]()
        self._scale = resolution_scale(self._camera.width, self._camera.height)
        min_px = max(1, MIN_VISIBLE_PX * self._scale**2)
        self._clear_by_frame = [{n for n, px in frame.items() if px >= min_px} for frame in pixels]
        self.clear = set[int]().union(*self._clear_by_frame)
        self._faint = {n for frame in pixels for n, px in frame.items() if px} - self.clear
        self.looks = [
            {"size": item.size, "color": item.color, "material": item.material, "shape": item.shape}
            for item in self.objects
        ]

    def _fitting(self, description: Description) -> list[SceneObject]:
        pairs = zip(self.objects, self.looks, strict=True)
        return [item for item, look in pairs if fits(look, description)]

    def group(self, description: Description) -> list[SceneObject] | None:
        """The visible objects that fit, or None if one of them barely shows."""
        members = self._fitting(description)
        if any(item.id in self._faint for item in members):
            return None
        return [item for item in members if item.id in self.clear]

    def is_plain(self, item: SceneObject) -> bool:
        """Whether some frame shows most of an object, and enough pixels of it."""
        if item.id not in self._is_plain:
            frames = zip(self._cameras, self.pixels, self._clear_by_frame, strict=True)
            self._is_plain[item.id] = any(
                item.id in clear and pixels[item.id] >= MIN_NAMED_SHARE * outline_px(item, camera)
                for camera, pixels, clear in frames
            )
        return self._is_plain[item.id]

    def named(self, *names: Description) -> list[SceneObject] | None:
        """The object for each name, or None unless each fits just one that is plainly seen."""
        found = [self._fitting(name) for name in names]
        if all(len(items) == 1 and self.is_plain(items[0]) for items in found):
            return [items[0] for items in found]
        return None

    def names(self) -> list[Description]:
        """A name for each object that can be told from the rest."""
        names = (name_of(look, self.looks) for look in self.looks)
        return [name for name in names if self.named(name)]

    def descriptions(self) -> list[Description]:
        """Every description of up to three attributes."""
        return [
            dict(zip(keys, values, strict=True))
            for size in (1, 2, 3)
            for keys in combinations(ATTRIBUTES, size)
            for values in product(*(ATTRIBUTES[key] for key in keys))
        ]

    def draw_names(
        self, dice: Random, count: int, adjectives: Sequence[str] = ADJECTIVES
    ) -> list[Description] | None:
        """The names of different objects, chosen at random, if there are that many."""
        if len(self.looks) < count:
            return None
        return [name_of(look, self.looks, adjectives) for look in dice.sample(self.looks, count)]

    def holds(self, relation: str, subject: SceneObject, anchor: SceneObject) -> bool | None:
        """Whether a relation holds for the first camera, or None if it is too near to call."""
        return relation_holds(
            relation,
            self._in_camera_m(subject),
            self._in_camera_m(anchor),
            focal_px=self._camera.focal_px,
            margin_px=SIDEWAYS_MARGIN_PX * self._scale,
        )

    @cached_property
    def _pose_columns(self) -> list[list[float]]:
        return self._camera.cam_to_world[:3, :3].T.tolist()

    def _in_camera_m(self, item: SceneObject) -> Vec3:
        (x, y, z), (x0, y0, z0) = item.position_m, self._camera.position_m
        right, down, ahead = (
            a * (x - x0) + b * (y - y0) + c * (z - z0) for a, b, c in self._pose_columns
        )
        return right, down, ahead

    def one_frame_is_enough(self, ids: Collection[int]) -> bool:
        """Whether there are several of these objects, and one frame shows some of each."""
        return len(ids) > 1 and any(all(frame.get(n) for n in ids) for frame in self.pixels)

    def frames_are_linked(self) -> bool:
        """Whether each frame shares a clearly seen object with the next."""
        return all(first & second for first, second in pairwise(self._clear_by_frame))


def outline_px(item: SceneObject, camera: Camera) -> float:
    """About how many pixels an object would cover if nothing hid it or cut it off."""
    offset = [a - b for a, b in zip(item.position_m, camera.position_m, strict=True)]
    ahead = [a - b for a, b in zip(camera.look_at_m, camera.position_m, strict=True)]
    depth_m = sum(a * b for a, b in zip(offset, ahead, strict=True)) / math.hypot(*ahead)
    if depth_m <= 0:
        return math.inf
    distance_m = math.hypot(*offset)
    x, y, z = (
        abs(part) / distance_m for part in turned((offset[0], offset[1], offset[2]), -item.yaw_rad)
    )
    areas = {
        "sphere": math.pi,
        "cube": 4 * (x + y + z),
        "cylinder": math.pi * z + 4 * math.hypot(x, y),
    }
    return areas[item.shape] * (item.half_size_m * camera.focal_px) ** 2 * distance_m / depth_m**3
