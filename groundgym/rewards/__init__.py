"""From a model's reply to its answer, and from the answer to a score."""

from groundgym.rewards.conventions import format_points, point_instruction
from groundgym.rewards.points import parse_points
from groundgym.rewards.reasoning import split_reasoning
from groundgym.rewards.reply import Reply
from groundgym.rewards.scoring import FORMAT_INSTRUCTION, Score, score

__all__ = [
    "FORMAT_INSTRUCTION",
    "Reply",
    "Score",
    "format_points",
    "parse_points",
    "point_instruction",
    "score",
    "split_reasoning",
]
