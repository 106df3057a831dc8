"""The registry of question types. A new one is a file here and a line below, or a plugin."""

from typing import Any

from groundgym._checks import brief, check_choice, check_int
from groundgym._plugins import Registry
from groundgym.envs.questions.base import QuestionType
from groundgym.envs.questions.rooms.appearance_order import VideoAppearanceOrder
from groundgym.envs.questions.rooms.camera_motion import CameraMotion
from groundgym.envs.questions.rooms.compatibility import Compatibility
from groundgym.envs.questions.rooms.configuration import Configuration
from groundgym.envs.questions.rooms.context import Context
from groundgym.envs.questions.rooms.correspondence import Correspondence
from groundgym.envs.questions.rooms.depth_order import DepthOrder
from groundgym.envs.questions.rooms.facing import Facing
from groundgym.envs.questions.rooms.locate import Locate
from groundgym.envs.questions.rooms.object_size import ObjectSize
from groundgym.envs.questions.rooms.room_count import RoomCount
from groundgym.envs.questions.rooms.room_size import VideoRoomSize
from groundgym.envs.questions.rooms.route import VideoRoute
from groundgym.envs.questions.rooms.videos import (
    VideoClosest,
    VideoCount,
    VideoDistance,
    VideoEgoDirection,
)
from groundgym.envs.questions.tabletop.between import Between
from groundgym.envs.questions.tabletop.closest import Closest
from groundgym.envs.questions.tabletop.compare_count import CompareCount
from groundgym.envs.questions.tabletop.count import Count
from groundgym.envs.questions.tabletop.count_relation import CountRelation
from groundgym.envs.questions.tabletop.distance import Distance
from groundgym.envs.questions.tabletop.ego_direction import EgoDirection
from groundgym.envs.questions.tabletop.multi_hop import MultiHop
from groundgym.envs.questions.tabletop.relation import Relation
from groundgym.rewards.scoring import ANSWER_TYPES

__all__ = ["QUESTION_TYPES", "SCENE_BENCH_TASKS"]

_SCENE_BENCH: tuple[QuestionType, ...] = (
    Count(),
    CountRelation(),
    Relation(),
    CompareCount(),
    Closest(),
    Distance(),
    EgoDirection(),
    VideoCount(),
    VideoDistance(),
    VideoClosest(),
    VideoEgoDirection(),
)
_OTHERS: tuple[QuestionType, ...] = (
    MultiHop(),
    Between(),
    Configuration(),
    Compatibility(),
    Context(),
    DepthOrder(),
    Locate(),
    RoomCount(),
    Facing(),
    ObjectSize(),
    CameraMotion(),
    Correspondence(),
    VideoAppearanceOrder(),
    VideoRoomSize(),
    VideoRoute(),
)


def _accept(name: str, loaded: Any) -> QuestionType:
    task = loaded() if isinstance(loaded, type) else loaded
    if not isinstance(task, QuestionType):
        raise TypeError("its entry point must name a question type, such as a TabletopQuestion")
    if task.name != name:
        raise ValueError(f"its name is {brief(task.name)}, and must be that of its entry point")
    check_choice("answer_type", task.answer_type, ANSWER_TYPES)
    check_int("revision", task.revision, 1)
    check_int("the summary's length", len(task.summary), 1)
    return task


QUESTION_TYPES = Registry(
    "groundgym.questions",
    _accept,
    own={task.name: task for task in (*_SCENE_BENCH, *_OTHERS)},
    reserved=["mix", "scene_bench"],  # Their ids are taken.
)
# The default mix, which must not change what its seeds give when a type is added.
SCENE_BENCH_TASKS = tuple(task.name for task in _SCENE_BENCH)
