"""Losses for the steps of a reply that give a place: where to look, and numbers that are near."""

import math
import re
from collections.abc import Iterator
from typing import Any

from groundgym._checks import import_extra

torch = import_extra("torch", "grpo")
_NUMBER = re.compile(r"(?<![\d.])(\d)(\.?)(\d)(?![\d.])")  # A place, or a distance under 10 m.
_PLACE_BLUR_PERCENT, _DISTANCE_BLUR_SHARE = 3.0, 0.1


def blurred_digits(step: str) -> Iterator[tuple[int, Any]]:
    """Each digit's index in a step, and how likely each of the ten would be for a near miss.

    A last digit cannot be seen. Taught as it is, its noise drowns what the first has to teach.
    """
    for number in _NUMBER.finditer(step):
        first, value = int(number[1]), int(number[1] + number[3])
        blur = _DISTANCE_BLUR_SHARE * max(value, 1) if number[2] else _PLACE_BLUR_PERCENT
        chances = (-0.5 * ((torch.arange(100) - value) / blur) ** 2).softmax(dim=0).view(10, 10)
        yield number.start(1), chances.sum(dim=1)
        yield number.start(3), chances[first] / chances[first].sum()


def attention_misses(weights: Any, is_picture: Any, places: Any) -> Any:
    """For each token with a place, the cross-entropy from the picture's tokens round that place.

    `weights` is (head, token, token), and `places` (token, 2) is in shares of the picture, or NaN.
    """
    is_placed = ~places[:, 0].isnan()
    if not is_placed.any():
        return weights.new_zeros(0)
    side = math.isqrt(int(is_picture.sum()))
    cells = (places[is_placed] * side - 0.5).clamp(0, side - 1)
    across, down = (1 - (cells[..., None] - torch.arange(side).to(cells)).abs()).relu().unbind(1)
    wanted = (down[:, :, None] * across[:, None]).flatten(1)
    logs = (weights[:, is_placed][..., is_picture].float() + 1e-9).log()
    return -(wanted * logs).sum(dim=2).mean(dim=0)
