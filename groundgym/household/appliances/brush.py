"""A brush with springy bristles, and a stain that goes where they are pressed and rubbed."""

from collections.abc import Sequence

import numpy as np

from groundgym.household.world.layout import Joint, Piece, Place, Zone, piece_of
from groundgym.household.world.simulation import Decal, World
from groundgym.scenes.catalogue import cleaning
from groundgym.scenes.catalogue.parts import cylinder
from groundgym.scenes.primitives import Floats, Surface, Vec3

STAIN_RADII_M = (0.07, 0.1)  # No stain is larger than this ellipse.

_BRISTLES = Joint(axis=(0, 0, 1), travel=0.016, damping=35, spring=600)
_PRESSED_M = 0.004  # 2.4 N. The brush's own weight gives 1.3 mm.
_RUB_M = 0.06  # Of pressed bristles passing over a spot, to clean it.
_ON_FACE_M = 0.003  # A tilted brush cleans only along its low edge.
_PITCH_M, _SPOT_RADIUS_M = 0.022, 0.017


def brush(color: Vec3) -> Piece:
    bristles = Piece(
        name="bristles",
        solid=cleaning.bristles(),
        mass_kg=0.03,
        slide=_BRISTLES,
        zones={"bristle_tips": Zone((0, 0, 0))},
    )
    return Piece(name="brush", solid=cleaning.brush(color), mass_kg=0.08, children=[bristles])


def brush_dish() -> Piece:
    depth_m, width_m, _ = cleaning.DISH_M
    inside = Zone((0, 0, 0.04), (depth_m / 2, width_m / 2, 0.04))
    return piece_of("brush dish", fixed=True, name="dish", zones={"in_dish": inside})


def splash(rng: np.random.Generator, middle: Place) -> list[Place]:
    """The spots of a stain with a random, ragged outline."""
    grid_m = (np.indices((9, 11)).reshape(2, -1).T - (4, 5)) * _PITCH_M
    grid_m += rng.uniform(-0.004, 0.004, grid_m.shape)
    x, y = (grid_m / STAIN_RADII_M).T
    lobes, turn_rad = rng.integers(2, 5), rng.uniform(0, 2 * np.pi)
    outline = 0.8 + 0.2 * np.cos(lobes * np.arctan2(y, x) + turn_rad)
    return [middle.at(*spot_m) for spot_m in grid_m[np.hypot(x, y) <= outline].tolist()]


class Stain:
    """Spots on a fixed, level surface. `dirt` is how much is left of each, from 1 to 0."""

    def __init__(self, world: World, spots: Sequence[Place], color: Vec3) -> None:
        self.spots_m = np.array(spots)[:, :3]
        self.dirt = np.ones(len(spots))
        self._paint = Surface(color)
        self._tips, self._bend_m = world["bristle_tips"], world.data.joint("bristles").qpos
        self._reach_m = np.array([*cleaning.BRISTLES_M[:2], 2 * _ON_FACE_M]) / 2
        self._last_m = self._tips.center_m.copy()
        self._cleaned = 0.0

    def cleaned_share(self) -> float:
        return self._cleaned

    def nearest_dirt_m(self) -> Floats:
        gaps_m = np.linalg.norm(self.spots_m - self._tips.center_m, axis=1)
        return self.spots_m[np.where(self.dirt > 0, gaps_m, np.inf).argmin()]

    def update(self) -> None:
        tips = self._tips
        # A sliding contact comes and goes, so the bend of the bristles stands for the force.
        if self._bend_m.item() >= _PRESSED_M:
            under = (np.abs(tips.to_local(self.spots_m)) <= self._reach_m).all(axis=1)
            rubbed_m = np.hypot(*(tips.center_m - self._last_m)[:2])
            self.dirt[under] = np.maximum(self.dirt[under] - rubbed_m / _RUB_M, 0)
            # Whole spots only, so that trembling on one place cannot put off the timeout.
            self._cleaned = float((self.dirt == 0).mean())
        self._last_m[:] = tips.center_m

    def decals(self) -> list[Decal]:
        """A spot shrinks as it is rubbed, and stays plain to see until it is gone."""
        spots = [
            cylinder(_SPOT_RADIUS_M * (0.4 + 0.6 * dirt), (z, z + 0.0004), self._paint, x=x, y=y)
            for (x, y, z), dirt in zip(self.spots_m.tolist(), self.dirt.tolist(), strict=True)
            if dirt
        ]
        return [Decal(None, spots)]

    def readings(self) -> dict[str, float]:
        return {"stain_cleaned_share": self._cleaned}
