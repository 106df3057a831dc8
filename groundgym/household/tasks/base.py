"""What a household task declares."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from operator import call
from typing import NamedTuple, Protocol

import numpy as np

from groundgym.household.expert.pilot import Pilot, Script
from groundgym.household.world.layout import Blueprint
from groundgym.household.world.predicates import grasped
from groundgym.household.world.simulation import World
from groundgym.rewards.ladder import Ladder
from groundgym.sim_bridge.tasks import SAVED_EPISODES

WRONG_THING = "wrong_thing"


class Choice(NamedTuple):
    """The loose pieces that an episode's text asks for, and those that it might have asked for."""

    wanted: Sequence[str]
    others: Sequence[str]
    spare: int = 0  # Wrong picks that cost nothing.


def ending_on_wrong_pick(world: World, choice: Choice | None) -> Callable[[], str]:
    """A ladder's `ending`. Without it, picking up everything would earn most of the points."""
    grasps = [grasped(world, name) for name in choice.others] if choice else []
    return lambda: WRONG_THING if any(map(call, grasps)) else ""


class Task(Protocol):
    """One episode of a task. Its class draws it from a `numpy.random.Generator` alone.

    It may also have a `context`: background text that the robot is given with the instruction.
    If its text picks among things, it has a `choice`, which `groundgym audit` tries to guess.
    """

    instruction: str
    layout: Blueprint

    def ladder(self, world: World) -> Ladder:
        """Install the task's mechanisms in a new world, and say how it is scored."""

    def expert(self, robot: Pilot) -> Script:
        """Do what is left of the task, from any state, with the shared skills."""


@dataclass(frozen=True)
class Cases:
    """A task whose fixed episodes are its cases in turn. A training episode is any one of them."""

    draw: Callable[[int, np.random.Generator], Task]  # From the case's index.

    def __call__(self, rng: np.random.Generator) -> Task:
        return self.draw(int(rng.integers(SAVED_EPISODES)), rng)


Draw = Callable[[np.random.Generator], Task]


@dataclass(frozen=True, kw_only=True)
class TaskType:
    """What an entry point of `groundgym.household_tasks` names."""

    draw: Draw
    revision: int = 1  # Raise it with any change to the task's episodes or scoring.
