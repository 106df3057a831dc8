"""What a reply does with each mention: how firmly it offers it, and how prominently.

The rules see the reply in lower case with every mention replaced by §, so that one set serves all
answer types: "There are 3 cubes, not 4" is "there are § cubes, not §".
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import Generic

from groundgym.rewards.reading import cues
from groundgym.rewards.reading.mentions import WINDOW_CHARS, Mention, T, Vocabulary
from groundgym.rewards.reading.text import MENTION
from groundgym.rewards.reading.things import SYNONYMS


class Stance(Enum):
    """How firmly a mention is offered."""

    ASSERTED = auto()
    TENTATIVE = auto()  # "maybe 3"
    LISTED = auto()  # "2, 3, 4"
    VAGUE = auto()  # "3 or 4", "3-4", "at least 3"
    DENIED = auto()  # "not 3"
    ASKED = auto()  # "is it 3?", "whether it is 3", "at first glance 3"


class Rank(IntEnum):
    """How plainly a mention is presented as the answer."""

    DETAIL = auto()  # "..., because 2 are red"
    PLAIN = auto()  # "I see 2 red cubes"
    WORKED = auto()  # "dx = 2"
    STRESSED = auto()  # "3", "3 in total", "B is closest"
    CONCLUDED = auto()  # "so 3"
    LABELLED = auto()  # "the answer is 3"
    FINAL = auto()  # "final answer: 3", a tag, a box or a JSON field


@dataclass(eq=False)
class Claim(Generic[T]):
    """A mention in its context."""

    mention: Mention[T]
    before: str
    after: str
    """The rest of its sentence on each side, as a `Cue` takes it."""
    gap: str
    """The text since the mention before."""
    clause: int
    """Where its clause starts. Mentions that share one "so" have the same."""
    topic: frozenset[str] = frozenset()
    """The words that say what it is about. Empty if it can only be about the question."""
    stance: Stance = Stance.ASSERTED
    rank: Rank = Rank.FINAL
    corrects: bool = False
    """Whether "wait" or the like stands between it and the mention before."""

    @property
    def value(self) -> T | None:
        """What it offers."""
        return self.mention.value

    @property
    def is_whole_statement(self) -> bool:
        """Whether its topic is one noun that ends the sentence, as in "there are 3 cubes"."""
        is_part = MENTION in self.before and _PHRASE_BREAK.search(self.gap)
        return len(self.topic) == 1 and not is_part and bool(cues.NOUN_ONLY.fullmatch(self.after))


_SENTENCE_END = re.compile(r"[.!?]+(?=[\s\"')]|\Z)|[\n;]")
_WORD = re.compile(r"[a-z0-9][\w^']*")
_PHRASE_BREAK = re.compile(r"[,:(]| - |\b(?:and|but|because|since|while)\b")
_LIST_THEN_LINE = re.compile(r"^[-|].*\n[^-|\n].*\Z", re.MULTILINE)


def read_claims(
    text: str, mentions: Sequence[Mention[T]], vocabulary: Vocabulary[T]
) -> list[Claim[T]]:
    """A claim for each mention, in order."""
    starts = [0, *(mention.end for mention in mentions)]
    ends = [*(mention.start for mention in mentions), len(text)]
    gaps = [text[start:end].lower() for start, end in zip(starts, ends, strict=True)]
    skeleton = MENTION.join(gaps)

    claims: list[Claim[T]] = []
    place = -1
    for mention, gap in zip(mentions, gaps, strict=False):
        place += len(gap) + 1
        window = skeleton[max(place - WINDOW_CHARS, 0) : place] + MENTION
        before = _SENTENCE_END.split(window)[-1][:-1].lstrip()
        after = skeleton[place + 1 : place + 1 + WINDOW_CHARS]
        if end := _SENTENCE_END.search(after):
            after = after[: end.end()]
        claim = Claim(mention, before, after, gap[-WINDOW_CHARS:], place - len(_clause(before)))
        claim.stance = _stance(claim)
        if not mention.is_marked:
            claim.topic = _topic(claim) if vocabulary.has_topics else frozenset()
            claim.rank = _rank(claim, vocabulary, bool(_LIST_THEN_LINE.search(window)))
        if claims:
            claim.corrects = bool(cues.CORRECTION.search(claim.gap))
            _link(claims[-1], claim, vocabulary)
        claims.append(claim)
    return claims


def agree(first: Claim[T], second: Claim[T], vocabulary: Vocabulary[T]) -> bool:
    """Whether the second claim gives the first one's value again."""
    if first.value is None or second.value is None:
        return False
    return vocabulary.same(first.value, second.value)


