"""Each step is read back from its words, and checked against the scene."""

import cmath
import math
import re
from collections import Counter
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from groundgym.envs import QUESTION_TYPES, ProblemGenerator, SceneBenchDataset
from groundgym.envs.questions.solutions import narrator, writing
from groundgym.envs.questions.wordings import lexicon
from groundgym.renderers import render_batch
from groundgym.rewards.conventions import CONVENTIONS
from groundgym.rewards.points import decode_truth
from groundgym.scenes import Scene
from groundgym.scenes.rooms.layout import platform_under

NOUNS = lexicon.TABLETOP | lexicon.HOUSEHOLD
PLAIN = {word: plain for plain, splits in NOUNS.items() for split in splits for word in split}
SYNONYM = re.compile(rf"\b({'|'.join(sorted(PLAIN, key=len, reverse=True))})(?:e?s)?\b")
CASES = [(task, "tabletop") for task in writing._STEPS]
CASES += [(task, "room") for task in writing._STEPS if task.startswith("video")]


@cache
def problems(task, scene):
    options = {"scene": "room"} if scene == "room" else {}
    count = 1 if options else 2 if task.startswith("video") else 6
    return [
        problem
        for split, level in (("train", "medium"), ("novel", "easy"))
        for problem in ProblemGenerator(
            task, split=split, difficulty=level, look="plain", **options
        ).generate(range(count))
    ]


def plainly(text):
    return SYNONYM.sub(lambda found: PLAIN[found[1]], text)


def numbers(line):
    return [float(number) for number in re.findall(r"\d+(?:\.\d+)?", line)]


def stated(line, table):
    """The relation or the kind of hop that a line states."""
    (found,) = {key for key, splits in table.items() for s in splits for w in s if w in line}
    return found


def flat(thing):
    return complex(*thing.center_m[:2])


