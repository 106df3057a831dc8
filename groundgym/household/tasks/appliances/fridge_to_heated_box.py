"""Move a box of food from the fridge to the microwave, and shut both doors."""

import math
from collections.abc import Generator

import numpy as np

from groundgym.household.appliances.doors import door_open, door_shut, to_open, to_shut
from groundgym.household.appliances.fridge import SLOTS, fridge
from groundgym.household.expert import fetching, handles, skills, trembling
from groundgym.household.expert.pilot import Pilot, Script, SetbackError
from groundgym.household.expert.skills import Grasping, parked, pointing
from groundgym.household.home.rooms import Home, one_of
from groundgym.household.tasks.appliances.staging import add_microwave, before
from groundgym.household.tasks.base import Choice
from groundgym.household.world import aims
from groundgym.household.world import predicates as is_
from groundgym.household.world.layout import piece_of
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import AnyOrder, Phase, Rung
from groundgym.robot.poses import seen_from, shifted, upright, yaw_rad
from groundgym.scenes.catalogue import ITEM_COLORS, cabinets, food
from groundgym.scenes.catalogue.item import BRIGHT, PAINTS
from groundgym.scenes.primitives import Floats, Vec3

_BOXES = ("food_box", "other_food_box_1", "other_food_box_2")
_BACKING_M, _TURN_RAD, _STEP_IN_M = 0.15, 0.37, 0.21
_LIFT_M = 0.35
# The box comes down before it comes in, or the wrist would have to pass through the shoulder.
_HALFWAY_M, _CARRY_M = (0.63, -0.3, 1.02), (0.48, -0.38, 1.02)
_DIP_RAD = 0.3


def _by_waist(robot: Pilot, point_m: Vec3) -> Script:
    """Take the right hand to a point in the base's frame, and keep a box in it level."""
    goal = robot.base_pose() @ pointing(np.array(point_m), 0, _DIP_RAD)
    if not robot.is_at("right", goal, 0.02, 0.1):
        yield from robot.move("right", goal, speed=0.8)


def depth_in_m(robot: Pilot, appliance: str) -> float:
    """How far the box is behind an appliance's front, or minus infinity if it is not by it."""
    x_m, y_m, _ = seen_from(robot.pose(appliance), robot.pose("food_box"))[:3, 3]
    return -x_m if abs(y_m) < 0.35 and abs(x_m) < 0.4 else -math.inf


