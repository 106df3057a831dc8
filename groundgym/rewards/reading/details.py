"""A count that opens a reply, told from the later counts that only add detail to it."""

import re

from groundgym.rewards.reading import cues
from groundgym.rewards.reading.claims import Claim, Rank, Stance, agree
from groundgym.rewards.reading.mentions import Cue, T, Vocabulary

_THE_SCENE_HAS = r"the (?:\w+ )?(?:scene|image|picture|photo|video) (?:has|shows|contains|holds)"
_OPENING = re.compile(
    r"(?:(?:in|from|based on|looking at) th(?:e|is) [\w ]+, )?(?:(?:there(?:'s| is| are)"
    rf"|i (?:can )?(?:see|count|found|counted)|{_THE_SCENE_HAS}|the (?:count|number of [\w ]+) is)"
    r"(?: a total of| exactly| only| just| about)? )?"
)
_GOES_ON_COUNTING = re.compile(
    r"\b(?:and (?!the (?:scene|image))|plus|row|side|foreground|background|frame|first|so far)\b"
    r"|\b(?:on|in|at) (?:the )?(?:left|right|front|back|middle|cent\w+)\b(?! of)"
)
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
_OTHER_THINGS = Cue(before=r"\b(?:also|besides|in addition)\b.*", after=r".*\b(?:as well|too)\W*\Z")
_WITHOUT_A_NOUN = Cue(after=r"(?! \w)| (?:more|in|on|at|behind|near|to|by|that|which|next)\b")
_ANY_THING = frozenset({"object", "item", "thing", "shape"})
_WHOLE_SCENE = _ANY_THING | {"ha", "contain", "hold", "show", "overall", "whole", "entire"}
_WHOLE_SCENE |= {"number", "on", "floor", "present", "counting", "every", "everything"}


def count_among_details(
    text: str, claims: list[Claim[T]], vocabulary: Vocabulary[T], asked: frozenset[str]
) -> Claim[T] | None:
    """The 4 of "There are 4 cubes. Two are red." and of "I see 9 objects. 4 are cubes.".

    `asked` is the topic of the question, if that is known.
    """
    first, *later = claims
    others = [claim for claim in later if not agree(first, claim, vocabulary)]
    if (
        not others
        or not _OPENING.fullmatch(first.before)
        or any(c.value is None or c.stance is not Stance.ASSERTED or c.corrects for c in claims)
        or any(claim.rank >= Rank.CONCLUDED for claim in others)
    ):
        return None
    parts = [
        claim
        for claim in others
        if _fits_in(claim, first, vocabulary) and _SOME_OF_THEM.holds(claim.before, claim.after)
    ]
    narrower = [claim for claim in others if claim.topic & (asked - first.topic - _WHOLE_SCENE)]
    if narrower or _counts_everything(first):
        picked = narrower or [part for part in parts if not part.topic & cues.HIDDEN]
        return picked[0] if len(picked) == 1 and picked[0] in parts else None

    is_off_topic = asked and first.topic and not first.topic & asked
    if is_off_topic or _GOES_ON_COUNTING.search(re.split("[:(]", first.after)[0]):
        return None
    may_be_added_to = bool(_ADDS_TO_IT.search(text, first.mention.end))
    for other in others:
        is_scene = _fits_in(first, other, vocabulary) and (
            (_counts_everything(other) and not may_be_added_to)
            or (re.search(_THE_SCENE_HAS, other.before) and _is_wider(other, first, asked))
        )
        if not (is_scene or other in parts or _is_aside(other, first)):
            return None
    return first


def _fits_in(part: Claim[T], whole: Claim[T], vocabulary: Vocabulary[T]) -> bool:
    if part.value is None or whole.value is None:
        return False
    return vocabulary.is_part(part.value, whole.value)


def _counts_everything(claim: Claim[T]) -> bool:
    return bool(claim.topic & _ANY_THING) and claim.topic <= _WHOLE_SCENE


def _is_wider(other: Claim[T], first: Claim[T], asked: frozenset[str]) -> bool:
    """Whether "5 cubes" drops a word of "3 red cubes" that the question may have had."""
    dropped = first.topic - other.topic
    return other.topic - _WHOLE_SCENE <= first.topic and bool(dropped & (asked or dropped))


def _is_aside(other: Claim[T], first: Claim[T]) -> bool:
    around = other.before, other.after
    if not other.topic or _WITHOUT_A_NOUN.holds(*around) or other.topic & cues.HIDDEN:
        return False
    if other.rank is Rank.DETAIL or _BESIDE_THE_POINT.holds(*around):
        return other.topic != first.topic
    return _OTHER_THINGS.holds(*around) and other.topic & first.topic <= _ANY_THING
