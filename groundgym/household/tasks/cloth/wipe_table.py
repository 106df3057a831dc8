"""Take the brush from its dish, scrub the stain off the table and put the brush back."""

from dataclasses import replace

import numpy as np

from groundgym.household.appliances.brush import STAIN_RADII_M, Stain, brush, brush_dish, splash
from groundgym.household.expert import fetching
from groundgym.household.expert.pilot import Grip, Pilot, Script, SetbackError
from groundgym.household.expert.skills import LEFTWARD
from groundgym.household.home import stations
from groundgym.household.home.rooms import Home, one_of
from groundgym.household.home.things import Hold
from groundgym.household.world import aims
from groundgym.household.world import predicates as is_
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Phase, Rung
from groundgym.robot.poses import shifted, turned, upright, yaw_rad
from groundgym.scenes.catalogue import cleaning
from groundgym.scenes.catalogue.item import BRIGHT, PAINTS

_REACH_TIERS = ((0.30, 0.2), (0.20, 0.4), (0.10, 0.4), (0.0, 1.0))
_LIFT_M = 0.05
_TABLES = ("dining table", "coffee table")
_SPILLS = ((0.16, 0.07, 0.03), (0.42, 0.03, 0.12), (0.75, 0.1, 0.04))  # Coffee, wine and sauce.
_HANDLE = Hold((0, 0, cleaning.HANDLE_TOP_M - 0.015), cleaning.HANDLE_WIDTH_M)


class Wiping:
    """A stain on a table of a home, with the brush in its dish beside it."""

    instruction = (
        "Lift the brush out of its dish and scrub the whole stain off the table, pressing the "
        "bristles down as you rub. Then put the brush back in the dish and let go."
    )

    def __init__(self, home: Home, *, table: str | None = None) -> None:
        rng = home.rng
        self._table = stations.station(home, table or one_of(rng, _TABLES))
        self._side = one_of(rng, ("left", "right"))
        middle, aside = self._table.spot(rng, 1.1, inset_m=0), -LEFTWARD[self._side]
        self.stand = self._table.stand(middle[:2], ahead_m=0.4)
        self._stain = middle.at(-rng.uniform(0.12, 0.19), aside * rng.uniform(0.1, 0.16))
        self._spots, self._color = splash(rng, self._stain), one_of(rng, _SPILLS)
        x_m, y_m, turn_rad = rng.uniform((-0.02, 0.25, -0.4), (0.01, 0.28, 0.4))
        dish = self._stain.at(x_m, aside * y_m, yaw_rad=turn_rad)
        home.add(brush_dish().at(dish))
        dx_m, dy_m = rng.uniform(-0.01, 0.01, size=2)
        in_dish = dish.at(dx_m, dy_m, cleaning.DISH_WALL_M)
        home.add(brush(PAINTS[one_of(rng, BRIGHT)]).at(in_dish))

    def phases(self, world: World) -> list[Phase]:
        stain = world.install(Stain(world, self._spots, self._color))
        back, tips, dish = world["brush"], world["bristle_tips"], world["dish"]
        aloft_m = self._table.edge.z_m + _LIFT_M

        def rests_in_dish() -> bool:
            bodies = world.touching(back) | world.touching(tips)
            return dish.body in bodies and bodies.isdisjoint(world.robot_bodies)

        grasp = is_.grasped(world, "brush")
        lifted = is_.all_of(grasp, lambda: tips.center_m.item(2) > aloft_m)
        returned = is_.steady(world, "brush", rests_in_dish, is_.inside(world, "brush", "in_dish"))
        wiping = aims.to_carry(world, "brush", "bristle_tips", stain.nearest_dirt_m)
        rungs = [
            Rung("lift_brush", 1, lifted, aim=aims.to_grasp(grasp)),
            Rung("wipe_stain", 5, stain.cleaned_share, aim=wiping),
            Rung("return_brush", 0, returned, aim=aims.to_put(world, "brush", "in_dish")),
        ]
        return [
            Phase(rungs, bonuses=[replace(is_.reach_bonus(world, "brush"), tiers=_REACH_TIERS)])
        ]

    def expert(self, robot: Pilot, home: Home) -> Script:
        yield from robot.look()
        if not robot.is_due("return_brush"):
            return
        yield from fetching.empty_hands(robot, home, but="brush")
        yield from fetching.go_to(robot, home, self.stand)
        grip = yield from fetching.take(robot, "brush", _HANDLE, side=self._side)
        if robot.is_due("wipe_stain"):
            yield from self.scrub(robot, grip)
            yield from robot.look()
            if robot.is_due("wipe_stain"):
                raise SetbackError("some of the stain is left")
        floor = robot.pose("dish") @ shifted(z_m=cleaning.DISH_WALL_M)
        rim_m = floor[2, 3] + cleaning.DISH_M[2]
        yield from fetching.put(
            robot, grip, floor, width_m=_HANDLE.width_m, rim_m=rim_m, standing=True
        )
        if robot.is_due("return_brush"):
            raise SetbackError("the brush is not in its dish")

    def scrub(self, robot: Pilot, grip: Grip, *, press_m: float = 0.008) -> Script:
        """Rub there and back along one half of the stain, and then along the other."""
        stain = upright(self._stain[:3], self._stain.yaw_rad)
        robot.watch(stain)
        if np.cos(yaw_rad(robot.pose("brush")) - self._stain.yaw_rad) < 0:
            stain = stain @ turned((0, 0, np.pi))

        def go(x_m: float, y_m: float, z_m: float, speed: float) -> Script:
            goal = stain @ shifted(x_m, y_m, z_m) @ grip.tool_in_object
            yield from fetching.reach(robot, grip.side, goal, speed=speed)

        lane_m = STAIN_RADII_M[0] / 2 * robot.rng.choice((-1, 1))
        end_m = (STAIN_RADII_M[1] + 0.02) * robot.rng.choice((-1, 1))
        yield from go(-lane_m, -end_m, 0.1, 0.8)
        yield from go(-lane_m, -end_m, -press_m, 0.4)
        for x_m in (-lane_m, lane_m):
            for y_m in (-end_m, end_m, -end_m):
                yield from go(x_m, y_m, -press_m, 0.6)
        yield from go(lane_m, -end_m, 0.12, 0.6)
