"""How many objects fit a description, when each may show in several frames.

Above easy, far objects show in about five frames and near ones in one or two. A small group is
drawn mostly from the first kind and a large one from the second, which gives both as many
sightings. The scene also has such a group for most other counts, which might have been asked.
"""

from dataclasses import dataclass
from itertools import cycle, islice
from random import Random
from types import MappingProxyType

import numpy as np

from groundgym.envs.questions.difficulty import DIFFICULTIES, Difficulty
from groundgym.envs.questions.parts import Group, Solution
from groundgym.envs.questions.tabletop.count import CountQuery
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.videos.filmed import (
    FilmedQuestion,
    ShotPlan,
    require_two_frames,
)
from groundgym.envs.questions.tabletop.videos.groups import Groups, Showing, draw_group
from groundgym.envs.questions.tabletop.videos.paths import arc, track
from groundgym.envs.questions.tabletop.videos.shot import Seen, Shot
from groundgym.envs.questions.tabletop.words import Look, draw_description, draw_look, near_miss
from groundgym.envs.questions.wordings.counts import VIDEO_COUNT
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.primitives import Floats

# Fewer than three objects that no frame shows together cannot have as many sightings as eight.
_COUNTS = {"easy": range(1, 5), "medium": range(3, 9), "hard": range(5, 11)}
_SHOWINGS = {
    "medium": [Showing(sightings, at_once=2) for sightings in (12, 13, 14)],
    "hard": [Showing(sightings, at_once=3) for sightings in (17, 18, 19, 20)],
}
_DWELLS = (2, 5, 1, 2, 5, 1, 4, 2, 3)  # In how many frames each object in turn should show.
_WIDER = (1.12, 1.22)  # Than the level's view, since the nearest objects look large.
_RIVAL_SLACK = 2.0
_RIVALS_TRIED = 4
_HALF_SIZES_M = {"small": (0.23, 0.29), "large": (0.47, 0.54)}  # Far from the boundary.
_STAND_M = (0.25, 0.45)
_MIDDLE_M, _REACH_M = 0.4, 0.54  # Of a typical object: its centre's height, and how far it shows.
_WHOLE_M = 0.8  # From a place to the edge of a frame that shows any object there whole.
_APART_M = 1.7
_FARTHEST = 1.45  # The depth of a place, as a multiple of that in the middle of the picture.
_PLACES_PER_FRAME = 50


@dataclass(frozen=True)
class VideoCountQuery(CountQuery):
    def solve(self, sight: Sight) -> Solution | None:
        if solution := super().solve(sight):
            solution.metadata["frame_counts"] = [
                sum(bool(frame.get(item.id)) for item in solution.objects) for frame in sight.pixels
            ]
        return solution


class FilmedCount(FilmedQuestion):
    name = "video_count"
    answer_type = "count"
    summary = "how many objects fit a description, across frames"
    wordings = VIDEO_COUNT
    parts = MappingProxyType({"group": Group()})

    def answers(self, difficulty: Difficulty) -> tuple[str, ...]:
        return tuple(map(str, _COUNTS[difficulty.name]))

    def plan(self, dice: Random, level: Difficulty) -> ShotPlan:
        count, total = dice.choice(_COUNTS[level.name]), self.draw_total(dice, level)
        if level.name == "easy":
            return _plan_easy(dice, level, count, total)
        group, showings = draw_group(dice), _SHOWINGS[level.name]
        showing, others = dice.choice(showings), [n for n in _COUNTS[level.name] if n != count]

        def arrange(shot: Shot) -> None:
            rng = np.random.default_rng(dice.getrandbits(64))
            places_m, seen = _draw_places(shot, rng, total)
            groups = Groups(rng, seen)
            if not groups.add(group, count, showing):
                raise NoRoomError
            for other in dice.sample(others, len(others)):
                for _ in range(_RIVALS_TRIED):
                    if groups.add(draw_group(dice), other, dice.choice(showings), _RIVAL_SLACK):
                        break
            for look, place_m in zip(groups.draw_looks(dice), places_m, strict=True):
                _stand(shot, look, place_m)

        return ShotPlan(
            VideoCountQuery(group),
            str(count),
            arrange,
            (),
            shoot=lambda: arc(dice, level, level.video_view_m * dice.uniform(*_WIDER)),
        )

    def propose(self, dice: Random, sight: Sight) -> VideoCountQuery:
        return VideoCountQuery(draw_description(dice, DIFFICULTIES["medium"]))


def _plan_easy(dice: Random, level: Difficulty, count: int, total: int) -> ShotPlan:
    group = draw_description(dice, level)
    # A rival group, so that the largest set of like objects is not the answer.
    rival, rivals = near_miss(dice, level, group), dice.choice(_COUNTS[level.name])
    members = [draw_look(dice, level, group) for _ in range(count)]
    extras = [
        draw_look(dice, level, rival if n < rivals else near_miss(dice, level, group))
        for n in range(total - count)
    ]

    def arrange(shot: Shot) -> None:
        for look in members:
            shot.place(look)
        require_two_frames(shot)

    return ShotPlan(
        VideoCountQuery(group),
        str(count),
        arrange,
        extras,
        shoot=lambda: track(dice, level, level.video_view_m),
    )


def _draw_places(shot: Shot, rng: np.random.Generator, total: int) -> tuple[Floats, Seen]:
    """Places with room for any object, and which frames would show it."""
    rig, size = shot.rig, (len(shot.poses), _PLACES_PER_FRAME)
    near_m = rig.edge_y_m(rig.half_height_px) + _WHOLE_M
    far_m = (_FARTHEST - 1) * rig.distance_m / rig.cos
    ys = near_m + (far_m - near_m) * rng.beta(0.35, 0.6, size)  # Mostly at the front or the back.
    xs = rng.uniform(-1, 1, size) * (rig.half_width_m(ys) - _WHOLE_M)
    x, y = np.hstack([pose.to_stage(x, y) for pose, x, y in zip(shot.poses, xs, ys, strict=True)])
    points_m = np.column_stack([x, y, np.full(len(x), _MIDDLE_M)])[rng.permutation(len(x))]
    margins_m, flat = shot.margins_m(points_m), points_m[:, 0] + 1j * points_m[:, 1]
    seen, is_free = margins_m > -_REACH_M, margins_m.max(axis=1) > _WHOLE_M
    chosen, dwells = list[int](), seen.sum(axis=1)
    for dwell in islice(cycle(_DWELLS), total):
        if not is_free.any():
            raise NoRoomError
        chosen.append(int(np.where(is_free, np.abs(dwells - dwell), np.inf).argmin()))
        is_free &= np.abs(flat - flat[chosen[-1]]) > _APART_M
    return points_m[chosen], seen[chosen]


def _stand(shot: Shot, look: Look, place_m: Floats) -> None:
    dice, (x, y, _) = shot.dice, place_m.tolist()
    half_m = dice.uniform(*_HALF_SIZES_M[look["size"]])
    is_raised = look["size"] == "small" and dice.random() < shot.raised_share
    if not shot.put(look, (x, y, half_m + is_raised * dice.uniform(*_STAND_M)), half_m):
        raise NoRoomError
