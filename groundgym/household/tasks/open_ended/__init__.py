"""Work out the day's chores, and do them."""

from functools import partial

from groundgym.household.tasks.base import Cases, TaskTable
from groundgym.household.tasks.open_ended.chores import OpenEnded
from groundgym.household.tasks.open_ended.households import SCENARIOS

TASKS: TaskTable = {
    name: Cases(partial(OpenEnded, scenario)) for name, scenario in SCENARIOS.items()
}
