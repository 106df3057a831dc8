"""Tasks in which things are moved, or the light changes, while the robot works."""

from functools import partial

from groundgym.household.tasks.base import TaskTable
from groundgym.household.tasks.robustness.coffee import BrewingInChangingLight, ShovedPouring
from groundgym.household.tasks.robustness.shelf import ShovedStocking, StockingInChangingLight

TASKS: TaskTable = {
    "coffee_bag_interference": partial(ShovedPouring, bag=True, machine=False),
    "coffee_machine_push_interference": partial(ShovedPouring, bag=False, machine=True),
    "coffee_bag_then_machine_interference": partial(ShovedPouring, bag=True, machine=True),
    "coffee_button_lighting_interference": BrewingInChangingLight,
    "stock_wooden_tray_interference": ShovedStocking,
    "stock_wooden_tray_lighting": StockingInChangingLight,
}
