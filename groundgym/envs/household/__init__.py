"""Household robot tasks, simulated by a worker process. Importing this loads no gRPC."""

from groundgym.envs.household.agent.episode import RobotEpisode
from groundgym.envs.household.env import HouseholdEnv
from groundgym.envs.household.saved import SavedState
from groundgym.envs.household.vector import HouseholdVectorEnv
from groundgym.envs.household.wrappers import FlatObservation

__all__ = ["FlatObservation", "HouseholdEnv", "HouseholdVectorEnv", "RobotEpisode", "SavedState"]
