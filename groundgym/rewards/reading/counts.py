"""Mentions of a count."""

import re
from fractions import Fraction

from groundgym.rewards.reading import numbers
from groundgym.rewards.reading.mentions import Cue, Mention, Vocabulary, surroundings

_NOT_ANY = (
    r"(?:(?:do|does|did|can|could|is|are)(?: ?not|n't)|can't|cannot)"
    r"(?: (?:see|find|spot|detect|contain|show|have|appear to be|seem to be))? any\b"
)
_THE_MEDIUM = (
    r" (?:(?:single|given|attached|provided|video|different|of the) )?"
    r"(?:images?|pictures?|photos?|frames?|views?|videos?|viewpoints?|angles?|attachments?|files?)\b"
)

_NOT_THE_COUNT = Cue(
    before=r"\b(?:out of|among|amongst|of the|of these|of those|of all|other|remaining|^of)"
    r"(?: the| all| these| a total of)? ",
    after=rf"{_THE_MEDIUM}|[- ]?(?:m|cm|met(?:er|re)s?|times)\b| others?\b"
    # "I see 8 objects, 3 of which are cubes" is about the 3.
    r"| objects(?: in (?:total|the \w+))*[,;] (?:and )?(?:\w+ ){0,2}of (?:them|which|these)",
)
_NOT_ZERO = Cue(
    after=r" (?:idea|clue|way|wait|doubt|answer|comment|problem|thanks|need|matter|longer|one\b"
    r"|information|info\b|data|access|ability|means|context|question|more|further|additional|less"
    r"|fewer|clear|sorry|actually|i\b|it\b|there\b|that\b|the\b|occlusion|overlap|hidden"
    r"|duplicate|response|opinion|count\b|number|visual|content"
    r"|vision|eyes|can\b|of (?:the above|the options|your))"
    r"| (?:of them )?(?:is|are) (?:hidden|occluded)",
)
_AS_INSTRUCTED = re.compile(
    r"(?:a single|one) (?:whole )?(?:number|integer|digit|numer|word|value|answer(?!:))"
)
_ONE_OF_SEVERAL = Cue(after=r" (?:is|was|of|on|in|at|to|near|behind|that|which|has|sits|appears)\b")
_TAKEN_AWAY = re.compile(r"\b(?:wait|actually),? § of (?:them|these|those) (?:is|are)\b")
_EXISTS = Cue(before=r"\b(?:there is|there's|only|just|exactly|see|also) ")
_COUNTING_ALOUD = re.compile(
    r"\b(?:1|one)(?:(?:,|\.\.\.) ?\w{1,9}){1,30}(?=[.:!\n]| -)(?=\W{1,4}[a-z ']{0,40}?\b(\w{1,9}))",
    re.IGNORECASE,
)


class Counts(Vocabulary[Fraction]):
    """Numbers, "none", "no cubes" and "I do not see any"."""

    pattern = re.compile(
        rf"{numbers.NUMBER_START}(?:(?P<sign>{numbers.SIGN})?(?P<number>{numbers.NUMBER})"
        rf"|(?P<zero>none|nil|no(?= [a-z])|{_NOT_ANY})|a (?P<few>single|couple|pair))"
        r"(?![a-z0-9]|\.\d)",
        re.IGNORECASE | re.ASCII,
    )
    stress = Cue(
        before=r"\b(?:total|altogether|in all|overall|count is|count:|number of)\b[^§]*"
        r"|\b(?:only|just|exactly) ",
        after=r"[^§,:]*\b(?:total|altogether|in all)\b(?! (?:of|is)\b|:)",
    )

    def prepare(self, text: str) -> str:
        text = numbers.without_coordinates_or_numbering(text)
        return _COUNTING_ALOUD.sub(self._unless_only_a_list, text)

    def interpret(self, found: re.Match[str]) -> Mention[Fraction] | None:
        around = surroundings(found)
        if _NOT_THE_COUNT.holds(*around) or _AS_INSTRUCTED.match(found[0].lower() + around[1]):
            return None
        if found["zero"]:
            if _NOT_ZERO.holds(*around):
                return None
            count, is_minor = Fraction(0), around[0].endswith(" and ")
        elif found["few"]:
            count, is_minor = Fraction(1 if found["few"].lower() == "single" else 2), True
        elif numbers.is_aside(found):
            return None
        else:
            value = numbers.number_value(found["number"])
            # No count has a decimal comma or a slash: "3,0" and "1/2" are two candidates each.
            if value is None or re.search(r",(?!\d{3})|/", found["number"]):
                return Mention(*found.span(), None)
            count = -value if found["sign"] else value
            is_one = found["number"].lower() == "one"
            is_minor = is_one and _ONE_OF_SEVERAL.holds(*around) and not _EXISTS.holds(*around)
            is_minor |= bool(_TAKEN_AWAY.search("§".join(around)))
        return Mention(*found.span(), count, is_minor, tally=count)

    def _unless_only_a_list(self, found: re.Match[str]) -> str:
        """Drop "1, 2, 3" where the next number is its last one again."""
        following = self.pattern.search(found.string[found.end() : found.end() + 50])
        spoken = [*self.pattern.finditer(found[0]), following]
        values = [numbers.number_value(word["number"] or "0") for word in spoken if word]
        last = len(spoken) - 1
        return "counting" if values == [*range(1, last + 1), last] else found[0]
