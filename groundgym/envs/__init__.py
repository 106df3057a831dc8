"""The Gymnasium surface: spatial questions, frozen benchmarks and the household client."""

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
