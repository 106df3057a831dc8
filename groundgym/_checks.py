"""Option checks and optional imports, worded the same across the package."""

import importlib
import math
import re
import reprlib
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from numbers import Integral
from types import ModuleType
from typing import Any, TypeVar

T = TypeVar("T")
_WHOLE_NUMBER = re.compile(r"\s*([+-]?[0-9]{1,30})(?:\.0*)?\s*")
_INTEGERS = int, Integral  # The second covers the first, but takes far longer to test.
_BRIEF = reprlib.Repr()
_BRIEF.maxlevel, _BRIEF.maxstring, _BRIEF.maxother = 2, 120, 120


def brief(value: object) -> str:
    """`repr` for an error message. It stays short, though YAML aliases can make a value vast."""
    return _BRIEF.repr(value)


def check_choice(name: str, value: T, choices: Collection[T]) -> T:
    """Return `value`, or raise a ValueError that lists the valid choices."""
    if value not in list(choices):  # A list, so that an unhashable value is a ValueError too.
        listed = ", ".join(map(repr, choices))
        raise ValueError(f"{name} must be one of {listed}, not {brief(value)}")
    return value


def check_int(name: str, value: object, low: int, high: int | None = None) -> int:
    """Return `value` as an int, or raise a ValueError that gives the inclusive range."""
    if isinstance(value, _INTEGERS) and not isinstance(value, bool):
        number = int(value)
        if number >= low and (high is None or number <= high):
            return number
    span = f"of at least {low}" if high is None else f"from {low} to {high}"
    raise ValueError(f"{name} must be an integer {span}, not {brief(value)}")


def check_number(name: str, value: Any) -> float:
    """Return `value`, which may be a number in quotes, as a finite float, or raise a ValueError."""
    try:
        number = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError, OverflowError):
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{name} must be a finite number, not {brief(value)}")
    return number


def as_text(value: Any) -> Any:
    """A number as text, with 3.0 as "3" and NaN, a table's empty cell, as None. Else `value`."""
    if type(value) is float and math.isnan(value):
        return None
    return str(as_int(value)) if type(value) in (int, float) else value


def as_int(value: Any) -> Any:
    """A whole number saved as "12" or 12.0 as an int. Else `value`, for its check to refuse."""
    if isinstance(value, str) and (match := _WHOLE_NUMBER.fullmatch(value)):
        return int(match[1])
    return int(value) if isinstance(value, float) and value.is_integer() else value


@contextmanager
def blaming(place: str) -> Iterator[None]:
    """Start a ValueError from the block with the place of the fault, such as a file's line."""
    try:
        yield
    except ValueError as error:
        raise ValueError(f"{place}: {error}") from None


def import_extra(module: str, extra: str) -> ModuleType:
    """Import a module that an extra provides, or say how to install it."""
    try:
        return importlib.import_module(module)
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"{error.name or module} is not installed: run pip install 'groundgym[{extra}]'",
            name=error.name,
        ) from error


def refuse(options: Collection[str], reason: str) -> None:
    """Stop if there are options here, as they would have no effect."""
    if options:
        flags = ", ".join(f"--{name.replace('_', '-')}" for name in options)
        raise ValueError(f"{flags} cannot be used {reason}")
