"""Model adapters, evaluation, SFT, GRPO, PPO and rollouts. Heavy packages load on first use."""

from groundgym.training.grpo.data import problem_dataset
from groundgym.training.grpo.rewards import answer_reward, format_reward
from groundgym.training.policies import ModelSettings, Policy, Prompt, RequestError, load_policy

__all__ = [
    "ModelSettings",
    "Policy",
    "Prompt",
    "RequestError",
    "answer_reward",
    "format_reward",
    "load_policy",
    "problem_dataset",
]
