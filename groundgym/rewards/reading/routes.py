"""Mentions of a colour in a reply that walks from object to object, where the last stop counts."""

import re
from collections.abc import Sequence

from groundgym.rewards.reading.choices import REFERENCE, Choices
from groundgym.rewards.reading.mentions import WINDOW_CHARS, Cue, Mention
from groundgym.rewards.reading.things import COLOURS, LOOK, SHAPE, traits

_SIZE = r"(?:small|tiny|little|large|big)"
_KIND = rf"(?:{_SIZE} )?{SHAPE}"  # Two steps may seek one shape in different sizes.
_NOUN = rf"(?:[- ]{LOOK})*(?: (?:{SHAPE}|one|object))?"
_THE = rf"""(?:(?:the|an?|that|this|{LOOK}) )*["']?"""
_MOST = r"(?:closest|nearest|f[au]rthest|(?:most|least) distant)"
_IS = r"(?:\b(?:is|be|was|has|it's|that's)(?: \w+ly)?:? |[:=|] ?| - |\()"

_ON_THE_WAY = REFERENCE | Cue(
    before=rf"\b(?:(?:start|begin)\w*(?: (?:point|object|position))?(?: (?:at|from|with|on|is)|:)+"
    rf"|from|via|through|past|beside|behind|near|(?:left|right|front) of|{_MOST}(?: \w+){{0,2}} to"
    rf"|(?:second|next)[- ]{_MOST}.*{_IS}|no .*, (?:only|just)) ?{_THE}",
    # "Go to the brown sphere closest to it" is the question's own wording.
    after=rf"{_NOUN} (?:\(start|is (?:the|my|our) start)| {SHAPE} (?:that is )?{_MOST}",
)
_ENDING = Cue(
    before=r"\b(?:(?:ends?|ending|finish\w*|wind|concludes?)(?: up)? (?:at|on|with|is)(?: is)?:? "
    rf"|(?:final|last|end|ending|resulting) (?:object|stop|colou?r|one|point|destination)\b"
    rf"(?:(?!{_MOST})[^,])*{_IS}|(?:destination|result|answer) ?{_IS}){_THE}",
    after=rf"{_NOUN}(?:,? (?:so |and )?(?:that|which|this))?(?: is|'s) (?:(?:the|my|our|your) "
    r"(?:final|last|end|answer)|(?:where|the \w+) \w+ (?:end|land|stop|finish))",
)
_STOP = Cue(
    before=rf"(?:{_MOST}.*{_IS}|[-=]> ?(?:{_KIND} ?{_IS})?|\bcolou?r\b[^,]*{_IS}"
    rf"|\b(?:it|that|which|(?:that|this) (?:{_KIND}|one|object))(?: would| must)? ?{_IS}"
    r"|\b(?:(?:go(?:es)?|mov\w+|hop|jump|leads?|takes?|brings?|get|then|finally|on)"
    r"(?: me| us| you)? to|arrives? at|lands? (?:\w+ )?(?:on|at)"
    r"|(?:'m|'re| am| are|stops?|leaves? \w+|puts? \w+)(?: now)? (?:at|on)"
    r"|reach(?:es)?|gives?(?: me| us)?|then|finally,?)"
    rf" |\b(?:step|hop) \d(?:: (?:.* to )?| to )|^between .* and .*, "
    rf"|(?:from (?:there|it),?|\bfrom .* to .*{SHAPE}) to ){_THE}",
    after=rf"{_NOUN}(?: (?:\w+ ){{0,6}}?(?:is|looks|seems|appears|lies|sits|be) "
    rf"(?:(?!not)\w+ ){{0,3}}?| \(|, (?:which is )?(?:the )?){_MOST}",
)
_ANOTHER_WAY = re.compile(
    r"\b(?:or|either(?! way)|also|alternatively|otherwise|if|unless|maybe|perhaps|possibly|might"
    r"|may|could|equally)\b"
)
_SENTENCE_END = re.compile(r"[.!?;](?!\d)|\n")
_CLAUSE_END = re.compile(r",| and | but | so ")
_FURTHER_STEP = re.compile(
    rf"(?:[.;\n]|\b(?:and|but|then)\b).*(?:(?<!this ){SHAPE}.{{0,30}}{_MOST}|{_MOST} {_KIND}"
    r"|\b(?:after that|from there|go on|no (?!other|further|more)|(?:don't|do not) see))",
    re.DOTALL,
)
_FIRST_STEP = re.compile(
    r"\b(?:first (?:hop|step|stop|move)|(?:hop|step) 1)\b(?!.*\b(?:and|then)\b)"
)
_SOUGHT = re.compile(
    rf"(?:from|to) that {_KIND}|\b({_KIND})(?= (?:that )?(?:is )?{_MOST})|{_MOST} ({_KIND})"
)
# "The cube that is closest to the sphere that is farthest from..." has its last step first.
_NESTED = re.compile(rf"{_KIND} (?:that is )?{_MOST}(?= \w+ the {_KIND} (?:that is )?{_MOST})")


