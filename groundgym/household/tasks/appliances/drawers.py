"""Take something out of the coffee table's drawer, or put something away in it."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from groundgym.household.appliances.drawer import DRAWER_SPOT, SHUT_M
from groundgym.household.expert import fetching, handles
from groundgym.household.expert.pilot import Pilot, Script, SetbackError
from groundgym.household.expert.skills import LEFTWARD, OTHER_SIDE
from groundgym.household.home.rooms import Home, Station, one_of, seen, shuffled
from groundgym.household.home.stations import Receptacle, container, station
from groundgym.household.home.things import Thing, make_thing, scatter
from groundgym.household.tasks.appliances.staging import add_drawer_table, before
from groundgym.household.tasks.base import Choice
from groundgym.household.tasks.transfer import Transfer
from groundgym.household.tasks.transfers.belongings import to_container
from groundgym.household.world import aims
from groundgym.household.world import predicates as is_
from groundgym.household.world.layout import Place
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Phase, Rung
from groundgym.robot.poses import seen_from, shifted
from groundgym.scenes.catalogue import cabinets

_PULL_M, _OFF_M = 0.3, 0.78
_STEP_IN_M = 0.08
_ASIDE_M = 0.1  # From the drawer's middle to each of its two places for things.


def _stand(table: Place, side: str) -> Place:
    """Where a hand has room to pull the drawer past the body."""
    return before(table, _OFF_M, 0.08 * LEFTWARD[side])


def _opening_m(robot: Pilot, table: Place) -> float:
    return seen(table, Place(*robot.pose("drawer")[:3, 3])).x_m + cabinets.DRAWER_SIZE_M[0] / 2


def _is_in_drawer(robot: Pilot, name: str) -> bool:
    at_m = seen_from(robot.pose("in_drawer"), robot.pose(name))[:3, 3]
    return bool((2 * np.abs(at_m) < np.add(cabinets.DRAWER_SIZE_M, 0.02)).all())


def _open_and_step_in(robot: Pilot, home: Home, table: Place, side: str) -> Script:
    if _opening_m(robot, table) < _PULL_M - 0.03:
        yield from handles.shuffle_to(robot, home, _stand(table, side))
        yield from handles.slide_drawer(robot, side, _PULL_M - _opening_m(robot, table))
    yield from handles.shuffle_to(robot, home, _stand(table, side).at(_STEP_IN_M, 0))


def _drawer_station(table: Place) -> Station:
    return Station("drawer", table.at(0, 0, DRAWER_SPOT.z_m), cabinets.DRAWER_SIZE_M[1])


def fill_drawer(home: Home, kinds: Sequence[str], first_side: str = "left") -> list[Thing]:
    """Put two things in the home's drawer, side by side."""
    rng, table, things = home.rng, add_drawer_table(home), []
    for kind, side in zip(kinds, (first_side, OTHER_SIDE[first_side]), strict=True):
        x_m, y_m = rng.uniform(-0.015, 0.015, size=2)
        spot = table.at(*DRAWER_SPOT).at(x_m, y_m - _ASIDE_M * LEFTWARD[side])
        things.append(make_thing(rng, kind).at(spot.at(0, 0, yaw_rad=rng.uniform(-0.3, 0.3))))
        home.add(things[-1].piece)
    return things


