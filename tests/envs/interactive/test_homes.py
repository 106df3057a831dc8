"""The problems, checked against pixels and plain geometry."""

import math
from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from groundgym.envs.interactive import ExploreGenerator
from groundgym.envs.interactive.actions import Move
from groundgym.envs.interactive.audit import _guesses
from groundgym.envs.interactive.body import RADIUS_M, Body
from groundgym.envs.interactive.explorer import VIEW_PX, Explorer
from groundgym.envs.interactive.generator import route_of
from groundgym.envs.interactive.problem import Visit
from groundgym.envs.interactive.tasks import TASKS
from groundgym.renderers import render_batch
from groundgym.scenes.rooms.home import walled_off

ROOMS = {"easy": 1, "medium": 2, "hard": 3}
each_form = pytest.mark.parametrize(("task", "level"), [(t, d) for t in TASKS for d in ROOMS])


@cache
def problems(task, level):
    return ExploreGenerator(task, difficulty=level, look="plain").generate(range(3))


def named(problem, name):
    return [thing for thing in problem.scene.objects if thing.item.kind == name]


def shown(problem, poses):
    """The most pixels that each object has in any view."""
    cameras = [pose.camera(*VIEW_PX) for pose in poses]
    views = render_batch([problem.drawing] * len(poses), cameras, shadows=False).visible_pixels()
    return {o: max(view.get(o.id, 0) for view in views) for o in problem.scene.objects}


def played(problem):
    visit, poses = Visit(problem), []
    for action in problem.solution.splitlines():
        poses.append(visit.pose)
        visit.say(action)
        assert not visit.is_blocked
    return visit, poses


def truth_and_evidence(problem):
    subjects = [thing for name in problem.query.subjects for thing in named(problem, name)]
    if problem.task == "count":
        return str(len(subjects)), subjects
    assert len(subjects) == len(problem.query.subjects)
    if problem.task == "goto":
        return "here", subjects
    if problem.task == "direction":
        at, facing, target = (np.array(thing.center_m[:2]) for thing in subjects)
        ahead, to = ((end - at) / math.dist(end, at) for end in (facing, target))
        front, left = ahead @ to, ahead[0] * to[1] - ahead[1] * to[0]
        assert min(abs(front), abs(left)) > 0.35
        word = f"{'front' if front > 0 else 'back'}-{'left' if left > 0 else 'right'}"
        return "ABCD"[problem.options.index(word)], subjects
    options = [thing for name in problem.options for thing in named(problem, name)]
    assert len(options) == 4
    if problem.task == "closest":
        away_m = [math.dist(subjects[0].center_m[:2], o.center_m[:2]) for o in options]
        assert np.diff(sorted(away_m))[0] > 0.95
        return "ABCD"[np.argmin(away_m)], subjects + options
    host = subjects[0].footprint
    away_m = [host.distance_m(*np.array(o.center_m[:2])) for o in options]
    thing = options[np.argmin(away_m)]
    assert sorted(away_m)[1] > 0.7
    if "under" in problem.question:
        assert host.holds(thing.footprint)
    else:
        assert host.offset_m(thing.footprint, subjects[0].yaw_rad) < -host.half_x_m
    return "ABCD"[np.argmin(away_m)], [*subjects, thing]


@each_form
def test_solve_shows_the_evidence_for_the_true_answer(task, level):
    for problem in problems(task, level):
        answer, evidence = truth_and_evidence(problem)
        visit, poses = played(problem)
        assert (problem.answer, visit.reward, len(problem.scene.rooms)) == (answer, 1, ROOMS[level])
        assert visit.moves <= problem.max_moves
        pixels = shown(problem, poses)
        assert min(pixels[thing] for thing in evidence) >= 45


@each_form
def test_some_evidence_shows_in_no_view_from_the_start(task, level):
    for problem in problems(task, level):
        poses = [problem.start._replace(heading_deg=heading) for heading in range(0, 360, 60)]
        pixels = shown(problem, poses)
        assert min(pixels[thing] for thing in truth_and_evidence(problem)[1]) == 0


def test_no_other_option_stands_further_back_behind_the_furniture():
    asked = [p for level in ROOMS for p in problems("hidden", level) if "behind" in p.question]
    assert len(asked) > 3
    for problem in asked:
        [host], behind = named(problem, problem.query.subjects[0]), []
        for letter, name in zip("ABCD", problem.options, strict=True):
            point_m = np.array(named(problem, name)[0].center_m[:2])
            back = (complex(*host.center_m[:2]) - complex(*point_m)) / np.exp(1j * host.yaw_rad)
            if back.real > abs(back.imag) and not walled_off(
                problem.scene.walls, host.center_m[:2], point_m
            ):
                behind.append(letter)
        assert behind == [problem.answer]


