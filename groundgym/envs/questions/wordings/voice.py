"""A problem's voice: the sentence, the synonyms and the form that its query is put in.

A voice has a random stream of its own, so it moves no scene and knows nothing of the answer.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from string import Formatter
from typing import Any

from groundgym.envs.questions.wordings import lexicon
from groundgym.scenes.samplers import ATTRIBUTES

LETTERS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
# What comes before the options of an open question: the familiar, and the novel.
OFFERS = (("Choose from:", "Pick one:", "It is one of these:"), ("The possibilities are:",))
_OPEN_SHARE = 0.4
_NOUNS = lexicon.TABLETOP | lexicon.HOUSEHOLD
_STEPS = (
    ("Go to the {} {} {}.", "Move to the {} {} {}.", "Step to the {} that is {} {}."),
    ("Proceed to whichever {} is {} {}.",),
)


@dataclass(frozen=True, kw_only=True)
class Wordings:
    """A type's templates, the plainest first. Only the novel split has the `novel` ones.

    `{anchor}` is the query's field of that name, `{group:s}` is a plural, and `{relation:of}` is a
    phrase such as "to the left of". `{view}` is the picture or video, and `{object}` that noun.
    """

    familiar: Sequence[str]
    novel: Sequence[str] = ()
    note: str = ""  # What all of them leave to be defined.
    needs_scale: bool = False

    def template(self, voice: "Voice", query: Any) -> str:
        return voice.pick(self.familiar, self.novel)

    def slots(self, query: Any) -> dict[str, Any]:
        return vars(query)

    def option(self, voice: "Voice", value: Any, *, unlettered: bool) -> str:
        return voice.format_field(value, "")


class Voice(Formatter):
    """Keeps to one synonym for each word. Without `dice`, it always picks the plainest.

    `chosen` has the synonyms that it has settled on, and may start as another voice's.
    """

    def __init__(
        self,
        dice: Random | None = None,
        *,
        novel: bool = False,
        chosen: Mapping[lexicon.Synonyms, str] | None = None,
    ) -> None:
        self._dice, self._novel = dice, novel
        self.chosen = dict(chosen or {})
        self.relations: set[str] = set()  # Those that it has said from the camera's point of view.

    def pick(self, familiar: Sequence[str], novel: Sequence[str] = ()) -> str:
        """One of the alternatives that its split has."""
        choices = novel if self._novel and novel else familiar
        return self._dice.choice(choices) if self._dice else choices[0]

    def word(self, word: str, table: dict[str, lexicon.Synonyms] = _NOUNS) -> str:
        """Its synonym for a word."""
        if not (synonyms := table.get(word)):
            return word
        if synonyms not in self.chosen:
            self.chosen[synonyms] = self.pick(*synonyms)
        return self.chosen[synonyms]

    def say(self, wordings: Wordings, query: Any, modality: str) -> tuple[str, tuple[str, ...]]:
        """The question, and the texts of its options."""
        unlettered = self._dice is not None and self._dice.random() < _OPEN_SHARE
        offer, template = self.pick(*OFFERS), wordings.template(self, query)
        slots = {"view": self.word(modality, lexicon.VIEWS), "object": "object"}
        text = self.vformat(template, (), slots | wordings.slots(query))
        offered = getattr(query, "options", ())
        options = tuple(wordings.option(self, each, unlettered=unlettered) for each in offered)
        if options and unlettered:
            return f"{text} {offer} {in_words(options)}", options
        return with_options(text, options), options

    def format_field(self, value: Any, format_spec: str) -> str:
        if format_spec == "of":
            self.relations.add(value)
            return self.word(value, lexicon.RELATIONS)
        if format_spec == "side":
            return self.word(value, lexicon.SIDES)
        if isinstance(value, list | tuple):
            return self._hops(value, format_spec)
        if isinstance(value, dict):
            words = {"shape": "object", **value}
            text = " ".join(self.word(words[name]) for name in ATTRIBUTES if name in words)
        elif isinstance(value, str):
            text = self.word(value)
        else:
            return format(value, format_spec)
        return f"{text}{'es' if text.endswith('x') else 's'}" if format_spec == "s" else text

    def _hops(self, hops: Sequence[Any], form: str) -> str:
        groups = [self.format_field(hop.group, "") for hop in hops]
        links = [self.word("farthest" if hop.farthest else "closest", lexicon.HOPS) for hop in hops]
        if form == "nested":
            pairs = zip(groups[::-1], links[::-1], strict=True)
            return " ".join(f"the {group} that is {link}" for group, link in pairs)
        origins = ["it", *(f"that {group}" for group in groups[:-1])]
        steps = zip(groups, links, origins, strict=True)
        if form == "list":
            return ", then ".join("to the {} {} {}".format(*step) for step in steps)
        sentence = self.pick(*_STEPS)
        return " ".join(sentence.format(*step) for step in steps)


def with_options(question: str, options: Sequence[str]) -> str:
    """A question followed by its lettered options."""
    return " ".join([question, *(f"({LETTERS[n]}) {text}" for n, text in enumerate(options))])


def in_words(options: Sequence[str]) -> str:
    """The options of an open question, in the order of the letters that they go without."""
    return f"{', '.join(options[:-1])} or {options[-1]}."


def is_open(question: str, options: Sequence[str]) -> bool:
    """Whether a voice put this choice without letters."""
    offers = (offer for split in OFFERS for offer in split)
    return bool(options) and any(question.endswith(f"{o} {in_words(options)}") for o in offers)


def leaves(value: Any) -> Iterator[Any]:
    """The descriptions, words and numbers in a query, however they are nested."""
    if hasattr(value, "__dataclass_fields__"):
        value = [getattr(value, name) for name in value.__dataclass_fields__]
    if isinstance(value, list | tuple):
        for each in value:
            yield from leaves(each)
    else:
        yield value
