"""The embedded MuJoCo simulator, its scripted experts, and what a plugin writes a task with."""

from groundgym.household.expert import fetching, skills
from groundgym.household.expert.pilot import Pilot, Script, SetbackError
from groundgym.household.expert.policy import make_expert
from groundgym.household.home import Home, stations, things
from groundgym.household.tasks.base import Choice, TaskType
from groundgym.household.tasks.errands import Errand, ErrandTask, Together
from groundgym.household.tasks.transfer import Chore, Transfer
from groundgym.household.world import World, aims, predicates
from groundgym.rewards.ladder import Phase, Rung

__all__ = [
    "Choice",
    "Chore",
    "Errand",
    "ErrandTask",
    "Home",
    "Phase",
    "Pilot",
    "Rung",
    "Script",
    "SetbackError",
    "TaskType",
    "Together",
    "Transfer",
    "World",
    "aims",
    "fetching",
    "make_expert",
    "predicates",
    "skills",
    "stations",
    "things",
]
