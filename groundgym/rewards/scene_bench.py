"""Spatial Scene Bench's own instructions and scoring, which its published figures come from.

The rule is generous: it takes the first answer that it finds, so it pays hedges and ignores units.
"""

import math
import re
from collections.abc import Sequence

import numpy as np

from groundgym.rewards.reading.numbers import ONES

INSTRUCTIONS = {
    "count": "Answer with a single integer.",
    "yesno": "Answer with yes or no.",
    "choice": "Answer with the letter of the correct option.",
    "numeric": "Answer with a single number.",
}
_WORDS = [*ONES.split(), "twenty"]
# Their rounding errors decide an error that lies exactly on a tolerance.
_TOLERANCES = 1 - np.arange(0.5, 1, 0.05)


def published_accuracy(
    reply: str, *, answer: str, answer_type: str, options: Sequence[str] | None = ()
) -> float:
    """A reply's accuracy as Scene Bench's evaluator gives it: 0 or 1, or MRA for `numeric`."""
    text = _answering_part(reply)
    if answer_type == "yesno":
        return float(re.findall(r"\b(?:yes|no)\b", text.lower())[:1] == [answer])
    if answer_type == "choice":
        return float(_letter(text, options or ()) == answer)
    if answer_type not in INSTRUCTIONS:
        raise ValueError(f"Scene Bench has no rule for {answer_type!r} answers")
    number, truth = _number(text), float(answer)
    if not math.isfinite(number):
        return 0.0
    if answer_type == "count":
        return float(round(number) == truth)
    if truth == 0:
        return float(number == 0)
    error = abs(float(f"{number:.6g}") - truth) / truth
    return float(np.mean(error < _TOLERANCES))


def _answering_part(reply: str) -> str:
    """The last answer block, or else the line after the first "answer is", or else everything."""
    block, start = None, None
    for tag in re.finditer(r"<(/?)answer>", reply, re.IGNORECASE):
        if not tag[1]:
            start = start or tag.end()
        elif start:
            block, start = reply[start : tag.start()], None
    if block is None:
        announced = re.search(r"answer\s*(?::|is)\s*(.+)", reply, re.IGNORECASE)
        block = announced[1] if announced else reply
    return block.strip()


def _number(text: str) -> float:
    """The first number in digits, or else the least one in words, or else NaN."""
    if digits := re.search(r"-?\d+(\.\d+)?", text):
        return float(digits[0])
    words = set(re.findall(r"\w+", text.lower()))
    return next((value for value, word in enumerate(_WORDS) if word in words), math.nan)


def _letter(text: str, options: Sequence[str]) -> str | None:
    """An opening letter, a bracketed one, the only option quoted, or any letter, in that order."""
    marked = re.match(r"\(?([A-D])(?:[\s.:)]|$)", text) or re.search(r"\(([A-D])\)", text)
    quoted = [chr(65 + n) for n, option in enumerate(options) if option.lower() in text.lower()]
    if not marked and len(quoted) == 1:
        return quoted[0]
    found = marked or re.search(r"\b([A-D])\b", text)
    return found[1] if found else None
