"""One run of RoboSpatial-Home, from its settings to its files."""

import hashlib
import itertools
import json
import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from groundgym._checks import brief
from groundgym._files import read_text, write_json
from groundgym._output import Output
from groundgym.envs.frozen.robospatial_files import HUB_ID, Item, items_digests, read_items
from groundgym.rewards.robospatial import CATEGORIES
from groundgym.training.policies import ModelSettings
from groundgym.training.robospatial import replies, scoring

_DRY_RUN_ITEMS = 3


@dataclass(frozen=True, kw_only=True)
class RoboSpatialSettings:
    """The options of `groundgym robospatial`: a `model`, or a file of its `predictions`."""

    model: ModelSettings | None = None
    predictions: str | os.PathLike[str] | None = None
    name: str | None = None  # In the files' names. By default the model's, or "custom".
    data: str | os.PathLike[str] = HUB_ID
    out: str | os.PathLike[str] = "results"
    rules: scoring.Rules = field(default_factory=scoring.Rules)
    dry_run: bool = False
    overwrite: bool = False

    def __post_init__(self) -> None:
        if (self.model is None) == (self.predictions is None):
            raise ValueError("give either a model name or --results")

    def path(self, kind: str, label: str) -> Path:
        """The file of a kind, such as "aggregate", for the model with this label."""
        return self.in_out(scoring.file_name(kind, label))

    def in_out(self, name: str) -> Path:
        return Path(self.out, f"dry_run_{name}" if self.dry_run else name)


class Outcome(NamedTuple):
    """The scores, the aggregate's file, and what the user should know of them."""

    evaluation: scoring.Evaluation
    aggregate: Path
    warnings: list[str]


def run_robospatial(settings: RoboSpatialSettings, *, progress: bool = False) -> Outcome:
    """Score a model or its saved predictions, and write the files."""
    all_items = read_items(settings.data)
    items = _first_of_each_file(all_items) if settings.dry_run else all_items
    model, rules = settings.model, settings.rules
    name = settings.name or (model.model if model else "custom")
    label = _label(settings, name)
    aggregate, seen_size = settings.path("aggregate", label), None
    run = {"format_version": scoring.FORMAT_VERSION, "name": name}
    with Output(settings.path("predictions", label), settings.path("run", label), run) as output:
        if model:
            # Everything that can be refused is refused before the model loads.
            _refuse_to_replace(settings, [aggregate] if aggregate.exists() else [])
            asked = _askable(items)
            about = {**model.identity(), "data": settings.data, **items_digests(asked)}
            output.settings |= json.loads(json.dumps(about, default=str))
            known = {} if settings.overwrite else replies.saved_replies(output)
            policy = model.load()
            aggregate.unlink(missing_ok=True)
            answered = replies.ask_model(
                policy, asked, output, known=known, batch_size=model.batch_size, progress=progress
            )
            seen_size, counts = policy.seen_size, {}
        else:
            joined, unused = replies.join_predictions(Path(settings.predictions or ""), all_items)
            places = {item.place for item in items}
            answered = [pair for pair in joined if pair[0].place in places]
            unmatched = sum(item.is_well_formed for item in items) - len(answered)
            counts = {"unmatched items have no prediction, so no score": unmatched, **unused}

        judged = [scoring.judge(*pair, rules, seen_size) for pair in answered if rules.fit(pair[0])]
        evaluation = scoring.Evaluation(
            model_name=label, items=items, judged=judged, rules=rules, saved=model is None
        )
        files = {settings.in_out(file): value for file, value in evaluation.files().items()}
        _refuse_to_replace(settings, [path for path in files if _differs(path, files[path])])
        aggregate.unlink(missing_ok=True)  # It is written last, and so marks a finished run.
        for path, value in files.items():
            write_json(path, value)

    unfit = len(answered) - len(judged)
    counts[f"pointing items have no {rules.point_rule}, so no score; see --point-rule"] = unfit
    warnings = [f"{count} {words}" for words, count in counts.items() if count]
    if others := sorted({each.item.category for each in judged} - set(CATEGORIES)):
        warnings.append(f"the averages leave out the categories {', '.join(map(brief, others))}")
    return Outcome(evaluation, aggregate, warnings)


def _label(settings: RoboSpatialSettings, name: str) -> str:
    """The name as a part of a file's, with a digest if another model's has come out the same."""
    plain = re.sub(r"[^\w.-]+", "_", name)[-120:]
    marked = f"{plain}-{hashlib.sha256(os.fsencode(name)).hexdigest()[:8]}"
    if settings.path("run", marked).exists():
        return marked
    earlier = replies.earlier_run(settings.path("predictions", plain), settings.path("run", plain))
    # Version 1 kept only the model, which is the name unless that is the official evaluator's.
    is_spec = settings.model is not None and settings.model.model == name
    owner = earlier.get("name", earlier.get("model", name) if is_spec else name)
    return plain if owner == name else marked


def _first_of_each_file(items: Sequence[Item]) -> list[Item]:
    numbers: dict[str, Iterator[int]] = defaultdict(itertools.count)
    return [item for item in items if next(numbers[item.file]) < _DRY_RUN_ITEMS]


def _askable(items: Sequence[Item]) -> list[Item]:
    asked = [item for item in items if item.is_well_formed]
    for item in asked:
        item.require("img")
        if "mask" in item.pictures:
            item.require("mask")
    return asked


def _differs(path: Path, value: Any) -> bool:
    try:
        return path.exists() and not _is_part_of(json.loads(read_text(path)), value)
    except ValueError:
        return True


def _is_part_of(old: Any, new: Any) -> bool:
    """Whether replacing `old` loses nothing. A later format has more keys."""
    if isinstance(old, dict) and isinstance(new, dict):
        return all(_is_part_of(old[key], new.get(key)) for key in old.keys() - {"format_version"})
    return bool(old == new)


def _refuse_to_replace(settings: RoboSpatialSettings, paths: Sequence[Path]) -> None:
    if paths and not settings.overwrite:
        raise FileExistsError(
            f"{paths[0]} is from an earlier run; give --overwrite or another --out"
        )
