"""Put the cup under the spout, pour in the beans, brew one serving and take the cup out."""

import math
from contextlib import suppress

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
from groundgym.household.expert.pilot import Pilot, Script, SetbackError
from groundgym.household.home.rooms import Home, Station, one_of, seen
from groundgym.household.home.things import Hold
from groundgym.household.world import aims
from groundgym.household.world import predicates as is_
from groundgym.household.world.layout import Place
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Ladder, Phase, Rung
from groundgym.robot.poses import seen_from, shifted, upright
from groundgym.scenes.catalogue.coffee import CUP_FLOOR_M, SPOUT_M, TRAY_TOP_M
from groundgym.scenes.catalogue.item import BRIGHT, PAINTS
from groundgym.sim_bridge.robot import LEAN, READY_ACTION

POURING = "Pour the beans into the coffee machine's hopper, and put the bag back."
_ENOUGH_BEANS = 90
_MAX_SPILT_SHARE = 0.05
WORK_M = 0.8  # Ahead of the stand.
_STOP_AT_ML = 32.0
_JAB_S = 0.9  # From one press's click to the next one's, with no pause between them.
_HOLDS = {"cup": Hold((0, 0, 0.05), 0.073, round=True), "bag": Hold((0, 0, 0.09), 0.06)}
_STAGES = ("place_cup", "return_bag", "stop_brewing", "take_coffee")


