"""Which problems an evaluation or an export works on."""

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from typing import Any

from groundgym._checks import check_int, refuse
from groundgym.envs import (
    QUESTION_TYPES,
    PhotoDataset,
    ProblemGenerator,
    Question,
    RoboSpatialDataset,
    SceneBenchDataset,
)
from groundgym.envs.frozen.photos import holds_photos
from groundgym.envs.frozen.scene_bench import HUB_ID
from groundgym.envs.interactive.generator import PREFIX, ExploreGenerator, explore_generator
from groundgym.envs.registration import SPATIAL_ENV, registered
from groundgym.envs.spatial.ids import generator_of
from groundgym.scenes.samplers import MAX_FRAMES
from groundgym.training.evaluation.problem_set import Generated, ProblemSet, Source, select_problems

_DEFAULT_PER_TYPE = 100
_ROBOSPATIAL_ID = "RoboSpatialHome-v0"


@dataclass(frozen=True)
class Selection:
    """Problems from an environment id or from a dataset.

    Attributes:
        env: an environment id or a task name.
        data: in place of an id, questions about your own photographs, a Scene Bench folder, a
            parquet file or a Hub id.
        config: the part of a Hub set or of an export, by default `full`.
        types: the tasks to keep, by default all.
        per_type: how many of each type. With no `limit` either, an id gives 100.
        limit: how many in all.
        max_frames: what Scene Bench's own videos are thinned to. An evaluation's default is 8.
        seed: which problems an id gives.
        options: those of the environment, such as `difficulty`, `split` and `look`.
    """

    env: str | None = None
    _: KW_ONLY
    data: str | os.PathLike[str] | None = None
    config: str | None = None
    types: Sequence[str] = ()
    per_type: int | None = None
    limit: int | None = None
    max_frames: int | None = None
    seed: int = 0
    options: Mapping[str, Any] = field(default_factory=dict)

    def problems(self, split: str, max_frames: int = MAX_FRAMES) -> ProblemSet:
        """The problems. The arguments apply unless the selection has its own."""
        max_frames = max_frames if self.max_frames is None else self.max_frames
        source, per_type = self._source(split, max_frames), self.per_type
        types = self.types
        if isinstance(source, ExploreGenerator):  # Tables name its tasks with the prefix.
            types = [name.removeprefix(PREFIX) for name in types]
        elif isinstance(source, ProblemGenerator):
            _require_whole_videos(types or source.tasks, max_frames)
        if isinstance(source, Generated):
            if per_type is None and self.limit is None:
                per_type = _DEFAULT_PER_TYPE
        else:
            _require_split(source.questions, self.options.get("split"), default=split)
        return select_problems(
            source, types=types, per_type=per_type, limit=self.limit, seed=self.seed
        )

    def _source(self, split: str, max_frames: int) -> Source:
        name, data = self.env, self.data
        if name is None and data in registered(SPATIAL_ENV):
            name, data = str(data), None
        if name == "SpatialSceneBench-v0":
            name, data = None, data or HUB_ID
        config = {} if self.config is None else {"config": self.config}
        others = {key: value for key, value in self.options.items() if key != "split"}
        if name == _ROBOSPATIAL_ID:
            own = {key: others.pop(key) for key in ("category", "convention") if key in others}
            refuse(others | config, f"with {name}")
            return RoboSpatialDataset(data, **own) if data else RoboSpatialDataset(**own)
        if name is None and data is not None and holds_photos(data):
            size = {key: others.pop(key) for key in ("width", "height") if key in others}
            refuse(others | config, "with photographs")
            return PhotoDataset(data, **size)
        if name is None and data is not None:
            refuse(others, "with a frozen set")
            return SceneBenchDataset(data, max_frames=max_frames, config=self.config or "full")
        if name is None or data is not None:
            raise ValueError("give either an environment id or --data")
        refuse(config, "with an environment id")
        if explored := explore_generator(name, {"split": split, **self.options}):
            return explored
        # The types may lie outside the default mix.
        tasks = {"tasks": self.types} if name == "SpatialMix-v0" and self.types else {}
        return generator_of(name, {"split": split, **self.options, **tasks})


def _require_whole_videos(tasks: Iterable[str], max_frames: int) -> None:
    check_int("max_frames", max_frames, 1)
    for task in tasks:
        if task in QUESTION_TYPES and (needed := QUESTION_TYPES[task].num_frames) > max_frames:
            raise ValueError(
                f"{task} needs all {needed} of its frames, so --max-frames {max_frames} "
                "would make it unanswerable: leave the videos out with --types"
            )


def _require_split(questions: Iterable[Question], wanted: str | None, *, default: str) -> None:
    """Testing on training problems, or training on test ones, has to be asked for by name."""
    splits = {question.split for question in questions} - {None}
    if (wanted, default, splits) == (None, "test", {"novel"}):  # Those are for testing too.
        return
    if others := splits - {wanted or default}:
        held = min(map(str, others))
        raise ValueError(
            f"the data holds {held} problems, not {wanted or default} ones: "
            f"pass --split {held} if you mean to use them"
        )
