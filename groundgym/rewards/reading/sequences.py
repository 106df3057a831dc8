"""Mentions of an option that is several things, or several turns, in order."""

import re
from collections.abc import Mapping, Sequence

from groundgym.rewards.reading import numbers
from groundgym.rewards.reading.choices import Choices
from groundgym.rewards.reading.mentions import Mention

_TURNS = {"left": "left", "right": "right", "back": "back|around"}
_LINK = (
    r"(?:[,;]? (?:and then|then|and|followed by)|[,;]| ?-?>| -|\n-)(?: finally| lastly)? ?"
    r"(?:the |turn )?"
)


def _items(option: str) -> tuple[str, ...]:
    return tuple(item.removeprefix("turn ") for item in re.split(", | then ", option))


class Sequences(Choices):
    """Read by their items, however those are linked. Any other run of them is a wrong answer."""

    def __init__(self, options: tuple[str, ...], question: str) -> None:
        self._runs = [_items(option.strip(" .").lower()) for option in options]
        items = {item for run in self._runs for item in run}
        spellings = {item: re.escape(item) for item in sorted(items, key=lambda i: (-len(i), i))}
        self._spellings = _TURNS if items <= _TURNS.keys() else spellings
        self._item = rf"\b(?:{'|'.join(self._spellings.values())})\b"
        super().__init__(options, question)

    @staticmethod
    def fits(options: Sequence[str]) -> bool:
        """Whether the options are runs of turns, or orders of the same things."""
        runs = [_items(option) for option in options]
        if len(runs) < 2 or min(map(len, runs)) < 2:
            return False
        items = {item for run in runs for item in run}
        are_orders = all(set(run) == items for run in runs)
        is_worded = all(re.fullmatch(r"[a-z][a-z ]+", item) for item in items)
        return items <= _TURNS.keys() or (are_orders and is_worded)

    def _text_patterns(self, texts: Mapping[str, str]) -> str:
        return rf"(?:\bturn )?{self._item}(?:{_LINK}{self._item})+"

    def prepare(self, text: str) -> str:
        return numbers.without_coordinates_or_numbering(super().prepare(text))

    def interpret(self, found: re.Match[str]) -> Mention[str] | None:
        if found["letter"]:
            return super().interpret(found)
        run = tuple(
            next(item for item, words in self._spellings.items() if re.fullmatch(words, said))
            for said in re.findall(self._item, found[0].lower())
        )
        letter = self._letters[self._runs.index(run)] if run in self._runs else None
        return Mention(*found.span(), letter)
