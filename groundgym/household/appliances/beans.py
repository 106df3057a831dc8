"""A bag of beans that pours according to its measured pose. There are no particles."""

import math

import numpy as np

from groundgym.household.world.layout import Piece, Zone, piece_of
from groundgym.household.world.simulation import Decal, World
from groundgym.scenes.catalogue import coffee
from groundgym.scenes.catalogue.parts import blob, box, cylinder
from groundgym.scenes.primitives import Floats, Part

BEANS_IN_BAG = 100
_BEANS_PER_ROW = 2
_FIRST_BEAN_RAD, _LAST_BEAN_RAD = math.radians(65), math.radians(110)
_MAX_DROP_M = 0.25  # From higher up, beans bounce out of the hopper.
_GOLDEN_ANGLE_RAD = math.pi * (3 - math.sqrt(5))


def bean_bag(color: str) -> Piece:
    return piece_of("bean bag", color, name="bag", zones={"bag_mouth": Zone(coffee.BAG_MOUTH_M)})


class BeanFlow:
    """Beans leave the mouth's low side and fall straight down, in the hopper or not."""

    def __init__(self, world: World) -> None:
        self.in_bag = BEANS_IN_BAG
        self.in_hopper = 0
        self._world = world
        self._mouth, self._hopper = world["bag_mouth"], world["hopper_floor"]
        self._spilt: list[Part] = []
        self._fall_m: tuple[Floats, Floats] | None = None

    def update(self) -> None:
        self._fall_m = None
        emptied = (self._mouth.tilt_rad() - _FIRST_BEAN_RAD) / (_LAST_BEAN_RAD - _FIRST_BEAN_RAD)
        if emptied <= 0:
            return
        can_hold = max(0, math.ceil(BEANS_IN_BAG * (1 - emptied)))
        leaving = min(_BEANS_PER_ROW, self.in_bag - can_hold)
        if leaving <= 0:
            return
        downhill = -self._mouth.rotation[2]
        lip_m = self._mouth.to_world(downhill * (*coffee.BAG_HALF_SIZE_M, 0))
        body, landing_m = self._world.below(lip_m, ignore=self._mouth)
        self._fall_m = lip_m, landing_m
        self.in_bag -= leaving
        if body == self._hopper.body and lip_m[2] - landing_m[2] <= _MAX_DROP_M:
            self.in_hopper += leaving
        else:
            self._spilt.append(_bean(landing_m, len(self._spilt), spread_m=0.045))

    def decals(self) -> list[Decal]:
        loose = list(self._spilt)
        if self._fall_m is not None:
            lip_m, landing_m = self._fall_m
            for n, share in enumerate(np.linspace(0, 1, 12), self._world.rows):
                loose.append(_bean(lip_m + share * (landing_m - lip_m), n, spread_m=0.012))
        decals = [Decal(None, loose)]
        if self.in_bag:
            x, y = coffee.BAG_HALF_SIZE_M
            top = -0.011 + 0.008 * self.in_bag / BEANS_IN_BAG
            decals.append(Decal(self._mouth, [box(2 * x, 2 * y, (-0.013, top), coffee.BEANS)]))
        if self.in_hopper:
            share = self.in_hopper / BEANS_IN_BAG
            radius, top = coffee.HOPPER_RADIUS_M - 0.01, 0.85 * share * coffee.HOPPER_DEPTH_M
            heap = blob((0, 0, top), (radius + 0.008 * share,) * 2 + (0.016 * share,), coffee.BEANS)
            decals.append(Decal(self._hopper, [cylinder(radius, (0, top), coffee.BEANS), heap]))
        return decals

    def readings(self) -> dict[str, float]:
        return {"beans_in_bag": self.in_bag, "beans_in_hopper": self.in_hopper}


def _bean(near_m: Floats, index: int, *, spread_m: float) -> Part:
    """The `index`th of an even scatter, which needs no random numbers."""
    angle, radius_m = index * _GOLDEN_ANGLE_RAD, spread_m * math.sqrt(index % 17 / 16)
    x, y, z = near_m.tolist()
    center_m = (x + radius_m * math.cos(angle), y + radius_m * math.sin(angle), z + 0.003)
    return blob(center_m, (0.007, 0.005, 0.004), coffee.BEANS, yaw=3 * angle)
