"""Tasks with drawers, doors and knobs."""

from functools import partial

from groundgym.household.tasks.appliances.bake_bread import BakeBread
from groundgym.household.tasks.appliances.drawers import RetrieveFromDrawer, SofaToDrawer
from groundgym.household.tasks.appliances.fridge_to_heated_box import FridgeToHeatedBox
from groundgym.household.tasks.appliances.microwave_heat_take import MicrowaveHeatTake
from groundgym.household.tasks.base import TaskTable
from groundgym.household.tasks.errands import ErrandTask

TASKS: TaskTable = {
    "bake_bread": partial(ErrandTask, BakeBread),
    "retrieve_from_drawer": partial(ErrandTask, RetrieveFromDrawer),
    "sofa_to_drawer": partial(ErrandTask, SofaToDrawer),
    "fridge_to_heated_box": partial(ErrandTask, FridgeToHeatedBox),
    "microwave_heat_take": partial(ErrandTask, MicrowaveHeatTake),
}
