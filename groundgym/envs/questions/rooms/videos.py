"""The four video questions, as they are asked of a walk through a room."""

import math
from random import Random

from groundgym.envs.questions.base import LETTERS
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.rooms.walk import Floor, WalkPlan, WalkQuestion, draw_names
from groundgym.envs.questions.tabletop.closest import ClosestQuery
from groundgym.envs.questions.tabletop.distance import DistanceQuery
from groundgym.envs.questions.tabletop.ego_direction import EgoQuery
from groundgym.envs.questions.tabletop.videos.closest import FilmedClosest
from groundgym.envs.questions.tabletop.videos.count import FilmedCount, VideoCountQuery
from groundgym.envs.questions.tabletop.videos.distance import FilmedDistance
from groundgym.envs.questions.tabletop.videos.ego_direction import FilmedEgoDirection
from groundgym.envs.questions.tabletop.videos.filmed import log_uniform
from groundgym.scenes.catalogue import make_item
from groundgym.scenes.relations import CLOSEST_MARGIN_M, QUADRANTS
from groundgym.scenes.rooms import RoomObject

_DISTANCE_RANGE_M = (0.55, 5.0)  # Wide enough that no constant earns an MRA of 0.3.
_ONE_FRAME_M = 3.0  # A nearer pair may share a frame.
_DIAGONALS_DEG = (45, -45, 135, -135)  # Of each quadrant, anticlockwise from straight ahead.
_AXIS_MARGIN_DEG = 15
_COMPACT = ("stool", "trash bin", "basket", "cardboard box", "ball", "suitcase")


class VideoCount(WalkQuestion, FilmedCount):
    def plan_walk(self, dice: Random, level: Difficulty) -> WalkPlan:
        count, (name,) = dice.choice(self.answers(level)), draw_names(dice, 1)

        def arrange(floor: Floor) -> list[RoomObject]:
            things = []
            for _ in range(int(count)):
                things.append(floor.place(name))
                floor.keep_in_sight(things[-1])
            return things

        query = VideoCountQuery({"shape": name})
        return WalkPlan(query=query, answer=count, names=[name], arrange=arrange)


class VideoDistance(WalkQuestion, FilmedDistance):
    def plan_walk(self, dice: Random, level: Difficulty) -> WalkPlan:
        distance_m = round(log_uniform(dice, *_DISTANCE_RANGE_M), 2)
        # Any two of these can stand at the least distance, so their names say nothing of it.
        first, second = dice.sample(_COMPACT, 2)
        rise_m = (make_item(first).size_m[2] - make_item(second).size_m[2]) / 2
        ground_m, tiles = math.sqrt(distance_m**2 - rise_m**2), dice.choice(("tiles", "checker"))

        def arrange(floor: Floor) -> list[RoomObject]:
            start = floor.place(first)
            return [start, floor.place(second, start, (ground_m, ground_m))]

        return WalkPlan(
            query=DistanceQuery({"shape": first}, {"shape": second}),
            answer=f"{distance_m:.2f}",
            names=[first, second],
            arrange=arrange,
            needs_two_frames=distance_m > _ONE_FRAME_M,
            floor=tiles,
        )


class VideoClosest(WalkQuestion, FilmedClosest):
    def plan_walk(self, dice: Random, level: Difficulty) -> WalkPlan:
        winner, (anchor, *candidates) = dice.randrange(4), draw_names(dice, 5)

        def arrange(floor: Floor) -> list[RoomObject]:
            start, nearest_m = floor.place(anchor), dice.uniform(1.0, 2.2)
            others_m = (nearest_m + 0.3 + CLOSEST_MARGIN_M * level.margin, 4.5)
            return [start] + [
                floor.place(name, start, (nearest_m, nearest_m) if n == winner else others_m)
                for n, name in enumerate(candidates)
            ]

        query = ClosestQuery({"shape": anchor}, [{"shape": name} for name in candidates])
        return WalkPlan(
            query=query,
            answer=LETTERS[winner],
            names=[anchor, *candidates],
            arrange=arrange,
        )


class VideoEgoDirection(WalkQuestion, FilmedEgoDirection):
    def plan_walk(self, dice: Random, level: Difficulty) -> WalkPlan:
        quadrant, names = dice.randrange(len(QUADRANTS)), draw_names(dice, 3)
        reach_m = (1.3, 4.0)

        def arrange(floor: Floor) -> list[RoomObject]:
            standing = floor.place(names[0])
            facing = floor.place(names[1], standing, reach_m)
            bearing_rad = _bearings_rad(standing, facing, quadrant, level)
            return [standing, facing, floor.place(names[2], standing, reach_m, bearing_rad)]

        return WalkPlan(
            query=EgoQuery(*({"shape": name} for name in names)),
            answer=LETTERS[quadrant],
            names=names,
            arrange=arrange,
        )


def _bearings_rad(
    standing: RoomObject, facing: RoomObject, quadrant: int, level: Difficulty
) -> tuple[float, float]:
    """The bearings from `standing` that lie well inside one of `QUADRANTS`."""
    (x_m, y_m, _), (to_x_m, to_y_m, _) = standing.center_m, facing.center_m
    middle_rad = math.atan2(to_y_m - y_m, to_x_m - x_m) + math.radians(_DIAGONALS_DEG[quadrant])
    spread_rad = math.radians(45 - _AXIS_MARGIN_DEG * level.margin)
    return middle_rad - spread_rad, middle_rad + spread_rad
