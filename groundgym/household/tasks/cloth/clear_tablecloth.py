"""Move everything off the coffee table's cloth, onto the bare top. This cloth is only drawn."""

from collections.abc import Callable

import numpy as np

from groundgym.household.expert import fetching
from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.home import stations
from groundgym.household.home.rooms import Home, one_of, seen
from groundgym.household.home.things import Thing, make_thing
from groundgym.household.world import aims
from groundgym.household.world import predicates as is_
from groundgym.household.world.layout import Piece, Place
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import AnyOrder, Phase, Rung
from groundgym.robot.poses import upright
from groundgym.scenes.catalogue.item import BRIGHT, PAINTS
from groundgym.scenes.catalogue.parts import box
from groundgym.scenes.primitives import Pattern, Surface

_CLOTH_M = (0.42, 0.5)
_KINDS = ("wallet", "glasses case", "remote control", "power bank", "can", "paper cup")
_SLOTS_M = ((0.1, -0.12), (0.1, 0.12), (-0.08, -0.12), (-0.08, 0.12))  # The front row first.
_ASIDE_M = 0.34  # From the cloth's middle, where the expert puts things.


def share_off(world: World, name: str, cloth: str) -> Callable[[], float]:
    """How much of the box around a piece, seen from above, is beyond the edges of a fixed cloth."""
    piece, under = world[name], world[cloth]
    half_m = piece.half_size_m
    last_m, share = [0.0] * 3, 0.0

    def measure() -> float:
        nonlocal last_m, share
        center_m = piece.center_m.round(4).tolist()
        if center_m != last_m:  # Most things lie still most of the time.
            middle_m = np.abs(under.to_local(piece.center_m))
            reach_m = np.abs(under.rotation.T @ piece.rotation) @ half_m
            beyond = np.clip((middle_m + reach_m - under.half_size_m) / (2 * reach_m), 0, 1)
            last_m, share = center_m, float(1 - (1 - beyond[0]) * (1 - beyond[1]))
        return share

    return measure


class Clearing:
    """Two to four things on a cloth, on a home's coffee table. They may be pushed or carried."""

    instruction = (
        "Move everything off the tablecloth and leave it on the bare top of the same coffee table."
    )

    def __init__(self, home: Home) -> None:
        rng = home.rng
        self._table = stations.station(home, "coffee table")
        middle = self._table.spot(rng, 0.9, inset_m=_CLOTH_M[0] / 2)
        self.stand = self._table.stand(middle[:2], ahead_m=0.0)
        color = one_of(rng, BRIGHT)
        red, green, blue = (0.5 + channel / 2 for channel in PAINTS[color])
        checks = Surface((red, green, blue), pattern=Pattern.CHECKER, pattern_size_m=0.04)
        depth_m, width_m = _CLOTH_M
        hem = box((depth_m / 2, depth_m / 2 + 0.001), width_m, (-0.06, 0), checks)
        home.add(Piece(name="cloth_hem", trim=[hem], place=middle))
        home.add(Piece(name="cloth", trim=[box(*_CLOTH_M, (0, 0.0005), checks)], place=middle))

        count = int(rng.integers(2, 5))
        slots = sorted(rng.permutation(len(_SLOTS_M))[:count])
        self.moves: list[tuple[Thing, Place]] = []
        for slot, kind in zip(slots, rng.permutation(_KINDS).tolist(), strict=False):
            x_m, y_m = _SLOTS_M[slot]
            dx_m, dy_m, turn_rad = rng.uniform(-1, 1, size=3) * (0.008, 0.035, 0.6)
            thing = make_thing(rng, kind, against=color)
            thing = thing.at(middle.at(x_m + dx_m, y_m + dy_m, yaw_rad=turn_rad))
            home.add(thing.piece)
            self.moves.append((thing, middle.at(x_m, np.sign(y_m) * _ASIDE_M)))

    def phases(self, world: World) -> list[AnyOrder]:
        return [AnyOrder([[self._phase(world, thing.name)] for thing, _ in self.moves])]

    def _phase(self, world: World, name: str) -> Phase:
        table, off = self._table.name, share_off(world, name, "cloth")
        over_table = is_.over(world, name, f"{table}_top")
        placed = is_.steady(
            world, name, is_.supported_by(world, name, table), over_table, lambda: off() == 1
        )
        moving = aims.to_take_out(world, name, "cloth")
        putting = aims.to_put(world, name, table, on_top=True)
        rungs = [
            Rung(f"move_{name}", 0.9, lambda: off() and off() * over_table(), aim=moving),
            Rung(f"place_{name}", 2.1, placed, revocable=True, aim=putting),
        ]
        return Phase(rungs, bonuses=[is_.reach_bonus(world, name)])

    def expert(self, robot: Pilot, home: Home) -> Script:
        yield from robot.look()
        for thing, place in sorted(self.moves, key=lambda move: not robot.grip_on(move[0].name)):
            if not robot.is_due(f"place_{thing.name}"):
                continue
            at_m = robot.pose(thing.name)[:3, 3]
            ahead_m, left_m, _, _ = seen(self.stand, Place(*at_m))
            if robot.grip_on(thing.name) or (ahead_m < 0.75 and abs(left_m) < 0.45):
                yield from fetching.go_to(robot, home, self.stand)
            elif self._table.has_over_it(at_m):
                yield from fetching.approach(robot, home, self._table, robot.pose(thing.name))
            else:
                continue
            grip = yield from fetching.take(robot, thing.name, thing.hold)
            yield from fetching.go_to(robot, home, self.stand)
            spot, width_m = upright(place[:3], place.yaw_rad), thing.hold.width_m
            yield from fetching.put(robot, grip, spot, width_m=width_m, rim_m=place.z_m + 0.08)
