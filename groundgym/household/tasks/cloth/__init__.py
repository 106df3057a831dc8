"""Tasks with a tablecloth or a brush."""

from functools import partial

from groundgym.household.tasks.base import TaskTable
from groundgym.household.tasks.cloth.clear_tablecloth import Clearing
from groundgym.household.tasks.cloth.collect_tablecloth import CollectTablecloth
from groundgym.household.tasks.cloth.spread_tablecloth import SpreadTablecloth
from groundgym.household.tasks.cloth.wipe_table import Wiping
from groundgym.household.tasks.errands import ErrandTask

TASKS: TaskTable = {
    "clear_tablecloth": partial(ErrandTask, Clearing),
    "wipe_table": partial(ErrandTask, Wiping),
    "spread_tablecloth": SpreadTablecloth,
    "collect_tablecloth": CollectTablecloth,
}
