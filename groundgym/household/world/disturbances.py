"""Things that happen to the world while the robot works."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from groundgym.household.world.predicates import held
from groundgym.household.world.simulation import Mechanism, World
from groundgym.rewards.ladder import APPROACH_TIERS
from groundgym.scenes.primitives import Light
from groundgym.sim_bridge.robot import CONTROL_HZ

_STEP_M = 0.16 / CONTROL_HZ
_KEEP_OFF_M = 0.12
_PAYING_M = APPROACH_TIERS[0][0] + _STEP_M


@dataclass(frozen=True, kw_only=True)
class Shove:
    """A slide of the piece `name`, by `back_m` and `right_m` as seen from in front of it.

    It is due after `after_s`, once a fingertip is `within_m` of the piece on the level.
    """

    name: str
    back_m: float = 0.0
    right_m: float = 0.0
    after_s: float = 0.0
    within_m: float = math.inf
    while_held: str = ""  # Another piece, which a hand has to be holding by then.


class Shoving(Mechanism):
    """Carries out a shove in such a way that it cannot earn a point.

    It waits rather than bring the piece toward a fingertip that is near enough to be paid, or move
    it under one. It is called off when the robot touches the piece, or the piece meets furniture.
    """

    def __init__(self, world: World, shove: Shove) -> None:
        self._world, self._shove = world, shove
        self._ready = held(world, shove.while_held) if shove.while_held else lambda: True
        self._piece = world[shove.name]
        self._tips = [tip.center_m for tip in world.fingertips]
        pieces = {piece.name: piece for piece in world.layout.pieces}
        self._parts = [world[part.name] for part in pieces[shove.name].family()]
        self._supports = self._touching()
        shift_m = self._piece.rotation @ (-shove.back_m, shove.right_m, 0)
        self._steps = math.ceil(math.hypot(*shift_m) / _STEP_M)
        self._step_m = shift_m * (1, 1, 0) / self._steps
        self._begun = False

    def update(self) -> None:
        if not self._steps:
            return
        touching, shove, loose = self._touching(), self._shove, self._world.loose
        if touching - self._supports - loose.keys():
            self._steps = 0
            return
        center_m, tips_m = self._piece.center_m.tolist(), [tip.tolist() for tip in self._tips]
        nearest_m = min(math.dist(tip_m[:2], center_m[:2]) for tip_m in tips_m)
        self._begun = self._begun or (
            self._world.rows >= shove.after_s * CONTROL_HZ
            and nearest_m <= shove.within_m
            and self._ready()
        )
        if not self._begun or nearest_m < _KEEP_OFF_M:
            return
        next_m = (center_m + self._step_m).tolist()
        if any(math.dist(tip, next_m) < min(math.dist(tip, center_m), _PAYING_M) for tip in tips_m):
            return
        self._steps -= 1
        if self._piece.body not in loose:
            self._world.model.body_pos[self._piece.body] += self._step_m
        # Friction would not carry along what stands on it, since it moves with no velocity.
        for body in (touching | {self._piece.body}) & loose.keys():
            self._world.data.joint(loose[body].name).qpos[:3] += self._step_m

    def _touching(self) -> set[int]:
        return set().union(*map(self._world.touching, self._parts))


class ChangingLight(Mechanism):
    """Goes round a list of lights, each with the seconds for which it is on."""

    def __init__(self, world: World, schedule: Sequence[tuple[Light, float]]) -> None:
        self._world = world
        self._lights = [light for light, _ in schedule]
        self._ends = np.cumsum([round(seconds * CONTROL_HZ) for _, seconds in schedule]).tolist()

    def update(self) -> None:
        row = self._world.rows % self._ends[-1]
        self._world.light = self._lights[bisect_right(self._ends, row)]
