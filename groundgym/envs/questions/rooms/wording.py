"""The words of a room question. They are drawn first, and the room is then staged to suit them."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from random import Random

from groundgym.scenes.catalogue import make_item
from groundgym.scenes.rooms.layout import lookalikes
from groundgym.scenes.rooms.plans import ROOM_KINDS
from groundgym.scenes.rooms.room import ACCENT_WALLS

FRAMES = ("camera", "world", "object")
SIDES = ("left", "right", "front", "behind")
OPPOSITES = {"left": "right", "front": "behind", "above": "below"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}
PHRASES = {
    "left": "to the left of",
    "right": "to the right of",
    "front": "in front of",
    "behind": "behind",
    "above": "above",
    "below": "below",
}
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
# How far each front may be turned from the camera and still be plain to see.
FRONT_SHOWS_DEG = {
    "chair": 180,
    "office chair": 180,
    "armchair": 180,
    "laptop": 125,
    "teddy bear": 100,
    "coffee machine": 70,
    "microwave": 65,
    "radio": 60,
    "alarm clock": 55,
}
_FLOOR_SHARE = 0.35
# A picture that holds both named objects must leave the smaller one recognisable.
_MIN_SPAN_M = 0.12
_MIN_SPAN_WITH_WALL_M = 0.15
_MAX_SIZE_RATIO = 3.0
# Turns from the way that a viewer looks, or that an object faces.
_VIEWER_TURNS = {"behind": 0.0, "left": math.pi / 2, "front": math.pi, "right": -math.pi / 2}
_OWN_TURNS = {"front": 0.0, "left": math.pi / 2, "behind": math.pi, "right": -math.pi / 2}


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
    def phrase(self) -> str:
        return f"{PHRASES[self.relation]} the {self.anchor}"

    @property
    def names_a_wall(self) -> bool:
        return self.frame == "world" and self.relation in SIDES

    @property
    def reserved(self) -> set[str]:
        """The items that the room must not hold, or a name would be ambiguous."""
        return {other for name in (self.anchor, self.subject) if name for other in lookalikes(name)}

    @property
    def frame_sentence(self) -> str:
        if self.relation not in SIDES:
            return "Use the room's directions: above is higher up and below is lower down."
        sideways = self.relation in ("left", "right")
        if self.frame == "camera":
            gloss = "" if sideways else ": in front is nearer to the camera and behind is farther"
            return f"Use the camera's point of view{gloss}."
        if self.frame == "world":
            gloss = "" if sideways else ": behind is nearer to that wall and in front is farther"
            return f"Use the room's directions, as if squarely facing the {self.wall} wall{gloss}."
        gloss = "left and right are its own" if sideways else "in front is the way it faces"
        return f"Use the {self.anchor}'s point of view: {gloss}."

    def turn_rad(self, relation: str) -> float:
        """A side's heading, from the frame's own: the viewer's gaze or the anchor's front."""
        return (_OWN_TURNS if self.frame == "object" else _VIEWER_TURNS)[relation]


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
