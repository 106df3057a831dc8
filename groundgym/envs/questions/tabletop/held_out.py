"""The pairs of colour and shape that only the novel split has.

Stagers draw any colours. A finished scene and its query are then recoloured together, in a way
that keeps which objects each description fits, and so keeps the answer.
"""

from collections import Counter
from dataclasses import fields, is_dataclass, replace
from random import Random
from typing import Any

from groundgym.envs.questions.tabletop.words import Description
from groundgym.envs.questions.wordings.voice import leaves
from groundgym.scenes.scene import COLORS, Scene, SceneObject

HELD_OUT = {
    "sphere": ("cyan", "brown"),
    "cube": ("purple", "brown"),
    "cylinder": ("purple", "cyan"),
}
_USUAL = {shape: [c for c in COLORS if c not in held] for shape, held in HELD_OUT.items()}
# A colour that is named without a shape has to be one that every shape may have.
FREE_COLORS = [color for color in COLORS if all(color in usual for usual in _USUAL.values())]
_COLORS = list(COLORS)
_MAX_SWAPS = 500

Pair = tuple[str, str | None]  # A colour, and its shape if it has one.


def recolor(dice: Random, scene: Scene, query: Any, *, novel: bool) -> tuple[Scene, Any] | None:
    """The scene and query as a split has them, or None if the query's words rule that out.

    If `novel`, each object that the query describes has a held-out pair, unless its colour is one
    of the options. Otherwise no object has one.
    """
    found = list(leaves(query))
    described = [leaf for leaf in found if isinstance(leaf, dict)]
    offered = [leaf for leaf in found if isinstance(leaf, str) and leaf in COLORS]
    pairs = [(each["color"], each.get("shape")) for each in described if "color" in each]
    if novel:
        renaming = _novel_renaming(dice, pairs)
    else:
        renaming = _usual_renaming(dice, scene, [*pairs, *((color, None) for color in offered)])
    if renaming is None:
        return None
    painted: dict[int, str] = {}
    for shape, held in HELD_OUT.items():
        said = {renaming[color, shape] for color, own in pairs if own in (shape, None)}
        items = [item for item in scene.objects if item.shape == shape]
        colors = {item.id: renaming[item.color, shape] for item in items}
        if not (spare := [c for c in (held if novel else _USUAL[shape]) if c not in said]):
            if not novel or any(
                "color" not in e and e.get("shape", shape) == shape for e in described
            ):
                return None
        elif novel:
            for item in items:
                is_described = any(_fits(item, each) for each in described)
                if is_described and colors[item.id] not in held and item.color not in offered:
                    colors[item.id] = dice.choice(spare)
        else:
            # Like objects stay alike, and unlike the rest while there are colours to spare.
            for color in [color for color in held if color in colors.values()]:
                new = dice.choice([c for c in spare if c not in colors.values()] or spare)
                colors = {key: new if old == color else old for key, old in colors.items()}
        painted |= colors
    objects = tuple(
        item if item.color == painted[item.id] else replace(item, color=painted[item.id])
        for item in scene.objects
    )
    return replace(scene, objects=objects), _renamed(query, renaming)


def repaint(dice: Random, scene: Scene, *, novel: bool) -> Scene:
    """A scene that has no query yet, with held-out pairs on all of its objects or on none."""
    allowed = HELD_OUT if novel else _USUAL
    objects = tuple(
        item
        if item.color in (own := allowed[item.shape])
        else replace(item, color=dice.choice(own))
        for item in scene.objects
    )
    return replace(scene, objects=objects)


def names_only_its_own(query: Any, *, novel: bool) -> bool:
    """Whether every pair that a query spells out belongs to the split."""
    return all(
        (leaf["color"] in HELD_OUT[leaf["shape"]]) == novel
        for leaf in leaves(query)
        if isinstance(leaf, dict) and "color" in leaf and "shape" in leaf
    )


def _usual_renaming(dice: Random, scene: Scene, pairs: list[Pair]) -> dict[Pair, str] | None:
    """One permutation for all shapes. What the query's colours become depends on it alone."""
    new = {color: color for color in COLORS}
    for _ in range(_MAX_SWAPS):
        barred = [
            c for c, shape in pairs if new[c] not in (_USUAL[shape] if shape else FREE_COLORS)
        ]
        if not barred:
            break
        one, other = dice.choice(barred), dice.choice(_COLORS)
        new[one], new[other] = new[other], new[one]
    else:
        return None
    if any(shape is None for _, shape in pairs):
        # Its rivals are groups of one colour too, so the largest get colours that keep them whole.
        counts, said = Counter(item.color for item in scene.objects), dict(pairs)
        rivals = sorted((c for c in COLORS if c not in said), key=lambda color: -counts[color])
        best = sorted((new[color] for color in rivals), key=lambda color: color not in FREE_COLORS)
        new |= zip(rivals, best, strict=True)
    return {(color, shape): new[color] for color in COLORS for shape in (*HELD_OUT, None)}


def _novel_renaming(dice: Random, pairs: list[Pair]) -> dict[Pair, str] | None:
    """A permutation for each shape, which takes the query's pairs to held-out ones."""
    if any(shape is None for _, shape in pairs):
        return None
    base = dict(zip(COLORS, dice.sample(_COLORS, len(COLORS)), strict=True))
    renaming: dict[Pair, str] = {(color, None): new for color, new in base.items()}
    for shape, held in HELD_OUT.items():
        said, own = list(dict.fromkeys(color for color, each in pairs if each == shape)), dict(base)
        if len(said) > len(held):
            return None
        for color, new in zip(said, dice.sample(held, len(said)), strict=True):
            holder = next(old for old in own if own[old] == new)
            own[holder], own[color] = own[color], new
        renaming |= {(color, shape): new for color, new in own.items()}
    return renaming


def _fits(item: SceneObject, description: Description) -> bool:
    return all(getattr(item, name) == value for name, value in description.items())


def _renamed(value: Any, renaming: dict[Pair, str]) -> Any:
    if isinstance(value, str):
        return renaming.get((value, None), value)
    if isinstance(value, dict) and "color" in value:
        return {**value, "color": renaming[value["color"], value.get("shape")]}
    if isinstance(value, list | tuple):
        return getattr(value, "_make", type(value))(_renamed(each, renaming) for each in value)
    if is_dataclass(value) and not isinstance(value, type):
        changed = {
            each.name: _renamed(getattr(value, each.name), renaming) for each in fields(value)
        }
        return replace(value, **changed)
    return value
