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
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from groundgym.envs.questions.base import Draft, Question, QuestionType, Settings
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.parts import Query
from groundgym.envs.questions.tabletop.held_out import recolor
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.words import Look
from groundgym.scenes.camera import Camera
from groundgym.scenes.layout import Layout, NoRoomError
from groundgym.scenes.rig import ASPECT, Rig
from groundgym.scenes.samplers import LOOK_AT_HEIGHT_M, dice_from
from groundgym.scenes.scene import Scene

if TYPE_CHECKING:
    from groundgym.renderers import Render

_MAX_LAYOUTS = 20_000


class Asked(NamedTuple):
    """A query and its answer, for an `arrange` that settles them once the objects are placed."""

    query: Any
    answer: str


@dataclass(frozen=True, slots=True)
class Plan:
    """`arrange` places the objects that the answer rests on, and `extras` go anywhere.

    If `arrange` returns an `Asked`, that takes the place of `query` and `answer`.
    """

    query: Any
    answer: str
    arrange: Callable[[Layout], object]
    extras: Sequence[Look]
    zoom: float = 1.0  # Scales how much of the floor is in view.
    overlap: float = 0.0  # For objects that must be nearer than the level allows.
    pitch_deg: tuple[float, float] | None = None  # By default the level's, as are the next two.
    fov_y_deg: tuple[float, float] | None = None
    aspects: Sequence[float] | None = None


def draw_rig(
    dice: Random,
    level: Difficulty,
    zoom: float = 1.0,
    pitch_deg: tuple[float, float] | None = None,
    fov_y_deg: tuple[float, float] | None = None,
    aspects: Sequence[float] | None = None,
) -> Rig:
    """A camera in the level's ranges, or in those given."""
    pitch = dice.uniform(*(pitch_deg or level.pitch_deg))
    aspect = dice.choice(aspects or level.aspects)
    # A smaller window makes up for some of its loss by standing back.
    zoom *= max(aspect / ASPECT, ASPECT / aspect) ** 0.25
    return Rig(
        px_per_m=dice.uniform(*level.px_per_m) / zoom,
        pitch_deg=pitch,
        fov_y_deg=dice.uniform(*(fov_y_deg or level.fov_y_deg)),
        roll_deg=level.max_roll_deg * (dice.random() - dice.random()),
        aspect=aspect,
        aim_height_m=LOOK_AT_HEIGHT_M + 0.25 * level.max_height_m * math.cos(math.radians(pitch)),
    )


class TabletopQuestion(QuestionType):
    """A question about spheres, cubes and cylinders."""

    @abstractmethod
    def plan(self, dice: Random, level: Difficulty) -> Plan:
        """Draw an answer and, independently of it, the words of a question."""

    @abstractmethod
    def propose(self, dice: Random, sight: Sight) -> Query | None:
        """A random query about a given scene, which may yet prove ambiguous."""

    def draw_total(self, dice: Random, level: Difficulty, at_least: int = 0) -> int:
        """The number of objects in a scene."""
        low, high = level.objects
        return dice.randint(max(low, at_least), max(high, at_least))

    def sight(self, scene: Scene, cameras: Sequence[Camera], views: "Render") -> Sight:
        return Sight(scene, cameras, views.visible_pixels())

    def ask(self, query: Any, sight: Sight) -> Question | None:
        """The query with its answer in this scene, or None where it is ambiguous."""
        solution = query.solve(sight)
        return None if solution is None else self.pose(query, solution)

    def new_layout(self, dice: Random, level: Difficulty, plan: Plan, zoom: float) -> Layout:
        """An empty stage and its camera, for one attempt at the plan."""
        return Layout(
            dice,
            draw_rig(dice, level, zoom, plan.pitch_deg, plan.fov_y_deg, plan.aspects),
            overlap=max(level.overlap, plan.overlap),
            max_height_m=level.max_height_m,
            raised_share=level.raised_share,
        )

    def is_fair(self, question: Question, sight: Sight) -> bool:
        """Whether a question that the render bears out may be asked."""
        # Even an object that the question leaves out must show enough to be left out.
        return len(sight.clear) == len(sight.objects)

    def drafts(self, rng: np.random.Generator, settings: Settings) -> Iterator[Draft]:
        dice, level = dice_from(rng), settings.difficulty
        plan = self.plan(dice, level)
        for attempt in range(_MAX_LAYOUTS):
            # A crowd needs a larger stage and a short video distance does not, so sizes cycle.
            layout = self.new_layout(dice, level, plan, plan.zoom * (1 + 0.02 * (attempt % 12)))
            try:
                settled = plan.arrange(layout)
                layout.scatter(plan.extras)
            except NoRoomError:
                continue
            asked = settled if isinstance(settled, Asked) else Asked(plan.query, plan.answer)
            scene, cameras = layout.build(settings.scene_id, settings.width, settings.height)
            if recolored := recolor(dice, scene, asked.query, novel=settings.split == "novel"):
                scene, asked = recolored[0], asked._replace(query=recolored[1])
                yield Draft(scene, cameras, partial(self._confirm, asked, scene, cameras))
            else:
                plan = self.plan(dice, level)

    def _confirm(
        self, asked: Asked, scene: Scene, cameras: tuple[Camera, ...], views: "Render"
    ) -> Question | None:
        sight = self.sight(scene, cameras, views)
        question = self.ask(asked.query, sight)
        if question and question.answer == asked.answer and self.is_fair(question, sight):
            return question
        return None
