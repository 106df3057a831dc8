"""Tasks that begin where a grasp has just missed.

The robot's posture is the one that the expert's own grasp ends in, when it is aimed at where the
thing is not. No reach bonus is paid, since the hand starts within its tiers.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain

import numpy as np

from groundgym.household.expert import fetching, skills
from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.home.floor_plan import footprint
from groundgym.household.home.rooms import Home, NoRoomError, one_of
from groundgym.household.tasks.prepare_coffee import LIFT_M, POURING, PrepareCoffee, pour_beans
from groundgym.household.tasks.transfer import Chore
from groundgym.household.world.layout import Blueprint, Place
from groundgym.household.world.robot.shell import FINGERTIP_M
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Ladder
from groundgym.robot.links import GRIPPER_COLUMN, SIDES, TOOL_OFFSET_M
from groundgym.robot.poses import shifted, upright
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.robot import JOINTS, READY_ACTION

_ASIDE_M = 0.03
_SHORT_M = (0.085, 0.11)  # Of a grasp from the side.
_ABOVE_M = (0.01, 0.03)  # From the top of a thing to the fingertips.
_BACK_OFF_M = 0.14


def _blind_robot(stand: Place, name: str, believed: Floats) -> Pilot:
    """A pilot that sees nothing but a piece where it is believed to be."""
    base = np.array([stand.x_m, stand.y_m, stand.yaw_rad])
    return Pilot({"joints": READY_ACTION[JOINTS], "base": base, f"pose/{name}": believed})


def _after(attempt: Iterable[Floats | None], layout: Blueprint, stand: Place) -> Blueprint:
    """The layout with the robot as an attempt leaves it when its jaws have shut."""
    grippers = list(GRIPPER_COLUMN.values())
    row = next(row for row in attempt if row is not None and not row[grippers].all())
    return replace(layout, robot=stand, posture=tuple(row[JOINTS].tolist()))


def _fall_short(rng: np.random.Generator, place: Place, stand: Place) -> Floats:
    x_m, y_m, _, _ = Place(yaw_rad=stand.yaw_rad).at(
        -rng.uniform(*_SHORT_M), rng.uniform(-_ASIDE_M, _ASIDE_M)
    )
    return shifted(x_m, y_m) @ upright(place[:3], place.yaw_rad)


def _back_off(robot: Pilot) -> Script:
    """Open the shut hand, and take it back the way that it came."""
    side = min(SIDES, key=lambda side: robot.action[GRIPPER_COLUMN[side]])
    yield from robot.move(side, robot.tool_pose(side) @ shifted(z_m=-_BACK_OFF_M))
    yield from robot.grip(side, 1.0, seconds=0)


class ResumedChore:
    """A chore of one transfer. With `grasp_only`, it ends when the thing has been picked up."""

    def __init__(
        self, stage: Callable[[Home], Chore], rng: np.random.Generator, *, grasp_only: bool = False
    ) -> None:
        self._home = home = Home(rng, larger_by_m=0.4)
        chore = stage(home)
        home.decorate()
        (self._transfer,), self._grasp_only = chore.transfers, grasp_only
        self.instruction = chore.instruction

        thing, from_side = self._transfer.thing, self._transfer.from_side
        side, place = one_of(rng, SIDES), thing.piece.place
        pose = upright(place[:3], place.yaw_rad)
        stand = fetching.stand_for(self._transfer.source, pose, side, from_side=from_side)
        if home.floor_plan().slack_m(stand.at(-0.3, 0)[:2]) < 0:
            raise NoRoomError("there is no room for the robot to start in")
        if from_side:
            believed = _fall_short(rng, place, stand)
        else:
            tips_m = place.z_m + thing.hold.at_m[2] + TOOL_OFFSET_M - FINGERTIP_M
            rise_m = footprint(thing.piece).z_m[1] + rng.uniform(*_ABOVE_M) - tips_m
            x_m, y_m = rng.uniform(-_ASIDE_M, _ASIDE_M, size=2)
            believed = shifted(x_m, y_m, rise_m) @ pose
        robot = _blind_robot(stand, thing.name, believed)
        take = fetching.take(robot, thing.name, thing.hold, side=side, from_side=from_side)
        attempt = chain(fetching.get_ready(robot), take)
        self.layout = _after(attempt, home.layout(robot=stand), stand)

    def ladder(self, world: World) -> Ladder:
        grasping, placing = self._transfer.phases(world)
        return Ladder([replace(grasping, bonuses=()), *([] if self._grasp_only else [placing])])

    def expert(self, robot: Pilot) -> Script:
        yield from _back_off(robot)
        yield from fetching.get_ready(robot)
        yield from self._transfer.expert(robot, self._home)


class ResumedPouring(PrepareCoffee):
    instruction = POURING

    def __init__(self, rng: np.random.Generator) -> None:
        super().__init__(rng, first_phase=2)
        stand = self.errand.stand
        robot = _blind_robot(stand, "bag", _fall_short(rng, self.home["bag"].place, stand))
        attempt = chain(skills.park(robot, lift_m=LIFT_M), pour_beans(robot))
        self.layout = _after(attempt, self.layout, stand)

    def ladder(self, world: World) -> Ladder:
        return Ladder([replace(self.errand.phases(world)[0], bonuses=())])

    def expert(self, robot: Pilot) -> Script:
        yield from pour_beans(robot)
