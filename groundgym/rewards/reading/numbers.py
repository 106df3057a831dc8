"""Numbers as digits and as English words, read exactly."""

import re
from fractions import Fraction

from groundgym.rewards.reading.mentions import Cue, surroundings

_MAX_NUMBER_CHARS = 60
ONES = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
    "fifteen sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORD_VALUES = {word: value for value, word in enumerate(ONES.split())} | {
    word: 10 * value for value, word in enumerate(_TENS.split(), 2)
}
_FACTORS = {"dozen": 12, "hundred": 100, "thousand": 1000, "million": 1_000_000}

_DIGIT_WORD = rf"(?:{'|'.join(ONES.split()[:10])})\b"
_BELOW_100 = (
    rf"(?:(?:{_TENS.replace(' ', '|')})(?:[- ](?!zero){_DIGIT_WORD})?|{ONES.replace(' ', '|')})\b"
)
_FACTOR = rf"(?:{'|'.join(_FACTORS)})\b"
_WORDS = (
    rf"(?:(?:an?|{_BELOW_100}) {_FACTOR}(?:(?: and)? {_BELOW_100})?|{_BELOW_100})"
    rf"(?: point(?: {_DIGIT_WORD}){{1,6}})?"
)
# A plain slash is more often a hedge ("2/3") than a fraction, so only halves and quarters pass.
_FRACTION = r"(?:\d{1,9}\N{FRACTION SLASH}\d{1,9}|(?:1/2|1/4|3/4)(?![\d/]))"
_DIGITS = r"(?:\d++(?:,\d{3}(?!\d)){1,4}(?:\.\d++)?|\d++(?:[.,]\d++)?|\.\d++)(?:e[-+]?\d++)?"
AND_A_PART = r"[- ]and[- ](?:a[- ]half|a[- ]quarter|three[- ]quarters)"
NUMBER = (
    rf"(?:(?:\d{{1,9}} {{1,2}})?{_FRACTION}|(?:{_DIGITS}(?: {_FACTOR})?|{_WORDS})(?:{AND_A_PART})?"
    r"|half(?: of)? an?|(?<=a )half|(?:a )?quarter of an?)"
)
NUMBER_START = r"(?=-?\.?[a-z0-9])(?<![a-z0-9_^])(?<!\d\.)"
SIGN = r"(?:-|minus |negative )"

_PARTS = {"half": Fraction(1, 2), "quarter": Fraction(1, 4), "quarters": Fraction(3, 4)}
_PART = re.compile(rf"(?:{AND_A_PART}|^half.*|^(?:a )?quarter.*)$")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:,\d{3})+(?:\.\d+)?")
_LONG_EXPONENT = re.compile(r"e[-+]?\d{3}")

_NOT_A_QUANTITY = Cue(
    before=r"(?<!the )(?<!this )\b(?:(?:row|column|frame|image|view|step)s?|picture|photo|option"
    r"|part|figure|id|line|question|object|item|cube|sphere|cylinder) #?|confidence:? |#"
    r"|\b(?:frames|images|views) (?:\d+, )*\d+(?:,|,? and| to| through|-) ?|\b\d+ ?(?:x|by) ?",
    after=r" ?(?:%|°|percent|degrees?|pixels?|px\b|o'clock|seconds|[- ]?dimension)|-d\b",
)
OPERAND = Cue(
    before=r"[\d)a-z] ?\+ ?\(?|[\d)m] (?:x|times|plus|minus) \(?|\) ?[-/] ?|\^[({]?"
    r"|\b(?:sqrt|frac|square root of) ?[({]*|\}\{",
    after=r" ?\+ ?\(?[\d.]| ?x ?\(?[\d.p]| (?:times|plus|minus) \w|\)?(?:\^| squared)"
    r"|(?: ?[-/] ?[\d.]+(?: ?m)?\)?)? ?=(?!>)| ?- ?[\d.]+\)(?:\^| ?[+=])",
)

