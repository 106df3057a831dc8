"""Robot policies, and rolling them out on household tasks."""

from groundgym.training.robot.agent import AgentSettings
from groundgym.training.robot.comparison import compare_rollouts
from groundgym.training.robot.internvla import InternVLAAdapter
from groundgym.training.robot.openpi import OpenPIClient
from groundgym.training.robot.runner import rollout
from groundgym.training.robot.settings import RolloutSettings

__all__ = [
    "AgentSettings",
    "InternVLAAdapter",
    "OpenPIClient",
    "RolloutSettings",
    "compare_rollouts",
    "rollout",
]
