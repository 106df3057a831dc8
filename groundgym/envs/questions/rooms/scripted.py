"""The shared course of room questions whose words and answer are fixed before any room is."""

from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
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
_MAX_SCRIPTS = 20
# A script that is this hard to stage is dropped, or one seed could stop a training run.
_STAGINGS_PER_SCRIPT = 1000
_ROOMS_PER_SCRIPT = 40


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
        for _ in range(_MAX_SCRIPTS):
            script, words = self._script_of(dice, settings)
            for room, cameras in islice(_stagings(script, words, settings), _ROOMS_PER_SCRIPT):
                yield Draft(room, cameras, partial(self._confirm, script, room, cameras))

    def _script_of(self, dice: Random, settings: Settings) -> tuple[Script, Words]:
        while True:
            script, kind = self.script(dice, settings.difficulty), dice.choice(list(ROOM_KINDS))
            if is_held_out(script.lead, kind) == (settings.split == "novel"):
                topic = Topic(frame="camera", relation="", on_floor=True, anchors=[script.lead])
                return script, replace(topic.draw_words(dice), kind=kind)

    def _confirm(
        self, script: Script, room: Room, cameras: Sequence[Camera], views: "Render"
    ) -> Question | None:
        sight = self.sight(room, cameras, views)
        # The rivals too, or whatever shows best would be the one asked.
        is_plain = all(sight.group(name) is not None for name in script.cast)
        solution = script.query.solve(sight) if is_plain else None
        if solution is None or solution.answer != script.answer:
            return None
        return self.pose(script.query, solution)


def _stagings(script: Script, words: Words, settings: Settings) -> Iterator[Staged]:
    for _ in range(_STAGINGS_PER_SCRIPT):
        with suppress(NoRoomError):
            yield script.stage(words, settings)
