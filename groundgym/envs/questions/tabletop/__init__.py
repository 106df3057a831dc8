"""Questions about spheres, cubes and cylinders."""

from groundgym.envs.questions.parts import Solution
from groundgym.envs.questions.tabletop.staging import Asked, Plan, TabletopQuestion

__all__ = ["Asked", "Plan", "Solution", "TabletopQuestion"]
