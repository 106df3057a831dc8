"""Descriptions of objects, and objects drawn to fit a description or to miss it."""

from collections.abc import Sequence
from itertools import combinations
from random import Random

from groundgym.envs.questions.difficulty import Difficulty

Look = dict[str, str]  # Every attribute of one object.
Description = dict[str, str]  # Some attributes, which any number of objects may fit.

ADJECTIVES = ("color", "size", "material")  # Those easiest to see come first.


def fits(look: Look, description: Description) -> bool:
    return description.items() <= look.items()


def name_of(
    look: Look, everyone: Sequence[Look], adjectives: Sequence[str] = ADJECTIVES
) -> Description:
    """The shape and the fewest adjectives that fit `look` alone, or all of them if none do."""
    rivals = [other for other in everyone if other is not look and other["shape"] == look["shape"]]
    for length in range(len(adjectives) + 1):
        for chosen in combinations(adjectives, length):
            name = {key: look[key] for key in (*chosen, "shape")}
            if not any(fits(rival, name) for rival in rivals):
                return name
    return name


def draw_description(dice: Random, level: Difficulty) -> Description:
    """Up to the level's number of attributes, from those that vary in it."""
    varied = [name for name, values in level.palette.items() if len(values) > 1]
    names = dice.sample(varied, dice.randint(1, level.max_attributes))
    return {name: dice.choice(level.palette[name]) for name in names}


def near_miss(dice: Random, level: Difficulty, description: Description) -> Description:
    """The description with one attribute changed."""
    name = dice.choice(list(description))
    others = [value for value in level.palette[name] if value != description[name]]
    return {**description, name: dice.choice(others)}


def draw_look(dice: Random, level: Difficulty, description: Description | None = None) -> Look:
    """An object that fits the description, and is otherwise random."""
    random = dice.random
    look = {name: values[int(random() * len(values))] for name, values in level.palette.items()}
    return look | description if description else look


def confusable(look: Look, other: Look, adjectives: Sequence[str] = ADJECTIVES) -> bool:
    """Whether no name made of a shape and these adjectives tells the two apart."""
    return look["shape"] == other["shape"] and all(look[key] == other[key] for key in adjectives)


def draw_cast(
    dice: Random,
    level: Difficulty,
    num_named: int,
    total: int,
    adjectives: Sequence[str] = ADJECTIVES,
) -> tuple[list[Look], list[Description]]:
    """Random objects, and names for the first `num_named`, none of which has a twin."""
    looks: list[Look] = []
    while len(looks) < total:
        look = draw_look(dice, level)
        if not any(confusable(look, named, adjectives) for named in looks[:num_named]):
            looks.append(look)
    return looks, [name_of(look, looks, adjectives) for look in looks[:num_named]]
