"""What the video types share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from typing import cast

from groundgym.envs.questions.base import Question
from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.tabletop.held_out import HELD_OUT
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import Plan, TabletopQuestion
from groundgym.envs.questions.tabletop.videos.shot import Shot
from groundgym.envs.questions.tabletop.words import Look, draw_look
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.scene import COLORS

# Held-out ones would be repainted, which could make twins or break up a group.
USUAL_KINDS = [
    {"color": color, "shape": shape}
    for shape, held_out in HELD_OUT.items()
    for color in COLORS
    if color not in held_out
]


@dataclass(frozen=True, slots=True)
class ShotPlan(Plan):
    """A plan whose `arrange` gets the empty stage that `shoot` gives."""

    arrange: Callable[[Shot], object]  # type: ignore[assignment]
    shoot: Callable[[], Shot] = field(kw_only=True)


class FilmedQuestion(TabletopQuestion):
    """A tabletop question that no single frame of a video answers. Its plans are `ShotPlan`s."""

    modality = "video"
    revision = 2

    def draw_total(self, dice: Random, level: Difficulty, at_least: int = 0) -> int:
        low, high = level.video_objects
        return dice.randint(max(low, at_least), max(high, at_least))

    def draw_looks(self, dice: Random, level: Difficulty) -> list[Look]:
        """Objects that differ in colour or shape, so that each is known again in the next frame."""
        kinds = dice.sample(USUAL_KINDS, self.draw_total(dice, level))
        return [draw_look(dice, level, kind) for kind in kinds]

    def new_layout(self, dice: Random, level: Difficulty, plan: Plan, zoom: float) -> Shot:
        # The zoom grows with each failed attempt, so would hint at answers that are hard to stage.
        return cast(ShotPlan, plan).shoot()

    def is_fair(self, question: Question, sight: Sight) -> bool:
        return (
            super().is_fair(question, sight)
            and not sight.one_frame_is_enough(question.metadata["objects"])
            and sight.frames_are_linked()
        )


def require_two_frames(shot: Shot) -> None:
    """Give up a staging if one frame may show all of the several objects placed so far."""
    if len(shot.spots) > 1 and shot.glimpses().all(axis=0).any():
        raise NoRoomError
