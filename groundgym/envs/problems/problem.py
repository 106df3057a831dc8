"""A question with its pictures, and where an environment gets them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.problems.chat import Message, chat
from groundgym.envs.questions.base import ExportableScene, Question
from groundgym.envs.questions.solutions.follow_ups import follow_ups
from groundgym.envs.questions.solutions.writing import worked_solution
from groundgym.rewards import FORMAT_INSTRUCTION, Score, score
from groundgym.scenes.camera import Camera


@dataclass(frozen=True, kw_only=True, eq=False)
class Problem(Question):
    """One episode. `images` is uint8 (T, H, W, 3), with T = 1 for a single picture.

    A frozen dataset's problems have no `scene`, `cameras`, `look` or `solution`.
    """

    id: str
    scene_id: str
    images: NDArray[np.uint8] = field(repr=False)
    scene: ExportableScene | None = field(default=None, repr=False)
    cameras: tuple[Camera, ...] = field(default=(), repr=False)
    look: str | None = None
    depth: NDArray[np.float32] | None = field(default=None, repr=False)  # (H, W), on request.
    columns: Mapping[str, str] = field(default_factory=dict, repr=False)  # Of a photograph's row.

    def asked(self, *, suffix: str | None = None, in_block: bool = False) -> "Problem":
        """The same problem under another prompt.

        `suffix` takes the place of the line on how to answer. `in_block` adds a request for an
        `<answer>` block, unless the prompt has one.
        """
        prompt = self.prompt if suffix is None else f"{self.question}\n{suffix}".rstrip()
        if in_block and "<answer>" not in prompt:
            prompt = f"{prompt}\n{FORMAT_INSTRUCTION}"
        return replace(self, prompt=prompt)

    @property
    def solution(self) -> str | None:
        """Worked steps, a line each, and then an answer that scores 1. It is written when read.

        The answer is in an `<answer>` block if the prompt asks for one.
        """
        if self.scene is None:
            return None
        return worked_solution(self, self.id, self.scene, self.cameras)

    @property
    def follow_ups(self) -> list[tuple[str, str]]:
        """More prompts about the same picture, each with its worked reply. Few types have any."""
        return follow_ups(self, self.id, self.scene, self.cameras) if self.scene else []

    def messages(self) -> list[Message]:
        """The prompt as chat messages, with its pictures."""
        return chat(self.prompt, self.images)

    def truth(self) -> dict[str, Any]:
        """JSON-ready keyword arguments: `score(reply, **problem.truth())`."""
        return {
            "answer": self.answer,
            "answer_type": self.answer_type,
            "options": list(self.options),
            "convention": self.convention,
            "image_size": [self.images.shape[2], self.images.shape[1]],
            "question": self.question,
        }

    def score(self, reply: str, *, format_weight: float = 0.0, strict: bool = False) -> Score:
        """Score a model's reply."""
        return score(reply, **self.truth(), format_weight=format_weight, strict=strict)


@dataclass(frozen=True, kw_only=True)
class PictureFormat:
    """The pictures of a source: at most `frames`, and exactly that many unless `padded`."""

    width: int
    height: int
    frames: int = 1
    padded: bool = False
    depth: bool = False


class ProblemSource(Protocol):
    """What an environment plays: a generator, or a frozen dataset."""

    @property
    def picture_format(self) -> PictureFormat: ...

    def generate(self, seeds: Sequence[int]) -> list[Problem]:
        """The problem for each seed."""
