"""RoboSpatial-Home as a frozen set of problems."""

import itertools
import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from groundgym._checks import check_choice, check_int
from groundgym.envs.frozen.robospatial_files import HUB_ID, Item, read_items
from groundgym.envs.frozen.sources import FrozenSet
from groundgym.envs.problems.problem import PictureFormat, Problem
from groundgym.envs.questions.base import Question
from groundgym.envs.spatial.observations import MAX_PROMPT_LENGTH
from groundgym.rewards.conventions import CONVENTIONS, Point, point_instruction
from groundgym.rewards.points import encode_truth, share_in_mask
from groundgym.rewards.robospatial import answer_points

MAX_SIDE_PX = 8192


class RoboSpatialDataset(FrozenSet):
    """The problems in a downloaded folder, parquet files or the Hub set.

    Indexing gives a problem at its photograph's own size. An environment needs one size, so
    `generate` stretches each photograph to `width` by `height`, by default the first one's size.
    Nothing is cropped or padded, so a point from 0 to 1 means the same place at every size.

    `category` keeps one category. `depth` adds the depth picture, with its stored
    values. `convention` asks for points in another convention than the benchmark's own.
    """

    def __init__(
        self,
        data: str | os.PathLike[str] = HUB_ID,
        *,
        category: str | None = None,
        depth: bool = False,
        width: int | None = None,
        height: int | None = None,
        convention: str = "unit",
    ) -> None:
        self.depth = check_choice("depth", depth, (False, True))
        self.convention = check_choice("convention", convention, CONVENTIONS)
        self._width = width if width is None else check_int("width", width, 1, MAX_SIDE_PX)
        self._height = height if height is None else check_int("height", height, 1, MAX_SIDE_PX)
        items = read_items(data)
        present = list(dict.fromkeys(item.category for item in items))
        wanted = present if category is None else [check_choice("category", category, present)]
        self._items = [_checked(item, depth) for item in items if item.category in wanted]
        self.task_names = [item.category for item in self._items]
        numbers: dict[str, Iterator[int]] = defaultdict(itertools.count)
        self.ids = [f"{name}_{next(numbers[name])}" for name in self.task_names]

    @cached_property
    def questions(self) -> list[Question]:
        """Every row without its photograph."""
        return [self._question(item, size=None) for item in self._items]

    @cached_property
    def picture_format(self) -> PictureFormat:
        own_height, own_width, _ = self._items[0].photo().shape
        # One side alone keeps the first photograph's shape.
        height = self._height or round((self._width or own_width) * own_height / own_width)
        width = self._width or round(height * own_width / own_height)
        return PictureFormat(width=max(width, 1), height=max(height, 1), depth=self.depth)

    def generate(self, seeds: Iterable[int]) -> list[Problem]:
        """The row that each seed names, counting round from the start, all at one size."""
        size = self.picture_format.width, self.picture_format.height
        return [self._problem(check_int("seed", seed, 0) % len(self), size) for seed in seeds]

    def _problem(self, index: int, size: tuple[int, int] | None = None) -> Problem:
        item = self._items[index]
        photo = Image.fromarray(item.photo())
        size = size or photo.size
        depth = None
        if self.depth:  # Blending depths would invent surfaces along every edge.
            depth = np.array(Image.fromarray(item.depth()).resize(size, Image.Resampling.NEAREST))
        return Problem(
            **vars(self._question(item, size)),
            id=self.ids[index],
            scene_id=item.img,
            images=np.array(photo.resize(size, Image.Resampling.BICUBIC))[None],
            depth=depth,
        )

    def _question(self, item: Item, size: tuple[int, int] | None) -> Question:
        prompt, answer = item.question, item.yes_no
        if answer is None:
            mask = item.mask()
            if mask is None or not mask.any():
                raise ValueError(f"{item.place}: the mask is empty")
            examples = _points_in(mask, answer_points(item.answer))
            answer = encode_truth(mask, examples, convention=self.convention, image_size=size)
            if self.convention != "unit":
                prompt = f"{item.bare_question} {point_instruction(self.convention)}"
        return Question(
            task=item.category,
            modality="image",
            question=item.bare_question,
            prompt=prompt,
            answer=answer,
            answer_type="yesno" if item.yes_no else "points",
            convention=self.convention,
            revision=item.revision,
            split=item.split or "test",  # The benchmark has no other.
            metadata={"img": item.img, "published_answer": item.answer},
        )


def _checked(item: Item, needs_depth: bool) -> Item:
    """Refuse now what would otherwise stop a run partway."""
    if not item.is_well_formed:
        raise ValueError(f"{item.place}: expected a question and an answer")
    if len(item.question) + max(map(len, map(point_instruction, CONVENTIONS))) >= MAX_PROMPT_LENGTH:
        raise ValueError(f"{item.place}: the question is too long for a prompt")
    if not (item.yes_no or answer_points(item.answer)):
        raise ValueError(f"{item.place}: the answer {item.answer[:60]!r} is not yes, no or points")
    item.require("img")
    if not item.yes_no:
        item.require("mask")
    if needs_depth:
        item.require("depth_image")
    return item


def _points_in(mask: NDArray[np.bool_], published: list[Point]) -> list[Point]:
    """The published points are the region's corners, so some or all may lie just outside it."""
    if inside := [point for point in published if share_in_mask([point], mask)]:
        return inside
    rows, columns = np.nonzero(mask)
    central = np.argmin((rows - rows.mean()) ** 2 + (columns - columns.mean()) ** 2)
    return [((columns[central] + 0.5) / mask.shape[1], (rows[central] + 0.5) / mask.shape[0])]
