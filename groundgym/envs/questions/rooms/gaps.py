"""Gaps around an anchor, and the subjects that they are measured against.

Three subjects, each over twice as wide as the last, part gaps into four grades: a gap of grade n
takes the n narrowest. A ring is an anchor with the grades in order around it, so it looks the same
whichever subject is asked about.
"""

import math
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from groundgym.envs.questions.rooms.framing import QUARTER_RAD, outline
from groundgym.envs.questions.rooms.packing import Cluster
from groundgym.envs.questions.rooms.stage import Stage
from groundgym.envs.questions.rooms.wording import width_m
from groundgym.scenes.catalogue import Item, make_item
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.rooms.footprint import Footprint
from groundgym.scenes.rooms.space import ROOM_TO_SPARE, Side, widest_too_tight_m

REACH_M = {False: 0.1, True: 0.2}  # On furniture, and on the floor.
# A table's edge or a wall is harder to judge a gap against than a thing set square to it.
_EDGE_GAP = 1.6
# Their outlines are rectangles, so nothing can nestle into a corner.
BLOCKERS = (
    "book",
    "keyboard",
    "tray",
    "row of books",
    "toolbox",
    "egg carton",
    "chessboard",
    "gift box",
)
_PLAIN_GAPS = {True: (1.6, 2.1), False: (0.32, 0.4)}  # In widths of the one subject that matters.
_MAX_HIDDEN = 0.3  # The share of a gap that its nearer end may hide.
# Their heights at the edge, other than at the back.
_LOW_M = {"laptop": 0.03, "teddy bear": 0.14, "toy duck": 0.11}
# How far a blocker passes its anchor's end, toward the grade before its own and the one after.
_OVERLAPS_M = ((0.014, 0.05), (0.01, 0.035), (0.04, 0.04))


