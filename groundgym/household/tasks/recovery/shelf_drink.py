"""Take a drink from the shelf."""

from dataclasses import replace

from groundgym.household.home.rooms import Home, one_of
from groundgym.household.home.things import PRODUCTS
from groundgym.household.tasks.transfer import Chore
from groundgym.household.tasks.transfers.stock_wooden_tray import stock_wooden_tray


def shelf_drink(home: Home) -> Chore:
    drink = one_of(home.rng, ("bottle", "can", "carton"))
    kinds = [drink, *(kind for kind in PRODUCTS if kind != drink)]
    chore = stock_wooden_tray(home, count=1, kinds=kinds)
    return replace(chore, instruction=f"Take the {drink} from the shelf, and hold it.")
