"""Looks for a scene in which any object might be named."""

from itertools import product
from random import Random

from groundgym.envs.questions.difficulty import Difficulty
from groundgym.envs.questions.tabletop.held_out import HELD_OUT
from groundgym.envs.questions.tabletop.words import Description, Look, name_of
from groundgym.scenes.samplers import ATTRIBUTES

_KINDS = list(product(ATTRIBUTES["color"], ATTRIBUTES["shape"]))


def draw_distinct(dice: Random, level: Difficulty, count: int) -> list[Look]:
    """Up to 24 objects, no two of the same colour and shape."""
    sizes, materials = level.palette["size"], level.palette["material"]
    return [
        {"size": size, "color": color, "material": material, "shape": shape}
        for (color, shape), size, material in zip(
            dice.sample(_KINDS, count),
            dice.choices(sizes, k=count),
            dice.choices(materials, k=count),
            strict=True,
        )
    ]


def draw_lasting(dice: Random, level: Difficulty, count: int) -> list[Look]:
    """Up to 18 distinct objects, none of which a split will recolour into the twin of another."""
    looks = draw_distinct(dice, level, len(_KINDS))
    return [look for look in looks if look["color"] not in HELD_OUT[look["shape"]]][:count]


def name_among(look: Look, everyone: list[Look]) -> Description:
    """A name that leaves out the size, which a staging may then choose by the object's place."""
    return name_of(look, everyone, ("color",))
