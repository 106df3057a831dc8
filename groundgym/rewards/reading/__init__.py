"""The answer reader: plain text, then marks and mentions, then claims, then one answer."""

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache

from groundgym.rewards.reading.choices import Choices
from groundgym.rewards.reading.counts import Counts
from groundgym.rewards.reading.lengths import Lengths
from groundgym.rewards.reading.marks import ends_in_answer_block
from groundgym.rewards.reading.reader import read_answer
from groundgym.rewards.reading.text import plain_text
from groundgym.rewards.reading.yes_no import YesNo

__all__ = ["ends_in_answer_block", "read_choice", "read_count", "read_length_m", "read_yes_no"]

_choices = lru_cache(maxsize=256)(Choices)


def read_count(reply: object) -> Fraction | None:
    """The count that a reply gives, which need not be a whole number."""
    return read_answer(reply, Counts())


def read_length_m(reply: object) -> Fraction | None:
    """The length that a reply gives. A number without a unit is in metres."""
    length = read_answer(reply, Lengths())
    return None if length is None else length.metres


def read_yes_no(reply: object) -> str | None:
    """Whether a reply says "yes" or "no"."""
    return read_answer(reply, YesNo())


def read_choice(reply: object, options: Sequence[str]) -> str | None:
    """The letter of the option that a reply picks."""
    # A lone letter is the usual reply, and does not need the options compiled.
    if type(reply) is str and len(reply) == 1 and 0 <= ord(reply) - ord("A") < len(options):
        return reply
    return read_answer(reply, _choices(tuple(options)))


def read_truth(text: str, answer_type: str, options: Sequence[str]) -> Fraction | str | None:
    """The value of a text that is one answer and nothing else."""
    vocabulary = {"count": Counts(), "numeric": Lengths(), "yesno": YesNo()}.get(answer_type)
    vocabulary = vocabulary or _choices(tuple(options))
    text = plain_text(text).lstrip(" ([\"'").rstrip(" .!:)]\"'")
    # A table writes "None" for a missing value, and a number may be an option's index.
    if text.lower() == "none" or (answer_type == "choice" and text.isdigit()):
        return None
    found = vocabulary.pattern.fullmatch(text)
    value = found and (mention := vocabulary.interpret(found)) and mention.value
    return getattr(value, "metres", value)
