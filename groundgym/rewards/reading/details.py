"""The count that answers the question, told from the counts that only add detail to it."""

import re

from groundgym.rewards.reading import cues
from groundgym.rewards.reading.claims import Claim, Rank, Stance, is_parallel, topic_words
from groundgym.rewards.reading.mentions import Cue, T
from groundgym.rewards.reading.things import SHAPE, traits

_PLACE = re.compile(
    r"\b(?:left|right|front|behind|back|middle|cent[er]+|row|side|\w+ground|frame|first|so far)\b"
)
_OPPOSITE = {"left": "right", "right": "left", "front": "behind", "behind": "front"}
_ADDS_TO_IT = re.compile(r"\b(?:another|also|too|as well|more|plus)\b", re.IGNORECASE)
_SOME_OF_THEM = Cue(
    before=r"\b(?:of|among) (?:them|these|those),? (?:only |just )?",
    after=r" (?:of (?:them|these|those|which|the)|is|are|was|were|has|have|sits?|stands?|lies?)\b",
)
_BESIDE_THE_POINT = Cue(
    before=r"^(?:each|they|their|for (?:reference|context|comparison))\b[^:]*"
    r"|\b(?:(?:not|\w+n't) (?:count|includ)|exclud|ignor)\w* .*",
    after=r"[^§]*\b(?:(?:not|\w+n't) (?:count|includ)|exclud"
    r"|(?:other|different) (?:colou?r|shape))",
)
_OTHER_THINGS = Cue(before=r"\b(?:also|besides|in addition)\b.*") | cues.AS_WELL
_WITHOUT_A_NOUN = Cue(
    after=r"(?! \w)| (?:more|in|on|at|behind|near|to|by|that|which|next|\w+ one)\b"
)
_ANY_THING = frozenset({"object", "item", "thing", "shape"})
_WHOLE_SCENE = _ANY_THING | {"ha", "contain", "hold", "show", "overall", "whole", "entire"}
_WHOLE_SCENE |= {"number", "on", "floor", "present", "counting", "every", "everything"}


def counts_a_part(claim: Claim[T], question: str) -> bool:
    """Whether a count is held to a place or a kind of thing that the question does not name."""
    phrase, *more = re.split(r"\b(?:and|plus)\b", re.split(r"[:(,]| - ", claim.after)[0])
    if not question:  # "Left of the cube" is likely to be the question's own wording.
        return bool(more or _PLACE.search(re.sub(r"\w+ of the|behind the", "", phrase)))
    return (
        bool(claim.topic and not claim.topic & topic_words(question))
        or not traits(phrase) <= traits(question)
        or any(place not in question for place in _PLACE.findall(claim.before + phrase))
    )


def counts_another_shape(claim: Claim[T], question: str) -> bool:
    """Whether it counts spheres, say, where the question speaks only of cubes."""
    counted = re.match(rf" (?:\w+ )??({SHAPE})", claim.after)
    asked = re.search(rf"\b{SHAPE}e?s\b", question)
    return bool(counted and asked and not traits(counted[1]) <= traits(question))


def count_among_details(text: str, claims: list[Claim[T]], question: str) -> Claim[T] | None:
    """The 4 of "There are 4 cubes. Two are red." and of "I see 9 objects. 4 are cubes."."""
    first = claims[0]
    others = [claim for claim in claims if claim.value != first.value]
    if (
        not others
        or (first.before and not question and not cues.STATEMENT.holds(first.before, ""))
        or any(claim.mention.tally is None for claim in (first, *others))
        or any(claim.stance is not Stance.ASSERTED or claim.corrects for claim in claims)
        or any(claim.rank >= Rank.CONCLUDED for claim in others)
    ):
        return None
    asked = topic_words(question)
    parts = [c for c in others if _fits_in(c, first) and _SOME_OF_THEM.holds(c.before, c.after)]
    lacking = asked - first.topic - _WHOLE_SCENE if first.topic else frozenset()
    narrower = [claim for claim in others if claim.topic & lacking]
    if narrower or _counts_everything(first):
        picked = narrower or [part for part in parts if not part.topic & cues.HIDDEN]
        return picked[0] if len(picked) == 1 and picked[0] in parts else None
    if counts_a_part(first, question):
        return None
    is_closed = not _ADDS_TO_IT.search(text, first.mention.end)
    is_explained = all(
        other in parts
        or (is_closed and _counts_everything(other) and _fits_in(first, other))
        or _counts_something_else(other, first, asked)
        for other in others
    )
    return first if is_explained else None


def total_of_breakdown(claims: list[Claim[T]]) -> Claim[T] | None:
    """The total in "3 cubes. 2 are red and 1 is blue", whether it comes first or last."""
    if len(claims) < 3 or any(claim.stance is not Stance.ASSERTED for claim in claims):
        return None
    for total, parts in ((claims[0], claims[1:]), (claims[-1], claims[:-1])):
        if (
            len({part.topic for part in parts}) == len(parts)
            and all(part.rank < Rank.LABELLED and part.mention.tally is not None for part in parts)
            and (total.rank is Rank.CONCLUDED or not any(is_parallel(p, total) for p in parts))
            and sum(part.mention.tally or 0 for part in parts) == total.mention.tally
        ):
            return total
    return None


def _fits_in(part: Claim[T], whole: Claim[T]) -> bool:
    return (part.mention.tally or 0) <= (whole.mention.tally or 0)


def _counts_everything(claim: Claim[T]) -> bool:
    return bool(claim.topic & {*_ANY_THING, "whole", "entire"}) and claim.topic <= _WHOLE_SCENE


def _counts_something_else(other: Claim[T], first: Claim[T], asked: frozenset[str]) -> bool:
    around = other.before, other.after
    side = next(iter(_PLACE.findall(first.after)), "")
    if _OPPOSITE.get(side) in _PLACE.findall("".join(around)) and side not in "".join(around):
        return True
    if not other.topic or _WITHOUT_A_NOUN.holds(*around) or other.topic & cues.HIDDEN:
        return False
    if other.rank is Rank.DETAIL or _BESIDE_THE_POINT.holds(*around):
        return other.topic != first.topic
    if asked:  # It lacks a word of the question that the first count has.
        lacking = (first.topic or asked) & asked - other.topic - _WHOLE_SCENE
        return bool(lacking) and not (_counts_everything(other) or _SOME_OF_THEM.holds(*around))
    is_wider = other.topic - _WHOLE_SCENE < first.topic and other.before.startswith("the ")
    return is_wider or (_OTHER_THINGS.holds(*around) and other.topic & first.topic <= _ANY_THING)
