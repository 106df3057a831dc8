"""Tasks that move things from one place to another. Each is a function that stages a `Chore`."""

from functools import partial

from groundgym.household.tasks.base import TaskTable
from groundgym.household.tasks.errands import ErrandTask
from groundgym.household.tasks.transfers.belongings import (
    pack_object,
    sofa_to_coffee_table,
    table_to_storage_basket,
)
from groundgym.household.tasks.transfers.clear_table_trash import clear_table_trash
from groundgym.household.tasks.transfers.hang_cap import hang_cap
from groundgym.household.tasks.transfers.meal_tray import carry_meal_tray, prepare_cutlery
from groundgym.household.tasks.transfers.stock_wooden_tray import stock_wooden_tray

_CHORES = (
    stock_wooden_tray,
    hang_cap,
    clear_table_trash,
    pack_object,
    prepare_cutlery,
    carry_meal_tray,
    sofa_to_coffee_table,
    table_to_storage_basket,
)
TASKS: TaskTable = {stage.__name__: partial(ErrandTask, stage) for stage in _CHORES}