class Reader:
    """Takes a solution's steps in turn. It knows the scene and the query, and not the answer."""

    def __init__(self, problem):
        self.problem, self.query, self.camera = problem, problem.query, problem.cameras[0]
        self.lines = problem.solution.splitlines()[:-1]
        self.is_video = problem.modality == "video"
        self.ids = render_batch([problem.scene] * len(problem.cameras), problem.cameras).instance
        gaze = complex(*self.camera.look_at_m[:2]) - complex(*self.camera.position_m[:2])
        self.gaze = gaze / abs(gaze)

    def words(self, name):
        if isinstance(name, str):
            return name
        keys = ("size", "color", "material")
        return " ".join([*(name[key] for key in keys if key in name), name.get("shape", "object")])

    def line(self, *names):
        """The next step, which has these names in this order."""
        line = plainly(self.lines.pop(0))
        assert re.search(".*".join(rf"\b{plainly(self.words(name))}" for name in names), line), (
            names
        )
        return line

    def group(self, name):
        if isinstance(self.problem.scene, Scene):
            objects = self.problem.scene.objects
            fitting = [t for t in objects if all(getattr(t, k) == v for k, v in name.items())]
        else:
            kind = self.words(name).removeprefix("framed ")  # The catalogue says "picture".
            fitting = [t for t in self.problem.scene.objects if t.name == kind]
        return [thing for thing in fitting if (self.ids == thing.id).any()]

    def one(self, name):
        (thing,) = self.group(name)
        return thing

    def percents(self, point_m):
        size = self.camera.width, self.camera.height
        return np.clip(100 * self.camera.project(point_m)[0] / size, 0, 100)

    def frames(self, thing):
        pixels = [(frame == thing.id).sum() for frame in self.ids]
        return [n for n, count in enumerate(pixels, 1) if 4 * count >= max(pixels)]

    def check_place(self, line, across, down):
        place = re.search(
            r"(?:at|on|in) the ((?:upper|lower|top|bottom|left|right|middle).*)", line
        )
        said = [
            bool(re.search(w, place[1])) for w in ("left", "right", "upper|top", "lower|bottom")
        ]
        assert said == [across < 40, across > 60, down < 40, down > 60]

    def check_across(self, line, things):
        across = sorted(self.percents(thing.center_m)[0] for thing in things)
        assert numbers(line) == pytest.approx(across, abs=0.51)

    def check_bearing(self, line, direction):
        steps = {"away": 1, "toward the camera": -1, "picture's left": 1j, "picture's right": -1j}
        said = self.gaze * sum(step for words, step in steps.items() if words in line)
        assert abs(math.degrees(cmath.phase(said / direction))) <= 22.51

    def locate(self, name):
        line, thing = self.line(name), self.one(name)
        if self.is_video:
            assert numbers(line) == self.frames(thing)
        else:
            self.check_place(line, *self.percents(thing.center_m))
        if isinstance(self.problem.scene, Scene):
            assert ("raised" in line) == (thing.position_m[2] > thing.half_size_m + 0.05)
        return thing

    def members(self, name, without=None):
        line, group = self.line(name), self.group(name)
        members = [thing for thing in group if thing is not without]
        self.check_across(line, members)
        assert (" no " in line, " other " in line) == (not members, without in group)
        return members

    def holds(self, relation, subject, anchor):
        pixels, depths_m = self.camera.project([subject.center_m, anchor.center_m])
        first, second = pixels[:, 0] if relation in ("left", "right") else depths_m
        return (first < second) == (relation in ("left", "front"))

    def count(self):
        if not self.is_video:
            members = self.members(self.query.group)
        else:
            members = self.group(self.query.group)
            said = numbers(self.line(self.query.group))
            firsts = Counter(self.frames(thing)[0] for thing in members)
            assert dict(zip(said[1::2], said[::2], strict=True)) == firsts
        if members:
            assert numbers(self.line()) == [len(members)]

    def count_relation(self):
        query, anchor = self.query, self.one(self.query.anchor)
        if query.relation in ("left", "right"):
            self.check_across(self.line(query.anchor), [anchor])
        else:
            self.locate(query.anchor)
        if members := self.members(query.group, anchor):
            line = self.line(query.anchor)
            relation = stated(line, lexicon.RELATIONS)
            kept = [thing for thing in members if self.holds(relation, thing, anchor)]
            self.check_across(line, kept)
            assert not kept or numbers(self.line()) == [len(kept)]

    def compare_count(self):
        names = self.query.first, self.query.second
        counts = [len(self.members(name)) for name in names]
        line = self.line(*names)
        assert (numbers(line), "more" in line) == (counts, counts[0] > counts[1])

    def relation(self):
        names = self.query.subject, self.query.anchor
        if self.query.relation in ("left", "right"):
            pair = list(map(self.one, names))
            across = [self.percents(thing.center_m)[0] for thing in pair]
            assert numbers(self.line(*names)) == pytest.approx(across, abs=0.51)
        else:
            pair = list(map(self.locate, names))
        assert self.holds(stated(self.line(*names), lexicon.RELATIONS), *pair)

    def between(self):
        start, end = (flat(self.locate(name)) for name in (self.query.first, self.query.second))
        line = self.line(self.query.first, self.query.second)
        spot = start + (end - start) * numbers(line)[0] / 100
        for name in self.query.options:
            is_there = abs(flat(self.one(name)) - spot) < 0.3 + 0.025 * abs(end - start)
            assert is_there == (f"the {self.words(name)}" in line)
        assert "other" in self.line()

    def ego_direction(self):
        query = self.query
        here, faced, target = (
            flat(self.locate(name)) for name in (query.standing, query.facing, query.target)
        )
        if not self.is_video:
            self.check_bearing(self.line(), faced - here)
        line = self.line(query.target, query.facing)
        turn_rad = math.radians(numbers(line)[0]) * (1 if "left" in line else -1)
        said = (faced - here) * cmath.rect(1, turn_rad)
        assert abs(math.degrees(cmath.phase(said / (target - here)))) <= 2.51
        assert ("ahead" in line) == (((target - here) / (faced - here)).real > 0)

    def closest(self):
        anchor, *others = map(self.locate, [self.query.anchor, *self.query.options])
        apart_m = [math.dist(anchor.center_m, thing.center_m) for thing in others]
        best, second = np.argsort(apart_m)[:2]
        line = self.line(self.query.options[best], self.query.options[second])
        assert 100 + numbers(line)[0] == pytest.approx(
            100 * apart_m[second] / apart_m[best], abs=2.51
        )

    def distance(self):
        first, second = map(self.locate, (self.query.first, self.query.second))
        offset = (flat(second) - flat(first)) / self.gaze
        parts_m = [offset] if self.is_video else [offset.imag, offset.real]
        parts_m.append(second.center_m[2] - first.center_m[2])
        assert numbers(self.line()) == pytest.approx(list(map(abs, parts_m)), abs=0.051)

    def multi_hop(self):
        here = self.locate(self.query.start)
        for hop in self.query.hops:
            line, group = self.line(hop.group), self.group(hop.group)
            apart_m = [math.dist(here.center_m, thing.center_m) for thing in group]
            pick = np.argmax if stated(line, lexicon.HOPS) == "farthest" else np.argmin
            here = group[pick(apart_m)]
            assert numbers(line) == pytest.approx(self.percents(here.center_m), abs=0.51)
        self.line(here.color)

    def sides(self, anchor):
        """The direction of each side, after checking what is said of the frame."""
        query, ahead = self.query, self.gaze
        if query.frame == "world":
            ahead = 1j ** self.problem.scene.walls.index(query.wall)
        elif query.frame == "object":
            ahead = cmath.rect(1, anchor.yaw_rad)
        front = ahead if query.frame == "object" else -ahead
        sides = {"left": ahead * 1j, "right": ahead * -1j, "front": front, "behind": -front}
        if query.frame != "camera":
            self.check_bearing(self.line(query.wall or query.anchor), ahead)
            line = self.line()
            self.check_bearing(line, sides[stated(line.split('"')[1], lexicon.SIDES)])
        return sides

    def configuration(self):
        anchor, subject = map(self.locate, (self.query.anchor, self.query.subject))
        axes = {"above": (0, 0, 1), "below": (0, 0, -1)}
        if self.query.relation not in axes:
            axes = {name: (way.real, way.imag, 0) for name, way in self.sides(anchor).items()}
        axis = axes[stated(self.line(self.query.subject, self.query.anchor), lexicon.SIDES)]
        assert (subject.corners_m() @ axis).min() > (anchor.corners_m() @ axis).max()

    def compatibility(self):
        anchor, subject = map(self.locate, (self.query.anchor, self.query.subject))
        way, width_m = self.sides(anchor)[self.query.relation], min(subject.item.size_m[:2])
        assert numbers(self.line(subject.name)) == pytest.approx([100 * width_m], abs=0.51)
        level = [t for t in self.problem.scene.objects if t.position_m[2] == anchor.position_m[2]]
        axis = (way.real, way.imag, 0)
        end_m = (anchor.corners_m() @ axis).max()
        if re.search("free|clear", line := self.line()):
            x_m, y_m, _ = self.problem.metadata["place"]
            self.check_place(line, *self.percents((x_m, y_m, anchor.position_m[2])))
            assert np.dot((x_m, y_m, 0), axis) > end_m
            assert all(
                t.footprint.distance_m(x_m, y_m) > width_m / 2 for t in level if t != subject
            )
            return
        if blocker := re.search(r"\ban? (.+?) (?:is in|close by)", line):
            spans_m = [t.corners_m() @ axis - end_m for t in level if plainly(t.name) == blocker[1]]
            assert any(span_m.min() < width_m and span_m.max() > 0 for span_m in spans_m)
            line = self.line()
        elif re.search("ends|runs out", line):
            across_m = anchor.corners_m() @ (-way.imag, way.real, 0)
            far = way * (end_m + width_m + 1j * np.array([across_m.min(), across_m.max()]))
            area = platform_under(self.problem.scene, anchor).area
            assert area.distance_m(far.real, far.imag).max() > 0
            line = self.line()
        assert re.search("too tight|No gap", line)
        assert self.problem.answer == "no"

    def context(self):
        self.sides(self.locate(self.query.anchor))
        across, down = decode_truth(self.problem.answer).points[0]
        self.check_place(self.line(), 100 * across, 100 * down)


