"""Frozen sets of questions in Spatial Scene Bench's formats."""

import os
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from groundgym._checks import as_int, as_text, blaming, brief, check_choice, check_int
from groundgym._files import read_rgb
from groundgym.envs.frozen.scene_bench_files import open_stored
from groundgym.envs.frozen.sources import FrozenSet, require_one_revision
from groundgym.envs.problems.generator import SPLITS
from groundgym.envs.problems.problem import PictureFormat, Problem
from groundgym.envs.questions.base import VIDEO_FRAMES, Question
from groundgym.envs.spatial.observations import MAX_PROMPT_LENGTH
from groundgym.rewards import score
from groundgym.rewards.conventions import CONVENTIONS, point_instruction
from groundgym.rewards.scene_bench import INSTRUCTIONS
from groundgym.rewards.scoring import clean_answer
from groundgym.scenes.samplers import MAX_FRAMES

HUB_ID = "alithema/spatial-scene-bench"
MAX_QUESTION_LENGTH = 4000
MAX_VIDEO_PIXELS = 1_000_000_000  # Of the frames that one question keeps.
_SHARED_ID = re.compile(r"scene\d{5,}_q\d{3,}")  # Upstream's, and those of plain `generate`.
_STAGED_ID = re.compile(r"\w+-(?:easy|medium|hard)-(?P<split>[a-z]+)-\d+")
# All that tells a version 1 export of our shared scenes from upstream's own.
_OUR_WORDING = re.compile("floor tile is|Which of these objects|are in this scene")


class _Row(NamedTuple):
    number: int
    place: str
    id: str
    scene_id: str
    question: Question


class SceneBenchDataset(FrozenSet):
    """The problems in a folder, a questions file, a parquet file or a Hub set.

    Pictures are decoded on indexing, and a video is thinned evenly to `max_frames`. `ids`,
    `task_names` and `questions` describe each row at no such cost. `config` chooses the part of a
    Hub set, or of a local copy of one.

    `is_upstream` is true of a set that Scene Bench's own generator made, which is asked with Scene
    Bench's own instructions.
    """

    def __init__(
        self,
        data: str | os.PathLike[str] = HUB_ID,
        *,
        tasks: str | Iterable[str] | None = None,
        max_frames: int = VIDEO_FRAMES,
        config: str = "full",
    ) -> None:
        self.max_frames = check_int("max_frames", max_frames, 1, MAX_FRAMES)
        records, self._pictures, split = open_stored(data, config)
        rows = [_read_row(number, *record, split) for number, record in enumerate(records)]
        if not rows:
            raise ValueError(f"{data} holds no questions")
        self.is_upstream = all(_is_upstreams(row, records[row.number][1]) for row in rows)
        if self.is_upstream:
            rows = [row._replace(question=_asked_as_upstream(row.question)) for row in rows]
        _check_together(rows)
        present = list(dict.fromkeys(row.question.task for row in rows))
        wanted = [tasks] if isinstance(tasks, str) else list(tasks or present)
        for task in wanted:
            check_choice("task", task, present)
        self._rows = [row for row in rows if row.question.task in wanted]
        self.ids = [row.id for row in self._rows]
        self.questions = [row.question for row in self._rows]
        self.task_names = [question.task for question in self.questions]
        videos = (row for row in self._rows if row.question.modality == "video")
        if self.max_frames < VIDEO_FRAMES and (video := next(videos, None)):
            self._kept_pictures(video)  # To refuse now, and not partway through a run.

    def _problem(self, index: int) -> Problem:
        row = self._rows[index]
        images = _read_frames(row, self._kept_pictures(row))
        return Problem(**vars(row.question), id=row.id, scene_id=row.scene_id, images=images)

    def _kept_pictures(self, row: _Row) -> list[Path | bytes]:
        with blaming(row.place):
            sources = self._pictures(row.number)
        if not sources:
            raise ValueError(f"{row.place}: {row.id} has no pictures")
        needed = min(len(sources), VIDEO_FRAMES)
        is_generated = _SHARED_ID.fullmatch(row.id) or _STAGED_ID.fullmatch(row.id)
        if is_generated and self.max_frames < needed:
            raise ValueError(
                f"{row.place}: {row.id} may have no answer in {self.max_frames} of its "
                f"{len(sources)} frames: raise max_frames to {needed}, or leave out the video types"
            )
        return [sources[n] for n in kept_frames(len(sources), self.max_frames)]

    @cached_property
    def picture_format(self) -> PictureFormat:
        _, height, width, _ = self[0].images.shape
        has_video = any(question.modality == "video" for question in self.questions)
        frames = self.max_frames if has_video else 1
        return PictureFormat(width=width, height=height, frames=frames, padded=frames > 1)

    def generate(self, seeds: Iterable[int]) -> list[Problem]:
        """The row that each seed names, counting round from the start."""
        return [self[check_int("seed", seed, 0) % len(self)] for seed in seeds]


