"""Tabletop questions across frames: a camera tracks along a stage that is wider than its view."""

import math
from collections.abc import Iterable
from itertools import pairwise
from random import Random

from groundgym.envs.questions.base import VIDEO_FRAMES, Question
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan, TabletopQuestion
from groundgym.scenes.camera import Camera
from groundgym.scenes.layout import Aim, Appearance, Layout, NoRoomError, Spot
from groundgym.scenes.relations import REFERENCE_WIDTH_PX
from groundgym.scenes.rig import Rig
from groundgym.scenes.samplers import VIDEO_FOV_Y_DEG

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

    def __init__(self) -> None:
        super().__init__(video=True)

    def new_layout(self, dice: Random, level: Difficulty, plan: Plan, zoom: float) -> Layout:
        return Track(dice, level, level.video_view_m * zoom, max(level.overlap, plan.overlap))

    def is_fair(self, question: Question, sight: Sight) -> bool:
        return (
            super().is_fair(question, sight)
            and not sight.one_frame_is_enough(question.metadata["objects"])
            and sight.frames_are_linked()
        )
