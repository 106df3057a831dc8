"""Mentions of an option, by its letter or by its text."""

import re
from collections.abc import Sequence
from string import ascii_uppercase
from typing import Any

from groundgym.rewards.reading import numbers
from groundgym.rewards.reading.languages import in_english
from groundgym.rewards.reading.mentions import Cue, Mention, Vocabulary, surroundings
from groundgym.rewards.reading.text import plain_text

_START, _END = r"(?<![a-z0-9_])(?<!\d\.)(?<![a-z][À-ÿ])", r"(?![a-z0-9_À-ÿ])"
_SPELLINGS = {"gray": "gr[ae]y", "grey": "gr[ae]y", "metal": "metal(?:lic)?"}
_DIRECTIONS = {"front": "(?:front|ahead|forward)", "back": "(?:back|behind|rear)"}
_DIRECTION_FILLER = r"(?:[-, ]{1,2}(?:of|me|you|us|and|slightly|to|on|the|my|your)\b){0,6}[- ]"
_AFTER_LETTER = r"(?:[.):\]]{1,2} ?| - |, | \(| )(?:the )?"

_A_AS_A_LETTER = Cue(
    before=r"\b(?:option|choice|letter) ",
    after=r"(?! [a-z0-9])| (?:is|or|and|nor|seems|appears|looks|would|could|might|may|because"
    r"|since|as|if|but|has|was|vs|versus|answer|[b-h]|sits|lies|stands|comes|fits|matches|wins"
    r"|should|must|will|isn't|does)\b",
)
_IN_A_SENTENCE = re.compile(r"[a-z,](?<!answer is)(?<!option)(?<!choice)(?<!\bor) \Z")
_NOT_A_LETTER = Cue(
    before=r"\w['.]|\d[- ]|\bn/|\b(?:vector|plan|(?:let|call|denote)(?: \w+){0,4}"
    r" (?:object|point)) ",
    after=r"['.][a-z]{1,2}\b| ?=(?!>)|-[a-z]{2}| be\b",
)
_A_FEW_WORDS = r"(?:(?!is\b|are\b|would\b)[a-z]+ ){0,3}"
REFERENCE = Cue(
    before=r"\b(?:(?:close|closer|closest|near|nearer|nearest|next|relative|compared|adjacent)"
    r"(?: object| one| item)? to|than|followed by|standing at|stand at|facing|away from|far from"
    r"|unlike|[a-h]\)? over)"
    rf" (?:the {_A_FEW_WORDS}|option |object |point |\()?"
)
_RULED_OUT = Cue(
    before=r"\b(?:second|next)[- ](?:closest|nearest)(?: \w+)? is (?:the )?"
    r"|\b(?:farthest|furthest)(?: \w+)? is (?:the )?",
    after=r"\)?(?::| -| is| are| looks| appears| seems| lies| sits)(?: (?:much|a bit|slightly|too"
    r"|quite|very|the|clearly|all|both|even|partly|partially|mostly))*"
    r" (?:far|farther|further|farthest|furthest|distant"
    r"|(?:hidden|occluded|obscured)(?!.*\bclosest)"
    r"|second|next closest|not\b)|\)? (?:isn't|aren't|cannot|can't)"
    # The earlier members of "A, C and D are farther".
    r"|(?:\)?(?:,|,? and)(?: (?!(?:and|but|while|whereas|since|because|as)\b)\(?[a-z]++){1,4})+"
    r"\)? are (?:[a-z]+ ){0,3}(?:far|farther|further|wrong)\b",
)
_RIGHT_AS_CORRECT = Cue(
    before=r"\b(?:that's|that is|all|[a-h]\)? is) ", after=r" (?:answer|option|choice|one|next)\b"
)


