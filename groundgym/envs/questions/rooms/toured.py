"""What the video questions that are asked only of rooms share."""

from collections.abc import Sequence
from functools import partial
from random import Random
from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from groundgym.envs.questions.base import Draft, Question, QuestionType, Settings
from groundgym.envs.questions.parts import Query
from groundgym.envs.questions.rooms.held_out import is_held_out
from groundgym.envs.questions.rooms.tour import Tour
from groundgym.scenes.camera import Camera
from groundgym.scenes.rooms import Room
from groundgym.scenes.rooms.plans import ROOM_KINDS

if TYPE_CHECKING:
    from groundgym.renderers import Render

MAX_ROOMS = 2000


class TourQuestion(QuestionType):
    """Its words and its answer are drawn once, and a rejection draws only the room again."""

    modality = "video"
    options = MappingProxyType({"antialias": (False, True)})

    def sight(self, scene: Any, cameras: Sequence[Camera], views: "Render") -> Tour:
        return Tour(scene, cameras, views)

    def draft(
        self, query: Query, answer: str, room: Room, cameras: Sequence[Camera], settings: Settings
    ) -> Draft:
        """A staging that is kept only if its frames bear the answer out."""
        confirm = partial(self._confirm, query, answer, room, cameras)
        return Draft(room, tuple(cameras), confirm, settings.options["antialias"])

    def _confirm(
        self, query: Query, answer: str, room: Room, cameras: Sequence[Camera], frames: "Render"
    ) -> Question | None:
        solution = query.solve(self.sight(room, cameras, frames))
        return self.pose(query, solution) if solution and solution.answer == answer else None


def draw_kind(dice: Random, word: str, split: str) -> str | None:
    """A kind of room, or None if the split does not have it together with this word."""
    kind = dice.choice(list(ROOM_KINDS))
    return kind if is_held_out(word, kind) == (split == "novel") else None