class Coffee:
    """The errand, on the counter whose `edge` is given, or else in a kitchen that it adds.

    From a `first_phase` of 2 the cup is already under the spout, and from 3 the beans are in too.
    The benchmark's whole task lets the pouring be skipped. A task that is only to pour does not.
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
        self._counter = Station("counter", edge, 1.8)
        self._cup_spot = cup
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
                        optional=self._first_phase == 1,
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

    def go_to_counter(self, robot: Pilot, home: Home) -> Script:
        yield from robot.look()
        if not fetching.is_near(robot, self.stand, WORK_M):
            robot.watch(robot.pose("under_spout"))
            yield from skills.park(robot, lift_m=skills.WORKTOP_LIFT_M)
            yield from fetching.navigate(
                robot, home, self.stand, watching=robot.pose("under_spout")
            )
        yield from skills.settle(
            robot, {}, lift_m=skills.WORKTOP_LIFT_M, lean_rad=READY_ACTION[LEAN]
        )

    def expert(self, robot: Pilot, home: Home) -> Script:
        """Unlike other errands it ends with a full hand, so it has to come last."""
        yield from robot.look()
        if not robot.is_due(*_STAGES):
            return
        yield from self._stand_things_up(robot, home)
        yield from self.go_to_counter(robot, home)
        yield from robot.look()
        if robot.reading("brewing") and robot.is_due("place_cup", "return_bag", "start_brewing"):
            yield from skills.point_at(robot, self._button_hand(robot), "button")
            yield from skills.push(robot, self._button_hand(robot), "button")
            raise SetbackError("the machine was running")
        if robot.grip_on("bag") and robot.is_due("place_cup"):
            yield from _return_bag(robot, home)
        if robot.is_due("place_cup") or (robot.is_due("stop_brewing") and not _is_placed(robot)):
            yield from _place_cup(robot)
        if robot.is_due("return_bag") or robot.grip_on("bag"):
            yield from _pour_beans(robot, home)
        if robot.is_due("stop_brewing"):
            yield from _brew(robot, self._button_hand(robot))
        if robot.is_due("take_coffee"):
            yield from _take_cup(robot, self._button_hand(robot))

    def _stand_things_up(self, robot: Pilot, home: Home) -> Script:
        """Bring back the cup or the bag, if it is needed and cannot be taken from the side."""
        for name, spot in (("cup", self._cup_spot), ("bag", home["bag"].place)):
            pose, grip = robot.pose(name), robot.grip_on(name)
            ahead_m, left_m, _, _ = seen(self.stand, Place(*pose[:3, 3]))
            has_strayed = ahead_m > 0.92 or abs(left_m) > 0.6
            if grip:  # It is lifted from above, or carried away.
                is_lost = not fetching.is_near(robot, self.stand, WORK_M) or (
                    robot.action[LEAN] > 0.45 and skills.has_fallen(pose)
                )
            else:
                is_lost = has_strayed or skills.has_fallen(pose)
            if is_lost and (name == "cup" or robot.is_due("return_bag")):
                yield from fetching.stand_up(robot, home, self._counter, name, _HOLDS[name], spot)
                yield from robot.look()

    def _button_hand(self, robot: Pilot) -> str:
        side = "right" if self.cup_side > 0 else "left"
        return skills.OTHER_SIDE[side] if robot.holding(side) else side


def _from_spout_m(robot: Pilot) -> float:
    return float(np.abs(seen_from(robot.pose("under_spout"), robot.pose("cup_floor"))[:3, 3]).max())


def _is_placed(robot: Pilot) -> bool:
    return _from_spout_m(robot) < 0.02 and not robot.grip_on("cup")


def _confirm(robot: Pilot, stage: str) -> Script:
    """Park, which gives what has been put down its steady second, and see that it has counted."""
    yield from skills.park(robot)
    if robot.is_due(stage):
        yield from robot.wait(0.7)
        yield from robot.look()
    if robot.is_due(stage):
        raise SetbackError(f"{stage} has not counted")


def _place_cup(robot: Pilot) -> Script:
    is_in_bay, is_new = _from_spout_m(robot) < 0.13, robot.is_due("grasp_cup")
    if not is_new and _is_placed(robot):
        with suppress(SetbackError):
            return (yield from _confirm(robot, "place_cup"))
    lift_m = 0.015 if is_in_bay else 0.05
    cup = yield from skills.pick(robot, "cup", height_m=0.04, slack_rad=0.5, lift_m=lift_m)
    if is_in_bay and is_new:  # A grasp counts once it has carried.
        yield from skills.draw_back(robot, cup, 0.12)
    tray = robot.pose("under_spout") @ shifted(z_m=-CUP_FLOOR_M)
    yield from skills.place(robot, cup, tray, from_front_m=0.14)
    yield from _confirm(robot, "place_cup")


def _pour_beans(robot: Pilot, home: Home) -> Script:
    """Empty the bag into the hopper, and put it back."""
    is_to_pour = robot.is_due("grasp_bag", "pour_beans") and robot.reading("beans_in_bag")
    if not (is_to_pour or robot.grip_on("bag")):
        with suppress(SetbackError):
            return (yield from _confirm(robot, "return_bag"))
    bag = yield from skills.pick(robot, "bag", height_m=0.06)
    if is_to_pour:
        yield from skills.pour(robot, bag, mouth="bag_mouth", into="hopper_floor", height_m=0.15)
    yield from _return_bag(robot, home)
    yield from _confirm(robot, "return_bag")


def _return_bag(robot: Pilot, home: Home) -> Script:
    yield from robot.look()
    if bag := robot.grip_on("bag"):
        start = home["bag"].place
        yield from skills.place(robot, bag, upright(start[:3], start.yaw_rad))
    yield from robot.look()


def _brew(robot: Pilot, side: str) -> Script:
    if not robot.reading("brewing") and robot.reading("coffee_in_cup_ml") >= SERVING_ML[0]:
        with suppress(SetbackError):
            return (yield from _confirm(robot, "stop_brewing"))
    yield from skills.point_at(robot, side, "button")
    yield from robot.look()
    left_s = (_STOP_AT_ML - robot.reading("coffee_in_cup_ml")) / FLOW_ML_S - _JAB_S / 2
    if not robot.reading("brewing"):
        yield from skills.push(robot, side, "button")
        left_s -= _JAB_S / 2
    with robot.expecting(
        lambda now: bool(now["brewing"].item()) and "due/start_brewing" not in now
    ):
        yield from robot.wait(0.05)
        if left_s > 0.3:
            yield from skills.hover(robot, side, "button", left_s)
    yield from skills.push(robot, side, "button")
    with robot.expecting(lambda now: not now["brewing"].item()):
        yield from robot.move(side, skills.parked(robot, side))
    yield from _confirm(robot, "stop_brewing")


def _take_cup(robot: Pilot, side: str) -> Script:
    cup = yield from skills.pick(
        robot, "cup", height_m=0.04, slack_rad=0.8, side=side, lift_m=0.015
    )
    yield from skills.level(robot, "cup")
    if _from_spout_m(robot) < 0.16:
        yield from skills.draw_back(robot, cup, 0.2)
    elif robot.is_due("grasp_coffee"):  # A grasp counts once it has carried.
        yield from robot.move(cup.side, shifted(z_m=0.12) @ robot.tool_pose(cup.side), speed=0.4)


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

    def expert(self, robot: Pilot) -> Script:
        yield from self.errand.expert(robot, self.home)
