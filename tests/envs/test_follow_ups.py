"""Follow-ups are read back, and checked against the picture."""

import math
import re
from collections import defaultdict
from functools import cache

import numpy as np
import pytest

from groundgym.envs import ProblemGenerator
from groundgym.envs.questions.rooms.held_out import is_held_out
from groundgym.renderers import render_batch
from groundgym.scenes.samplers import ATTRIBUTES
from tests.envs.test_solutions import plainly

WITH_PLACES = ("locate", "context", "configuration", "compatibility")
GAUGED = re.compile(
    r"(?m)^(?:The )?(.+?)(?: mark)? is at (\d+)% across and (\d+)% down, (.+) m away"
)
TENTH = {"abs": 5.51}  # Half a tenth of the picture, after rounding to a percent.


@cache
def turns(tasks, count):
    return [
        (problem, frame, prompt, reply)
        for problem in ProblemGenerator(tasks, look="plain").generate(range(count))
        for frame in [render_batch([problem.scene], problem.cameras)[0]]
        for prompt, reply in problem.follow_ups
    ]


def percents(problem, frame, name):
    """The centre of the one thing of this name that shows."""
    shown = (problem.scene.objects[n] for n in frame.visible_pixels())
    (thing,) = (each for each in shown if plainly(each.name) == plainly(name))
    assert not is_held_out(thing.name, problem.scene.kind)
    return (problem.cameras[0].project(thing.center_m)[0] / (3.2, 2.4)).tolist()


def test_a_named_thing_is_at_its_place():
    tasks = set()
    for problem, frame, prompt, reply in turns(WITH_PLACES, 32):
        if asked := re.fullmatch(r"(?:Where is|Find) the (.+).", prompt):
            said = list(map(int, re.findall(r"\d+", reply)))
            assert said == pytest.approx(percents(problem, frame, asked[1]), **TENTH)
            tasks.add(problem.task)
    assert tasks == set(WITH_PLACES)


def test_a_thing_is_on_the_side_that_is_said():
    answers = set()
    for problem, frame, prompt, reply in turns(WITH_PLACES, 32):
        if step := re.match(r"The (.+) is at (\d+)% across, and the (.+) at (\d+)%", reply):
            subject, anchor = (percents(problem, frame, step[n])[0] for n in (1, 3))
            assert [int(step[2]), int(step[4])] == pytest.approx([subject, anchor], **TENTH)
            assert step[2] != step[4]
            assert f"of the {step[3]}" in prompt
            side, answer = "left" if subject < anchor else "right", reply.rpartition(": ")[2]
            if "yes or no" in prompt:
                assert answer == ("yes" if f"{side} of" in prompt else "no")
            else:
                assert f"({answer}) {side}" in prompt
            answers.add(answer)
    assert answers == {"yes", "no", "A", "B"}


def test_a_mark_is_at_its_place_and_distance_and_a_ratio_follows():
    ratios = []
    for problem, frame, prompt, reply in turns("depth_order", 24):
        marks, (camera,), said_m = {mark.name: mark for mark in problem.marks}, problem.cameras, {}
        for name, across, down, distance_m in GAUGED.findall(reply):
            (x_px, y_px), said_m[name] = marks[name].center_px, float(distance_m)
            assert [int(across), int(down)] == pytest.approx([x_px / 3.2, y_px / 2.4], **TENTH)
            if marks[name].shape != "box":
                depth_m = frame.depth[int(y_px), int(x_px)]
                point_m = camera.unproject(np.array([x_px, y_px]), depth_m)
                range_m = math.dist(point_m, camera.position_m)
                assert said_m[name] == pytest.approx(range_m, abs=0.051)
        named = [n for n in re.findall(r"(?=(?:point|rectangle|the) (\w+))", prompt) if n in marks]
        assert sorted(named) == sorted(said_m)
        if len(named) == 2:
            ratios.append(float(reply.rpartition(": ")[2]))
            assert ratios[-1] == pytest.approx(said_m[named[0]] / said_m[named[1]], rel=0.05)
    assert len(ratios) == 24
    assert min(ratios) < 1 < max(ratios)


def test_a_count_is_of_all_that_show_and_its_words_do_not_give_it_away():
    counts = defaultdict(set)
    for problem, frame, prompt, reply in turns("count", 48):
        said = set(re.findall(r"([a-z]+?)s?\b", plainly(prompt)))
        group = {(key, value) for key in ATTRIBUTES for value in said & set(ATTRIBUTES[key])}
        pixels = frame.visible_pixels()
        shown = [thing for thing in problem.scene.objects if pixels.get(thing.id)]
        assert int(reply) == sum(all(getattr(t, key) == v for key, v in group) for t in shown)
        counts[frozenset(group)].add(reply)
    assert len(counts) == 1 + len(ATTRIBUTES["shape"]) + len(ATTRIBUTES["color"])
    assert min(map(len, counts.values())) > 1


def test_they_are_the_same_each_time_and_other_types_have_none():
    problem = turns("depth_order", 24)[0][0]
    assert problem.follow_ups == problem.follow_ups != []
    assert ProblemGenerator("relation", look="plain").generate([0])[0].follow_ups == []
