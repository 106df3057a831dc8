"""Explore problems as a pure function of their options and a seed."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from random import Random
from typing import Any

from groundgym._checks import as_int, check_choice, check_int
from groundgym.envs.interactive.actions import Action, Answer
from groundgym.envs.interactive.body import Body, Pose
from groundgym.envs.interactive.explorer import VIEW_PX, Explorer
from groundgym.envs.interactive.problem import ExploreProblem, prompt_of
from groundgym.envs.interactive.site import LEVELS
from groundgym.envs.interactive.tasks import HOSTS, TASKS, Query, Task
from groundgym.envs.problems.generator import (
    SHARED_OPTIONS,
    SIDE_RANGE_PX,
    SPLITS,
    Tasks,
    task_weights,
)
from groundgym.envs.questions.base import LETTERS
from groundgym.envs.registration import EXPLORE_ID
from groundgym.renderers import render
from groundgym.renderers.tables import without_capsules
from groundgym.scenes.layout import NoRoomError
from groundgym.scenes.looks import DEFAULT_LOOK, LOOKS, look_of
from groundgym.scenes.primitives import Drawing
from groundgym.scenes.rooms import RoomObject

PREFIX = "explore_"  # Of a task's name in files, where question types have the bare names.
_MAX_MOVES, _MAX_STAGINGS = 1000, 5000


class ExploreGenerator:
    """The problems of `SpatialExplore-v0`, without an environment.

    `tasks` is a name, several names, or a mapping of names to weights; the default is all five.
    A home is kept only if the explorer answers rightly within `max_moves`, so a limit under the
    difficulty's longest route changes what a seed gives. The look and the size never do.
    """

    def __init__(
        self,
        tasks: Tasks = None,
        *,
        difficulty: str = "medium",
        max_moves: int | None = None,
        width: int = 320,
        height: int = 240,
        split: str = "train",
        look: str = DEFAULT_LOOK,
        **unknown: object,
    ) -> None:
        for name in unknown:
            check_choice("an option", name, ["tasks", "max_moves", *SHARED_OPTIONS])
        self.tasks = task_weights(TASKS.keys() if tasks is None else tasks, TASKS)
        self.max_moves, self.difficulty = max_moves, difficulty
        self.width = check_int("width", width, *SIDE_RANGE_PX)
        self.height = check_int("height", height, *SIDE_RANGE_PX)
        self.split = check_choice("split", split, SPLITS)
        self.look = check_choice("look", look, LOOKS)

    @property
    def difficulty(self) -> str:
        return self._difficulty

    @difficulty.setter
    def difficulty(self, name: str) -> None:
        level = LEVELS[check_choice("difficulty", name, LEVELS)]
        if self.max_moves is not None:
            check_int(f"max_moves on {name}", self.max_moves, level.fewest_moves, _MAX_MOVES)
        self._difficulty = name

    def task_of(self, seed: int) -> str:
        """The task that a seed draws, at no cost of rendering."""
        dice = Random(f"explore mix {self.difficulty} {self.split} {seed}")
        return dice.choices(list(self.tasks), list(self.tasks.values()))[0]

    def generate(self, seeds: Iterable[int]) -> list[ExploreProblem]:
        """The problem that `reset(seed=s)` gives for each seed."""
        return [self._problem(check_int("seed", seed, 0)) for seed in seeds]

    def _problem(self, seed: int) -> ExploreProblem:
        task, level = TASKS[self.task_of(seed)], LEVELS[self.difficulty]
        name = f"{PREFIX}{task.name}-{self.difficulty}-{self.split}-{seed}"
        dice, max_moves = Random(name), int(self.max_moves or level.max_moves)
        # These come first, so that the homes that are turned down cannot skew them.
        answer, query = dice.choice(task.answers(level)), task.draw(dice)
        question = _worded(task, query, dice, novel=self.split == "novel")
        for _ in range(_MAX_STAGINGS):
            try:
                site = task.stage(dice, level, query, answer)
            except NoRoomError:
                continue
            home = site.finish(name)
            if task.deduce(query, home.objects) != answer:
                continue
            drawing, body = home.drawing(), Body(home)
            drawing = replace(drawing, primitives=without_capsules(drawing.primitives))
            explorer = Explorer(task, query, site.start)
            limit = min(max_moves, level.longest_route)
            route = route_of(explorer, site.start, drawing, home.objects, body, limit)
            if route and route[-1] == Answer(answer=answer):
                camera = site.start.camera(self.width, self.height)
                lighting = look_of(self.look, name, novel=self.split == "novel")
                return ExploreProblem(
                    id=name,
                    scene_id=name,
                    task=task.name,
                    revision=task.revision,
                    split=self.split,
                    modality="image",
                    question=question,
                    prompt=prompt_of(question, task.answer_type, max_moves),
                    answer=answer,
                    answer_type=task.answer_type,
                    options=query.options,
                    query=query,
                    images=render(drawing, camera, look=lighting).rgb[None],
                    scene=home,
                    cameras=(camera,),
                    look=self.look,
                    max_moves=max_moves,
                    start=site.start,
                    route=tuple(route),
                    drawing=drawing,
                    body=body,
                    lighting=lighting,
                )
        raise RuntimeError(
            f"found no home for {name} that {max_moves} moves can solve; "
            "raise max_moves or lower the difficulty"
        )


def explore_generator(name: str | None, options: Mapping[str, Any]) -> ExploreGenerator | None:
    """The generator that the id or a name such as "explore_count" stands for, if it is one."""
    name = (name or "").removeprefix("groundgym:")
    if name != EXPLORE_ID and not name.startswith(PREFIX):
        return None
    own: dict[str, Any] = {} if name == EXPLORE_ID else {"tasks": name.removeprefix(PREFIX)}
    return ExploreGenerator(**own | {key: as_int(value) for key, value in options.items()})


def route_of(
    explorer: Explorer,
    pose: Pose,
    drawing: Drawing,
    things: tuple[RoomObject, ...],
    body: Body,
    limit: int,
) -> list[Action]:
    """An explorer's actions until it answers, gives up, bumps into something or runs out."""
    route: list[Action] = []
    while len(route) < limit:
        view = render(drawing, pose.camera(*VIEW_PX), shadows=False)
        pixels = {things[index]: count for index, count in view.visible_pixels().items()}
        if (action := explorer.act(pose, view.depth, pixels)) is None:
            break
        route.append(action)
        if isinstance(action, Answer):
            break
        pose, bump = body.after(pose, action)
        if bump:
            break
    return route


def _worded(task: Task, query: Query, dice: Random, *, novel: bool) -> str:
    name = query.subjects[0]
    wording = dice.choice(task.wordings[-2:] if novel else task.wordings[:-2])
    plural = name + ("es" if name.endswith("x") else "s")
    text = wording.format(*query.subjects, plural=plural, where=HOSTS.get(name))
    listed = (
        f"({letter}) {option}" for letter, option in zip(LETTERS, query.options, strict=False)
    )
    return " ".join((text, *listed))
