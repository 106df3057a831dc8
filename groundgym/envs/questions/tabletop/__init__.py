"""Questions about spheres, cubes and cylinders, and all that a plugin needs to write one."""

from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Group, Name, OneOf, Options, Solution
from groundgym.envs.questions.solutions.narrator import Narrator
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Asked, Plan, TabletopQuestion
from groundgym.envs.questions.tabletop.words import Description, draw_cast
from groundgym.envs.questions.wordings.voice import Wordings
from groundgym.scenes.layout import Layout

__all__ = [
    "Asked",
    "Description",
    "Difficulty",
    "Group",
    "Layout",
    "Name",
    "Narrator",
    "OneOf",
    "Options",
    "Plan",
    "Sight",
    "Solution",
    "TabletopQuestion",
    "Wordings",
    "draw_cast",
]
