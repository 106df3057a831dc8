"""Scoring a model on a set of problems, and comparing the results."""

from groundgym.training.evaluation.comparison import compare
from groundgym.training.evaluation.differences import Comparison, Difference, format_comparison
from groundgym.training.evaluation.results import Result, read_results
from groundgym.training.evaluation.run import EvalSettings, Evaluation, evaluate
from groundgym.training.evaluation.selection import Selection
from groundgym.training.evaluation.summary import format_table

__all__ = [
    "Comparison",
    "Difference",
    "EvalSettings",
    "Evaluation",
    "Result",
    "Selection",
    "compare",
    "evaluate",
    "format_comparison",
    "format_table",
    "read_results",
]
