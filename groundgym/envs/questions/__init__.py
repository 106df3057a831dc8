"""The registry of question types. A new one is a file here and a line below."""

from groundgym.envs.questions.base import QuestionType
from groundgym.envs.questions.rooms.compatibility import Compatibility
from groundgym.envs.questions.rooms.configuration import Configuration
from groundgym.envs.questions.rooms.context import Context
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
from groundgym.envs.questions.tabletop.distance import Distance
from groundgym.envs.questions.tabletop.ego_direction import EgoDirection
from groundgym.envs.questions.tabletop.multi_hop import MultiHop
from groundgym.envs.questions.tabletop.relation import CountRelation, Relation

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
)

QUESTION_TYPES = {task.name: task for task in (*_SCENE_BENCH, *_OTHERS)}
# The default mix, which must not change what its seeds give when a type is added.
SCENE_BENCH_TASKS = tuple(task.name for task in _SCENE_BENCH)
