"""Give this file to verl as reward.custom_reward_function.path."""

from groundgym.training.verl import compute_score

__all__ = ["compute_score"]
