"""Move a box of food from the fridge to the microwave, and shut both doors."""

import numpy as np

from groundgym.household.appliances.doors import door_open, door_shut, to_open, to_shut
from groundgym.household.appliances.fridge import SLOTS, fridge
from groundgym.household.expert import fetching, handles
from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.expert.skills import Grasping, parked, pointing
from groundgym.household.home.rooms import Home, one_of
from groundgym.household.tasks.appliances.staging import add_microwave, before
from groundgym.household.world import aims
from groundgym.household.world import predicates as is_
from groundgym.household.world.layout import piece_of
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import AnyOrder, Phase, Rung
from groundgym.robot.poses import shifted, upright, yaw_rad
from groundgym.scenes.catalogue import ITEM_COLORS, cabinets, food
from groundgym.scenes.catalogue.item import BRIGHT, PAINTS
from groundgym.scenes.primitives import Vec3

_BOXES = ("food_box", "other_food_box_1", "other_food_box_2")
_BACKING_M, _TURN_RAD, _STEP_IN_M = 0.15, 0.37, 0.21
_LIFT_M = 0.35
# The box comes down before it comes in, or the wrist would have to pass through the shoulder.
_HALFWAY_M, _CARRY_M = (0.63, -0.3, 1.02), (0.48, -0.38, 1.02)
_DIP_RAD = 0.3


def _by_waist(robot: Pilot, point_m: Vec3) -> Script:
    """Take the right hand to a point in the base's frame, and keep a box in it level."""
    goal = robot.base_pose() @ pointing(np.array(point_m), 0, _DIP_RAD)
    yield from robot.move("right", goal, speed=0.8)


def take_box(robot: Pilot, out_of: str, *, height_m: float) -> Grasping:
    """Lift the food box out of an open appliance, and bring it clear of the door's swing."""
    front, box = robot.pose(out_of), robot.pose("food_box")
    tool = handles.facing(box @ shifted(0.015, 0, height_m), dip_rad=_DIP_RAD)
    yield from _by_waist(robot, _HALFWAY_M)
    yield from robot.move("right", shifted(*(0.16 * front[:3, 0])) @ tool)
    yield from handles.take_hold(robot, "right", tool, opening=1.0)
    grip = yield from handles.lift(robot, "right", "food_box", 0.02)
    yield from handles.pull(robot, "right", front, 0.18)
    yield from _by_waist(robot, _HALFWAY_M)
    yield from _by_waist(robot, _CARRY_M)
    return grip


