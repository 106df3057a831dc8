"""What each token of a chat is to teach: none of a prompt, and more than itself in a place."""

import math
import re
from bisect import bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from groundgym._checks import import_extra
from groundgym.envs.questions.solutions.narrator import SPOT

torch = import_extra("torch", "grpo")
UNTAUGHT = -100
_NUMBER = re.compile(r"(?<![\d.])(\d)(\.?)(\d)(?!\.?\d)")  # A place, or a distance under 10 m.
_PLACE_BLUR_PERCENT, _DISTANCE_BLUR_SHARE = 3.0, 0.1


@dataclass
class Spots:
    """A chat's steps that give a place. Columns count its tokens."""

    task: str
    names: list[str] = field(default_factory=list)
    columns: list[int] = field(default_factory=list)  # Of each name's last token.
    places: list[tuple[float, float]] = field(default_factory=list)  # In shares of the picture.
    remarks: list[str] = field(default_factory=list)  # The words after each place.
    # Each token that the rest of such a step follows, with the column of the step's name.
    readers: dict[int, int] = field(default_factory=dict)
    digits: dict[int, Any] = field(default_factory=dict)  # By column, from `blurred_digits`.

    def heat(self, tokens: int) -> Any:
        """(step, token): each place, shared among the nearest of a square of picture tokens."""
        side = math.isqrt(tokens)
        cells = (torch.tensor(self.places) * side - 0.5).clamp(0, side - 1)
        across, down = (1 - (cells[..., None] - torch.arange(side)).abs()).relu().unbind(1)
        return (down[:, :, None] * across[:, None]).flatten(1)


def labelled(collate: Callable[..., Any], processor: Any, rows: list[dict[str, Any]]) -> Any:
    """TRL's batch, with no loss on later prompts, and with each row's `spots`."""
    chats = [[(turn["role"], turn["content"]) for turn in row["completion"]] for row in rows]
    batch = collate(rows)
    batch["spots"] = [
        _read(processor, labels, turns, row["task"])
        for labels, turns, row in zip(batch["labels"], chats, rows, strict=True)
    ]
    return batch


def blurred_digits(text: str) -> Iterator[tuple[int, Any]]:
    """Each digit's index in a text, and how likely each of the ten would be for a near miss.

    A last digit cannot be seen. Taught as it is, its noise drowns what the first has to teach.
    """
    for number in _NUMBER.finditer(text):
        first, value = int(number[1]), int(number[1] + number[3])
        blur = _DISTANCE_BLUR_SHARE * max(value, 1) if number[2] else _PLACE_BLUR_PERCENT
        chances = (-0.5 * ((torch.arange(100) - value) / blur) ** 2).softmax(dim=0).view(10, 10)
        yield number.start(1), chances.sum(dim=1)
        yield number.start(3), chances[first] / chances[first].sum()


def _read(processor: Any, labels: Any, turns: list[tuple[str, str]], task: str) -> Spots:
    """Also takes the prompts out of `labels`."""
    columns = (labels != UNTAUGHT).nonzero()[:, 0].tolist()
    ids, spots, end = labels[columns].tolist(), Spots(task), 0
    texts = processor.batch_decode([ids[: n + 1] for n in range(len(ids))])
    ends = list(map(len, texts))

    def column(index: int) -> int:
        return int(columns[bisect_right(ends, index)])

    for role, text in turns:
        start = texts[-1].index(text, end)
        end = start + len(text)
        if role == "user":
            labels[column(start) : column(end - 1) + 1] = UNTAUGHT
            continue
        for step in SPOT.finditer(text):
            name = column(start + step.end("name") - 1)
            spots.names.append(step["name"])
            spots.columns.append(name)
            spots.places.append(((int(step["x"]) + 0.5) / 100, (int(step["y"]) + 0.5) / 100))
            spots.remarks.append(re.sub(r"[\d.]", "", step["remark"]))
            opening = start + step.start("x") - 1
            spots.readers |= dict.fromkeys(
                range(column(opening), column(start + step.end() - 1)), name
            )
            for index, chances in blurred_digits(texts[-1][opening : start + step.end()]):
                spots.digits[column(opening + index)] = chances
    return spots
