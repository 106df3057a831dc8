"""Problems as a pure function of their options and a seed, rendered in batches."""

import math
import zlib
from collections.abc import Callable, Collection, Iterable, Mapping
from copy import copy
from dataclasses import replace
from itertools import islice
from numbers import Real
from random import Random
from typing import Any, Self

import numpy as np

from groundgym._checks import brief, check_choice, check_int
from groundgym.envs.problems.problem import PictureFormat, Problem
from groundgym.envs.problems.shooting import Job, Shot, run_together
from groundgym.envs.questions import QUESTION_TYPES, SCENE_BENCH_TASKS
from groundgym.envs.questions.base import Draft, Question, QuestionType, Settings
from groundgym.envs.questions.difficulty import DIFFICULTIES
from groundgym.envs.questions.marks import marked
from groundgym.envs.questions.wordings.voice import Voice
from groundgym.renderers import Render
from groundgym.scenes.looks import DEFAULT_LOOK, LOOKS, look_of

SPLITS = ("train", "test", "novel")
SHARED_OPTIONS = ("difficulty", "width", "height", "split", "look")
SIDE_RANGE_PX = (48, 2048)
Tasks = str | Iterable[str] | Mapping[str, float] | None
Study = Callable[[Problem, Render], object]
_MAX_DRAFTS = 300


class ProblemGenerator:
    """The problems of the spatial environments, without an environment.

    `tasks` is a name, several names, or a mapping of names to weights; the default is Scene
    Bench's eleven. `look` changes only the pictures. Any other option goes to the tasks that
    declare it.
    """

    def __init__(
        self,
        tasks: Tasks = None,
        *,
        difficulty: str = "medium",
        width: int = 320,
        height: int = 240,
        split: str = "train",
        look: str = DEFAULT_LOOK,
        **options: Any,
    ) -> None:
        self.tasks = task_weights(tasks)
        self.difficulty = check_choice("difficulty", difficulty, DIFFICULTIES)
        self.width = check_int("width", width, *SIDE_RANGE_PX)
        self.height = check_int("height", height, *SIDE_RANGE_PX)
        self.split = check_choice("split", split, SPLITS)
        self.look = check_choice("look", look, LOOKS)
        if self.split == "novel":
            require_novel_wordings(self.tasks)
        self._options = {
            task: {
                name: check_choice(name, options.get(name, choices[0]), choices)
                for name, choices in QUESTION_TYPES[task].options.items()
            }
            for task in self.tasks
        }
        known = sorted({name for own in self._options.values() for name in own})
        for name in options:
            check_choice("an option", name, [*SHARED_OPTIONS, *known])

    @property
    def picture_format(self) -> PictureFormat:
        lengths = {QUESTION_TYPES[task].num_frames for task in self.tasks}
        return PictureFormat(
            width=self.width, height=self.height, frames=max(lengths), padded=len(lengths) > 1
        )

    def plain(self) -> Self:
        """The same problems in the cheaper look, for work that reads no colours."""
        twin = copy(self)
        twin.look = "plain"
        return twin

    def task_of(self, seed: int) -> str:
        """The task that a seed draws, at no cost of rendering."""
        names = list(self.tasks)
        if len(names) == 1:
            return names[0]
        bounds = np.cumsum(list(self.tasks.values()))
        return names[np.searchsorted(bounds / bounds[-1], self._rng("mix", seed).random(), "right")]

    def generate(self, seeds: Iterable[int], study: Study | None = None) -> list[Problem]:
        """The problem that `reset(seed=s)` gives for each seed, rendered together.

        `study` is called with each problem and its render, which has depths and object ids.
        """
        checked = [check_int("seed", seed, 0) for seed in seeds]
        distinct = list(dict.fromkeys(checked))
        problems = run_together([self._job(seed, study) for seed in distinct])
        by_seed = dict(zip(distinct, problems, strict=True))
        return [by_seed[seed] for seed in checked]

    def _rng(self, stream: str, seed: int) -> np.random.Generator:
        key = [zlib.crc32(word.encode()) for word in (stream, self.difficulty, self.split)]
        return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))

    def _job(self, seed: int, study: Study | None) -> Job[Problem]:
        task = QUESTION_TYPES[self.task_of(seed)]
        name = f"{task.name}-{self.difficulty}-{self.split}-{seed}"
        settings = Settings(
            scene_id=name,
            difficulty=DIFFICULTIES[self.difficulty],
            split=self.split,
            width=self.width,
            height=self.height,
            options=self._options[task.name],
        )
        look = look_of(self.look, name, novel=self.split == "novel")
        scene = None
        for draft in islice(task.drafts(self._rng(task.name, seed), settings), _MAX_DRAFTS):
            if draft.scene is not scene:  # Several drafts may share a room.
                scene, drawing = draft.scene, draft.scene.drawing()
            whole = Shot(drawing, draft.cameras, look, antialias=draft.antialias)
            first = Shot(drawing, draft.cameras, shadows=False) if task.is_choosy else whole
            views = yield first
            # Without its colours, so that a look cannot change a question.
            if question := draft.confirm(replace(views, rgb=views.rgb[..., :0])):
                views = views if first is whole else (yield whole)
                problem = self._problem(task, name, draft, question, views)
                if study:
                    study(problem, views)
                return problem
        raise RuntimeError(
            f"found no unambiguous scene for {name} at {self.width}x{self.height}; "
            "try a higher resolution or a lower difficulty"
        )

    def _problem(
        self, task: QuestionType, name: str, draft: Draft, question: Question, views: Render
    ) -> Problem:
        voice = Voice(Random(f"voice of {name}"), novel=self.split == "novel")
        furnished = DIFFICULTIES[self.difficulty].max_height_m > 0
        question = task.reword(question, voice, draft.scene, furnished=furnished)
        return Problem(
            **vars(replace(question, revision=task.revision, split=self.split)),
            id=name,
            scene_id=name,
            images=marked(views.rgb, question.marks),
            scene=draft.scene,
            cameras=draft.cameras,
            look=self.look,
        )


def require_novel_wordings(tasks: Iterable[str]) -> None:
    """Without any, a type's novel problems would be worded as its training ones are."""
    for task in tasks:
        if not QUESTION_TYPES[task].phrasebook.novel:
            raise ValueError(f"{task} has no novel wordings, so it has no novel split")


def task_weights(tasks: Tasks, known: Collection[str] = QUESTION_TYPES) -> dict[str, float]:
    """The positive weights of checked task names, sorted so that their order does not matter."""
    if tasks is None:
        tasks = SCENE_BENCH_TASKS
    elif isinstance(tasks, str) or not isinstance(tasks, Iterable):
        tasks = [tasks]
    pairs = tasks.items() if isinstance(tasks, Mapping) else [(name, 1.0) for name in tasks]
    weights = {}
    for name, weight in pairs:
        check_choice("task", name, known)
        if not (isinstance(weight, Real) and 0 <= float(weight) < math.inf):
            raise ValueError(
                f"the weight of {name} must be a number of at least 0, not {brief(weight)}"
            )
        if weight:
            weights[name] = float(weight)
    if not weights:
        raise ValueError(f"tasks must give a positive weight to one of {', '.join(known)}")
    return dict(sorted(weights.items()))
