"""Two rows of objects that the camera flies over, and never shows together.

Every object of a row shows in the same frames. So when and how often two objects show says nothing
of where along their rows they stand, and only the landmarks between the rows relate the two.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate
from random import Random

from groundgym.envs.questions.base import VIDEO_FRAMES
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.tabletop.videos.shot import MovingRig, Pose, Shot
from groundgym.envs.questions.tabletop.words import Look
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.primitives import Vec3
from groundgym.scenes.relations import REFERENCE_WIDTH_PX
from groundgym.scenes.scene import HALF_SIZE_RANGES_M

LANDMARKS = 3
_HALF_SIZE, _MAX_HALF_SIZE_M = 0.15, 0.37  # The first is a share of the gap.
_SMALL_SHOWS_M = 1.9  # With a wider gap, the camera is too far off for ordinary small objects.
_CLEARANCE = 1.1  # From an object's centre to the frame that must not show it, in half sizes.
_ASPECTS = (16 / 9, 2.0, 2.2)  # Low frames, so that the strip that two share is a fair part.
_STEP = (0.05, 0.16)  # Of a frame's depth, on either side of the gap.


@dataclass(frozen=True)
class Rows:
    """Places along x, in a near row and a far one. The gap between them is centred on y = 0."""

    gap_m: float
    half_size_m: float
    near: list[Vec3]
    far: list[Vec3]

    def shoot(self, dice: Random, level: Difficulty, fill: float) -> Shot:
        """A flight forward or back, with frames of which a row takes `fill` of the width."""
        half_length_m = max(abs(x) for x, _, _ in self.near + self.far) + 1.7 * self.half_size_m
        rig = MovingRig(
            px_per_m=fill * REFERENCE_WIDTH_PX / 2 / half_length_m,
            pitch_deg=dice.uniform(54, 64),
            fov_y_deg=dice.uniform(14, 22),
            aspect=dice.choice(_ASPECTS),
        )
        edge_m = self.gap_m / 2 - _CLEARANCE * self.half_size_m
        top_m, bottom_m = (rig.edge_y_m(side * rig.half_height_px) for side in (-1, 1))
        slack_m = max(0.0, rig.half_width_m(bottom_m) - half_length_m)

        def side(start_m: float, way: int, frames: int) -> list[Pose]:
            steps_m = [way * dice.uniform(*_STEP) * (top_m - bottom_m) for _ in range(frames - 1)]
            first_m, last_m = (dice.uniform(-slack_m, slack_m) for _ in "fl")
            return [
                Pose(first_m + (last_m - first_m) * n / frames, y_m)
                for n, y_m in enumerate(accumulate(steps_m, initial=start_m))
            ]

        # The near row's tops would be the first to show at the bottom of a far frame.
        far_start_m = -edge_m - rig.edge_y_m(rig.half_height_px, 2 * self.half_size_m)
        before = dice.randint(3, VIDEO_FRAMES - 3)
        poses = side(edge_m - top_m, -1, before)[::-1] + side(far_start_m, 1, VIDEO_FRAMES - before)
        return Shot(dice, level, rig, poses[:: dice.choice((-1, 1))])

    def stand(self, shot: Shot, looks: Sequence[Look]) -> None:
        """Place the near row, the far row and then the landmarks, which take the other looks."""
        places = self.near + self.far
        for look, place_m in zip(looks, places, strict=False):
            if not shot.put(look, place_m, self.half_size_m):
                raise NoRoomError
        is_far = [pose.y_m > 0 for pose in shot.poses]
        frame = is_far.index(not is_far[0]) - 1
        half_m = max(HALF_SIZE_RANGES_M["small"][0], 0.85 * self.half_size_m)
        for look in looks[len(places) :]:
            shot.link(look, frame, half_m)


def draw_rows(
    dice: Random, looks: Sequence[Look], gap_m: float, places: Sequence[float], stray: float
) -> Rows:
    """Rows for the first looks, which become small, as do the landmarks' that follow them.

    Both rows have these `places`, in gaps from the middle. Objects stray by up to `stray` gaps.
    """
    for n, look in enumerate(looks):
        if n < 2 * len(places) + LANDMARKS:
            look["size"] = "small"
        elif gap_m > _SMALL_SHOWS_M:
            look["size"] = "large"
    half_m = min(_HALF_SIZE * gap_m, _MAX_HALF_SIZE_M)

    def row(side: int, own: Sequence[Look]) -> list[Vec3]:
        return [
            (
                gap_m * (place + stray * (dice.random() - 0.5)),
                side * (gap_m * (0.5 + stray * dice.random()) + _corner_m(look, half_m)),
                half_m,
            )
            for place, look in zip(places, own, strict=False)
        ]

    return Rows(gap_m, half_m, row(-1, looks), row(1, looks[len(places) :]))


def _corner_m(look: Look, half_size_m: float) -> float:
    """How much further than a round object this one may reach."""
    return (math.sqrt(2) - 1) * half_size_m if look["shape"] == "cube" else 0.0
