"""Heat the food in the microwave, then take it out on its plate."""

import math
from dataclasses import replace

import numpy as np

from groundgym.household.appliances.doors import door_open, door_shut, to_open, to_shut
from groundgym.household.appliances.microwave import PLATE_SPOT, START_RAD, Heating, seconds_to_run
from groundgym.household.expert import handles
from groundgym.household.expert.pilot import Pilot, Script, SetbackError
from groundgym.household.home.rooms import Home, one_of
from groundgym.household.tasks.appliances.staging import add_microwave, before
from groundgym.household.world import aims
from groundgym.household.world import predicates as is_
from groundgym.household.world.layout import piece_of
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Phase, Rung
from groundgym.robot.poses import seen_from, shifted, upright, yaw_rad
from groundgym.scenes.catalogue import food
from groundgym.scenes.catalogue.item import BRIGHT

_KNOB_TIERS = ((0.3, 0.2), (0.2, 0.4), (0.1, 0.4), (0.0, 1.0))


def heating(world: World) -> Phase:
    """Run a whole cycle with the food box inside."""
    cycle = world.install(Heating(world, is_.inside(world, "food_box", "in_microwave")))
    to_knob = replace(is_.reach_bonus(world, "knob"), tiers=_KNOB_TIERS)
    winding = aims.to_move(world, "knob", "knob", to=START_RAD, done=lambda: cycle.running)
    return Phase([Rung("heat_food", 2, lambda: cycle.food_is_hot, aim=winding)], bonuses=[to_knob])


def heat(robot: Pilot) -> Script:
    """Wind the knob, and reach for the door while that runs home."""
    yield from robot.look()
    if not robot.reading("microwave_running"):
        if not handles.is_shut(robot, "microwave"):
            yield from handles.shut_door(robot, "microwave")
        yield from handles.wind(robot, "right", "knob", 1.1)
    elif robot.gripping("right"):
        yield from handles.let_go(robot, "right")
    yield from handles.rest(robot, "right")
    yield from robot.look()
    while robot.reading("microwave_running"):
        wound_rad = math.acos(min(robot.pose("knob")[2, 2], 1.0))
        yield from handles.await_door(robot, "microwave", seconds_to_run(wound_rad))
        yield from robot.look()
    if not robot.reading("food_is_hot"):
        raise SetbackError("the food is not hot")


class MicrowaveHeatTake:
    instruction = (
        "Turn the microwave's knob a quarter turn clockwise and wait for the light to go out. "
        "Then open the door wide, take out the plate with the food box still on it, shut the "
        "door, and hold the plate level and still for five seconds."
    )

    def __init__(self, home: Home) -> None:
        rng = home.rng
        self.stand = before(add_microwave(home), 0.8, -0.04)
        x_m, y_m = rng.uniform((-0.025, -0.015), (-0.01, 0.015))
        spot = home["plate"].place.at(x_m, y_m, food.PLATE_RIM_M[1], rng.uniform(-0.3, 0.3))
        home.add(piece_of("food box", one_of(rng, BRIGHT), place=spot))

    def phases(self, world: World) -> list[Phase]:
        taken_out = is_.all_of(
            is_.held(world, "plate", load=["food_box"]), is_.outside(world, "plate", "in_microwave")
        )
        served = is_.all_of(
            taken_out,
            is_.resting_on(world, "food_box", "plate"),
            is_.over(world, "food_box", "plate"),
            is_.upright(world, "plate", within_deg=15),
            is_.upright(world, "food_box", within_deg=15),
        )
        shut = is_.all_of(door_shut(world, "microwave"), taken_out)
        opening, shutting = to_open(world, "microwave"), to_shut(world, "microwave")
        taking = aims.to_take_out(world, "plate", "in_microwave")
        return [
            heating(world),
            Phase(
                [
                    Rung("open_microwave", 3, door_open(world, "microwave"), aim=opening),
                    Rung("grasp_plate", 1, is_.grasped(world, "plate", load=["food_box"])),
                    Rung("take_out_plate", 3, taken_out, aim=taking),
                    Rung("keep_food_on_plate", 2, served, aim=taking),
                    Rung("shut_microwave", 1, shut, aim=shutting),
                    Rung(
                        "hold_plate",
                        0,
                        is_.steady(world, "plate", shut, served, seconds=5),
                        aim=taking,
                    ),
                ]
            ),
        ]

    def expert(self, robot: Pilot, home: Home) -> Script:
        """Unlike other errands it ends with a full hand, so it has to come last."""
        yield from handles.stand_at(robot, home, self.stand, lift_m=0.35)
        if robot.is_due("heat_food"):
            yield from heat(robot)
        front = robot.pose("microwave")
        if not robot.grip_on("plate"):
            if not handles.is_wide_open(robot, "microwave"):
                yield from handles.open_door(robot, "microwave")
            plate = upright(robot.pose("plate")[:3, 3], yaw_rad(front) + 0.35)
            rim = plate @ shifted(food.PLATE_RADIUS_M - 0.012, 0, sum(food.PLATE_RIM_M) / 2)
            tool = handles.facing(rim, dip_rad=0, roll_rad=math.pi / 2)
            yield from robot.swing({"right": shifted(z_m=0.08) @ tool @ shifted(z_m=-0.12)})
            yield from handles.take_hold(robot, "right", tool, opening=0.3)
        if not (grip := robot.grip_on("plate")):
            raise SetbackError("the hand has shut on something else")

        # Up, straight out, and aside from the door's swing.
        at_m = seen_from(front, robot.pose("plate"))[:3, 3]
        aloft_m = PLATE_SPOT.z_m + 0.02
        stops_m = [(at_m[0], at_m[1], aloft_m), (0.12, at_m[1], aloft_m)] if at_m[0] < 0.11 else []
        for stop_m in (*stops_m, (0.2, PLATE_SPOT.y_m + 0.3, aloft_m + 0.05)):
            yield from handles.carry_by(robot, grip.side, front[:3, :3] @ (stop_m - at_m))
            at_m = np.array(stop_m)
        if not handles.is_shut(robot, "microwave"):
            yield from handles.shut_door(robot, "microwave")
        robot.watch(robot.tool_pose(grip.side))
        yield from robot.wait(5)
