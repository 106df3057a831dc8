"""The shared course of Scene Bench's question types: plan, lay out, render, confirm.

A plan fixes the words, the answer and the objects before anything has a position, and restaging
only moves things. So no rejection can tie the words to the answer.
"""

import math
from abc import abstractmethod
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import TYPE_CHECKING, Any

import numpy as np

from groundgym.envs.questions.base import VIDEO_FRAMES, Draft, Question, QuestionType, Settings
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Query
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.words import Look
from groundgym.scenes.camera import Camera
from groundgym.scenes.layout import ASPECT, Layout, NoRoomError, Rig
from groundgym.scenes.samplers import (
    LOOK_AT_HEIGHT_M,
    STILL_FOV_Y_DEG,
    VIDEO_FOV_Y_DEG,
    dice_from,
)
from groundgym.scenes.scene import Scene

if TYPE_CHECKING:
    from groundgym.renderers import Render

_MAX_LAYOUTS = 20_000
_TRACK_VIEWS = 2.4  # The camera's travel, in widths of a frame: successive frames share 2/3.


@dataclass(frozen=True, slots=True)
class Plan:
    """`arrange` places the objects that the answer rests on, and `extras` go anywhere."""

    query: Any
    answer: str
    arrange: Callable[[Layout], object]
    extras: Sequence[Look]
    zoom: float = 1.0  # Scales the stage and the camera's distance together.
    max_separation: float = 1.0  # For objects that must be nearer than the level allows.


class TabletopQuestion(QuestionType):
    """A question about spheres, cubes and cylinders, from one view or from a tracking shot."""

    def __init__(self, *, video: bool = False) -> None:
        self.video = video
        if video:
            self.name, self.modality = f"video_{self.name}", "video"
            self.summary = f"{self.summary}, across frames"

    @abstractmethod
    def plan(self, dice: Random, level: Difficulty) -> Plan:
        """Draw an answer and, independently of it, the words of a question."""

    @abstractmethod
    def propose(self, dice: Random, sight: Sight) -> Query | None:
        """A random query about a given scene, which may yet prove ambiguous."""

    def draw_total(self, dice: Random, level: Difficulty, at_least: int = 0) -> int:
        """The number of objects in a scene."""
        low, high = level.video_objects if self.video else level.objects
        return dice.randint(max(low, at_least), high)

    def sight(self, scene: Scene, cameras: Sequence[Camera], views: "Render") -> Sight:
        return Sight(scene, cameras, views.visible_pixels())

    def ask(self, query: Any, sight: Sight) -> Question | None:
        """The query with its answer in this scene, or None where it is ambiguous."""
        solution = query.solve(sight)
        return None if solution is None else self.pose(query, solution)

    def drafts(self, rng: np.random.Generator, settings: Settings) -> Iterator[Draft]:
        dice, level = dice_from(rng), settings.difficulty
        plan = self.plan(dice, level)
        for attempt in range(_MAX_LAYOUTS):
            # A crowd needs a larger stage and a short video distance does not, so sizes cycle.
            zoom = plan.zoom * (1 + 0.03 * (attempt % 12))
            rig = (_tracking_rig if self.video else _still_rig)(dice, level, zoom)
            layout = Layout(dice, rig, min(level.separation, plan.max_separation))
            if self._lay_out(plan, layout):
                scene, cameras = layout.build(settings.scene_id, settings.width, settings.height)
                yield Draft(scene, cameras, partial(self._confirm, plan, scene, cameras))

    def _lay_out(self, plan: Plan, layout: Layout) -> bool:
        try:
            plan.arrange(layout)
            if self.video and len(layout.spots) > 1 and layout.share_a_frame():
                return False
            # Large ones go first, while there is room.
            for look in sorted(plan.extras, key=lambda look: look["size"] != "large"):
                layout.place(look, layout.bare_overlap() if self.video else None)
        except NoRoomError:
            return False
        return layout.bare_overlap() is None

    def _confirm(
        self, plan: Plan, scene: Scene, cameras: tuple[Camera, ...], views: "Render"
    ) -> Question | None:
        sight = self.sight(scene, cameras, views)
        question = self.ask(plan.query, sight)
        # Even an object that the question leaves out must show enough to be left out.
        if not question or question.answer != plan.answer or len(sight.clear) < len(scene.objects):
            return None
        if self.video and (
            sight.one_frame_is_enough(question.metadata["objects"]) or not sight.frames_are_linked()
        ):
            return None
        return question


def _still_rig(dice: Random, level: Difficulty, zoom: float) -> Rig:
    return Rig(
        half_width_m=level.half_size_m[0] * zoom,
        half_depth_m=level.half_size_m[1] * zoom,
        range_m=dice.uniform(*level.camera_range_m) * zoom,
        height_m=dice.uniform(*level.camera_height_m) * zoom,
        fov_y_deg=STILL_FOV_Y_DEG,
    )


def _tracking_rig(dice: Random, level: Difficulty, zoom: float) -> Rig:
    view_m = level.video_view_m * zoom
    distance_m = view_m / 2 / (ASPECT * math.tan(math.radians(VIDEO_FOV_Y_DEG) / 2))
    pitch_rad = math.radians(dice.uniform(34, 44))
    end_m = dice.choice((-1, 1)) * view_m * _TRACK_VIEWS / 2
    return Rig(
        half_width_m=abs(end_m) + 0.4 * view_m,
        half_depth_m=0.45 * view_m,
        range_m=distance_m * math.cos(pitch_rad),
        height_m=distance_m * math.sin(pitch_rad) + LOOK_AT_HEIGHT_M,
        fov_y_deg=VIDEO_FOV_Y_DEG,
        stops_x_m=tuple(end_m * (2 * n / (VIDEO_FRAMES - 1) - 1) for n in range(VIDEO_FRAMES)),
    )
