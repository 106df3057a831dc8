"""The video questions that are asked only of rooms."""

import re
from functools import cache

import numpy as np
import pytest

from groundgym.envs import QUESTION_TYPES, ProblemGenerator
from groundgym.envs.questions.rooms import room_size
from groundgym.envs.questions.rooms.held_out import is_held_out
from groundgym.envs.questions.rooms.toured import TourQuestion
from groundgym.envs.questions.rooms.view import in_picture
from groundgym.envs.questions.rooms.wording import FLOOR_THINGS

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


def test_an_area_is_asked_for_and_read_in_square_meters():
    for problem, _ in filmed("video_room_size"):
        area_m2 = float(problem.answer)
        assert problem.prompt.endswith("\nAnswer with a single number, in square meters.")
        for reply in (f"{area_m2} m²", f"{area_m2 / 0.3048**2:.0f} sq ft"):
            assert problem.score(reply).accuracy == 1


def test_the_steps_to_an_area_give_its_sides_in_tiles_and_in_meters():
    for problem, _ in filmed("video_room_size"):
        tiles, (tile_m, *sides_m) = map(numbers, problem.solution.splitlines()[:2])
        assert f"tile is {tile_m} m" in problem.question
        assert sides_m == pytest.approx(sorted(problem.scene.size_m[:2])[::-1], abs=0.051)
        assert [count * tile_m for count in tiles] == pytest.approx(sides_m, abs=0.18)


def test_the_cameras_motion_is_the_same_whatever_the_area(monkeypatch):
    def steps_m():
        (problem,) = ProblemGenerator("video_room_size", look="plain").generate([0])
        return problem.answer, np.diff([camera.position_m for camera in problem.cameras], axis=0)

    area, before_m = steps_m()
    monkeypatch.setattr(room_size, "_AREAS_M2", (90, 100))
    other, after_m = steps_m()
    assert area != other
    assert after_m == pytest.approx(before_m)


def test_a_small_room_has_as_many_things_in_view_as_a_large_one(monkeypatch):
    def counts(*areas_m2):
        monkeypatch.setattr(room_size, "_AREAS_M2", areas_m2)
        generator = ProblemGenerator("video_room_size", look="plain", width=160, height=120)
        for problem in generator.generate(range(4)):
            centers_m = [thing.center_m for thing in problem.scene.objects]
            yield np.any([in_picture(c, *c.project(centers_m)) for c in problem.cameras], 0).sum()

    assert list(counts(9, 10)) == list(counts(60, 70))


def test_the_steps_of_a_route_give_its_true_angles():
    for problem, _ in filmed("video_route"):
        things = [problem.scene.objects[n] for n in problem.metadata["objects"]]
        start, facing, via, goal = (complex(*thing.center_m[:2]) for thing in things)
        changes = (via - start) / (facing - start), (goal - via) / (via - start)
        turns = problem.query.options["ABCD".index(problem.answer)]
        for line, change, turn in zip(
            problem.solution.splitlines()[4:6], changes, turns, strict=True
        ):
            sign = 1 if re.search(r"degrees to \w+ left", line) else -1
            assert sign * numbers(line)[0] == pytest.approx(np.angle(change, deg=True), abs=5)
            assert line.endswith(f"{turn}.")


def test_every_option_is_the_route_for_some_thing_to_face_and_some_goal():
    for problem, _ in filmed("video_route"):
        floor = [t for t in problem.scene.objects if t.name in FLOOR_THINGS]
        places = {t.name: complex(*t.center_m[:2]) for t in floor}
        start, via = (
            places.pop(name["shape"]) for name in (problem.query.start, problem.query.via)
        )
        firsts = [(via - start) / (place - start) for place in places.values()]
        seconds = [(place - via) / (via - start) for place in places.values()]
        ways = {"turn left": (30, 120), "turn right": (240, 330), "turn back": (150, 210)}
        for option in problem.query.options:
            for turn, changes in zip(option, (firsts, seconds), strict=True):
                assert 1 in np.digitize(np.angle(changes, deg=True) % 360, ways[turn])
