"""Questions about spheres, cubes and cylinders."""

from groundgym.envs.questions.parts import Solution
from groundgym.envs.questions.tabletop.staging import Plan, TabletopQuestion

__all__ = ["Plan", "Solution", "TabletopQuestion"]
