"""Chores with the meal tray, which is loose."""

from groundgym.household.home import stations, things
from groundgym.household.home.rooms import Home, Station
from groundgym.household.tasks.transfer import Chore, Transfer
from groundgym.household.world import predicates as is_
from groundgym.household.world.layout import Place
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Predicate
from groundgym.scenes.catalogue.containers import MEAL_TRAY_M, WALL_M
from groundgym.scenes.catalogue.item import BRIGHT

_CUTLERY = {"knife": "knife", "fork_1": "fork", "fork_2": "fork", "spoon": "spoon"}
_SLOTS_M = (-0.08, 0.0, 0.08)


def _add_tray(home: Home, at: Station) -> things.Thing:
    tray = things.make_thing(home.rng, "meal tray")
    return things.lay_out(home, at, tray, inset_m=(0.17, 0.21), turn_rad=0.2)


def carry_meal_tray(home: Home) -> Chore:
    table, low = stations.station(home, "dining table"), stations.station(home, "coffee table")
    tray, target = _add_tray(home, table), stations.top_of(home, low, width_m=0.5, inset_m=0.2)
    return Chore(
        "Carry the empty meal tray from the dining table to the coffee table, and set it flat.",
        [Transfer(tray, table, target, (2, 3), within_deg=10, side="right")],
    )


def _tray_is_usable(world: World) -> Predicate:
    return is_.none_of(
        is_.on_floor(world, "meal_tray"), is_.tilted(world, "meal_tray", over_deg=10)
    )


def prepare_cutlery(home: Home) -> Chore:
    rng, table = home.rng, stations.station(home, "dining table")
    tray = _add_tray(home, table)
    color = str(rng.choice([color for color in BRIGHT if color != tray.color]))
    *wanted, spoon = (
        things.lay_out(
            home, table, things.make_thing(rng, kind, name=name, color=color), turn_rad=0.3
        )
        for name, kind in _CUTLERY.items()
    )
    slots = [
        stations.Receptacle(tray.name, "on_meal_tray", table, MEAL_TRAY_M[2], Place(0, y_m, WALL_M))
        for y_m in _SLOTS_M
    ]
    return Chore(
        "Lay the knife and both forks on the meal tray. Leave the spoon.",
        [
            Transfer(
                thing,
                table,
                slot,
                (2, 3),
                route_bonus=False,
                unwanted=[spoon],
                also=_tray_is_usable,
            )
            for thing, slot in zip(wanted, slots, strict=True)
        ],
    )
