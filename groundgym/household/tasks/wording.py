"""Words for the saved episodes, and other words for training, so that none can be memorised."""

import re
from collections.abc import Sequence
from typing import TypeVar, cast

import numpy as np

from groundgym.household.home.rooms import one_of

T = TypeVar("T")

# Every instruction of the benchmark's tasks has one of these phrases, which training replaces.
_PARAPHRASES = {
    "But first show me": ("For now, only show me", "Before you begin, point out"),
    "Carry the": ("Bring the", "Move the"),
    "Change the tablecloth": ("Swap the tablecloths", "Put on the other tablecloth"),
    "Do what the household's habits call for today": (
        "Follow whichever of the household's habits apply today",
        "Carry out the household's habits that hold today",
    ),
    "Lay the": ("Put the", "Set out the"),
    "Leave the rest": ("Leave everything else alone", "Do not move the other things"),
    "Lift the brush out of": ("Take the brush from", "Pick the brush up from"),
    "Make a cup of coffee": ("Brew me a coffee", "Prepare one coffee"),
    "Move everything off": ("Clear everything off", "Shift all the things off"),
    "Open the coffee table's drawer": (
        "Pull out the coffee table's drawer",
        "Slide open the drawer of the coffee table",
    ),
    "Open the fridge wide": ("Swing the fridge's door wide open", "Pull the fridge wide open"),
    "Pick up the": ("Collect the", "Lift the"),
    "Pinch the": ("Grip the", "Take hold of the"),
    "Pour the beans": ("Tip the beans", "Empty the beans"),
    "Press the": ("Push the", "Use the"),
    "Pull the air fryer's basket open": (
        "Slide the air fryer's basket open",
        "Open the basket of the air fryer",
    ),
    "Take the": ("Fetch the", "Get the"),
    "Touch it with a finger": ("Tap it with a finger", "Put a finger on it"),
    "Turn the": ("Twist the", "Wind the"),
}
_PHRASE = re.compile("|".join(map(re.escape, _PARAPHRASES)))


def is_saved(rng: np.random.Generator) -> bool:
    """Whether `draw_task` made this generator for a saved episode."""
    stream = cast(np.random.SeedSequence, rng.bit_generator.seed_seq).spawn_key
    return bool(stream and stream[-1])


def worded(rng: np.random.Generator, wordings: Sequence[T]) -> T:
    """The first wording in a saved episode, and any other in training."""
    return one_of(rng, wordings[:1] if is_saved(rng) else wordings[1:])


def paraphrased(rng: np.random.Generator, instruction: str) -> str:
    return _PHRASE.sub(lambda found: one_of(rng, _PARAPHRASES[found[0]]), instruction)
