"""Model adapters, evaluation, GRPO, PPO and dataset export. Heavy packages load on first use."""

from groundgym.training.grpo_data import problem_dataset
from groundgym.training.grpo_rewards import answer_reward, format_reward
from groundgym.training.policies import Policy, Prompt, RequestError, load_policy

__all__ = [
    "Policy",
    "Prompt",
    "RequestError",
    "answer_reward",
    "format_reward",
    "load_policy",
    "problem_dataset",
]