class FridgeToHeatedBox:
    def __init__(self, home: Home) -> None:
        rng, (depth_m, width_m, _) = home.rng, cabinets.FRIDGE_SIZE_M
        front = home.find_room(depth_m, width_m + 0.5, apron_m=2.1, off_wall_m=0.03)
        front = front.at(depth_m / 2, 0)
        home.add(fridge(PAINTS[one_of(rng, ITEM_COLORS["fridge"])]).at(front))
        lids = rng.permutation(BRIGHT).tolist()
        for name, lid, slot in zip(_BOXES, lids, rng.permutation(len(SLOTS)), strict=False):
            x_m, y_m = rng.uniform(-0.012, 0.012, size=2)
            spot = front.at(*SLOTS[slot]).at(x_m, y_m, yaw_rad=rng.uniform(-0.15, 0.15))
            home.add(piece_of("food box", lid, name=name, place=spot))
        self.stand = before(front, 0.84, 0.09).at(0, 0, yaw_rad=-0.08)
        self._at_microwave = before(add_microwave(home), 0.8, -0.04)
        self.lid_color = lids[0]
        self.instruction = (
            f"Open the fridge wide, lift out the food box with the {lids[0]} lid and shut the "
            "fridge. Then open the microwave wide, stand that box inside it and shut its door."
        )

    def phases(self, world: World) -> list[Phase | AnyOrder]:
        out_of_fridge = is_.outside(world, "food_box", "in_fridge")
        fridge_shut = door_shut(world, "fridge")
        loaded = is_.all_of(
            is_.supported_by(world, "food_box", "microwave"),
            is_.inside(world, "food_box", "in_microwave"),
            is_.upright(world, "food_box", within_deg=15),
            is_.none_of(*(is_.inside(world, other, "in_microwave") for other in _BOXES[1:])),
        )
        finished = is_.steady(world, "food_box", door_shut(world, "microwave"), fridge_shut, loaded)
        left_shut = is_.all_of(fridge_shut, out_of_fridge)
        shutting = Phase([Rung("shut_fridge", 2, left_shut, aim=to_shut(world, "fridge"))])
        taking = aims.to_take_out(world, "food_box", "in_fridge")
        putting = aims.to_put(world, "food_box", "in_microwave")
        loading = Phase(
            [
                Rung(
                    "open_microwave",
                    2,
                    door_open(world, "microwave"),
                    aim=to_open(world, "microwave"),
                ),
                Rung("place_food_box", 4, is_.steady(world, "food_box", loaded), aim=putting),
            ],
            bonuses=[
                is_.route_bonus(world, "in_microwave", carrying="food_box"),
                is_.reach_bonus(world, "microwave_handle"),
            ],
        )
        return [
            Phase(
                [Rung("open_fridge", 2, door_open(world, "fridge"), aim=to_open(world, "fridge"))],
                bonuses=[is_.reach_bonus(world, "fridge_handle")],
            ),
            Phase(
                [
                    Rung("grasp_food_box", 2, is_.grasped(world, "food_box")),
                    Rung(
                        "take_out_box",
                        3,
                        is_.all_of(is_.held(world, "food_box"), out_of_fridge),
                        aim=taking,
                    ),
                ],
                bonuses=[is_.reach_bonus(world, "food_box")],
            ),
            AnyOrder([[shutting], [loading]]),
            Phase([Rung("shut_microwave", 3, finished, aim=to_shut(world, "microwave"))]),
        ]

    def expert(self, robot: Pilot, home: Home) -> Script:
        yield from self.load(robot, home)
        yield from handles.stand_down(robot)

    def load(self, robot: Pilot, home: Home) -> Script:
        """Do it all, and stay at the microwave as `handles.stand_at` leaves the robot."""
        yield from handles.stand_at(robot, home, self.stand, lift_m=_LIFT_M)
        yield from handles.open_door(robot, "fridge", backing_m=_BACKING_M)
        # This turn brings the free shoulder forward, and takes the other clear of the door.
        yield from handles.shift_stance(robot, turn_rad=_TURN_RAD)
        yield from handles.shift_stance(robot, drive_m=_STEP_IN_M)

        grip = yield from take_box(robot, "fridge", height_m=0.035)

        yield from handles.shift_stance(robot, drive_m=-_STEP_IN_M)
        yield from handles.shift_stance(robot, turn_rad=-_TURN_RAD)
        yield from handles.shut_door(robot, "fridge", advancing_m=_BACKING_M)

        yield from fetching.navigate(robot, home, self._at_microwave)
        yield from handles.open_door(robot, "microwave")
        front = robot.pose("microwave")
        spot = upright(robot.pose("plate")[:3, 3], yaw_rad(front) + 0.2)
        above = spot @ shifted(z_m=food.PLATE_RIM_M[1] + 0.015) @ grip.tool_in_object
        yield from robot.move("right", shifted(*(0.22 * front[:3, 0])) @ above, speed=0.7)
        yield from handles.pull(robot, "right", front, -0.22)
        yield from robot.move("right", shifted(z_m=-0.0145) @ above, speed=0.3)
        yield from handles.let_go(robot, "right", opening=1.0)
        yield from handles.pull(robot, "right", front, 0.14)
        yield from _by_waist(robot, _CARRY_M)
        yield from handles.shut_door(robot, "microwave")
        yield from robot.move("right", parked(robot, "right"))  # A swing could dip to the worktop.
        yield from handles.rest(robot, "right")
