"""From a model's reply to its answer, and from the answer to a score."""

from groundgym.rewards.conventions import format_points, point_instruction
from groundgym.rewards.points import parse_points
from groundgym.rewards.reply import Reply
from groundgym.rewards.scoring import Score, score

__all__ = ["Reply", "Score", "format_points", "parse_points", "point_instruction", "score"]
