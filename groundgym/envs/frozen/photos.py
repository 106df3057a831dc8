"""Questions about your own photographs, from JSON Lines."""

import json
import os
import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from string import ascii_uppercase
from typing import Any, NamedTuple

import numpy as np
from PIL import Image

from groundgym._checks import as_text, blaming, brief, check_choice, check_int
from groundgym._files import DatasetFolder, read_records, read_rgb, read_values
from groundgym.envs.frozen.scene_bench import MAX_QUESTION_LENGTH
from groundgym.envs.frozen.scene_bench_files import QUESTIONS_FILE
from groundgym.envs.frozen.sources import FrozenSet
from groundgym.envs.problems.problem import Problem
from groundgym.envs.questions.base import INSTRUCTIONS, Question
from groundgym.envs.questions.wordings.voice import in_words
from groundgym.rewards.scoring import clean_answer

# A number here need not be a length, so its instruction names no unit.
_INSTRUCTIONS = {**INSTRUCTIONS, "numeric": INSTRUCTIONS["count"]}
_OTHER_UNIT = re.compile(
    r"\b(?:in|how many) ([cmk]m|(?:centi|milli|kilo)met(?:er|re)s|inches|feet|ft|yards|miles)\b",
    re.IGNORECASE,
)


class _Row(NamedTuple):
    place: str
    id: str
    picture: Path
    scene: str
    question: Question
    columns: dict[str, str]


class PhotoDataset(FrozenSet):
    """The problems in a file with an `image`, a `question` and an `answer` on each line.

    `data` is that file, or a folder that holds it as `questions.jsonl`. A picture is turned
    upright by its EXIF tag. One that is larger than `width` or `height` is shrunk to fit, and
    keeps its shape. `columns` has the names of the values that scores can be sliced by.
    """

    def __init__(
        self, data: str | os.PathLike[str], *, width: int | None = None, height: int | None = None
    ) -> None:
        self._width = width if width is None else check_int("width", width, 1)
        self._height = height if height is None else check_int("height", height, 1)
        path = _questions_file(data)
        folder = DatasetFolder(path.parent)
        self._rows = []
        for number, (place, record) in enumerate(read_records(path), 1):
            with blaming(place):
                self._rows.append(_read_row(number, place, record, folder))
        if not self._rows:
            raise ValueError(f"{path} holds no questions")
        _check_together(self._rows)
        self.ids = [row.id for row in self._rows]
        self.questions = [row.question for row in self._rows]
        self.task_names = [question.task for question in self.questions]
        self.columns = list(dict.fromkeys(name for row in self._rows for name in row.columns))

    def _problem(self, index: int) -> Problem:
        row = self._rows[index]
        photo = Image.fromarray(read_rgb(row.picture, f"{row.place}, {row.picture}"))
        photo.thumbnail((self._width or photo.width, self._height or photo.height))
        return Problem(
            **vars(row.question),
            id=row.id,
            scene_id=row.scene,
            images=np.array(photo)[None],
            columns=row.columns,
        )


def holds_photos(data: str | os.PathLike[str]) -> bool:
    """Whether `data` is a file of rows that are not Scene Bench's, which have `images`."""
    path = _questions_file(data)
    if not path.is_file() or path.suffix.lower() == ".parquet":
        return False
    _, first = next(read_values(path), ("", None))
    return isinstance(first, dict) and "images" not in first


def _questions_file(data: str | os.PathLike[str]) -> Path:
    path = Path(data).expanduser()
    return path / QUESTIONS_FILE if path.is_dir() else path


def _check_together(rows: Sequence[_Row]) -> None:
    ids: set[str] = set()
    scenes: dict[Path, str] = {}
    for row in rows:
        if row.id in ids:
            raise ValueError(f"{row.place}: the id {brief(row.id)} is used twice")
        ids.add(row.id)
        if scenes.setdefault(row.picture, row.scene) != row.scene:
            raise ValueError(
                f"{row.place}: an earlier row puts {row.picture.name} in the scene "
                f"{brief(scenes[row.picture])}: give all its questions the same 'scene'"
            )


