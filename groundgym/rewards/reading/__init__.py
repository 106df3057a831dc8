"""The answer reader: plain text, then marks and mentions, then claims, then one answer."""

import re
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import Any

from groundgym.rewards.reading.areas import ASKS_AN_AREA, Areas
from groundgym.rewards.reading.choices import Choices, Quantities, Things
from groundgym.rewards.reading.counts import Counts
from groundgym.rewards.reading.headings import HEADING, MOTION, Headings, Motions
from groundgym.rewards.reading.lengths import Length, Lengths
from groundgym.rewards.reading.mentions import Vocabulary
from groundgym.rewards.reading.ratios import ASKS_A_RATIO, Ratios
from groundgym.rewards.reading.reader import read_answer
from groundgym.rewards.reading.routes import Routes
from groundgym.rewards.reading.sequences import Sequences
from groundgym.rewards.reading.text import plain_text
from groundgym.rewards.reading.things import COLOURS, SHAPE
from groundgym.rewards.reading.yes_no import YesNo

Value = Fraction | str | None
"""A count (not always a whole number), a length in metres, "yes", "no", a letter, or no answer."""

_VOCABULARIES: dict[str, Vocabulary[Any]] = {
    "count": Counts(),
    "numeric": Lengths(),
    "yesno": YesNo(),
}
_BARE: dict[tuple[str, str], Value] = {
    **{("count", str(count)): Fraction(count) for count in range(100)},
    **{("yesno", word): word for word in ("yes", "no")},
}
_ASKS_A_LENGTH = re.compile(r"\b(?:how (?:far|long|wide|tall)|in met(?:er|re)s)\b")


def read(reply: str, answer_type: str, options: Sequence[str], question: str) -> Value:
    """The answer that a reply gives."""
    # A bare answer is the usual reply, and needs neither the question nor the options read.
    if type(reply) is str:
        if len(reply) == 1 and 0 <= ord(reply) - ord("A") < len(options):
            return reply
        if (answer_type, reply) in _BARE:
            return _BARE[answer_type, reply]
    vocabulary = _VOCABULARIES.get(answer_type) or _choices(tuple(options), question.lower())
    if answer_type == "numeric" and ASKS_A_RATIO.search(question):
        vocabulary = Ratios()
    elif answer_type == "numeric" and ASKS_AN_AREA.search(question):
        vocabulary = Areas()
    return _plain(read_answer(reply, vocabulary, question))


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


@lru_cache(maxsize=256)
def _choices(options: tuple[str, ...], question: str) -> Choices:
    texts = [option.strip(" .").lower() for option in options]

    def are_all(pattern: str | re.Pattern[str]) -> bool:
        return bool(texts) and all(re.fullmatch(pattern, text) for text in texts)

    if are_all(COLOURS) and Routes.fits(question):
        return Routes(options, question)
    if Sequences.fits(texts):
        return Sequences(options, question)
    if are_all(rf".+ {SHAPE}"):
        return Things(options, question)
    if "toward the camera" in texts and are_all(HEADING):
        return Headings(options, question)
    if are_all(MOTION):
        return Motions(options, question)
    are_lengths = re.search(r"\d\.\d", " ".join(texts)) or _ASKS_A_LENGTH.search(question)
    quantities = Counts() if are_all(Counts.pattern) and not are_lengths else Lengths()
    # After "which", "2" is the name of an object.
    if are_all(quantities.pattern) and not question.startswith("which"):
        return Quantities(options, quantities)
    return Choices(options, question)
