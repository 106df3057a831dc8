"""The words of a room question. They are drawn first, and the room is then staged to suit them."""

from collections.abc import Sequence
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
# What a question may name: on furniture, and on the floor.
THINGS = {
    False: tuple(dict.fromkeys(name for kind in ROOM_KINDS.values() for name in kind.on_surfaces)),
    True: (
        *FLOOR_THINGS,
        "filing cabinet",
        "television",
        "cushion",
        "table lamp",
        "microwave",
        "teddy bear",
        "radio",
        "vase",
    ),
}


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

    @property
    def turn_rad(self) -> float:
        """Its side's heading, from the frame's own: the viewer's gaze or the anchor's front."""
        return turn_rad(self.frame, self.relation)


def draw_words(
    dice: Random,
    frame: str,
    relation: str,
    *,
    on_floor: bool,
    anchors: Sequence[str],
    subjects: Sequence[str] = (),
) -> Words:
    """An anchor that suits the frame, any subject, and a room in which the anchor is at home."""
    anchor = dice.choice(fronted(anchors) if frame == "object" else anchors)
    others = [name for name in subjects if name not in lookalikes(anchor)]
    kinds = [name for name, kind in ROOM_KINDS.items() if anchor in kind.on_surfaces]
    return Words(
        kind=dice.choice(kinds or list(ROOM_KINDS)),
        on_floor=on_floor,
        frame=frame,
        relation=relation,
        anchor=anchor,
        subject=dice.choice(others) if subjects else None,
        wall=dice.choice(list(ACCENT_WALLS)),
    )


def fronted(names: Sequence[str]) -> list[str]:
    return [name for name in names if name in FRONT_SHOWS_DEG]


def spanning(names: Sequence[str], low_m: float, high_m: float) -> list[str]:
    """Those whose longest side is in a range."""
    return [name for name in names if low_m <= span_m(name) <= high_m]


def span_m(name: str) -> float:
    return max(make_item(name).size_m)


def width_m(name: str) -> float:
    """The shorter side of an item's footprint."""
    return min(make_item(name).size_m[:2])
