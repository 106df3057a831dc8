"""Every answer, in every wording, against a solver that shares nothing with the generators."""

import ast
import json
import re
from dataclasses import replace
from functools import cache
from itertools import product
from pathlib import Path
from random import Random

import numpy as np
import pytest

from groundgym.envs import DIFFICULTIES, Problem, ProblemGenerator, generate_questions
from groundgym.envs.questions import QUESTION_TYPES, SCENE_BENCH_TASKS
from groundgym.envs.questions.wordings import lexicon
from groundgym.envs.questions.wordings.voice import OFFERS, Voice
from groundgym.export.recipes import SharedScenes, StagedScenes
from groundgym.export.scene_bench import write_dataset
from groundgym.rewards.points import decode_truth, encode_truth
from groundgym.scenes import Camera, Scene
from tests.envs import agreement, solver
from tests.envs.agreement import disagreement, option_sets, problems_of, world_of

TYPES = list(QUESTION_TYPES)
BLANK = np.zeros((1, 240, 320, 3), np.uint8)
SYNONYMS = {
    word
    for name, table in vars(lexicon).items()
    if name.isupper()
    for synonyms in table.values()
    for split in synonyms
    for word in split
}


def with_worlds(problems):
    return [(problem, world_of(problem.scene, problem.cameras)) for problem in problems]


@cache
def cases(task, difficulty="medium", split="train"):
    """A few problems and their worlds. The plainest level has every combination of options."""
    count = max(6, len(option_sets(task))) if (difficulty, split) == ("medium", "train") else 6
    found = problems_of(task, count, difficulty=difficulty, split=split)
    return with_worlds(problem for problem, _ in found)


def assert_agrees(problem, world=None):
    assert disagreement(problem, world) is None, (problem.id, problem.prompt)


def reworded(problem, voice):
    return QUESTION_TYPES[problem.task].reword(problem, voice, problem.scene, furnished=True)


def test_the_solver_imports_only_itself_numpy_and_the_standard_library():
    files = set(Path(solver.__file__).parent.glob("*.py"))
    imported = {
        node.module if isinstance(node, ast.ImportFrom) else alias.name
        for path in files
        if path.name != "__main__.py"
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Import | ast.ImportFrom)
        for alias in node.names
    }
    outside = {name for name in imported if not name.startswith("tests.envs.solver")}
    assert outside == {"functools", "math", "numpy", "re", "typing"}


@pytest.mark.parametrize("task", TYPES)
@pytest.mark.parametrize(
    ("difficulty", "split"), [("easy", "test"), ("medium", "train"), ("hard", "novel")]
)
def test_it_agrees_at_every_difficulty_and_with_every_option(task, difficulty, split):
    for case in cases(task, difficulty, split):
        assert_agrees(*case)


@pytest.mark.parametrize("task", ["count_relation", "configuration", "compatibility", "context"])
def test_it_agrees_on_small_pictures(task):
    for problem in ProblemGenerator(task, width=160, height=120, look="plain").generate(range(6)):
        assert_agrees(problem)


class Thorough(Voice):
    """Prefers what has not been met, familiar or novel, and keeps what it was offered and chose."""

    def __init__(self, dice, met):
        super().__init__(dice)
        self.dice, self.met, self.offered, self.picked = dice, met, set(), set()

    def pick(self, familiar, novel=()):
        choices = [*familiar, *novel]
        choice = self.dice.choice([each for each in choices if each not in self.met] or choices)
        self.offered.update(choices)
        self.picked.add(choice)
        return choice


def is_used(choice, prompt):
    """Whether a prompt has a synonym, or a template's own words in order. Not all picks are."""
    pieces = map(re.escape, re.split(r"\{.*?\}", choice))
    return re.search(rf"(?i)(?<!\w){'.*'.join(pieces)}", prompt)


def meet_wordings(found, met, voices=30):
    """Reword each problem until a voice says nothing new. Returns all that was on offer."""
    dice, offered = Random(0), set()
    for problem, world in found:
        for _ in range(voices):
            asked = reworded(problem, voice := Thorough(dice, met))
            if not problem.options:
                voice.offered.difference_update(*OFFERS)
            offered |= voice.offered
            if voice.offered <= met:
                break
            assert_agrees(asked, world)
            met.update(choice for choice in voice.picked if is_used(choice, asked.prompt))
    return offered


@pytest.mark.parametrize("task", TYPES)
def test_it_agrees_in_every_template(task):
    book, met = QUESTION_TYPES[task].phrasebook, set()
    offered = meet_wordings(cases(task), met, voices=8)
    assert {*book.familiar, *book.novel} <= met
    assert offered - SYNONYMS <= met  # Openings, rules, steps and offers.


def test_it_agrees_with_every_synonym():
    met = set()
    for task in TYPES:
        met.update(QUESTION_TYPES[task].phrasebook.familiar, QUESTION_TYPES[task].phrasebook.novel)
        meet_wordings(cases(task), met, voices=5)
    # Some things and sides are rare, so go on until the last has come up.
    for start, task in product(range(100, 420, 16), ["configuration", "relation", "count"]):
        if met >= SYNONYMS:
            break
        problems = ProblemGenerator(task, look="plain").generate(range(start, start + 16))
        meet_wordings(((problem, None) for problem in problems), met, voices=5)
    assert not SYNONYMS - met