class RetrieveFromDrawer:
    """The drawer holds two things. The first of `kinds` is the one that is asked for."""

    def __init__(
        self,
        home: Home,
        *,
        kinds: Sequence[str] = (),
        into: str = "",
        unwanted: Sequence[Thing] = (),
    ) -> None:
        rng, table = home.rng, add_drawer_table(home)
        self._side = one_of(rng, ("left", "right"))
        # In the middle, or where the robot starts would tell which of the two is wanted.
        self._table, self.stand = table, before(table, _OFF_M, 0)
        kinds = kinds or rng.permutation(["wallet", "glasses case"]).tolist()
        thing, other = fill_drawer(home, kinds, self._side)
        into = into or one_of(rng, ("tote", "basket"))
        target = container(home, into, station(home, "sideboard"))
        self.transfer = to_container(thing, _drawer_station(table), target, [other, *unwanted])
        self.choice = Choice([thing.name], [each.name for each in self.transfer.unwanted])
        self.instruction = (
            f"Open the coffee table's drawer, take out the {kinds[0]}, carry it to the {into} on "
            "the sideboard and leave it inside. The drawer may stay open."
        )

    def phases(self, world: World) -> list[Phase]:
        take, put = self.transfer.phases(world)
        bonuses = [is_.reach_bonus(world, "drawer_handle"), *take.bonuses]
        return [replace(take, bonuses=bonuses), put]

    def expert(self, robot: Pilot, home: Home) -> Script:
        thing = self.transfer.thing
        yield from fetching.empty_hands(robot, home, but=thing.name)
        if _is_in_drawer(robot, thing.name):
            if not robot.grip_on(thing.name):
                yield from _open_and_step_in(robot, home, self._table, self._side)
            yield from fetching.take(robot, thing.name, thing.hold, side=self._side)
        x_m, y_m, _, turn_rad = seen(_stand(self._table, self._side), robot.place)
        if robot.grip_on(thing.name) and x_m > -0.2 and abs(y_m) + abs(turn_rad) < 0.2:
            yield from fetching.get_ready(robot)
            yield from robot.drive(-0.22 - x_m)  # The floor plan does not know that it is out.
        yield from self.transfer.expert(robot, home)


class SofaToDrawer:
    def __init__(self, home: Home) -> None:
        rng, sofa = home.rng, station(home, "sofa")
        self._table = add_drawer_table(home)
        thing, other = shuffled(rng, scatter(home, sofa, ["wallet", "notebook"]))
        kind, self.stand = thing.kind, sofa.stand(sofa.edge[:2])
        drawer = Receptacle(
            "drawer", "in_drawer", _drawer_station(self._table), cabinets.DRAWER_SIZE_M[2]
        )
        grasp, self._points = (5, 3) if kind == "notebook" else (3, 2)
        self.transfer = Transfer(thing, sofa, drawer, (grasp, self._points), unwanted=[other])
        self.choice = Choice([thing.name], [other.name])
        self.instruction = (
            f"Pick up the {kind} from the sofa, open the coffee table's drawer, put the {kind} "
            "inside it and shut the drawer."
        )

    def phases(self, world: World) -> list[Phase]:
        transfer, name = self.transfer, self.transfer.thing.name
        take, put = transfer.phases(world)
        shut = is_.shut(world, "drawer", within_m=SHUT_M)
        stowed = is_.steady(world, name, shut, *transfer.conditions(world))
        shutting = aims.to_move(world, "drawer_handle", "drawer", to=0.0)
        rungs = [
            replace(put.rungs[0], revocable=False),
            Rung("shut_drawer", self._points, stowed, revocable=True, aim=shutting),
        ]
        return [take, Phase(rungs, bonuses=[*put.bonuses, is_.reach_bonus(world, "drawer_handle")])]

    def expert(self, robot: Pilot, home: Home) -> Script:
        table, name = self._table, self.transfer.thing.name
        yield from robot.look()
        is_loose_inside = _is_in_drawer(robot, name) and not robot.grip_on(name)
        if robot.is_due(self.transfer.stage("grasp")) or not is_loose_inside:
            yield from self._stow(robot, home)
        side = "left" if seen(table, robot.place).y_m > 0 else "right"
        yield from handles.shuffle_to(robot, home, _stand(table, side))
        yield from handles.slide_drawer(robot, side, -_opening_m(robot, table))

    def _stow(self, robot: Pilot, home: Home) -> Script:
        grip = yield from self.transfer.fetch(robot, home)
        yield from _open_and_step_in(robot, home, self._table, OTHER_SIDE[grip.side])
        drawer, (depth_m, _, height_m) = robot.pose("drawer"), cabinets.DRAWER_SIZE_M
        spot = drawer @ shifted(
            depth_m / 2 + DRAWER_SPOT.x_m, -_ASIDE_M * LEFTWARD[grip.side], cabinets.DRAWER_WALL_M
        )
        width_m, rim_m = self.transfer.thing.hold.width_m, drawer[2, 3] + height_m + 0.05
        yield from fetching.put(robot, grip, spot, width_m=width_m, rim_m=rim_m)
        if not _is_in_drawer(robot, grip.name):
            raise SetbackError(f"the {grip.name} is not in the drawer")
