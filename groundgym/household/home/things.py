"""Loose things, with what an instruction calls them and where a hand takes them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from groundgym.household.home.rooms import Home, Station, one_of
from groundgym.household.home.stations import interior
from groundgym.household.world.layout import Piece, Place, Zone
from groundgym.scenes.catalogue import containers, loose
from groundgym.scenes.catalogue.item import BRIGHT, PAINTS
from groundgym.scenes.primitives import Shape, Vec3


class Hold(NamedTuple):
    """The tool centre in a piece's frame, and the width there. The jaws close along y."""

    at_m: Vec3
    width_m: float
    round: bool = False  # The jaws may close along any level line.


class _Kind(NamedTuple):
    look: Callable[[Vec3], loose.Look]
    mass_kg: float
    hold: Hold
    span_m: float  # Of an edge, with room for open jaws and for a turn.
    colors: Sequence[str] = BRIGHT
    zones: Mapping[str, Zone] = {}


_ROLLING_FRICTION_M = 0.001  # A can that is dropped in a bin has to come to rest.
_LOW_M = 0.025  # The fingertips then clear the surface by 3 mm.
_HANDLE = Hold((0.015, 0, _LOW_M), 0.018)
_CROWN = {"crown": Zone((0, 0, 0.05), (0.04, 0.04, 0.02))}
KINDS = {
    "wallet": _Kind(loose.wallet, 0.09, Hold((0, 0, _LOW_M), 0.08), 0.2, ("brown", "black", "red")),
    "glasses case": _Kind(loose.glasses_case, 0.08, Hold((0, 0, _LOW_M), 0.056), 0.2),
    "book": _Kind(loose.book, 0.25, Hold((0, 0, _LOW_M), 0.098), 0.22),
    "notebook": _Kind(loose.notebook, 0.1, Hold((0, 0, _LOW_M), 0.09), 0.22),
    "remote control": _Kind(loose.remote_control, 0.1, Hold((0, 0, _LOW_M), 0.048), 0.2, ["black"]),
    "power bank": _Kind(loose.power_bank, 0.22, Hold((0, 0, _LOW_M), 0.066), 0.2),
    "bottle": _Kind(loose.bottle, 0.3, Hold((0, 0, 0.11), 0.056, round=True), 0.17),
    "can": _Kind(loose.can, 0.15, Hold((0, 0, 0.085), 0.062, round=True), 0.17),
    "carton": _Kind(loose.carton, 0.3, Hold((0, 0, 0.11), 0.06), 0.17),
    "cereal box": _Kind(loose.cereal_box, 0.15, Hold((0, 0, 0.115), 0.085), 0.18),
    "paper cup": _Kind(loose.paper_cup, 0.03, Hold((0, 0, 0.06), 0.064, round=True), 0.17),
    "tipped paper cup": _Kind(loose.tipped_paper_cup, 0.03, Hold((0, 0, 0.032), 0.064), 0.2),
    "apple core": _Kind(loose.apple_core, 0.04, Hold((0, 0, 0.05), 0.03), 0.15, ("red", "green")),
    "banana peel": _Kind(loose.banana_peel, 0.04, Hold((0, 0, _LOW_M), 0.034), 0.17, ["yellow"]),
    "knife": _Kind(loose.knife, 0.05, _HANDLE, 0.12),
    "fork": _Kind(loose.fork, 0.04, _HANDLE, 0.12),
    "spoon": _Kind(loose.spoon, 0.04, _HANDLE, 0.12),
    "cap": _Kind(loose.cap, 0.07, Hold((0, 0, 0.066), 0.105), 0.28, zones=_CROWN),
    "meal tray": _Kind(
        containers.meal_tray,
        0.18,
        Hold((0, containers.MEAL_TRAY_M[1] / 2 - 0.005, 0.035), 0.01),
        0.46,
        zones={"on_meal_tray": interior(containers.MEAL_TRAY_M, headroom_m=0.1)},
    ),
}
BELONGINGS = ("wallet", "glasses case", "book", "notebook", "remote control", "power bank")
PRODUCTS = ("bottle", "can", "carton", "cereal box")


@dataclass(frozen=True)
class Thing:
    """A loose piece. `kind` is a key of `KINDS`, and `color` a key of `PAINTS`."""

    kind: str
    color: str
    piece: Piece
    hold: Hold

    @property
    def name(self) -> str:
        return self.piece.name

    def at(self, place: Place) -> "Thing":
        return replace(self, piece=self.piece.at(place))


def make_thing(
    rng: np.random.Generator, kind: str, *, name: str | None = None, color: str | None = None
) -> Thing:
    """A thing at the origin, by default in a random colour and named as `power_bank` is."""
    look, mass_kg, hold, _, colors, zones = KINDS[kind]
    color = color or one_of(rng, colors)
    solid, trim = look(PAINTS[color])
    piece = Piece(
        name=name or kind.replace(" ", "_"),
        solid=solid,
        trim=trim,
        mass_kg=mass_kg,
        rolling_friction_m=_ROLLING_FRICTION_M if solid[0].shape == Shape.CYLINDER else 0.0,
        zones=zones,
    )
    return Thing(kind, color, piece, hold)


def lay_out(
    home: Home,
    station: Station,
    thing: Thing,
    *,
    inset_m: tuple[float, float] = (0.13, 0.22),
    turn_rad: float = 0.6,
) -> Thing:
    """Add a thing to the home at a random free spot within reach of a station's edge."""
    rng = home.rng
    spot = station.spot(rng, KINDS[thing.kind].span_m, inset_m=rng.uniform(*inset_m))
    thing = thing.at(spot.at(0, 0, yaw_rad=rng.uniform(-turn_rad, turn_rad)))
    home.add(thing.piece)
    return thing


def scatter(home: Home, station: Station, kinds: Sequence[str]) -> list[Thing]:
    """Lay out one thing of each kind, none of them in the colour of what it lies on."""
    things = []
    for kind in kinds:
        colors = [color for color in KINDS[kind].colors if color != station.color]
        color = one_of(home.rng, colors or KINDS[kind].colors)
        things.append(lay_out(home, station, make_thing(home.rng, kind, color=color)))
    return things
