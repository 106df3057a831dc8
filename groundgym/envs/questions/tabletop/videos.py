"""Tabletop questions across frames: a camera tracks along a stage that is wider than its view."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from types import MappingProxyType

from groundgym.envs.questions.base import LETTERS, VIDEO_FRAMES, Question
from groundgym.envs.questions.difficulty import DIFFICULTIES, Difficulty
from groundgym.envs.questions.parts import Group, Name, Options, Solution
from groundgym.envs.questions.tabletop.closest import ClosestQuery
from groundgym.envs.questions.tabletop.count import CountQuery
from groundgym.envs.questions.tabletop.distance import DistanceQuery
from groundgym.envs.questions.tabletop.ego_direction import EgoQuery
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan, TabletopQuestion
from groundgym.envs.questions.tabletop.words import (
    draw_cast,
    draw_description,
    draw_look,
    near_miss,
)
from groundgym.envs.questions.wordings.counts import VIDEO_COUNT
from groundgym.envs.questions.wordings.directions import EGO_DIRECTION
from groundgym.envs.questions.wordings.distances import CLOSEST, DISTANCE
from groundgym.scenes.camera import Camera
from groundgym.scenes.layout import Aim, Appearance, Layout, NoRoomError, Spot
from groundgym.scenes.primitives import Vec3
from groundgym.scenes.relations import CLOSEST_MARGIN_M, QUADRANTS, REFERENCE_WIDTH_PX
from groundgym.scenes.rig import Rig
from groundgym.scenes.samplers import VIDEO_FOV_Y_DEG
from groundgym.scenes.scene import HALF_SIZE_RANGES_M

_TRACK_VIEWS = 2.4  # The camera's travel, in widths of a frame: successive frames share 2/3.
_MAX_HEIGHT_M = 0.8


class Track(Layout):
    """A layout whose camera faces the stage from each of `stops_x_m` in turn."""

    def __init__(self, dice: Random, level: Difficulty, view_m: float, overlap: float) -> None:
        rig = Rig(
            px_per_m=REFERENCE_WIDTH_PX / view_m,
            pitch_deg=dice.uniform(34, 44),
            fov_y_deg=VIDEO_FOV_Y_DEG,
        )
        super().__init__(
            dice,
            rig,
            overlap=overlap,
            max_height_m=min(level.max_height_m, _MAX_HEIGHT_M),
            raised_share=level.raised_share,
        )
        end_m = dice.choice((-1, 1)) * view_m * _TRACK_VIEWS / 2
        self.stops_x_m = [end_m * (2 * n / (VIDEO_FRAMES - 1) - 1) for n in range(VIDEO_FRAMES)]
        self._end_m, self._view_m = abs(end_m), view_m

    def anywhere(self, share: float = 1.0) -> tuple[float, float]:
        x = self.dice.uniform(-share, share) * (self._end_m + 0.4 * self._view_m)
        return x, super().anywhere(share)[1]

    def _face(self, x_m: float) -> None:
        self.rig.x_m = max(-self._end_m, min(self._end_m, x_m))
        for spot in self.spots:
            if abs(spot.position_m[0] - x_m) < self._view_m / 2:
                self._project(spot)
            else:
                spot.u = spot.foot_u = math.copysign(1e6, spot.position_m[0] - x_m)

    def _shows_from(self, stop_m: float, spot: Spot, slack_m: float = 0.0) -> bool:
        half_view_m = spot.depth_m * self.rig.half_width_px / self.rig.focal_px
        return abs(spot.position_m[0] - stop_m) < half_view_m + slack_m

    def share_a_frame(self) -> bool:
        """Whether one frame may show something of every object placed so far."""
        return any(
            all(self._shows_from(stop_m, spot, 1.5 * spot.half_size_m) for spot in self.spots)
            for stop_m in self.stops_x_m
        )

    def bare_overlap(self) -> Aim | None:
        """An aim at the overlap of two successive frames that holds no object, if one is left."""
        for first_m, second_m in pairwise(self.stops_x_m):
            if not any(
                self._shows_from(first_m, spot) and self._shows_from(second_m, spot)
                for spot in self.spots
            ):
                break
        else:
            return None
        # Leaning ahead lets one object serve the next overlap too.
        ahead_m = second_m + (second_m - first_m) / 2
        return lambda: (self.dice.uniform(first_m, ahead_m), self.anywhere()[1])

    def scatter(self, looks: Iterable[Appearance]) -> list[Spot]:
        """Add objects that link the frames, once those in question are known to span several."""
        if len(self.spots) > 1 and self.share_a_frame():
            raise NoRoomError
        ordered = sorted(looks, key=lambda look: look["size"] != "large")
        spots = [self.place(look, self.bare_overlap()) for look in ordered]
        if self.bare_overlap():
            raise NoRoomError
        return spots

    def cameras(self, heading_rad: float, width: int, height: int) -> tuple[Camera, ...]:
        cameras = []
        for stop_m in self.stops_x_m:
            self.rig.x_m = stop_m
            cameras.append(self.rig.camera(heading_rad, width, height))
        return tuple(cameras)


class TrackingQuestion(TabletopQuestion):
    """A tabletop question that no single frame of a tracking shot answers."""

    modality = "video"

    def draw_total(self, dice: Random, level: Difficulty, at_least: int = 0) -> int:
        return dice.randint(*(max(end, at_least) for end in level.video_objects))

    def new_layout(self, dice: Random, level: Difficulty, plan: Plan, zoom: float) -> Layout:
        return Track(dice, level, level.video_view_m * zoom, max(level.overlap, plan.overlap))

    def is_fair(self, question: Question, sight: Sight) -> bool:
        return (
            super().is_fair(question, sight)
            and not sight.one_frame_is_enough(question.metadata["objects"])
            and sight.frames_are_linked()
        )


@dataclass(frozen=True)
class VideoCountQuery(CountQuery):
    def solve(self, sight: Sight) -> Solution | None:
        if solution := super().solve(sight):
            solution.metadata["frame_counts"] = [
                sum(bool(frame.get(item.id)) for item in solution.objects) for frame in sight.pixels
            ]
        return solution


class TrackedCount(TrackingQuestion):
    name = "video_count"
    answer_type = "count"
    summary = "how many objects fit a description, across frames"
    wordings = VIDEO_COUNT
    revision = 2
    parts = MappingProxyType({"group": Group()})

    def answers(self, difficulty: Difficulty) -> tuple[str, ...]:
        return tuple(map(str, range(difficulty.max_subcount + 1)))

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        most = level.max_subcount
        count = dice.randint(0, most)
        group, total = draw_description(dice, level), self.draw_total(dice, level, at_least=most)
        members = [draw_look(dice, level, group) for _ in range(count)]
        # A rival group, so that the largest set of like objects is not the answer.
        rival, rivals = near_miss(dice, level, group), dice.randint(0, most)
        extras = [
            draw_look(dice, level, rival if n < rivals else near_miss(dice, level, group))
            for n in range(total - count)
        ]
        query = VideoCountQuery(group)
        return Plan(query, str(count), lambda layout: list(map(layout.place, members)), extras)

    def propose(self, dice: Random, sight: Sight) -> CountQuery:
        return VideoCountQuery(draw_description(dice, DIFFICULTIES["medium"]))


class TrackedDistance(TrackingQuestion):
    name = "video_distance"
    answer_type = "numeric"
    summary = "the distance between two objects, in metres, across frames"
    wordings = DISTANCE
    parts = MappingProxyType({"first": Name(), "second": Name()})

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        distance_m = round(log_uniform(dice, 3.0, 30.0), 2)
        total = self.draw_total(dice, level)
        looks, names = draw_cast(dice, level, 2, total, ("color", "material"))
        # The pair must be too far apart for one frame, and near enough for the whole shot.
        view_m = log_uniform(
            dice, max(3.2, distance_m / 2.7), max(3.2, min(11.5, distance_m / 1.2))
        )
        for look in looks if view_m < 4.8 else []:
            look["size"] = "small"
        first_m, second_m = (HALF_SIZE_RANGES_M[look["size"]][0] + 0.02 for look in looks[:2])
        ground_m = math.sqrt(distance_m**2 - (first_m - second_m) ** 2)

        def arrange(layout: Layout) -> None:
            first = layout.place(looks[0], half_size_m=first_m, height_m=0.0)
            aim = layout.around(first, (ground_m, ground_m))
            layout.place(looks[1], aim, half_size_m=second_m, height_m=0.0)

        zoom = view_m / level.video_view_m
        return Plan(DistanceQuery(*names), f"{distance_m:.2f}", arrange, looks[2:], zoom)

    def propose(self, dice: Random, sight: Sight) -> DistanceQuery | None:
        names = sight.draw_names(dice, 2, ("color", "material"))
        return DistanceQuery(*names) if names else None


class TrackedClosest(TrackingQuestion):
    name = "video_closest"
    answer_type = "choice"
    summary = "which of four objects is nearest to another, across frames"
    wordings = CLOSEST
    parts = MappingProxyType({"anchor": Name(), "candidates": Options()})

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        winner = dice.randrange(4)
        looks, names = draw_cast(dice, level, 5, self.draw_total(dice, level))
        candidates = looks[1:5]

        def arrange(layout: Layout) -> None:
            nearest_m = dice.uniform(1.95, 3.3)
            others_m = nearest_m + 1.5 * CLOSEST_MARGIN_M * level.margin + 0.3
            anchor = layout.place(looks[0])
            layout.place(candidates[winner], layout.around(anchor, (nearest_m, nearest_m)))
            for look in candidates[:winner] + candidates[winner + 1 :]:
                layout.place(look, layout.around(anchor, (others_m, others_m + 2.0)))

        return Plan(ClosestQuery(names[0], names[1:]), LETTERS[winner], arrange, looks[5:])

    def propose(self, dice: Random, sight: Sight) -> ClosestQuery | None:
        names = sight.draw_names(dice, 5)
        return ClosestQuery(names[0], names[1:]) if names else None


class TrackedEgoDirection(TrackingQuestion):
    name = "video_ego_direction"
    answer_type = "choice"
    summary = "the direction of an object from another's point of view, across frames"
    wordings = EGO_DIRECTION
    parts = MappingProxyType({"standing": Name(), "facing": Name(), "target": Name()})

    def plan(self, dice: Random, level: Difficulty) -> Plan:
        quadrant, reach_m = dice.randrange(len(QUADRANTS)), (1.6, 6.0)
        looks, names = draw_cast(dice, level, 3, self.draw_total(dice, level))

        def arrange(layout: Layout) -> None:
            standing = layout.place(looks[0])
            facing = layout.place(looks[1], layout.around(standing, reach_m))
            bearing_rad = quadrant_bearings_rad(
                standing.position_m, facing.position_m, quadrant, level
            )
            layout.place(looks[2], layout.around(standing, reach_m, bearing_rad))

        return Plan(EgoQuery(*names), LETTERS[quadrant], arrange, looks[3:])

    def propose(self, dice: Random, sight: Sight) -> EgoQuery | None:
        names = sight.draw_names(dice, 3)
        return EgoQuery(*names) if names else None


def log_uniform(dice: Random, low: float, high: float) -> float:
    return low * (high / low) ** dice.random()


def quadrant_bearings_rad(
    standing_m: Vec3, facing_m: Vec3, quadrant: int, level: Difficulty
) -> tuple[float, float]:
    """The bearings from `standing_m` that lie well inside one of `QUADRANTS`."""
    middle_rad = math.atan2(facing_m[1] - standing_m[1], facing_m[0] - standing_m[0])
    middle_rad += math.radians((45, -45, 135, -135)[quadrant])
    spread_rad = math.radians(45 - 15 * level.margin)
    return middle_rad - spread_rad, middle_rad + spread_rad
