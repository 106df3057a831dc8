"""A day's chores follow from the habits, the situation and what is in the room."""

import math
import re
from collections import Counter
from functools import cache
from itertools import chain

import numpy as np
import pytest

from groundgym.household.tasks import draw_task
from groundgym.household.tasks.open_ended.households import SCENARIOS
from groundgym.robot.poses import upright
from tests.household.rig import Rig

every_scenario = pytest.mark.parametrize("name", SCENARIOS)


@cache
def fixed_episodes(name):
    return [draw_task(name, episode=number) for number in range(1, 31)]


def loose(task):
    return {piece.name: piece.place for piece in task.layout.pieces if piece.mass_kg}


@every_scenario
def test_the_fixed_episodes_cross_six_situations_with_five_layouts(name):
    scenario = SCENARIOS[name]
    assert Counter(chain(*scenario.situations)) == dict.fromkeys(scenario.habits, 2)
    cases = {(task.context, task.arrangement) for task in fixed_episodes(name)}
    assert [len(set(column)) for column in zip(*cases, strict=True)] == [6, 5]
    assert len(cases) == 30


@every_scenario
def test_the_text_names_no_target_and_does_not_decide_them(name):
    chores = {task.context: set() for task in fixed_episodes(name)}
    for task in fixed_episodes(name):
        text = f"{task.instruction} {task.context}".lower()
        for thing in task.targets:
            assert not re.search(rf"\b{thing.replace('_', ' ')}s?\b", text)
        assert 2 <= len(task.targets) <= 4
        assert len(loose(task)) >= len(task.targets) + 8
        chores[task.context].add(frozenset(task.targets))
    assert all(len(different) > 1 for different in chores.values())


@every_scenario
def test_the_room_does_not_say_which_habits_apply(name):
    for habit in SCENARIOS[name].habits.values():
        names, due = {kind.replace(" ", "_") for kind in habit.kinds}, Counter()
        for task in fixed_episodes(name):
            (thing,) = names & loose(task).keys()
            due[thing in task.targets] += 1
        assert due[False] >= 20
        assert due[True] >= 5


@every_scenario
def test_the_things_of_every_habit_do_not_fit_the_discovery_budget(name):
    habits = SCENARIOS[name].habits.values()
    names = {kind.replace(" ", "_") for habit in habits for kind in habit.kinds}
    for task in fixed_episodes(name):
        assert len(names & loose(task).keys() - task.targets.keys()) >= 4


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
    rig.follow_expert(until=f"place_{name}")
    assert rig.points[f"reach_{name}"] == 1
    bystander = transfer.unwanted[0].name
    rig.put(bystander, tote @ upright((0, -transfer.target.spot.y_m, 0.02), 0))
    rig.wait(1.5)
    assert rig.points[f"place_{name}"] == 0
