"""Mentions of an option, by its letter or by its text."""

import re
from collections.abc import Mapping, Sequence
from itertools import pairwise
from string import ascii_uppercase
from typing import Any

from groundgym.rewards.reading import numbers
from groundgym.rewards.reading.languages import in_english
from groundgym.rewards.reading.mentions import Cue, Mention, Vocabulary, surroundings
from groundgym.rewards.reading.text import plain_text
from groundgym.rewards.reading.things import COLOURS, LOOK, SYNONYMS, THING, traits

_START, _END = r"(?<![a-z0-9_])(?<!\d\.)(?<![a-z][À-ÿ])", r"(?![a-z0-9_À-ÿ])"
_NO_HYPHEN = r"(?!-(?!colo|hand)[a-z])"
_DIRECTIONS = {"front": "(?:front|ahead|forward)", "back": "(?:back|behind|rear)"}
_DIRECTION_FILLER = (
    r"(?:[-, ]{1,2}(?:of|me|you|us|and|slightly|a bit|off|to|on|in|the|my|your|side)\b){0,7}[- ]"
)
_AFTER_LETTER = r"(?:[.):\]]{1,2} ?| - |, | \(| )(?:the )?"
_COMMA = re.compile(r"\)?(?:,|,? or|,? and) (?:the |an? )?\(?")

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
_NEAR = "closest|nearest|closer|nearer"
_FAR = "farthest|furthest|farther|further|far|distant"
_DESCRIPTION = re.compile(
    rf"\)? (?:is|looks) (?:an? (?:{THING})|(?:(?:partly|partially|mostly|clearly|also) )?"
    rf"(?:{COLOURS}|{LOOK}|hidden|occluded|visible))(?=[.;]|\Z)"
)
_ASKS_FOR_THE_NEAREST = re.compile(r"\b(?:(?:clos|near|short|soon)est|smallest distance|least)\b")
_SPEAKS_OF_NEARNESS = re.compile(
    r"\b(?:near|clos|next|beside|along|adjacent|touch|against|neighbo|right (?:by|behind|in|at)"
    r"|short|small(?:er|est)|min|least|only (?:about|\d)|my answer|pick|cho[ois]|go with|fit|win)"
    # "That would be B" gives its answer too, and other languages cannot be judged.
    r"|(?<!there )\b(?:is|be|it's|say|l[ae]|ist) (?:\w+ )?\(?§|(?:^|[,:] )(?:\w+ )?\(?§\)?"
    r"(?:[,.]|$)|[^\0-\xa7]"
)
_RIGHT_AS_CORRECT = Cue(
    before=r"\b(?:that's|that is|all|[a-h]\)? is) ", after=r" (?:answer|option|choice|one|next)\b"
)


def _verdicts(best: str, worst: str) -> tuple[Cue, Cue]:
    """The cues that pick an option and that rule one out, given the words for each extreme."""
    picked = Cue(
        before=rf"(?<!not the )\b(?:(?=\w+est)(?:{best})|correct|best)\b[^§]*(?:\bis|\bbe|:) "
        r"(?:[a-z]+ ){0,2}\(?",
        after=r"\)?(?:[^§,]*\b(?:is|be|as|seems|appears|looks|lies|sits|stands)|:| -| \()"
        rf"(?: (?!not)[a-z]+){{0,2}} ?(?:{best}|correct)\b"
        r"(?![^,]*\bthan| in (?:the \w+|2d), but)",
    )
    ruled_out = Cue(
        before=rf"\b(?:(?:second|next)[- ](?:{best})|{worst})(?: \w+)? is (?:the )?",
        after=r"\)?(?::| -| is| are| looks| appears| seems| lies| sits)(?: (?:much|a bit|slightly"
        r"|too|quite|very|the|clearly|all|both|even|partly|partially|mostly))*"
        rf" (?:{worst}|(?:hidden|occluded|obscured)(?!.*\b(?:{best}))|second|next (?:{best})|not\b)"
        r"|\)? (?:isn't|aren't|cannot|can't)"
        # The earlier members of "A, C and D are farther".
        r"|(?:\)?(?:,|,? and)(?: (?!(?:and|but|while|whereas|since|because|as)\b)\(?[a-z]++){1,4})+"
        rf"\)? are (?:[a-z]+ ){{0,3}}(?:{worst}|wrong)\b",
    )
    return picked, REFERENCE | ruled_out


_SEEKING_NEAR, _SEEKING_FAR = _verdicts(_NEAR, _FAR), _verdicts(_FAR, _NEAR)


