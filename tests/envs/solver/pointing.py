"""The question that asks for a point on a named thing."""

import re

import numpy as np

from tests.envs.solver.refusal import only, require
from tests.envs.solver.space import Space
from tests.envs.solver.words import NOUNS, Description

_NOUNS = {noun: kinds for noun, kinds in NOUNS.items() if kinds} | {
    **{noun: {noun} for noun in ("fridge", "stove", "sofa", "bookshelf", "door", "window")},
    "television": {"television", "monitor"},
    "floor lamp": {"floor lamp"},
}
_NAME = rf"\bthe ({'|'.join(sorted(_NOUNS, key=len, reverse=True))})\b"


def named_thing(reader, text):
    """Its pixels. Two ray casters may differ on those at its outline."""
    kinds, view = _NOUNS[only(set(re.findall(_NAME, text)), "name")], reader.view
    thing = reader.one(Description(frozenset(kinds), frozenset()))
    mask = view.trace((0, 0, view.width, view.height))[0] == thing.id
    padded, shifts = np.pad(mask, 1), [(i, j) for i in range(3) for j in range(3)]
    around = np.array([padded[i : i + view.height, j : j + view.width] for i, j in shifts])
    require((sure := around.all(0)).any(), f"the {thing.kind} is too thin to point at")
    row, column = np.argwhere(sure)[sure.sum() // 2]
    return Space(sure, around.any(0), (column, row))
