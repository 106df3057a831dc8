"""How each of RobotAgentBench's tasks is drawn here."""

from functools import partial

from groundgym.household.tasks.appliances.bake_bread import BakeBread
from groundgym.household.tasks.appliances.drawers import RetrieveFromDrawer, SofaToDrawer
from groundgym.household.tasks.appliances.fridge_to_heated_box import FridgeToHeatedBox
from groundgym.household.tasks.appliances.microwave_heat_take import MicrowaveHeatTake
from groundgym.household.tasks.base import Cases, Draw
from groundgym.household.tasks.cloth.clear_tablecloth import Clearing
from groundgym.household.tasks.cloth.tablecloths import CollectTablecloth, SpreadTablecloth
from groundgym.household.tasks.cloth.wipe_table import Wiping
from groundgym.household.tasks.errands import ErrandTask
from groundgym.household.tasks.long import tidying
from groundgym.household.tasks.long.coffee_and_pastry import coffee_and_pastry
from groundgym.household.tasks.long.find_wallet import find_wallet
from groundgym.household.tasks.long.serve_meal import ServeMeal
from groundgym.household.tasks.long.swap_tablecloths import SwapTablecloths
from groundgym.household.tasks.open_ended.chores import Discovery, OpenEnded
from groundgym.household.tasks.open_ended.households import SCENARIOS
from groundgym.household.tasks.prepare_coffee import PrepareCoffee
from groundgym.household.tasks.reasoning import TOPICS
from groundgym.household.tasks.reasoning.selection import Selection
from groundgym.household.tasks.recovery import ResumedChore, ResumedPouring
from groundgym.household.tasks.robustness import (
    BrewingInChangingLight,
    ShovedPouring,
    ShovedStocking,
    StockingInChangingLight,
)
from groundgym.household.tasks.transfers import belongings, meal_tray
from groundgym.household.tasks.transfers.clear_table_trash import clear_table_trash
from groundgym.household.tasks.transfers.hang_cap import hang_cap
from groundgym.household.tasks.transfers.stock_wooden_tray import shelf_drink, stock_wooden_tray

_long = partial(ErrandTask, larger_by_m=0.8, timeout_s=120.0, secret=True)

DRAWS: dict[str, Draw] = {
    "prepare_coffee": PrepareCoffee,
    "stock_wooden_tray": partial(ErrandTask, stock_wooden_tray),
    "hang_cap": partial(ErrandTask, hang_cap),
    "clear_table_trash": partial(ErrandTask, clear_table_trash, secret=True),
    "pack_object": partial(ErrandTask, belongings.pack_object),
    "prepare_cutlery": partial(ErrandTask, meal_tray.prepare_cutlery),
    "carry_meal_tray": partial(ErrandTask, meal_tray.carry_meal_tray),
    "sofa_to_coffee_table": partial(ErrandTask, belongings.sofa_to_coffee_table),
    "table_to_storage_basket": partial(ErrandTask, belongings.table_to_storage_basket),
    "bake_bread": partial(ErrandTask, BakeBread),
    "retrieve_from_drawer": partial(ErrandTask, RetrieveFromDrawer),
    "sofa_to_drawer": partial(ErrandTask, SofaToDrawer),
    "fridge_to_heated_box": partial(ErrandTask, FridgeToHeatedBox),
    "microwave_heat_take": partial(ErrandTask, MicrowaveHeatTake),
    "clear_tablecloth": partial(ErrandTask, Clearing, secret=True),
    "wipe_table": partial(ErrandTask, Wiping),
    "spread_tablecloth": SpreadTablecloth,
    "collect_tablecloth": CollectTablecloth,
    "long_task_15": partial(_long, partial(stock_wooden_tray, count=2)),
    "long_task_16": partial(_long, tidying.tidy_sofa),
    "long_task_17": partial(_long, tidying.tidy_table),
    "long_task_18": SwapTablecloths,
    "long_task_19": partial(_long, find_wallet),
    "long_task_20": partial(_long, ServeMeal),
    "long_task_21": partial(_long, coffee_and_pastry),
    "long_task_22": partial(_long, tidying.pack_and_store),
    **{name: Cases(partial(OpenEnded, each)) for name, each in SCENARIOS.items()},
    **{f"task_discovery--{n}": Cases(partial(Discovery, each)) for n, each in SCENARIOS.items()},
    **{name: partial(Selection, topic) for name, topic in TOPICS.items()},
    "failure_recovery_shelf_drink": partial(ResumedChore, shelf_drink, grasp_only=True),
    "failure_recovery_coffee_bag": ResumedPouring,
    "failure_recovery_sofa": partial(ResumedChore, belongings.sofa_to_coffee_table),
    "failure_recovery_table_waste_empty_grasp": partial(
        ResumedChore, partial(clear_table_trash, kinds=["paper cup"])
    ),
    "failure_recovery_table_waste_tipped_cup": partial(
        ResumedChore, partial(clear_table_trash, kinds=["tipped paper cup"])
    ),
    "coffee_bag_interference": partial(ShovedPouring, bag=True, machine=False),
    "coffee_machine_push_interference": partial(ShovedPouring, bag=False, machine=True),
    "coffee_bag_then_machine_interference": partial(ShovedPouring, bag=True, machine=True),
    "coffee_button_lighting_interference": BrewingInChangingLight,
    "stock_wooden_tray_interference": ShovedStocking,
    "stock_wooden_tray_lighting": StockingInChangingLight,
}