@pytest.mark.parametrize("task", ["closest", "hidden", "goto"])
def test_solve_acts_alike_until_it_could_have_seen_a_change(task):
    for problem in problems(task, "medium"):
        [subject], poses = named(problem, problem.query.subjects[0]), played(problem)[1]
        solids = problem.drawing.primitives
        without = replace(problem.drawing, primitives=solids.select(solids.instance != subject.id))
        first_sight = next(n for n, pose in enumerate(poses) if shown(problem, [pose])[subject])
        explorer = Explorer(TASKS[task], problem.query, problem.start)
        things = problem.scene.objects
        route = route_of(explorer, problem.start, without, things, problem.body, first_sight)
        assert first_sight > 0
        assert tuple(route) == problem.route[:first_sight]


@pytest.mark.parametrize("level", ROOMS)
def test_a_random_walk_passes_through_nothing_that_is_drawn(level):
    problem, rng = problems("goto", level)[0], np.random.default_rng(0)
    body, pose, solids = Body(problem.scene), problem.start, problem.drawing.primitives
    path_m, notes = [], []
    for _ in range(300):
        start = pose
        pose, note = body.after(pose, Move(meters=rng.uniform(-5, 5), degrees=rng.uniform(0, 360)))
        path_m += list(np.linspace(start[:2], pose[:2], 30))
        notes.append(note)
    assert 0 < sum(note.startswith("Blocked") for note in notes) < len(notes)
    assert np.ptp(np.array(path_m)[:, 0]) > 4.5  # It does pass doorways.
    is_box = solids.shape == 1
    for z_m in (0.3, 1.5):
        points_m = np.c_[path_m, np.full(len(path_m), z_m)]
        for n in np.flatnonzero(is_box):
            local_m = (points_m - solids.center_m[n]) @ solids.rotation[n]
            outside_m = np.linalg.norm(np.maximum(abs(local_m) - solids.half_size_m[n], 0), axis=1)
            assert outside_m.min() > RADIUS_M - 0.05


def test_arriving_is_paid_only_beside_the_thing_and_not_through_a_wall():
    for problem in problems("goto", "medium"):
        [goal], [wall] = named(problem, problem.query.subjects[0]), problem.scene.walls
        x_m, y_m, _ = goal.center_m
        assert problem.judge("here", problem.start).accuracy == 0
        assert problem.is_at_goal(np.array([[x_m, y_m + 0.9], [x_m, y_m + 1.6]])).tolist() == [1, 0]
        between = replace(problem.scene, walls=(wall._replace(x_m=x_m + 0.4, low_y_m=9.0),))
        beyond_m = np.array([x_m + 0.8, y_m])
        assert not replace(problem, scene=between).is_at_goal(beyond_m)


@pytest.mark.parametrize("task", ["closest", "direction", "hidden", "goto"])
def test_the_audit_catches_a_start_from_which_the_evidence_shows(task, monkeypatch):
    problem = problems(task, "easy")[0]
    answers = "ABCD" if problem.options else ["here"]
    assert _guesses(problem, answers)[-1].by_rule < 1
    everything = dict.fromkeys(range(len(problem.scene.objects)), 1)
    monkeypatch.setattr("groundgym.renderers.Render.visible_pixels", lambda _: [everything] * 5)
    assert [guess.by_rule == 1 for guess in _guesses(problem, answers)] == [False, True, True]


def test_the_look_and_the_size_change_only_pictures_and_the_splits_share_no_wording():
    [plain] = problems("count", "easy")[:1]
    [other] = ExploreGenerator("count", difficulty="easy", look="varied", width=160).generate([0])
    assert (other.prompt, other.route) == (plain.prompt, plain.route)
    assert (other.images.shape, other.lighting is None) == ((1, 240, 160, 3), False)
    [novel] = ExploreGenerator("goto", difficulty="easy", split="novel", look="plain").generate([0])
    wordings = [wording.format(*novel.query.subjects) for wording in TASKS["goto"].wordings]
    assert novel.question in wordings[-2:]
    assert novel.scene.to_dict()["rooms"] != problems("goto", "easy")[0].scene.to_dict()["rooms"]
