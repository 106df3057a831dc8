"""Put a pastry in the air fryer, then take the basket out and the pastry out of that."""

import math
from collections.abc import Generator

from groundgym.household.appliances.fryer import BASKET_HOME, basket_opening_m, fryer, fryer_basket
from groundgym.household.expert import handles
from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.expert.skills import LEFTWARD, easy_heading_rad, pointing
from groundgym.household.home.rooms import Home, one_of
from groundgym.household.tasks.appliances.staging import add_worktop, before
from groundgym.household.world import aims
from groundgym.household.world import predicates as is_
from groundgym.household.world.layout import piece_of
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Phase, Rung
from groundgym.robot.poses import shifted, upright, yaw_rad
from groundgym.scenes.catalogue import cabinets, food
from groundgym.scenes.catalogue.item import PAINTS
from groundgym.scenes.primitives import Floats

_STEP_M, _STEPS = 0.02, 5
_PULL_M = 0.16
_DIP_RAD = 1.0  # Steep enough to reach into the basket.
_OPENING = 0.7


class BakeBread:
    def __init__(self, home: Home) -> None:
        rng = home.rng
        edge = add_worktop(home, "fryer_worktop", 1.2).at(0, rng.uniform(-0.1, 0.1))
        self._side = one_of(rng, ("left", "right"))
        outward = -LEFTWARD[self._side]  # From the plate to the fryer, and on to a free spot.
        paint = one_of(rng, cabinets.ENAMELS)
        front = edge.at(rng.uniform(-0.35, -0.3), 0, yaw_rad=rng.uniform(-0.1, 0.1))
        home.add(fryer(PAINTS[paint]).at(front))
        home.add(fryer_basket(paint).at(front.at(*BASKET_HOME)))

        plate = edge.at(rng.uniform(-0.2, -0.15), -outward * rng.uniform(0.27, 0.3))
        plate = plate.at(0, 0, yaw_rad=rng.uniform(-0.4, 0.4))
        home.add(piece_of("paper plate", fixed=True, name="pastry_plate", place=plate))
        colors, ends = rng.permutation(["white", "yellow"]).tolist(), rng.permutation([-1, 1])
        for name, color, end in zip(("pastry", "other_pastry"), colors, ends, strict=True):
            spot = plate.at(0, 0.058 * end, food.PAPER_PLATE_M)
            home.add(piece_of("pastry", color, name=name, place=spot))

        self.stand = before(edge, 0.48, -outward * 0.28)
        self._free_spot = edge.at(-0.22, outward * 0.29)
        self.instruction = (
            f"Pull the air fryer's basket open, put the {colors[0]} pastry in it and push it shut. "
            "Then take the basket right out and set it down on the worktop, lift the pastry out "
            "of it and hold it still."
        )

    def phases(self, world: World) -> list[Phase]:
        opening_m = basket_opening_m(world)
        loaded = is_.all_of(
            is_.resting_on(world, "pastry", "fryer_basket"),
            is_.inside(world, "pastry", "in_fryer_basket"),
        )
        at_home = is_.inside(world, "basket_foot", "basket_home")
        basket_down = is_.all_of(
            is_.resting_on(world, "fryer_basket", "fryer_worktop"),
            is_.upright(world, "fryer_basket", within_deg=3),  # Not propped on the fryer's ledge.
        )
        set_down = is_.steady(world, "fryer_basket", basket_down, loaded)
        taken_out = is_.all_of(
            is_.held(world, "pastry"), is_.outside(world, "pastry", "in_fryer_basket"), basket_down
        )
        opening = aims.to_work(world, "fryer_basket", lambda: opening_m() / (_STEP_M * _STEPS))
        loading = aims.to_put(world, "pastry", "in_fryer_basket")
        shutting = aims.to_put(world, "fryer_basket", "basket_home", part="basket_foot")
        lowering = aims.to_take_out(world, "fryer_basket", "fryer")
        taking = aims.to_take_out(world, "pastry", "in_fryer_basket")
        return [
            Phase(
                [Rung("open_basket", 2, lambda: opening_m() // _STEP_M / _STEPS, aim=opening)],
                bonuses=[is_.reach_bonus(world, "fryer_basket")],
            ),
            Phase(
                [
                    Rung("grasp_pastry", 1, is_.grasped(world, "pastry")),
                    Rung("load_pastry", 2, is_.steady(world, "pastry", loaded), aim=loading),
                    Rung(
                        "shut_basket",
                        1,
                        is_.steady(world, "fryer_basket", at_home, loaded),
                        aim=shutting,
                    ),
                    Rung("set_down_basket", 3, set_down, aim=lowering),
                    Rung("regrasp_pastry", 1, is_.grasped(world, "pastry")),
                    Rung("hold_pastry", 2, is_.steady(world, "pastry", taken_out), aim=taking),
                ],
                bonuses=[is_.reach_bonus(world, "pastry")],
                blockers=[is_.inside(world, "other_pastry", "in_fryer_basket")],
            ),
        ]

    def expert(self, robot: Pilot, home: Home) -> Script:
        side = self._side
        yield from handles.stand_at(robot, home, self.stand, lift_m=0.48)
        front = robot.pose("fryer")
        yield from self._take_basket(robot)
        yield from handles.pull(robot, side, front, _PULL_M)
        yield from self._leave_basket(robot)

        on_plate = yield from self._take_pastry(robot)
        spot = robot.pose("fryer_basket") @ shifted(0.015, 0, 0.034)
        release = pointing(spot[:3, 3], yaw_rad(front) + math.pi, _DIP_RAD)
        yield from robot.move(side, shifted(z_m=0.11) @ release, speed=0.7)
        yield from robot.move(side, release, speed=0.4)
        yield from handles.let_go(robot, side, opening=_OPENING)
        yield from robot.move(side, release @ shifted(z_m=-0.16))

        yield from self._take_basket(robot)
        yield from handles.pull(robot, side, front, -_PULL_M)
        yield from robot.wait(1.3)
        yield from handles.pull(robot, side, front, 0.215)
        grip = yield from handles.lift(robot, side, "fryer_basket", 0.02)
        spot = upright(self._free_spot[:3], self._free_spot.yaw_rad + 0.15 * LEFTWARD[side])
        yield from robot.move(side, shifted(z_m=0.04) @ spot @ grip.tool_in_object, speed=0.5)
        yield from robot.move(side, spot @ grip.tool_in_object, speed=0.3)
        yield from self._leave_basket(robot)
        yield from self._take_pastry(robot)
        yield from robot.wait(1.3)

        # The errand is done, but the hand may be needed for another.
        yield from robot.move(side, shifted(z_m=0.14) @ on_plate, speed=0.7)
        yield from robot.move(side, shifted(z_m=0.003) @ on_plate, speed=0.5)
        yield from handles.let_go(robot, side, opening=_OPENING)
        yield from handles.rest(robot, side)
        yield from handles.stand_down(robot)

    def _take_basket(self, robot: Pilot) -> Script:
        yield from robot.look()
        tool = handles.facing(robot.pose("basket_grip"), dip_rad=0.5)
        yield from robot.move(self._side, tool @ shifted(z_m=-0.12))
        yield from handles.take_hold(robot, self._side, tool)

    def _leave_basket(self, robot: Pilot) -> Script:
        yield from handles.let_go(robot, self._side)
        yield from robot.move(self._side, shifted(z_m=0.06) @ robot.tool_pose(self._side))

    def _take_pastry(self, robot: Pilot) -> Generator[Floats | None, None, Floats]:
        """Returns where the hand took it."""
        yield from robot.look()
        middle = robot.pose("pastry") @ shifted(z_m=0.025)
        robot.watch(middle)
        tool = pointing(middle[:3, 3], easy_heading_rad(robot, self._side, middle), _DIP_RAD)
        yield from robot.move(self._side, shifted(z_m=0.13) @ tool)
        yield from robot.grip(self._side, _OPENING, seconds=0.1)
        yield from robot.move(self._side, tool, speed=0.4)
        yield from robot.grip(self._side, 0.0)
        yield from handles.lift(robot, self._side, "pastry", 0.14)
        return tool
