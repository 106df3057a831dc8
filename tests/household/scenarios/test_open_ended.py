"""A day's chores follow from the habits, the situation and what is in the room."""

import math
import re
from functools import cache

import numpy as np
import pytest

from groundgym.household.tasks import draw_task
from groundgym.household.tasks.open_ended.households import SCENARIOS
from groundgym.household.tasks.open_ended.scenario import HOUSEKEEPING
from groundgym.robot.poses import upright
from tests.household.rig import Rig

every_scenario = pytest.mark.parametrize("name", SCENARIOS)


@cache
def fixed_episodes(name):
    return [draw_task(name, episode=number) for number in range(1, 31)]


def loose(task):
    return {piece.name: piece.place for piece in task.layout.pieces if piece.mass_kg}


@every_scenario
def test_the_fixed_episodes_cross_six_habits_with_five_layouts(name):
    cases = {(task.due[0].when, task.arrangement) for task in fixed_episodes(name)}
    assert [len(set(column)) for column in zip(*cases, strict=True)] == [6, 5]
    assert len(cases) == 30


@every_scenario
def test_the_text_names_no_target_and_today_alone_says_which_habits_apply(name):
    habits = [*SCENARIOS[name].habits, *HOUSEKEEPING]
    for task in fixed_episodes(name):
        text = f"{task.instruction} {task.context}".lower()
        for thing in task.targets:
            assert not re.search(rf"\b{thing.replace('_', ' ')}s?\b", text)
        assert 2 <= len(task.targets) <= 3
        assert {*task.choice.wanted, *task.choice.others} <= loose(task).keys()
        assert len(task.choice.others) >= 11
        for habit in habits:
            (thing,) = {kind.replace(" ", "_") for kind in habit.kinds} & loose(task).keys()
            assert habit.when.lower() in text
            assert (habit.signs[0] in task.context) == (habit in task.due)
            assert thing not in task.targets or habit in task.due


def test_the_stain_is_there_whether_or_not_it_is_to_be_wiped():
    number = next(
        n for n, t in enumerate(fixed_episodes("tidy_room"), 1) if "brush" not in t.targets
    )
    assert Rig("tidy_room", episode=number).episode.privileged()["stain_cleaned_share"] == 0


def test_the_robot_does_not_start_nearer_to_the_targets():
    ranks = []
    for task in (task for name in SCENARIOS for task in fixed_episodes(name)):
        places, start = loose(task), task.layout.robot
        order = sorted(places, key=lambda thing: math.dist(places[thing][:2], start[:2]))
        ranks += [order.index(thing) / (len(order) - 1) for thing in task.targets]
    assert np.mean(ranks) == pytest.approx(0.5, abs=0.06)


def test_a_chore_is_undone_while_something_else_is_in_its_container():
    rig = Rig("prepare_to_leave", seed=0)
    transfer = next(t for t in rig.episode.task.transfers if t.target.name == "tote")
    name, tote = transfer.thing.name, rig.pose("tote")
    rig.run(transfer.expert(rig.robot, rig.episode.task.home))
    assert (rig.points[f"reach_{name}"], rig.points[f"place_{name}"]) == (1, 2)
    bystander = transfer.unwanted[0].name
    rig.put(bystander, tote @ upright((0, -transfer.target.spot.y_m, 0.02), 0))
    rig.wait(1.5)
    assert rig.points[f"place_{name}"] == 0
