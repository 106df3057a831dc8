"""The words of a room question. They are drawn first, and the room is then staged to suit them."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from random import Random

from groundgym.envs.questions.rooms.query import SIDES, turn_rad
from groundgym.envs.questions.rooms.view import FRONT_SHOWS_DEG
from groundgym.scenes.catalogue import make_item
from groundgym.scenes.rooms.layout import lookalikes
from groundgym.scenes.rooms.plans import ROOM_KINDS
from groundgym.scenes.rooms.room import ACCENT_WALLS

FLOOR_THINGS = (
    "chair",
    "office chair",
    "armchair",
    "stool",
    "trash bin",
    "basket",
    "potted plant",
    "suitcase",
    "cardboard box",
    "ball",
)
_FLOOR_SHARE = 0.35
# A picture that holds both named objects must leave the smaller one recognisable.
_MIN_SPAN_M = 0.12
_MIN_SPAN_WITH_WALL_M = 0.15
_MAX_SIZE_RATIO = 3.0


@dataclass(frozen=True, kw_only=True, slots=True)
class Words:
    """Everything that a question's text depends on. `wall` is the world frame's paint."""

    kind: str
    on_floor: bool
    frame: str
    relation: str
    anchor: str
    subject: str | None
    wall: str

    @property
    def names_a_wall(self) -> bool:
        return self.frame == "world" and self.relation in SIDES

    @property
    def reserved(self) -> set[str]:
        """The items that the room must not hold, or a name would be ambiguous."""
        return {other for name in (self.anchor, self.subject) if name for other in lookalikes(name)}

    def turn_rad(self, relation: str) -> float:
        """A side's heading, from the frame's own: the viewer's gaze or the anchor's front."""
        return turn_rad(self.frame, relation)


def draw_words(
    dice: Random,
    frame: str,
    relation: str,
    *,
    anchors: Collection[str] | None = None,
    subjects: Collection[str] | None = None,
    with_subject: bool = True,
) -> Words:
    """Names that suit one room and one level of it, from `anchors` and `subjects` if given."""
    min_span_m = _MIN_SPAN_WITH_WALL_M if frame == "world" and relation in SIDES else _MIN_SPAN_M
    while True:
        kind, on_floor = dice.choice(list(ROOM_KINDS)), dice.random() < _FLOOR_SHARE
        names = FLOOR_THINGS if on_floor else ROOM_KINDS[kind].on_surfaces
        names = tuple(name for name in names if _span_m(name) >= min_span_m)
        fronted = [name for name in names if frame != "object" or name in FRONT_SHOWS_DEG]
        if not (candidates := _among(fronted, anchors)):
            continue
        anchor = dice.choice(candidates)
        others = [
            name
            for name in _among(names, subjects)
            if name not in lookalikes(anchor)
            and 1 / _MAX_SIZE_RATIO < _span_m(name) / _span_m(anchor) < _MAX_SIZE_RATIO
        ]
        if others:
            return Words(
                kind=kind,
                on_floor=on_floor,
                frame=frame,
                relation=relation,
                anchor=anchor,
                subject=dice.choice(others) if with_subject else None,
                wall=dice.choice(list(ACCENT_WALLS)),
            )


def width_m(name: str) -> float:
    """The shorter side of an item's footprint."""
    return min(make_item(name).size_m[:2])


def _span_m(name: str) -> float:
    return max(make_item(name).size_m)


def _among(names: Sequence[str], allowed: Collection[str] | None) -> list[str]:
    return [name for name in names if allowed is None or name in allowed]
