"""The contract that every task keeps, as functions for a plugin's tests. Ours pass them too.

Each raises an AssertionError that says what is wrong.
"""

import json
import math
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

import numpy as np

from groundgym.envs import DIFFICULTIES, QUESTION_TYPES, ProblemGenerator, Question
from groundgym.envs.problems.audit import audit_questions
from groundgym.envs.questions.base import QuestionType
from groundgym.envs.questions.tabletop import Solution, TabletopQuestion
from groundgym.household.backend import MujocoEpisode
from groundgym.household.expert.policy import Routine
from groundgym.household.tasks import draw_task
from groundgym.sim_bridge.actions import check_chunk
from groundgym.sim_bridge.backend import NO_PROGRESS, EpisodeSpec
from groundgym.sim_bridge.robot import BASE, CONTROL_HZ
from groundgym.sim_bridge.tasks import CLOTH_TASKS

__all__ = ["check_household_task", "check_question_type"]

_PLANS = 4000
_LUCK = 0.03  # What a blind policy may score above chance on that many problems: 3.8 sigma or more.
_CEILINGS = {"numeric": 0.30, "points": 0.15}  # These have no chance level.


def check_question_type(name: str) -> None:
    """Check that problems repeat from their seeds and can be stored, that only the right answer is
    paid, and that a policy which sees no picture scores chance. Needs the `audit` extra."""
    for difficulty, level in DIFFICULTIES.items():
        generator = ProblemGenerator(
            name, difficulty=difficulty, width=160, height=120, look="plain"
        )
        task, problems = QUESTION_TYPES[name], generator.generate(range(4))
        answers, frames = task.answers(level), task.num_frames
        for problem in problems:
            at, answer = problem.id, problem.answer
            posed = problem.task, problem.answer_type, problem.modality, len(problem.images)
            declared = name, task.answer_type, task.modality, frames
            _require(posed == declared, f"{at} is {posed}, and its type says {declared}")
            _require(answer in (answers or [answer]), f"{at}: {answer!r} is not among {answers}")
            for reply in {answer, "", *(answers or ["1000"])}:
                reward = problem.score(reply).reward
                _require(reward == (reply == answer), f"{at}: the reply {reply!r} scores {reward}")
            try:
                json.dumps([dict(problem.metadata), problem.scene and problem.scene.to_dict()])
            except TypeError as error:
                raise AssertionError(f"{at}: its metadata or scene is not JSON: {error}") from None
        (again,), last = generator.generate([3]), problems[3]
        is_same = again.truth() == last.truth() and np.array_equal(again.images, last.images)
        _require(is_same, f"{last.id} does not repeat: draw only from the generator given")
    _check_blind(task)


def _check_blind(task: QuestionType) -> None:
    (blind,) = audit_questions(_planned(task) or _generated(task))
    if answers := task.answers(DIFFICULTIES["medium"]):
        ceiling = 1 / len(answers) + _LUCK * math.sqrt(_PLANS / blind.num_problems)
    else:
        _require(task.answer_type in _CEILINGS, f"{task.name} must list its `answers`")
        ceiling = _CEILINGS[task.answer_type]
    fault = f"a blind policy scores {blind.best:.1%} on {task.name}, over {ceiling:.1%}"
    _require(blind.best <= ceiling, fault)


def _planned(task: QuestionType) -> Sequence[Question]:
    """Plans stand for problems, at no cost of rendering, where they fix the words and answer."""
    dice, level = Random(task.name), DIFFICULTIES["medium"]
    if not isinstance(task, TabletopQuestion) or task.plan(dice, level).query is None:
        return []
    plans = (task.plan(dice, level) for _ in range(_PLANS))
    return [task.pose(plan.query, Solution(plan.answer, [])) for plan in plans]


def _generated(task: QuestionType) -> Sequence[Question]:
    count = 1200 if task.answer_type == "points" else 500  # Few overstate the best fixed point.
    return ProblemGenerator(task.name, width=64, height=48, look="plain").generate(range(count))


def check_household_task(
    name: str, *, episodes: Iterable[int] = (1,), timeout: bool = True
) -> None:
    """Check that these saved episodes repeat, differ and start at rest, and that on the first of
    them the expert succeeds within the rules, while holding still scores nothing.

    `timeout=False` saves the time of holding still until the episode ends.
    """
    numbers = list(episodes)
    _check_layouts(name, numbers)
    for number in numbers:
        _check_start(MujocoEpisode(EpisodeSpec(task=name, episode=number)), f"{name} {number}")
    if timeout:
        episode = MujocoEpisode(EpisodeSpec(task=name, episode=numbers[0]))
        _hold(episode, 600)
        score = episode.close()
        outcome = score.total, score.termination_reason
        _require(outcome == (0, NO_PROGRESS), f"{name}: holding still ends with {outcome}")
    _check_expert(name, numbers[0])


def _check_layouts(name: str, numbers: Sequence[int]) -> None:
    layouts = [draw_task(name, episode=number).layout for number in numbers]
    is_same = draw_task(name, episode=numbers[0], seed=1).layout == layouts[0]
    _require(is_same, f"{name} does not repeat: draw only from the generator given")
    layouts += [draw_task(name, episode=None, seed=number).layout for number in numbers]
    features: dict[str, set[Any]] = {
        "room size": {each.size_m for each in layouts},
        "start": {each.robot for each in layouts},
        "light": {each.light for each in layouts},
        "places": {(*(p.place for p in e.pieces), *(c.place for c in e.cloths)) for e in layouts},
        "colours": {tuple(s.surface for p in each.pieces for s in p.solid) for each in layouts},
    }
    for feature, values in features.items():
        _require(len(values) == len(layouts), f"two episodes of {name} have the same {feature}")


def _check_start(episode: MujocoEpisode, at: str) -> None:
    world = episode.world
    geoms, before = world.data.contact.geom, world.data.qpos.copy()
    is_clear = world.robot_bodies.isdisjoint(world.model.geom_bodyid[geoms[geoms >= 0]])
    _require(is_clear, f"{at}: the robot starts in contact")
    _require(world.data.contact.dist.min(initial=0) > -5e-4, f"{at}: things start overlapping")
    _hold(episode, 0.5)
    _require(np.abs(world.data.qpos - before).max() < 1e-4, f"{at}: things move by themselves")
    _require(episode.score().total == 0, f"{at}: holding still scores")


def _hold(episode: MujocoEpisode, time_s: float) -> None:
    episode.step(np.tile([*episode.task.layout.posture, 0, 0], (round(time_s * CONTROL_HZ), 1)))


def _check_expert(name: str, number: int) -> None:
    episode = MujocoEpisode(EpisodeSpec(task=name, episode=number, privileged=True))
    routine, base = Routine(name, episode.observe().privileged), [0.0, 0.0]
    executed = 0
    while not (score := episode.score()).termination_reason:
        rows = routine.next_rows(episode.observe().privileged, executed, 50)
        try:
            check_chunk(rows, base, fixed_base=name in CLOTH_TASKS)
        except ValueError as error:
            raise AssertionError(f"{name} {number}: the expert breaks a rule: {error}") from None
        executed, base = executed + episode.step(rows), rows[-1, BASE].tolist()
    fault = f"{name} {number}: the expert fails, with {score.total:g} of {score.maximum:g} points"
    _require(score.success, fault)


def _require(holds: object, fault: str) -> None:
    if not holds:  # Not `assert`, which `python -O` drops.
        raise AssertionError(fault)
