"""What can be scored without the skill: blind, with a part left out, or without depth."""

from groundgym.envs.problems.audit.blind import best_constant, best_fixed_points
from groundgym.envs.problems.audit.run import MAX_PROBLEMS, Audit, audit, audit_questions

__all__ = [
    "MAX_PROBLEMS",
    "Audit",
    "audit",
    "audit_questions",
    "best_constant",
    "best_fixed_points",
]
