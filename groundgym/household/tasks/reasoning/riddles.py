"""Pairs of needs that only one of the things on show meets."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations
from typing import NamedTuple

import numpy as np

from groundgym.household.home.rooms import one_of
from groundgym.household.tasks.wording import worded

ON_SHOW = 4


class Need(NamedTuple):
    """Ways to say one thing, the kinds that plainly meet it and those that plainly do not."""

    wordings: Sequence[str]
    met_by: Set[str]
    failed_by: Set[str]


@dataclass(frozen=True, kw_only=True)
class Trait:
    """What some kinds have, and ways to ask for it or to rule it out.

    The first of each list is the saved episodes', and training has the others.
    A kind that people could disagree about is `unclear`, and the trait then never decides its case.
    """

    of: Set[str]
    unclear: Set[str] = frozenset()
    wanted: Sequence[str] = ()
    unwanted: Sequence[str] = ()

    def needs(self, kinds: Sequence[str]) -> Iterator[Need]:
        without = set(kinds) - self.of - self.unclear
        if self.wanted:
            yield Need(self.wanted, self.of, without)
        if self.unwanted:
            yield Need(self.unwanted, without, self.of)


class Riddle(NamedTuple):
    shown: list[str]  # In a random order.
    answer: str
    text: str


@dataclass(frozen=True, kw_only=True)
class Topic:
    """Kinds of thing to choose among, where they are put out, and what can be said about them."""

    furniture: str
    instruction: str
    kinds: Sequence[str]
    traits: Sequence[Trait]

    @cached_property
    def _pairs(self) -> list[tuple[Need, Need]]:
        """Those that several kinds meet, so that the words alone do not give the answer."""
        needs = [need for trait in self.traits for need in trait.needs(self.kinds)]
        return [(a, b) for a, b in combinations(needs, 2) if len(a.met_by & b.met_by) > 1]

    def pairs_for(self, answer: str, shown: Sequence[str]) -> list[tuple[Need, Need]]:
        """The pairs that rule out all on show but the answer, where neither need does so alone."""
        others = set(shown) - {answer}
        return [
            (a, b)
            for a, b in self._pairs
            if answer in a.met_by
            and answer in b.met_by
            and others <= a.failed_by | b.failed_by
            and others & a.met_by
            and others & b.met_by
        ]

    def draw(self, rng: np.random.Generator) -> Riddle:
        """Any of the things on show is as likely to be the answer, so looking alone is no help."""
        while True:
            shown = rng.permutation(self.kinds)[:ON_SHOW].tolist()
            if all(self.pairs_for(kind, shown) for kind in shown):
                break
        answer = one_of(rng, shown)
        needs = one_of(rng, self.pairs_for(answer, shown))
        sentences = [worded(rng, need.wordings) for need in needs]
        rng.shuffle(sentences)
        return Riddle(shown, answer, " ".join(sentences))
