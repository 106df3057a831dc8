"""The keys that every training config has."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from groundgym._checks import as_int, check_choice
from groundgym._config import Count, Name, Number, Section, Text, Whole
from groundgym._files import as_path
from groundgym.envs import DIFFICULTIES, QUESTION_TYPES, ProblemGenerator
from groundgym.scenes.looks import DEFAULT_LOOK

Difficulty = Annotated[str, AfterValidator(lambda d: check_choice("a difficulty", d, DIFFICULTIES))]


class Problems(Section):
    """Which problems a run trains on (the train split) and is tested on (the test split)."""

    tasks: Text | list[Text] | dict[Text, Number]
    difficulty: Difficulty = "medium"
    look: Text = DEFAULT_LOOK
    width: Whole = 320
    height: Whole = 240
    options: dict[str, Any] = Field(default_factory=dict)  # Any further environment options.

    @model_validator(mode="after")
    def _can_be_generated(self) -> Self:
        if "split" in self.options:
            raise ValueError("problems.options.split is fixed: a run never trains on test problems")
        try:
            self.generator("train")
        except TypeError as error:
            raise ValueError(f"problems.options: {error}") from None
        return self

    def arguments(self, split: str) -> dict[str, Any]:
        """The arguments of `SpatialMix-v0` and of `ProblemGenerator`."""
        own = {"tasks": self.tasks, "difficulty": self.difficulty, "split": split}
        return dict(look=self.look, width=self.width, height=self.height, **own, **self.options)

    def generator(self, split: str, difficulty: str | None = None) -> ProblemGenerator:
        """The problems of one split, at another difficulty if one is given."""
        arguments = self.arguments(split)
        arguments["difficulty"] = difficulty or self.difficulty
        return ProblemGenerator(**arguments)

    def revisions(self) -> dict[str, int]:
        """Each task's revision."""
        return {task: QUESTION_TYPES[task].revision for task in self.generator("train").tasks}


class RunConfig(Section):
    """The keys of every training config."""

    format_version: Annotated[Literal[1, 2], BeforeValidator(as_int)] = 2
    algorithm: str
    output_dir: Annotated[Name, AfterValidator(lambda text: str(as_path(text)))]
    seed: Whole = 0
    problems: Problems
    test_per_type: Count = 300
    test_difficulties: list[Difficulty] = Field(default_factory=list)  # Else the problems' own.

    @property
    def taught(self) -> dict[str, Problems]:
        """The sections that give problems to train on, by their keys."""
        return {key: section for key, section in self if isinstance(section, Problems)}

    def revisions(self) -> dict[str, int]:
        """Of each task that is trained on."""
        return {task: n for each in self.taught.values() for task, n in each.revisions().items()}

    @model_validator(mode="before")
    @classmethod
    def _version_1_is_plain(cls, data: Any) -> Any:
        problems = data.get("problems") if isinstance(data, dict) else None
        if isinstance(problems, dict) and data.get("format_version") in (1, "1"):
            return data | {"problems": {"look": "plain"} | problems}
        return data
