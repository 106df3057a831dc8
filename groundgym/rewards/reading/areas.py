"""Mentions of an area, converted to square metres."""

import re

from groundgym.rewards.reading import numbers
from groundgym.rewards.reading.lengths import UNIT, Length, Lengths, can_be_bare, unit_length
from groundgym.rewards.reading.mentions import Cue, Mention, surroundings

ASKS_AN_AREA = re.compile(r"\b(?:in|many) (?:square met(?:er|re)s\b|m(?:²|\^?2\b))", re.IGNORECASE)
_NAME = UNIT.removesuffix("(?![a-z])")
AREA_UNIT = (
    rf"(?:(?:square[- ]|sq\.? ?|quadrat|平方 ){_NAME}|{_NAME}"
    r"(?:2| ?\^ ?(?:2|\{2\})| (?:squared|sq|[cq]uadrados|quadri|carrés)))(?![a-z0-9])"
)
_A_LENGTH = Cue(after=rf"[- ]?{UNIT}|'")
_OF_A_TILE = Cue(
    before=r"\b(?:(?:each|one|a|every|per) (?:floor )?tile|tile area)"
    r"(?: (?:is|covers|has|an|area|of|about|=)|:)* (?:[\d. mx]+= )?|\btiles (?:of|at|x) ",
    after=r" (?:each|per)\b|/tile| (?:floor )?tiles\b",
)


class Areas(Lengths):
    """A bare number, "23 m²" and "250 sq ft". A length is only working."""

    pattern = re.compile(
        rf"{numbers.NUMBER_START}(?<!\^\{{)(?P<sign>{numbers.SIGN})?(?P<number>{numbers.NUMBER})"
        rf"(?:[- ~]{{0,3}}(?P<unit>{AREA_UNIT}))?(?![a-z0-9]|\.\d)",
        re.IGNORECASE | re.ASCII,
    )
    stress = Cue(before=r"\b(?:area|size|estimate)\b[^§]*")
    subject = r"area|big|large|much|size|scale"

    def interpret(self, found: re.Match[str]) -> Mention[Length] | None:
        around = surroundings(found)
        if _OF_A_TILE.holds(*around) or numbers.OPERAND.holds(*around):
            return None
        if not found["unit"] and (_A_LENGTH.holds(*around) or not can_be_bare(found)):
            return None
        amount = None if found["sign"] else numbers.number_value(found["number"])
        name = re.sub(r"^(?:square|sq|quadrat|平方)\W*", "", (found["unit"] or "m").lower())
        side = unit_length(re.split("[^a-z]", name)[0])
        area = None if amount is None else side._replace(metres=amount * side.metres**2)
        return Mention(*found.span(), area)
