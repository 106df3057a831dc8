"""Searches for the designs that `count_relation` is staged from, and stores them.

python scripts/search_designs.py

It takes about two minutes. Other designs make other problems, so raise the type's revision.
"""

import numpy as np

from groundgym.envs.questions.tabletop.count_relation import TOTALS
from groundgym.envs.questions.tabletop.designs import ANSWERS, FILE, VALUES, list_questions

CHAINS, KEPT, STEPS = 96, 32, 4000
FIRST_TEMPERATURE = 0.006


def costs(designs, rounds=5, power=2):
    """How well a guess does with a part left out, on average and at worst. Lower is better."""
    questions, count = list_questions(designs), len(designs)
    chances = questions.weigh([questions.design], rounds, power) * count
    scores = np.array(
        [
            np.bincount(questions.design, chances * questions.share(chances, labels), count)
            for labels in questions.rivals()
        ]
    )
    asked = np.bincount(questions.design * ANSWERS + questions.answer, minlength=count * ANSWERS)
    missing = (asked.reshape(count, ANSWERS) == 0).sum(axis=1)
    return scores.mean(axis=0) + scores.max(axis=0) + missing


def mutate(rng, designs):
    """In each design, two objects swap a rank or an attribute, or one gets a new attribute."""
    count, total, width = designs.shape
    each, column = np.arange(count), rng.integers(width, size=count)
    one, other = rng.integers(total, size=(2, count))
    is_swap = (column < 2) | (rng.random(count) < 0.4)
    fresh = rng.integers(np.array([total, total, *VALUES])[column])
    changed = designs.copy()
    changed[each, one, column] = np.where(is_swap, designs[each, other, column], fresh)
    changed[each[is_swap], other[is_swap], column[is_swap]] = designs[each, one, column][is_swap]
    return changed


def search(total):
    """The best ends of many chains of simulated annealing."""
    rng = np.random.default_rng(total)
    ranks = rng.random((CHAINS, total, 2)).argsort(axis=1)
    designs = np.dstack([ranks, rng.integers(VALUES, size=(CHAINS, total, len(VALUES)))])
    old = costs(designs)
    for temperature in np.linspace(FIRST_TEMPERATURE, 0, STEPS):
        changed = mutate(rng, designs)
        new = costs(changed)
        taken = new < old + temperature * rng.exponential(size=CHAINS)
        designs[taken], old[taken] = changed[taken], new[taken]
    return designs[costs(designs, rounds=150, power=8).argsort()[:KEPT]]


if __name__ == "__main__":
    lines = [
        " ".join(sorted("".join(f"{n:x}" for n in item) for item in design))
        for total in sorted(set().union(*TOTALS.values()))
        for design in search(total)
    ]
    FILE.write_text("\n".join(lines) + "\n", encoding="ascii")
