"""Choosing things by touching them, within a budget."""

from collections.abc import Collection

import numpy as np

from groundgym.household.world.aims import Aim, to_touch
from groundgym.household.world.simulation import Mechanism, World
from groundgym.rewards.ladder import Ladder, Phase, Rung


class Touches(Mechanism):
    """The loose pieces that a finger has touched, in order, until `budget` of them have been.

    Of those first touched in the same row, the targets come last, so a hedge gains nothing.
    """

    def __init__(self, world: World, targets: Collection[str], *, budget: int) -> None:
        self.touched: list[str] = []
        self._world, self._targets, self._budget = world, frozenset(targets), budget
        self._is_finger = np.isin(world.model.geom_bodyid, [tip.body for tip in world.fingertips])
        self._felt: set[int] = set()  # Bodies, in this row so far.
        world.after_substep = self._feel
        self._owners = {
            world[part.name].body: piece.name
            for piece in world.loose.values()
            for part in piece.family()
        }

    def share_found(self) -> float:
        return len(self._targets.intersection(self.touched)) / len(self._targets)

    def spent(self) -> bool:
        return len(self.touched) == self._budget

    def _feel(self) -> None:
        pairs = self._world.data.contact.geom
        fingers = self._is_finger[pairs]
        if fingers.any():
            self._felt.update(self._world.model.geom_bodyid[pairs[fingers[:, ::-1]]].tolist())

    def update(self) -> None:
        new = {self._owners[body] for body in self._felt & self._owners.keys()} - {*self.touched}
        self.touched += sorted(new, key=lambda name: (name in self._targets, name))
        del self.touched[self._budget :]
        self._felt.clear()

    def readings(self) -> dict[str, float]:
        return {"things_touched": len(self.touched)} | {f"touched/{n}": 1 for n in self.touched}


def touch_ladder(
    world: World, targets: Collection[str], *, spare: int, ending: str, timeout_s: float
) -> Ladder:
    """One point, shared among the targets. The episode ends after `spare` more things than that."""
    touches = world.install(Touches(world, targets, budget=len(targets) + spare))
    touching = to_touch(world, lambda: [name for name in targets if name not in touches.touched])

    def aim() -> Aim:
        nearest = touching()
        return nearest._replace(nearness=touches.share_found() + nearest.nearness / len(targets))

    phase = Phase([Rung("touch_targets", 1, touches.share_found, aim=aim)])
    return Ladder([phase], ending=lambda: ending if touches.spent() else "", timeout_s=timeout_s)
