"""YAML configs as pydantic models. An error is one line, with the file, the line and the key."""

import difflib
import re
import typing
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path
from types import UnionType
from typing import Annotated, Any, Literal, NoReturn, Required, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, Strict, ValidationError
from typing_extensions import TypedDict, is_typeddict  # Pydantic refuses Python 3.11's own.

from groundgym._checks import as_int, as_text, brief
from groundgym._files import read_text, read_yaml

M = TypeVar("M", bound=BaseModel)
_CAUSE_ENDS = 400  # Characters kept at each end. Other libraries quote a bad value whole.
_WANTED = {
    "bool_type": "true or false",
    "int_type": "a whole number",
    "string_type": "text",
    **dict.fromkeys(("float_type", "float_parsing"), "a number"),
    "list_type": "a list",
    **dict.fromkeys(("dict_type", "model_type", "dataclass_type"), "a mapping"),
}


def _set_by_the_run(_: object) -> NoReturn:
    raise ValueError("set by the run itself: remove it")


# Pydantic's own would take true for 1, and 3.0 for "3.0". YAML 1.1 reads 5e-4 as text.
Whole = Annotated[int, Strict(), BeforeValidator(as_int)]
Count = Annotated[Whole, Field(ge=1)]
Number = Annotated[float, BeforeValidator(lambda v: str(v) if isinstance(v, bool) else v)]
Text = Annotated[str, BeforeValidator(as_text)]
Name = Annotated[Text, Field(min_length=1)]
Version1 = Annotated[Literal[1], BeforeValidator(as_int)]
_Managed = Annotated[Any, BeforeValidator(_set_by_the_run)]
_LIBRARY_TYPES = {
    bool: Annotated[bool, Strict()],
    int: Whole,
    float: Annotated[int, Strict()] | Number,  # A library may tell a count from a share by type.
    str: Text,
    list: list,
    dict: dict,
    Literal: Text | Annotated[bool, Strict()],  # Some list a pattern in place of its values.
}


class Section(BaseModel):
    """A config, or a part of one. Validators find the file's folder in their context."""

    model_config = ConfigDict(extra="forbid", frozen=True, arbitrary_types_allowed=True)


def library_section(
    hints: Mapping[str, Any], *, managed: Collection[str] = (), **required: Any
) -> Any:
    """The type of a section that holds another library's arguments, from their type hints."""
    keys: dict[str, Any] = {}
    for key, hint in hints.items():
        kinds = (_LIBRARY_TYPES.get(typing.get_origin(k) or k, k) for k in _choices(hint))
        keys[key] = typing.Union[tuple(kinds)]  # noqa: UP007
    keys |= dict.fromkeys(managed, _Managed) | {k: Required[v] for k, v in required.items()}
    return TypedDict("Arguments", keys, total=False)  # type: ignore[operator]


def read_config(path: Path, model: type[M], **overrides: Any) -> M:
    """The file as a `model`, with `overrides` in place of its own values."""
    values = read_yaml(path) | overrides
    try:
        return model.model_validate(values, context=path.absolute().parent)
    except ValidationError as error:
        faults = [(_key_of(fault, values), fault) for fault in error.errors()]
    # Another version explains unknown keys, and a misspelt key explains a missing one.
    key, _ = min(faults, key=lambda f: (f[0] != "format_version", f[1]["type"] == "missing"))
    # Of a union's members, the one that took the value furthest was the one meant.
    key = max((other for other, _ in faults if f"{other}.".startswith(f"{key}.")), key=len)
    raise refusal(path, _cause(model, key, [f for other, f in faults if other == key]), key)


def refusal(path: Path, cause: str, key: str = "") -> ValueError:
    """An error at the line of `key`, or else of the first of the file's keys that `cause` names."""
    if len(cause) > 2 * _CAUSE_ENDS:
        cause = f"{cause[:_CAUSE_ENDS]} ... {cause[-_CAUSE_ENDS:]}"
    lines = dict(_key_lines(yaml.compose(read_text(path), yaml.SafeLoader)))
    lines = {name.rpartition(".")[2]: line for name, line in lines.items()} | lines
    # Further into a sentence, a plain word such as "model" may be only English.
    words = [key] if key else re.findall(r"^[\w.]+|\w+(?:[._]\w+)+", cause)
    line = next((f", line {lines[word]}" for word in words if word in lines), "")
    return ValueError(f"{path}{line}: {cause}")


def _key_of(fault: Any, value: Any) -> str:
    """The dotted key. Pydantic's location also names list items and the members of unions."""
    keys = []
    for part in fault["loc"]:
        if isinstance(value, dict) and part in value:
            keys.append(str(part))
            value = value[part]
    return ".".join([*keys, fault["loc"][-1]] if fault["type"] == "missing" else keys)


def _cause(model: type, key: str, faults: list[Any]) -> str:
    fault = max(faults, key=lambda each: len(each["loc"]))
    if fault["type"] == "missing":
        return f"the key {key} is missing"
    if fault["type"] in ("extra_forbidden", "invalid_key"):
        return f"unknown key {key}: {_advice(model, key, str(fault['loc'][-1]))}"
    if fault["type"] == "value_error":
        cause = str(fault["ctx"]["error"])
        return cause if cause.startswith(key) else f"{key}: {cause}"
    alike = (each for each in faults if len(each["loc"]) == len(fault["loc"]))
    wanted = dict.fromkeys(_WANTED.get(each["type"], each["msg"]) for each in alike)
    if "a number" in wanted:
        wanted.pop("a whole number", None)
    cause = re.sub(r"\w+ should (?:be )?", "", " or ".join(wanted))
    verb = "must" if cause.startswith("have") else "must be"
    each = "each item of " if isinstance(fault["loc"][-1], int) else ""
    return f"{each}{key} {verb} {cause}, not {brief(fault['input'])}"


def _advice(model: type, key: str, last: str) -> str:
    """The likeliest key: the same one in another section, else a like one in any."""

    def likeness(candidate: tuple[str, str]) -> float:
        if len(last) > 1 and last == "".join(word[:1] for word in candidate[1].split("_")):
            return 0.8  # As lr is to learning_rate.
        return difflib.SequenceMatcher(None, last.lower(), candidate[1]).ratio()

    everywhere = list(_keys(model))
    here = [(section, name) for section, name in everywhere if section + last == key]
    for keys, cutoff in ((here, 0.8), (everywhere, 0.8), (here, 0.6)):
        # Of keys equally like it, the first: libraries list their main options early.
        if likeness(best := max(keys, key=likeness, default=("", ""))) >= cutoff:
            return f"did you mean {''.join(best)}?"
    return f"the keys here are {', '.join(name for _, name in here)}"


def _keys(kind: Any, section: str = "") -> Iterator[tuple[str, str]]:
    hints = kind.__annotations__ if is_typeddict(kind) else {}
    hints = hints or {key: f.annotation for key, f in getattr(kind, "model_fields", {}).items()}
    for key, hint in hints.items():
        if hint is not _Managed:
            yield section, key
            yield from _keys(_choices(hint)[0], f"{section}{key}.")


def _key_lines(node: object, section: str = "") -> Iterator[tuple[str, int]]:
    for key, value in node.value if isinstance(node, yaml.MappingNode) else ():
        yield f"{section}{key.value}", key.start_mark.line + 1
        yield from _key_lines(value, f"{section}{key.value}.")


def _choices(hint: Any) -> tuple[Any, ...]:
    is_union = typing.get_origin(hint) in (UnionType, typing.Union)
    return typing.get_args(hint) if is_union else (hint,)
