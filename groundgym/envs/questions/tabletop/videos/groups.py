"""Looks under which each of several descriptions fits just the objects chosen for it."""

from functools import cache
from itertools import product
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.questions.difficulty import DIFFICULTIES
from groundgym.envs.questions.tabletop.held_out import HELD_OUT
from groundgym.envs.questions.tabletop.videos.filmed import USUAL_KINDS
from groundgym.envs.questions.tabletop.videos.shot import Seen
from groundgym.envs.questions.tabletop.words import Description, Look, draw_description, fits
from groundgym.scenes.samplers import ATTRIBUTES

_LOOKS = [
    kind | {"size": size, "material": material}
    for kind, size, material in product(USUAL_KINDS, ATTRIBUTES["size"], ATTRIBUTES["material"])
]
_WEIGHTS = {"color": 4, "shape": 4, "size": 2, "material": 1}  # In telling two objects apart.
_UNLIKE = 7  # Two looks of no more likeness differ in colour or shape.
_NOISES = np.linspace(0.2, 2, 96)[:, None]  # Each gives one set of members to choose from.
_TOLERANCE = 1.0  # In sightings.


class Showing(NamedTuple):
    """How a group should show: so often in all, in nearly every frame, and at most `at_once`."""

    sightings: int
    at_once: int


class Groups:
    """The looks that objects may still have, which each added group narrows."""

    def __init__(self, rng: np.random.Generator, seen: Seen) -> None:
        self._rng, self._seen = rng, seen
        self._open = np.ones((len(seen), len(_LOOKS)), np.bool_)

    def add(self, group: Description, count: int, showing: Showing, slack: float = 0.0) -> bool:
        """Make a description fit `count` objects that show about as asked, if the looks allow."""
        fitting = _fitting(*group.items())
        may, must = self._open @ fitting, ~(self._open @ ~fitting)
        if not must.sum() <= count <= may.sum():
            return False
        unsuited = np.abs(np.log(self._seen.sum(axis=1) * count / showing.sightings))
        noise = self._rng.random((len(_NOISES), len(may))) * _NOISES
        keys = np.where(must, -np.inf, np.where(may, unsuited + noise, np.inf))
        subsets = np.argsort(keys, axis=1)[:, :count]
        shown = self._seen[subsets].sum(axis=1)
        most = shown.max(axis=1)
        misfit = np.abs(shown.sum(axis=1) - showing.sightings) + 0.5 * (shown == 0).sum(axis=1)
        misfit += np.where(most < count, (most - showing.at_once).clip(0), np.inf)
        if misfit.min() > _TOLERANCE + slack:
            return False
        is_member = np.zeros((len(may), 1), np.bool_)
        is_member[subsets[misfit.argmin()]] = True
        self._open &= is_member == fitting
        return True

    def draw_looks(self, dice: Random) -> list[Look]:
        """A look for each object, as unlike as may be those in its own frames and the next."""
        frames, chosen = np.arange(self._seen.shape[1]), dict[int, int]()
        are_neighbors = self._seen @ (np.abs(frames[:, None] - frames) <= 1) @ self._seen.T
        for n in np.argsort(self._open.sum(axis=1), kind="stable").tolist():
            near = [look for other, look in chosen.items() if are_neighbors[n, other]]
            likeness = _likeness()[near].max(axis=0, initial=_UNLIKE)
            least = likeness[self._open[n]].min()
            chosen[n] = dice.choice(np.flatnonzero(self._open[n] & (likeness == least)).tolist())
        return [dict(_LOOKS[chosen[n]]) for n in range(len(chosen))]


def draw_group(dice: Random) -> Description:
    """A description that no held-out look fits by its colour.

    It has one or two attributes. With three, members are near twins and leave no room for rivals.
    """
    while True:
        group = draw_description(dice, DIFFICULTIES["medium"])
        shapes = [group["shape"]] if "shape" in group else HELD_OUT
        if not any(group.get("color") in HELD_OUT[shape] for shape in shapes):
            return group


@cache
def _fitting(*attributes: tuple[str, str]) -> NDArray[np.bool_]:
    return np.array([fits(look, dict(attributes)) for look in _LOOKS])


@cache
def _likeness() -> NDArray[np.int64]:
    columns = {name: np.array([look[name] for look in _LOOKS]) for name in _WEIGHTS}
    return np.sum([_WEIGHTS[name] * (own[:, None] == own) for name, own in columns.items()], axis=0)
