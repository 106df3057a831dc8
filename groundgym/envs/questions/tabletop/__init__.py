"""Questions about spheres, cubes and cylinders."""

from groundgym.envs.questions.tabletop.staging import Plan, Solution, TabletopQuestion

__all__ = ["Plan", "Solution", "TabletopQuestion"]
