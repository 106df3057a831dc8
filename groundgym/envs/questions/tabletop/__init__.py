"""Questions about spheres, cubes and cylinders, and all that a plugin needs to write one."""

from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan, Solution, TabletopQuestion
from groundgym.envs.questions.tabletop.words import Description, draw_cast, singular
from groundgym.scenes.layout import Layout

__all__ = [
    "Description",
    "Difficulty",
    "Layout",
    "Plan",
    "Sight",
    "Solution",
    "TabletopQuestion",
    "draw_cast",
    "singular",
]
