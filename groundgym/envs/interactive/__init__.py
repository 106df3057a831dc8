"""Episodes of many steps, in which the agent chooses where to look."""

from groundgym.envs.interactive.episode import ExploreEpisode
from groundgym.envs.interactive.generator import ExploreGenerator
from groundgym.envs.interactive.problem import ExploreProblem

__all__ = ["ExploreEpisode", "ExploreGenerator", "ExploreProblem"]
