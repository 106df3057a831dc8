"""Touch the things that a request concerns."""

from functools import partial

from groundgym.household.tasks.base import Cases, TaskTable
from groundgym.household.tasks.discovery.pointing_out import Discovery
from groundgym.household.tasks.open_ended.households import SCENARIOS

TASKS: TaskTable = {
    f"task_discovery--{name}": Cases(partial(Discovery, scenario))
    for name, scenario in SCENARIOS.items()
}
