"""RoboSpatial-Home's official rules, quirks included.

They are for comparing with its leaderboard. They pay for scattered points and for "Not sure", so
they are not a training reward.
"""

import ast
import itertools
import math
import re
import warnings
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundgym.rewards.conventions import Point

DEFAULT_POINTS_TO_MATCH = 2
VQA_CATEGORIES = ("configuration", "compatibility")
CATEGORIES = (*VQA_CATEGORIES, "context")
BENCHMARK_ITEMS = {"configuration": 123, "compatibility": 105, "context": 122}
_MAX_LITERAL_CHARS = 20_000

_SIGNED = r"\s*+([-+]?(?:\d++\.?+\d*+|\.\d++))\s*+"
_UNSIGNED = r"\s*+(\d++\.?+\d*+)\s*+"
_ANY_PAIR = re.compile(rf"[(\[]{_SIGNED},{_SIGNED}[)\]]")  # The brackets need not match.
_ROUND_PAIR = re.compile(rf"\({_UNSIGNED},{_UNSIGNED}\)")
_SQUARE_PAIR = re.compile(rf"\[{_UNSIGNED},{_UNSIGNED}\]")


class Ruling(NamedTuple):
    """The official verdict on a reply. `parsed_answer` is as the results file shows it."""

    correct: bool
    parsed_answer: str | None
    is_parsable: bool


UNPARSABLE = Ruling(correct=False, parsed_answer=None, is_parsable=False)


def rule_yes_no(reply: str, answer: str) -> Ruling:
    """Right if the reply starts with the truth, so that "Not sure" counts as no."""
    said = reply.strip().lower()
    return Ruling(said.startswith(answer.strip().lower()), said, is_parsable=bool(said))


def rule_by_mask(
    reply: str, mask: NDArray[np.bool_] | None, points_to_match: int = DEFAULT_POINTS_TO_MATCH
) -> Ruling:
    """The current rule: right if any of the first points, clamped to the image, is on the mask."""
    pairs = ((float(found[1]), float(found[2])) for found in _ANY_PAIR.finditer(reply))
    points = list(itertools.islice(pairs, points_to_match))
    points = points or list(itertools.islice(_literal_points(reply), points_to_match))
    if not points:
        return UNPARSABLE
    correct = mask is not None and _any_on_mask(points, mask)
    return Ruling(correct, str(points[0] if len(points) == 1 else points), is_parsable=True)


def rule_by_polygon(reply: str, answer: str) -> Ruling:
    """The earlier rule: right if the first point is in the polygon through the answer's points."""
    polygon = answer_points(answer)
    if found := _ROUND_PAIR.search(reply) or _SQUARE_PAIR.search(reply):
        point: Point | None = float(found[1]), float(found[2])
    else:
        first_list = reply[reply.find("[") :].partition("]")
        point = next(_literal_points(f"{first_list[0]}]"), None) if first_list[1] else None
    if point is None or len(polygon) < 3:
        return UNPARSABLE
    return Ruling(in_polygon(point, polygon), str(point), is_parsable=True)


def answer_points(answer: str) -> list[Point]:
    """The points of a context answer, in their listed order."""
    return [(float(x), float(y)) for x, y in _ANY_PAIR.findall(answer)]


def in_polygon(point: Point, polygon: Sequence[Point]) -> bool:
    """The even-odd rule: whether a ray to the right crosses an odd number of edges."""
    x, y = point
    crossings = 0
    for (from_x, from_y), (to_x, to_y) in zip(polygon, [*polygon[-1:], *polygon], strict=False):
        if (from_y > y) != (to_y > y):
            crossings += x < from_x + (to_x - from_x) * (y - from_y) / (to_y - from_y)
    return crossings % 2 == 1


def leaderboard_scores(accuracy: Mapping[str, float]) -> tuple[float | None, float | None]:
    """The VQA average and the total from each category's accuracy, or None where one is absent."""
    vqa, total = (
        fmean(accuracy[name] for name in names) if set(names) <= set(accuracy) else None
        for names in (VQA_CATEGORIES, CATEGORIES)
    )
    return vqa, total


def _any_on_mask(points: Sequence[Point], mask: NDArray[np.bool_]) -> bool:
    last_row, last_column = mask.shape[0] - 1, mask.shape[1] - 1
    for x, y in points:
        column, row = x * last_column, y * last_row
        if not (math.isfinite(column) and math.isfinite(row)):
            return False  # The official code fails here and counts the item as wrong.
        # Python's round, which takes a half to the even neighbour.
        if mask[min(max(round(row), 0), last_row), min(max(round(column), 0), last_column)]:
            return True
    return False


def _literal_points(text: str) -> Iterator[Point]:
    """Both rules fall back on reading a Python literal, such as `0.3, 0.4` or `[(1e-1, .5)]`."""
    if len(text) > _MAX_LITERAL_CHARS:
        return
    try:
        with warnings.catch_warnings(action="ignore"):
            pending = [ast.literal_eval(text.strip())]
        while pending:
            match pending.pop():
                case [int() | float() as x, int() | float() as y]:
                    yield float(x), float(y)
                case [*items]:
                    pending += reversed(items)
    except (SyntaxError, ValueError, TypeError, OverflowError, MemoryError, RecursionError):
        return
