"""Put the cup under the spout, pour in the beans, brew one serving and take the cup out."""

import math

import numpy as np

from groundgym.household.appliances.beans import BeanFlow, bean_bag
from groundgym.household.appliances.coffee_machine import (
    BUTTON_UP_M,
    FLOW_ML_S,
    SERVING_ML,
    CoffeeFlow,
    coffee_cup,
    coffee_machine,
)
from groundgym.household.expert import fetching, skills
from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.home.rooms import Home, one_of
from groundgym.household.world import aims
from groundgym.household.world import predicates as is_
from groundgym.household.world.layout import Place
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Ladder, Phase, Rung
from groundgym.robot.poses import shifted
from groundgym.scenes.catalogue.coffee import CUP_FLOOR_M, SPOUT_M, TRAY_TOP_M
from groundgym.scenes.catalogue.item import BRIGHT, PAINTS

LIFT_M = 0.42  # The expert's, at the counter.
POURING = "Pour the beans into the coffee machine's hopper, and put the bag back."
_ENOUGH_BEANS = 90
_MAX_SPILT_SHARE = 0.05


class Coffee:
    """The errand, on the counter whose `edge` is given, or else in a kitchen that it adds.

    From a `first_phase` of 2 the cup is already under the spout, and from 3 the beans are in too.
    """

    instruction = (
        "Make a cup of coffee: put the cup under the spout, pour the beans into the hopper and "
        "put the bag back, press the button to start, press it again at 25 to 60 ml, then take "
        "the cup out and hold it."
    )

    def __init__(self, home: Home, edge: Place | None = None, *, first_phase: int = 1) -> None:
        self._first_phase = first_phase
        rng, edge = home.rng, edge or home.add_kitchen()
        cup_color, bag_color, machine_color = rng.permutation(BRIGHT).tolist()[:3]
        machine_color = one_of(rng, (machine_color, machine_color, "white", "gray"))

        def near(x_m: float, y_m: float, *, turn_rad: float) -> Place:
            dx_m, dy_m = rng.uniform(-0.04, 0.04, size=2)
            return edge.at(x_m + dx_m, y_m + dy_m, yaw_rad=rng.uniform(-turn_rad, turn_rad))

        self.cup_side = cup_side = one_of(rng, (-1, 1))  # 1 is to the robot's right.
        machine, cup = near(-0.3, 0, turn_rad=0.12), near(-0.18, 0.32 * cup_side, turn_rad=0.7)
        if first_phase > 1:
            cup = machine.at(SPOUT_M[0], 0, TRAY_TOP_M, cup.yaw_rad - edge.yaw_rad)
        home.add(coffee_machine(PAINTS[machine_color]).at(machine))
        home.add(coffee_cup(cup_color).at(cup))
        home.add(bean_bag(bag_color).at(near(-0.16, -0.42 * cup_side, turn_rad=0.25)))
        self.stand = edge.at(0.57, 0, -edge.z_m, yaw_rad=math.pi)

    def phases(self, world: World) -> list[Phase]:
        """Placing the cup, pouring, brewing and taking the cup out."""
        beans, coffee = world.install(BeanFlow(world)), world.install(CoffeeFlow(world))
        if self._first_phase > 2:
            beans.in_bag, beans.in_hopper = 0, beans.in_bag
        least_ml, most_ml = SERVING_ML

        def brewing() -> bool:
            return coffee.running

        cup_in_place = is_.all_of(
            is_.resting_on(world, "cup", "drip_tray"),
            is_.inside(world, "cup_floor", "under_spout"),
            is_.upright(world, "cup", within_deg=11.5),
        )
        bag_put_back = is_.all_of(
            is_.resting_on(world, "bag", "counter"), is_.upright(world, "bag", within_deg=10)
        )
        started = is_.all_of(lambda: coffee.running and coffee.switched_by_robot, cup_in_place)
        served = is_.all_of(
            is_.gained(lambda: coffee.in_cup_ml, at_least=least_ml),
            lambda: not coffee.running and coffee.switched_by_robot,
            is_.shut(world, "button", within_m=BUTTON_UP_M),
            cup_in_place,
        )
        taken_out = is_.all_of(
            is_.held(world, "cup"),
            is_.outside(world, "cup", "bay"),
            lambda: coffee.in_cup_ml >= least_ml,
        )
        mishaps = [
            is_.on_floor(world, "cup"),
            is_.on_floor(world, "bag"),
            is_.tilted(world, "cup", over_deg=41),
            lambda: coffee.in_cup_ml > most_ml or coffee.spilt_share() > _MAX_SPILT_SHARE,
        ]
        placing = aims.to_put(world, "cup", "under_spout", part="cup_floor")
        pouring = aims.to_pour(world, "bag", "bag_mouth", "hopper_floor")
        returning = aims.to_put(world, "bag", "counter", on_top=True)
        pressing = aims.to_touch(world, lambda: ["button"])
        taking = aims.to_take_out(world, "cup", "bay")
        return [
            Phase(
                [
                    Rung("grasp_cup", 2, is_.grasped(world, "cup")),
                    Rung("place_cup", 3, is_.steady(world, "cup", cup_in_place), aim=placing),
                ],
                bonuses=[is_.reach_bonus(world, "cup")],
                blockers=[*mishaps, brewing],
            ),
            Phase(
                [
                    Rung("grasp_bag", 2, is_.grasped(world, "bag")),
                    Rung(
                        "pour_beans",
                        3,
                        lambda: beans.in_hopper / _ENOUGH_BEANS,
                        optional=True,
                        aim=pouring,
                    ),
                    Rung("return_bag", 1, is_.steady(world, "bag", bag_put_back), aim=returning),
                ],
                bonuses=[is_.reach_bonus(world, "bag")],
                blockers=[*mishaps, brewing],
            ),
            Phase(
                [
                    Rung("start_brewing", 2, started, aim=pressing),
                    Rung("stop_brewing", 3, is_.steady(world, "cup", served), aim=pressing),
                ],
                bonuses=[is_.reach_bonus(world, "button")],
                blockers=mishaps,
            ),
            Phase(
                [
                    Rung("grasp_coffee", 2, is_.grasped(world, "cup")),
                    Rung(
                        "take_coffee",
                        3,
                        is_.steady(world, "cup", taken_out, seconds=0.5),
                        aim=taking,
                    ),
                ],
                blockers=[*mishaps, brewing, is_.tilted(world, "cup", over_deg=15)],
            ),
        ][self._first_phase - 1 :]

    def expert(self, robot: Pilot, home: Home) -> Script:
        """Unlike other errands it ends with a full hand, so it has to come last."""
        yield from fetching.navigate(robot, home, self.stand)
        yield from skills.park(robot, lift_m=LIFT_M)
        yield from make_coffee(robot)


