"""RobotAgentBench's 49 task groups, each with 30 saved episodes, and the tasks added to them."""

from typing import Any

from groundgym._checks import check_choice, check_int
from groundgym._plugins import Registry

SAVED_EPISODES = 30
COFFEE_EPISODES = {f"coffee{n:02}": n for n in range(1, SAVED_EPISODES + 1)}  # Each has an id.

_OPEN_ENDED = ("prepare_dinner", "host_guests", "prepare_to_leave", "tidy_room")

_MANIPULATION = (
    "prepare_coffee",
    "bake_bread",
    "stock_wooden_tray",
    "retrieve_from_drawer",
    "sofa_to_drawer",
    "hang_cap",
    "clear_table_trash",
    "fridge_to_heated_box",
    "clear_tablecloth",
    "pack_object",
    "prepare_cutlery",
    "carry_meal_tray",
    "sofa_to_coffee_table",
    "table_to_storage_basket",
    "microwave_heat_take",
    "wipe_table",
    "spread_tablecloth",
    "collect_tablecloth",
)
_LONG = tuple(f"long_task_{number}" for number in range(15, 23))

# Tasks that are launched and scored alike. The first long task runs as `stock_wooden_tray` does.
_FAMILIES = {
    "short": (*_MANIPULATION, _LONG[0]),
    "long": _LONG[1:],
    "open_ended": _OPEN_ENDED,
    "discovery": tuple(f"task_discovery--{task}" for task in _OPEN_ENDED),
    "context": ("select_drink", "select_snack", "select_trash", "select_sofa"),
    "recovery": (
        "failure_recovery_shelf_drink",
        "failure_recovery_coffee_bag",
        "failure_recovery_sofa",
        "failure_recovery_table_waste_empty_grasp",
        "failure_recovery_table_waste_tipped_cup",
    ),
    "robustness": (
        "coffee_bag_interference",
        "coffee_machine_push_interference",
        "coffee_bag_then_machine_interference",
        "coffee_button_lighting_interference",
        "stock_wooden_tray_interference",
        "stock_wooden_tray_lighting",
    ),
}

# Each task group's family.
TASKS = {task: family for family, tasks in _FAMILIES.items() for task in tasks}

# The benchmark's dimensions, in its paper's order, and then its long tasks.
SUITES = {
    "manipulation": _MANIPULATION,
    "discovery": _FAMILIES["discovery"],
    "reasoning": _FAMILIES["context"],
    "recovery": _FAMILIES["recovery"],
    "robustness": _FAMILIES["robustness"],
    "openend": _FAMILIES["open_ended"],
    "long": _LONG,
}

# The base may not move in these.
CLOTH_TASKS = ("spread_tablecloth", "collect_tablecloth", "long_task_18")

# Of the embedded simulator's episodes and scoring. The first release had revision 1.
_REVISIONS = dict.fromkeys(TASKS, 2)


def _accept(name: str, task: Any) -> Any:
    if not callable(getattr(task, "draw", None)):  # The class itself would load the simulator.
        raise TypeError("its entry point must name a groundgym.household.TaskType")
    check_int("revision", task.revision, 1)
    return task


# The `TaskType` of each task that is not the benchmark's. Only the embedded backend has them.
ADDED_TASKS = Registry(
    "groundgym.household_tasks", _accept, own={}, reserved=[*TASKS, *COFFEE_EPISODES]
)


def check_task(task: Any) -> str:
    """Return the name of a task that can be run, or raise a ValueError that says why it cannot."""
    revision_of(check_choice("task", task, [*TASKS, *ADDED_TASKS]))  # Which loads a plugin.
    return task


def revision_of(task: str, backend: str = "mujoco") -> int:
    """Names what a task's episodes and seeds give. Scores of two revisions do not compare."""
    if backend == "isaac":  # Its episodes are the benchmark's own, which `episode_bank` names.
        return 1
    return ADDED_TASKS[task].revision if task in ADDED_TASKS else _REVISIONS.get(task, 1)
