"""Problems as a pure function of their options and a seed, rendered in batches."""

import math
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from copy import copy
from dataclasses import replace
from numbers import Real
from random import Random
from typing import Any, Self

import numpy as np

from groundgym._checks import brief, check_choice, check_int
from groundgym.envs.problems.problem import PictureFormat, Problem
from groundgym.envs.questions import QUESTION_TYPES, SCENE_BENCH_TASKS
from groundgym.envs.questions.base import Draft, Settings
from groundgym.envs.questions.difficulty import DIFFICULTIES
from groundgym.envs.questions.marks import marked
from groundgym.envs.questions.wordings.voice import Voice
from groundgym.renderers import Render, render_batch
from groundgym.scenes.looks import DEFAULT_LOOK, LOOKS, look_of

SPLITS = ("train", "test", "novel")
SHARED_OPTIONS = ("difficulty", "width", "height", "split", "look")
SIDE_RANGE_PX = (48, 2048)
Tasks = str | Iterable[str] | Mapping[str, float] | None
Study = Callable[[Problem, Render], object]
_MAX_DRAFTS = 300
_BATCH_PIXELS = 512 * 320 * 240  # With depth and ids, 350 MB: 64 videos at the default size.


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
        size = max(1, _BATCH_PIXELS // (self.width * self.height * self.picture_format.frames))
        batches = (checked[start : start + size] for start in range(0, len(checked), size))
        return [problem for batch in batches for problem in self._generate_batch(batch, study)]

    def _rng(self, stream: str, seed: int) -> np.random.Generator:
        key = [zlib.crc32(word.encode()) for word in (stream, self.difficulty, self.split)]
        return np.random.default_rng(np.random.SeedSequence(seed, spawn_key=key))

    def _start(self, seed: int) -> tuple[str, Iterator[Draft]]:
        task = self.task_of(seed)
        settings = Settings(
            scene_id=f"{task}-{self.difficulty}-{self.split}-{seed}",
            difficulty=DIFFICULTIES[self.difficulty],
            split=self.split,
            width=self.width,
            height=self.height,
            options=self._options[task],
        )
        return settings.scene_id, QUESTION_TYPES[task].drafts(self._rng(task, seed), settings)

    def _generate_batch(self, seeds: list[int], study: Study | None) -> list[Problem]:
        waiting = {seed: self._start(seed) for seed in seeds}
        done: dict[int, Problem] = {}
        for _ in range(_MAX_DRAFTS):
            drafts = {seed: self._next_draft(*waiting[seed]) for seed in waiting}
            for seed, views in _render_drafts(drafts):
                draft = drafts[seed]
                if question := draft.confirm(views):
                    name, _ = waiting.pop(seed)
                    task = QUESTION_TYPES[self.task_of(seed)]
                    voice = Voice(Random(f"voice of {name}"), novel=self.split == "novel")
                    furnished = DIFFICULTIES[self.difficulty].max_height_m > 0
                    question = task.reword(question, voice, draft.scene, furnished=furnished)
                    views = self._in_its_look(name, draft, views)
                    done[seed] = Problem(
                        **vars(replace(question, revision=task.revision, split=self.split)),
                        id=name,
                        scene_id=name,
                        images=marked(views.rgb, question.marks),
                        scene=draft.scene,
                        cameras=draft.cameras,
                        look=self.look,
                    )
                    if study:
                        study(done[seed], views)
            if not waiting:
                return [done[seed] for seed in seeds]
        raise self._failure(next(name for name, _ in waiting.values()))

    def _in_its_look(self, name: str, draft: Draft, views: Render) -> Render:
        """Drafts are confirmed on plain views, so that a look cannot change a question."""
        if (look := look_of(self.look, name, novel=self.split == "novel")) is None:
            return views
        count = len(draft.cameras)
        rgb = render_batch([draft.scene] * count, draft.cameras, looks=[look] * count).rgb
        return replace(views, rgb=rgb)

    def _next_draft(self, name: str, drafts: Iterator[Draft]) -> Draft:
        if (draft := next(drafts, None)) is None:
            raise self._failure(name)
        return draft

    def _failure(self, name: str) -> RuntimeError:
        return RuntimeError(
            f"found no unambiguous scene for {name} at {self.width}x{self.height}; "
            "try a higher resolution or a lower difficulty"
        )


def _render_drafts(drafts: dict[int, Draft]) -> Iterator[tuple[int, Render]]:
    """Each draft's views, from one call for all that share their render options."""
    for antialias in {draft.antialias for draft in drafts.values()}:
        group = {seed: draft for seed, draft in drafts.items() if draft.antialias == antialias}
        views = render_batch(
            [draft.scene for draft in group.values() for _ in draft.cameras],
            [camera for draft in group.values() for camera in draft.cameras],
            antialias=antialias,
        )
        end = 0
        for seed, draft in group.items():
            start, end = end, end + len(draft.cameras)
            yield seed, views[start:end]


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