def pour_beans(robot: Pilot) -> Script:
    """Empty the bag into the hopper and put it back, from the errand's stand."""
    spot = robot.pose("bag")
    bag = yield from skills.pick(robot, "bag", height_m=0.06)
    yield from skills.pour(robot, bag, mouth="bag_mouth", into="hopper_floor", height_m=0.15)
    yield from skills.place(robot, bag, spot)


def brew(robot: Pilot, side: str) -> Script:
    yield from skills.press(robot, side, "button", again_after_s=42 / FLOW_ML_S)


def make_coffee(robot: Pilot) -> Script:
    cup = yield from skills.pick(robot, "cup", height_m=0.04, slack_rad=0.35)
    tray = robot.pose("under_spout") @ shifted(z_m=-CUP_FLOOR_M)
    yield from skills.place(robot, cup, tray, from_front_m=0.14)
    yield from pour_beans(robot)
    yield from brew(robot, cup.side)
    cup = yield from skills.pick(
        robot, "cup", height_m=0.04, slack_rad=0.5, side=cup.side, lift_m=0.015
    )
    yield from skills.draw_back(robot, cup, 0.2)


class PrepareCoffee:
    """The errand in a kitchen of its own, with a clear way from the robot to the counter."""

    instruction = Coffee.instruction

    def __init__(self, rng: np.random.Generator, *, first_phase: int = 1) -> None:
        self.home = home = Home(rng)
        edge = home.add_kitchen().at(0, rng.uniform(-0.1, 0.1))
        home.add_dining_area()
        self.errand = Coffee(home, edge, first_phase=first_phase)
        heading = self.errand.stand.at(0, 0, yaw_rad=rng.uniform(-0.3, 0.3))
        start = heading.at(-rng.uniform(0.4, 0.7), 0, yaw_rad=rng.uniform(-0.15, 0.15))
        self.layout = home.layout(robot=start)

    def ladder(self, world: World) -> Ladder:
        return Ladder(self.errand.phases(world))

    def go_to_counter(self, robot: Pilot) -> Script:
        yield from skills.park(robot, lift_m=LIFT_M)
        yield from skills.drive_to(robot, self.errand.stand)

    def expert(self, robot: Pilot) -> Script:
        yield from self.go_to_counter(robot)
        yield from make_coffee(robot)