def is_parallel(other: Claim[T], chosen: Claim[T]) -> bool:
    """Whether two claims speak of the same thing."""
    return not other.topic or other.topic == chosen.topic


def _clause(before: str) -> str:
    """The text since the last "so" or the like, or else since the start of the sentence."""
    return cues.INFERENCE.split(before)[-1]


def _topic(claim: Claim[T]) -> frozenset[str]:
    earlier, has_mention, before = _clause(claim.before).rpartition(MENTION)
    if has_mention:
        # In "2 red and 1 blue", "red" is the topic of the first number only.
        before = _PHRASE_BREAK.split(before.rstrip("("))[-1] if before.strip(" ,") else earlier
    after = cues.LIST_TAIL.sub("", claim.after).partition(MENTION)[0]
    after = _PHRASE_BREAK.split(cues.INFERENCE.split(after)[0].lstrip("):- "))[0]
    return topic_words(f"{before} {after}")


def topic_words(text: str) -> frozenset[str]:
    """The words of a lower-case text that say what it is about, in the singular."""
    words = (word.removesuffix("s") for word in set(_WORD.findall(text)) - cues.FILLER)
    return frozenset(SYNONYMS.get(word, word) for word in words)


def _stance(claim: Claim[T]) -> Stance:
    before, after = _clause(claim.before), claim.after
    if cues.BOUND.holds(before, after) or cues.ALTERNATIVE.holds(before, after):
        return Stance.ASKED if cues.QUESTION.holds(before, after) else Stance.VAGUE
    if cues.DENIAL.holds(before, after):
        return Stance.DENIED
    if claim.mention.is_marked:
        return Stance.ASSERTED
    if cues.QUESTION.holds(before, after):
        return Stance.ASKED
    if cues.REFUSAL_THEN_GUESS.search(claim.gap) and not cues.LABEL.holds(before, after):
        return Stance.VAGUE
    is_another = cues.AS_WELL.holds(before, after) and not cues.STATEMENT.holds(before, after)
    return Stance.TENTATIVE if is_another or cues.DOUBT.holds(before, after) else Stance.ASSERTED


def _rank(claim: Claim[T], vocabulary: Vocabulary[T], follows_list: bool) -> Rank:
    before, after, clause = claim.before, claim.after, _clause(claim.before)
    own = before.rpartition(MENTION)[2]
    is_explanation = cues.EXPLANATION.holds(clause, after) and not cues.LABEL.holds(own, after)
    if is_explanation or (claim.mention.is_minor and claim.topic):
        return Rank.DETAIL
    if not cues.LEADS_ON.holds(before, after):
        if cues.FINAL_LABEL.holds(before, after):
            return Rank.FINAL
        if cues.LABEL.holds(before, after):
            return Rank.LABELLED
    if clause != before:
        return Rank.CONCLUDED
    is_bare = MENTION not in before and not claim.topic
    sums_up = follows_list and cues.STATEMENT.holds(before, after)
    if is_bare or sums_up or vocabulary.stress.holds(before, after):
        return Rank.STRESSED
    return Rank.WORKED if cues.EQUALS.holds(before, after) else Rank.PLAIN


def _link(first: Claim[T], second: Claim[T], vocabulary: Vocabulary[T]) -> None:
    """Let neighbours such as "3 or 4", "3-4" and "A, C" share their stance."""
    gap = second.gap
    is_breakdown = gap == " - " and MENTION in second.after  # "3 - 2 red and 1 blue"
    is_range = cues.RANGE_GAP.fullmatch(gap) and not is_breakdown
    is_choice = cues.OR_GAP.fullmatch(gap)
    is_list = not second.mention.is_marked and (
        cues.LIST_GAP.fullmatch(gap) or (first.stance is Stance.LISTED and gap == "\n")
    )
    if not (is_range or is_choice or is_list) or Stance.ASKED in (first.stance, second.stance):
        return
    if agree(first, second, vocabulary):
        if is_list and first.stance is not Stance.ASSERTED:
            second.stance = first.stance
    elif first.stance is Stance.DENIED:
        second.stance = Stance.DENIED
    elif is_list and Stance.VAGUE not in (first.stance, second.stance):
        first.stance = second.stance = Stance.LISTED
    else:
        first.stance = second.stance = Stance.VAGUE
