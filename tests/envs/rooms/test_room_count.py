"""Counts of household things in one picture."""

from collections import Counter
from dataclasses import replace
from functools import cache

import pytest

from groundgym.envs import ProblemGenerator
from groundgym.envs.questions.rooms.held_out import is_held_out
from groundgym.envs.questions.rooms.room_count import KIND_OF, Inventory
from groundgym.renderers import render_batch
from tests.envs.agreement import disagreement


@cache
def problems(difficulty="easy", split="train"):
    generator = ProblemGenerator("room_count", difficulty=difficulty, split=split, look="plain")
    return generator.generate(range(12))


@cache
def many_problems():
    """Enough problems to ask about the rarer kinds."""
    return ProblemGenerator("room_count", difficulty="easy").plain().generate(range(80))


@pytest.mark.parametrize(("difficulty", "kinds"), [("easy", 3), ("medium", 5)])
def test_every_kind_that_could_be_asked_has_another_count(difficulty, kinds):
    for problem in problems(difficulty):
        held = Counter(thing.name for thing in problem.scene.objects)
        names = [problem.query.group, *problem.query.rivals]
        assert len({held[KIND_OF[name["shape"]]] for name in names}) == kinds


def test_nothing_is_counted_that_looks_like_a_briefcase_or_a_side_table():
    assert "cushion" not in KIND_OF
    forms = {
        thing.item.name
        for problem in many_problems()
        if {"shape": "stool"} in (problem.query.group, *problem.query.rivals)
        for thing in problem.scene.objects
    }
    assert "stool" in forms
    assert "square stool" not in forms


@pytest.mark.parametrize("split", ["train", "novel"])
def test_a_kind_is_asked_in_a_held_out_room_only_if_novel(split):
    for problem in problems(split=split):
        kind = KIND_OF[problem.query.group["shape"]]
        assert is_held_out(kind, problem.scene.kind) == (split == "novel")


def test_the_solver_agrees_with_the_follow_ups_and_none_is_held_out():
    for problem in problems():
        kinds = [KIND_OF[name["shape"]] for name in problem.query.rivals]
        familiar = [kind for kind in kinds if not is_held_out(kind, problem.scene.kind)]
        assert len(problem.follow_ups) == len(familiar)
        for prompt, reply in problem.follow_ups:
            assert disagreement(replace(problem, prompt=prompt, answer=reply)) is None


def test_a_kind_is_not_counted_while_one_is_out_of_sight_or_a_lookalike_shows():
    problem = next(
        p for p in many_problems() if p.answer != "0" and p.query.group["shape"] == "chair"
    )
    room, (camera,), chairs = problem.scene, problem.cameras, problem.query.group
    one = room.objects[problem.metadata["objects"][0]]

    def counted(thing):
        changed = replace(room, objects=tuple(thing if t is one else t for t in room.objects))
        return Inventory(changed, camera, render_batch([changed], [camera])[0]).group(chairs)

    assert len(counted(one)) == int(problem.answer)
    assert counted(replace(one, position_m=(*camera.position_m[:2], -3.0))) is None
    assert counted(replace(one, name="office chair", form=None, color="blue")) is None
