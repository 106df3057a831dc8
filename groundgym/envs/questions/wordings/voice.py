"""A problem's voice: the sentence, the synonyms and the form that its query is put in."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import Formatter
from typing import Any

from groundgym.scenes.samplers import ATTRIBUTES

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_RELATIONS = {
    "left": "to the left of",
    "right": "to the right of",
    "front": "in front of (nearer to the camera than)",
    "behind": "behind (farther from the camera than)",
}


@dataclass(frozen=True)
class Wordings:
    """A type's templates. `{anchor}` is the query's field of that name, `{group:s}` its plural."""

    familiar: Sequence[str]


class Voice(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if isinstance(value, dict):
            words = {"shape": "object", **value}
            text = " ".join(words[name] for name in ATTRIBUTES if name in words)
            return text + "e" * (text[-1] == "x" and bool(format_spec)) + format_spec
        if isinstance(value, list):
            return " ".join(
                f"Go to the {self.format_field(group, '')} "
                f"{'farthest from' if farthest else 'closest to'} that object."
                for group, farthest in value
            )
        return _RELATIONS[value] if format_spec == "of" else str(value)

    def say(self, wordings: Wordings | Sequence[str], query: Any) -> tuple[str, tuple[str, ...]]:
        """The question, and the texts of its options."""
        templates = wordings.familiar if isinstance(wordings, Wordings) else wordings
        options = tuple(self.format_field(each, "") for each in getattr(query, "options", ()))
        return with_options(self.format(templates[0], **vars(query)), options), options


def with_options(question: str, options: tuple[str, ...]) -> str:
    """A question followed by its lettered options."""
    return " ".join([question, *(f"({LETTERS[n]}) {text}" for n, text in enumerate(options))])
