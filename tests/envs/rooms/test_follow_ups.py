"""Solutions and follow-ups that give places are read back, and checked against the picture."""

import math
import re
from collections import Counter
from functools import cache

import numpy as np
import pytest

from groundgym.envs import ProblemGenerator
from groundgym.envs.questions.rooms.held_out import is_held_out
from groundgym.renderers import render_batch
from tests.envs.solver.marked import _FAR
from tests.envs.test_solutions import plainly

STEP = re.compile(r"(?m)^(?:The )?(.+?)(?: mark)? is at \((\d\d), (\d\d)\)(?:, (.*))?\.$")
WAYS = {"toward the camera": 0, "right": 90, "away from the camera": 180, "left": 270}


@cache
def chats(task):
    return [
        (problem, render_batch([problem.scene], problem.cameras)[0], prompt, reply)
        for problem in ProblemGenerator(task, look="plain").generate(range(24))
        for prompt, reply in [(problem.prompt, problem.solution), *problem.follow_ups]
    ]


def answered(prompt, reply):
    """The reply's answer, with a letter read as its option."""
    answer = reply.rpartition(": ")[2]
    return dict(re.findall(r"\(([A-D])\) ([^(\n]*[^(\s])", prompt)).get(answer, answer)


def thing_at(problem, frame, name, across, down):
    """The thing of this name that shows in a cell of one percent."""
    rows, columns = (
        slice(size * int(percent) // 100, math.ceil(size * (int(percent) + 1) / 100))
        for size, percent in zip(frame.instance.shape, (down, across), strict=True)
    )
    there = (problem.scene.objects[n] for n in np.unique(frame.instance[rows, columns]) if n >= 0)
    (thing,) = (t for t in there if plainly(name) in map(plainly, (t.name, f"{t.color} {t.name}")))
    assert not is_held_out(thing.name, problem.scene.kind)
    return thing


def test_a_named_thing_is_at_its_place_and_on_its_side():
    sides = Counter()
    for problem, frame, prompt, reply in chats("locate"):
        steps = STEP.findall(reply)
        assert steps or reply.isdigit()
        for name, across, down, _ in steps:
            thing_at(problem, frame, name, across, down)
            assert f"the {name}" in prompt
        if len(steps) == 2:
            anchor = re.search(r"of the (.+?)(?:\?| is the)", prompt)[1]
            across = {name == anchor: int(x) for name, x, *_ in steps}
            sides[side := answered(prompt, reply)] += 1
            assert side == ("left" if across[False] < across[True] else "right")
    assert len(sides) == 2


def test_a_mark_is_at_its_place_and_distance_and_the_answer_follows():
    kinds = Counter()
    for problem, frame, prompt, reply in chats("depth_order"):
        marks, (camera,), said_m = {mark.name: mark for mark in problem.marks}, problem.cameras, {}
        for name, across, down, more in STEP.findall(reply):
            (x_px, y_px), said_m[name] = marks[name].center_px, float(more.removesuffix(" m away"))
            assert (x_px / 3.2 - int(across), y_px / 2.4 - int(down)) == pytest.approx(
                (0.5, 0.5), abs=0.501
            )
            if marks[name].shape != "box":
                point_m = camera.unproject(
                    np.array([x_px, y_px]), frame.depth[int(y_px), int(x_px)]
                )
                assert math.dist(point_m, camera.position_m) == pytest.approx(
                    said_m[name], abs=0.051
                )
        if reply.isdigit():
            continue
        near, far = sorted(said_m, key=said_m.get)
        kinds[is_ratio := "single number" in prompt] += 1
        if is_ratio:
            assert float(answered(prompt, reply)) == pytest.approx(
                said_m[far] / said_m[near], abs=0.051
            )
            assert re.search(rf"(point|the) {far}\b.*(point|the) {near}\b", prompt)
            continue
        assert f"the nearer is {near}" in reply
        assert f"the farther is {far}" in reply
        assert f"the less is {said_m[near]} m to {near}." in reply
        assert f" {said_m[far]} m to {far}" in reply
        assert answered(prompt, reply) == (far if re.search(_FAR, prompt) else near)
    assert kinds[True] > 3
    assert kinds[False] > 40


def test_a_thing_faces_the_way_that_is_said():
    asked = [chat for chat in chats("facing") if not chat[3].isdigit()]
    assert len(asked) > 60
    for problem, frame, prompt, reply in asked:
        ((name, across, down, more),) = STEP.findall(reply)
        thing, way = thing_at(problem, frame, name, across, down), more.partition(" turned ")[2]
        x_m, y_m, _ = np.subtract(problem.cameras[0].position_m, thing.center_m)
        turn_deg = math.degrees(thing.yaw_rad - math.atan2(y_m, x_m))
        assert abs(math.remainder(turn_deg - WAYS[way], 360)) <= 30
        assert answered(prompt, reply) == way


def test_a_count_is_of_all_that_show():
    counts = Counter()
    for problem, frame, prompt, reply in chats("depth_order") + chats("facing"):
        if reply.isdigit():
            name = plainly(re.search(r"(?:many|Count the) (.+?)(?: are|\.)", prompt)[1])
            shown = (plainly(problem.scene.objects[n].name) for n in frame.visible_pixels())
            assert int(reply) == sum(name in (each, f"{each}s", f"{each}es") for each in shown)
            counts[reply] += 1
    assert len(counts) >= 3


def test_they_are_the_same_each_time_and_other_types_have_none():
    problem = chats("locate")[0][0]
    assert problem.follow_ups == problem.follow_ups != []
    assert ProblemGenerator("count", look="plain").generate([0])[0].follow_ups == []