_DETERMINER = r"\b(?:the|this|that|each|every|which|no|any|another|an?)"
_NOT_AN_ADJECTIVE = r"(?:is|are|be|has|only|just|exactly|about|so|see|and|or|of|to|makes|leaves)"
_ONE_IN_AN_IDIOM = Cue(
    before=rf"{_DETERMINER} |\b(?:by|missed) ",
    after=r"[- ]by[- ]one|'s| (?:at a time|another|can|could|would|might|must|should|cannot|moment"
    r"|more time|hand|sec\w*|way|thing|side|number|word)\b",
)
_AFTER_ADJECTIVES = Cue(before=rf"{_DETERMINER}(?: (?!{_NOT_AN_ADJECTIVE} )[a-z-]+){{1,3}} ")
_WITHOUT_A_NOUN = Cue(
    after=r"(?! [a-z])| (?:is|was|are|on|in|at|to|and|or|that|which|near|behind|with|from"
    r"|[a-z]+[^s\W]s)\b"
)

_COORDINATES = re.compile(
    r"(?:\b(?:at|position|cent(?:er|re)|coordinates?|box|bbox_2d|point_2d)\b[^\d\n(\[]{0,24}"
    r"|[a-z] = )[(\[] ?-?[\d.]{1,20}(?:, ?-?[\d.]{1,20}){1,3} ?[)\]]",
    re.IGNORECASE,
)
_ITEM_NUMBER = re.compile(
    r"(?:^|(?<=[:.] ))(\d{1,2})\. (?=\S)|(?<!\S)\(?(\d{1,2})\) ", re.MULTILINE
)


def number_value(written: str) -> Fraction | None:
    """The value of a match of `NUMBER`, or None if it is too large or divides by zero."""
    if len(written) > _MAX_NUMBER_CHARS or _LONG_EXPONENT.search(written := written.lower()):
        return None
    extra = Fraction(0)
    if part := _PART.search(written):
        extra = next(_PARTS[word] for word in re.split("[- ]", part[0]) if word in _PARTS)
        written = written[: part.start()]
        if _PART.search(written):  # "Two and a half metres and a half".
            return None
    whole, _, decimals = written.partition(" point ")
    if decimals:
        extra += Fraction("0." + "".join(str(_WORD_VALUES[word]) for word in decimals.split()))

    total = Fraction(0)
    for word in re.split(r" +|(?<=[a-z]{2})-", whole):
        if word in _FACTORS:
            total = (total or Fraction(1)) * _FACTORS[word]
        elif word in _WORD_VALUES:
            total += _WORD_VALUES[word]
        elif word not in ("", "a", "an", "and"):
            word = word.replace(",", "" if _THOUSANDS.fullmatch(word) else ".")
            try:
                total += Fraction(word.replace("\N{FRACTION SLASH}", "/"))
            except (ValueError, ZeroDivisionError):
                return None
    return total + extra


def is_aside(found: re.Match[str]) -> bool:
    """Whether a number with no unit is a name, an operand or a pronoun."""
    around = surroundings(found)
    return _NOT_A_QUANTITY.holds(*around) or OPERAND.holds(*around) or is_pronoun(found)


def is_pronoun(found: re.Match[str]) -> bool:
    """Whether a match is the "one" of "the red one" or "one by one", and so not a number."""
    if found[0].lower() != "one":
        return False
    around = surroundings(found)
    return _ONE_IN_AN_IDIOM.holds(*around) or (
        _AFTER_ADJECTIVES.holds(*around) and _WITHOUT_A_NOUN.holds(*around)
    )


def without_coordinates_or_numbering(text: str) -> str:
    """Drop positions such as "at (1, 2)", and turn numbered lists into bulleted ones."""
    text = _COORDINATES.sub(" somewhere ", text)
    items = [(found, int(found[1] or found[2])) for found in _ITEM_NUMBER.finditer(text)]
    kept, start, previous = [], 0, 0
    for index, (found, number) in enumerate(items):
        # "3. There are three cubes" gives an answer. A list runs 1, 2, 3 and so on.
        opens = number == 1 and index + 1 < len(items) and items[index + 1][1] == 2
        # So does "1. A red cube", unless a line has led up to it.
        opens = opens or (number == 1 and text[found.start() - 1 : found.start()] == "\n")
        if opens or (previous and number == previous + 1):
            kept += [text[start : found.start()].rstrip(), "\n- "]
            start, previous = found.end(), number
    return "".join([*kept, text[start:]])
