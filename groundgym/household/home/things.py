"""Loose things, with what an instruction calls them and where a hand takes them."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from groundgym.household.home.rooms import Home, Station, one_of
from groundgym.household.home.stations import interior
from groundgym.household.world.layout import Piece, Place, Zone, piece_of
from groundgym.scenes.catalogue import ITEM_COLORS, make_item
from groundgym.scenes.catalogue.containers import MEAL_TRAY_M
from groundgym.scenes.primitives import Shape, Vec3


class Hold(NamedTuple):
    """The tool centre in a piece's frame, and the width there. The jaws close along y."""

    at_m: Vec3
    width_m: float
    round: bool = False  # The jaws may close along any level line.
    turn_rad: float = 0.0  # Of the jaws about z, if y is not the way to close.


class _Handling(NamedTuple):
    hold: Hold
    span_m: float  # Of an edge, with room for open jaws and for a turn.
    zones: Mapping[str, Zone] = {}


# The forms that suit a gripper. For any other kind, the plain form does.
_FORMS = {
    "apple": "small apple",
    "banana": "ripe banana",
    "book": "pocket book",
    "bottle": "plastic bottle",
    "can": "slim can",
    "cardboard box": "open cardboard box",
    "teddy bear": "small teddy bear",
}
_ROLLING = ("apple", "bottle", "can", "cupcake", "paper cup", "tipped paper cup")
ROLLING_FRICTION_M = 0.001  # A can that is dropped in a bin has to come to rest.
_LOW_M = 0.025  # The fingertips then clear the surface by 3 mm.
_CUTLERY = _Handling(Hold((0.015, 0, _LOW_M), 0.018), 0.12)
_CROWN = {"crown": Zone((0, 0, 0.05), (0.04, 0.04, 0.02))}
# Any other thing is held by its widest part.
_HANDLING = {
    "wallet": _Handling(Hold((0, 0, _LOW_M), 0.08), 0.2),
    "glasses case": _Handling(Hold((0, 0, _LOW_M), 0.056), 0.2),
    "book": _Handling(Hold((0, 0, _LOW_M), 0.098), 0.22),
    "notebook": _Handling(Hold((0, 0, _LOW_M), 0.09), 0.22),
    "remote control": _Handling(Hold((0, 0, _LOW_M), 0.048), 0.2),
    "power bank": _Handling(Hold((0, 0, _LOW_M), 0.066), 0.2),
    "bottle": _Handling(Hold((0, 0, 0.11), 0.056, round=True), 0.17),
    "can": _Handling(Hold((0, 0, 0.085), 0.062, round=True), 0.17),
    "carton": _Handling(Hold((0, 0, 0.11), 0.06), 0.17),
    "cereal box": _Handling(Hold((0, 0, 0.115), 0.085), 0.18),
    "paper cup": _Handling(Hold((0, 0, 0.06), 0.064, round=True), 0.17),
    "tipped paper cup": _Handling(Hold((0, 0, 0.032), 0.064), 0.2),
    "apple core": _Handling(Hold((0, 0, 0.05), 0.03), 0.15),
    "banana peel": _Handling(Hold((0, 0, _LOW_M), 0.034), 0.17),
    **dict.fromkeys(("knife", "fork", "spoon"), _CUTLERY),
    "keys": _Handling(Hold((0, -0.052, _LOW_M), 0.04, turn_rad=math.pi / 2), 0.26),
    "toy car": _Handling(Hold((0, 0, 0.04), 0.06, turn_rad=math.pi / 2), 0.24),
    "teddy bear": _Handling(Hold((0, 0, 0.115), 0.07), 0.22),
    "headphones": _Handling(Hold((0.02, 0.06, 0.035), 0.02), 0.26),
    "woolly hat": _Handling(Hold((0, 0, 0.115), 0.024, round=True), 0.24),
    "cap": _Handling(Hold((0, 0, 0.066), 0.105), 0.28, _CROWN),
    "meal tray": _Handling(
        Hold((0, MEAL_TRAY_M[1] / 2 - 0.005, 0.035), 0.01),
        0.46,
        {"on_meal_tray": interior(MEAL_TRAY_M, headroom_m=0.1)},
    ),
}
BELONGINGS = ("wallet", "glasses case", "book", "notebook", "remote control", "power bank")
PRODUCTS = ("bottle", "can", "carton", "cereal box")


@dataclass(frozen=True)
class Thing:
    """A loose piece. `kind` and `color` are the catalogue's."""

    kind: str
    color: str
    piece: Piece
    hold: Hold

    @property
    def name(self) -> str:
        return self.piece.name

    def at(self, place: Place) -> "Thing":
        return replace(self, piece=self.piece.at(place))


def _handling(kind: str) -> _Handling:
    item = make_item(_FORMS.get(kind, kind))
    if item.mass_kg is None:
        raise ValueError(f"the {kind} is fixed in place, so it cannot be a loose thing")
    widest = max(item.solid, key=lambda part: part.half_size_m[1])
    hold = Hold(widest.center_m, 2 * widest.half_size_m[1], round=widest.shape == Shape.CYLINDER)
    return _HANDLING.get(kind, _Handling(hold, max(item.size_m[:2]) + 0.1))


def make_thing(
    rng: np.random.Generator,
    kind: str,
    *,
    name: str | None = None,
    color: str | None = None,
    against: str | None = None,
) -> Thing:
    """A catalogue item at the origin, named by default as `power_bank` is.

    Its colour is by default a random one, and if it can be not the colour that it is `against`.
    """
    (hold, _, zones), form = _handling(kind), _FORMS.get(kind, kind)
    color = color or one_of(rng, ITEM_COLORS[form], but=against)
    friction_m = ROLLING_FRICTION_M if kind in _ROLLING else 0.0
    name = name or kind.replace(" ", "_")
    piece = piece_of(form, color, name=name, rolling_friction_m=friction_m, zones=zones)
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
    spot = station.spot(rng, _handling(thing.kind).span_m, inset_m=rng.uniform(*inset_m))
    thing = thing.at(spot.at(0, 0, yaw_rad=rng.uniform(-turn_rad, turn_rad)))
    home.add(thing.piece)
    return thing


def scatter(home: Home, station: Station, kinds: Sequence[str]) -> list[Thing]:
    """Lay out one thing of each kind, none of them in the colour of what it lies on."""
    return [
        lay_out(home, station, make_thing(home.rng, kind, against=station.color)) for kind in kinds
    ]
