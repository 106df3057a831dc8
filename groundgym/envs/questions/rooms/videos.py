"""The four video questions, as they are asked of a walk through a room."""

import math
from contextlib import suppress
from itertools import cycle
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
from groundgym.scenes.catalogue import make_item
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.relations import CLOSEST_MARGIN_M, QUADRANTS
from groundgym.scenes.rooms import RoomObject
from groundgym.scenes.samplers import log_uniform

_DISTANCE_RANGE_M = (0.55, 5.0)  # Wide enough that no constant earns an MRA of 0.3.
_ONE_FRAME_M = 3.0  # A nearer pair may share a frame.
_PARTNERS_TRIED = 3
_ANCHORS = 3  # With four options, one of every kind of thing that stands on the floor.
_OPTIONS_APART_M, _NEAREST_M = 2.0, (0.9, 1.6)
_REACH_M = (1.3, 4.0)
_DIAGONALS_DEG = (45, -45, 135, -135)  # Of each quadrant, anticlockwise from straight ahead.
_AXIS_MARGIN_DEG = 15
_COMPACT = ("stool", "trash bin", "basket", "cardboard box", "ball", "suitcase")


class VideoCount(WalkQuestion, FilmedCount):
    def plan_walk(self, dice: Random, level: Difficulty) -> WalkPlan:
        counts, (name, rival) = self.answers(level), draw_names(dice, 2)
        place = dice.randrange(len(counts))
        # The rival's count mirrors the answer, so that either might have been asked.
        crowd = [name] * int(counts[place]) + [rival] * int(counts[~place])

        def arrange(floor: Floor) -> list[RoomObject]:
            things = [floor.place(each) for each in dice.sample(crowd, len(crowd))]
            return [thing for thing in things if thing.name == name]

        query = VideoCountQuery({"shape": name})
        return WalkPlan(query=query, answer=counts[place], names=[name, rival], arrange=arrange)


class VideoDistance(WalkQuestion, FilmedDistance):
    def plan_walk(self, dice: Random, level: Difficulty) -> WalkPlan:
        distance_m = round(log_uniform(dice, *_DISTANCE_RANGE_M), 2)
        # Any two of these can stand at the least distance, so their names say nothing of it.
        first, second, *others = dice.sample(_COMPACT, len(_COMPACT))
        rise_m = (make_item(first).size_m[2] - make_item(second).size_m[2]) / 2
        ground_m, tiles = math.sqrt(distance_m**2 - rise_m**2), dice.choice(("tiles", "checker"))

        def arrange(floor: Floor) -> list[RoomObject]:
            start = floor.place(first)
            pair = [start, floor.place(second, start, (ground_m, ground_m))]
            # Each of the two gets other partners, at distances that are drawn as the answer is.
            for name, near in zip(others, cycle(pair)):
                for _ in range(_PARTNERS_TRIED):
                    apart_m = log_uniform(dice, *_DISTANCE_RANGE_M)
                    with suppress(NoRoomError):
                        floor.place(name, near, (apart_m, apart_m))
                        break
            return pair

        return WalkPlan(
            query=DistanceQuery({"shape": first}, {"shape": second}),
            answer=f"{distance_m:.2f}",
            names=[first, second, *others],
            arrange=arrange,
            needs_two_frames=distance_m > _ONE_FRAME_M,
            floor=tiles,
        )


class VideoClosest(WalkQuestion, FilmedClosest):
    def plan_walk(self, dice: Random, level: Difficulty) -> WalkPlan:
        names = draw_names(dice, _ANCHORS + 4)
        anchors, candidates = names[:_ANCHORS], names[_ANCHORS:]
        # Each anchor has a candidate of its own, and the first is the one that is asked.
        owns, lead_m = dice.sample(range(4), _ANCHORS), 0.3 + CLOSEST_MARGIN_M * level.margin

        def arrange(floor: Floor) -> list[RoomObject]:
            options: dict[int, RoomObject] = {}
            for n in dice.sample(range(4), 4):
                options[n] = floor.place(
                    candidates[n], clear_of=(options.values(), _OPTIONS_APART_M)
                )
            placed = {}
            for n in dice.sample(range(_ANCHORS), _ANCHORS):
                near_m, rivals = dice.uniform(*_NEAREST_M), dict(options)
                own = rivals.pop(owns[n])
                clear_of = rivals.values(), near_m + lead_m
                placed[n] = floor.place(anchors[n], own, (near_m, near_m), clear_of=clear_of)
            return [placed[0], *options.values()]

        query = ClosestQuery({"shape": anchors[0]}, [{"shape": name} for name in candidates])
        return WalkPlan(query=query, answer=LETTERS[owns[0]], names=names, arrange=arrange)


class VideoEgoDirection(WalkQuestion, FilmedEgoDirection):
    def plan_walk(self, dice: Random, level: Difficulty) -> WalkPlan:
        quadrant, names = dice.randrange(len(QUADRANTS)), draw_names(dice, 7)

        def arrange(floor: Floor) -> list[RoomObject]:
            standing = floor.place(names[0])
            facing = floor.place(names[1], standing, _REACH_M)
            bearing_rad = _bearings_rad(standing, facing, quadrant, level)
            target = floor.place(names[2], standing, _REACH_M, bearing_rad)
            for name in names[3:]:  # Any of these might have been named instead.
                floor.place(name)
            return [standing, facing, target]

        return WalkPlan(
            query=EgoQuery(*({"shape": name} for name in names[:3])),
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
