"""The Gymnasium surface: spatial questions, frozen benchmarks and the household client."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from groundgym.envs.frozen.photos import PhotoDataset
    from groundgym.envs.frozen.robospatial import RoboSpatialDataset
    from groundgym.envs.frozen.scene_bench import SceneBenchDataset
    from groundgym.envs.problems.asking import generate_questions
    from groundgym.envs.problems.generator import ProblemGenerator
    from groundgym.envs.problems.problem import Problem
    from groundgym.envs.questions import QUESTION_TYPES
    from groundgym.envs.questions.base import Question
    from groundgym.envs.questions.difficulty import DIFFICULTIES
    from groundgym.envs.spaces import FreeText

__all__ = [
    "DIFFICULTIES",
    "QUESTION_TYPES",
    "FreeText",
    "PhotoDataset",
    "Problem",
    "ProblemGenerator",
    "Question",
    "RoboSpatialDataset",
    "SceneBenchDataset",
    "generate_questions",
]

# Loaded on first use, because `import groundgym` passes through here to register the ids.
_MODULES = {
    "DIFFICULTIES": "questions.difficulty",
    "QUESTION_TYPES": "questions",
    "FreeText": "spaces",
    "PhotoDataset": "frozen.photos",
    "Problem": "problems.problem",
    "ProblemGenerator": "problems.generator",
    "Question": "questions.base",
    "RoboSpatialDataset": "frozen.robospatial",
    "SceneBenchDataset": "frozen.scene_bench",
    "generate_questions": "problems.asking",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_MODULES[name]}"), name)
