"""What each answer type tells the reader: where its candidates stand in a text."""

import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from fractions import Fraction
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")

WINDOW_CHARS = 240
"""No rule looks further than this from a candidate, which keeps the reader linear."""


class Mention(NamedTuple, Generic[T]):
    """A stretch of text that could be the answer."""

    start: int
    end: int
    value: T | None
    """None for a candidate that can never be right, such as a letter that is not an option."""
    is_minor: bool = False
    """It counts only if nothing else does, as "one" in "one is large"."""
    is_marked: bool = False
    tally: Fraction | None = None
    """How many things it counts, if it is a count."""


class Vocabulary(ABC, Generic[T]):
    """The words of one answer type."""

    pattern: re.Pattern[str]
    """Finds everything that may be a mention."""
    stress: "Cue"
    """Says that a mention is the thing that was asked for."""
    subject = "many|number|count|which|where|whether|if"
    """Words by which a refusal shows that it is about the question."""
    has_topics = True
    """Whether a reply can apply the type to other things, as in "2 red cubes and 1 blue"."""

    def prepare(self, text: str) -> str:
        """Remove the passages that look like mentions and are not."""
        return text

    @abstractmethod
    def interpret(self, found: re.Match[str]) -> Mention[T] | None:
        """The mention at a match of `pattern`, or None if its context shows it to be an aside."""

    def narrow(self, text: str, mentions: Sequence[Mention[T]]) -> Sequence[Mention[T]]:
        """Drop the mentions that only the others show to be asides."""
        return mentions

    def is_relevant(self, text: str) -> bool:
        """Whether a reply that names its answer, §, only in passing speaks to the question."""
        return True

    def same(self, first: T, second: T) -> bool:
        """Whether the second value only restates the first."""
        return first == second


class Cue:
    """Words that stand directly before a mention, or directly after it."""

    def __init__(self, *, before: str = "(?!)", after: str = "(?!)") -> None:
        self._sides = before, after
        self._before = re.compile(rf"(?:{before})\Z")
        self._after = re.compile(after)

    def __or__(self, other: "Cue") -> "Cue":
        before, after = map("|".join, zip(self._sides, other._sides, strict=True))
        return Cue(before=before, after=after)

    def holds(self, before: str, after: str) -> bool:
        """Whether either side has the cue. Both texts are lower-case and of bounded length."""
        return bool(self._after.match(after) or self._before.search(before))


def surroundings(found: re.Match[str], reach: int = 80) -> tuple[str, str]:
    """The lower-case text on each side of a match, as a `Cue` takes it."""
    text, start, end = found.string, found.start(), found.end()
    return text[max(start - reach, 0) : start].lower(), text[end : end + reach].lower()
