"""The shared course of single-picture room questions: word, furnish, stage, render, confirm.

The words and the answer are drawn each on its own, and a rejection draws only the room again.
So it cannot tie a name or a relation to the answer.
"""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np

from groundgym.envs.questions.base import Draft, Question, QuestionType, Settings
from groundgym.envs.questions.rooms.held_out import is_held_out
from groundgym.envs.questions.rooms.query import FRAMES, RoomQuery
from groundgym.envs.questions.rooms.stage import Stage
from groundgym.envs.questions.rooms.view import View
from groundgym.envs.questions.rooms.wording import Words
from groundgym.scenes.camera import Camera
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.rooms import Room, RoomObject
from groundgym.scenes.rooms.layout import Furnishing
from groundgym.scenes.rooms.plans import add_clutter, decorate, furnish
from groundgym.scenes.samplers import dice_from

if TYPE_CHECKING:
    from groundgym.renderers import Render

CLUTTER_PER_M2 = {"easy": 2.0, "medium": 4.5, "hard": 8.0}
_MAX_ROOMS = 1000
# Words that are this hard to stage are dropped, or one seed could stop a training run.
_ROOMS_PER_WORDING = 100
_STAGINGS_PER_ROOM = 40


@dataclass(frozen=True, slots=True)
class Shot:
    """A finished staging."""

    stage: Stage
    camera: Camera
    anchor: RoomObject


class RoomQuestion(QuestionType):
    """A question about one picture of a room, in the camera's, the world's or an object's frame."""

    options = MappingProxyType({"frame": ("any", *FRAMES), "antialias": (False, True)})
    query_type: type[RoomQuery]
    revision = 2

    def sight(self, scene: Any, cameras: Sequence[Camera], views: "Render") -> View:
        return View(scene, cameras[0], views[0])

    @abstractmethod
    def words(self, dice: Random, frame: str) -> Words:
        """Words that some room can answer either way."""

    @abstractmethod
    def arrange(self, layout: Furnishing, words: Words, settings: Settings, holds: bool) -> Shot:
        """Stage a room in which the answer is yes or no, or raise NoRoomError."""

    def drafts(self, rng: np.random.Generator, settings: Settings) -> Iterator[Draft]:
        dice, frame = dice_from(rng), settings.options["frame"]
        holds = dice.random() < 0.5
        frame = dice.choice(FRAMES) if frame == "any" else frame
        for attempt in range(_MAX_ROOMS):
            if attempt % _ROOMS_PER_WORDING == 0:
                words = self._words_of(settings.split, dice, frame)
            furnished = furnish(dice, words.kind, without=words.reserved, open_floor=words.on_floor)
            if shot := self._first_shot(furnished, words, settings, holds):
                layout = shot.stage.layout
                add_clutter(layout, CLUTTER_PER_M2[settings.difficulty.name])
                accent = (shot.stage.wall, words.wall) if words.names_a_wall else None
                room = decorate(layout, settings.scene_id, accent)
                confirm = partial(self._confirm, room, shot, settings, holds)
                yield Draft(room, (shot.camera,), confirm, settings.options["antialias"])

    def _words_of(self, split: str, dice: Random, frame: str) -> Words:
        while True:
            words = self.words(dice, frame)
            if is_held_out(words.anchor, words.subject or words.relation) == (split == "novel"):
                return words

    def _first_shot(
        self, furnished: Furnishing, words: Words, settings: Settings, holds: bool
    ) -> Shot | None:
        for _ in range(_STAGINGS_PER_ROOM):
            with suppress(NoRoomError):
                return self.arrange(furnished.copy(), words, settings, holds)
        return None

    def _confirm(
        self, room: Room, shot: Shot, settings: Settings, holds: bool, views: "Render"
    ) -> Question | None:
        view, words = View(room, shot.camera, views[0]), shot.stage.words
        query = self.query_type(
            frame=words.frame,
            relation=words.relation,
            anchor=words.anchor,
            subject=words.subject,
            wall=words.wall if words.names_a_wall else None,
            facing=view.facing(shot.anchor) if words.frame == "object" else None,
            on_floor=words.on_floor,
            **{key: value for key, value in settings.options.items() if key == "convention"},
        )
        solution = query.solve(view)
        if solution is None or solution.answer == ("no" if holds else "yes"):
            return None
        return self.pose(query, solution, convention=settings.options.get("convention", "unit"))
