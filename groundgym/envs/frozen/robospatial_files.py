"""Reading RoboSpatial-Home from a downloaded folder, its parquet files or the Hub."""

import hashlib
import json
import os
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from groundgym._checks import as_int, as_text, blaming, brief, check_int, import_extra
from groundgym._files import DatasetFolder, open_image, read_mask, read_records, read_rgb
from groundgym._fingerprint import files_digest
from groundgym.envs.frozen.sources import ParquetRow, local_path, parquet_rows, require_one_revision
from groundgym.envs.questions.wordings.rooms import OPENING
from groundgym.rewards.robospatial import CATEGORIES
from groundgym.rewards.scoring import clean_answer

HUB_ID = "chanhee-luke/RoboSpatial-Home"
ANNOTATIONS_FILE = "annotations.json"
PICTURE_FIELDS = {"img": "img", "depth_image": "depth", "mask": "mask"}
"""Each field that holds a picture, and how its file names start."""
_FORMAT_INSTRUCTION = re.compile(r"Answer (?:yes or no|with )|Your (?:final )?answer should be")


@dataclass(frozen=True, kw_only=True)
class Item:
    """One annotation, with its text exactly as published. Pictures are decoded on request."""

    place: str  # For error messages.
    file: str  # The annotation file's name, or "<category>.json" for parquet.
    category: str
    question: str
    answer: str
    img: str  # With `question`, the key that saved predictions are joined on.
    folder: str
    pictures: Mapping[str, Path | ParquetRow]
    split: str | None = None  # Only groundgym's own exports say.
    revision: int = 1

    @property
    def is_well_formed(self) -> bool:
        return bool(self.question and self.answer)

    @property
    def bare_question(self) -> str:
        """The question without its words on how to answer."""
        return _FORMAT_INSTRUCTION.split(self.question, maxsplit=1)[0].strip()

    @property
    def yes_no(self) -> str | None:
        """The answer as "yes" or "no", however it is spelled, or None if it is neither."""
        try:
            return clean_answer(self.answer, "yesno")
        except ValueError:
            return None

    def photo(self) -> NDArray[np.uint8]:
        """The photograph as uint8 (H, W, 3)."""
        return read_rgb(*self._source("img"))

    def mask(self) -> NDArray[np.bool_] | None:
        """The pixels that are neither black nor transparent, or None if there is no mask."""
        return read_mask(*self._source("mask")) if "mask" in self.pictures else None

    def depth(self) -> NDArray[np.float32]:
        """The depth picture's stored values, or its grey levels if in colour. 0 is no depth."""
        picture = open_image(*self._source("depth_image"))
        is_numbers = picture.mode.startswith(("I", "F"))
        values = np.asarray(picture if is_numbers else picture.convert("L"), dtype=np.float32)
        return np.where(np.isfinite(values) & (values > 0), values, np.float32(0))

    def require(self, field: str) -> None:
        """Raise a ValueError unless the item has this picture."""
        source = self.pictures.get(field)
        if source is None:
            raise ValueError(f"{self.place} has no {field!r}")
        if isinstance(source, Path) and not source.is_file():
            raise ValueError(f"{self.place}: the picture {source} is missing")

    def _source(self, field: str) -> tuple[Path | bytes, str]:
        self.require(field)
        source = self.pictures[field]
        if isinstance(source, Path):
            return source, f"{self.place}, {source}"
        value = source.read(field)
        data = value.get("bytes") if isinstance(value, dict) else value
        if not isinstance(data, bytes):
            raise ValueError(f"{self.place}: {field!r} must hold an embedded picture, not a path")
        return data, f"{self.place}, {field}"


def read_items(data: str | os.PathLike[str]) -> list[Item]:
    """The annotations of a folder, a JSON or parquet file, or a Hub set."""
    path = local_path(data) or _download(str(data))
    files = [path] if path.is_file() else _files_in(path)
    if files[0].suffix.lower() == ".parquet":
        items = _read_parquet(files)
    else:
        truths = _without_predictions(files) if len(files) > 1 else files
        items = [item for file in truths for item in _read_json(file)]
    require_one_revision((item.place, item.category, item.revision) for item in items)
    if not items:
        raise ValueError(f"{data} holds no annotations")
    return items


def items_digests(items: Sequence[Item]) -> dict[str, str]:
    """Digests of what a model is shown, by which a resumed run knows that it is the same."""
    photos = (item.pictures["img"] for item in items)
    files = dict.fromkeys(photo if isinstance(photo, Path) else photo.path for photo in photos)
    text = json.dumps([(item.question, item.img) for item in items])
    questions = hashlib.sha256(text.encode()).hexdigest()[:16]
    return {"questions": questions, "pictures": files_digest(files)}


