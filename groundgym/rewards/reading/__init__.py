"""The answer reader: plain text, then marks and mentions, then claims, then one answer."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from groundgym.rewards.reading.choices import Choices, Quantities
from groundgym.rewards.reading.counts import Counts
from groundgym.rewards.reading.lengths import Length, Lengths
from groundgym.rewards.reading.mentions import Vocabulary
from groundgym.rewards.reading.reader import read_answer
from groundgym.rewards.reading.routes import COLOURS, Routes
from groundgym.rewards.reading.text import plain_text
from groundgym.rewards.reading.yes_no import YesNo

Value = Fraction | str | None
"""A count (not always a whole number), a length in metres, "yes", "no", a letter, or no answer."""

_VOCABULARIES: dict[str, Vocabulary[Any]] = {
    "count": Counts(),
    "numeric": Lengths(),
    "yesno": YesNo(),
}


def read(reply: str, answer_type: str, options: Sequence[str], question: str) -> Value:
    """The answer that a reply gives."""
    # A lone letter is the usual reply, and does not need the options compiled.
    if type(reply) is str and len(reply) == 1 and 0 <= ord(reply) - ord("A") < len(options):
        return reply
    return _plain(read_answer(reply, _vocabulary(answer_type, options, question), question))


def read_truth(text: str, answer_type: str, options: Sequence[str]) -> Value:
    """The value of a text that is one answer and nothing else."""
    text = plain_text(text).lstrip(" ([\"'").rstrip(" .!:)]\"'")
    # A table writes "None" for a missing value, and a number may be an option's index.
    if text.lower() == "none" or (answer_type == "choice" and text.isdigit()):
        return None
    vocabulary = _VOCABULARIES.get(answer_type) or Choices(tuple(options))
    found = vocabulary.pattern.fullmatch(text)
    mention = vocabulary.interpret(found) if found else None
    return _plain(mention.value) if mention else None


def _plain(value: Value | Length) -> Value:
    return value.metres if isinstance(value, Length) else value


def _vocabulary(answer_type: str, options: Sequence[str], question: str) -> Vocabulary[Any]:
    return _VOCABULARIES.get(answer_type) or _choices(tuple(options), question.lower())


@lru_cache(maxsize=256)
def _choices(options: tuple[str, ...], question: str) -> Choices:
    texts = [option.strip(" .").lower() for option in options]
    may_be_a_walk = not question or re.search(r"\b(?:start|begin)", question)
    if texts and may_be_a_walk and all(re.fullmatch(COLOURS, text) for text in texts):
        return Routes(options, question)
    if texts and not question.startswith("which"):  # There, "2" is the name of an object.
        for quantities in (Counts(), Lengths()):
            if all(map(quantities.pattern.fullmatch, texts)):
                return Quantities(options, quantities)
    return Choices(options)