class Choices(Vocabulary[str]):
    """Letters, option texts and both together. The value is the upper-case letter."""

    others = "(?!)"
    """Answers of the same kind that are not in an option's words."""

    def __init__(self, options: tuple[str, ...], question: str = "") -> None:
        seeks_far = re.search(r"f[au]rthe|most distant", question) and "closest" not in question
        self.stress, self.asides = _SEEKING_FAR if seeks_far else _SEEKING_NEAR
        self._question = re.split(r"\(?\ba[.):] ", question)[0]
        self._letters = option_letters(options)
        options = tuple((in_english(plain_text(option)) or option).lower() for option in options)
        self._options = dict(zip(self._letters, options, strict=False))
        # "Box" does not stand for "cube" where the options use both.
        words = set(" ".join(options).split())
        synonyms = {w: s for w, s in SYNONYMS.items() if len(words & set(s.split("|"))) == 1}
        texts = {letter: _text_pattern(text, synonyms) for letter, text in self._options.items()}
        last = max("H", self._letters[-1])  # So that "B or E" is seen as a hedge.
        self.pattern = re.compile(
            rf"{self._text_patterns(texts)}|{_START}(?P<letter>[A-{last}]){_END}", re.IGNORECASE
        )
        echo = r"[\s,;.]{0,3}(?:or )?(?:- )?".join(
            rf"\(?\b{letter}[.):] ?{text}" for letter, text in texts.items()
        )
        self._echoed_options = re.compile(echo if len(options) > 1 else "(?!)", re.IGNORECASE)

    def _text_patterns(self, texts: Mapping[str, str]) -> str:
        by_text = []
        for letter, option in self._options.items():
            if option.upper().strip("().") != letter:  # Otherwise the rules for letters apply.
                label = f"(?:{letter}{_AFTER_LETTER})?(?<![a-z]-)"
                # "red cube stand" is not a mention of "red cube".
                longer = [k for k, o in self._options.items() if o.startswith(f"{option} ")]
                guard = "".join(rf"(?!{texts[key]}\b)" for key in longer)
                by_text.append(f"(?P<{letter}>{label}{guard}{texts[letter]}){_NO_HYPHEN}|")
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
        if found[0].lower() == "right" and _RIGHT_AS_CORRECT.holds(before, after):
            return None
        letter = (found["letter"] or found.lastgroup or "?").upper()
        is_offered = letter in self._letters and not self._describes(after)
        return Mention(*found.span(), letter if is_offered else None)

    def is_relevant(self, text: str) -> bool:
        seeks_near = _ASKS_FOR_THE_NEAREST.search(self._question)
        return not seeks_near or bool(_SPEAKS_OF_NEARNESS.search(text))

    def _describes(self, after: str) -> bool:
        """Whether the words after an option only say what it is like: "Object C is a cube"."""
        description = _DESCRIPTION.match(after)
        return description is not None and description[0].lstrip(")") not in self._question

    def narrow(self, text: str, mentions: Sequence[Mention[str]]) -> Sequence[Mention[str]]:
        """Drop a list of all the options that ends its sentence before any is picked."""
        if len(mentions) <= (count := len(self._letters)):
            return mentions
        gaps = [text[one.end : other.start] for one, other in pairwise(mentions[: count + 1])]
        has_all = len({mention.value for mention in mentions[:count]}) == count
        is_echo = has_all and all(map(_COMMA.fullmatch, gaps[:-1])) and set(gaps[-1]) & set(".?:\n")
        return mentions[count:] if is_echo else mentions


class Things(Choices):
    """Choices between objects, which a reply may name in its own words, as in "the red one"."""

    others = rf"{THING}|^(?:{COLOURS})(?=\.?$)"

    def __init__(self, options: tuple[str, ...], question: str) -> None:
        super().__init__(options, question)
        self._is_open = bool(question) and self._question == question  # It has no letters.
        self._traits = {letter: traits(text) for letter, text in self._options.items()}
        named = map(traits, re.findall(THING, self._question))
        self._asked_about = [thing for thing in named if thing not in self._traits.values()]

    def interpret(self, found: re.Match[str]) -> Mention[str] | None:
        mention = super().interpret(found)
        if not mention or found.lastgroup:
            return mention
        named, (before, after) = traits(found[0]), surroundings(found)
        if not named or any(named <= thing for thing in self._asked_about):
            return None
        fits = [letter for letter, has in self._traits.items() if named <= has or has <= named]
        is_alone = before in ("", "the ", "it's the ", "it is the ") and after in ("", ".")
        if len(fits) == 1 and (self._is_open or is_alone or " " in found[0]):
            return mention._replace(value=None if self._describes(after) else fits[0])
        return mention if self._is_open else None


class Quantities(Choices):
    """Choices between counts or lengths, read by value: "3.0" and "three" pick "3", "3.5" none."""

    def __init__(self, options: tuple[str, ...], quantities: Vocabulary[Any]) -> None:
        self._quantities = quantities
        super().__init__(options)
        self.stress, self.subject = quantities.stress | self.stress, quantities.subject
        self._values = {
            letter: mention.value
            for letter, option in zip(self._letters, options, strict=True)
            if (found := quantities.pattern.search(option))
            and (mention := quantities.interpret(found))
        }

    def _text_patterns(self, texts: Mapping[str, str]) -> str:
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


def option_letters(options: Sequence[str]) -> str:
    """The letters of the options. Without their texts, there are taken to be up to eight."""
    return ascii_uppercase[: len(options) or 8]


def _text_pattern(option: str, synonyms: Mapping[str, str]) -> str:
    """An option's words, whatever their case, spacing and hyphens."""
    words = re.split(r"[\s-]+", option.strip().rstrip(".") or option)
    if len(words) > 1 and words[0] in ("the", "a", "an"):
        words = words[1:]
    if len(words) == 2 and words[0] in _DIRECTIONS and words[1] in ("left", "right"):
        depth, side = _DIRECTIONS[words[0]], words[1]
        gap = rf"(?:{_DIRECTION_FILLER}|_)?"
        return rf"(?:{depth}{gap}{side}|{side}(?! of){gap}{depth}(?! (?:of )?the))"
    return "[-_ ]?".join(f"(?:{synonyms.get(word) or re.escape(word)})" for word in words)
