"""Training configs: YAML into dataclasses, with errors that name the key and suggest one."""

import contextlib
import dataclasses
import difflib
import re
import typing
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, TypeVar

import yaml

from groundgym._checks import as_int, as_text, brief
from groundgym._files import MAX_YAML_BYTES, read_text

T = TypeVar("T")
Hints = Mapping[str, Any]
MANAGED = object()  # The hint of a library's option that the run sets itself.
_KINDS = {
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    str: "text",
    list: "a list",
    dict: "a mapping",
    NoneType: "null",
}


def build_config(cls: type[T], values: object, libraries: Mapping[str, Hints]) -> T:
    """The dataclass `cls` from a mapping, with nested dataclasses as its sections.

    `libraries` gives the keys and types of each section that is passed on to another library.
    """
    return _Builder(cls, libraries).dataclass(cls, values, "")


def library_hints(hints: Hints, *, managed: Collection[str]) -> Hints:
    """A library's options, with those that a config may not set marked."""
    return {**hints, **dict.fromkeys(managed, MANAGED)}


def place_of(path: Path, message: str) -> str:
    """The file, with the line of the first of its keys that an error message names."""
    lines = dict(_key_lines(_compose(path), "", depth=2))
    lines = {name.rpartition(".")[2]: line for name, line in lines.items()} | lines
    words = re.findall(r"[\w-]+(?:\.[\w-]+)*", re.sub("^(unknown key|each item of) ", "", message))
    for index, word in enumerate(words):
        # Further into a sentence, a plain word such as "model" may be only English.
        if word in lines and (index == 0 or "_" in word or "." in word):
            return f"{path}, line {lines[word]}"
    return str(path)


def _compose(path: Path) -> yaml.Node:
    text = read_text(path, max_bytes=MAX_YAML_BYTES).replace(":\xa0", ": ")
    return yaml.compose(text, yaml.SafeLoader) or yaml.ScalarNode("", "")


def _key_lines(node: object, section: str, depth: int) -> Iterator[tuple[str, int]]:
    if depth and isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            yield f"{section}{key.value}", key.start_mark.line + 1
            yield from _key_lines(value, f"{section}{key.value}.", depth - 1)


class _Builder:
    def __init__(self, root: type, libraries: Mapping[str, Hints]) -> None:
        self._root = root
        self._libraries = libraries

    def dataclass(self, cls: Any, values: object, section: str) -> Any:
        checked = self._mapping(values, typing.get_type_hints(cls), section)
        for field in dataclasses.fields(cls):
            required = field.default is field.default_factory is dataclasses.MISSING
            if required and field.name not in checked:
                raise ValueError(f"the key {section}{field.name} is missing")
        try:
            return cls(**checked)
        except ValueError as error:
            if str(error).startswith(section):
                raise
            raise ValueError(f"{section[:-1]}: {error}") from None

    def _mapping(self, values: object, hints: Hints, section: str) -> dict[str, Any]:
        if not isinstance(values, dict):
            raise ValueError(f"{section[:-1]} must be a mapping, not {brief(values)}")
        for key in values:
            if key not in hints:
                raise ValueError(f"unknown key {section}{key}: {self._advice(str(key), section)}")
            if hints[key] is MANAGED:
                raise ValueError(f"{section}{key} is set by the run itself: remove it")
        return {key: self._value(value, hints[key], section + key) for key, value in values.items()}

    def _value(self, value: Any, hint: Any, name: str) -> Any:
        choices = _choices(hint)
        kinds = [typing.get_origin(choice) or choice for choice in choices]
        if value is None and NoneType in kinds:
            return None
        if name in self._libraries:
            return self._mapping(value, self._libraries[name], f"{name}.")
        if dataclasses.is_dataclass(kinds[0]):
            return self.dataclass(kinds[0], value, f"{name}.")
        if isinstance(value, list) and list[str] in choices:
            return [self._value(item, str, f"each item of {name}") for item in value]
        if type(value) in kinds or (float in kinds and type(value) is int):
            return value
        for kind, convert in ((int, as_int), (str, as_text)):
            if kind in kinds and type(converted := convert(value)) is kind:
                return converted
        if float in kinds and isinstance(value, str):
            with contextlib.suppress(ValueError):
                return float(value)  # YAML 1.1 reads 5e-4 as text.
        if not all(kind in _KINDS for kind in kinds):
            return value  # A library's own type, which the library checks.
        raise ValueError(
            f"{name} must be {' or '.join(_KINDS[k] for k in kinds)}, not {brief(value)}"
        )

    def _advice(self, key: str, section: str) -> str:
        """The likeliest key: the same one in another section, else a like one in any."""
        everywhere = list(self._keys(typing.get_type_hints(self._root), ""))
        here = [(place, name) for place, name in everywhere if place == section]
        for keys, cutoff in ((here, 0.8), (everywhere, 0.8), (here, 0.6)):
            # Of keys equally like it, the first: libraries list their main options early.
            place, name = max(keys, key=lambda candidate: _likeness(key, candidate[1]))
            if _likeness(key, name) >= cutoff:
                return f"did you mean {place}{name}?"
        return f"the keys here are {', '.join(name for _, name in here)}"

    def _keys(self, hints: Hints, section: str) -> Iterator[tuple[str, str]]:
        for key, hint in hints.items():
            if hint is not MANAGED:
                yield section, key
            if section + key in self._libraries:
                yield from self._keys(self._libraries[section + key], f"{section}{key}.")
            elif dataclasses.is_dataclass(kind := _choices(hint)[0]):
                yield from self._keys(typing.get_type_hints(kind), f"{section}{key}.")


def _choices(hint: Any) -> tuple[Any, ...]:
    union = typing.get_origin(hint) in (UnionType, typing.Union)
    return typing.get_args(hint) if union else (hint,)


def _likeness(key: str, name: str) -> float:
    initials = "".join(word[:1] for word in name.split("_"))
    if len(key) > 1 and key == initials:  # As lr is to learning_rate.
        return 0.8
    return difflib.SequenceMatcher(None, key.lower(), name).ratio()
