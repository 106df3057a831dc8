"""What the environments ask of a question type."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from groundgym.envs.questions.difficulty import Difficulty
from groundgym.scenes.camera import Camera
from groundgym.scenes.primitives import Drawable

if TYPE_CHECKING:
    from groundgym.renderers import Render

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
VIDEO_FRAMES = 8

_INSTRUCTIONS = {
    "count": "Answer with a single number.",
    "yesno": "Answer yes or no.",
    "choice": "Answer with the option's letter.",
    "numeric": "Answer with a single number, in meters.",
}


class ExportableScene(Drawable, Protocol):
    """A scene of any class that can be drawn and saved."""

    def to_dict(self) -> dict[str, Any]: ...


@dataclass(frozen=True, kw_only=True, eq=False)
class Question:
    """A question and its truth. `question` is bare, and lists any options as "(A) ...".

    `answer` is a reply that scores 1. `metadata` is JSON and may give the answer away.
    """

    task: str
    modality: str
    question: str
    answer: str
    answer_type: str
    options: tuple[str, ...] = ()
    convention: str = "unit"  # How a reply writes its points.
    metadata: Mapping[str, Any] = field(default_factory=dict)
    revision: int = 1  # Of the task that posed it.
    split: str | None = None  # None where a dataset does not say.
    prompt: str = ""  # By default the question and how to answer, which pointing questions say.

    def __post_init__(self) -> None:
        if not self.prompt:
            instruction = _INSTRUCTIONS.get(self.answer_type, "")
            object.__setattr__(self, "prompt", f"{self.question}\n{instruction}".rstrip())


@dataclass(frozen=True, kw_only=True, slots=True)
class Settings:
    """The environment's options, as one problem sees them. `options` holds the type's own."""

    scene_id: str
    difficulty: Difficulty
    width: int
    height: int
    options: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Draft:
    """A staged scene. `confirm` gets its views as a batch, and gives the question or None."""

    scene: ExportableScene
    cameras: tuple[Camera, ...]
    confirm: Callable[["Render"], Question | None]
    antialias: bool = False


class QuestionType(ABC):
    """One task. It holds no state, and all its randomness comes from the `rng` it is given."""

    name: str
    answer_type: str
    summary: str
    modality = "image"  # A "video" has VIDEO_FRAMES cameras.
    revision = 1  # Raise it with any change to what a seed gives.
    options: Mapping[str, tuple[Any, ...]] = MappingProxyType({})  # Choices, the default first.

    @property
    def env_id(self) -> str:
        return env_id_of(self.name)

    def answers(self, difficulty: Difficulty) -> tuple[str, ...]:
        """Every answer, each as likely as the next. Empty for distances and points."""
        fixed = {"yesno": ("yes", "no"), "choice": tuple(LETTERS[:4])}
        return fixed.get(self.answer_type, ())

    @abstractmethod
    def drafts(self, rng: np.random.Generator, settings: Settings) -> Iterator[Draft]:
        """Draw an answer once, then yield stagings for it until one is confirmed."""


def env_id_of(name: str) -> str:
    return f"Spatial{name.title().replace('_', '')}-v0"


def with_options(question: str, options: tuple[str, ...]) -> str:
    """A question followed by its lettered options."""
    return " ".join([question, *(f"({LETTERS[n]}) {text}" for n, text in enumerate(options))])
