"""Tasks that begin where a grasp has just missed.

The robot stands anywhere that the thing can be reached from, with a hand shut where the thing is
not. Both vary by several times the room between the jaws, so no one motion recovers many episodes.
No reach bonus is paid, since the hand starts within its tiers.
"""

import math
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import chain

import numpy as np

from groundgym.household.expert import fetching, skills
from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.home.floor_plan import footprint
from groundgym.household.home.rooms import Home, NoRoomError, one_of, seen
from groundgym.household.tasks.prepare_coffee import POURING, WORK_M, PrepareCoffee
from groundgym.household.tasks.transfer import Chore
from groundgym.household.world.layout import Blueprint, Place
from groundgym.household.world.robot.shell import FINGERTIP_M
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Ladder
from groundgym.robot.links import SIDES, TOOL_OFFSET_M
from groundgym.robot.poses import shifted, upright
from groundgym.scenes.primitives import Floats
from groundgym.sim_bridge.robot import JOINTS, READY_ACTION

_ASIDE_M = 0.09
_SHORT_M, _HIGH_M = (0.12, 0.18), (0.0, 0.08)  # Of a grasp from the side.
_ABOVE_M = (0.01, 0.07)  # From the top of the tallest thing to the fingertips.
_BY_CHEST_M = 0.24
_END_M = 0.1  # A sofa's arms are no place for a hand.


def _misplaced(rng: np.random.Generator, stand: Place, ahead_m: float) -> Place:
    """Somewhere else that the work which is so far ahead of a stand can be done from."""
    back_m, left_m, turn_rad = rng.uniform((-0.02, -0.135, -0.15), (0.06, 0.135, 0.15))
    return stand.at(ahead_m, 0, 0, turn_rad).at(-ahead_m - back_m, left_m)


def _blind_robot(stand: Place) -> Pilot:
    """A pilot that sees nothing, to work out a posture with."""
    base = np.array([stand.x_m, stand.y_m, stand.yaw_rad])
    return Pilot({"base": base, "episode": np.zeros(3)}, READY_ACTION.copy())


def _after(
    attempt: Iterable[Floats | None], robot: Pilot, side: str, layout: Blueprint
) -> Blueprint:
    """The layout with the robot as an attempt leaves it, once its jaws have shut."""
    list(chain(attempt, robot.grip(side, 0.0), robot.wait(1)))
    return replace(layout, robot=robot.place, posture=tuple(robot.action[JOINTS].tolist()))


def _fall_short(rng: np.random.Generator, grasp: Floats, facing: Place | None = None) -> Floats:
    """A miss of a grasp from the side: short of it along the fingers, or along `facing`."""
    frame = Place(yaw_rad=facing.yaw_rad if facing else math.atan2(grasp[1, 2], grasp[0, 2]))
    x_m, y_m, z_m, _ = frame.at(
        -rng.uniform(*_SHORT_M), rng.uniform(-_ASIDE_M, _ASIDE_M), rng.uniform(*_HIGH_M)
    )
    return shifted(x_m, y_m, z_m) @ grasp


class ResumedChore:
    """A chore of one transfer. With `grasp_only`, it ends when the thing has been picked up."""

    def __init__(
        self, stage: Callable[[Home], Chore], rng: np.random.Generator, *, grasp_only: bool = False
    ) -> None:
        self.home = home = Home(rng, larger_by_m=0.4)
        chore = stage(home)
        home.decorate()
        (transfer,), self._grasp_only = chore.transfers, grasp_only
        self._transfer, self.instruction = transfer, chore.instruction

        thing, source, from_side = transfer.thing, transfer.source, transfer.from_side
        side, place = one_of(rng, SIDES), thing.piece.place
        pose = upright(place[:3], place.yaw_rad)
        stand = fetching.stand_for(source, pose, side, from_side=from_side)
        robot = _blind_robot(_misplaced(rng, stand, seen(stand, place).x_m))
        if home.floor_plan().slack_m(robot.place.at(-0.3, 0)[:2]) < 0:
            raise NoRoomError("there is no room for the robot to start in")
        grasp = fetching.grasp_pose(robot, side, pose, thing.hold, from_side=from_side)
        if from_side:
            missed = _fall_short(rng, grasp, stand)
        else:
            top_m = max(footprint(each.piece).z_m[1] for each in (thing, *transfer.unwanted))
            tips_m = grasp[2, 3] + TOOL_OFFSET_M - FINGERTIP_M
            x_m, y_m = rng.uniform(-_ASIDE_M, _ASIDE_M, size=2)
            missed = shifted(x_m, y_m, top_m + rng.uniform(*_ABOVE_M) - tips_m) @ grasp
            if abs(seen(source.edge, Place(*missed[:3, 3])).y_m) > source.width_m / 2 - _END_M:
                raise NoRoomError("there is no room for the hand to start in")
        robot.watch(missed)
        attempt = fetching.pose_for(robot, side, missed)
        self.layout = _after(attempt, robot, side, home.layout(robot=stand))

    def ladder(self, world: World) -> Ladder:
        grasping, placing = self._transfer.phases(world)
        return Ladder([replace(grasping, bonuses=()), *([] if self._grasp_only else [placing])])

    def expert(self, robot: Pilot) -> Script:
        yield from self._transfer.expert(robot, self.home)


class ResumedPouring(PrepareCoffee):
    instruction = POURING

    def __init__(self, rng: np.random.Generator) -> None:
        super().__init__(rng, first_phase=2)
        stand, place = self.errand.stand, self.home["bag"].place
        robot = _blind_robot(_misplaced(rng, stand, WORK_M))
        bag = upright(place[:3], place.yaw_rad)
        side = skills.nearer_hand(robot, bag)
        missed = _fall_short(rng, skills.from_front(robot, side, bag, height_m=0.06))
        if abs(seen(robot.place, Place(*missed[:3, 3])).y_m) < _BY_CHEST_M:
            raise NoRoomError("the arm would start against the body")
        robot.watch(missed)
        attempt = chain(
            skills.park(robot, lift_m=skills.WORKTOP_LIFT_M), robot.swing({side: missed})
        )
        self.layout = _after(attempt, robot, side, self.layout)

    def ladder(self, world: World) -> Ladder:
        return Ladder([replace(self.errand.phases(world)[0], bonuses=())])
