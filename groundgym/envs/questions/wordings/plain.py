"""A question read back into its plainest wording, for networks too small to learn English."""

import re
from functools import cache
from string import Formatter

from groundgym.envs.questions.wordings import lexicon
from groundgym.envs.questions.wordings.voice import OFFERS, Wordings, with_options

_NOUNS = {
    f"{word}{ending}": f"{plain}{ending[-1:]}"
    for plain, (familiar, novel) in lexicon.TABLETOP.items()
    for word in (*familiar, *novel)
    for ending in ("", "es" if word.endswith("x") else "s")
}
_RELATIONS = {
    phrase: familiar[0]
    for familiar, novel in lexicon.RELATIONS.values()
    for phrase in (*familiar, *novel)
}
_OFFER = "|".join(offer for split in OFFERS for offer in split)
_OPTIONS = rf"(?: \(A\) (?P<lettered>.+)| (?:{_OFFER}) (?P<open>.+)\.)?"


def plainly(wordings: Wordings, sentence: str) -> str | None:
    """The first of the wordings, with no synonyms and lettered options. None if none matches."""
    patterns = _patterns((*wordings.familiar, *wordings.novel))
    if not (found := next(filter(None, (each.fullmatch(sentence) for each in patterns)), None)):
        return None
    slots = {
        name: _RELATIONS.get(text) or " ".join(_NOUNS.get(word, word) for word in text.split())
        for name, text in found.groupdict().items()
        if text
    }
    text = ""
    for literal, name, spec, _ in Formatter().parse(wordings.familiar[0]):
        text += literal
        if name and spec == "s":
            text += slots.get(f"{name}_s") or f"{slots[f'{name}_']}s"
        elif name:
            if (key := f"{name}_{spec}") not in slots:  # Such as hops, put in another form.
                return None
            text += slots[key]
    listed = found["lettered"] or found["open"]
    options = re.split(r" \([B-Z]\) |, | or ", listed) if listed else []
    return with_options(text, [" ".join(_NOUNS.get(w, w) for w in o.split()) for o in options])


@cache
def _patterns(templates: tuple[str, ...]) -> list[re.Pattern[str]]:
    """Those with the most words of their own come first, as a slot could swallow any."""
    ranked = sorted(templates, key=lambda each: -len(re.sub(r"\{.*?\}", "", each)))
    return [re.compile(_pattern(template) + _OPTIONS) for template in ranked]


def _pattern(template: str) -> str:
    pattern = ""
    for literal, name, spec, _ in Formatter().parse(template):
        pattern += re.escape(literal)
        if name:
            group = f"?P<{name}_{spec}>"
            words = "|".join(_RELATIONS) if spec == "of" else "[a-z ]+?"
            pattern += f"({'?:' if group in pattern else group}{words})"
    return pattern
