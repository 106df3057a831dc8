"""What the explore tasks pay an agent that does not explore."""

import cmath
import math
from collections.abc import Iterator, Sequence
from copy import copy
from dataclasses import dataclass
from itertools import combinations, count, islice
from statistics import fmean
from typing import NamedTuple

import numpy as np
from tqdm import tqdm

from groundgym._checks import import_extra
from groundgym.envs.interactive.generator import PREFIX, ExploreGenerator
from groundgym.envs.interactive.problem import ExploreProblem
from groundgym.envs.interactive.site import LEVELS
from groundgym.envs.interactive.tasks import TASKS
from groundgym.envs.interactive.transcript import replayed
from groundgym.envs.problems.audit.learning import as_number, earned_by_forest
from groundgym.envs.problems.audit.run import MIN_QUESTIONS
from groundgym.renderers import render_batch
from groundgym.scenes.camera import Camera
from groundgym.scenes.primitives import Floats
from groundgym.scenes.rooms import RoomObject
from groundgym.scenes.rooms.home import walled_off

_TURNING_VIEWS = 5  # They overlap, and the first is the start's.
_FLOOR_STEPS = 48


@dataclass(frozen=True, kw_only=True)
class ExploreAudit:
    """Scores on one task, from 0 to 1. A solver knows each thing that shows by a single pixel.

    Attributes:
        chance: one over the number of answers. For `goto`, stopping anywhere on the floor.
        blind: a solver that has only the question.
        first_view: one that also has the first view.
        turning: one that has every view from the starting place.
        solved: what `solve()` earns when it is played, in `moves` on average.
    """

    task: str
    num_problems: int
    chance: float
    blind: float
    first_view: float
    turning: float
    solved: float
    moves: float


class _Guess(NamedTuple):
    """A problem as a solver has it: features to learn from, and what a fixed rule expects."""

    features: list[float]
    by_rule: float


def blind_score(task: str, difficulty: str) -> float:
    """What the best constant reply earns. Nothing that one is sent to is at the start."""
    return 0.0 if task == "goto" else 1 / len(TASKS[task].answers(LEVELS[difficulty]))


def audit_explore(source: ExploreGenerator, num_problems: int = 500) -> Iterator[ExploreAudit]:
    """Audit the first `num_problems` of each task. A solver is a rule or a forest, if better."""
    import_extra("sklearn", "audit")  # Before the long part.
    source = copy(source)
    source.look = "plain"  # It is cheaper, and no solver reads colours.
    for task in source.tasks:
        answers = TASKS[task].answers(LEVELS[source.difficulty])
        seeds = islice((seed for seed in count() if source.task_of(seed) == task), num_problems)
        guesses, payoffs, visits = [], [], []
        for seed in tqdm(seeds, task, num_problems, leave=False, unit="problem", delay=1):
            [problem] = source.generate([seed])
            visit = replayed(problem, problem.solution.splitlines())
            visits.append((visit.reward, visit.moves))
            guesses.append(_guesses(problem, answers))
            payoffs.append([answer == problem.answer for answer in answers])
        blind, first_view, turning = (_best(own, payoffs) for own in zip(*guesses, strict=True))
        solved, moves = np.mean(visits, axis=0).tolist()
        yield ExploreAudit(
            task=PREFIX + task,
            num_problems=num_problems,
            chance=blind if task == "goto" else 1 / len(answers),
            blind=blind,
            first_view=first_view,
            turning=turning,
            solved=solved,
            moves=moves,
        )


def _best(guesses: Sequence[_Guess], payoffs: Sequence[Sequence[bool]]) -> float:
    by_rule = fmean(guess.by_rule for guess in guesses)
    if len(guesses) < MIN_QUESTIONS or len(payoffs[0]) == 1:
        return by_rule
    return max(by_rule, float(earned_by_forest([g.features for g in guesses], payoffs).mean()))


def _guesses(problem: ExploreProblem, answers: Sequence[str]) -> list[_Guess]:
    """With no view, the first, and them all."""
    start, (_, height, width, _) = problem.start, problem.images.shape
    headings_deg = start.heading_deg + np.arange(_TURNING_VIEWS) * 360 / _TURNING_VIEWS
    cameras = [start._replace(heading_deg=each).camera(width, height) for each in headings_deg]
    pixels = render_batch([problem.drawing] * len(cameras), cameras, shadows=False).visible_pixels()
    guesses = []
    for used in (0, 1, len(cameras)):
        seen = [problem.scene.objects[n] for n in sorted(set().union(*pixels[:used]))]
        if problem.answer_type == "place":
            guesses.append(_Guess([], _walk_blindly(problem, seen, cameras[:used])))
        else:
            guesses.append(_Guess(_features(problem, seen), _rule_out(problem, seen, answers)))
    return guesses


def _rule_out(problem: ExploreProblem, seen: list[RoomObject], answers: Sequence[str]) -> float:
    """Count one more than shows. Or else deduce, or pick among the options that do not show."""
    deduced = TASKS[problem.task].deduce(problem.query, seen)
    if deduced:
        return float(problem.answer == (str(int(deduced) + 1) if not problem.options else deduced))
    kinds = {thing.item.kind for thing in seen}
    left = [a for a, name in zip(answers, problem.options, strict=True) if name not in kinds]
    return fmean(answer == problem.answer for answer in left or answers)


def _features(problem: ExploreProblem, seen: list[RoomObject]) -> list[float]:
    """The words, how many of each named thing show, where they stand, and how far apart."""
    features, places_m = [as_number(problem.question.split()[0]), len(seen)], []
    for name in (*problem.query.subjects, *problem.options):
        own = [complex(*thing.footprint[:2]) for thing in seen if thing.item.kind == name]
        places_m.append(own[0] if own else complex(math.nan, math.nan))
        away_m = places_m[-1] - complex(*problem.start[:2])
        features += [as_number(name), len(own), away_m.real, away_m.imag]
    for first_m, second_m in combinations(places_m, 2):
        features += cmath.polar(second_m - first_m)
    return features


def _walk_blindly(problem: ExploreProblem, seen: list[RoomObject], cameras: list[Camera]) -> float:
    """Arrive if the thing shows. Or else stop anywhere on the floor that is out of view."""
    if TASKS["goto"].deduce(problem.query, seen):
        return 1.0
    home = problem.scene
    points_m = home.floor.grown(-0.2).grid(_FLOOR_STEPS, 0.0)
    is_left = np.all([o.footprint.distance_m(*points_m.T[:2]) > 0 for o in home.objects], axis=0)
    is_walled_off = walled_off(home.walls, problem.start[:2], points_m)
    for camera in cameras:
        is_left &= is_walled_off | ~_in_view(camera, points_m)
    return float(problem.is_at_goal(points_m[is_left]).mean())


def _in_view(camera: Camera, points_m: Floats) -> np.ndarray:
    pixels, depth_m = camera.project(points_m)
    return (depth_m > 0) & ((pixels >= 0) & (pixels < (camera.width, camera.height))).all(axis=1)
