"""The shared course of single-picture room questions: word, stage, furnish, render, confirm.

The words and the answer are drawn each on its own, and a rejection draws only the room again.
So it cannot tie a name or a relation to the answer.
"""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

import numpy as np

from groundgym.envs.questions.base import Draft, Question, QuestionType, Settings
from groundgym.envs.questions.rooms.framing import QUARTER_RAD
from groundgym.envs.questions.rooms.held_out import is_held_out
from groundgym.envs.questions.rooms.query import FRAMES, RoomQuery
from groundgym.envs.questions.rooms.stage import Stage
from groundgym.envs.questions.rooms.view import View
from groundgym.envs.questions.rooms.wording import Topic, Words
from groundgym.scenes.camera import Camera
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.rooms import Room
from groundgym.scenes.rooms.plans import ROOM_KINDS, add_clutter, add_furniture, decorate
from groundgym.scenes.rooms.room import ACCENT_WALLS
from groundgym.scenes.samplers import dice_from

if TYPE_CHECKING:
    from groundgym.renderers import Render

CLUTTER_PER_M2 = {"easy": 2.0, "medium": 4.5, "hard": 8.0}
_MAX_WORDINGS = 40
_NAMINGS_PER_TOPIC = 30  # Or the split would favour the topics that have most of its names.
# Words that are this hard to stage are dropped, or one seed could stop a training run.
_STAGINGS_PER_WORDING = 500
_ROOMS_PER_WORDING = 30


class RoomQuestion(QuestionType):
    """A question about one picture of a room, in the camera's, the world's or an object's frame."""

    options = MappingProxyType({"frame": ("any", *FRAMES), "antialias": (False, True)})
    query_type: type[RoomQuery]
    revision = 2

    def sight(self, scene: Any, cameras: Sequence[Camera], views: "Render") -> View:
        return View(scene, cameras[0], views[0])

    @abstractmethod
    def topic(self, dice: Random, frame: str) -> Topic:
        """A side, and names about which some room can answer either way."""

    @abstractmethod
    def arrange(self, dice: Random, words: Words, settings: Settings, holds: bool) -> Stage:
        """Stage things so that the answer is yes or no, or raise NoRoomError."""

    def drafts(self, rng: np.random.Generator, settings: Settings) -> Iterator[Draft]:
        dice, frame = dice_from(rng), settings.options["frame"]
        holds = dice.random() < 0.5
        frame = dice.choice(FRAMES) if frame == "any" else frame
        for _ in range(_MAX_WORDINGS):
            words = self._words_of(settings.split, dice, frame)
            for _ in range(_ROOMS_PER_WORDING):
                if not (stage := self._first_stage(dice, words, settings, holds)):
                    break
                room = furnished(stage, settings)
                confirm = partial(self._confirm, room, stage, settings, holds)
                yield Draft(room, (stage.camera,), confirm, settings.options["antialias"])

    def _words_of(self, split: str, dice: Random, frame: str) -> Words:
        while True:
            topic = self.topic(dice, frame)
            for _ in range(_NAMINGS_PER_TOPIC):
                words = topic.draw_words(dice)
                if is_held_out(words.anchor, words.subject or words.relation) == (split == "novel"):
                    return words

    def _first_stage(
        self, dice: Random, words: Words, settings: Settings, holds: bool
    ) -> Stage | None:
        for _ in range(_STAGINGS_PER_WORDING):
            with suppress(NoRoomError):
                return self.arrange(dice, words, settings, holds)
        return None

    def _confirm(
        self, room: Room, stage: Stage, settings: Settings, holds: bool, views: "Render"
    ) -> Question | None:
        view, words = View(room, stage.camera, views[0]), stage.words
        anchor = view.named(words.anchor)
        if not anchor or (words.names_a_wall and len(view.walls) < 2):
            return None
        if not all(map(view.named, stage.cast)):  # Or whatever shows best would be the one asked.
            return None
        query = self.query_type(
            frame=words.frame,
            relation=words.relation,
            anchor=words.anchor,
            subject=words.subject,
            wall=words.wall if words.names_a_wall else None,
            facing=view.facing(anchor) if words.frame == "object" else None,
            on_floor=words.on_floor,
            **{key: value for key, value in settings.options.items() if key == "convention"},
        )
        solution = query.solve(view)
        if solution is None or solution.answer == ("no" if holds else "yes"):
            return None
        return self.pose(query, solution, convention=settings.options.get("convention", "unit"))


def furnished(stage: Stage, settings: Settings) -> Room:
    """The room around a stage, which leaves the staged things in view."""
    layout, words = stage.layout, stage.words
    stage.clear_the_view()
    add_furniture(layout, open_floor=stage.platform.name == ROOM_KINDS[layout.kind].table)
    layout.platforms = [top for top in layout.platforms if stage.may_show(top.area, top.z_m)]
    add_clutter(layout, CLUTTER_PER_M2[settings.difficulty.name])
    if not words.names_a_wall:
        return decorate(layout, settings.scene_id)
    room = decorate(layout, settings.scene_id, (stage.wall, words.wall))
    walls, rival = list(room.walls), stage.wall + round(stage.rival_rad / QUARTER_RAD)
    walls[rival % 4] = stage.dice.choice([paint for paint in ACCENT_WALLS if paint != words.wall])
    return replace(room, walls=tuple(walls))
