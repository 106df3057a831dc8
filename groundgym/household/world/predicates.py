"""Conditions on the world, from which tasks declare their ladders.

Each function here returns a predicate. Those that watch something over time start afresh whenever
they have not been asked for a step.
"""

import itertools
import math
from collections.abc import Callable, Sequence
from operator import call

import numpy as np

from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Bonus, Predicate
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.robot import CONTROL_HZ

_STEADY_M = 0.002
_STEADY_TURN = 0.05  # Between rotation matrices: about 2 degrees.
_GRASP_ROWS = 2 * CONTROL_HZ
_GRASP_ALOFT_ROWS = CONTROL_HZ // 2  # A dragged object skips off its support for a moment.
_GRASP_CARRY_M = 0.10
_GRASP_SLIP_M = 0.03
_LEG_M = 0.2
_ARRIVED_M = 0.7
_EN_ROUTE_TIMEOUT_S = 120.0
_CORNERS = np.array(list(itertools.product((-1.0, 1.0), repeat=3)))


def all_of(*predicates: Predicate) -> Predicate:
    return lambda: all(map(call, predicates))


def none_of(*predicates: Predicate) -> Predicate:
    return lambda: not any(map(call, predicates))


def tilted(world: World, name: str, *, over_deg: float) -> Predicate:
    rotation, limit = world[name].rotation, math.cos(math.radians(over_deg))
    return lambda: rotation.item(2, 2) < limit


def upright(world: World, name: str, *, within_deg: float) -> Predicate:
    is_tilted = tilted(world, name, over_deg=within_deg)
    return lambda: not is_tilted()


def on_floor(world: World, name: str) -> Predicate:
    """Its middle is no higher than it could be while some corner touches the floor."""
    piece = world[name]
    center_m, radius_m = piece.center_m, math.hypot(*piece.half_size_m)
    return lambda: center_m.item(2) < radius_m


def over(world: World, name: str, zone: str) -> Predicate:
    """Its middle is in the zone, or straight above it."""
    piece, box = world[name], world[zone]
    depth_m, width_m, height_m = box.half_size_m.tolist()

    def holds() -> bool:
        x_m, y_m, z_m = box.to_local(piece.center_m).tolist()
        return abs(x_m) <= depth_m and abs(y_m) <= width_m and z_m >= -height_m

    return holds


def inside(world: World, name: str, zone: str) -> Predicate:
    """Its middle is in the zone."""
    piece, box = world[name], world[zone]
    return lambda: bool((np.abs(box.to_local(piece.center_m)) <= box.half_size_m).all())


def outside(world: World, name: str, zone: str) -> Predicate:
    """The whole of it is beyond one face of the zone."""
    piece, box = world[name], world[zone]

    def holds() -> bool:
        corners = box.to_local(piece.to_world(_CORNERS * piece.half_size_m)) / box.half_size_m
        return bool(corners.min(axis=0).max() > 1 or corners.max(axis=0).min() < -1)

    return holds


def shut(world: World, name: str, *, within_m: float) -> Predicate:
    """A sliding piece is at the start of its travel."""
    opening_m = world.data.joint(name).qpos
    return lambda: opening_m.item() <= within_m


def resting_on(world: World, name: str, support: str) -> Predicate:
    """It touches the support, and no part of the robot."""
    piece, support_body = world[name], world[support].body

    def holds() -> bool:
        bodies = world.touching(piece)
        return support_body in bodies and bodies.isdisjoint(world.robot_bodies)

    return holds


def supported_by(world: World, name: str, support: str) -> Predicate:
    """It rests on the support, or on a heap of loose pieces that does, and the robot touches
    nothing in that heap."""
    piece, support_body = world[name], world[support].body
    loose = {body: world[other.name] for body, other in world.loose.items()}

    def holds() -> bool:
        heap, seen = [piece], {piece.body}
        for member in heap:
            bodies = world.touching(member)
            if not bodies.isdisjoint(world.robot_bodies):
                return False
            if support_body in bodies:
                return True
            heap += [loose[body] for body in bodies - seen if body in loose]
            seen |= bodies
        return False

    return holds


def _gripping_side(world: World, bodies: set[int]) -> str | None:
    for side, (outer, inner) in world.fingers.items():
        if outer.body in bodies and inner.body in bodies:
            return side
    return None


def held(world: World, name: str, *, load: Sequence[str] = ()) -> Predicate:
    """Both fingers of one hand touch it, and nothing but the robot and its own `load` does."""
    piece, allowed = world[name], world.robot_bodies | {world[other].body for other in load}

    def holds() -> bool:
        bodies = world.touching(piece)
        return bodies <= allowed and _gripping_side(world, bodies) is not None

    return holds


