"""The video questions that are asked only of rooms."""

import re
from functools import cache

import pytest

from groundgym.envs import QUESTION_TYPES, ProblemGenerator
from groundgym.envs.questions.rooms.held_out import is_held_out
from groundgym.envs.questions.rooms.toured import TourQuestion

TOURS = [name for name, task in QUESTION_TYPES.items() if isinstance(task, TourQuestion)]


@cache
def filmed(name, split="train"):
    """Problems, each with the pixels that each of its frames has of each object."""
    found = []
    generator = ProblemGenerator(name, split=split, look="plain", width=160, height=120)
    generator.generate(range(12), lambda p, views: found.append((p, views.visible_pixels())))
    return found


def numbers(line):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", line)]


@pytest.mark.parametrize("name", TOURS)
@pytest.mark.parametrize("split", ["train", "novel"])
def test_a_solution_has_steps_and_scores_one(name, split):
    for problem, _ in filmed(name, split):
        assert problem.solution.count("\n") >= 2
        assert problem.score(problem.solution).accuracy == 1, problem.solution


@pytest.mark.parametrize("split", ["train", "novel"])
def test_an_order_has_a_held_out_item_for_its_room_only_if_novel(split):
    for problem, _ in filmed("video_appearance_order", split):
        name = problem.query.names[0]["shape"]
        assert is_held_out(name, problem.scene.kind) == (split == "novel")


def test_things_enter_whole_in_the_frames_that_the_solution_gives():
    for problem, frames in filmed("video_appearance_order"):
        for thing, line in zip(
            problem.metadata["objects"], problem.solution.splitlines(), strict=False
        ):
            first = next(n for n, pixels in enumerate(frames) if thing in pixels)
            assert numbers(line) == [first + 1]
            assert frames[first][thing] >= 55


def test_two_orders_stay_open_whichever_thing_is_overlooked():
    for problem, _ in filmed("video_appearance_order"):
        for name in problem.query.names:
            rest = [[each for each in order if each != name] for order in problem.query.options]
            assert all(rest.count(order) == 2 for order in rest)
