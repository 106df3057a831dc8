"""Whether a reply stands by the answer that it names: it may refuse, or break off."""

import re

from groundgym.rewards.reading import cues
from groundgym.rewards.reading.claims import Claim, Rank, topic_words
from groundgym.rewards.reading.details import counts_a_part, counts_another_shape
from groundgym.rewards.reading.languages import is_unknown
from groundgym.rewards.reading.mentions import WINDOW_CHARS, T, Vocabulary
from groundgym.rewards.reading.text import MENTION
from groundgym.rewards.reading.things import traits

_CANNOT = (
    r"(?:can't|cannot|can not|couldn't|could not|unable to|not able to|impossible to"
    r"|not possible to|no way (?:to|of)|(?:not|\w+n't)(?: have)? enough \w+ to|insufficient \w+ to"
    r"|too \w+ (?:for me )?to|(?:don't|do not) have the \w+ to|(?:decline|refuse) to|won't|will not"
    r"|would need [\w ]{1,30}? to)(?: \w+ly)?(?: be)?"
)
_JUDGE = (
    r"(?:tell|say|know|determine|answer|judge|count|measure|estimate|assess|decide|help|assist"
    r"|identify|compare|provide|give|(?:make|work|figure) out|guess|pick|choose)\w*\b"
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
    rf"|(?:no|without(?: seeing)?|forgot to \w+|(?:not|\w+n't)(?: been)? (?:given|sent|shown)"
    r"|(?:please|you|just) (?:re-?)?(?:upload|attach|share|provide|send)(?: me)?) "
    rf"{_A}{_PICTURE}|text-(?:only|based)|no vision"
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
_HESITATION = re.compile(
    rf"\b(?:(?:hard|difficult) to {_JUDGE}|unclear|not sure|unsure|(?:not|\w+n't)(?: have)? enough)"
)
_INABILITY = re.compile(
    rf"\bi(?:'m| am)? (?:{_CANNOT}|don't|do not|lack|have no)\b{_NOT_ONLY_EXACTLY}"
)
# What a refusal after the answer may be about instead: "Yes. I can't tell how far."
_ANOTHER_MATTER = re.compile(
    rf"(?:[.!;] |\n|\b(?:but|though|although) )(?:\w+, )?(?:i|it)(?:'m|'s| am| is)? "
    rf"{_CANNOT} {_JUDGE} (?:by )?((?:how|what|why|its|their|the (?=\w+ of))\b[^.,;\n]{{0,80}})"
)
_GUESS = re.compile(r"\b(?:guess|estimate|i(?:'d| would) say|go with|i think|i believe)\b")
_ALL_THE_SAME = re.compile(rf"\b(?:but|however|still|though)\b|{_GUESS.pattern}")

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
_GOES_ON = re.compile(
    r"\b(?:but|however|though|yet|in 3d|also|another|more|next(?! to)|now|then|plus|let me|let's"
    r"|need to|should|accounting|adjusting|there(?:'s| is| are)|i (?:can )?(?:see|notice))\b"
)
_SUPPOSES = re.compile(
    r"\b(?:if|unless|when|otherwise|assuming|suppose|in (?:that|which) case|would mean|tentative"
    r"|preliminary|provisional|but (?:let|i (?:need|should)))\b"
)
_FIRST_ITEM = re.compile(r"\(?[1a][.)] ")


def refuses(text: str, chosen: Claim[T], vocabulary: Vocabulary[T], question: str) -> bool:
    """Whether the reply declines to answer, and does not go on to do so all the same."""
    lead, rest = text[: chosen.mention.start].lower(), text[chosen.mention.end :].lower()
    if chosen.rank >= Rank.LABELLED or (not lead and rest in ("", ".")):
        return False
    if chosen.rank <= Rank.PLAIN and not vocabulary.is_relevant(f"{lead}{MENTION}{rest}"):
        return True
    if text[chosen.mention.start].isdigit() and is_unknown(lead, rest, question):
        return True
    if chosen.mention.tally and counts_another_shape(chosen, question):
        return True
    aside = _ANOTHER_MATTER.search(rest)
    if aside and _is_direct(chosen, question):
        is_the_question = re.search(rf"\b(?:{vocabulary.subject}|{_PICTURE})\b", aside[1])
        if not (is_the_question or " ".join(aside[1].split()[:2]) in question):
            rest = rest.replace(aside[0], "")
    *blind, since = _BLIND.split(lead)
    if (blind and not _GUESS.search(since)) or _BLIND.search(rest) or _REFUSAL.search(rest):
        return True
    # The firmer the refusal, the plainer the answer that follows it has to be.
    if _is_last_word(_REFUSAL, lead):
        is_picked = vocabulary.stress.holds(chosen.before, chosen.after)
        return not (chosen.rank >= Rank.CONCLUDED or (is_picked and _is_direct(chosen, question)))
    if _is_last_word(_HESITATION, lead):
        return chosen.rank < Rank.STRESSED
    return _is_last_word(_INABILITY, lead) and not _is_direct(chosen, question)


def _is_last_word(refusal: re.Pattern[str], lead: str) -> bool:
    """Whether a refusal comes before the answer, with no "but" or "my guess" in between."""
    *earlier, since = refusal.split(lead)
    return bool(earlier) and not _ALL_THE_SAME.search(since)


def has_finished(
    text: str, chosen: Claim[T], last: Claim[T], question: str, *, truncated: bool
) -> bool:
    """Whether the reply had given its answer where it ends. `last` is its last claim."""
    if chosen.rank <= Rank.STRESSED and cues.PARTIAL.holds(chosen.before, chosen.after):
        return False
    tail = text[last.mention.end :].lower()
    if not (truncated or _breaks_off(text.lower(), tail, chosen)):
        return True
    if cues.CORRECTION.search(tail) or _SUPPOSES.search(chosen.before + chosen.after):
        return False
    if chosen.mention.is_marked:
        return True
    if chosen.rank >= Rank.LABELLED:
        # A full stop that ends the text after a digit may be a decimal point.
        is_finished = _FINISHED.match(text[chosen.mention.end - 1 :][:WINDOW_CHARS])
        return not truncated or bool(is_finished)
    lead, rest = text[: chosen.mention.start].lower(), text[chosen.mention.end :].lower()
    if _FIRST_ITEM.match(text.lower()) or lead != chosen.before or lead.startswith("- "):
        return False  # Otherwise the answer has to stand in the opening sentence.
    if lead in ("", "(") and (_OPENING_ANSWER.match(rest) or chosen.value in ("yes", "no")):
        return bool(rest) and not rest.startswith((", i understand", ", i can see both"))
    is_over = re.search(r"[.!:]\s+\S|\n\S|\bbecause\b", rest[: len(chosen.after) + 2])
    # Without the question, "There are 3 cubes." may be the first step of a longer count.
    is_answer = (question or chosen.rank >= Rank.STRESSED) and _is_direct(chosen, question)
    return bool(is_over and is_answer) and not _GOES_ON.search(rest)


def _is_direct(claim: Claim[T], question: str) -> bool:
    """Whether a claim is put as the answer to the whole question."""
    if claim.mention.tally is None:
        is_on_topic = "from" in claim.topic and claim.topic - {"from"} <= topic_words(question)
        return claim.rank >= Rank.STRESSED or is_on_topic
    if claim.topic and not traits(question) <= traits(claim.before + claim.after):
        return False
    is_stated = not claim.before or cues.STATEMENT.holds(claim.before, claim.after)
    return (is_stated or claim.rank >= Rank.STRESSED) and not counts_a_part(claim, question)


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
