"""Mentions of a length, converted to metres."""

import re
from fractions import Fraction
from typing import NamedTuple

from groundgym.rewards.reading import numbers
from groundgym.rewards.reading.mentions import Cue, Mention, Vocabulary, surroundings

_INCH_M = Fraction("0.0254")
_UNITS_M = {
    r"m|met(?:er|re)s?": Fraction(1),
    r"cms?|centimet(?:er|re)s?": Fraction(1, 100),
    r"mm|millimet(?:er|re)s?": Fraction(1, 1000),
    r"dm|decimet(?:er|re)s?": Fraction(1, 10),
    r"km|kilomet(?:er|re)s?": Fraction(1000),
    # "2.5 in the image" and "2.5 in total" are not inches.
    r"inch(?:es)?|in(?! (?!apart|away|or\b|and\b|to\b)[a-z0-9])": _INCH_M,
    r"ft|feet|foot": 12 * _INCH_M,
    r"yds?|yards?": 36 * _INCH_M,
    r"mi|miles?": 63360 * _INCH_M,
}
UNIT = rf"(?:{'|'.join(_UNITS_M)})(?![a-z])"
_CONVERSION_TOLERANCE = Fraction(7, 100)  # Wide enough for "2 m (7 ft)".
_ROUNDING_TOLERANCE = Fraction(5, 100)

_NOT_THE_DISTANCE = Cue(
    before=r"\b(?:tiles?|squares?|cells?|checkers?|grid)"
    r"(?: o[nf] the \w+| (?:side|size|length|width|spacing|edge|unit|line)s?)?(?: each)?"
    r"(?: (?:is|are(?: each| spaced)?|being|measures?|"
    r"represents?|covers?|corresponds to|spaced|equals?|spans?|of|=)"
    r"|(?<!s):|(?<=floor tiles):)"
    r"(?: about| roughly| approximately| exactly| usually| typically)? "
    r"|\b(?:from the camera to|a typical) [a-z ]+|\d ?m? by "
    r"|\b(?:radius|diameter|width|height|size|side|side length|scale|spacing)"
    r"(?: of (?:the|each) [a-z ]+)?(?: is| of|:| =)?(?: about| roughly| approximately)? ",
    after=r"[- ](?:wide|tall|high|thick|each|per|a side|on (?:a|each) side|by \d|from the camera"
    r"|in (?:diameter|radius|height|width|size)"
    r"|(?:floor |ground |square )?(?:tiles?|squares?|grid|checker\w*|cells?))\b|/tile",
)
_ONE_DIRECTION = Cue(
    before=r"\b(?:horizontal|vertical|lateral|depth|offset|d[xyz]|[xyz][- ](?:axis|di\w+)"
    r"|left-right|front-back)(?:ly)?"
    r"(?: (?:distance|offset|gap|separation|difference|is|of|they|are|about|roughly|around"
    r"|approximately|=)|:|, they|'re)* ~?",
    after=r"(?: apart)? (?:(?:horizontal|vertical|lateral)ly|sideways"
    r"|(?:from )?(?:side|left|front)[- ]to|(?:in|of) (?:depth|[xyz])"
    r"|along the (?:[xyz]|horiz|depth)|(?:across|to the \w+),? and (?:\w+ )?\d)",
)
_CAN_FOLLOW_A_BARE_LENGTH = re.compile(
    r"(?![- ]?[a-z])| (?:units?|apart|away|or|and|to|is|would|seems|fits|if|but|because|since|so|as"
    r"|from|between|in|at|for|based|give|approx\w*|roughly|maybe|perhaps|probably|not|no"
    r"|vs|versus|answer|final|possibly|otherwise|though|although|it|i|the|this|that|wait)\b"
)


class Length(NamedTuple):
    """A length, with what is needed to tell a restatement from a second candidate."""

    metres: Fraction
    is_imperial: bool


class Lengths(Vocabulary[Length]):
    """Numbers with or without a unit, "5 feet 6 inches", 5'6" and "a metre and a half"."""

    pattern = re.compile(
        rf"{numbers.NUMBER_START}(?P<sign>{numbers.SIGN})?(?:"
        r"""(?P<feet>\d{1,3})' ?(?P<inches>\d{1,2}(?:\.\d{1,6})?)(?:"|'')?"""
        rf"|(?P<number>{numbers.NUMBER}|an?(?= {UNIT}))"
        rf"(?:[- ~]{{0,3}}(?P<unit>{UNIT})(?:(?P<part>{numbers.AND_A_PART})"
        rf"|(?:,| and)? ?(?P<rest>{numbers.NUMBER}) ?(?P<small>{UNIT})"
        r")?)?)(?![a-z0-9]|\.\d)",
        re.IGNORECASE | re.ASCII,
    )
    stress = Cue(
        before=r"\b(?:distance|separated by|estimate)\b[^§]*", after=r" (?:apart|from each other)\b"
    )
    subject = r"far|distance|apart|long|close|gap|much|big|large|wide|tall|high|size|scale"

    def prepare(self, text: str) -> str:
        return numbers.without_coordinates_or_numbering(text)

    def interpret(self, found: re.Match[str]) -> Mention[Length] | None:
        before, after = surroundings(found)
        if _NOT_THE_DISTANCE.holds(before, after) or numbers.OPERAND.holds(before, after):
            return None
        is_bare = found["number"] and not found["unit"]
        if is_bare and not can_be_bare(found):
            return None
        if _ONE_DIRECTION.holds(before, after):
            return Mention(*found.span(), None, is_minor=True)
        return Mention(*found.span(), _length(found))

    def same(self, first: Length, second: Length) -> bool:
        gap = abs(first.metres - second.metres)
        if first.is_imperial != second.is_imperial:
            return gap <= _CONVERSION_TOLERANCE * abs(first.metres)
        is_rounded = any(round(first.metres, digits) == second.metres for digits in (1, 2, 3))
        return gap == 0 or (is_rounded and gap <= _ROUNDING_TOLERANCE * abs(first.metres))


def can_be_bare(found: re.Match[str]) -> bool:
    """Whether a number with no unit could be a measurement, by the words around it."""
    after = surroundings(found)[1]
    return not numbers.is_aside(found) and bool(_CAN_FOLLOW_A_BARE_LENGTH.match(after))


def _length(found: re.Match[str]) -> Length | None:
    sign = -1 if found["sign"] else 1
    if found["feet"]:
        inches = 12 * int(found["feet"]) + Fraction(found["inches"])
        return Length(sign * inches * _INCH_M, is_imperial=True)
    number = "1" if found["number"].lower() in ("a", "an") else found["number"]
    amount = numbers.number_value(number + (found["part"] or ""))
    if amount is None:
        return None
    unit = unit_length(found["unit"] or "m")
    metres = amount * unit.metres
    if found["rest"]:
        rest, small = numbers.number_value(found["rest"]), unit_length(found["small"])
        # "1 m 50 cm" is one length. "150 cm, 200 cm" and "1 m, 250 cm" are two.
        if rest is None or small.is_imperial != unit.is_imperial or "." in number:
            return None
        if small.metres >= unit.metres or rest * small.metres >= unit.metres:
            return None
        metres += rest * small.metres
    return Length(sign * metres, unit.is_imperial)


def unit_length(name: str) -> Length:
    metres = next(size for words, size in _UNITS_M.items() if re.fullmatch(words, name.lower()))
    return Length(metres, is_imperial=metres % _INCH_M == 0)
