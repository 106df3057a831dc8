"""Bring two or three named products from the shelf, and stand them on the wooden tray."""

from collections.abc import Sequence
from dataclasses import replace

from groundgym.household.home import stations, things
from groundgym.household.home.rooms import Home, Station, one_of
from groundgym.household.tasks.transfer import Chore, Transfer

_SLOTS_M = (0.0, -0.125, 0.125)
_ROW_M = 0.76  # Each product has an equal share of it.


def _stock_shelf(home: Home, shelf: Station, kinds: Sequence[str]) -> list[things.Thing]:
    """Stand one thing of each kind along the front of a shelf, in a random order."""
    rng, products = home.rng, []
    for kind, slot in zip(kinds, rng.permutation(len(kinds)), strict=True):
        y_m = ((slot + 0.5) / len(kinds) - 0.5) * _ROW_M
        spot = shelf.edge.at(
            -rng.uniform(0.06, 0.1), y_m + rng.uniform(-0.02, 0.02), 0, rng.uniform(-0.25, 0.25)
        )
        products.append(things.make_thing(rng, kind).at(spot))
        home.add(products[-1].piece)
    return products


def stock_wooden_tray(home: Home, *, count: int | None = None, kinds: Sequence[str] = ()) -> Chore:
    """The shelf holds `kinds`, by default all four products, of which the first are wanted."""
    rng, shelf = home.rng, stations.station(home, "bookshelf")
    table = stations.station(home, "dining table", near=shelf.edge)
    tray = stations.container(home, "wooden tray", table)
    products = _stock_shelf(home, shelf, kinds or rng.permutation(things.PRODUCTS).tolist())
    count = count or int(rng.integers(2, 4))
    wanted, others = products[:count], products[count:]
    *first, last = (f"the {thing.kind}" for thing in wanted)
    listed, them = (f"{', '.join(first)} and {last}", "them") if first else (last, "it")
    return Chore(
        f"Take {listed} from the shelf, and stand {them} on the wooden tray on the dining table. "
        "Leave the rest.",
        [
            Transfer(
                thing,
                shelf,
                replace(tray, spot=tray.spot.at(0, y_m)),
                (4, 3),
                unwanted=others,
                within_deg=15,
                from_side=True,
            )
            for thing, y_m in zip(wanted, _SLOTS_M, strict=False)
        ],
    )


def shelf_drink(home: Home) -> Chore:
    """The same shelf, from which one drink is only to be taken."""
    drink = one_of(home.rng, ("bottle", "can", "carton"))
    kinds = [drink, *(kind for kind in things.PRODUCTS if kind != drink)]
    chore = stock_wooden_tray(home, count=1, kinds=kinds)
    return replace(chore, instruction=f"Take the {drink} from the shelf, and hold it.")
