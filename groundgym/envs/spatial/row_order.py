"""Which row of a frozen set an environment plays next, so that a batch plays each row once."""

import itertools
from collections.abc import Hashable, Sequence
from typing import NamedTuple


class Seat(NamedTuple):
    """An environment's place among the `among` that share out one set.

    `evaluate_policy` counts the last environments of a round that it needs only a part of, so
    for Stable-Baselines3 those get the round's first rows: `last_first`.
    """

    place: int = 0
    among: int = 1
    last_first: bool = False


def seats(
    sets: Sequence[Hashable], seeds: Sequence[int | None], *, last_first: bool = False
) -> list[Seat]:
    """Neighbours with the same set share it out, unless their seeds are set apart."""
    offsets = [None if seed is None else seed - n for n, seed in enumerate(seeds)]
    sizes = [len(list(run)) for _, run in itertools.groupby(zip(sets, offsets, strict=True))]
    return [Seat(place, size, last_first) for size in sizes for place in range(size)]


class RowOrder:
    """One environment's way through a set. Its numbers count on past the last row."""

    def __init__(self) -> None:
        self._position: int | None = None
        self._row = 0
        self._follows_step = False

    def next(self, seed: int | None, seat: Seat | None, *, answered: bool) -> int:
        """The row for a reset. `answered` says whether the last one was played."""
        place, among, last_first = seat or Seat()
        # A vector env resets by itself after a step. A reset on top of that must skip no row.
        is_repeat = seat is not None and self._follows_step and not answered
        if seed is not None or self._position is None:
            self._position = self._row = place if seed is None else seed
        elif not is_repeat:
            self._position += among
            self._row = self._position + (among - 1 - 2 * place if last_first else 0)
        self._follows_step = answered and seed is None
        return self._row