def _read_row(number: int, place: str, record: Mapping[str, Any], folder: DatasetFolder) -> _Row:
    columns = {name: text for name, value in record.items() if (text := _cell(value))}
    for name in ("image", "question", "answer"):
        if name not in columns or isinstance(record[name], list):
            raise ValueError(f"expected text or a number under {name!r}")
    if not (picture := folder.path(columns["image"])).is_file():
        raise ValueError(f"the picture {columns['image']!r} is missing")
    columns = {name: _composed(text) for name, text in columns.items()}
    question = _question(columns, _options(record.get("options")))
    scene = columns.get("scene") or picture.relative_to(folder.path(".")).as_posix()
    return _Row(place, columns.get("id", str(number)), picture, scene, question, columns)


def _cell(value: Any) -> str:
    """A plain value or a list of them as text. Anything else is empty, as a missing one is."""
    if isinstance(value, list):
        texts = ["" if isinstance(each, list) else _cell(each) for each in value]
        return ", ".join(texts) if all(texts) else ""
    text = json.dumps(value) if isinstance(value, bool) else as_text(value)
    return text.strip() if isinstance(text, str) else ""


def _options(value: Any) -> tuple[str, ...]:
    if not as_text(value):
        return ()
    if not (isinstance(value, list) and _cell(value)):
        raise ValueError(f"options must be a list of texts, not {brief(value)}")
    return tuple(_composed(_cell(option)) for option in value)


def _composed(text: str) -> str:
    """An accent may be saved apart from its letter, and the text is still the same."""
    return unicodedata.normalize("NFC", text)


def _question(columns: Mapping[str, str], options: tuple[str, ...]) -> Question:
    words, answer = columns["question"], columns["answer"]
    kind = columns.get("answer_type", "").lower() or _kind_of(answer, options)
    check_choice("answer_type", kind, _INSTRUCTIONS)
    if (task := columns.get("task", kind)) == "overall":
        raise ValueError("a task cannot be named 'overall', which is the table's last row")
    if kind == "choice":
        words, options, answer = _as_choice(words, options, answer)
    elif kind == "yesno":
        answer = {"true": "yes", "false": "no"}.get(answer.lower(), answer)
    elif kind == "numeric" and (unit := _OTHER_UNIT.search(words)):
        raise ValueError(f"lengths are scored in metres: ask for those, not for {unit[1]}")
    if len(words) > MAX_QUESTION_LENGTH:
        raise ValueError(f"the question is longer than {MAX_QUESTION_LENGTH} characters")
    return Question(
        task=task,
        modality="image",
        question=words,
        prompt=f"{words}\n{_INSTRUCTIONS[kind]}",
        answer=clean_answer(answer, kind, options),
        answer_type=kind,
        options=options if kind == "choice" else (),
    )


def _kind_of(answer: str, options: Sequence[str]) -> str:
    if {text.lower().rstrip(".") for text in (answer, *options)} <= {"yes", "no", "true", "false"}:
        return "yesno"
    if options:
        return "choice"
    raise ValueError(
        f"the answer {brief(answer)} needs 'options', or an 'answer_type': 'count' for an exact "
        "whole number, or 'numeric' for an estimate"
    )


def _as_choice(
    words: str, options: tuple[str, ...], answer: str
) -> tuple[str, tuple[str, ...], str]:
    """The question with its options, the options by letter, and the answer's letter or text."""
    texts = [option.lower() for option in options]
    if not 2 <= len(set(texts)) == len(texts) <= len(ascii_uppercase):
        raise ValueError(f"a choice needs 2 to 26 different options, not {brief(list(options))}")
    if all(re.fullmatch("[a-z]", text) for text in texts):
        # Marks such as C and D keep their letters, or the reply "A" would be paid as C.
        letters = tuple(ascii_uppercase[: ascii_uppercase.index(max(texts).upper()) + 1])
        answer = check_choice("the answer", answer.strip("(). ").upper(), [*map(str.upper, texts)])
        return f"{words} Choose from: {in_words(options)}", letters, answer
    lettered = [
        f"({letter}) {text}" for letter, text in zip(ascii_uppercase, options, strict=False)
    ]
    if answer.lower() in texts:
        answer = ascii_uppercase[texts.index(answer.lower())]
    if "(A)" not in words:
        return " ".join([words, *lettered]), options, answer
    if missing := [option for option in lettered if option.lower() not in words.lower()]:
        raise ValueError(f"the question lists its options, but not {brief(missing[0])}")
    return words, options, answer