def _check_together(rows: Sequence[_Row]) -> None:
    first_use: dict[str, int] = {}
    for row in rows:
        if first_use.setdefault(row.id, row.number) != row.number:
            raise ValueError(f"{row.place}: the id {brief(row.id)} is used twice")
    require_one_revision((row.place, row.question.task, row.question.revision) for row in rows)


def kept_frames(count: int, max_frames: int) -> list[int]:
    """The numbers of the frames that even thinning keeps."""
    return np.linspace(0, count - 1, min(count, max_frames)).round().astype(int).tolist()


def _read_frames(row: _Row, sources: Sequence[Path | bytes]) -> NDArray[np.uint8]:
    frames: list[NDArray[np.uint8]] = []
    for source in sources:
        frame = read_rgb(source, f"{row.place}, {source if isinstance(source, Path) else row.id}")
        if frames and frame.shape != frames[0].shape:
            raise ValueError(f"{row.place}: the frames of {row.id} differ in size")
        if len(sources) * frame[..., 0].size > MAX_VIDEO_PIXELS:
            raise ValueError(
                f"{row.place}: {len(sources)} frames of this size are more than the limit of "
                f"{MAX_VIDEO_PIXELS:,} pixels; lower max_frames"
            )
        frames.append(frame)
    return np.stack(frames)


def _read_row(number: int, place: str, record: Mapping[str, Any], filed_as: str | None) -> _Row:
    def text(*keys: str) -> str:
        for key in keys:
            if isinstance(value := as_text(record.get(key)), str) and value.strip():
                return value.strip()
        raise ValueError(f"expected text or a number under {' or '.join(map(repr, keys))}")

    with blaming(place):
        task, options = text("type", "question_type"), as_text(record.get("options")) or []
        if not isinstance(options, list):
            raise ValueError(f"options must be a list, not {brief(options)}")
        options, words = tuple(map(as_text, options)), text("question")
        is_video = record.get("modality") == "video" or task.startswith("video_")
        metadata, revision = record.get("metadata"), as_int(record.get("revision"))
        has_revision = isinstance(revision, int)  # Other sets may mean anything by these names.
        question = Question(
            task=task,
            modality="video" if is_video or len(record.get("images", ())) > 1 else "image",
            question=words,
            prompt=text("prompt") if has_revision and "prompt" in record else "",
            answer=clean_answer(text("answer"), text("answer_type"), options),
            answer_type=text("answer_type"),
            options=options,
            convention=as_text(record.get("convention")) or _convention_asked(words),
            metadata=metadata if isinstance(metadata, dict) else {},
            revision=revision if has_revision else 1,
            split=_split(record, text("id"), filed_as),
        )
        if len(words) > MAX_QUESTION_LENGTH:
            raise ValueError(f"the question is longer than {MAX_QUESTION_LENGTH} characters")
        if len(question.prompt) > MAX_PROMPT_LENGTH:
            raise ValueError(f"the prompt is longer than {MAX_PROMPT_LENGTH} characters")
        # A truth that cannot be scored is refused now, and not partway through a run.
        score(
            "",
            answer=question.answer,
            answer_type=question.answer_type,
            options=options,
            convention=question.convention,
        )
        return _Row(number, place, text("id"), text("scene_id", "id"), question)


def _convention_asked(question: str) -> str:
    """For version 1 exports, which have no column for it."""
    return next((name for name in CONVENTIONS if point_instruction(name) in question), "unit")


def _split(record: Mapping[str, Any], row_id: str, filed_as: str | None) -> str | None:
    """The id comes before the file's name, as version 1 exports could be filed wrongly."""
    if staged := _STAGED_ID.fullmatch(row_id):
        return staged["split"]
    stated = str(as_text(record.get("split")) or "").strip().removesuffix(".").lower()
    if stated and "revision" in record:  # Other sets may have splits of their own, such as "dev".
        return check_choice("split", stated, SPLITS)
    return next((name for name in (stated, filed_as) if name in SPLITS), None)


def _is_upstreams(row: _Row, record: Mapping[str, Any]) -> bool:
    question = row.question
    if not (_SHARED_ID.fullmatch(row.id) and question.answer_type in INSTRUCTIONS):
        return False
    if "revision" in record:  # An export keeps the prompt of the set that it came from.
        return question.prompt == _asked_as_upstream(question).prompt
    return "objects" not in question.metadata and not _OUR_WORDING.search(question.question)


def _asked_as_upstream(question: Question) -> Question:
    return replace(question, prompt=f"{question.question}\n{INSTRUCTIONS[question.answer_type]}")