@pytest.mark.parametrize(
    ("recipe", "num_scenes"),
    [
        (StagedScenes(), 11),
        (SharedScenes(min_objects=10, max_objects=24, views=2, video_frames=6, per_type=4), 3),
    ],
    ids=["staged", "shared"],
)
def test_an_export_agrees_in_its_answers_depths_and_masks(tmp_path, recipe, num_scenes):
    write_dataset(tmp_path, recipe, num_scenes)
    rows = [json.loads(line) for line in (tmp_path / "questions.jsonl").read_text().splitlines()]
    assert {row["type"] for row in rows} == set(SCENE_BENCH_TASKS)
    worlds = {
        shot: exported(tmp_path, *shot) for shot in {(r["scene_id"], r["view"]) for r in rows}
    }
    for row in rows:
        kept = ("id", "scene_id", "modality", "question", "answer", "answer_type", "options")
        problem = Problem(task=row["type"], images=BLANK, **{key: row[key] for key in kept})
        assert_agrees(problem, worlds[row["scene_id"], row["view"]])


def exported(folder, name, view):
    """The world behind some rows, once its last frame's depth and mask have been traced again."""
    saved = json.loads((folder / "scenes" / f"{name}.json").read_text())
    cameras = saved["video"] if view is None else [saved["views"][view]]
    world = world_of(Scene.from_dict(saved["scene"]), list(map(Camera.from_dict, cameras)))
    for thing, entry in zip(world.things, saved["scene"]["objects"], strict=True):
        assert thing.center_m == pytest.approx(entry["position"])
    path = f"video_geometry/{name}.npz" if view is None else f"geometry/{name}_v{view}.npz"
    with np.load(folder / path) as arrays:
        depth_m, mask = (arrays[key].reshape(-1, 240, 320)[-1] for key in ("depth", "instance"))
    instance, points_m = world.views[-1].trace((0, 0, 320, 240))
    assert np.count_nonzero(instance.clip(-1) != mask.clip(-1)) <= 5
    errors_m = world.views[-1].in_camera_m(points_m)[..., 2] - depth_m
    assert np.abs(errors_m[(mask >= 0) & (instance == mask)]).max(initial=0) < 0.005
    return world


@pytest.mark.parametrize("task", ["multi_hop", "between"])
def test_it_agrees_on_chains_and_lines_asked_of_a_given_scene(task):
    hosts = ProblemGenerator(task, difficulty="easy", look="plain").generate(range(12))
    asked = [q for host in hosts for q in generate_questions(host.scene, host.cameras, tasks=task)]
    assert len(asked) >= 5
    for problem in asked:
        assert_agrees(problem)


def wrong_answers(problem):
    if problem.answer_type == "points":
        mask = decode_truth(problem.answer).mask
        rows, columns = np.nonzero(mask)
        thinned = mask & (np.arange(len(mask)) % 2 == rows[0] % 2)[:, None]
        point = (columns[0] + 0.5) / mask.shape[1], (rows[0] + 0.5) / mask.shape[0]
        masks = (thinned, np.ones_like(mask))
        return [encode_truth(each, [point], convention=problem.convention) for each in masks]
    if problem.answer_type == "numeric":
        return [f"{float(problem.answer) + 0.02:.2f}"]
    return set(QUESTION_TYPES[problem.task].answers(DIFFICULTIES["medium"])) - {problem.answer}


@pytest.mark.parametrize("task", TYPES)
def test_a_changed_answer_is_caught(task):
    for problem, world in cases(task)[:2]:
        faults = [disagreement(replace(problem, answer=a), world) for a in wrong_answers(problem)]
        assert faults
        assert all(re.match("the solver says|the mask", str(fault)) for fault in faults)


@pytest.mark.parametrize(
    ("task", "first", "second"),
    [
        ("relation", "subject", "anchor"),
        ("compare_count", "first", "second"),
        ("ego_direction", "facing", "target"),
    ],
)
def test_swapped_names_are_caught_in_every_template(task, first, second):
    book, met, dice = QUESTION_TYPES[task].phrasebook, set(), Random(0)
    problem, world = cases(task, "easy", "test")[0]
    parts = {first: getattr(problem.query, second), second: getattr(problem.query, first)}
    swapped = replace(problem, query=replace(problem.query, **parts))
    while not met >= {*book.familiar, *book.novel}:
        asked = reworded(swapped, voice := Thorough(dice, met))
        assert disagreement(asked, world).startswith("the solver says"), asked.prompt
        met |= voice.picked


def test_the_command_prints_each_agreement_and_every_disagreement(capsys, monkeypatch):
    arguments = ["count", "-n", "3", "--split", "test", "--difficulty", "easy"]
    assert agreement.main(arguments) == 0
    assert capsys.readouterr().out.split() == ["count", "3/3", "agree"]
    monkeypatch.setattr(agreement, "solve", lambda *_: solver.Answer("99"))
    assert agreement.main(arguments) == 1
    printed = capsys.readouterr().out
    assert printed.count("the solver says 99") == 3
    assert "0/3 agree" in printed