class Routes(Choices):
    """Choices between colours. A colour that is no option can never be right."""

    others = COLOURS

    def __init__(self, options: tuple[str, ...], question: str) -> None:
        super().__init__(options, question)
        self.stress, self.asides = _ENDING | _STOP, Cue()
        steps = nested[0] if (nested := _NESTED.search(question)) else question
        self._last_kind, self._last_extreme = _kind_sought(steps), _extremes(steps)[-1:]

    @staticmethod
    def fits(question: str) -> bool:
        """Whether a question about a colour is, or may be, a walk."""
        return not question or bool(re.search(rf"\b(?:start|begin|{_MOST})", question))

    def is_relevant(self, text: str) -> bool:
        return True

    def narrow(self, text: str, mentions: Sequence[Mention[str]]) -> Sequence[Mention[str]]:
        """Drop the colours that are passed on the way to the last stop."""
        kept: list[Mention[str]] = []  # Letters and endings, which no later step replaces.
        since_stop: list[Mention[str]] = []
        stop = None
        for mention in super().narrow(text, mentions):
            before, after = _sentence(text, mention)
            is_colour = re.fullmatch(COLOURS, text[mention.start : mention.end].lower())
            is_ending = _ENDING.holds(before, after) or (not mention.start and not after)
            is_firm = not _ANOTHER_WAY.search(before)
            if is_colour and not is_ending and self._is_passed(text, mention):
                continue
            if not is_colour or is_ending:
                kept.append(mention)
                if is_ending and is_firm:
                    stop, since_stop = None, []
            elif is_firm and _STOP.holds(before, after) and not _repeats(text, stop, before):
                stop, since_stop = mention, []
            else:
                since_stop.append(mention)
        if stop and not (kept and kept[-1].start > stop.start):
            if self._is_last(text, stop, since_stop):
                kept.append(stop)
            elif not kept:  # After the answer, a part of the walk only explains it.
                kept.append(stop._replace(value=None))
        return kept + [mention for mention in since_stop if self._may_be_last(text, mention)]

    def _is_passed(self, text: str, mention: Mention[str]) -> bool:
        """Whether a colour is on the way, or is the nearest where the farthest is sought."""
        before, after = _sentence(text, mention)
        clause = f"{_CLAUSE_END.split(before)[-1]} {_CLAUSE_END.split(after)[0]}"
        extremes = _extremes(clause)
        if self._last_kind and extremes and self._may_be_last(text, mention):
            return _ON_THE_WAY.holds(before, after) or self._last_extreme[0] not in extremes
        return _ON_THE_WAY.holds(before, after) or bool(re.search("while|whereas", clause))

    def _may_be_last(self, text: str, mention: Mention[str]) -> bool:
        return _may_be_alike(_kind_at(text, mention), self._last_kind)

    def _is_last(self, text: str, stop: Mention[str], later: Sequence[Mention[str]]) -> bool:
        """Whether the walk is over at a stop that the reply does not call its end."""
        if not self._may_be_last(text, stop) or _FIRST_STEP.search(_sentence(text, stop)[0]):
            return False
        if later and later[-1].value == stop.value:
            return True
        kind = _kind_at(text, stop)
        return not _FURTHER_STEP.search(text[stop.end : stop.end + WINDOW_CHARS].lower()) and all(
            kind
            and (own := _kind_at(text, other))
            and _may_be_alike(own, kind)
            and not _STOP.holds(*_sentence(text, other))
            for other in later
        )


def _sentence(text: str, mention: Mention[str]) -> tuple[str, str]:
    before = text[max(mention.start - WINDOW_CHARS, 0) : mention.start]
    after = text[mention.end : mention.end + WINDOW_CHARS]
    return _SENTENCE_END.split(before)[-1].lstrip().lower(), _SENTENCE_END.split(after)[0].lower()


def _repeats(text: str, stop: Mention[str] | None, before: str) -> bool:
    """Whether one step is given a second result."""
    return (
        stop is not None
        and bool(re.search(f"{_MOST}.* is ", before))
        and _sentence(text, stop)[0] == before
    )


def _extremes(text: str) -> list[str]:
    """Whether each superlative in a text means "near" or "far"."""
    return ["near" if word[0] in "cnl" else "far" for word in re.findall(_MOST, text)]


def _may_be_alike(one: frozenset[str], other: frozenset[str]) -> bool:
    return one <= other or other <= one


def _kind_at(text: str, mention: Mention[str]) -> frozenset[str]:
    """The shape and the size of what has a colour, as far as they are said."""
    before, after = _sentence(text, mention)
    if not (named := re.match(rf"(?: \w+)?? ({_KIND})", after)):
        return _kind_sought(before)
    size = re.search(rf"\b{_SIZE},? \Z", before)
    return traits(f"{size[0] if size else ''}{named[1]}")


def _kind_sought(text: str) -> frozenset[str]:
    """That of the last step in a text: "small cube" in "the small cube closest to it"."""
    return traits(next(filter(None, map("".join, reversed(_SOUGHT.findall(text)))), ""))