def _download(hub_id: str) -> Path:
    hub = import_extra("huggingface_hub", "data")
    try:
        return Path(hub.snapshot_download(hub_id, repo_type="dataset", allow_patterns="*.parquet"))
    except Exception as error:  # The client raises the errors of whichever HTTP library it uses.
        raise OSError(f"{hub_id} is no folder, and the Hub did not give it: {error}") from error


def _files_in(folder: Path) -> list[Path]:
    def visible(pattern: str) -> list[Path]:
        return sorted(path for path in folder.glob(pattern) if not path.name.startswith("."))

    if (folder / ANNOTATIONS_FILE).is_file():
        return visible("*.json")
    # A copy of the Hub set may have other files beside its numbered parquet files.
    for pattern in ("annotations.jsonl", "**/*-of-[0-9]*.parquet", "**/*.parquet", "*.json"):
        if files := visible(pattern):
            return files
    raise ValueError(f"{folder} holds neither {ANNOTATIONS_FILE} nor parquet files")


def _without_predictions(files: Sequence[Path]) -> list[Path]:
    """Those of a folder's JSON files that hold truths.

    Predictions have the keys of annotations, and give themselves away by repeating their items.
    """
    asked = {}
    for file in files:
        records = [each for _, each in read_records(file) if each.keys() >= {"question", "answer"}]
        asked[file] = {
            (str(each.get("img")).replace("\\", "/"), str(each["question"]).strip())
            for each in records
        }
    main = files[0].with_name(ANNOTATIONS_FILE)
    truths = [file for file in files if file == main or asked[file]]
    named = {file: {(Path(img).name, text) for img, text in asked[file]} for file in truths}
    truths = [f for f in truths if f == main or named[f].isdisjoint(named.get(main, ()))]
    for one, other in combinations(truths, 2):
        pictures = {img for img, _ in asked[one]} & {img for img, _ in asked[other]}
        if pictures or named[one] & named[other]:
            raise ValueError(
                f"{one} and {other.name} are about the same pictures, so one may hold predictions: "
                "move that out of the folder, or name one file as the data"
            )
    return truths


def _read_json(path: Path) -> list[Item]:
    items, folder = [], DatasetFolder(path.parent)
    for place, record in read_records(path):
        split = _text(place, record, "split").strip().lower()
        if not split and OPENING.match(_text(place, record, "question")):
            split = "train"  # Version 1 exports did not say, and this was their default.
        names = {field: _text(place, record, field) for field in PICTURE_FIELDS}
        with blaming(place):
            pictures = {key: folder.path(name) for key, name in names.items() if name}
            revision = check_int("revision", as_int(record.get("revision") or 1), 1)
        items.append(
            Item(
                place=place,
                file=path.name,
                category=_text(place, record, "category") or "unknown",
                question=_text(place, record, "question"),
                answer=_text(place, record, "answer"),
                img=names["img"].replace("\\", "/"),
                folder=str(path.parent),
                pictures=pictures,
                # The Hub's splits are named after the categories, and are all for testing.
                split=split if split not in ("", *CATEGORIES) else None,
                revision=revision,
            )
        )
    return items


def _read_parquet(paths: list[Path]) -> list[Item]:
    """Rows under the names that the official downloader gives them, so that predictions join."""
    items: list[Item] = []
    counts: Counter[str] = Counter()
    for path in paths:
        for place, record, row in parquet_rows(path, "question", "answer", "img"):
            category = _text(place, record, "category") or path.stem.partition("-")[0]
            if not re.fullmatch(r"[\w -]{1,60}", category):  # It becomes part of a file name.
                raise ValueError(f"{place}: {brief(category)} is not a category's name")
            items.append(
                Item(
                    place=place,
                    file=f"{category}.json",
                    category=category,
                    question=_text(place, record, "question"),
                    answer=_text(place, record, "answer"),
                    img=picture_name("img", category, counts[category]),
                    folder="",
                    pictures={
                        key: row for key in PICTURE_FIELDS if key == "img" or record.get(key)
                    },
                )
            )
            counts[category] += 1
    return items


def picture_name(field: str, category: str, index: int) -> str:
    """The path of a picture in a downloaded folder."""
    return f"images/{PICTURE_FIELDS[field]}_{category}_{index}.png"


def _text(place: str, record: Mapping[str, Any], key: str) -> str:
    value = as_text(record.get(key))
    if value is not None and not isinstance(value, str):
        raise ValueError(f"{place}: expected text under {key!r}, not {type(value).__name__}")
    return value or ""
