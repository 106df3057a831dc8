"""Gaps around an anchor, and the subjects that they are measured against.

Three subjects, each over twice as wide as the last, part gaps into four grades: a gap of grade n
takes the n narrowest. An anchor has a gap of each grade, on sides drawn at random.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from groundgym.envs.questions.rooms.stage import QUARTER_RAD, Stage, outline
from groundgym.envs.questions.rooms.wording import width_m
from groundgym.scenes.catalogue import Item, make_item
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.rooms import RoomObject
from groundgym.scenes.rooms.footprint import Footprint
from groundgym.scenes.rooms.space import ROOM_TO_SPARE, Side, widest_too_tight_m

GRADES = range(4)
REACH_M = {False: 0.1, True: 0.2}  # On furniture, and on the floor.
# A table's edge or a wall is harder to judge a gap against than a thing set square to it.
EDGE_GAP = 1.6
BLOCKERS = {
    False: ("book", "keyboard", "tray", "gift box", "row of books"),
    True: ("book", "tray", "gift box", "row of books", "cardboard box", "basket", "suitcase"),
}
_PLAIN_GAPS = {True: (1.6, 2.1), False: (0.15, 0.4)}  # In widths of the one subject that matters.
_MAX_HIDDEN = 0.4  # The share of a gap that its nearer end may hide.
_LAPTOP_BASE_M = 0.05
_BLOCKER_M = 0.18  # About how deep one is.
_SPACING_M = 0.012


@dataclass(frozen=True)
class Gaps:
    """`subjects` run from the narrowest to the widest."""

    stage: Stage
    subjects: Sequence[Item]

    def draw_m(self, grade: int) -> float:
        """A gap that clearly takes the subjects below this grade, and clearly not the rest."""
        dice, widths_m = self.stage.dice, [width_m(item.name) for item in self.subjects]
        if grade == 0:
            return dice.uniform(*_PLAIN_GAPS[False]) * widths_m[0]
        if grade == len(widths_m):
            return dice.uniform(*_PLAIN_GAPS[True]) * widths_m[-1]
        low_m, high_m = ROOM_TO_SPARE * widths_m[grade - 1], widest_too_tight_m(widths_m[grade])
        if high_m - low_m < 0.005:
            raise NoRoomError
        return low_m + dice.uniform(0.5, 0.8) * (high_m - low_m)

    def side(self, anchor: Footprint, heading_rad: float) -> Side:
        return Side(anchor, heading_rad, REACH_M[self.stage.words.on_floor])

    def can_be_seen(self, anchor: Item, side: Side, grade: int) -> bool:
        """Whether a gap would be on the surface and in the picture, and not behind its anchor."""
        stage, is_open = self.stage, grade == len(self.subjects)
        strip = side.strip(self._shown_m(grade) + (0.05 if is_open else _BLOCKER_M))
        is_back = math.cos(side.heading_rad - side.anchor.yaw_rad) < -0.5
        height_m = _LAPTOP_BASE_M if anchor.name == "laptop" and not is_back else anchor.size_m[2]
        if height_m * self._slope(side) > _MAX_HIDDEN * self._shown_m(grade):
            return False
        z_m = stage.platform.z_m
        return stage.platform.area.holds(strip) and bool(stage.open_box(strip, z_m, z_m))

    def keep_open(self, side: Side, grade: int) -> None:
        """Keep later things out of a gap, and out of the way of the widest subject that fits."""
        stage, z_m = self.stage, self.stage.platform.z_m
        area = side.strip(self._shown_m(grade))
        if box := stage.box(area, z_m, z_m):
            stage.boxes.append(box)
        stage.keep_in_sight(area, z_m)
        if grade:
            item = self.subjects[grade - 1]
            place = min(side.roomy_places(item), key=lambda p: p.reach_m(side.heading_rad))
            if not (
                stage.platform.area.holds(beside_edges(place, item))
                and stage.layout.is_free(place, z_m, z_m + item.size_m[2], stage.platform.id)
            ):
                raise NoRoomError
            stage.layout.reserve(place.grown(-_SPACING_M), z_m, z_m + 0.1)

    def close(self, side: Side, grade: int, lean: int) -> list[RoomObject]:
        """Set a row of things across a side, leaving a gap. Any that find no room are left out.

        What it has of spare length goes to the side's left (1), its right (-1) or both (0).
        """
        stage, gap_m, across_rad = self.stage, self.draw_m(grade), side.heading_rad + QUARTER_RAD
        subject_m = width_m(self.subjects[min(grade, len(self.subjects) - 1)].name)
        least_m = 2 * side.half_width_m + subject_m / 2
        # So deep that the subject could not stand just behind it instead.
        blockers = self._blockers(side, grade, side.reach_m + subject_m / 2 - gap_m)
        row: list[tuple[Item, Footprint]] = []
        length_m = 0.0
        while blockers and length_m < least_m:
            snug = [b for b in blockers if 2 * b[1].reach_m(across_rad) < least_m - length_m + 0.15]
            name, shape = stage.dice.choice(snug or blockers)
            row.append((stage.item(name), shape))
            length_m += 2 * shape.reach_m(across_rad) + _SPACING_M
        placed, across_m = [], (lean * (length_m - least_m) - length_m) / 2
        for item, shape in row:
            half_m = shape.reach_m(across_rad) + _SPACING_M / 2
            place_m = side.point(gap_m + shape.reach_m(side.heading_rad), across_m + half_m)
            if thing := stage.layout.stand(item, stage.platform, *place_m, shape.yaw_rad):
                placed.append(thing)
            across_m += 2 * half_m
        return placed

    def shut(self, side: Side, grade: int, lean: int) -> None:
        """Close a side so that the narrowest subject that should not fit plainly does not."""
        stage, z_m = self.stage, self.stage.platform.z_m
        row = self.close(side, grade, lean)
        if grade == len(self.subjects):
            return
        boxes = [stage.box(thing.footprint, z_m, thing.top_m) for thing in row]
        blockers = [thing.footprint for thing in row]
        if not row:
            raise NoRoomError
        if not all(boxes):
            raise NoRoomError
        if not side.is_too_tight(self.subjects[grade], stage.platform.area, blockers):
            raise NoRoomError
        stage.boxes += filter(None, boxes)
        for area in blockers:
            stage.keep_in_sight(area, z_m)

    def _blockers(self, side: Side, grade: int, depth_m: float) -> list[tuple[str, Footprint]]:
        """The things and turns that are deep enough, and too low to hide the gap."""
        highest_m = _MAX_HIDDEN * self._shown_m(grade) / max(-self._slope(side), 1e-6)
        items = (make_item(name) for name in BLOCKERS[self.stage.words.on_floor])
        return [
            (item.name, outline(item, side.heading_rad + turns * QUARTER_RAD))
            for item in items
            if item.name not in self.stage.layout.without and item.size_m[2] < highest_m
            for turns in (0, 1)
            if item.size_m[turns] > depth_m
        ]

    def _shown_m(self, grade: int) -> float:
        """How far from its anchor a gap must show, to be judged."""
        return 1.4 * width_m(self.subjects[max(grade - 1, 0)].name)

    def _slope(self, side: Side) -> float:
        """The length of a side that each metre of the anchor's height hides.

        Negative where the camera is beyond the gap, so that a blocker hides it instead.
        """
        eye_m, eye_z_m = self.stage.eye_m[:2], self.stage.eye_m[2]
        start = Footprint(*side.point(0), 0, 0)
        beyond_m = start.offset_m(Footprint(*eye_m, 0, 0), side.heading_rad)
        return -beyond_m / (eye_z_m - self.stage.platform.z_m)


def beside_edges(place: Footprint, item: Item) -> Footprint:
    """A roomy place, with what more it needs from an edge or a wall."""
    return place.grown((EDGE_GAP - ROOM_TO_SPARE) * min(item.size_m[:2]))
