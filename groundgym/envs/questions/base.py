"""What the environments ask of a question type."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np

from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.marks import Mark
from groundgym.envs.questions.parts import Part, Seen, Solution, Thing
from groundgym.envs.questions.wordings.lexicon import Synonyms
from groundgym.envs.questions.wordings.notes import notes
from groundgym.envs.questions.wordings.voice import LETTERS as LETTERS
from groundgym.envs.questions.wordings.voice import Voice, Wordings, is_open
from groundgym.rewards.reading.areas import ASKS_AN_AREA
from groundgym.scenes.camera import Camera
from groundgym.scenes.primitives import Drawable

if TYPE_CHECKING:
    from groundgym.envs.questions.solutions.narrator import Narrator
    from groundgym.renderers import Render

VIDEO_FRAMES = 8

INSTRUCTIONS = {
    "count": "Answer with a single number.",
    "yesno": "Answer yes or no.",
    "choice": "Answer with the option's letter.",
    "numeric": "Answer with a single number, in meters.",
}
_IN_SQUARE_METERS = "Answer with a single number, in square meters."
_IN_WORDS = "Answer with one of those, in words."
_BY_LABEL = "Answer with one of those."


class ExportableScene(Drawable, Protocol):
    """A scene of any class that can be drawn and saved."""

    def to_dict(self) -> dict[str, Any]: ...


@dataclass(frozen=True, kw_only=True, eq=False)
class Question:
    """A question and its truth. `question` has any definitions on a line of their own first.

    It lists any options, as "(A) ..." or in the same order without letters. `answer` is a reply
    that scores 1: for a choice, the letter. `metadata` is JSON and may give the answer away.
    """

    task: str
    modality: str
    question: str
    answer: str
    answer_type: str
    options: tuple[str, ...] = ()
    convention: str = "unit"  # How a reply writes its points.
    metadata: Mapping[str, Any] = field(default_factory=dict)
    query: Any = field(default=None, repr=False)  # What was asked, if it was generated here.
    synonyms: Mapping[Synonyms, str] = field(default_factory=dict, repr=False)  # Those it uses.
    marks: tuple[Mark, ...] = field(default=(), repr=False)  # Drawn on its pictures.
    revision: int = 1  # Of the task that posed it.
    split: str | None = None  # None where a dataset does not say.
    prompt: str = ""  # By default the question and how to answer, which pointing questions say.

    def __post_init__(self) -> None:
        if not self.prompt:
            instruction = INSTRUCTIONS.get(self.answer_type, "")
            if self.answer_type == "numeric" and ASKS_AN_AREA.search(self.question):
                instruction = _IN_SQUARE_METERS
            if is_open(self.question, self.options):
                instruction = _IN_WORDS if max(map(len, self.options)) > 1 else _BY_LABEL
            object.__setattr__(self, "prompt", f"{self.question}\n{instruction}".rstrip())


@dataclass(frozen=True, kw_only=True, slots=True)
class Settings:
    """The environment's options, as one problem sees them. `options` holds the type's own."""

    scene_id: str
    difficulty: Difficulty
    split: str = "train"
    width: int
    height: int
    options: Mapping[str, Any]


@dataclass(frozen=True, slots=True)
class Draft:
    """A staged scene. `confirm` gets its views' depths and ids, and gives the question or None."""

    scene: ExportableScene
    cameras: tuple[Camera, ...]
    confirm: Callable[["Render"], Question | None]
    antialias: bool = False


class QuestionType(ABC):
    """One task. It holds no state, and all its randomness comes from the `rng` it is given."""

    name: str
    answer_type: str
    summary: str
    modality = "image"  # A "video" has `video_frames` cameras.
    video_frames = VIDEO_FRAMES  # Or fewer: a pair of views is a video of two.
    revision = 1  # Raise it with any change to what a seed gives.
    options: Mapping[str, tuple[Any, ...]] = MappingProxyType({})  # Choices, the default first.
    parts: Mapping[str, Part] = MappingProxyType({})  # Of its queries, by field, for the audit.
    is_choosy = False  # It turns down many drafts, so each gets a cheap render first.
    is_about_the_whole = False  # It names nothing, so the audit's learners get all that shows.
    wordings: Wordings | Sequence[str] = ()  # Templates, with a slot for each field of a query.
    largest_answer = 20.0  # Of a numeric type, for those who must list the replies worth giving.

    @property
    def env_id(self) -> str:
        return env_id_of(self.name)

    @property
    def num_frames(self) -> int:
        return self.video_frames if self.modality == "video" else 1

    @property
    def phrasebook(self) -> Wordings:
        """Its wordings, however it gave them."""
        given = self.wordings
        return given if isinstance(given, Wordings) else Wordings(familiar=given)

    def answers(self, difficulty: Difficulty) -> tuple[str, ...]:
        """Every answer, each as likely as the next. Empty for distances and points."""
        fixed = {"yesno": ("yes", "no"), "choice": tuple(LETTERS[:4])}
        return fixed.get(self.answer_type, ())

    def sight(self, scene: Any, cameras: Sequence[Camera], views: "Render") -> Seen:
        """What its queries are solved on. A type that declares parts needs this."""
        raise NotImplementedError(f"{self.name} declares parts, but has no sight")

    def things(self, scene: Any, sight: Any, query: Any) -> Sequence[Thing]:
        """All that a query's parts could name. A mark needs an `area_px` and a `frame`."""
        return list(scene.objects)

    def pose(self, query: Any, solution: Solution, *, convention: str = "unit") -> Question:
        """A solved query as a question, in its plainest words."""
        text, options = Voice().say(self.phrasebook, query, self.modality)
        return Question(
            task=self.name,
            modality=self.modality,
            question=text,
            answer=solution.answer,
            answer_type=self.answer_type,
            options=options,
            convention=convention,
            query=query,
            metadata={"objects": [item.id for item in solution.objects], **solution.metadata},
        )

    def reword(self, question: Question, voice: Voice, scene: Any, *, furnished: bool) -> Question:
        """A posed question in a voice's words, after the definitions that it relies on.

        `furnished` is whether scenes of its kind have stands, so says nothing of this one.
        """
        wordings, query = self.phrasebook, question.query
        if not wordings.familiar:  # The type wrote its own text.
            return question
        text, options = voice.say(wordings, query, self.modality)
        video = self.modality == "video"
        defined = " ".join(notes(wordings, query, voice, scene, video=video, furnished=furnished))
        text = f"{defined}\n{text}".lstrip()
        return replace(question, question=text, options=options, prompt="", synonyms=voice.chosen)

    def steps(self, query: Any, narrator: "Narrator") -> Iterable[str]:
        """The true sentences that lead to the answer in `Problem.solution`. By default none."""
        return ()

    @abstractmethod
    def drafts(self, rng: np.random.Generator, settings: Settings) -> Iterator[Draft]:
        """Draw an answer once, then yield stagings for it until one is confirmed."""


def env_id_of(name: str) -> str:
    return f"Spatial{name.title().replace('_', '')}-v0"
