"""A cloth in a running world, and the pinch that holds it.

Friction alone cannot pick a flat flex off a table, so the pinch is assisted: jaws that shut with
their tips at the cloth hold its nearest vertex until they open.
"""

import numpy as np

from groundgym.household.world.cloth.flex import TRIANGLES, vertices_m
from groundgym.household.world.simulation import Mechanism, World
from groundgym.scenes.primitives import Floats

_SHUT_GAP_M, _OPEN_GAP_M = 0.012, 0.018
_PINCH_REACH_M = 0.015  # From between the fingertips to the cloth.
_TEAR_M = 0.05  # A pinch slips when its vertex is held back by this much.
# Weights on a triangle's corners that give points about 1 cm apart.
_SAMPLES = np.array([(a, b, 8 - a - b) for a in range(9) for b in range(9 - a)]) / 8


class Sheet(Mechanism):
    """`pinched` maps each hand that holds the cloth to the vertex that it holds."""

    def __init__(self, world: World, name: str) -> None:
        self.name = name
        self.vertices_m = vertices_m(world.model, world.data, name)
        self.pinched: dict[str, int] = {}
        self._world = world
        self._open_sides = set(world.fingers)

    def update(self) -> None:
        for side, (outer, inner) in self._world.fingers.items():
            gap_m = np.linalg.norm(outer.center_m - inner.center_m)
            if side in self.pinched and (gap_m > _OPEN_GAP_M or self._strain_m(side) > _TEAR_M):
                self._let_go(side)
            if gap_m > _OPEN_GAP_M:
                self._open_sides.add(side)
            elif gap_m < _SHUT_GAP_M and side in self._open_sides:
                self._open_sides.remove(side)
                self._pinch(side, (outer.center_m + inner.center_m) / 2)

    def readings(self) -> dict[str, float]:
        return {f"hands_on_{self.name}": len(self.pinched)}

    def _pinch(self, side: str, tip_m: Floats) -> None:
        surface_m = _SAMPLES @ self.vertices_m[TRIANGLES]
        if np.linalg.norm(surface_m - tip_m, axis=2).min() > _PINCH_REACH_M:
            return
        model, data = self._world.model, self._world.data
        vertex = int(np.linalg.norm(self.vertices_m - tip_m, axis=1).argmin())
        tie = model.equality(f"{side}_pinch_{self.name}")
        tie.obj1id = model.body(f"{self.name}_{vertex}").id
        tie.data[:6] = (0, 0, 0, *self._in_hand_m(side, vertex))
        data.eq_active[tie.id] = True
        self.pinched[side] = vertex

    def _let_go(self, side: str) -> None:
        tie = self._world.model.equality(f"{side}_pinch_{self.name}")
        self._world.data.eq_active[tie.id] = False
        del self.pinched[side]

    def _in_hand_m(self, side: str, vertex: int) -> Floats:
        hand = self._world.data.body(f"{side}_hand")
        return (self.vertices_m[vertex] - hand.xpos) @ hand.xmat.reshape(3, 3)

    def _strain_m(self, side: str) -> float:
        anchor_m = self._world.model.equality(f"{side}_pinch_{self.name}").data[3:6]
        return float(np.linalg.norm(self._in_hand_m(side, self.pinched[side]) - anchor_m))
