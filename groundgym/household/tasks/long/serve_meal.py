"""Heat a box of food from the fridge, and serve it on the meal tray with a knife and two forks."""

from dataclasses import replace

from groundgym.household.appliances.doors import door_open, door_shut, to_open, to_shut
from groundgym.household.expert import handles
from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.home.rooms import Home
from groundgym.household.home.things import Hold, Thing
from groundgym.household.tasks.appliances.fridge_to_heated_box import (
    FridgeToHeatedBox,
    depth_in_m,
    take_box,
)
from groundgym.household.tasks.appliances.microwave_heat_take import heat, heating
from groundgym.household.tasks.errands import repeated
from groundgym.household.tasks.transfer import Transfer
from groundgym.household.tasks.transfers.meal_tray import prepare_cutlery
from groundgym.household.world import predicates as is_
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import AnyOrder, Phase, Rung
from groundgym.scenes.catalogue.food import FOOD_BOX_SIZE_M

_CUTLERY_Y_M, _BOX_Y_M = (0.005, 0.06, 0.115), -0.085  # Where the expert lays them on the tray.
_BOX_HOLD = Hold((0.015, 0, 0.048), FOOD_BOX_SIZE_M[1])  # High enough to clear the tray's rim.


def _moved_to(transfer: Transfer, y_m: float) -> Transfer:
    target = transfer.target
    return replace(transfer, target=replace(target, spot=target.spot._replace(y_m=y_m)))


class ServeMeal:
    def __init__(self, home: Home) -> None:
        self._fetching = FridgeToHeatedBox(home)
        cutlery = prepare_cutlery(home)
        transfers = list(map(_moved_to, cutlery.transfers, _CUTLERY_Y_M))
        self._cutlery = replace(cutlery, transfers=transfers)
        box = Thing("food box", self._fetching.lid_color, home["food_box"], _BOX_HOLD)
        like_cutlery = _moved_to(transfers[0], _BOX_Y_M)
        self._serving = replace(like_cutlery, thing=box, within_deg=15, suffix="_again")
        self.stand, self.choice = self._cutlery.stand, self._fetching.choice
        self.instruction = (
            f"Serve a meal, in any order. (1) {self._fetching.instruction} Turn its knob a quarter "
            "turn clockwise and wait for the light to go out. Open it wide again, stand the box on "
            "the meal tray on the dining table, and leave both doors shut. "
            f"(2) {cutlery.instruction}"
        )

    def phases(self, world: World) -> list[AnyOrder]:
        opening, shutting = to_open(world, "microwave"), to_shut(world, "microwave")
        reopening = Phase([Rung("open_microwave", 2, door_open(world, "microwave"), aim=opening)])
        doors_shut = is_.all_of(door_shut(world, "fridge"), door_shut(world, "microwave"))
        tidying = Phase([Rung("leave_doors_shut", 1, doors_shut, revocable=True, aim=shutting)])
        food = [
            *self._fetching.phases(world),
            heating(world),
            repeated(reopening),
            self._serving.grasping(world),
            AnyOrder([[self._serving.placing(world)], [tidying]]),
        ]
        return [AnyOrder([food, self._cutlery.phases(world)])]

    def expert(self, robot: Pilot, home: Home) -> Script:
        yield from robot.look()
        if not robot.grip_on("food_box") and not robot.gripping("left"):
            yield from self._cutlery.expert(robot, home)
        fridge = self._fetching
        if robot.is_due("shut_microwave"):
            yield from fridge.load(robot, home)
        if robot.is_due("heat_food"):
            yield from fridge.go_to_microwave(robot, home)
            yield from heat(robot)
        if depth_in_m(robot, "microwave") > -0.08:
            yield from fridge.go_to_microwave(robot, home)
            if not handles.is_wide_open(robot, "microwave"):
                yield from handles.open_door(robot, "microwave")
            yield from take_box(robot, "microwave", height_m=_BOX_HOLD.at_m[2])
        if not handles.is_shut(robot, "microwave"):
            yield from fridge.go_to_microwave(robot, home)
            yield from handles.shut_door(robot, "microwave")
        yield from handles.stand_down(robot, fridge.at_microwave)
        yield from self._serving.expert(robot, home)
        yield from self._cutlery.expert(robot, home)
        yield from fridge.load(robot, home)  # In case its door has come open.
