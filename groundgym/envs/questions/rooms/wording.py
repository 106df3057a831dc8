"""The words of a room question. They are drawn first, and the room is then staged to suit them."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

from groundgym.envs.questions.rooms.query import SIDES, turn_rad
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
    peers: tuple[str, ...]  # What the anchor was drawn among, and so any other that is staged.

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


@dataclass(frozen=True, kw_only=True, slots=True)
class Topic:
    """A question whose names are still to be drawn."""

    frame: str
    relation: str
    on_floor: bool
    anchors: Sequence[str]
    subjects: Sequence[str] = ()

    def draw_words(self, dice: Random) -> Words:
        """An anchor, any subject, and a room in which the anchor is at home."""
        anchor = one_of_each(dice, self.anchors)[0]
        others = [name for name in self.subjects if name not in lookalikes(anchor)]
        kinds = [name for name, kind in ROOM_KINDS.items() if anchor in kind.on_surfaces]
        return Words(
            kind=dice.choice(kinds or list(ROOM_KINDS)),
            on_floor=self.on_floor,
            frame=self.frame,
            relation=self.relation,
            anchor=anchor,
            subject=one_of_each(dice, others)[0] if others else None,
            wall=dice.choice(list(ACCENT_WALLS)),
            peers=tuple(self.anchors),
        )


def one_of_each(dice: Random, names: Sequence[str]) -> list[str]:
    """A name from each family of lookalikes, in a random order."""
    found = list({lookalikes(name): name for name in dice.sample(names, len(names))}.values())
    dice.shuffle(found)
    return found


def width_m(name: str) -> float:
    """The shorter side of an item's footprint."""
    return min(make_item(name).size_m[:2])
