"""A household's habits, and a day on which some of them apply."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from groundgym.household.home import stations
from groundgym.household.home.rooms import Home, NoRoomError, Station, one_of
from groundgym.household.home.stations import Receptacle
from groundgym.household.home.things import Thing, make_thing
from groundgym.household.tasks.base import Choice
from groundgym.household.tasks.cloth.wipe_table import Wiping
from groundgym.household.tasks.transfer import Transfer
from groundgym.household.tasks.transfers.belongings import to_container
from groundgym.household.tasks.transfers.clear_table_trash import to_bin, waste_bins
from groundgym.household.tasks.wording import worded
from groundgym.household.world.layout import Place

TRAY, BASKET, TOTE, BIN, WIPED = "wooden tray", "basket", "tote", "bin", "wiped"
_WHERE = {TRAY: "on the wooden tray", BASKET: "in the basket", TOTE: "in the tote bag"}
# As for all wordings, the first is the saved episodes'.
_LINES = (
    "{when}, {what} goes {where}.",
    "put {what} {where} {when}.",
    "{when}, put {what} {where}.",
)
_WIPING_LINES = (
    "{when}, {what} is scrubbed off, and what scrubbed it goes back in its dish.",
    "scrub {what} off {when}, and put what you used back in its dish.",
)


class Habit(NamedTuple):
    """A line of the household's memory. One thing of `kinds` is in the home, and `to` is where it
    goes if the habit applies: a kind of container, or the bins."""

    when: str
    what: str
    kinds: Sequence[str]
    to: str
    signs: Sequence[str]

    def line(self, rng: np.random.Generator) -> str:
        bin_color = "green" if self.kinds == _SCRAPS else "blue"
        where = _WHERE.get(self.to, f"in the {bin_color} bin")
        form = worded(rng, _WIPING_LINES if self.to == WIPED else _LINES)
        line = form.format(when=self.when, what=self.what, where=where)
        return line[0].upper() + line[1:]


@dataclass(frozen=True, kw_only=True)
class Scenario:
    """Six habits, beside those of `HOUSEKEEPING`. No habit concerns any of the `bystanders`."""

    request: str
    habits: Sequence[Habit]
    bystanders: Sequence[str]


_SCRAPS = ("apple core", "banana peel")
HOUSEKEEPING = (
    Habit(
        "if the compost is being collected",
        "any scrap of food",
        _SCRAPS,
        BIN,
        [
            "The allotment society is calling for our peelings.",
            "The lorry for organic waste is due at noon.",
            "A neighbour is fetching whatever will rot, for her heap.",
        ],
    ),
    Habit(
        "before the home is inspected",
        "the stain on the table",
        ("brush",),
        WIPED,
        [
            "Our landlord of ten years will look over the flat in the morning.",
            "The letting agent makes her yearly check of the rooms tomorrow.",
            "Tomorrow a surveyor goes through the house for the bank.",
        ],
    ),
    Habit(
        "in hot weather",
        "what keeps my head warm",
        ("woolly hat",),
        BASKET,
        ["It is 34 degrees in the shade.", "A heatwave has begun.", "It is sweltering outside."],
    ),
    Habit(
        "once the locks are changed",
        "what used to open the door",
        ("keys",),
        BASKET,
        [
            "Since this morning our door opens only by fingerprint.",
            "The locksmith has been, and has replaced every cylinder.",
            "Our front door has had a new lock fitted.",
        ],
    ),
    Habit(
        "before the floor is cleaned",
        "any plaything",
        ("teddy bear", "toy car"),
        BASKET,
        [
            "The carpet is about to be vacuumed.",
            "The mop and bucket are out, and ready for use.",
            "The boards are going to be swept.",
        ],
    ),
    Habit(
        "when somebody in the house is ill",
        "what I listen to music with",
        ("headphones",),
        BASKET,
        [
            "My lodger is in bed with a fever.",
            "My flatmate has come down with flu.",
            "The doctor has told my partner to stay in and rest.",
        ],
    ),
)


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
_SLOTS_M = (0.0, -0.07, 0.07)
_NOT_ON_SOFA = {"bottle", "can", "carton", "paper cup", "cupcake", "knife", "fork", *_SCRAPS}
_STANDS_UP = ("bottle", "can", "carton", "cupcake")
_BYSTANDERS = 2
_SPAN_M = 0.21


class Day:
    """One case of a scenario, staged in a home.

    The home holds a thing for every habit, and the stain, whether or not they apply, and all are
    put out alike. Each habit is as likely to apply, so only today's signs say which do.
    """

    demand: str  # What the robot is to do about the day's chores.
    spare = 0  # Wrong picks that cost nothing.

    def __init__(self, scenario: Scenario, case: int, rng: np.random.Generator) -> None:
        # Six and five share no factor, so 30 cases cross them, and five in a row differ in both.
        habits = [*scenario.habits, *HOUSEKEEPING]
        self.due = due = [scenario.habits[case % len(scenario.habits)], one_of(rng, HOUSEKEEPING)]
        self.arrangement = arrangement = ARRANGEMENTS[case % len(ARRANGEMENTS)]
        # A third habit may apply too, whose thing may be in its place already.
        third = one_of(rng, [habit for habit in habits if habit not in due])
        is_called, is_done = one_of(rng, ((False, False), (True, False), (True, True)))
        is_done = is_done and third.to in _WHERE
        due += [third] * is_called
        self.instruction = f"{scenario.request} {self.demand}"
        memory = [f"- {habits[n].line(rng)}" for n in rng.permutation(len(habits))]
        today = " ".join(worded(rng, due[n].signs) for n in rng.permutation(len(due)))
        self.context = "\n".join(["Household memory:", *memory, f"Today: {today}"])

        self.home = home = Home(rng, larger_by_m=1.3, elbow_room_m=0.8)
        self._surfaces = {
            kind: stations.station(home, kind) for kind in (_SOFA, _DINING, _SIDEBOARD, _COFFEE)
        }
        self.wiping = Wiping(home, table=arrangement.brush_on)
        self._bins = waste_bins(home, self._surfaces[_DINING])
        self._slots = self._add_containers(habits)

        concerns = {one_of(rng, habit.kinds): habit for habit in habits if habit.to != WIPED}
        destinations = {kind: habit.to for kind, habit in concerns.items() if habit in due}
        kinds = [*concerns, *rng.permutation(scenario.bystanders)[:_BYSTANDERS].tolist()]
        if is_done:
            done = next(kind for kind, habit in concerns.items() if habit is third)
            self._put_in_place(done, third.to)
            kinds.remove(done)
        put_out = [self._put_out(kind) for kind in rng.permutation(kinds).tolist()]

        # What has to be picked up, and where each is.
        self.transfers, self.targets = [], {}
        for thing, source in put_out:
            if to := destinations.get(thing.kind):
                unwanted = [other for other, _ in put_out if destinations.get(other.kind) != to]
                self.transfers.append(self._transfer(thing, source, to, unwanted))
                self.targets[thing.name] = source
        self.chores: list[Transfer | Wiping] = [*self.transfers]
        if any(habit.to == WIPED for habit in due):
            self.chores.append(self.wiping)
            self.targets["brush"] = self._surfaces[arrangement.brush_on]
        loose = ["brush", *(thing.name for thing, _ in put_out)]
        others = [name for name in loose if name not in self.targets]
        self.choice = Choice([*self.targets], others, self.spare)

        home.decorate()
        faced = self._surfaces[arrangement.faces]
        self.layout = home.layout(robot=home.start_before(faced.stand(faced.edge[:2])))

    def _add_containers(self, habits: Sequence[Habit]) -> dict[str, list[Receptacle]]:
        """Each one by its kind, once for each thing that it has room for."""
        kinds, slots = sorted({habit.to for habit in habits} & _WHERE.keys()), {}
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
        if to == BIN:
            return to_bin(thing, source, self._bins, unwanted)
        slot = self._slots[to].pop()
        slot = replace(slot, spot=slot.spot.at(0, 0, yaw_rad=-thing.hold.turn_rad))
        transfer = to_container(thing, source, slot, unwanted)
        served = to == TRAY and thing.kind in _STANDS_UP
        return replace(transfer, route_bonus=False, within_deg=15 if served else None)
