"""A household's habits, and a day on which some of them apply."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from groundgym.household.home import stations
from groundgym.household.home.rooms import Home, NoRoomError, Station, one_of
from groundgym.household.home.stations import Receptacle
from groundgym.household.home.things import Thing, make_thing
from groundgym.household.tasks.cloth.wipe_table import Wiping
from groundgym.household.tasks.transfer import Transfer
from groundgym.household.tasks.transfers.belongings import to_container
from groundgym.household.tasks.transfers.clear_table_trash import to_bin, waste_bins
from groundgym.household.world.layout import Place


class Habit(NamedTuple):
    """A line of the household's memory. One thing of `kinds` is in the home, and `to` is where it
    goes if the habit applies: a kind of container, or "bin"."""

    text: str
    kinds: Sequence[str]
    to: str


@dataclass(frozen=True, kw_only=True)
class Scenario:
    """Each situation calls on two of the habits. No habit concerns any of the `bystanders`.

    More habits have to be idle than discovery has touches to spare, or the situation could be
    ignored there.
    """

    request: str
    habits: Mapping[str, Habit]
    situations: Mapping[tuple[str, str], str]
    bystanders: Sequence[str]


class Arrangement(NamedTuple):
    """A starting layout: where the brush is, where the containers are, and what the robot faces."""

    brush_on: str
    containers_on: tuple[str, str]
    faces: str


_DINING, _COFFEE, _SIDEBOARD, _SOFA = "dining table", "coffee table", "sideboard", "sofa"
ARRANGEMENTS = (
    Arrangement(_DINING, (_SIDEBOARD, _COFFEE), _SOFA),
    Arrangement(_COFFEE, (_SIDEBOARD, _DINING), _DINING),
    Arrangement(_DINING, (_COFFEE, _SIDEBOARD), _SIDEBOARD),
    Arrangement(_COFFEE, (_DINING, _SIDEBOARD), _COFFEE),
    Arrangement(_DINING, (_COFFEE, _SIDEBOARD), _DINING),
)
_SCRAPS = Habit("Food scraps always go in the green bin.", ("apple core", "banana peel"), "bin")
_STAINS = "A stain is always scrubbed off, and what scrubbed it goes back in its dish."
_SLOTS_M = (-0.07, 0.07)
_NOT_ON_SOFA = {"bottle", "can", "carton", "paper cup", "cupcake", "knife", "fork", *_SCRAPS.kinds}
_STANDS_UP = ("bottle", "can", "carton", "cupcake")
_BYSTANDERS = 4
_SPAN_M = 0.21


class Day:
    """One case of a scenario, staged in a home.

    The home holds a thing for every habit, whether or not it applies, and all are put out alike.
    Scraps, a stain, and a thing that is in its place already are not in the text.
    """

    demand: str  # What the robot is to do about the day's chores.

    def __init__(self, scenario: Scenario, case: int, rng: np.random.Generator) -> None:
        # Six and five share no factor, so 30 cases cross them, and five in a row differ in both.
        situations = list(scenario.situations.items())
        called_on, today = situations[case % len(situations)]
        self.arrangement = arrangement = ARRANGEMENTS[case % len(ARRANGEMENTS)]
        self.instruction = f"{scenario.request} {self.demand}"
        memory = [*(habit.text for habit in scenario.habits.values()), _SCRAPS.text, _STAINS]
        self.context = "\n".join(
            ["Household memory:", *(f"- {line}" for line in memory), f"Today: {today}"]
        )

        self.home = home = Home(rng, larger_by_m=1.3, elbow_room_m=0.8)
        self._surfaces = {
            kind: stations.station(home, kind) for kind in (_SOFA, _DINING, _SIDEBOARD, _COFFEE)
        }
        wiping = Wiping(home, table=arrangement.brush_on)
        has_scraps, has_stain = one_of(rng, ((True, False), (False, True), (True, True)))
        self.wiping = wiping if has_stain else None
        # What has to be picked up, and where each is.
        self.targets = {"brush": self._surfaces[arrangement.brush_on]} if has_stain else {}
        self._bins = waste_bins(home, self._surfaces[_DINING])
        self._slots = self._add_containers(scenario)

        due = [scenario.habits[name] for name in called_on] + [_SCRAPS] * has_scraps
        idle = [habit for name, habit in scenario.habits.items() if name not in called_on]
        destinations = {one_of(rng, habit.kinds): habit.to for habit in due}
        kinds = [*destinations, *(one_of(rng, habit.kinds) for habit in idle)]
        kinds += rng.permutation(scenario.bystanders)[:_BYSTANDERS].tolist()
        done = one_of(rng, [*kinds[:2], None, None, None, None])
        if done and destinations[done] in self._slots:
            self._put_in_place(done, destinations[done])
            kinds.remove(done)
        put_out = [self._put_out(kind) for kind in rng.permutation(kinds).tolist()]

        self.transfers = []
        for thing, source in put_out:
            if to := destinations.get(thing.kind):
                unwanted = [other for other, _ in put_out if destinations.get(other.kind) != to]
                self.transfers.append(self._transfer(thing, source, to, unwanted))
                self.targets[thing.name] = source

        self.chores = [chore for chore in (*self.transfers, self.wiping) if chore]
        home.decorate()
        faced = self._surfaces[arrangement.faces]
        self.layout = home.layout(robot=home.start_before(faced.stand(faced.edge[:2])))

    def _add_containers(self, scenario: Scenario) -> dict[str, list[Receptacle]]:
        """Each one by its kind, once for each thing that it has room for."""
        kinds, slots = sorted({habit.to for habit in scenario.habits.values()} - {"bin"}), {}
        for kind, on in zip(kinds, self.arrangement.containers_on, strict=False):
            whole = stations.container(self.home, kind, self._surfaces[on])
            slots[kind] = [replace(whole, spot=whole.spot.at(0, y_m)) for y_m in _SLOTS_M]
        return slots

    def _add(self, kind: str, place: Place, on: Station) -> Thing:
        thing = make_thing(self.home.rng, kind, against=on.color).at(place)
        self.home.add(thing.piece)
        return thing

    def _put_in_place(self, kind: str, to: str) -> None:
        slot = self._slots[to].pop()
        self._add(kind, self.home[slot.name].place.at(*slot.spot), slot.station)

    def _put_out(self, kind: str) -> tuple[Thing, Station]:
        rng = self.home.rng
        for name in rng.permutation(list(self._surfaces)).tolist():
            if name == _SOFA and kind in _NOT_ON_SOFA:
                continue
            at = self._surfaces[name]
            try:
                spot = at.spot(rng, _SPAN_M, inset_m=rng.uniform(0.13, 0.22))
            except NoRoomError:
                continue
            return self._add(kind, spot.at(0, 0, yaw_rad=rng.uniform(-0.5, 0.5)), at), at
        raise NoRoomError(f"no surface has room for the {kind}")

    def _transfer(self, thing: Thing, source: Station, to: str, unwanted: list[Thing]) -> Transfer:
        if to == "bin":
            return to_bin(thing, source, self._bins, unwanted)
        transfer = to_container(thing, source, self._slots[to].pop(), unwanted)
        served = to == "wooden tray" and thing.kind in _STANDS_UP
        return replace(transfer, route_bonus=False, within_deg=15 if served else None)
