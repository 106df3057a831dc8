"""What the three questions about one picture of a room have in common, and their parts."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from groundgym.envs.questions.parts import Name, Part, Solution
from groundgym.envs.questions.rooms.view import FACINGS, View
from groundgym.scenes.rooms import RoomObject

FRAMES = ("camera", "world", "object")
SIDES = ("left", "right", "front", "behind")
OPPOSITES = {"left": "right", "front": "behind", "above": "below"}
OPPOSITES |= {second: first for first, second in OPPOSITES.items()}
# Turns from the way that a viewer looks, or that an object faces.
_VIEWER_TURNS = {"behind": 0.0, "left": math.pi / 2, "front": math.pi, "right": -math.pi / 2}
_OWN_TURNS = {"front": 0.0, "left": math.pi / 2, "behind": math.pi, "right": -math.pi / 2}


def turn_rad(frame: str, relation: str) -> float:
    """A side's heading, from the frame's own: the viewer's gaze or the anchor's front."""
    return (_OWN_TURNS if frame == "object" else _VIEWER_TURNS)[relation]


@dataclass(frozen=True, kw_only=True)
class RoomQuery:
    """A side of an anchor, in one frame. Names are the catalogue's."""

    frame: str
    relation: str
    anchor: str
    subject: str | None = None
    wall: str | None = None  # The paint of the wall that the world's sides are taken from.
    facing: str | None = None  # In the object's frame, one of FACINGS. Seen, and never said.
    on_floor: bool = False  # For a question about space: on the floor, or on a furniture's top.

    def solve(self, sight: View) -> Solution | None:
        """The answer, or None where it is ambiguous."""
        raise NotImplementedError

    def heading_rad(self, view: View, anchor: RoomObject) -> float | None:
        """The direction of the side, or None if the picture does not show what it rests on."""
        if self.frame == "camera":
            own_rad = view.heading_rad
        elif self.frame == "world":
            if self.wall not in view.walls:
                return None
            own_rad = view.walls[self.wall] * math.pi / 2
        elif facing := view.facing(anchor):
            turns = FACINGS.index(self.facing or facing) - FACINGS.index(facing)
            own_rad = anchor.yaw_rad + turns * math.pi / 2
        else:
            return None
        return own_rad + turn_rad(self.frame, self.relation)

    def _solution(self, answer: str, *named: RoomObject, **metadata: Any) -> Solution:
        """`named` starts with the anchor."""
        said = {"frame": self.frame, "relation": self.relation, "anchor": named[0].id}
        return Solution(answer, named, said | metadata)


class Anchor(Name):
    """The anchor's name. Another anchor faces its own way."""

    def variants(self, sight: Any, query: Any, name: str) -> Iterable[Any]:
        for anchor, thing in sight.nameable.items():
            yield replace(query, anchor=anchor, facing=query.facing and sight.facing(thing))


class Wall(Part):
    """The wall that is named. None outside the world's frame."""

    choices = 4

    def variants(self, sight: Any, query: Any, name: str) -> Iterable[Any]:
        return [replace(query, wall=paint) for paint in sight.walls if query.wall]


class Facing(Part):
    """Which way the anchor faces, in quarter turns. None outside the object's frame."""

    choices = len(FACINGS)

    def variants(self, sight: Any, query: Any, name: str) -> Iterable[Any]:
        return [replace(query, facing=facing) for facing in FACINGS if query.facing]
