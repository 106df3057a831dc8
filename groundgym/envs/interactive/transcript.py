"""An episode as turns, from the replies that were given in it."""

from collections.abc import Sequence
from copy import copy
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.interactive.generator import ExploreGenerator
from groundgym.envs.interactive.problem import ExploreProblem, Visit, views
from groundgym.envs.problems.chat import Message, chat
from groundgym.envs.problems.problem import PictureFormat, Problem


class Turn(NamedTuple):
    """What the agent is given before a reply."""

    text: str
    image: NDArray[np.uint8]


def turn_of(visit: Visit, image: NDArray[np.uint8]) -> Turn:
    return Turn(visit.feedback if visit.moves else visit.problem.prompt, image)


def replayed(problem: ExploreProblem, replies: Sequence[str]) -> Visit:
    """The episode after these replies."""
    return _visits(problem, replies)[-1]


def turns_of(problem: ExploreProblem, replies: Sequence[str]) -> list[Turn]:
    """The turn before each of one or more replies."""
    visits = _visits(problem, replies)[:-1]
    return list(map(turn_of, visits, views(visits)))


def messages_of(turns: Sequence[Turn], replies: Sequence[str]) -> list[Message]:
    """The chat. The last turn need have no reply yet."""
    messages = []
    for n, turn in enumerate(turns):
        messages += chat(turn.text, [turn.image])
        if n < len(replies):
            said = {"type": "text", "text": str(replies[n])}
            messages.append(Message(role="assistant", content=[said]))
    return messages


def _visits(problem: ExploreProblem, replies: Sequence[str]) -> list[Visit]:
    visits = [Visit(problem)]
    for reply in replies:
        if not visits[-1].is_over:
            visits.append(copy(visits[-1]))
            visits[-1].say(reply)
    return visits


@dataclass(frozen=True)
class Solved:
    """A source for a contact sheet: each problem with the views and actions of `solve()`."""

    source: ExploreGenerator

    @property
    def picture_format(self) -> PictureFormat:
        return PictureFormat(width=self.source.width, height=self.source.height, frames=2)

    def generate(self, seeds: Sequence[int]) -> list[Problem]:
        shown: list[Problem] = []
        for problem in self.source.generate(seeds):
            actions = problem.solution.splitlines()
            images = np.stack([turn.image for turn in turns_of(problem, actions)])
            steps = " ".join(f"({n}) {action}" for n, action in enumerate(actions, 1))
            shown.append(replace(problem, images=images, answer=steps))
        return shown
