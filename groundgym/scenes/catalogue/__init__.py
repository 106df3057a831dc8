"""Household objects and furniture at real sizes, as primitives. Rooms and simulators share them."""

from groundgym.scenes.catalogue import (  # noqa: F401 (importing them fills the catalogue)
    appliances,
    belongings,
    cabinets,
    cleaning,
    coffee,
    containers,
    drinks,
    fittings,
    food,
    furniture,
    hangings,
    kitchenware,
    loose,
    oddments,
    pastimes,
    seating,
    snacks,
    storage,
    waste,
)
from groundgym.scenes.catalogue.item import ITEM_COLORS, Item, Support, forms_of, make_item

__all__ = ["ITEM_COLORS", "Item", "Support", "forms_of", "make_item"]
