"""Mentions of a ratio, in reply to "how many times as far"."""

import re
from fractions import Fraction

from groundgym.rewards.reading import numbers
from groundgym.rewards.reading.lengths import UNIT
from groundgym.rewards.reading.mentions import Cue, Mention, Vocabulary, surroundings

ASKS_A_RATIO = re.compile(r"\bhow many times\b", re.IGNORECASE)
_A_LENGTH = Cue(after=rf"[- ]?{UNIT}")


class Ratios(Vocabulary[Fraction]):
    """A bare number, "1.5 times", "1.5x", "twice" and "half as". A length is only working."""

    pattern = re.compile(
        rf"\btwice\b|(?<!a )\bhalf(?= as\b)|"
        rf"{numbers.NUMBER_START}(?P<sign>{numbers.SIGN})?(?P<number>{numbers.NUMBER})"
        r"(?P<times>(?: times| ?[x\N{MULTIPLICATION SIGN}])(?![a-z]| ?\d))?(?![a-z0-9]|\.\d)",
        re.IGNORECASE | re.ASCII,
    )
    stress = Cue(before=r"\b(?:ratio|factor)\b[^§]*")
    subject = r"far|distance|times|ratio|depth|many|scale"

    def prepare(self, text: str) -> str:
        return numbers.without_coordinates_or_numbering(text)

    def interpret(self, found: re.Match[str]) -> Mention[Fraction] | None:
        if not found["number"]:
            return Mention(*found.span(), Fraction(2 if found[0].lower() == "twice" else "0.5"))
        if not found["times"] and (
            numbers.is_aside(found) or _A_LENGTH.holds(*surroundings(found))
        ):
            return None
        return Mention(
            *found.span(), None if found["sign"] else numbers.number_value(found["number"])
        )