def take_box(robot: Pilot, out_of: str, *, height_m: float) -> Grasping:
    """Lift the food box out of an open appliance, and bring it clear of the door's swing."""
    yield from robot.look()
    front, box = robot.pose(out_of), robot.pose("food_box")
    robot.watch(box)
    if not robot.grip_on("food_box"):
        tool = handles.facing(box @ shifted(0.015, 0, height_m), dip_rad=_DIP_RAD)
        if not robot.is_at("right", tool, 0.2, 0.4):
            yield from _by_waist(robot, _HALFWAY_M)
            yield from robot.move("right", shifted(*(0.16 * front[:3, 0])) @ tool)
        if robot.trembles:
            yield from skills.close_on(robot, "right", "food_box", tool, 1.0, move=skills.stretch)
        else:
            yield from handles.take_hold(robot, "right", tool, opening=1.0)
    if not (grip := robot.grip_on("food_box")):
        raise SetbackError("the hand has shut on something else")
    if (depth_m := depth_in_m(robot, out_of)) > -0.08:
        yield from handles.carry_by(robot, grip.side, np.array([0, 0, 0.02]))
        yield from handles.pull(robot, grip.side, front, max(depth_m + 0.1, 0.12))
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
        self.choice = Choice(_BOXES[:1], _BOXES[1:])
        self.at_microwave = before(add_microwave(home), 0.8, -0.04)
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
        yield from handles.stand_down(robot, self.at_microwave)

    def load(self, robot: Pilot, home: Home) -> Script:
        """Do what is left, and stay at the microwave as `handles.stand_at` leaves the robot."""
        yield from fetching.empty_hands(robot, home, but="food_box")
        if robot.holding("left"):  # That hand is for the doors.
            yield from fetching.empty_hands(robot, home)
        if depth_in_m(robot, "fridge") > -0.08 or robot.is_due("take_out_box"):
            yield from self._fetch(robot, home)
        if not handles.is_shut(robot, "fridge"):
            yield from self._shut_fridge(robot, home)
        is_loaded = depth_in_m(robot, "microwave") > 0.04 and not robot.grip_on("food_box")
        if robot.is_due("shut_microwave"):
            yield from self.go_to_microwave(robot, home)
            if not is_loaded:
                yield from self._put_in(robot)
            yield from handles.shut_door(robot, "microwave")
            yield from robot.move("right", parked(robot, "right"))  # A swing could dip too low.
            yield from handles.rest(robot, "right")
            yield from robot.look()

    def go_to_microwave(self, robot: Pilot, home: Home) -> Script:
        yield from handles.stand_at(robot, home, self.at_microwave, lift_m=_LIFT_M)

    def _stand_for_door(self, robot: Pilot, home: Home) -> Generator[Floats | None, None, float]:
        """Stand back from the fridge as far as its door is open. Returns how far that is."""
        back_m = _BACKING_M * min(handles.door_rad(robot, "fridge") / handles.WIDE_OPEN_RAD, 1.0)
        yield from handles.stand_at(robot, home, self.stand.at(-back_m, 0), lift_m=_LIFT_M)
        return back_m

    def _fetch(self, robot: Pilot, home: Home) -> Script:
        if not robot.grip_on("food_box"):
            if not handles.is_wide_open(robot, "fridge"):
                back_m = yield from self._stand_for_door(robot, home)
                yield from handles.open_door(robot, "fridge", backing_m=_BACKING_M - back_m)
            # This turn brings the free shoulder forward, and takes the other clear of the door.
            inside = self.stand.at(-_BACKING_M, 0, 0, _TURN_RAD).at(_STEP_IN_M, 0)
            yield from handles.stand_at(robot, home, inside, lift_m=_LIFT_M)
        yield from take_box(robot, "fridge", height_m=0.035)
        yield from robot.look()

    def _shut_fridge(self, robot: Pilot, home: Home) -> Script:
        if robot.grip_on("food_box"):
            yield from _by_waist(robot, _CARRY_M)
        back_m = yield from self._stand_for_door(robot, home)
        yield from handles.shut_door(robot, "fridge", advancing_m=back_m)

    def _put_in(self, robot: Pilot) -> Script:
        if not handles.is_wide_open(robot, "microwave"):
            if robot.grip_on("food_box"):
                yield from _by_waist(robot, _CARRY_M)
            yield from handles.open_door(robot, "microwave")
        if not robot.grip_on("food_box") and depth_in_m(robot, "microwave") == -math.inf:
            raise SetbackError("the box is out of reach")
        grip = robot.grip_on("food_box") or (
            yield from take_box(robot, "microwave", height_m=0.035)
        )
        front = robot.pose("microwave")
        spot = upright(robot.pose("plate")[:3, 3], yaw_rad(front) + 0.2)
        release = spot @ shifted(z_m=food.PLATE_RIM_M[1] + 0.0005) @ grip.tool_in_object
        above = shifted(z_m=0.015 + robot.shake_m) @ release
        if depth_in_m(robot, "microwave") < -0.05:
            yield from robot.move("right", shifted(*(0.22 * front[:3, 0])) @ above, speed=0.7)
        yield from robot.move("right", above, speed=0.4)
        if robot.trembles:
            yield from trembling.spring_back(robot, "right", 1.0)
        else:
            yield from robot.move("right", release, speed=0.3)
            yield from handles.let_go(robot, "right", opening=1.0)
        yield from handles.pull(robot, "right", front, 0.14)
        yield from _by_waist(robot, _CARRY_M)
