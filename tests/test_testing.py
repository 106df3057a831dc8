"""The contract checks fail on tasks that break the contract."""

import itertools
import random
from dataclasses import replace

import numpy as np
import pytest

from groundgym.envs import QUESTION_TYPES
from groundgym.household import ErrandTask, Phase, Rung
from groundgym.household.tasks.benchmark import DRAWS
from groundgym.testing import check_household_task, check_question_type

RELATION = QUESTION_TYPES["relation"]


def always_yes(plan, dice, level):
    while (drawn := plan(dice, level)).answer != "yes":
        pass
    return drawn


@pytest.mark.parametrize(
    ("change", "fault"),
    [
        (always_yes, "a blind policy scores 100.0% on relation, over 53.0%"),
        (lambda plan, _, level: plan(random.Random(), level), "does not repeat"),
    ],
)
def test_a_faulty_plan_is_found(monkeypatch, change, fault):
    plan = RELATION.plan
    monkeypatch.setitem(vars(RELATION), "plan", lambda dice, level: change(plan, dice, level))
    with pytest.raises(AssertionError, match=fault):
        check_question_type("relation")


def test_metadata_that_cannot_be_stored_is_found(monkeypatch):
    ask = RELATION.ask

    def with_an_array(*arguments):
        return (question := ask(*arguments)) and replace(question, metadata={"at": np.zeros(3)})

    monkeypatch.setitem(vars(RELATION), "ask", with_an_array)
    with pytest.raises(AssertionError, match="not JSON"):
        check_question_type("relation")


def test_an_expert_that_does_nothing_is_found(monkeypatch):
    monkeypatch.setattr(ErrandTask, "expert", lambda *_: iter(()))
    with pytest.raises(AssertionError, match="hang_cap 1: the expert fails, with 0 of"):
        check_household_task("hang_cap", timeout=False)


@pytest.mark.parametrize(
    ("row", "fault"), [(0, "holding still scores"), (40, r"holding still ends with \(1")]
)
def test_an_award_for_waiting_is_found(monkeypatch, row, fault):
    ladder = ErrandTask.ladder

    def generous(task, world):
        waited = Phase([Rung("wait", 1, lambda: world.rows > row)])
        return replace(ladder(task, world), phases=[waited])

    monkeypatch.setattr(ErrandTask, "ladder", generous)
    with pytest.raises(AssertionError, match=fault):
        check_household_task("hang_cap")


@pytest.mark.parametrize(
    ("seeds", "fault"),
    [(itertools.count(), "does not repeat"), (itertools.repeat(0), "the same room size")],
)
def test_episodes_that_ignore_their_generator_are_found(monkeypatch, seeds, fault):
    draw = DRAWS["hang_cap"]
    monkeypatch.setitem(DRAWS, "hang_cap", lambda _: draw(np.random.default_rng(next(seeds))))
    with pytest.raises(AssertionError, match=fault):
        check_household_task("hang_cap")
