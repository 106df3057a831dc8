"""The solver's own vocabulary, and a question cut down to the words that hold it together."""

import re
from typing import NamedTuple

from tests.envs.solver.refusal import require


def _meanings(**spellings):
    return {word: meaning for meaning, words in spellings.items() for word in words.split("|")}


COLORS = _meanings(
    **{name: name for name in ("red", "blue", "green", "yellow", "purple", "cyan", "brown")},
    gray="gray|grey",
)
ADJECTIVES = COLORS | _meanings(
    small="small|little|tiny",
    large="large|big",
    metal="metal|metallic",
    rubber="rubber",
    shiny="shiny",
    matte="matte",
)

# Each noun has every kind of thing that someone could mean by it. None is any thing at all.
_PLANTS = {"potted plant", "small plant"}
_NOUNS = {
    "object|thing|item": None,
    "cube|block": {"cube"},
    "box": {"cube", "cardboard box", "gift box"},
    "sphere|ball": {"sphere", "ball"},
    "chair": {"chair", "office chair", "armchair"},
    "office chair|desk chair|swivel chair": {"office chair"},
    "trash bin|garbage bin|rubbish bin": {"trash bin"},
    "potted plant|houseplant|pot plant|small plant": _PLANTS,
    "cardboard box|shipping box|packing box": {"cardboard box"},
    "gift box|present|wrapped gift": {"gift box"},
    "suitcase|travel case": {"suitcase"},
    "mug|coffee mug|cup": {"mug"},
    "coffee machine|coffee maker": {"coffee machine"},
    "frying pan|skillet": {"frying pan"},
    "laptop|laptop computer|notebook computer": {"laptop"},
    "microwave|microwave oven": {"microwave"},
    "teddy bear|teddy|stuffed bear": {"teddy bear"},
    "table lamp|desk lamp": {"table lamp"},
    "floor lamp": {"floor lamp"},
    "framed picture": {"picture", "photo frame"},
    "book": {"book", "row of books"},
    "monitor": {"monitor", "television"},
    "kettle|teapot": {"kettle", "teapot"},
}
_PLAIN_NOUNS = (
    "cylinder|alarm clock|apple|armchair|banana|basket|bottle|bowl|can|cooking pot|cushion|"
    "chessboard|chocolate bar|egg carton|filing cabinet|keyboard|plate|radio|row of books|stool|"
    "toaster|toolbox|toy airplane|toy duck|toy truck|tray|vase"
)
NOUNS = {noun: frozenset({noun}) for noun in _PLAIN_NOUNS.split("|")} | {
    noun: kinds and frozenset(kinds) for nouns, kinds in _NOUNS.items() for noun in nouns.split("|")
}

# Phrases that take an object. The camera's nearer and farther need no frame, so are kept apart.
_LINKS = {
    "NEARER": r"(?:nearer|closer) to the (?:camera|viewer) than",
    "FARTHER": r"(?:farther|further|more distant) (?:from the (?:camera|viewer)|back) than",
    "LEFT": r"left(?:ward|-hand side)? of",
    "RIGHT": r"right(?:ward|-hand side)? of",
    "FRONT": r"front of",
    "BEHIND": r"behind|(?:back|rear) of",
    "ABOVE": r"above|(?:higher up|greater height) than",
    "BELOW": r"below|(?:lower down|lesser height) than",
    "CLOSEST": r"(?:closest|nearest) to|least distant from",
    "FARTHEST": r"(?:farthest|furthest|most distant) from",
}


def _any_of(words):
    return "|".join(sorted(words, key=len, reverse=True))


_PHRASE = rf"(?P<adjectives>(?:(?:{_any_of(ADJECTIVES)}) )*?)(?P<noun>{_any_of(NOUNS)})"
_MENTION = re.compile(
    rf"\b(?:(?P<determiner>the|that|every|each|one|whichever) )?{_PHRASE}(?P<plural>e?s)?\b"
)


class Description(NamedTuple):
    kinds: frozenset | None
    adjectives: frozenset

    def __str__(self):
        return " ".join([*sorted(self.adjectives), "/".join(sorted(self.kinds or ["object"]))])


ANYTHING = Description(None, frozenset())


def _description(found):
    adjectives = frozenset(ADJECTIVES[word] for word in found["adjectives"].split())
    return Description(NOUNS[found["noun"]], adjectives)


def describe(phrase):
    """What a bare noun phrase, such as an option, describes."""
    found = re.fullmatch(_PHRASE, phrase)
    require(found, f"cannot read the name {phrase!r}")
    return _description(found)


class Skeleton:
    """A question with `@0` for one thing, `#0` for a group, and links such as `LEFT` in capitals.

    "Is the red ball to the left of the box?" becomes "is the @0 to the LEFT the @1?".
    """

    def __init__(self, question):
        self.mentions = {}
        self.text = _MENTION.sub(self._mention, question.lower())
        for link, phrase in _LINKS.items():
            self.text = re.sub(rf"\b(?:{phrase})(?= it\b| (?:the|that) @)", link, self.text)

    def _mention(self, found):
        description, determiner = _description(found), found["determiner"]
        # With no determiner, "can" is a verb and "present" an adjective.
        if description == ANYTHING or not (determiner or found["plural"]):
            return found[0]
        sigil = "@" if determiner in ("the", "that") and not found["plural"] else "#"
        known = (t for t, each in self.mentions.items() if t[0] == sigil and each == description)
        token = next(known, f"{sigil}{len(self.mentions)}")
        self.mentions[token] = description
        return f"{determiner} {token}" if determiner else token

    @property
    def names(self):
        """The single things that it mentions, in order."""
        return [each for token, each in self.mentions.items() if token[0] == "@"]

    @property
    def groups(self):
        return [each for token, each in self.mentions.items() if token[0] == "#"]

    def says(self, pattern):
        return re.search(pattern, self.text)

    def matching(self, *patterns):
        """The mentions that stand where the patterns have their `@` or `#`."""
        patterns = (re.sub("[@#]", r"(\g<0>[0-9])", pattern) for pattern in patterns)
        return {self.mentions[t] for pattern in patterns for t in re.findall(pattern, self.text)}
