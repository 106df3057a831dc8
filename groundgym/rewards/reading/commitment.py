"""Whether a reply stands by the answer that it names: it may refuse, or break off."""

import re

from groundgym.rewards.reading import cues
from groundgym.rewards.reading.claims import Claim, Rank
from groundgym.rewards.reading.mentions import WINDOW_CHARS, T

_CANNOT = (
    r"(?:can't|cannot|can not|couldn't|could not|unable to|not able to|impossible to"
    r"|not possible to|no way (?:to|of)|(?:not|\w+n't)(?: have)? enough \w+ to|insufficient \w+ to"
    r"|too \w+ (?:for me )?to|(?:don't|do not) have the \w+ to|(?:decline|refuse) to|won't|will not"
    r"|would need [\w ]{1,30}? to)(?: \w+ly)?(?: be)?"
)
_JUDGE = (
    r"(?:tell|say|know|determine|answer|judge|count|measure|estimate|assess|decide|help|assist"
    r"|identify|compare|provide|give|make out|work out|guess|pick|choose)\w*\b"
)
_PICTURE = (  # The one that was sent, and not one that hangs in the room.
    r"(?:image|picture|photo|attachment|video|file|visual)s?\b"
    r"(?! (?:frame|cabinet|above|below|over|behind|beside|near|hanging|(?:on|to) the)\b)"
)
_A = r"(?:(?:the|an?|any|this|that|your|attached|uploaded|provided|actual) )*"
_NOT_ONLY_EXACTLY = (
    r"(?![^.,;]{0,40}\b(?:exact|precise|for (?:sure|certain)|certainty|clearly|definitive))"
)
_BLIND = re.compile(
    rf"\b(?:(?:{_CANNOT}|don't|do not|didn't|did not) (?:(?:see|view|open|access|process|load|find"
    rf"|receive|analy[sz]e|interpret|have access to|have|attach|upload)(?:,| or)? )+{_A}{_PICTURE}"
    rf"|(?:no|without(?: seeing)?|forgot to \w+|(?:please|you) (?:re-?)?(?:upload|attach|share"
    rf"|provide|send)) {_A}{_PICTURE}|text-(?:only|based)|no vision"
    r"|(?:can't|cannot) see anything(?: here| in (?:this|your)|\.)"
    rf"|{_PICTURE} (?:\w+ )?(?:did not|didn't"
    rf"|failed to|has not|hasn't) (?:load|upload|come)|{_PICTURE} (?:is|seems|appears)(?: to be)?"
    r" (?:missing|blank|corrupt)|nothing (?:was|is) (?:uploaded|attached)"
    rf"){_NOT_ONLY_EXACTLY}"
)
# It is also matched against what follows the answer, hence the anchors: "No, I'm not sure."
_REFUSAL = re.compile(
    rf"\b(?:{_CANNOT} {_JUDGE}|(?:don't|do not) know|no idea){_NOT_ONLY_EXACTLY}"
    r"|\A(?:, sorry)?, i(?:'m not sure|'m unsure| can't| cannot)\W*\Z"
    r"|\A, i(?:'d be \w+ to| can) help"
    r"|\b(?:please (?:try again|clarify|rephrase)"
    r"|(?:could|can) you (?:please )?(?:clarify|specify))"
)
_HESITATION = re.compile(rf"\b(?:(?:hard|difficult) to {_JUDGE}|unclear|not sure|unsure)")
_GUESS = re.compile(r"\b(?:guess|estimate|i(?:'d| would) say|go with|i think|i believe)\b")
_ALL_THE_SAME = re.compile(r"\b(?:but|however|still|though)\b")

