"""Moving a thing somewhere: how that is scored, and how the expert does it."""

import math
from collections.abc import Callable, Generator, Sequence
from dataclasses import KW_ONLY, dataclass, replace

from groundgym.household.expert import fetching
from groundgym.household.expert.pilot import Grip, Pilot, Script, SetbackError
from groundgym.household.expert.skills import Grasping
from groundgym.household.home.rooms import Home, Station
from groundgym.household.home.stations import Receptacle
from groundgym.household.home.things import Thing
from groundgym.household.tasks.base import Choice
from groundgym.household.world import aims
from groundgym.household.world import predicates as is_
from groundgym.household.world.layout import Place
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import AnyOrder, Phase, Predicate, Rung
from groundgym.robot.poses import shifted, upright
from groundgym.scenes.primitives import Floats

_SETTLE_LOOKS = 4  # Half a second apart. A can may roll about in its bin for that long.


@dataclass(frozen=True)
class Transfer:
    """`points` are for the grasp and the placement, with an optional one between them for holding
    the thing over its target. The placement is revocable."""

    thing: Thing
    source: Station
    target: Receptacle
    points: tuple[float, ...]
    _: KW_ONLY
    route_bonus: bool = True
    unwanted: Sequence[Thing] = ()  # The placement does not hold while one is in the target too.
    within_deg: float | None = None  # How upright it has to stand.
    also: Callable[[World], Predicate] | None = None  # One more condition on the placement.
    from_side: bool = False  # The expert takes it from under a shelf.
    side: str | None = None  # The expert's hand, if not the nearer one.
    suffix: str = ""  # Of its stages' names, in a ladder that has handled the thing before.

    def stage(self, verb: str) -> str:
        """The name of its "grasp" or its "place" stage."""
        return f"{verb}_{self.thing.name}{self.suffix}"

    def conditions(self, world: World) -> list[Predicate]:
        """What has to hold, for a steady second, for the thing to be in place."""
        name, target = self.thing.name, self.target
        conditions = [
            is_.supported_by(world, name, target.name),
            is_.inside(world, name, target.zone),
            is_.none_of(*(is_.inside(world, other.name, target.zone) for other in self.unwanted)),
        ]
        if self.within_deg is not None:
            conditions.append(is_.upright(world, name, within_deg=self.within_deg))
        if self.also:
            conditions.append(self.also(world))
        return conditions

    def grasping(self, world: World) -> Phase:
        name = self.thing.name
        rung = Rung(self.stage("grasp"), self.points[0], is_.grasped(world, name))
        reach = replace(is_.reach_bonus(world, name), name=self.stage("reach"))
        return Phase([rung], bonuses=[reach])

    def placing(self, world: World) -> Phase:
        name, zone = self.thing.name, self.target.zone
        _, *bring, place = self.points
        brought = is_.all_of(is_.held(world, name), is_.over(world, name, zone))
        placed = is_.steady(world, name, *self.conditions(world))
        aim = aims.to_put(world, name, zone)
        rungs = [
            Rung(self.stage("bring"), points, brought, optional=True, aim=aim) for points in bring
        ]
        rungs.append(Rung(self.stage("place"), place, placed, revocable=True, aim=aim))
        route = replace(is_.route_bonus(world, zone, carrying=name), name=self.stage("carry"))
        return Phase(rungs, bonuses=[route] if self.route_bonus else [])

    def phases(self, world: World) -> list[Phase]:
        return [self.grasping(world), self.placing(world)]

    def fetch(self, robot: Pilot, home: Home) -> Grasping:
        """Go to the thing, wherever it is now, and pick it up."""
        name, hold = self.thing.name, self.thing.hold
        yield from fetching.empty_hands(robot, home, but=name)
        handle = robot.pose(name) @ shifted(*hold.at_m)
        from_side = self.from_side and self.source.has_over_it(handle[:3, 3], margin_m=0.3)
        if not (grip := robot.grip_on(name)):
            stations = (self.source, self.target.station, *home.stations.values())
            if not (at := next((s for s in stations if s.has_over_it(handle[:3, 3])), None)):
                raise SetbackError(f"the {name} is out of reach")
            from_side = from_side and at is self.source
            yield from fetching.approach(
                robot, home, at, handle, side=self.side, from_side=from_side
            )
        if not grip or from_side or robot.is_due(self.stage("grasp")):
            grip = yield from fetching.take(
                robot,
                name,
                hold,
                side=self.side,
                from_side=from_side,
                standing=self.within_deg is not None,
            )
        if from_side:
            yield from fetching.clear_shelf(robot, self.source)
        return grip

    def deliver(self, robot: Pilot, home: Home, grip: Grip) -> Script:
        """Go to the target and put the thing down."""
        target, spot = self.target, self._spot(robot)
        handle = spot @ shifted(*self.thing.hold.at_m)
        standing = self.within_deg is not None
        from_side = fetching.puts_from_side(grip, standing=standing)
        yield from fetching.approach(
            robot, home, target.station, handle, side=grip.side, from_side=from_side
        )
        rim_m, width_m = robot.pose(target.name)[2, 3] + target.rim_m, self.thing.hold.width_m
        yield from fetching.put(robot, grip, spot, width_m=width_m, rim_m=rim_m, standing=standing)

    def expert(self, robot: Pilot, home: Home) -> Script:
        """Do what is left of it, and end in the posture of `fetching.get_ready`."""
        yield from robot.look()
        if robot.is_due(self.stage("grasp")) or not (yield from self._has_landed(robot)):
            grip = yield from self.fetch(robot, home)
            yield from self.deliver(robot, home, grip)
            if not (yield from self._has_landed(robot)):
                raise SetbackError(f"the {self.thing.name} is not in place")

    def _spot(self, robot: Pilot) -> Floats:
        spot = self.target.spot
        return robot.pose(self.target.name) @ upright(spot[:3], spot.yaw_rad)

    def _has_landed(self, robot: Pilot) -> Generator[Floats | None, None, bool]:
        """Whether it is in place, after waiting a little for one that has just been let go."""
        name, stage = self.thing.name, self.stage("place")
        for _ in range(_SETTLE_LOOKS):
            yield from robot.look()
            is_by_spot = math.dist(robot.pose(name)[:2, 3], self._spot(robot)[:2, 3]) < 0.15
            if not robot.is_due(stage) or robot.grip_on(name) or not is_by_spot:
                break
            yield from fetching.get_ready(robot)
            yield from robot.wait(0.5)
        return not robot.is_due(stage)


@dataclass(frozen=True)
class Chore:
    """An errand of transfers that may be done in any order."""

    instruction: str
    transfers: Sequence[Transfer]

    @property
    def choice(self) -> Choice | None:
        """What is to be moved, and what is `unwanted` anywhere and has to be left."""
        wanted = [transfer.thing.name for transfer in self.transfers]
        unwanted = {other.name for transfer in self.transfers for other in transfer.unwanted}
        return Choice(wanted, others) if (others := sorted(unwanted - {*wanted})) else None

    @property
    def stand(self) -> Place:
        source = self.transfers[0].source
        return source.stand(source.edge[:2])

    def phases(self, world: World) -> list[AnyOrder]:
        return [AnyOrder([transfer.phases(world) for transfer in self.transfers])]

    def expert(self, robot: Pilot, home: Home) -> Script:
        yield from robot.look()
        for transfer in sorted(self.transfers, key=lambda each: not robot.grip_on(each.thing.name)):
            yield from transfer.expert(robot, home)
