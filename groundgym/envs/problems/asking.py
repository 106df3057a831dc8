"""Questions about a scene that already exists."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from random import Random

import numpy as np

from groundgym._checks import check_choice, check_int
from groundgym.envs.frozen.scene_bench import kept_frames
from groundgym.envs.problems.generator import SPLITS, require_novel_wordings
from groundgym.envs.problems.problem import Problem
from groundgym.envs.questions import QUESTION_TYPES
from groundgym.envs.questions.base import VIDEO_FRAMES, Question
from groundgym.envs.questions.tabletop.held_out import names_only_its_own
from groundgym.envs.questions.tabletop.sight import Sight
from groundgym.envs.questions.tabletop.staging import TabletopQuestion
from groundgym.envs.questions.wordings.voice import Voice
from groundgym.renderers import render_batch
from groundgym.scenes.camera import Camera
from groundgym.scenes.looks import Look
from groundgym.scenes.samplers import MAX_FRAMES, dice_from
from groundgym.scenes.scene import Scene

MAX_PER_TYPE = 100
_PROPOSALS = 100
_PROPOSALS_PER_QUESTION = 10


def generate_questions(
    scene: Scene,
    cameras: Camera | Sequence[Camera],
    *,
    tasks: str | Iterable[str] | None = None,
    per_type: int = 2,
    seed: int = 0,
    split: str | None = None,
    look: Look | None = None,
) -> list[Problem]:
    """Up to `per_type` unambiguous questions of each type about a scene, with its pictures.

    One camera gets the single-image types, and several get the video types. Each answer that the
    scene allows is as likely as the next, but a given scene allows few high counts, so these are
    less balanced than an environment's problems. A video count is one that no single frame shows.
    With a `split`, they keep to its wordings, and spell out only its pairs of colour and shape.
    The pictures are plain, unless `look` is one from `sample_look`.
    """
    if not isinstance(scene, Scene):
        raise ValueError(f"scene must be a groundgym.scenes.Scene, not {type(scene).__name__}")
    cameras = (cameras,) if isinstance(cameras, Camera) else tuple(cameras)
    check_int("the number of cameras", len(cameras), 1, MAX_FRAMES)
    check_int("per_type", per_type, 1, MAX_PER_TYPE)
    dice = dice_from(np.random.default_rng(check_int("seed", seed, 0)))
    askable = askable_tasks("video" if len(cameras) > 1 else "image")
    names = askable if tasks is None else [tasks] if isinstance(tasks, str) else tasks
    chosen = {name: askable[check_choice("task", name, askable)] for name in names}
    if split is not None and check_choice("split", split, SPLITS) == "novel":
        require_novel_wordings(chosen)
    looks = None if look is None else [look] * len(cameras)
    views = render_batch([scene] * len(cameras), cameras, looks=looks)
    pixels = views.visible_pixels()
    # A reader may thin a long video to any number of frames down to VIDEO_FRAMES.
    lengths = range(len(cameras), min(len(cameras), VIDEO_FRAMES) - 1, -1)
    sights = [
        Sight(scene, [cameras[n] for n in kept], [pixels[n] for n in kept])
        for kept in (kept_frames(len(cameras), length) for length in lengths)
    ]
    voices = Random(f"voices of {seed}")
    questions = [
        task.reword(q, Voice(voices, novel=split == "novel"), scene, furnished=bool(scene.supports))
        for task in chosen.values()
        for q in _pick(task, dice, sights, per_type, split)
    ]
    return [
        Problem(
            **vars(replace(question, revision=QUESTION_TYPES[question.task].revision)),
            id=f"{scene.id}_q{number:03}",
            scene_id=scene.id,
            images=views.rgb,
            scene=scene,
            cameras=cameras,
            look="plain" if look is None else "varied",
        )
        for number, question in enumerate(questions, 1)
    ]


def askable_tasks(modality: str) -> dict[str, TabletopQuestion]:
    """The types that can be put to any `Scene` in this modality."""
    return {
        name: task
        for name, task in QUESTION_TYPES.working().items()
        if isinstance(task, TabletopQuestion) and task.modality == modality
    }


def _pick(
    task: TabletopQuestion, dice: Random, sights: list[Sight], count: int, split: str | None
) -> list[Question]:
    sight = sights[0]
    proposals = _PROPOSALS + _PROPOSALS_PER_QUESTION * count
    proposed = filter(None, (task.propose(dice, sight) for _ in range(proposals)))
    queries = {Voice().say(task.phrasebook, q, task.modality): q for q in proposed}
    if split:
        queries = {
            k: q for k, q in queries.items() if names_only_its_own(q, novel=split == "novel")
        }
    pool = [question for query in queries.values() if (question := task.ask(query, sight))]
    if task.modality == "video":
        pool = _worth_a_video(pool, task.answer_type, sights)
    by_answer: defaultdict[object, list[Question]] = defaultdict(list)
    for question in pool:
        by_answer[_answer_class(question)].append(question)
    picked: list[Question] = []
    while by_answer and len(picked) < count:
        answer = dice.choice(list(by_answer))
        picked.append(by_answer[answer].pop(dice.randrange(len(by_answer[answer]))))
        if not by_answer[answer]:
            del by_answer[answer]
    return picked


def _worth_a_video(pool: list[Question], answer_type: str, sights: list[Sight]) -> list[Question]:
    """The questions that every thinning can answer, and if possible no single frame."""
    clear = set.intersection(*(sight.clear for sight in sights))
    are_linked = all(sight.frames_are_linked() for sight in sights)
    within, spanning = [], []
    for question in pool:
        if clear.issuperset(ids := question.metadata["objects"]):
            if len(ids) < 2 or sights[0].one_frame_is_enough(ids):
                within.append(question)
            elif are_linked:
                spanning.append(question)
    if answer_type == "count":
        return spanning
    # Only long distances span frames, and keeping just those would make them easy to guess.
    return within + spanning if answer_type == "numeric" else spanning or within


def _answer_class(question: Question) -> object:
    """The answer, a distance's half-octave, or how many a video count's best frame misses."""
    if frame_counts := question.metadata.get("frame_counts"):
        return int(question.answer) - max(frame_counts)
    if question.answer_type == "numeric":
        return round(2 * math.log2(max(float(question.answer), 0.01)))
    return question.answer
