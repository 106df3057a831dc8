"""Designs for counting on one side of an anchor, and the chance of asking each question of them.

A design is a row for each object: its ranks from the left and from the front, and the numbers of
its colour, shape and material. `scripts/search_designs.py` wrote those in `designs.txt`, in which
any two of a group, an anchor and a relation leave about three answers open.
"""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from groundgym.envs.questions.tabletop.balance import Labels
from groundgym.envs.questions.tabletop.crowd import Census
from groundgym.envs.questions.tabletop.grid import is_central
from groundgym.envs.questions.tabletop.held_out import FREE_COLORS
from groundgym.scenes.primitives import Floats
from groundgym.scenes.relations import RELATIONS
from groundgym.scenes.samplers import ATTRIBUTES

ANSWERS = 6
CENSUS = Census(
    {"color": FREE_COLORS, "shape": ATTRIBUTES["shape"], "material": ATTRIBUTES["material"]}, [1, 2]
)
VALUES = tuple(len(values) for values in CENSUS.palette.values())
# A line for each design, a word for each object, and a hex digit for each number.
FILE = Path(__file__).with_suffix(".txt")

_FEWEST_MEMBERS = 4  # The size of a smaller group would say much about the count.
_STEPS = (1.8, 1.7, 0.7)  # For the group, anchor and relation, so that the three end up level.
_FLOOR = 1e-12  # Keeps a chance from reaching 0, and a share from being 0/0.


@dataclass(frozen=True)
class Questions:
    """All that may be asked of some designs. Each array has an entry for each question."""

    design: Labels
    group: Labels  # A description of the census.
    anchor: Labels
    relation: Labels
    answer: Labels

    def rivals(self) -> list[Labels]:
        """For the group, anchor and relation: labels that questions share if only that differs."""
        parts = self.group, self.anchor, self.relation
        sizes = len(CENSUS.descriptions), int(self.anchor.max()) + 1, len(RELATIONS)
        return [
            (self.design * sizes[a] + parts[a]) * sizes[b] + parts[b]
            for a, b in ((1, 2), (0, 2), (0, 1))
        ]

    def share(self, chances: Floats, labels: Labels) -> Floats:
        """Of each question's answer, among the questions with its label."""
        cells = labels * ANSWERS + self.answer
        return np.bincount(cells, chances)[cells] / np.bincount(labels, chances)[labels]

    def weigh(self, evens: list[Labels], rounds: int, power: int) -> Floats:
        """Chances under which the best guess does badly, whichever part is left out.

        This is a descent on the chance of the likeliest answer among rivals, with a norm of the
        given power for the maximum. Under each array of `evens`, a label's answers are as likely.
        """
        chances = np.ones(len(self.answer))
        rivals = [np.unique(labels, return_inverse=True)[1] for labels in self.rivals()]
        for _ in range(rounds):
            slopes = np.zeros_like(chances)
            for step, labels in zip(_STEPS, rivals, strict=True):
                lead = self.share(chances, labels) ** (power - 1)
                norm = np.bincount(labels, chances * lead) / np.bincount(labels, chances)
                slopes += step * lead / (norm ** (1 - 1 / power))[labels]
            chances *= np.exp(-slopes / power)
            for labels in evens:
                chances /= self.share(chances, labels)
            chances = np.maximum(chances / np.bincount(self.design, chances)[self.design], _FLOOR)
        return chances / chances.sum()


def looks_of(designs: Labels) -> Labels:
    """The census's number for each object's look."""
    return np.asarray(np.ravel_multi_index(tuple(designs.T[2:]), VALUES)).T


def list_questions(designs: Labels) -> Questions:
    """For an array of (designs, objects, 5). An anchor is alone in its colour and shape."""
    ranks, looks = designs[..., :2], looks_of(designs)
    names = looks // VALUES[-1]
    has_name = (names[:, None] == names[..., None]).sum(axis=2) == 1
    design, anchor, axis = np.nonzero(has_name[..., None] & is_central(ranks, designs.shape[1]))
    offsets = ranks[design, :, axis] - ranks[design, anchor, axis][:, None]
    sides = np.stack([offsets < 0, offsets > 0], axis=1).astype(np.float32)
    counts = (sides @ CENSUS.fits[looks].astype(np.float32)[design]).astype(np.int64)
    is_group = counts.sum(axis=1, keepdims=True) >= _FEWEST_MEMBERS
    row, side, group = found = np.nonzero(is_group & (counts < ANSWERS))
    return Questions(design[row], group, anchor[row], 2 * axis[row] + side, counts[found])


@cache
def pool(total: int) -> tuple[Labels, Questions, Floats]:
    """The stored designs with this many objects, their questions, and the chance of each."""
    lines = (line.split() for line in FILE.read_text(encoding="ascii").splitlines())
    designs = np.array(
        [[[int(n, 16) for n in word] for word in line] for line in lines if len(line) == total]
    )
    questions = list_questions(designs)
    # All that the words can tell: the group's form, and which of the anchor's words it repeats.
    words = CENSUS.form_of[questions.group]
    for column, name in (2, "color"), (3, "shape"):
        said = np.array([each.get(name) for each in CENSUS.descriptions])[questions.group]
        own = np.array(CENSUS.palette[name])[designs[questions.design, questions.anchor, column]]
        words = 2 * words + (said == own)
    return designs, questions, questions.weigh([words], rounds=150, power=8)
