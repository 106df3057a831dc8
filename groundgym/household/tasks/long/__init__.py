"""Several chores in one continuous scene, each by the rules of its short task."""

from functools import partial

from groundgym.household.home.rooms import Home
from groundgym.household.tasks.appliances.bake_bread import BakeBread
from groundgym.household.tasks.base import TaskTable
from groundgym.household.tasks.errands import Errand, ErrandTask, Together
from groundgym.household.tasks.long import tidying
from groundgym.household.tasks.long.find_wallet import find_wallet
from groundgym.household.tasks.long.serve_meal import ServeMeal
from groundgym.household.tasks.long.swap_tablecloths import SwapTablecloths
from groundgym.household.tasks.prepare_coffee import Coffee
from groundgym.household.tasks.transfers.stock_wooden_tray import stock_wooden_tray


def _coffee_and_pastry(home: Home) -> Errand:
    coffee = Coffee(home)  # Its kitchen needs a whole wall, and its expert ends with a full hand.
    return Together(BakeBread(home), coffee)


_long = partial(ErrandTask, larger_by_m=0.8, timeout_s=120.0, secret=True)

TASKS: TaskTable = {
    "long_task_15": partial(_long, partial(stock_wooden_tray, count=2)),
    "long_task_16": partial(_long, tidying.tidy_sofa),
    "long_task_17": partial(_long, tidying.tidy_table),
    "long_task_18": SwapTablecloths,
    "long_task_19": partial(_long, find_wallet),
    "long_task_20": partial(_long, ServeMeal),
    "long_task_21": partial(_long, _coffee_and_pastry),
    "long_task_22": partial(_long, tidying.pack_and_store),
}