class Grasp:
    """The predicate of `grasped`, which can also say how near it has come."""

    def __init__(self, world: World, name: str, load: Sequence[str]) -> None:
        self.world, self.name = world, name
        self._piece, self._is_held = world[name], held(world, name, load=load)
        self._first_row, self._next_row, self._supported_row = 0, -1, 0
        self._start_m = self._grip_m = np.zeros(3)

    def __call__(self) -> bool:
        world, center_m = self.world, self._piece.center_m
        side = _gripping_side(world, world.touching(self._piece))
        if side is None:
            return False
        in_hand_m = world.tools[side].to_local(center_m)
        if world.rows != self._next_row or _distance(in_hand_m, self._grip_m) > _GRASP_SLIP_M:
            self._first_row, self._start_m, self._grip_m = world.rows, center_m.copy(), in_hand_m
        self._next_row = world.rows + 1
        if not self._is_held():
            self._supported_row = world.rows
        return (
            world.rows - self._first_row >= _GRASP_ROWS
            and _distance(center_m, self._start_m) >= _GRASP_CARRY_M
            and world.rows - self._supported_row >= _GRASP_ALOFT_ROWS
        )

    def share(self) -> float:
        """The mean share of its three conditions, as of this row. A rise stands in for the last."""
        rows, center_m = self.world.rows, self._piece.center_m
        if self._next_row != rows + 1:
            return 0.0
        aloft = (rows - max(self._supported_row, self._first_row)) / _GRASP_ALOFT_ROWS
        shares = (
            (rows - self._first_row) / _GRASP_ROWS,
            _distance(center_m, self._start_m) / _GRASP_CARRY_M,
            max(aloft, (center_m.item(2) - self._start_m.item(2)) / _GRASP_SLIP_M),
        )
        return sum(min(share, 1.0) for share in shares) / len(shares)


def grasped(world: World, name: str, *, load: Sequence[str] = ()) -> Grasp:
    """It has been gripped for 2 s and 10 cm, slipping under 3 cm, and `held` for 0.5 s."""
    return Grasp(world, name, load)


def steady(world: World, name: str, *conditions: Predicate, seconds: float = 1.0) -> Predicate:
    """The conditions have all held for `seconds`, while it stayed within 2 mm of one place."""
    piece, all_hold, rows = world[name], all_of(*conditions), round(seconds * CONTROL_HZ)
    first_row, next_row = 0, -1
    start_m, start_rotation = np.zeros(3), np.zeros(9)

    def holds() -> bool:
        nonlocal first_row, next_row, start_m, start_rotation
        if not all_hold():
            return False
        rotation = piece.rotation.ravel()
        if (
            world.rows != next_row
            or _distance(piece.center_m, start_m) > _STEADY_M
            or _distance(rotation, start_rotation) > _STEADY_TURN
        ):
            first_row, start_m, start_rotation = world.rows, piece.center_m.copy(), rotation.copy()
        next_row = world.rows + 1
        return world.rows - first_row >= rows

    return holds


def gained(amount: Callable[[], float], *, at_least: float) -> Predicate:
    """The amount has risen so much since this was first asked, which is when its rung opened."""
    start: float | None = None

    def holds() -> bool:
        nonlocal start
        if start is None:
            start = amount()
        return amount() - start >= at_least

    return holds


def reach_bonus(world: World, name: str) -> Bonus:
    """The approach and touch bonus, by the nearest fingertip's distance to the piece's middle."""
    piece, tips = world[name], world.fingertips
    finger_bodies = {finger.body for finger in tips}

    def distance_m() -> float:
        if not finger_bodies.isdisjoint(world.touching(piece)):
            return 0.0
        center_m = piece.center_m.tolist()
        return min(math.dist(tip.center_m.tolist(), center_m) for tip in tips)

    return Bonus(f"reach_{name}", distance_m)


def route_bonus(world: World, destination: str, *, carrying: str) -> Bonus:
    """The navigation bonus: 0.2 for each 0.2 m of new approach, with a longer timeout on the way.

    It follows a piece while that is gripped. The tiers come from where things start, so a detour
    cannot add any.
    """
    mover, goal_m = world[carrying], world[destination].center_m

    def gap_m() -> float:
        return math.dist(mover.center_m.tolist()[:2], goal_m.tolist()[:2])

    def distance_m() -> float:
        return gap_m() if _gripping_side(world, world.touching(mover)) else math.inf

    legs = int((gap_m() - _ARRIVED_M) / _LEG_M)
    tiers = [(_ARRIVED_M + leg * _LEG_M, 0.2) for leg in reversed(range(legs))]
    return Bonus(f"carry_{carrying}", distance_m, tiers, timeout_s=_EN_ROUTE_TIMEOUT_S)


def _distance(a: Floats, b: Floats) -> float:
    return math.dist(a.tolist(), b.tolist())  # Several times faster than NumPy on so few numbers.
