"""A generated problem as the shortcut solvers see it, without its pictures."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundgym.envs.problems.problem import Problem
from groundgym.envs.questions.base import LETTERS, QuestionType
from groundgym.envs.questions.parts import Group, Name, Options, Part
from groundgym.renderers import Render
from groundgym.rewards.points import decode_truth
from groundgym.scenes.camera import Camera
from groundgym.scenes.primitives import Floats

_MAX_COUNT = 40
_DISTANCES_M = np.geomspace(0.1, 50, 96)
_TOLERANCES = np.arange(1, 11) / 20
_ROWS, _COLUMNS = 24, 32
_OFFSETS = np.linspace(-3, 3, 19)  # From a thing's middle in the picture, in its apparent sizes.


class Variant(NamedTuple):
    """The question with one part changed, and what each reply would then earn."""

    value: Any
    things: tuple[int, ...]
    payoffs: NDArray[np.float32]


@dataclass(frozen=True)
class Case:
    """Objects are rows of the arrays, and `things` gives those that each part names."""

    parts: dict[str, Part]
    values: dict[str, Any]
    things: dict[str, tuple[int, ...]]
    variants: dict[str, list[Variant]]  # The one that was asked comes first.
    payoffs: NDArray[np.float32]  # For each reply that is worth trying.
    payoffs_beside: NDArray[np.float32] | None  # For points around the first named thing.
    world_m: Floats  # (objects, 3)
    camera_m: Floats  # (objects, 3), for the first camera.
    picture: Floats  # (frames, objects, 3): x, y and size, in heights of the picture. NaN unseen.
    cameras: tuple[Camera, ...]
    is_about_depth: bool

    def has(self, name: str) -> bool:
        """Whether the question has a part at all. Only some name a wall, for one."""
        return self.values[name] is not None or len(self.variants[name]) > 1

    def of_kind(self, kind: type[Part]) -> list[tuple[int, ...]]:
        """The things of each part that is a `Name`, a `Group` or the `Options`."""
        return [self.things[name] for name, part in self.parts.items() if _kind(part) is kind]


def case_of(task: QuestionType, problem: Problem, views: Render) -> Case:
    """Solve every variant of a problem's question."""
    scene: Any = problem.scene
    query, sight = problem.query, task.sight(scene, problem.cameras, views)
    objects = task.things(scene, sight, query)
    row_of = {thing.id: row for row, thing in enumerate(objects)}

    def rows(asked: Any, name: str) -> tuple[int, ...]:
        return tuple(row_of[thing.id] for thing in task.parts[name].things(sight, asked, name))

    things = {name: rows(query, name) for name in task.parts}
    answer = query.solve(sight).answer
    payoffs = _payoffs(answer, task.answer_type)

    def variant(asked: Any, name: str, own: tuple[int, ...], earned: Any) -> Variant:
        # How an object is named is no part of the scene, and would give the asked one away.
        is_name = _kind(task.parts[name]) is Name
        return Variant(None if is_name else getattr(asked, name, None), own, earned)

    def variants(name: str, part: Part) -> list[Variant]:
        others = {
            r for n, p in task.parts.items() if n != name and _is_single(p) for r in things[n]
        }
        found = [variant(query, name, things[name], payoffs)]
        for other in part.variants(sight, query, name):
            own = rows(other, name)
            # Another name for the same object is the same question.
            if other == query or (_kind(part) is Name and {*own} <= {*others, *things[name]}):
                continue
            if solution := other.solve(sight):
                earned = _payoffs(solution.answer, task.answer_type)
                found.append(variant(other, name, own, earned))
        return found

    world_m = np.array([thing.center_m for thing in objects])
    pose = problem.cameras[0].cam_to_world
    picture = np.stack(
        [
            _in_picture(problem.cameras[n], world_m, [_area_px(t, n, pixels) for t in objects])
            for n, pixels in enumerate(views.visible_pixels())
        ]
    )
    named = next((own for name, own in things.items() if _kind(task.parts[name]) is Name), None)
    is_pointing = task.answer_type == "points"
    return Case(
        parts=dict(task.parts),
        values={name: getattr(query, name, None) for name in task.parts},
        things=things,
        variants={n: variants(n, p) for n, p in task.parts.items() if _kind(p) is not Options},
        payoffs=payoffs,
        payoffs_beside=_beside(answer, picture[0, named[0]]) if is_pointing and named else None,
        world_m=world_m,
        camera_m=(world_m - pose[:3, 3]) @ pose[:3, :3],
        picture=picture,
        cameras=problem.cameras,
        is_about_depth=problem.metadata.get("relation") in ("front", "behind")
        and problem.metadata.get("frame", "camera") == "camera",
    )


def _kind(part: Part) -> type[Part]:
    return next(kind for kind in (Group, Name, Options, Part) if isinstance(part, kind))


def _is_single(part: Part) -> bool:
    return _kind(part) in (Name, Options)


def _area_px(thing: Any, frame: int, pixels: dict[int, int]) -> int:
    if hasattr(thing, "area_px"):  # A mark, which the render knows nothing of.
        return int(thing.area_px * (thing.frame == frame))
    return pixels.get(thing.id, 0)


def _in_picture(camera: Camera, world_m: Floats, pixels: Sequence[int]) -> Floats:
    table = np.column_stack([camera.project(world_m)[0], np.sqrt(pixels)]) / camera.height
    return np.where(table[:, 2:] > 0, table, np.nan)


def _payoffs(answer: str, answer_type: str) -> NDArray[np.float32]:
    if answer_type != "points":
        return _word_payoffs(answer, answer_type)
    mask = decode_truth(answer).mask
    rows, columns = (
        ((np.arange(count) + 0.5) * side / count).astype(int)
        for count, side in zip((_ROWS, _COLUMNS), mask.shape, strict=True)
    )
    return mask[np.ix_(rows, columns)].ravel().astype(np.float32)


@cache
def _word_payoffs(answer: str, answer_type: str) -> NDArray[np.float32]:
    if answer_type == "numeric":
        errors = np.abs(_DISTANCES_M / max(float(answer), 1e-6) - 1)
        return (errors[:, None] < _TOLERANCES).mean(axis=1, dtype=np.float32)
    words = {"yesno": ["yes", "no"], "choice": list(LETTERS[:8])}
    replies = words.get(answer_type, list(map(str, range(_MAX_COUNT))))
    return np.array([reply == answer for reply in replies], np.float32)


def _beside(answer: str, thing: Floats) -> NDArray[np.float32]:
    mask = decode_truth(answer).mask
    columns, rows = (
        ((middle + _OFFSETS * thing[2]) * len(mask)).clip(0, side - 1).astype(int)
        for middle, side in zip(thing[:2], mask.shape[::-1], strict=True)
    )
    return mask[np.ix_(rows, columns)].ravel().astype(np.float32)
