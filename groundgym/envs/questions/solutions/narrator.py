"""What a type writes its steps with: the question's own nouns, and where things show."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from groundgym.envs.questions.base import Question, QuestionType
from groundgym.envs.questions.parts import Thing
from groundgym.envs.questions.wordings.voice import Voice
from groundgym.renderers import Render, render_batch
from groundgym.scenes.camera import Camera
from groundgym.scenes.primitives import Vec3
from groundgym.scenes.scene import SceneObject

_PLACES = (
    ("at the upper left", "at the top", "at the upper right"),
    ("on the left", "in the middle", "on the right"),
    ("at the lower left", "at the bottom", "at the lower right"),
)
_PLACE_EDGES = (0.4, 0.6)  # Things gather near the middle, so thirds would put most of them there.
_BEARINGS = (  # Anticlockwise from the camera's gaze.
    "away from the camera",
    "away and to the picture's left",
    "to the picture's left",
    "toward the camera and to the picture's left",
    "toward the camera",
    "toward the camera and to the picture's right",
    "to the picture's right",
    "away and to the picture's right",
)
_CLEAR_SHARE = 0.25  # Of the most that any frame shows of a thing.
_RAISED_M = 0.05


@dataclass(frozen=True)
class Narrator:
    """One problem, to be talked through. Nothing is rendered until a step needs it."""

    task: QuestionType
    question: Question
    scene: Any
    cameras: Sequence[Camera]
    voice: Voice

    @cached_property
    def _views(self) -> Render:
        return render_batch([self.scene] * len(self.cameras), self.cameras)

    @cached_property
    def sight(self) -> Any:
        """What the query was solved on."""
        return self.task.sight(self.scene, self.cameras, self._views)

    @cached_property
    def things(self) -> list[Any]:
        """The objects that the answer rests on, in the order of the query's `Solution`."""
        by_id = {thing.id: thing for thing in self.scene.objects}
        return [by_id[number] for number in self.question.metadata["objects"]]

    @property
    def is_video(self) -> bool:
        return self.question.modality == "video"

    def say(self, *templates: str, **slots: Any) -> str:
        """One of the templates, filled as a wording is, from the query's fields and `slots`."""
        slots = self.task.phrasebook.slots(self.question.query) | slots
        return self.voice.vformat(self.voice.pick(templates), (), slots)

    def locate(self, name: Any, thing: Thing) -> str:
        """A sentence on where a named thing is in the picture, or which frames show it."""
        if self.is_video:
            frames = self.frames(thing)
            where = f"in frame{'s' * (len(frames) > 1)} {listed(frames)}"
        else:
            where = self.place(thing.center_m)
        if isinstance(thing, SceneObject) and thing.center_m[2] - thing.half_size_m > _RAISED_M:
            where += ", raised off the floor"
        return self.say(
            "The {name} is {where}.",
            "I see the {name} {where}.",
            "The {name} appears {where}.",
            name=name,
            where=where,
        )

    def frames(self, thing: Thing) -> list[int]:
        """The frames that show a thing clearly, counted from 1."""
        pixels = np.count_nonzero(self._views.instance == thing.id, axis=(1, 2))
        return (np.flatnonzero(pixels >= _CLEAR_SHARE * pixels.max()) + 1).tolist()

    def place(self, point_m: Vec3) -> str:
        """The part of the picture that a point is in, such as "at the upper left"."""
        return place_of(*self._shares(point_m))

    def percents(self, thing: Thing) -> tuple[int, int]:
        """How far across and down the picture a thing's centre is."""
        across, down = self._shares(thing.center_m)
        return round(100 * across), round(100 * down)

    def bearing(self, heading_rad: float) -> str:
        """A direction on the floor plan, as the camera has it."""
        x, y, _ = self.cameras[0].cam_to_world[:3, 2]
        eighths = round((heading_rad - math.atan2(y, x)) / (math.tau / len(_BEARINGS)))
        return _BEARINGS[eighths % len(_BEARINGS)]

    def _shares(self, point_m: Vec3) -> list[float]:
        camera = self.cameras[0]
        return (camera.project(point_m)[0] / (camera.width, camera.height)).clip(0, 1).tolist()


def place_of(across: float, down: float) -> str:
    """The part of a picture at these shares of its width and height."""
    column, row = np.searchsorted(_PLACE_EDGES, (across, down))
    return _PLACES[row][column]


def listed(items: Sequence[object]) -> str:
    """As in "1, 2 and 3"."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last
