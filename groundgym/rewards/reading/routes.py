"""Mentions of a colour in a reply that walks from object to object, where the last stop counts."""

import re
from collections.abc import Sequence

from groundgym.rewards.reading.choices import REFERENCE, Choices
from groundgym.rewards.reading.mentions import WINDOW_CHARS, Cue, Mention

COLOURS = (
    "red|green|blue|yellow|cyan|purple|brown|gr[ae]y|orange|pink|black|white|teal|turquoise"
    "|magenta|violet|gold|silver"
)
_SHAPE = r"(?:cube|sphere|cylinder)"
_LOOK = r"(?:small|large|big|tiny|shiny|matte|metal|metallic|rubber|colou?red)"
_NOUN = rf"(?:[- ]{_LOOK})*(?: (?:{_SHAPE}|one|object|ball))?"
_THE = rf"""(?:(?:the|an?|that|this|{_LOOK}) )*["']?"""
_MOST = r"(?:closest|nearest|f[au]rthest|most distant)"
_IS = r"(?:\b(?:is|be|was|has|it's|that's)(?: \w+ly)?:? |[:=|] ?| - |\()"

_ON_THE_WAY = REFERENCE | Cue(
    before=rf"\b(?:(?:start|begin)\w*(?: (?:point|object|position))?(?: (?:at|from|with|on|is)|:)+"
    rf"|from|via|through|past|beside|behind|near|(?:left|right|front) of|{_MOST}(?: \w+){{0,2}} to"
    rf"|(?:second|next)[- ]{_MOST}.*{_IS}|(?:while|whereas)\b[^,]*) ?{_THE}",
    # "Go to the brown sphere closest to it" is the question's own wording.
    after=rf"{_NOUN} (?:\(start|is (?:the|my|our) start)| {_SHAPE} (?:that is )?{_MOST}",
)
_ENDING = Cue(
    before=r"\b(?:(?:ends?|ending|finish\w*)(?: up)? (?:at|on|with|is)(?: is)?:? "
    rf"|(?:final|last|end|ending|resulting) (?:object|stop|colou?r|one|point|destination)\b"
    rf"(?:(?!{_MOST})[^,])*{_IS}|(?:destination|result|answer) ?{_IS}){_THE}",
    after=rf"{_NOUN} is (?:the (?:final|last|end|answer)|where \w+ end)",
)
_STOP = Cue(
    before=rf"(?:{_MOST}.*{_IS}|[-=]> ?(?:{_SHAPE} ?{_IS})?|\bcolou?r\b[^,]*{_IS}"
    rf"|\b(?:it|that|which|(?:that|this) (?:{_SHAPE}|one|object))(?: would| must)? ?{_IS}"
    r"|\b(?:(?:go(?:es)?|mov\w+|hop|jump|leads?|takes?|brings?|get|then|finally|on)"
    r"(?: me| us| you)? to|arrives? at|lands? (?:on|at)"
    r"|reach(?:es)?|gives?(?: me| us)?|then|finally,?)"
    rf" |\b(?:step|hop) \d: (?:.* to )?"
    rf"|(?:from (?:there|it),?|\bfrom .* to .*{_SHAPE}) to ){_THE}",
    after=rf"{_NOUN}(?: (?:\w+ ){{0,6}}?(?:is|looks|seems|appears|lies|sits|be) (?:\w+ ){{0,3}}?"
    rf"| \(|, (?:which is )?(?:the )?){_MOST}",
)
_ANOTHER_WAY = re.compile(
    r"\b(?:or|either(?! way)|also|alternatively|otherwise|if|unless|maybe|perhaps|possibly|might"
    r"|may|could|equally)\b"
)
_SENTENCE_END = re.compile(r"[.!?;](?!\d)|\n")
_FURTHER_STEP = re.compile(
    rf"(?:[.;\n]|\b(?:and|but|then)\b).*(?:(?<!this ){_SHAPE}.{{0,30}}{_MOST}|{_MOST} {_SHAPE}"
    r"|\b(?:after that|from there|go on|no (?!other|further|more)|(?:don't|do not) see))",
    re.DOTALL,
)
_FIRST_STEP = re.compile(
    r"\b(?:first (?:hop|step|stop|move)|(?:hop|step) 1)\b(?!.*\b(?:and|then)\b)"
)
_SOUGHT = re.compile(
    rf"(?<!from that )(?<!to that )\b({_SHAPE})(?= (?:that is )?{_MOST})|{_MOST} ({_SHAPE})"
)


class Routes(Choices):
    """Choices between colours. A colour that is no option can never be right."""

    stress = _ENDING | _STOP
    asides = Cue()
    others = COLOURS

    def __init__(self, options: tuple[str, ...], question: str) -> None:
        super().__init__(options)
        self._last_shape = _shape_sought(question.lower())

    def narrow(self, text: str, mentions: Sequence[Mention[str]]) -> Sequence[Mention[str]]:
        """Drop the colours that are passed on the way to the last stop."""
        kept: list[Mention[str]] = []  # Letters and endings, which no later step replaces.
        since_stop: list[Mention[str]] = []
        stop = None
        for mention in mentions:
            before, after = _sentence(text, mention)
            is_colour = re.fullmatch(COLOURS, text[mention.start : mention.end].lower())
            is_ending = _ENDING.holds(before, after) or (not mention.start and not after)
            is_firm = not _ANOTHER_WAY.search(before)
            if is_colour and not is_ending and _ON_THE_WAY.holds(before, after):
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
            kept.append(
                stop if self._is_last(text, stop, since_stop) else stop._replace(value=None)
            )
        return kept + since_stop

    def _is_last(self, text: str, stop: Mention[str], later: Sequence[Mention[str]]) -> bool:
        """Whether the walk is over at a stop that the reply does not call its end."""
        shape = _shape_at(text, stop)
        if shape and self._last_shape not in (None, shape):
            return False
        if _FIRST_STEP.search(_sentence(text, stop)[0]):
            return False
        if any(other.value == stop.value for other in later[-1:]):
            return True
        return not _FURTHER_STEP.search(text[stop.end : stop.end + WINDOW_CHARS].lower()) and all(
            shape and _shape_at(text, other) == shape and not _STOP.holds(*_sentence(text, other))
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


def _shape_at(text: str, mention: Mention[str]) -> str | None:
    before, after = _sentence(text, mention)
    named = re.match(rf"(?: \w+)?? ({_SHAPE})", after)
    return named[1] if named else _shape_sought(before)


def _shape_sought(text: str) -> str | None:
    """The shape of the last step in a text: "cube" in "the cube closest to it"."""
    return next(("".join(shapes) for shapes in reversed(_SOUGHT.findall(text))), None)
