"""Choosing the one answer that a reply commits to, or none."""

import re
from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice

from groundgym.rewards.reading import cues
from groundgym.rewards.reading.claims import Claim, Rank, Stance, agree, is_parallel, read_claims
from groundgym.rewards.reading.commitment import has_finished, refuses
from groundgym.rewards.reading.details import count_among_details, total_of_breakdown
from groundgym.rewards.reading.languages import in_english
from groundgym.rewards.reading.marks import Mark, find_marks, without_json_commentary
from groundgym.rewards.reading.mentions import WINDOW_CHARS, Mention, T, Vocabulary
from groundgym.rewards.reading.text import MENTION, plain_text

MAX_MARKS = 8
# Beyond these only the end of a reply is weighed, and only a labelled or marked answer counts.
MAX_MENTIONS = 300
END_CHARS = 8000
_MARK_DEPTH = 2  # A box inside a tag, and no deeper.
_OFFERED = (Stance.ASSERTED, Stance.TENTATIVE)
_POINT_TAG = re.compile(r"</?(?:points?|tracks)\b[^<>]*+>")


def read_answer(reply: str, vocabulary: Vocabulary[T], question: str = "") -> T | None:
    """The answer of a reply, or None if it gives none or several."""
    text = _POINT_TAG.sub("", without_json_commentary(plain_text(reply)))
    sentences = _sentences_of(question)
    for sentence in sentences:
        if sentence in text.lower():
            text = re.sub(re.escape(sentence), "\n", text, flags=re.IGNORECASE).strip()
    # Definitions stand on a line of their own, before a request that need not be a question.
    requests = [s for s in sentences if s.endswith("?")] or _sentences_of(question.split("\n")[-1])
    asked = " ".join(requests)
    truncated = getattr(reply, "truncated", False)
    line_end = "\n" if truncated and reply.endswith("\n") else ""
    return _read(in_english(text) + line_end, vocabulary, _MARK_DEPTH, asked, truncated)


@lru_cache(maxsize=256)
def _sentences_of(question: str) -> tuple[str, ...]:
    """The sentences that come before a question's options, in lower case."""
    stem = re.split(r"\(?\bA[.):] ", plain_text(question))[0].lower()
    return tuple(s for s in re.split(r"(?<=[.?])\s|\n", stem) if s.count(" ") > 2 and s[-1] in ".?")


def _read(
    text: str, vocabulary: Vocabulary[T], depth: int, question: str, truncated: bool = False
) -> T | None:
    marks = list(islice(find_marks(text), MAX_MARKS + 1)) if depth else []
    if len(marks) > MAX_MARKS or (truncated and marks and not marks[-1].is_closed):
        return None
    text, is_cut = _shortened(_masked(text, marks), vocabulary)
    text = vocabulary.prepare(text)
    if text.count(MENTION) != len(marks):  # A mark stood in a passage that was left out.
        return None
    matches = deque(vocabulary.pattern.finditer(text), maxlen=MAX_MENTIONS)
    mentions = [mention for found in matches if (mention := vocabulary.interpret(found))]
    mentions = list(vocabulary.narrow(text, mentions))

    place = -1
    for mark in marks:
        place = text.index(MENTION, place + 1)
        # "I will use <answer></answer>" offers nothing. As the last word it is a refusal.
        if mark is marks[-1] or vocabulary.pattern.search(mark.content):
            value = _read(mark.content, vocabulary, depth - 1, question)
            mentions.append(Mention(place, place + 1, value, is_marked=True))
    mentions.sort(key=lambda mention: mention.start)

    if not mentions or cues.RETRACTION.search(text[mentions[-1].end :].lower()):
        return None
    claims = read_claims(text, mentions, vocabulary)
    chosen = count_among_details(text, claims, question) or _decide(claims, vocabulary)
    is_cut = is_cut or len(matches) == MAX_MENTIONS
    if chosen is None or (is_cut and chosen.rank < Rank.LABELLED):
        return None
    is_answer = not refuses(text, chosen, vocabulary, question) and (
        has_finished(text, chosen, claims[-1], question, truncated=truncated)
    )
    return chosen.value if is_answer else None


def _masked(text: str, marks: Sequence[Mark]) -> str:
    starts = [0, *(mark.end for mark in marks)]
    ends = [*(mark.start for mark in marks), len(text)]
    return MENTION.join(text[start:end] for start, end in zip(starts, ends, strict=True))


