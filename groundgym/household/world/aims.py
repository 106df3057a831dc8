"""How near a rung is to being earned, for shaped rewards and the state vector.

Each function gives a rung's `aim`. An aim only reads the world, so asking changes nothing.
"""

import math
from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from groundgym.household.world.predicates import Grasp
from groundgym.household.world.simulation import Box, World
from groundgym.rewards.ladder import Progress, Rung
from groundgym.scenes.primitives import Floats

_OPEN_M = 0.12  # Between the jaws.
_BETWEEN_JAWS_M = 0.04
_ARRIVED_M = 0.03
_POUR_FROM_M, _POUR_RAD = np.array([0, 0, 0.15]), math.radians(110)


class Aim(NamedTuple):
    """What to work on now. `at_m` is the place on it for a hand, if that is not its middle."""

    nearness: float  # From 0 to 1.
    thing: Box | None = None
    to_goal_m: Floats | None = None
    at_m: Floats | None = None


Aiming = Callable[[], Aim]


def aim_in_hand(progress: Progress) -> Aim:
    """Of the rungs that can be earned now, the aim of the nearest to that."""
    found = [_aim_of(rung) for rung in progress.rungs_in_hand()]
    return max(found, key=lambda aim: aim.nearness, default=Aim(0.0))


def _aim_of(rung: Rung) -> Aim:
    if rung.aim:
        return rung.aim()
    return to_grasp(rung.measure)() if isinstance(rung.measure, Grasp) else Aim(0.0)


def near(distance_m: float) -> float:
    """From 1 down to 0, steeply over the last centimetres and still sloping across a room."""
    return 0.5 / (1 + distance_m / 0.08) + 0.5 / (1 + distance_m)


def touch(world: World, piece: Box) -> float:
    """1 if a finger touches it, and otherwise by the nearest fingertip's distance."""
    if any(tip.body in world.touching(piece) for tip in world.fingertips):
        return 1.0
    return near(min(math.dist(tip.center_m, piece.center_m) for tip in world.fingertips))


def grip(world: World, piece: Box) -> float:
    """The better hand's way to a grip: coming near with open jaws, then shutting them on it."""
    best, bodies = 0.0, world.touching(piece)
    for side, (outer, inner) in world.fingers.items():
        fingers = (outer.body in bodies) + (inner.body in bodies)
        if fingers == 2:
            return 1.0
        distance_m = math.dist(world.tools[side].center_m, piece.center_m)
        opening = min(1.0, math.dist(outer.center_m, inner.center_m) / _OPEN_M)
        around = math.exp(-((distance_m / _BETWEEN_JAWS_M) ** 2))
        jaws = (1 - around) * opening * near(distance_m) / 2 + around * (1 - opening / 2)
        best = max(best, 0.6 * near(distance_m) + 0.3 * jaws)
    return best


def to_touch(world: World, names: Callable[[], Collection[str]]) -> Aiming:
    """Put a finger on the nearest of some pieces."""

    def aim() -> Aim:
        found = [Aim(touch(world, piece), piece) for piece in map(world.__getitem__, names())]
        return max(found, key=lambda each: each.nearness, default=Aim(1.0))

    return aim


def to_grasp(grasp: Grasp) -> Aiming:
    """Reach, grip and lift. A rung whose measure is `grasped` has this aim unless given another."""
    return to_work(grasp.world, grasp.name, grasp.share)


def to_work(world: World, name: str, share: Callable[[], float]) -> Aiming:
    """Grip a piece, and raise a share from 0 to 1."""
    piece = world[name]
    return lambda: Aim((grip(world, piece) + _unit(share())) / 2, piece)


def to_move(
    world: World, handle: str, joint: str, *, to: float, done: Callable[[], bool] = lambda: False
) -> Aiming:
    """By a handle, take a hinge or a slide from 0 as far as `to`, or with `to=0` back again."""
    piece, position = world[handle], world.data.joint(joint).qpos
    travel = world.model.joint(joint).range.item(1)

    def aim() -> Aim:
        share = _unit(position.item() / to if to else 1 - position.item() / travel)
        return Aim(1.0 if done() else (touch(world, piece) + share) / 2, piece)

    return aim


def to_carry(world: World, name: str, part: str, goal_m: Callable[[], Floats]) -> Aiming:
    """Keep hold of a piece, and bring a part of it to a point."""
    piece, moved = world[name], world[part]

    def aim() -> Aim:
        gap_m = goal_m() - moved.center_m
        return Aim((grip(world, piece) + near(math.hypot(*gap_m))) / 2, piece, gap_m)

    return aim


def to_pour(world: World, name: str, mouth: str, into: str) -> Aiming:
    """Carry a piece's mouth over a zone, and tip it there."""
    target, lip = world[into], world[mouth]
    carrying = to_carry(world, name, mouth, lambda: target.center_m + _POUR_FROM_M)

    def aim() -> Aim:
        carried = carrying()
        tipped = _unit(lip.tilt_rad() / _POUR_RAD) * _unit(2 * carried.nearness - 1) ** 2
        return carried._replace(nearness=0.8 * carried.nearness + 0.2 * tipped)

    return aim


def to_put(world: World, name: str, zone: str, *, part: str = "", on_top: bool = False) -> Aiming:
    """Carry a piece, or a `part` of it, into a zone or `on_top` of a piece, and let go there."""
    piece, moved, box = world[name], world[part or name], world[zone]

    def aim() -> Aim:
        local_m = box.to_local(moved.center_m)
        nearest_m = local_m.clip(-box.half_size_m, box.half_size_m)
        if on_top:
            nearest_m[2] += piece.half_size_m[2]
        gap_m = box.to_world(nearest_m) - moved.center_m
        distance_m = math.hypot(*gap_m)
        is_free = world.touching(piece).isdisjoint(world.robot_bodies)
        # Once it is there, opening the hand must cost nothing.
        hand = 0.9 * grip(world, piece) if distance_m > _ARRIVED_M else 0.9 + 0.1 * is_free
        return Aim(0.6 * hand + 0.4 * near(distance_m), piece, gap_m)

    return aim


def to_take_out(world: World, name: str, zone: str) -> Aiming:
    """Grip a piece, and take the whole of it past a side of a zone."""
    piece, box = world[name], world[zone]
    clear_m = box.half_size_m[:2] + piece.half_size_m[:2].max()
    return to_work(world, name, lambda: np.abs(box.to_local(piece.center_m)[:2] / clear_m).max())


def _unit(share: float) -> float:
    return min(max(float(share), 0.0), 1.0)
