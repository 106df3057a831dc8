"""Mentions of yes and no."""

import re

from groundgym.rewards.reading.mentions import Cue, Mention, Vocabulary, surroundings

# Any other word after "no" makes it a determiner, as in "no other object".
_NO_AS_AN_ANSWER = Cue(
    before=r"\byes (?:and |or )?",
    after=r"(?![- ]?[a-z0-9])| (?:it|its|they|there|the|this|that|i|because|since|as|is|or|and|but"
    r"|not|if|otherwise|yes|no|maybe|perhaps|given|based|would|seems"
    r"|from|in|for|on|when|by|to|with|at|too|also|then|though|either|vs|versus|answer(?=:))\b",
)
_TRUTH_VALUE_IN_A_PHRASE = Cue(after=r" (?!or\b|and\b|because|since|if\b|true|false)[a-z]")
# With two answers to choose from, "maybe yes" and "yes if it is taller" say nothing.
_MERELY_POSSIBLE = Cue(
    before=r"\b(?:maybe|perhaps|possibly|(?:could|might|may) be),? ",
    after=r"""["']? (?:only )?(?:if|provided)\b""",
)
_ECHOED_INSTRUCTION = re.compile(
    r"(?:\b(?:answer|respond|reply)(?:ing)?(?: only| just)?(?: with)?(?: an?)? |(?<=\?) \(?)"
    r"""["']?yes["']?(?: or |/)["']?no\b["')]?|\byes(?:[- ]or[- ]|/)no question""",
    re.IGNORECASE,
)


class YesNo(Vocabulary[str]):
    """Yes, no, their informal spellings, true and false."""

    pattern = re.compile(
        r"\b(?:(?P<yes>yes|yeah|yep|yup|true)|no|nope|false)\b", re.IGNORECASE | re.ASCII
    )
    stress = Cue()
    has_topics = False

    def prepare(self, text: str) -> str:
        return _ECHOED_INSTRUCTION.sub(" ", text)

    def interpret(self, found: re.Match[str]) -> Mention[str] | None:
        word, around = found[0].lower(), surroundings(found)
        if word == "no" and not _NO_AS_AN_ANSWER.holds(*around):
            return None
        if word in ("true", "false") and _TRUTH_VALUE_IN_A_PHRASE.holds(*around):
            return None
        if _MERELY_POSSIBLE.holds(*around):
            return Mention(*found.span(), None)
        return Mention(*found.span(), "yes" if found["yes"] else "no")