def _shortened(text: str, vocabulary: Vocabulary[T]) -> tuple[str, bool]:
    """The ends of a long text, and whether a candidate was left out with the rest."""
    if len(text) <= 2 * END_CHARS:
        return text, False
    if vocabulary.pattern.search(text, END_CHARS - WINDOW_CHARS, len(text) - END_CHARS + 1):
        return text[-END_CHARS:], True
    return f"{text[:END_CHARS]}\n{text[-END_CHARS:]}", False


def _decide(claims: list[Claim[T]], vocabulary: Vocabulary[T]) -> Claim[T] | None:
    """Read from the last change of mind on. A change of mind has to be firm."""
    restart = max((index for index, claim in enumerate(claims) if claim.corrects), default=0)
    dropped, standing = claims[:restart], claims[restart:]
    chosen = _choose(standing, vocabulary)
    if chosen is None or chosen.rank >= Rank.LABELLED:
        return chosen
    for old in dropped:
        if old.stance in _OFFERED and not agree(old, chosen, vocabulary):
            needed = Rank.STRESSED if old.rank >= Rank.LABELLED else Rank.PLAIN
            if chosen.stance is Stance.TENTATIVE or chosen.rank < needed:
                return None
    return chosen


def _choose(claims: list[Claim[T]], vocabulary: Vocabulary[T]) -> Claim[T] | None:
    live = [claim for claim in claims if claim.stance not in (Stance.DENIED, Stance.ASKED)]
    if not live:
        return None
    top = max(claim.rank for claim in live)
    # Steps of working lead up to the answer, so among them the last one counts.
    floor = Rank.WORKED if Rank.WORKED <= top <= Rank.CONCLUDED else top
    chosen = [claim for claim in live if claim.rank >= floor][-1]
    index = next(index for index, claim in enumerate(claims) if claim is chosen)
    if (
        chosen.stance in _OFFERED
        and not any(_rivals(claim, chosen, vocabulary) for claim in claims[:index])
        and not any(_undercuts(claim, chosen, vocabulary) for claim in claims[index + 1 :])
    ):
        return chosen
    return total_of_breakdown(claims)


def _rivals(earlier: Claim[T], chosen: Claim[T], vocabulary: Vocabulary[T]) -> bool:
    """Whether an earlier claim still stands as another candidate."""
    if earlier.stance in (Stance.DENIED, Stance.ASKED) or agree(earlier, chosen, vocabulary):
        return False
    if chosen.rank >= Rank.LABELLED:
        return earlier.rank == chosen.rank
    if chosen.rank <= Rank.PLAIN:
        return earlier.rank == chosen.rank or is_parallel(earlier, chosen)
    if earlier.clause == chosen.clause and earlier.rank == chosen.rank > Rank.WORKED:
        return True
    is_working = earlier.rank <= Rank.PLAIN and earlier.topic and chosen.topic
    if is_working and earlier.stance is chosen.stance is Stance.ASSERTED:
        return False  # "I see 2 cubes. Another is hidden, so there are 3 cubes."
    if chosen.rank is Rank.CONCLUDED:
        # "Between 2 and 3, so 2.5" settles the doubt. "2. So 3" contradicts itself.
        is_settled = earlier.stance is not Stance.ASSERTED and chosen.stance is Stance.ASSERTED
        if earlier.rank is Rank.CONCLUDED:
            return is_parallel(earlier, chosen) or earlier.is_whole_statement
        return is_parallel(earlier, chosen) and not is_settled
    return (
        is_parallel(earlier, chosen)
        or earlier.is_whole_statement
        or earlier.rank is Rank.STRESSED
        or earlier.stance in (Stance.TENTATIVE, Stance.VAGUE)
        or chosen.stance is Stance.TENTATIVE
    )


def _undercuts(later: Claim[T], chosen: Claim[T], vocabulary: Vocabulary[T]) -> bool:
    """Whether a later claim takes the answer back or adds another."""
    if agree(chosen, later, vocabulary):
        return later.stance is Stance.DENIED
    if later.stance is Stance.DENIED:
        return False
    if later.stance in (Stance.TENTATIVE, Stance.VAGUE, Stance.ASKED):
        return True
    if chosen.rank < Rank.LABELLED and cues.ADDITION.holds(later.before, later.after):
        return True
    return later.rank >= Rank.CONCLUDED or later.is_whole_statement or is_parallel(later, chosen)
