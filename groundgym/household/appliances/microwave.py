"""A microwave with a door and a clockwork knob."""

import math

from groundgym.household.appliances.doors import door, door_shut
from groundgym.household.world.layout import Joint, Piece, Place, Zone
from groundgym.household.world.simulation import Decal, World
from groundgym.rewards.ladder import Predicate
from groundgym.scenes.catalogue import cabinets, food
from groundgym.scenes.primitives import Vec3
from groundgym.sim_bridge.robot import CONTROL_HZ

_X_M, _Y_M, _Z_M = cabinets.MICROWAVE_CAVITY_M
PLATE_SPOT = Place(-0.02 - food.PLATE_RADIUS_M, sum(_Y_M) / 2, _Z_M[0])

START_RAD = math.radians(30)
_HOME_RAD = math.radians(2)
_DAMPING, _SPRING = 0.1, 0.01
_LEAST_ROWS = 3 * CONTROL_HZ  # Left alone, the knob takes longer than this from its start.


def microwave(color: Vec3) -> Piece:
    middle_m = (sum(_X_M) / 2, sum(_Y_M) / 2, sum(_Z_M) / 2)
    half_size_m = (_X_M[1] - middle_m[0], _Y_M[1] - middle_m[1], _Z_M[1] - middle_m[2])
    return Piece(
        name="microwave",
        **cabinets.microwave(color)._asdict(),
        zones={"in_microwave": Zone(middle_m, half_size_m)},
        children=[
            door(
                "microwave",
                cabinets.microwave_door(color),
                hinge_y_m=-cabinets.MICROWAVE_SIZE_M[1] / 2,
                handle=Place(cabinets.MICROWAVE_DOOR_M, 0.34, 0.16),
                mass_kg=1.2,
                trim=[cabinets.microwave_window(lit=False)],
            ),
            Piece(
                name="knob",
                **cabinets.knob()._asdict(),
                place=Place(*cabinets.KNOB_M),
                mass_kg=0.02,
                hinge=Joint(axis=(-1, 0, 0), travel=math.pi, damping=_DAMPING, spring=_SPRING),
            ),
        ],
    )


def seconds_to_run(wound_rad: float) -> float:
    """Until the knob is home. Its spring is still wound by a radian there."""
    return _DAMPING / _SPRING * math.log((1 + wound_rad) / (1 + _HOME_RAD))


class Heating:
    """The light is on from when the robot winds the knob until that has run home.

    Opening the door puts it out. Food is hot once it has been `loaded` through a whole cycle.
    """

    def __init__(self, world: World, loaded: Predicate) -> None:
        self.running = False
        self.food_is_hot = False
        self._world, self._loaded = world, loaded
        self._knob, self._knob_rad = world["knob"], world.data.joint("knob").qpos
        self._door, self._door_shut = world["microwave_hinge"], door_shut(world, "microwave")
        self._heated_rows = 0

    def update(self) -> None:
        knob_rad = self._knob_rad.item()
        if not self.running:
            if knob_rad >= START_RAD and self._door_shut() and self._robot_at_knob():
                self.running, self._heated_rows = True, 0
        elif not self._door_shut():
            self.running = False
        elif knob_rad <= _HOME_RAD:
            self.running = False
            self.food_is_hot |= self._heated_rows >= _LEAST_ROWS
        elif self._loaded():
            self._heated_rows += 1

    def _robot_at_knob(self) -> bool:
        return not self._world.touching(self._knob).isdisjoint(self._world.robot_bodies)

    def decals(self) -> list[Decal]:
        return [Decal(self._door, [cabinets.microwave_window(lit=True)])] if self.running else []

    def readings(self) -> dict[str, float]:
        return {"microwave_running": self.running, "food_is_hot": self.food_is_hot}