# A last word that no sentence ends in.
_DANGLING = re.compile(
    r"(?:\b(?:the|an?|and|or|but|of|to|with|from|by|for|than|is|are|also|another|plus|be|its|my|which|while"
    r"|whereas|because|since|if|about|then|i|we|me|there's|has|seems|appears|might|may|could|would"
    r"|(?:the|a|another) (?:small|large|other|\w+est))|[,:(=+/-]|->|\.\.\.)\Z"
)
_PLANS = re.compile(
    r"\b(?:let me(?! know)|let's|(?:i|we) (?:still |also |now )?(?:need|have|want) to|i need the"
    r"|i(?:'ll| will) (?:now|next|check|count|look)|(?:next|now|first),? (?:i|we|for)\b"
    r"|moving on|continuing)"
)
_PROSE_ENDS = re.compile(r"(?:[a-z)]|[a-z] [\d.]{1,9})\.\s")
_ITEM = re.compile(r"[-|]|[\w ]{1,20}: [\w%]+\Z")
_FURTHER_CLAUSE = re.compile(r"\b(?:but|though|although|while|whereas)\b|, and\b")
_FINISHED = re.compile(r"[^\n]*(?:\n|[.!]\s|\b(?:because|since)\b)|[^\n]*\D[.!]\Z")
_OPENING_ANSWER = re.compile(r"\)?(?:[.,!]\s|\n| -| because)")
_FIRST_ITEM = re.compile(r"\(?[1a][.)] ")


def stands_by(text: str, chosen: Claim[T], last: Claim[T], *, truncated: bool) -> bool:
    """Whether the claim that was chosen is an answer. `last` is the reply's last claim."""
    lead, rest = text[: chosen.mention.start].lower(), text[chosen.mention.end :].lower()
    tail = text[last.mention.end :].lower()
    if chosen.rank < Rank.LABELLED and _refuses(lead, rest, chosen):
        return False
    if chosen.rank < Rank.STRESSED and cues.PARTIAL.holds(chosen.before, chosen.after):
        return False
    if not (truncated or _breaks_off(text.lower(), tail, chosen)):
        return True
    if cues.CORRECTION.search(tail):
        return False
    if chosen.mention.is_marked:
        return True
    if chosen.rank >= Rank.LABELLED:
        # A full stop that ends the text after a digit may be a decimal point.
        is_finished = _FINISHED.match(text[chosen.mention.end - 1 :][:WINDOW_CHARS])
        return not truncated or bool(is_finished)
    opens = lead in ("", "(") and not _FIRST_ITEM.match(text.lower())
    return opens and bool(_OPENING_ANSWER.match(rest) or (rest and chosen.value in ("yes", "no")))


def _refuses(lead: str, rest: str, chosen: Claim[T]) -> bool:
    """A refusal stands unless the reply goes on to answer all the same."""
    if _BLIND.search(rest) or _REFUSAL.search(rest):
        return True
    for refusal in (_BLIND, _REFUSAL, _HESITATION):
        *earlier, since = refusal.split(lead)
        if earlier and not _GUESS.search(since):
            goes_on = _ALL_THE_SAME.search(since) and not chosen.topic & cues.HIDDEN
            if refusal is _BLIND or not (chosen.rank >= Rank.STRESSED or goes_on):
                return True
    return False


def _breaks_off(text: str, tail: str, chosen: Claim[T]) -> bool:
    """Whether the text itself shows that its writer had not finished."""
    if _DANGLING.search(tail[-WINDOW_CHARS:]):
        return True
    sentences = re.split(r"[.!?]\s|\n", tail)
    if len(sentences) > 1 and _PLANS.search(sentences[-1]) and ":" not in sentences[-1]:
        return True
    if not (text[-1:].isascii() and text[-1:].isalnum()) or "let me know" in sentences[-1]:
        return False
    # The text ends without a full stop, which is usual only for a short answer or a list.
    if chosen.rank < Rank.STRESSED and (_PLANS.search(text) or chosen.before.startswith("- ")):
        return True
    if _ITEM.match(text.rpartition("\n")[2]):
        return False
    is_long = len(sentences) > 1 or tail.count(" ") > 5
    return is_long and bool(_PROSE_ENDS.search(text) or _FURTHER_CLAUSE.search(tail))
