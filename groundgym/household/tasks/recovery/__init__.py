"""Episodes that start where a grasp has just failed."""

from dataclasses import replace
from functools import partial

from groundgym.household.home.rooms import Home, one_of
from groundgym.household.home.things import PRODUCTS
from groundgym.household.tasks.base import TaskTable
from groundgym.household.tasks.recovery.resuming import ResumedChore, ResumedPouring
from groundgym.household.tasks.transfer import Chore
from groundgym.household.tasks.transfers.belongings import sofa_to_coffee_table
from groundgym.household.tasks.transfers.clear_table_trash import clear_table_trash
from groundgym.household.tasks.transfers.stock_wooden_tray import stock_wooden_tray


def _shelf_drink(home: Home) -> Chore:
    drink = one_of(home.rng, ("bottle", "can", "carton"))
    kinds = [drink, *(kind for kind in PRODUCTS if kind != drink)]
    chore = stock_wooden_tray(home, count=1, kinds=kinds)
    return replace(chore, instruction=f"Take the {drink} from the shelf, and hold it.")


TASKS: TaskTable = {
    "failure_recovery_shelf_drink": partial(ResumedChore, _shelf_drink, grasp_only=True),
    "failure_recovery_coffee_bag": ResumedPouring,
    "failure_recovery_sofa": partial(ResumedChore, sofa_to_coffee_table),
    "failure_recovery_table_waste_empty_grasp": partial(
        ResumedChore, partial(clear_table_trash, kinds=["paper cup"])
    ),
    "failure_recovery_table_waste_tipped_cup": partial(
        ResumedChore, partial(clear_table_trash, kinds=["tipped paper cup"])
    ),
}