@dataclass(frozen=True)
class Gaps:
    """`subjects` run from the narrowest to the widest."""

    stage: Stage
    subjects: Sequence[Item]
    _used: Counter[str] = field(default_factory=Counter)

    def ring(
        self,
        anchor: Item,
        area: Footprint,
        first_rad: float,
        turn_rad: float,
        shown: Collection[int],
    ) -> Cluster:
        """Grade 0 at one heading, and each next grade a turn on. The last is left open.

        The gaps whose grades are in `shown` are plain to see.
        """
        cluster = Cluster.of(anchor, area)
        for grade in range(len(self.subjects) + 1):
            side = self._side(area, first_rad + grade * turn_rad)
            if grade < len(self.subjects):
                # The first blocker also closes one end of the second's gap.
                is_shown = grade in shown or (grade == 0 and 1 in shown)
                self._close(cluster, side, grade, math.copysign(1, turn_rad), is_shown)
            self._keep_open(cluster, side, grade, grade in shown)
        return cluster

    def single(self, anchor: Item, area: Footprint, heading_rad: float, grade: int) -> Cluster:
        """An anchor with one gap."""
        cluster, side = Cluster.of(anchor, area), self._side(area, heading_rad)
        self._close(cluster, side, grade, 0, is_shown=True)
        self._keep_open(cluster, side, grade, is_shown=True)
        return cluster

    def _side(self, anchor: Footprint, heading_rad: float) -> Side:
        return Side(anchor, heading_rad, REACH_M[self.stage.words.on_floor])

    def _draw_m(self, grade: int) -> float:
        """A gap that clearly takes the subjects below this grade, and clearly not the rest."""
        dice, widths_m = self.stage.dice, [width_m(item.name) for item in self.subjects]
        if grade == 0:
            return dice.uniform(*_PLAIN_GAPS[False]) * widths_m[0]
        if grade == len(widths_m):
            return dice.uniform(*_PLAIN_GAPS[True]) * widths_m[-1]
        middle_m = math.sqrt(widths_m[grade - 1] * widths_m[grade])
        return dice.uniform(0.96, 0.99) * min(middle_m, widest_too_tight_m(widths_m[grade]))

    def _keep_open(self, cluster: Cluster, side: Side, grade: int, is_shown: bool) -> None:
        """Leave room for the widest subject that fits, and no anchor in the way of seeing it."""
        if grade:
            item = self.subjects[grade - 1]
            place = next(side.roomy_places(item))
            cluster.gaps.append(place.grown(0.01))
            if is_shown:
                cluster.shown.append((place.grown(-0.15 * width_m(item.name)), 0))
                cluster.grounded.append(beside_edges(place, item))
        if is_shown:
            anchor = cluster.things[0][0]
            is_back = math.cos(side.heading_rad - side.anchor.yaw_rad) < -0.5
            height_m = anchor.size_m[2] if is_back else _LOW_M.get(anchor.name, anchor.size_m[2])
            self._look_over(
                cluster, side, grade, height_m, side.anchor.reach_m(side.heading_rad), 1
            )

    def _close(self, cluster: Cluster, side: Side, grade: int, lean: float, is_shown: bool) -> None:
        """Set a thing across a side. Its spare length goes to the left (1) or the right (-1)."""
        stage, gap_m, across_rad = self.stage, self._draw_m(grade), side.heading_rad + QUARTER_RAD
        subject_m = width_m(self.subjects[min(grade, len(self.subjects) - 1)].name)
        before_m, after_m = _OVERLAPS_M[grade if lean else -1]
        half_m = side.half_width_m + (before_m + after_m) / 2
        # So deep that the subject could not stand just behind it instead.
        depth_m = side.reach_m + subject_m / 2 - gap_m
        blockers = self._blockers(side, grade, half_m, depth_m)
        if not blockers:
            raise NoRoomError
        stage.dice.shuffle(blockers)
        name, shape = min(blockers, key=lambda blocker: self._used[blocker[0]])
        self._used[name] += 1
        item = stage.item(name)
        across_m = lean * (shape.reach_m(across_rad) - side.half_width_m - before_m)
        place_m = side.point(gap_m + shape.reach_m(side.heading_rad), across_m)
        area = outline(item, shape.yaw_rad, place_m)
        cluster.things.append((item, area))
        cluster.gaps.append(side.strip(gap_m))
        if is_shown:
            cluster.shown.append((area.grown(-0.2 * width_m(name)), item.size_m[2]))
            start_m = side.anchor.reach_m(side.heading_rad) + gap_m
            self._look_over(cluster, side, grade, item.size_m[2], start_m, -1)

    def _blockers(
        self, side: Side, grade: int, half_m: float, depth_m: float
    ) -> list[tuple[str, Footprint]]:
        """The things and turns that are long and deep enough, and too low to hide the gap."""
        stage = self.stage
        nearness = max(0, -math.cos(side.heading_rad - stage.gaze_rad))
        highest_m = self._hidden_m(grade) / (nearness * stage.rig.cos / stage.rig.sin + 0.15)
        return [
            (item.name, outline(item, side.heading_rad + turns * QUARTER_RAD))
            for item in map(make_item, BLOCKERS)
            if item.name not in stage.layout.without and item.size_m[2] < highest_m
            for turns in (0, 1)
            if item.size_m[turns] > depth_m and item.size_m[1 - turns] > 2 * half_m
        ]

    def _hidden_m(self, grade: int) -> float:
        """How much of a gap may be out of sight."""
        return _MAX_HIDDEN * 1.4 * width_m(self.subjects[max(grade - 1, 0)].name)

    def _look_over(
        self, cluster: Cluster, side: Side, grade: int, height_m: float, edge_m: float, way: int
    ) -> None:
        """Keep a gap's inner (1) or outer (-1) edge from coming between it and the camera."""
        stage, heading_rad = self.stage, side.heading_rad + (way < 0) * math.pi
        x_m, y_m, z_m = stage.eye_m
        past_m = self._hidden_m(grade) * (z_m - stage.platform.z_m - height_m) / height_m
        eye_m = x_m * math.cos(heading_rad) + y_m * math.sin(heading_rad)
        cluster.limits.append((heading_rad, eye_m + past_m - way * edge_m))


def beside_edges(place: Footprint, item: Item) -> Footprint:
    """A roomy place, with what more it needs from an edge or a wall."""
    return place.grown((_EDGE_GAP - ROOM_TO_SPARE) * min(item.size_m[:2]))
