"""The two ways to fill a dataset, each of which makes any scene from its number alone."""

import math
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from groundgym._checks import check_choice, check_int
from groundgym.envs.problems.asking import MAX_PER_TYPE, askable_tasks, generate_questions
from groundgym.envs.problems.generator import SIDE_RANGE_PX, SPLITS, ProblemGenerator
from groundgym.envs.problems.problem import Problem
from groundgym.envs.questions import QUESTION_TYPES, SCENE_BENCH_TASKS
from groundgym.envs.questions.base import ExportableScene
from groundgym.envs.questions.tabletop import TabletopQuestion
from groundgym.envs.questions.tabletop.held_out import repaint
from groundgym.scenes import Camera, sample_camera, sample_scene
from groundgym.scenes.looks import DEFAULT_LOOK, LOOKS, Look, look_of
from groundgym.scenes.samplers import (
    LOOK_AT_HEIGHT_M,
    MAX_FRAMES,
    MAX_OBJECTS,
    dice_from,
    fitted_camera,
)

MAX_VIEWS = 64
_SEEDS_PER_RUN = 1 << 32  # So that runs with different seeds share no problem.
_TURN_FOV_Y_DEG = 34.0


@dataclass(frozen=True, kw_only=True)
class SceneRecord:
    """A scene, its cameras and the problems about it."""

    id: str
    scene: ExportableScene
    views: tuple[Camera, ...]
    video: tuple[Camera, ...]
    problems: Sequence[Problem]
    look: Look | None


@dataclass(frozen=True, kw_only=True)
class SharedScenes:
    """Scene Bench's recipe: random scenes, each with several questions of every type."""

    tasks: Collection[str] = SCENE_BENCH_TASKS
    min_objects: int = 6
    max_objects: int = 12
    views: int = 1
    video_frames: int = 16
    per_type: int = 2
    split: str = "test"
    look: str = DEFAULT_LOOK
    width: int = 320
    height: int = 240
    seed: int = 0

    def __post_init__(self) -> None:
        _check_common(self)
        for task in self.tasks:
            if not isinstance(QUESTION_TYPES[task], TabletopQuestion):
                raise ValueError(f"{task} needs scenes of its own: add --staged")
        check_int("min_objects", self.min_objects, 1, MAX_OBJECTS)
        check_int("max_objects", self.max_objects, self.min_objects, MAX_OBJECTS)
        check_int("views", self.views, 0, MAX_VIEWS)
        check_int("per_type", self.per_type, 1, MAX_PER_TYPE)
        if self.video_frames != 0:
            check_int("video_frames, unless 0,", self.video_frames, 2, MAX_FRAMES)
        if not self.revisions:
            raise ValueError("no question of these types can be asked without views or video")

    @property
    def revisions(self) -> dict[str, int]:
        """Of each type that is asked."""
        shots = {"image": self.views, "video": self.video_frames}
        asked = (name for modality in shots if shots[modality] for name in self._tasks(modality))
        return {name: QUESTION_TYPES[name].revision for name in asked}

    def _tasks(self, modality: str) -> list[str]:
        return [name for name in askable_tasks(modality) if name in self.tasks]

    def record(self, index: int) -> SceneRecord:
        """One scene, which depends on no other."""
        key = (index,) if self.split == "test" else (index, *self.split.encode())
        rng = np.random.default_rng(np.random.SeedSequence(self.seed, spawn_key=key))
        count = int(rng.integers(self.min_objects, self.max_objects + 1))
        scene = sample_scene(rng, f"scene{index:05}", num_objects=count)
        scene = repaint(Random(f"{self.seed} {key}"), scene, novel=self.split == "novel")
        look = look_of(self.look, f"{self.seed} {key}", novel=self.split == "novel")
        size = {"width": self.width, "height": self.height}
        views = tuple(sample_camera(rng, **size) for _ in range(self.views))
        video = _sample_turn(rng, self.video_frames, **size) if self.video_frames else ()
        shots = [((view,), "image") for view in views] + ([(video, "video")] if video else [])
        asked = [
            problem
            for cameras, modality in shots
            for problem in generate_questions(
                scene,
                cameras,
                tasks=self._tasks(modality),
                per_type=self.per_type,
                seed=int(rng.integers(2**63)),
                split=self.split,
                look=look,
            )
        ]
        problems = [
            replace(p, id=f"{scene.id}_q{n:03}", split=self.split) for n, p in enumerate(asked, 1)
        ]
        return SceneRecord(
            id=scene.id, scene=scene, views=views, video=video, problems=problems, look=look
        )


@dataclass(frozen=True, kw_only=True)
class StagedScenes:
    """The environments' own problems: the types take turns, and each scene has one question."""

    tasks: Sequence[str] = SCENE_BENCH_TASKS
    difficulty: str = "medium"
    split: str = "test"
    look: str = DEFAULT_LOOK
    width: int = 320
    height: int = 240
    seed: int = 0

    def __post_init__(self) -> None:
        _check_common(self)
        self._generator(self.tasks[0])

    @property
    def revisions(self) -> dict[str, int]:
        """Of each type that is asked."""
        return {name: QUESTION_TYPES[name].revision for name in self.tasks}

    def _generator(self, task: str) -> ProblemGenerator:
        return ProblemGenerator(
            task,
            difficulty=self.difficulty,
            split=self.split,
            look=self.look,
            width=self.width,
            height=self.height,
        )

    def record(self, index: int) -> SceneRecord:
        """One scene, which depends on no other."""
        turn, task = divmod(index, len(self.tasks))
        (problem,) = self._generator(self.tasks[task]).generate([self.seed * _SEEDS_PER_RUN + turn])
        assert problem.scene is not None
        is_video = problem.modality == "video"
        return SceneRecord(
            id=problem.scene_id,
            scene=problem.scene,
            views=() if is_video else problem.cameras,
            video=problem.cameras if is_video else (),
            problems=[problem],
            look=look_of(self.look, problem.id, novel=self.split == "novel"),
        )


Recipe = SharedScenes | StagedScenes


def _sample_turn(
    rng: np.random.Generator, num_frames: int, *, width: int, height: int
) -> tuple[Camera, ...]:
    """A full turn above the scene's middle, looking out: from outside, one frame shows it all."""
    dice = dice_from(rng)
    start_rad, step_rad = dice.uniform(0, math.tau), dice.choice((-1, 1)) * math.tau / num_frames
    height_m, cameras = dice.uniform(4.1, 4.4), []
    for frame in range(num_frames):
        x, y = math.cos(start_rad + step_rad * frame), math.sin(start_rad + step_rad * frame)
        aim_m = 1.9 * x, 1.9 * y, LOOK_AT_HEIGHT_M
        cameras.append(fitted_camera((-x, -y, height_m), aim_m, _TURN_FOV_Y_DEG, width, height))
    return tuple(cameras)


def _check_common(recipe: Recipe) -> None:
    check_choice("split", recipe.split, SPLITS)
    check_choice("look", recipe.look, LOOKS)
    for task in recipe.tasks:
        check_choice("a type", task, QUESTION_TYPES)
    check_int("width", recipe.width, *SIDE_RANGE_PX)
    check_int("height", recipe.height, *SIDE_RANGE_PX)
    check_int("seed", recipe.seed, 0)
