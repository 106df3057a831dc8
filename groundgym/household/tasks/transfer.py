"""Moving a thing somewhere: how that is scored, and how the expert does it."""

from collections.abc import Callable, Sequence
from dataclasses import KW_ONLY, dataclass

from groundgym.household.expert import fetching
from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.expert.skills import Grasping, Grip
from groundgym.household.home.rooms import Home, Station
from groundgym.household.home.stations import Receptacle
from groundgym.household.home.things import Thing
from groundgym.household.world import aims
from groundgym.household.world import predicates as is_
from groundgym.household.world.layout import Place
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import AnyOrder, Phase, Predicate, Rung
from groundgym.robot.poses import shifted, upright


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
        rung = Rung(f"grasp_{name}", self.points[0], is_.grasped(world, name))
        return Phase([rung], bonuses=[is_.reach_bonus(world, name)])

    def placing(self, world: World) -> Phase:
        name, zone = self.thing.name, self.target.zone
        _, *bring, place = self.points
        brought = is_.all_of(is_.held(world, name), is_.over(world, name, zone))
        placed = is_.steady(world, name, *self.conditions(world))
        aim = aims.to_put(world, name, zone)
        rungs = [Rung(f"bring_{name}", points, brought, optional=True, aim=aim) for points in bring]
        rungs.append(Rung(f"place_{name}", place, placed, revocable=True, aim=aim))
        bonuses = [is_.route_bonus(world, zone, carrying=name)] if self.route_bonus else []
        return Phase(rungs, bonuses=bonuses)

    def phases(self, world: World) -> list[Phase]:
        return [self.grasping(world), self.placing(world)]

    def fetch(self, robot: Pilot, home: Home) -> Grasping:
        """Go to the thing and pick it up."""
        name, hold, from_side = self.thing.name, self.thing.hold, self.from_side
        yield from robot.look()
        handle = robot.pose(name) @ shifted(*hold.at_m)
        yield from fetching.approach(
            robot, home, self.source, handle, side=self.side, from_side=from_side
        )
        grip = yield from fetching.take(robot, name, hold, side=self.side, from_side=from_side)
        if from_side:
            yield from fetching.clear_shelf(robot, self.source)
        return grip

    def deliver(self, robot: Pilot, home: Home, grip: Grip) -> Script:
        """Go to the target and put the thing down."""
        target = self.target
        frame = robot.pose(target.name)
        spot = frame @ upright(target.spot[:3], target.spot.yaw_rad)
        handle = spot @ shifted(*self.thing.hold.at_m)
        yield from fetching.approach(
            robot, home, target.station, handle, side=grip.side, from_side=self.from_side
        )
        rim_m = frame[2, 3] + target.rim_m
        yield from fetching.put(robot, grip, spot, width_m=self.thing.hold.width_m, rim_m=rim_m)

    def expert(self, robot: Pilot, home: Home) -> Script:
        """Do it all, from and to the posture of `fetching.get_ready`."""
        grip = yield from self.fetch(robot, home)
        yield from self.deliver(robot, home, grip)


@dataclass(frozen=True)
class Chore:
    """An errand of transfers that may be done in any order."""

    instruction: str
    transfers: Sequence[Transfer]

    @property
    def stand(self) -> Place:
        source = self.transfers[0].source
        return source.stand(source.edge[:2])

    def phases(self, world: World) -> list[AnyOrder]:
        return [AnyOrder([transfer.phases(world) for transfer in self.transfers])]

    def expert(self, robot: Pilot, home: Home) -> Script:
        for transfer in self.transfers:
            yield from transfer.expert(robot, home)
