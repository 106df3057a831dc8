"""The shared course of room questions whose words and answer are fixed before any room is."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any

import numpy as np

from groundgym.envs.questions.base import Draft, Question, QuestionType, Settings
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Query
from groundgym.envs.questions.rooms.held_out import is_held_out
from groundgym.envs.questions.rooms.wording import Topic, Words
from groundgym.scenes.camera import Camera
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.rooms import Room
from groundgym.scenes.rooms.plans import ROOM_KINDS
from groundgym.scenes.samplers import dice_from

if TYPE_CHECKING:
    from groundgym.renderers import Render

Staged = tuple[Room, tuple[Camera, ...]]
_MAX_STAGINGS = 20_000


@dataclass(frozen=True, kw_only=True)
class Script:
    """A question and its answer. `stage` may raise NoRoomError, and is then called again."""

    query: Query
    answer: str
    lead: str  # The item that the kind of room is drawn for. Some such pairs are held out.
    cast: Sequence[Any]  # The names of the things that must all be plain to see.
    stage: Callable[[Words, Settings], Staged]


class ScriptedQuestion(QuestionType):
    """A rejection draws only the room again, so it cannot tie a word to the answer."""

    @abstractmethod
    def script(self, dice: Random, level: Difficulty) -> Script:
        """Draw an answer and, independently of it, the words of a question."""

    def drafts(self, rng: np.random.Generator, settings: Settings) -> Iterator[Draft]:
        dice = dice_from(rng)
        while True:
            script = self.script(dice, settings.difficulty)
            topic = Topic(frame="camera", relation="", on_floor=True, anchors=[script.lead])
            words = replace(topic.draw_words(dice), kind=dice.choice(list(ROOM_KINDS)))
            if is_held_out(script.lead, words.kind) == (settings.split == "novel"):
                break
        for _ in range(_MAX_STAGINGS):
            try:
                room, cameras = script.stage(words, settings)
            except NoRoomError:
                continue
            yield Draft(room, cameras, partial(self._confirm, script, room, cameras))

    def _confirm(
        self, script: Script, room: Room, cameras: Sequence[Camera], views: "Render"
    ) -> Question | None:
        sight = self.sight(room, cameras, views)
        # The rivals too, or whatever shows best would be the one asked.
        solution = script.query.solve(sight) if all(map(sight.group, script.cast)) else None
        if solution is None or solution.answer != script.answer:
            return None
        return self.pose(script.query, solution)