def reworded(problem):
    return [replace(problem, id=f"{problem.id}-{n}") for n in range(3)]


@pytest.mark.parametrize(("task", "scene"), CASES)
def test_every_step_is_true_of_the_scene(task, scene):
    for reader in (Reader(each) for problem in problems(task, scene) for each in reworded(problem)):
        getattr(reader, task.removeprefix("video_").removeprefix("room_"))()
        assert reader.lines == []


@pytest.mark.parametrize(("task", "scene"), CASES)
def test_it_scores_1_in_the_questions_own_nouns_and_in_varied_words(task, scene):
    is_varied = False
    for problem in problems(task, scene):
        solutions = {each.solution for each in reworded(problem)}
        is_varied |= len(solutions) > 1
        asked = {PLAIN[word]: word for word in SYNONYM.findall(problem.question.splitlines()[-1])}
        asked.pop("object", None)  # Some wordings have that word whatever the voice.
        for solution in solutions:
            assert problem.score(solution).accuracy == 1, solution
            assert "<" not in solution
            assert all(asked.get(PLAIN[word], word) == word for word in SYNONYM.findall(solution))
        in_block = problem.asked(in_block=True)
        solution = in_block.solution
        assert in_block.score(solution, strict=True, format_weight=1).reward == 2
        assert solution.splitlines()[:-1] == problem.solution.splitlines()[:-1]
    assert is_varied


@pytest.mark.parametrize("convention", CONVENTIONS)
def test_points_are_in_the_convention_and_without_the_mask(convention):
    (problem,) = ProblemGenerator("context", convention=convention, look="plain").generate([0])
    assert problem.score(problem.solution).accuracy == 1
    assert "mask" not in problem.solution


def test_nothing_is_written_until_it_is_read(monkeypatch):
    monkeypatch.setattr(narrator.Narrator, "say", lambda *_, **__: 1 / 0)
    (problem,) = ProblemGenerator("count", look="plain").generate([0])
    with pytest.raises(ZeroDivisionError):
        _ = problem.solution


def test_a_stored_problem_has_none(scene_bench_sample):
    assert SceneBenchDataset(scene_bench_sample)[0].solution is None


def test_any_other_type_gives_its_own_steps_or_the_bare_answer(monkeypatch):
    problem = problems("count", "tabletop")[0]
    monkeypatch.delitem(writing._STEPS, "count")
    assert problem.solution == problem.answer
    assert problem.asked(in_block=True).solution == f"<answer>{problem.answer}</answer>"
    monkeypatch.setitem(vars(QUESTION_TYPES["count"]), "steps", lambda *_: ["I look."])
    assert re.fullmatch(rf"I look\.\n.*: {problem.answer}", problem.solution)
