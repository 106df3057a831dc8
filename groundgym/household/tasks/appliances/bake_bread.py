"""Put a pastry in the air fryer, then take the basket out and the pastry out of that."""

import math

import numpy as np

from groundgym.household.appliances.fryer import BASKET_HOME, basket_opening_m, fryer, fryer_basket
from groundgym.household.expert import fetching, handles, trembling
from groundgym.household.expert.pilot import Pilot, Script, SetbackError
from groundgym.household.expert.skills import (
    LEFTWARD,
    Grasping,
    easy_heading_rad,
    has_moved,
    pointing,
    stretch,
)
from groundgym.household.home.rooms import Home, one_of
from groundgym.household.home.things import ROLLING_FRICTION_M
from groundgym.household.tasks.appliances.staging import add_worktop, before
from groundgym.household.tasks.base import Choice
from groundgym.household.world import aims
from groundgym.household.world import predicates as is_
from groundgym.household.world.layout import piece_of
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Phase, Rung
from groundgym.robot.links import SIDES
from groundgym.robot.poses import seen_from, shifted, upright, yaw_rad
from groundgym.scenes.catalogue import cabinets, food
from groundgym.scenes.catalogue.item import PAINTS
from groundgym.scenes.primitives import Floats

_STEP_M, _STEPS = 0.02, 5
_PULL_M, _CLEAR_M = 0.16, 0.215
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
            pastry = piece_of("pastry", color, name=name, rolling_friction_m=ROLLING_FRICTION_M)
            home.add(pastry.at(spot))

        self.stand = before(edge, 0.48, -outward * 0.28)
        self._free_spot = edge.at(-0.22, outward * 0.29)
        self.choice = Choice(["pastry"], ["other_pastry"])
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
        yield from robot.look()
        if robot.is_due("hold_pastry") or robot.grip_on("pastry"):
            if {*map(robot.holding, SIDES)} - {None, "pastry", "other_pastry", "fryer_basket"}:
                yield from fetching.empty_hands(robot, home)
            yield from handles.stand_at(robot, home, self.stand, lift_m=0.48)
            if robot.grip_on("other_pastry") or _is_in_basket(robot, "other_pastry"):
                yield from self._put_back(robot, home, "other_pastry")
            if robot.is_due("set_down_basket"):
                yield from self._bake(robot)
            if robot.is_due("hold_pastry"):
                yield from self._take_pastry(robot, "pastry")
                yield from self._await(robot, "hold_pastry")
            yield from self._put_back(robot, home, "pastry")  # Another errand may need the hand.
        yield from handles.stand_down(robot, self.stand)

    def _bake(self, robot: Pilot) -> Script:
        is_loaded = _is_in_basket(robot, "pastry") and not robot.grip_on("pastry")
        if robot.is_due("grasp_pastry") or not is_loaded:
            if _opening_m(robot) < _PULL_M - 0.02 and not robot.grip_on("pastry"):
                yield from self._slide_basket(robot, _PULL_M)
            yield from self._leave_basket(robot)
            yield from self._load(robot)
        if robot.is_due("load_pastry"):
            yield from self._await(robot, "load_pastry")
        if robot.is_due("shut_basket"):
            yield from self._slide_basket(robot, 0.0)
            yield from self._await(robot, "shut_basket")
        if _opening_m(robot) < _CLEAR_M and _is_by_fryer(robot):
            yield from self._slide_basket(robot, _CLEAR_M)
        side, _, tool_in_basket = yield from self._take_basket(robot)
        yield from handles.carry_by(robot, side, np.array([0, 0, 0.02]))
        spot = upright(self._free_spot[:3], self._free_spot.yaw_rad + 0.15 * LEFTWARD[side])
        robot.watch(spot)
        yield from robot.move(side, shifted(z_m=0.04) @ spot @ tool_in_basket, speed=0.5)
        yield from robot.move(side, spot @ tool_in_basket, speed=0.3)
        yield from self._leave_basket(robot)
        yield from self._await(robot, "set_down_basket")

    def _await(self, robot: Pilot, stage: str) -> Script:
        """Hold still for as long as a stage needs, and no longer."""
        for seconds in (0.0, 0.6, 0.6, 0.8):
            yield from robot.wait(seconds)
            yield from robot.look()
            if not robot.is_due(stage):
                return
        yield from self._leave_basket(robot)  # A trembling hand would keep it from being steady.
        raise SetbackError(f"{stage} has not counted")

    def _load(self, robot: Pilot) -> Script:
        side, _, _ = yield from self._take_pastry(robot, "pastry")
        spot = robot.pose("fryer_basket") @ shifted(0.015, 0, 0.034)
        robot.watch(spot)
        release = pointing(spot[:3, 3], yaw_rad(robot.pose("fryer")) + math.pi, _DIP_RAD)
        yield from robot.move(side, shifted(z_m=0.11) @ release, speed=0.7)
        if robot.trembles:
            yield from robot.dart(side, shifted(z_m=trembling.DROP_M) @ release, 8)
            yield from trembling.spring_back(robot, side, _OPENING)
        else:
            yield from robot.move(side, release, speed=0.4)
            yield from handles.let_go(robot, side, opening=_OPENING)
        yield from robot.move(side, release @ shifted(z_m=-0.16))

    def _put_back(self, robot: Pilot, home: Home, name: str) -> Script:
        if not robot.grip_on(name):
            yield from self._take_pastry(robot, name)
        side = "left" if robot.holding("left") == name else "right"
        on_plate = self._on_pastry(robot, side, shifted(*home[name].place[:3]))
        yield from robot.move(side, shifted(z_m=0.14) @ on_plate, speed=0.7)
        yield from robot.move(side, shifted(z_m=0.003) @ on_plate, speed=0.5)
        yield from handles.let_go(robot, side, opening=_OPENING)
        yield from handles.rest(robot, side)
        yield from robot.look()

    def _take_basket(self, robot: Pilot) -> Grasping:
        yield from robot.look()
        if not robot.grip_on("fryer_basket"):
            tool = handles.facing(robot.pose("basket_grip"), dip_rad=0.5)
            robot.watch(tool)
            yield from robot.move(self._side, tool @ shifted(z_m=-0.12), roam=True)
            yield from handles.take_hold(robot, self._side, tool)
        if not (grip := robot.grip_on("fryer_basket")):
            raise SetbackError("the hand has shut on something else")
        return grip

    def _slide_basket(self, robot: Pilot, to_m: float) -> Script:
        """Bring it to so far out of the fryer, square to it."""
        side, _, tool_in_basket = yield from self._take_basket(robot)
        goal = robot.pose("basket_home") @ shifted(to_m) @ tool_in_basket
        yield from robot.move(side, goal, speed=0.4)

    def _leave_basket(self, robot: Pilot) -> Script:
        if grip := robot.grip_on("fryer_basket"):
            yield from handles.let_go(robot, grip.side)
            yield from handles.carry_by(robot, grip.side, np.array([0, 0, 0.06]), speed=1.0)
            yield from robot.look()

    def _on_pastry(self, robot: Pilot, side: str, pose: Floats) -> Floats:
        middle = pose @ shifted(z_m=0.02)
        at_m = middle[:3, 3] + (0, 0, 0.005)
        return pointing(at_m, easy_heading_rad(robot, side, middle), _DIP_RAD)

    def _take_pastry(self, robot: Pilot, name: str) -> Grasping:
        """Come straight down on one, and lift it clear of the basket's rim."""
        yield from robot.look()
        side = self._side
        robot.watch(robot.pose(name))
        if not robot.grip_on(name):
            tool = self._on_pastry(robot, side, robot.pose(name))
            yield from robot.grip(side, 1.0 if robot.trembles else _OPENING, seconds=0)
            yield from stretch(robot, side, shifted(z_m=0.13) @ tool, roam=True)
            if robot.trembles:
                for _ in range(3):  # It may still be rolling.
                    if (yield from has_moved(robot, name)):
                        tool = self._on_pastry(robot, side, robot.pose(name))
                        yield from stretch(robot, side, shifted(z_m=0.13) @ tool)
                yield from trembling.snatch(robot, side, shifted(z_m=0.015) @ tool)
            else:
                yield from stretch(robot, side, tool, speed=0.5)
            yield from robot.grip(side, 0.0)
            yield from trembling.feel_for(robot, side)
        if not (grip := robot.grip_on(name)):
            yield from robot.grip(side, _OPENING)
            yield from handles.carry_by(robot, side, np.array([0, 0, 0.12]), speed=1.0)
            raise SetbackError(f"the grasp of the {name} has missed")
        rise_m = self._free_spot.z_m + 0.17 - robot.pose(name)[2, 3]
        if robot.is_due("regrasp_pastry") and not robot.is_due("set_down_basket"):
            rise_m = max(rise_m, 0.11)  # A grasp counts once it has carried.
        yield from handles.carry_by(robot, grip.side, np.array([0, 0, max(rise_m, 0)]))
        return grip


def _opening_m(robot: Pilot) -> float:
    return seen_from(robot.pose("basket_home"), robot.pose("fryer_basket"))[0, 3]


def _is_by_fryer(robot: Pilot) -> bool:
    return abs(seen_from(robot.pose("basket_home"), robot.pose("fryer_basket"))[1, 3]) < 0.1


def _is_in_basket(robot: Pilot, name: str) -> bool:
    at_m = seen_from(robot.pose("in_fryer_basket"), robot.pose(name))[:3, 3]
    return bool((2 * np.abs(at_m) < np.add(cabinets.BASKET_SIZE_M, 0.01)).all())
