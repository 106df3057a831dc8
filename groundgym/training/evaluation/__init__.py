"""Scoring a model on a set of problems."""

from groundgym.training.evaluation.results import Result, read_results
from groundgym.training.evaluation.run import EvalSettings, Evaluation, evaluate
from groundgym.training.evaluation.selection import Selection
from groundgym.training.evaluation.summary import format_table

__all__ = [
    "EvalSettings",
    "Evaluation",
    "Result",
    "Selection",
    "evaluate",
    "format_table",
    "read_results",
]