class Choices(Vocabulary[str]):
    """Letters, option texts and both together. The value is the upper-case letter."""

    stress = Cue(
        before=r"(?<!not the )\b(?:closest|nearest|correct|best)\b[^§]*(?:\bis|\bbe|:) "
        r"(?:[a-z]+ ){0,2}\(?",
        after=r"\)?(?:[^§,]*\b(?:is|be|as|seems|appears|looks|lies)|:| -| \()"
        r"(?: (?!not)[a-z]+){0,2} ?"
        r"(?:closest|nearest|closer|nearer|correct)\b(?![^,]*\b(?:than|camera))",
    )

    asides = REFERENCE | _RULED_OUT
    others = "(?!)"
    """Answers of the same kind that are not among the options."""

    def __init__(self, options: tuple[str, ...]) -> None:
        self._letters = option_letters(options)
        options = tuple(in_english(plain_text(option)) or option for option in options)
        texts = dict(zip(self._letters, map(_text_pattern, options), strict=False))
        last = max("H", self._letters[-1])  # So that "B or E" is seen as a hedge.
        self.pattern = re.compile(
            rf"{self._text_patterns(options)}|{_START}(?P<letter>[A-{last}]){_END}", re.IGNORECASE
        )
        echo = r"[\s,;.]{0,3}(?:or )?(?:- )?".join(
            rf"\(?\b{letter}[.):] ?{text}" for letter, text in texts.items()
        )
        self._echoed_options = re.compile(echo if len(options) > 1 else "(?!)", re.IGNORECASE)

    def _text_patterns(self, options: tuple[str, ...]) -> str:
        by_text = []
        for letter, option in zip(self._letters, options, strict=False):
            if option.upper().strip("().") == letter:  # The rules for letters apply.
                continue
            # "red cube stand" is not a mention of "red cube".
            longer = [other for other in options if other.lower().startswith(f"{option.lower()} ")]
            guards = "".join(rf"(?!{_text_pattern(other)}\b)" for other in longer)
            label = f"(?:{letter}{_AFTER_LETTER})?"
            text = _text_pattern(option)
            by_text.append(f"(?P<{letter}>{label}{guards}(?<![a-z]-){text})(?!-(?!colo)[a-z])|")
        return rf"{_START}(?:{''.join(by_text)}{self.others}){_END}(?![.,]\d)"

    def prepare(self, text: str) -> str:
        return self._echoed_options.sub("\n", text)

    def interpret(self, found: re.Match[str]) -> Mention[str] | None:
        before, after = surroundings(found)
        if self.asides.holds(before, after) or numbers.is_pronoun(found):
            return None
        if len(found[0]) == 1 and found[0].isalpha():
            # Within a sentence the article is never a capital.
            is_capital_a = found[0] == "A" and re.search(r"[a-z] \Z", before)
            is_word = found[0] in "AaIi" and not _A_AS_A_LETTER.holds(before, after)
            is_word |= found[0] == "a" and not after and bool(_IN_A_SENTENCE.search(before))
            if (is_word and not is_capital_a) or _NOT_A_LETTER.holds(before, after):
                return None
        if found["letter"]:
            letter = found["letter"].upper()
            return Mention(*found.span(), letter if letter in self._letters else None)
        if found[0].lower() == "right" and _RIGHT_AS_CORRECT.holds(before, after):
            return None
        return Mention(*found.span(), found.lastgroup)


class Quantities(Choices):
    """Choices between counts or lengths, read by value: "3.0" and "three" pick "3", "3.5" none."""

    def __init__(self, options: tuple[str, ...], quantities: Vocabulary[Any]) -> None:
        self._quantities = quantities
        self.stress = quantities.stress | self.stress
        super().__init__(options)
        self._values = {
            letter: mention.value
            for letter, option in zip(self._letters, options, strict=True)
            if (found := quantities.pattern.search(option))
            and (mention := quantities.interpret(found))
        }

    def _text_patterns(self, options: tuple[str, ...]) -> str:
        return f"(?a:{self._quantities.pattern.pattern})"

    def prepare(self, text: str) -> str:
        return self._quantities.prepare(super().prepare(text))

    def interpret(self, found: re.Match[str]) -> Mention[str] | None:
        if found["letter"]:
            return super().interpret(found)
        if not (mention := self._quantities.interpret(found)):
            return None
        letters = [letter for letter, value in self._values.items() if value == mention.value]
        return mention._replace(value=letters[0] if len(letters) == 1 else None)

    def is_part(self, part: str, whole: str) -> bool:
        return self._quantities.is_part(self._values.get(part, 0), self._values.get(whole, 0))


def option_letters(options: Sequence[str]) -> str:
    """The letters of the options. Without their texts, there are taken to be up to eight."""
    return ascii_uppercase[: len(options) or 8]


def _text_pattern(option: str) -> str:
    """An option's words, whatever their case, spacing and hyphens."""
    words = re.split(r"[\s-]+", option.lower().strip().rstrip(".") or option)
    if len(words) > 1 and words[0] in ("the", "a", "an"):
        words = words[1:]
    if len(words) == 2 and words[0] in _DIRECTIONS and words[1] in ("left", "right"):
        depth, side = _DIRECTIONS[words[0]], words[1]
        either_order = rf"{side}(?:[- ]| and (?:in )?){depth}"
        return rf"(?:{depth}(?:{_DIRECTION_FILLER}|_)?{side}|{either_order})"
    return "[-_ ]?".join(_SPELLINGS.get(word, re.escape(word)) for word in words)
