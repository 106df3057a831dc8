"""What a catalogue entry is, and the table that holds them."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, lru_cache
from inspect import signature
from typing import NamedTuple, TypeVar

import numpy as np

from groundgym._checks import check_choice
from groundgym.scenes.primitives import Floats, Part, Primitives, Shape, Vec3

PAINTS: dict[str, Vec3] = {
    "red": (0.80, 0.15, 0.14),
    "orange": (0.95, 0.50, 0.10),
    "yellow": (0.95, 0.80, 0.16),
    "green": (0.20, 0.58, 0.27),
    "blue": (0.17, 0.37, 0.80),
    "purple": (0.52, 0.27, 0.68),
    "pink": (0.95, 0.56, 0.68),
    "white": (0.84, 0.84, 0.82),
    "gray": (0.55, 0.56, 0.58),
    "black": (0.15, 0.15, 0.17),
    "beige": (0.85, 0.73, 0.54),
    "brown": (0.53, 0.34, 0.19),
    "cream": (0.88, 0.84, 0.74),
    "tan": (0.66, 0.53, 0.39),
    "clay": (0.68, 0.43, 0.33),
    "wine": (0.45, 0.2, 0.22),
    "olive": (0.43, 0.46, 0.32),
    "teal": (0.29, 0.46, 0.48),
    "navy": (0.21, 0.27, 0.41),
    "charcoal": (0.29, 0.29, 0.31),
    "oak": (0.72, 0.55, 0.36),
    "cherry": (0.52, 0.3, 0.2),
    "walnut": (0.36, 0.25, 0.18),
}
BRIGHT = ("red", "blue", "green", "yellow", "orange", "purple")
WOODS = ("brown", "beige", "white")
TIMBERS = ("oak", "cherry", "walnut", "white", "charcoal")
CLOTHS = ("cream", "tan", "clay", "wine", "olive", "teal", "navy", "charcoal", "gray")


@dataclass(frozen=True, slots=True)
class Support:
    """A level rectangle that things can stand on, in the item's frame."""

    center_m: Vec3
    half_size_m: tuple[float, float]
    headroom_m: float = 1.0


@dataclass(frozen=True, eq=False)
class Item:
    """A household object: origin at the centre of its base, z up, front along +x.

    `name` is its `kind`, such as "book", or another form of that, such as "pocket book". `solid`
    parts collide, and `trim` is only drawn. `mass_kg` is None for furniture and fittings.
    """

    name: str
    kind: str
    color: str
    solid: tuple[Part, ...]
    trim: tuple[Part, ...]
    supports: tuple[Support, ...]
    has_front: bool
    mass_kg: float | None
    scale: float = 1.0  # Of its lengths, against the catalogue's.

    @property
    def parts(self) -> tuple[Part, ...]:
        return self.solid + self.trim

    @cached_property
    def primitives(self) -> Primitives:
        return Primitives.from_parts(self.parts)

    @cached_property
    def bounds_m(self) -> tuple[Vec3, Vec3]:
        """The low and high corners of the tightest box. Its x and y are the footprint."""
        center, reach = self.primitives.center_m, _reach_m(self.primitives)
        low, high = (center - reach).min(axis=0).tolist(), (center + reach).max(axis=0).tolist()
        # Trim that reaches below the solids is hidden in what the item stands on.
        low[2] = (center - reach)[: len(self.solid), 2].min().item()
        return (low[0], low[1], low[2]), (high[0], high[1], high[2])

    @cached_property
    def size_m(self) -> Vec3:
        """Depth (x), width (y) and height (z)."""
        low, high = self.bounds_m
        return high[0] - low[0], high[1] - low[1], high[2] - low[2]


def _reach_m(primitives: Primitives) -> Floats:
    """How far each primitive reaches from its centre along each axis of the parent frame."""
    half = primitives.half_size_m
    axes = np.abs(primitives.rotation * half[:, None, :])
    radius = half[:, :1]
    shape = primitives.shape[:, None]
    return np.select(
        [shape == Shape.BOX, shape == Shape.ELLIPSOID, shape == Shape.CYLINDER],
        [
            axes.sum(axis=2),
            np.linalg.norm(axes, axis=2),
            np.linalg.norm(axes[..., :2], axis=2) + axes[..., 2],
        ],
        default=axes[..., 2] * (1 - radius / half[:, 2:]) + radius,
    )


class Look(NamedTuple):
    """Parts that collide, and parts that are only drawn."""

    solid: Sequence[Part] = ()
    trim: Sequence[Part] = ()


Builder = TypeVar("Builder", bound=Callable[..., Look | list[Part]])


_ENTRIES: dict[str, Callable[[str], Item]] = {}  # Each makes its item in a colour.
ITEM_COLORS: dict[str, tuple[str, ...]] = {}


def entry(
    colors: tuple[str, ...],
    *supports: Support,
    form: str = "",
    has_front: bool = False,
    mass_kg: float | None = None,
) -> Callable[[Builder], Builder]:
    """Enter a function from a paint to parts in the catalogue, as `form` and the function's name.

    That name may start with the form, so that one module can hold several.
    A thing that is known by its own colours takes no paint, and `colors` is what to call it.
    Stored rooms name their items, so other geometry needs another form.
    """

    def register(build: Builder) -> Builder:
        kind = build.__name__.replace("_", " ").removeprefix(f"{form} ")
        name = f"{form} {kind}".strip()
        if name in _ENTRIES:
            raise ValueError(f"the catalogue already has a {name}: give this one another form")

        def make(color: str) -> Item:
            built = build(PAINTS[color]) if signature(build).parameters else build()
            solid, trim = built if isinstance(built, Look) else (built, ())
            return Item(name, kind, color, tuple(solid), tuple(trim), supports, has_front, mass_kg)

        _ENTRIES[name] = make
        ITEM_COLORS[name] = colors
        return build

    return register


@cache
def forms_of(name: str) -> tuple[str, ...]:
    """The names of every form of an item's kind, with the plain one first."""
    kind = make_item(name).kind
    forms = sorted(form for form in _ENTRIES if make_item(form).kind == kind)
    return tuple(sorted(forms, key=lambda form: form != kind))


@cache
def make_item(name: str, color: str | None = None) -> Item:
    """The item `name` in one of `ITEM_COLORS[name]`, by default the first."""
    colors = ITEM_COLORS[check_choice("name", name, _ENTRIES)]
    color = colors[0] if color is None else check_choice(f"the {name}'s color", color, colors)
    return _ENTRIES[name](color)


def scaled(item: Item, scale: float) -> Item:
    """A catalogue item at another size, to be looked at: nothing stands on it."""
    return item if scale == 1 else _scaled(item, scale)


@lru_cache(maxsize=1024)
def _scaled(item: Item, scale: float) -> Item:
    def times(lengths_m: Vec3) -> Vec3:
        return scale * lengths_m[0], scale * lengths_m[1], scale * lengths_m[2]

    solid, trim = (
        tuple(
            Part(p.shape, times(p.center_m), times(p.half_size_m), p.surface, p.rpy_rad)
            for p in own
        )
        for own in (item.solid, item.trim)
    )
    return replace(item, solid=solid, trim=trim, supports=(), scale=scale)
